"""Patterns across the ledger's hands, over any period: the room report, and who runs it together."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from operator import attrgetter
from typing import Any, Generic, NamedTuple, TypeVar

from runtwice.analysis.patterns import Pair, Regular, RoomReport, RunCounts, pairs_in, report_on
from runtwice.background import Progress, unwatched
from runtwice.books.listing import Search
from runtwice.books.outcome import Outcome, as_one_name
from runtwice.books.record import Status
from runtwice.books.settings import Settings
from runtwice.core.language import N_, _, ngettext
from runtwice.core.money import Cents, spoken
from runtwice.core.problems import RunTwiceError
from runtwice.features.reporting import Report, Span
from runtwice.features.staff.settings import room_settings
from runtwice.formats.input.fields import Document
from runtwice.ledger.store import search
from runtwice.ledger.store.database import Ledger, Transaction
from runtwice.output.notes import Bar, Chart, Note, Segment, Series
from runtwice.output.report import (
    Aside,
    Column,
    Count,
    Drawn,
    HandLink,
    Layout,
    Look,
    Money,
    Overview,
    Person,
    Place,
    Share,
    Sums,
    Table,
    Time,
    YesNo,
)
from runtwice.output.terms import dotted, period_in_words, seat_label
from runtwice.output.text import percent

_HANDS_NAMED = 3
_T = TypeVar("_T")


@dataclass(frozen=True, slots=True)
class OverPeriod(Generic[_T]):
    """A report, with the period that it covers."""

    found: _T
    since: datetime | None
    until: datetime | None  # not included
    settings: Settings
    uncounted: int  # of the period's paid hands


def room_report(ledger: Ledger, wanted: Search, progress: Progress = unwatched) -> OverPeriod[RoomReport]:
    with ledger.reading() as tx:
        report = report_on(_outcomes(tx, wanted, progress))
    return OverPeriod(report, wanted.since, wanted.until, room_settings(ledger), report.room.uncounted)


def who_runs_together(ledger: Ledger, wanted: Search, progress: Progress = unwatched) -> OverPeriod[list[Pair]]:
    settings = room_settings(ledger)
    with ledger.reading() as tx:
        pairs = pairs_in(_outcomes(tx, wanted, progress), settings)
        uncounted = search.count(tx, replace(wanted, statuses=(*wanted.statuses, Status.UNCOUNTED)))
    return OverPeriod(pairs, wanted.since, wanted.until, settings, uncounted)


def _outcomes(tx: Transaction, wanted: Search, progress: Progress) -> Iterator[Outcome | Status]:
    """The period's hands, newest first, so that a name is spelt as it was last entered."""
    if wanted.since and wanted.until and wanted.since >= wanted.until:
        raise RunTwiceError("bad-value", _("The period must end after it starts."), "until")
    total = search.count(tx, wanted)
    for done, hand in enumerate(search.every_outcome(tx, wanted)):
        progress(done, total)
        yield hand


def _period(report: OverPeriod[Any]) -> str:
    words = ngettext("{count} hand was not counted", "{count:,} hands were not counted", report.uncounted)
    uncounted = words.format(count=report.uncounted) if report.uncounted else ""
    return dotted(period_in_words(report.settings, report.since, report.until), uncounted)


def _document(report: OverPeriod[Any]) -> Document:
    since, until = (moment and moment.isoformat() for moment in (report.since, report.until))
    return {"since": since, "until": until, "uncounted": report.uncounted}


# The room report.


class _Grouped(NamedTuple):
    by: str
    counts: RunCounts


def _room_rows(report: OverPeriod[RoomReport]) -> Iterator[_Grouped]:
    found = report.found
    groups = {_("Room"): [found.room] if found.room.hands else [], _("Table"): found.tables, _("Stakes"): found.stakes}
    return (_Grouped(by, counts) for by, lines in groups.items() for counts in lines)


def _room_notes(report: OverPeriod[RoomReport]) -> list[str]:
    left_out = _("Corrected hands count as corrected. Left out: {void:,} void, and {unpaid:,} not paid.")
    return [
        left_out.format(void=report.found.void, unpaid=report.found.unpaid),
        _("A pot is split when its boards have different winners."),
        _("An all-in seat kept chips if it won nothing on the first board, and something on a later one."),
        _("A double-board game, and a hand that the floor paid on the first board or by amounts, count as run once."),
        _("The ledger cannot see hands that nobody entered. If dealers skip single boards, the shares run high."),
    ]


def _overview(report: OverPeriod[RoomReport]) -> Overview | None:
    found, room = report.found, report.found.room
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
    tiles = [
        Note(caption, figure=percent(part / whole, 0) if whole else "–", detail=detail.format(part=part, whole=whole))
        for caption, part, whole, detail in figures
    ]
    charts = {_("By table"): _charts(found.tables), _("By stakes"): _charts(found.stakes)}
    return Overview(tiles, charts) if room.hands else None


def _charts(lines: Sequence[RunCounts]) -> list[Chart]:
    how_often = ((Series.BLUE, _("Twice")), (Series.AMBER, _("Three or more")), (Series.GREY, _("Once")))
    split = ((Series.BLUE, _("Split")), (Series.GREY, _("Same winners")))
    kept = ((Series.BLUE, _("Kept chips")), (Series.GREY, _("The rest")))
    return [
        Chart(_("How often"), tuple(_bar(each.name, each.hands, each.twice, each.more) for each in lines), how_often),
        Chart(_("Split the pot"), tuple(_bar(each.name, each.run_again, each.split) for each in lines), split),
        Chart(_("All-in seats"), tuple(_bar(each.name, each.all_in_seats, each.kept_chips) for each in lines), kept),
    ]


def _bar(name: str, whole: int, *parts: int) -> Bar:
    """A bar of these parts of the whole, with the rest in grey."""
    if not whole:
        return Bar(name, (), "–")
    counts = [*zip(Series, parts, strict=False), (Series.GREY, whole - sum(parts))]
    segments = tuple(Segment(series, count / whole, percent(count / whole, 0)) for series, count in counts)
    return Bar(name, segments, _("{part:,} of {whole:,}").format(part=sum(parts), whole=whole))


ROOM_REPORT = Report[OverPeriod[RoomReport]](
    title=N_("Room report"),
    help="""Report how often hands are run more than once, and what comes of it.

    JSON: {room, tables, stakes, void, unpaid, uncounted, since, until, sample}. The first three count paid `hands`,
    those `uncounted`, those run `twice` or `more`, and those `split` between winners. Of the `all_in_seats` that ran
    it, `kept_chips` won only on a later board. A hand that is fouled, or that the floor paid on the first board or
    by amounts, was not run again. A double board counts by how often it was run.""",
    example="--since 2026-06-01 --out report.pdf",
    span=Span.DAYS,
    is_slow=True,
    read=lambda asked: room_report(asked.ledger, asked.played, asked.progress),
    period=_period,
    notes=_room_notes,
    overview=_overview,
    document=lambda report: _document(report) | asdict(report.found),
    tables=[
        Table(
            "",
            N_("Room report"),
            _room_rows,
            [
                Column("", N_("By"), "by"),
                Column("", N_("Name"), "counts.name"),
                Count("", N_("Hands"), "counts.hands", Place.SPREADSHEET),
                Share("", N_("Run more than once"), attrgetter("counts.run_again", "counts.hands")),
                Share("", N_("Split the pot"), attrgetter("counts.split", "counts.run_again")),
                Count("", N_("All-in seats"), "counts.all_in_seats", Place.SPREADSHEET),
                Share("", N_("Kept chips"), attrgetter("counts.kept_chips", "counts.all_in_seats")),
            ],
            Look.GRID,
            if_empty=N_("No hand was paid in this period."),
        )
    ],
)
room_report_command = ROOM_REPORT.command("room-report")


# Who runs it together.


def _pair_named(pair: Pair) -> str:
    """`Player A and Player B`, or `Seat 1 and Seat 4 (Table 2, 2026-06-01)`."""
    first, second = (player.name or seat_label(player.seat) for player in pair.players)
    words = _("{first} and {second}").format(first=first, second=second)
    if shift := pair.players[0].shift or pair.players[1].shift:
        return f"{words} ({shift.table or _('no table entered')}, {shift.day})"
    return words


def _known(amounts: Mapping[str, Cents], is_partly_hidden: int) -> str:
    """`$120`, `at least $120`, or `not known`."""
    known = " + ".join(spoken(cents, currency) for currency, cents in amounts.items() if cents)
    if is_partly_hidden:
        return _("at least {amount}").format(amount=known) if known else _("not known")
    return known or spoken(0, next(iter(amounts)))


def _matching(report: OverPeriod[list[Pair]], typed: str) -> OverPeriod[list[Pair]]:
    """Keeps the pairs whose names, seats, table or day hold every word typed."""
    words = as_one_name(typed).split()
    named = ((pair, as_one_name(_pair_named(pair))) for pair in report.found)
    return replace(report, found=[pair for pair, name in named if all(word in name for word in words)])


def _player_json(player: Regular) -> Document:
    if player.shift:
        return {"seat": player.seat, "table": player.shift.table, "day": player.shift.day.isoformat()}
    return {"name": player.name}


_THEIR_HANDS: Table[Pair] = Table(
    "hands",
    N_("Their hands"),
    lambda pair: pair.hands,
    [
        HandLink("number", N_("Hand")),
        Time("", N_("When"), "played_at"),
        Column("", N_("Table"), "table"),
        Count("", N_("Runs"), "runs"),
        YesNo("both_paid", N_("Both paid")),
        Money("folded", N_("Folded"), said=lambda hand: _known({hand.currency: hand.folded}, hand.counted_middle)),
        Money("shared", N_("Shared"), said=lambda hand: _known({hand.currency: hand.shared}, hand.counted_middle)),
        *map(Column, ("id", "currency", "counted_middle", "uncounted")),
    ],
    Look.GRID,
    opens=lambda hand, _room: hand.id,
)

PAIRS_REPORT = Report[OverPeriod[list[Pair]]](
    title=N_("Who runs it together"),
    help="""List the pairs of players who run it together, the most frequent first.

    With NAME, only those that have it.

    In JSON, a pair has how often they `met` and `ran` it, their `hands`, and in how many one pot paid both, as
    `both_paid`. `folded` is what folded seats left in the pots that they ran, before deductions, and `shared` is the
    part in pots that paid both. `counted_middles` counts the hands whose middle hides that, and `uncounted` those of
    them with no count.""",
    example="--limit 10",
    span=Span.DAYS,
    is_slow=True,
    screenful=50,
    read=lambda asked: who_runs_together(asked.ledger, asked.played, asked.progress),
    narrow=_matching,
    period=_period,
    document=_document,
    notes=lambda _report: [
        _("These are counts, not evidence: players who sit together often will run it together often."),
        _("Folded money is what folded seats left in the pots that the two ran."),
        _("Shared money is the part of it in pots that paid them both. Met counts the hands that both saw to the end."),
        _("The ledger cannot see hands that nobody entered, or who paid into a pot that was counted in the middle."),
        _("Nor can it see the folded money in a pot that nobody counted."),
        _("A seat with no name stands for one table and one gaming day, and may have changed hands in that time."),
    ],
    tables=[
        Table(
            "pairs",
            N_("Who runs it together"),
            attrgetter("found"),
            [
                Person("", N_("Pair"), _pair_named),
                Count("ran", N_("Ran it")),
                Count("met", N_("Met")),
                Count("both_paid", N_("Both paid")),
                Column("", N_("Currency"), lambda pair: " + ".join(pair.folded), Place.SPREADSHEET),
                Sums("folded", N_("Folded"), said=lambda pair: _known(pair.folded, pair.counted_middles)),
                Sums("shared", N_("Shared"), said=lambda pair: _known(pair.shared, pair.counted_middles)),
                Count("counted_middles", N_("Hands with hidden money"), place=Place.SPREADSHEET),
                Aside(
                    "",
                    N_("Latest hands"),
                    lambda pair: ", ".join(each.number for each in pair.hands[:_HANDS_NAMED]),
                ),
                Column("uncounted"),
                Column("players", of=lambda pair: list(map(_player_json, pair.players))),
                Column("hands", of=lambda pair: list(map(_THEIR_HANDS.json, pair.hands))),
            ],
            Look.GRID,
            if_empty=N_("Nobody ran it more than once in this period."),
            opens=lambda pair, room: Drawn(Layout(title=_pair_named(pair), tables=[_THEIR_HANDS]), pair, room),
        )
    ],
)
pairs_command = PAIRS_REPORT.command("pairs")
