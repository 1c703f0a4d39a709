"""The close of a shift, to sign and file. It alone is enough to reconcile the shift."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

from reportlab.platypus import Flowable

from runtwice.books.close import Close, EntryLine
from runtwice.books.settings import LedgerInfo, Settings
from runtwice.core.language import _
from runtwice.features.close import words
from runtwice.features.close.figures import SignedClose
from runtwice.features.close.words import figure_facts, figure_rows, figures_meaning, line_cells, line_headings
from runtwice.output.pdf.paper import Sheet
from runtwice.output.pdf.parts import (
    SMALL,
    STRONG,
    facts,
    fingerprint_parts,
    grid,
    heading,
    masthead,
    table,
    text,
    when,
)
from runtwice.output.signing import tokens
from runtwice.output.terms import dotted


def close_sheet(signed: SignedClose, room: LedgerInfo) -> Sheet:
    stated = tokens.of_heads("close", str(signed.close.number), signed.heads, signed.entry.digest)
    roles = _("Outgoing supervisor"), _("Incoming supervisor")
    return Sheet(words.close_title(signed.close), partial(_parts, signed, room), room.settings, 75, stated, roles)


def _parts(signed: SignedClose, room: LedgerInfo) -> Iterator[Flowable]:
    close, settings = signed.close, room.settings
    period = {_("From"): close.since, _("Until"): close.ends}
    yield from masthead(_("Close of the shift"), _("No. {number}").format(number=close.number), room)
    yield facts({_("Shift"): words.shift_name(close)} | {k: when(settings.local(v)) for k, v in period.items()}, 3)
    yield text(dotted(words.signed_in_words(settings, signed), signed.signed.note))
    yield from (text(each, STRONG) for each in words.close_warnings(settings, close, signed.entry.time))
    yield from _figures(close)
    for title, lines in words.line_groups(close).items():
        yield heading(title)
        yield lines_table(settings, lines) if lines else text(_("There were none."))
    yield heading(_("Handed over"))
    if close.handed_over:
        hand, still_open, held, owed = words.handed_over_headings()
        columns = {hand: 3.0, still_open: 7, f">{held}": 2, f">{owed}": 2}
        yield table(columns, map(words.handed_over_cells, close.handed_over))
    yield text(words.to_hand_over(close), STRONG)
    yield from heads_parts(signed.heads)
    yield from fingerprint_parts(room)


def _figures(close: Close) -> Iterator[Flowable]:
    yield heading(_("Where the chips went"))
    if not close.balances:
        yield text(words.nothing_posted())
    for figures in close.figures_by_currency:
        beside = [figures_table(words.balance_rows(close, figures.currency)), facts(figure_facts(figures), across=2)]
        yield grid([[figures_table(figure_rows(figures)), "", beside]], [14, 1, 10])
    yield grid([[text(figures_meaning(), SMALL)]], [1])


def figures_table(rows: Sequence[Sequence[str]]) -> Flowable:
    """The first row is the headings, and the last is the total."""
    (name, *figures), *body, total = rows
    return table({name: 4} | {f">{each}": 3 for each in figures}, body, [total])


def lines_table(settings: Settings, lines: Iterable[EntryLine]) -> Flowable:
    columns = dict(zip(line_headings(), (4.6, 4.8, 5.3, 3.6, 10.2), strict=True))
    return table(columns, (line_cells(settings, line) for line in lines))


def heads_parts(heads: Mapping[str, str]) -> Iterator[Flowable]:
    use = _("Keep this page apart from the ledger. Only a head kept elsewhere shows that a chain was cut or rewritten.")
    yield heading(_("Chain heads"))
    yield table({_("Station"): 1, _("Digest (SHA-256) of its last entry"): 3}, heads.items())
    yield grid([[text(use, SMALL)]], [1])
