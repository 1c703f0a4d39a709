"""Patterns across the ledger's hands, over any period: the room report, and who runs it together."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Generic, TypeVar

from runtwice.analysis.patterns import HandTogether, Pair, Regular, RoomReport, RunCounts, pairs_in, report_on
from runtwice.background import Progress, unwatched
from runtwice.books.listing import Search
from runtwice.books.outcome import Outcome, as_one_name
from runtwice.books.record import Status
from runtwice.books.settings import Settings
from runtwice.core.language import _, ngettext
from runtwice.core.money import Cents, spoken
from runtwice.core.problems import RunTwiceError
from runtwice.features.staff.settings import is_sample, room_settings
from runtwice.ledger.store import search
from runtwice.ledger.store.database import Ledger, Transaction
from runtwice.output.notes import Bar, Chart, Note, Segment, Series
from runtwice.output.terms import on_the_clock
from runtwice.output.text import percent

_T = TypeVar("_T")


@dataclass(frozen=True, slots=True)
class OverPeriod(Generic[_T]):
    """A report, with the period that it covers."""

    found: _T
    since: datetime | None
    until: datetime | None  # not included
    settings: Settings
    sample: bool
    uncounted: int  # of the period's paid hands


def room_report(ledger: Ledger, wanted: Search, progress: Progress = unwatched) -> OverPeriod[RoomReport]:
    with ledger.reading() as tx:
        report = report_on(_outcomes(tx, wanted, progress))
    return OverPeriod(
        report, wanted.since, wanted.until, room_settings(ledger), is_sample(ledger), report.room.uncounted
    )


def who_runs_together(ledger: Ledger, wanted: Search, progress: Progress = unwatched) -> OverPeriod[list[Pair]]:
    settings = room_settings(ledger)
    with ledger.reading() as tx:
        pairs = pairs_in(_outcomes(tx, wanted, progress), settings)
        uncounted = search.count(tx, replace(wanted, statuses=(*wanted.statuses, Status.UNCOUNTED)))
    return OverPeriod(pairs, wanted.since, wanted.until, settings, is_sample(ledger), uncounted)


def _outcomes(tx: Transaction, wanted: Search, progress: Progress) -> Iterator[Outcome | Status]:
    """Newest first, so that a name is spelt as it was last entered."""
    if wanted.since and wanted.until and wanted.since >= wanted.until:
        raise RunTwiceError("bad-value", _("The period must end after it starts."), "until")
    total = search.count(tx, wanted)
    for done, hand in enumerate(search.every_outcome(tx, wanted)):
        progress(done, total)
        yield hand


def out_of(part: int, whole: int) -> str:
    """`3 of 8 (38%)`."""
    if not whole:
        return "–"
    return _("{part:,} of {whole:,} ({share})").format(part=part, whole=whole, share=percent(part / whole, 0))


def uncounted_hands(count: int) -> str:
    """Nothing, if there were none."""
    words = ngettext("{count} hand was not counted", "{count:,} hands were not counted", count)
    return words.format(count=count) if count else ""


def room_notes(report: RoomReport) -> list[str]:
    left_out = _("Corrected hands count as corrected. Left out: {void:,} void, and {unpaid:,} not paid.")
    return [
        left_out.format(void=report.void, unpaid=report.unpaid),
        _("A pot is split when its boards have different winners."),
        _("An all-in seat kept chips if it won nothing on the first board, and something on a later one."),
        _("A double-board game, and a hand that the floor paid on the first board or by amounts, count as run once."),
        _("The ledger cannot see hands that nobody entered. If dealers skip single boards, the shares run high."),
    ]


def pairs_notes() -> list[str]:
    return [
        _("These are counts, not evidence: players who sit together often will run it together often."),
        _("Folded money is what folded seats left in the pots that the two ran."),
        _("Shared money is the part of it in pots that paid them both. Met counts the hands that both saw to the end."),
        _("The ledger cannot see hands that nobody entered, or who paid into a pot that was counted in the middle."),
        _("Nor can it see the folded money in a pot that nobody counted."),
        _("A seat with no name stands for one table and one gaming day, and may have changed hands in that time."),
    ]


def player_named(player: Regular) -> str:
    return player.name or _("Seat {seat}").format(seat=player.seat)


def pair_named(pair: Pair) -> str:
    """`Player A and Player B`, or `Seat 1 and Seat 4 (Table 2, 2026-06-01)`."""
    first, second = pair.players
    words = _("{first} and {second}").format(first=player_named(first), second=player_named(second))
    if shift := first.shift or second.shift:
        return f"{words} ({shift.table or _('no table entered')}, {shift.day})"
    return words


def pair_headings() -> list[str]:
    return [_("Pair"), _("Ran it"), _("Met"), _("Both paid"), _("Folded"), _("Shared")]


def pair_row(pair: Pair) -> list[str]:
    counts = (f"{count:,}" for count in (pair.ran, pair.met, pair.both_paid))
    money = (known_money(amounts, partly_hidden=pair.counted_middles > 0) for amounts in (pair.folded, pair.shared))
    return [pair_named(pair), *counts, *money]


def known_money(amounts: Mapping[str, Cents], *, partly_hidden: bool) -> str:
    """`$120`, `at least $120`, or `not known`."""
    known = " + ".join(spoken(cents, currency) for currency, cents in amounts.items() if cents)
    if partly_hidden:
        return _("at least {amount}").format(amount=known) if known else _("not known")
    return known or spoken(0, next(iter(amounts)))


def matching(pairs: list[Pair], typed: str) -> list[Pair]:
    """Those whose names, seats, table or day hold every word typed."""
    words = as_one_name(typed).split()
    if not words:
        return pairs
    return [pair for pair in pairs if _holds(as_one_name(pair_named(pair)), words)]


def _holds(name: str, words: list[str]) -> bool:
    return all(word in name for word in words)


def hand_headings() -> list[str]:
    return [_("Hand"), _("When"), _("Table"), _("Runs"), _("Both paid"), _("Folded"), _("Shared")]


def hand_row(settings: Settings, hand: HandTogether) -> list[str]:
    money = (
        known_money({hand.currency: cents}, partly_hidden=hand.counted_middle) for cents in (hand.folded, hand.shared)
    )
    both_paid = _("Yes") if hand.both_paid else _("No")
    return [hand.number, on_the_clock(settings, hand.played_at), hand.table, str(hand.runs), both_paid, *money]


def headlines(room: RunCounts) -> list[Note]:
    figures = (
        (_("Run more than once"), room.run_again, room.hands, _("{part:,} of {whole:,} hands entered")),
        (_("That split the pot"), room.split, room.run_again, _("{part:,} of {whole:,} hands run more than once")),
        (
            _("All-ins that kept chips"),
            room.kept_chips,
            room.all_in_seats,
            _("{part:,} of {whole:,} seats that ran it"),
        ),
    )
    return [
        Note(caption, figure=percent(part / whole, 0) if whole else "–", detail=detail.format(part=part, whole=whole))
        for caption, part, whole, detail in figures
    ]


def charts(lines: Sequence[RunCounts]) -> list[Chart]:
    """For the tables, or for the stakes."""
    how_often = ((Series.BLUE, _("Twice")), (Series.AMBER, _("Three or more")), (Series.GREY, _("Once")))
    split = ((Series.BLUE, _("Split")), (Series.GREY, _("Same winners")))
    kept = ((Series.BLUE, _("Kept chips")), (Series.GREY, _("The rest")))
    return [
        Chart(_("How often"), tuple(_bar(each.name, each.hands, each.twice, each.more) for each in lines), how_often),
        Chart(_("Split the pot"), tuple(_bar(each.name, each.run_again, each.split) for each in lines), split),
        Chart(_("All-in seats"), tuple(_bar(each.name, each.all_in_seats, each.kept_chips) for each in lines), kept),
    ]


def _bar(name: str, whole: int, *parts: int) -> Bar:
    """The parts, and then the rest in grey."""
    if not whole:
        return Bar(name, (), "–")
    counts = [*zip(Series, parts, strict=False), (Series.GREY, whole - sum(parts))]
    segments = tuple(Segment(series, count / whole, percent(count / whole, 0)) for series, count in counts)
    return Bar(name, segments, _("{part:,} of {whole:,}").format(part=sum(parts), whole=whole))
