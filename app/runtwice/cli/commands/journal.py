from collections.abc import Iterator
from itertools import islice, zip_longest
from pathlib import Path

import click

from runtwice.books.journal import JournalEntry, Period, Posted, figures_of, line_of
from runtwice.books.settings import LedgerInfo, Settings
from runtwice.cli.figures import print_figures
from runtwice.core.money import decimal
from runtwice.features.hands.terminal import period_options
from runtwice.features.ledger_commands import ledger_to_read, out_option, posting_period, write_out
from runtwice.features.options import db_option, json_option
from runtwice.output.terminal import print_json, print_table, say, warn_if_sample
from runtwice.output.terms import dotted
from runtwice.services import report_files
from runtwice.services.journal import each_posted
from runtwice.services.settings import ledger_info
from runtwice.wording.close import nothing_posted
from runtwice.wording.journal import marks, posting_cells, posting_period_in_words, what_happened

_AT_ONCE = 500  # entries in one table, so that a long journal takes no more memory than a short one


@click.command()
@period_options
@out_option
@db_option
@json_option
def journal_command(out: Path | None, db: str, as_json: bool, **typed: str | None) -> None:
    """List every posting, in the order written. A date selects by the day of posting, and a time by the time."""
    with ledger_to_read(db, as_json) as ledger:
        room = ledger_info(ledger)
        period = posting_period(room.settings, **typed) or Period()
        if out:
            write_out(ledger, report_files.of_the_journal(ledger, period), out, as_json)
            return
        with each_posted(ledger, period) as posted:
            if as_json:
                _write(posted)
            else:
                _print(room, period, posted)


def _write(posted: Iterator[Posted]) -> None:
    for _position, day, at, late, entry, *_rest in posted:
        which = {"day": day.isoformat(), "entry": entry.entry, "number": entry.number}
        more = {"kind": entry.kind, "adjustment": entry.is_adjustment, "late": late, "posted_at": at.isoformat()}
        for account, seat, currency, amount in entry.postings:
            moved = {"account": account, "seat": seat, "amount": decimal(amount), "currency": currency}
            print_json(which | moved | more | {"hand_id": entry.hand_id, "unsigned": entry.unsigned})


def _print(room: LedgerInfo, period: Period, posted: Iterator[Posted]) -> None:
    def as_printed() -> Iterator[JournalEntry]:
        while some := list(islice(posted, _AT_ONCE)):
            rows = (row for each in some for row in _rows(room.settings, each))
            print_table(["Day", "Time", "Hand", "What", "Account", ">Amount"], rows)
            yield from (each.entry for each in some)

    say(dotted("Journal", posting_period_in_words(room.settings, period)), "bold")
    warn_if_sample(room.sample)
    totals = figures_of(as_printed())
    for figures in totals:
        print_figures(figures)
    if not totals:
        say(nothing_posted())


def _rows(settings: Settings, posted: Posted) -> Iterator[list[str]]:
    line = line_of(posted)
    which = [str(posted.day), f"{settings.local(posted.at):%H:%M}", line.number]
    what = [*what_happened(line).split(" · "), *marks(line)]
    for words, posting in zip_longest(what, line.postings):
        yield [*which, words or "", *(posting_cells(posting) if posting else ("", ""))]
        which = [""] * len(which)
