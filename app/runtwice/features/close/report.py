"""The reports of the books: the journal, the exceptions, the shift report and the close."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import cached_property
from itertools import takewhile
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

from runtwice.books.accounts import Account
from runtwice.books.close import Close, EntryLine, ExceptionKind, Figures
from runtwice.books.entry import name_as_signed
from runtwice.books.journal import Period, Posted, figures_of, line_of
from runtwice.books.settings import LedgerInfo, Settings
from runtwice.core.language import N_, _
from runtwice.core.money import Cents, decimal
from runtwice.features.close import words
from runtwice.features.close.figures import ExceptionReport, PersonsExceptions, SignedClose
from runtwice.features.close.journal import each_posted, exception_report, is_closed
from runtwice.features.close.shift import ShiftLine, ShiftReport, shift_report
from runtwice.features.reporting import Asked, Report, Span
from runtwice.formats.input.fields import Document
from runtwice.formats.stored.values import cents, plain
from runtwice.output.form import Remark
from runtwice.output.report import (
    CURRENCY,
    Column,
    Count,
    Day,
    Drawn,
    HandLink,
    Layout,
    Look,
    Marks,
    Money,
    Person,
    Place,
    Shown,
    Signing,
    Table,
    Tally,
    Time,
    TypedText,
    tallies_in_words,
)
from runtwice.output.terms import counted_amount, dotted, period_in_words
from runtwice.output.text import Tone

_IN_SPREADSHEETS = Place.SPREADSHEET

# The tables that several of these reports have.

_ENTRIES = [
    Time("", N_("Entered"), "time"),
    HandLink("", N_("Hand"), lambda line: dotted(line.number, line.table), Place.TITLE),
    Column("", N_("What"), words.what_happened, Place.TITLE),
    Person("", N_("By"), lambda line: words.signed_by(name_as_signed(line.by, line.unsigned), line.second)),
    TypedText("", N_("Why"), "note"),
    Marks("", N_("Marked"), words.marks),
    Column("", N_("Postings"), words.postings_in_words),
]
# Where the title says which are adjustments, only the late ones are marked.
_SORTED_ENTRIES = [Marks("", N_("Late"), words.late_mark) if isinstance(each, Marks) else each for each in _ENTRIES]


class _Sums(NamedTuple):
    name: str
    currency: str
    amounts: Sequence[Cents | None]


def _figure_columns(*headings: str) -> list[Column]:
    amounts = (Money("", heading, lambda row, at=at: row.amounts[at]) for at, heading in enumerate(headings))  # type: ignore[misc]
    return [Column("", N_("Account"), "name"), CURRENCY, *amounts]


def _figure_rows(every: Iterable[Figures]) -> Iterator[_Sums]:
    """What came out of the pots, each place that it went to, and the sum of those."""
    places = [each for each in Account if each is not Account.POT]
    rows: list[tuple[str, Sequence[Account], int]] = [(_("Out of the pots"), [Account.POT], -1)]
    rows += [(words.account_name(each), [each], 1) for each in places]
    rows += [(_("Accounted for"), places, 1)]
    for figures in every:
        for name, accounts, sign in rows:
            columns = figures.played, figures.adjusted
            amounts = [sign * sum(cents(column.get(each, "0")) for each in accounts) for column in columns]
            yield _Sums(name, figures.currency, [*amounts, sum(amounts)])


def _figures_table(title: str) -> Table[Any]:
    return Table(
        "",
        title,
        lambda found: _figure_rows(found.figures),
        _figure_columns(N_("Hands"), N_("Adjustments"), N_("Total")),
        Look.FIGURES,
        if_empty=N_("Nothing was posted."),
        under=lambda found: words.about_the_figures(found.figures),
    )


_HEADS: Table[Any] = Table(
    "",
    N_("Chain heads"),
    lambda found: found.heads.items(),
    [Column("", N_("Station"), itemgetter(0)), Column("", N_("Digest (SHA-256) of its last entry"), itemgetter(1))],
    shown=Shown.PRINT | Shown.SPREADSHEET,
    if_empty="",
    under=lambda _found: [
        _("Keep a copy apart from the ledger. Only that shows whether a chain was cut or rewritten.")
    ],
)


# The journal.


class Journal:
    """A period's entries, up to the last that the ledger had when it was asked. Each table reads them afresh."""

    def __init__(self, asked: Asked) -> None:
        self._ledger, self._last = asked.ledger, asked.ledger.last_position()
        self.period, self.settings = asked.posted or Period(), asked.settings
        self.is_closed = bool(asked.day and self.period.last and is_closed(asked.ledger, self.period.last))

    def __iter__(self) -> Iterator[Posted]:
        with each_posted(self._ledger, self.period) as posted:
            yield from takewhile(lambda each: each.position <= self._last, posted)

    @cached_property
    def figures(self) -> tuple[Figures, ...]:
        return figures_of(each.entry for each in self)

    def summary(self) -> Iterator[str]:
        if self.period.first and self.period.first == self.period.last:
            state = _("This day is closed.") if self.is_closed else _("This day is not closed.")
            yield f"{state} {_('It has what was entered on it, for hands of any day.')}"


class PostingLine(NamedTuple):
    """One posting, with its entry."""

    posted: Posted
    account: Account
    seat: int | None
    currency: str
    amount: Cents


def posting_lines(posted: Iterable[Posted]) -> Iterator[PostingLine]:
    return (PostingLine(each, *posting) for each in posted for posting in each.entry.postings)


def _marked(line: PostingLine) -> str:
    posted, entry = line.posted, line.posted.entry
    marks = {_("adjustment"): entry.is_adjustment, _("late"): posted.late, _("unsigned"): entry.unsigned}
    return dotted(*(mark for mark, holds in marks.items() if holds))


POSTINGS: Table[Any] = Table(
    "postings",
    N_("Journal"),
    posting_lines,
    [
        Day("day", N_("Day"), "posted.day"),
        Time("posted_at", N_("Posted"), "posted.at"),
        HandLink("number", N_("Hand"), "posted.entry.number"),
        Column("kind", N_("Entry"), "posted.entry.kind"),
        Column("", N_("Marked"), _marked),
        Column("account", N_("Account"), "account.value"),
        Count("seat", N_("Seat")),
        CURRENCY,
        Money("amount", N_("Amount")),
        Column("table", N_("Table"), "posted.entry.table"),
        Person("by", N_("By"), "posted.entry.actor"),
        Person("second", N_("Second signature"), "posted.second"),
        TypedText("reason", N_("Why"), "posted.note"),
        Column("entry", of="posted.entry.entry"),
        Column("hand_id", of="posted.entry.hand_id"),
        Column("adjustment", of="posted.entry.is_adjustment"),
        Column("late", of="posted.late"),
        Column("unsigned", of="posted.entry.unsigned"),
    ],
    shown=Shown.SPREADSHEET,  # a person reads them entry by entry
)

JOURNAL_REPORT = Report[Journal](
    title=N_("Journal"),
    help="""List every posting, in the order written.

    A date selects by the day of posting, and a time by the time.

    JSON, a line for each posting: {day, posted_at, entry, hand_id, number, table, kind, account, seat, amount,
    currency, by, second, unsigned, reason, adjustment, late}.""",
    example="--day 2026-06-01",
    span=Span.ONE_DAY,
    read=Journal,
    period=lambda found: words.posting_period_in_words(found.settings, found.period),
    summary=Journal.summary,
    main=-1,
    tables=[
        _figures_table(N_("Totals")),
        Table(
            "",
            N_("Adjustments and late entries"),
            lambda found: (line_of(each) for each in found if each.late or each.entry.is_adjustment),
            _ENTRIES,
            shown=Shown.PAGE,
        ),
        Table("", N_("Every entry"), lambda found: map(line_of, found), _ENTRIES, shown=Shown.PAGE | Shown.PRINT),
        POSTINGS,
    ],
)
journal_command = JOURNAL_REPORT.command("journal")


# The exceptions.

_KINDS = [
    Tally("", heading, lambda person, kind=kind: person.counts[kind])  # type: ignore[misc]
    for kind, heading in words.EXCEPTION_HEADINGS.items()
]

OCCURRENCES: Table[Any] = Table(
    "exceptions",
    N_("Exceptions"),
    lambda found: found.found,
    [
        Day("day", N_("Day"), "posted.day"),
        HandLink("number", N_("Hand"), "posted.entry.number", Place.TITLE),
        Column("table", N_("Table"), "posted.entry.table", _IN_SPREADSHEETS),
        Column("", N_("Exception"), words.occurrence_heading, Place.TITLE, said=words.occurrence_in_words),
        Person("dealer", N_("Dealer"), "posted.entry.dealer"),
        Person(
            "",
            N_("Supervisor"),
            "what.signed_by",
            said=lambda each: words.signed_by(each.what.signed_by, each.posted.second),
        ),
        CURRENCY,
        Money("", N_("Amount"), lambda each: each.what.amount or None, _IN_SPREADSHEETS),
        Person("second", N_("Second signature"), "posted.second", _IN_SPREADSHEETS),
        TypedText("reason", N_("Why"), "posted.note"),
        Money("amount", of="what.amount"),
        Column("kind", of="what.kind"),
        Column("supervisor", of="what.supervisor"),
        Column("unsigned", of="what.unsigned"),
        Column("entry", of="posted.entry.entry"),
        Column("hand_id"),
        Column("dropped", of="posted.dropped"),
        Column("text", of=words.occurrence_in_words),
    ],
)


def _exceptions_of(person: PersonsExceptions, room: LedgerInfo) -> Drawn:
    counts = tallies_in_words(_KINDS, person)
    layout = Layout[Any](title=words.person_name(person), period=lambda _found: counts, tables=[OCCURRENCES])
    return Drawn(layout, person, room)


def _counts_json(person: PersonsExceptions) -> Document:
    numbers = dict.fromkeys(filter(None, (each.posted.entry.number for each in person.found)))
    counts = {kind: person.counts[kind] for kind in ExceptionKind}
    return {"name": person.name, "counts": counts, "hands": list(numbers), "unsigned": person.unsigned}


def _people(key: str, title: str, role: str) -> Table[ExceptionReport]:
    columns = [Person("", role, words.person_name), *_KINDS]
    return Table(key, title, attrgetter(key), columns, Look.GRID, opens=_exceptions_of, more_json=_counts_json)


EXCEPTIONS_REPORT = Report[ExceptionReport](
    title=N_("Exceptions"),
    help="Count the exceptions by dealer and by supervisor, for the last seven gaming days by default.",
    example="--day 2026-06-01",
    span=Span.DAYS,
    read=lambda asked: exception_report(asked.ledger, asked.posted),
    period=lambda found: words.posting_period_in_words(found.room.settings, found.period),
    notes=lambda _found: [
        _("These are counts, and no score. A dealer has those on their hands, and a supervisor those they signed.")
    ],
    document=lambda found: {
        name: bound and bound.isoformat()
        for name, bound in zip(("first_day", "last_day", "since", "until"), found.period, strict=True)
    },
    main=-1,
    tables=[
        _people("by_dealer", N_("By dealer"), N_("Dealer")),
        _people("by_supervisor", N_("By supervisor"), N_("Supervisor")),
        OCCURRENCES,
    ],
)
exceptions_command = EXCEPTIONS_REPORT.command("exceptions")


# The shift report.


def _money_played(line: ShiftLine) -> str:
    return counted_amount(None if 0 < line.hands == line.uncounted else line.money, line.currency)


_BY_DEALER: Table[ShiftReport] = Table(
    "lines",
    N_("By table and dealer"),
    attrgetter("lines"),
    [
        Column("table", N_("Table")),
        Person("dealer", N_("Dealer")),
        Count("hands", N_("Hands")),
        CURRENCY,
        Money("money", N_("Money"), said=_money_played),
        Money("deducted", N_("Deducted")),
        Tally("uncounted", N_("Uncounted")),
        Tally("overrides", N_("Overrides")),
        Tally("disputes", N_("Disputes")),
        Tally("corrections", N_("Corrections")),
        Tally("voids", N_("Voids")),
        Tally("unpaid", N_("Unpaid")),
    ],
    Look.GRID,
    if_empty=N_("No hands were recorded."),
    totals=lambda found: found.totals or [ShiftLine("", "", "")],
    under=lambda found: (
        _("Rake over the cap: hand {hand}.").format(hand=dotted(each.number, each.table, each.dealer))
        for each in found.over_the_cap
    ),
)


def _shift_summary(found: ShiftReport) -> Iterator[str]:
    for figures in found.adjusted:
        yield " ".join([_("Entered in this period, for hands of any day."), *words.adjustments_in_words(figures)])


def _shift_document(found: ShiftReport) -> Document:
    adjusted = [
        {key: getattr(each, key) for key in ("currency", "house_payments", "write_offs")} | {"accounts": each.adjusted}
        for each in found.adjusted
    ]
    return {
        "since": found.since.isoformat(),
        "until": found.until.isoformat(),
        "totals": list(map(_BY_DEALER.json, found.totals)),
        "heads": found.heads,
        "rake_over_cap": [each.number for each in found.over_the_cap],
        "adjusted": adjusted,
    }


def shift_totals(totals: Iterable[ShiftLine]) -> dict[str, dict[str, str]]:
    return {
        each.currency: {"hands": str(each.hands), "money": decimal(each.money), "deducted": decimal(each.deducted)}
        for each in totals
    }


def _shift_signing(found: ShiftReport) -> Signing:
    number, roles = f"{found.settings.day_of(found.since)} {found.shift}".strip(), (_("Supervisor"), _("Manager"))
    return Signing("shift", number, found.heads, "", roles, shift_totals(found.totals), (found.since, found.until))


SHIFT_REPORT = Report[ShiftReport](
    title=N_("Day's report"),
    help="Report on a gaming day, today's by default, or on one shift, by table and dealer.",
    example="--day 2026-06-01 --pdf shift.pdf",
    span=Span.DAY_OR_SHIFT,
    read=lambda asked: shift_report(asked.ledger, since=asked.played.since, until=asked.played.until),
    period=lambda found: dotted(found.shift, period_in_words(found.settings, found.since, found.until, zone=True)),
    summary=_shift_summary,
    notes=lambda _found: [
        _("Money is the pots before deductions, as last corrected. Uncounted, void and unpaid hands add nothing.")
    ],
    document=_shift_document,
    signing=_shift_signing,
    tables=[
        _BY_DEALER,
        Table(
            "adjustments",
            N_("House payments and adjustments"),
            attrgetter("adjustments"),
            _SORTED_ENTRIES,
            if_empty="",
            more_json=plain,
        ),
        _HEADS,
    ],
)
shift_command = SHIFT_REPORT.command("shift")


# The close of a shift, before it is signed or after.


class CloseFound(NamedTuple):
    close: Close
    signed: SignedClose | None
    settings: Settings

    @property
    def figures(self) -> list[Figures]:
        return self.close.figures_by_currency

    @property
    def heads(self) -> Mapping[str, str]:
        return (self.signed or self.close).heads

    @property
    def warnings(self) -> list[str]:
        signed_at = self.signed.entry.time if self.signed else datetime.now(UTC)
        return list(words.close_warnings(self.settings, self.close, signed_at))

    def summary(self) -> Iterator[str | Remark]:
        is_out = any(each.unexplained or each.difference for each in self.close.balances)
        signed, tone = self.signed, Tone.BAD if is_out else Tone.WARN
        if signed:
            yield f"{words.signed_in_words(self.settings, signed)} {signed.signed.note}".strip()
        else:
            yield _("Not signed yet.")
        yield from (Remark(each, tone) for each in self.warnings)
        if signed and any(each.counted is None and cents(each.handed_over) for each in self.close.held):
            yield Remark(_("No count of the held chips was recorded."), tone)

    def balance_rows(self) -> Iterator[_Sums]:
        """What is held and owed, from the last close to the list that is handed over."""
        names = {
            "brought_forward": _("Brought forward"),
            "moved": _("Moved"),
            "carried_forward": _("Carried forward"),
            "moved_since": _("Moved since then"),
            "handed_over": _("Handed over"),
        }
        for currency in (each.currency for each in self.figures):
            for key, name in names.items():
                amounts = [cents(getattr(each, key)) for each in self.close.balances if each.currency == currency]
                if any(amounts) or key != "moved_since":
                    yield _Sums(name, currency, amounts)
            for held in self.close.held:
                if held.currency == currency and held.counted is not None:
                    yield _Sums(_("Counted"), currency, [cents(held.counted), None])
                    yield _Sums(_("Difference"), currency, [held.difference, None])

    def document(self) -> Document:
        signing = self.signed and {
            "outgoing": self.signed.entry.actor,
            "incoming": self.signed.signed.incoming,
            "time": self.signed.entry.time.isoformat(),
            "approval": self.signed.signed.signed,
            "note": self.signed.signed.note,
            "digest": self.signed.entry.digest,
        }
        written: Document = plain(self.close)
        for balance, each in zip(written["balances"], self.close.balances, strict=True):
            if each.counted is not None:
                balance["difference"] = decimal(each.difference)
        return written | {"signed": signing, "warnings": self.warnings}

    def signing(self) -> Signing | None:
        roles = _("Outgoing supervisor"), _("Incoming supervisor")
        number, totals = str(self.close.number), close_totals(self.close)
        return self.signed and Signing("close", number, self.heads, self.signed.entry.digest, roles, totals)


def close_totals(close: Close) -> dict[str, dict[str, str]]:
    """By currency: what came out of the pots, each account that took some of it, and what was handed over."""
    totals = {}
    for figures in close.figures_by_currency:
        sums = {str(each): figures.of(each) for each in Account} | {str(Account.POT): -figures.of(Account.POT)}
        balances = [each for each in close.balances if each.currency == figures.currency]
        sums |= {f"{each.account}-handed-over": cents(each.handed_over) for each in balances}
        counted = {f"{each.account}-counted": each.counted for each in balances if each.counted and each.difference}
        amounts = {name: decimal(amount) for name, amount in sums.items() if amount}
        totals[figures.currency] = {"hands": str(figures.hands)} | amounts | counted
    return totals


def _close_lines(
    title: str, is_one: Callable[[EntryLine], bool], if_empty: str = N_("There were none.")
) -> Table[CloseFound]:
    return Table("", title, lambda found: filter(is_one, found.close.lines), _SORTED_ENTRIES, if_empty=if_empty)


CLOSE = Layout[CloseFound](
    title=N_("Close of the shift"),
    period=lambda found: dotted(words.close_title(found.close), words.close_period(found.settings, found.close)),
    summary=CloseFound.summary,
    document=CloseFound.document,
    signing=CloseFound.signing,
    tables=[
        _figures_table(N_("Figures")),
        Table(
            "",
            N_("Held and owed"),
            CloseFound.balance_rows,
            _figure_columns(N_("Held"), N_("Owed")),
            Look.FIGURES,
            if_empty="",
        ),
        _close_lines(N_("Adjustments"), attrgetter("adjustment")),
        _close_lines(N_("Other exceptions, and late hands"), lambda line: not (line.adjustment or line.dropped)),
        _close_lines(N_("Dropped by a restore"), attrgetter("dropped"), if_empty=""),
        Table(
            "",
            N_("Handed over"),
            attrgetter("close.handed_over"),
            [
                HandLink("", N_("Hand"), lambda hand: dotted(hand.number, hand.table), Place.TITLE),
                Column("", N_("Still open"), words.left_open),
                Marks("", N_("Held or owed"), words.held_or_owed),
            ],
            if_empty=N_("Nothing is held, owed or in dispute."),
            under=lambda found: [words.to_hand_over(found.close)] if found.close.handed_over else [],
        ),
        _HEADS,
    ],
)


def drawn_close(room: LedgerInfo, close: Close | SignedClose) -> Drawn:
    if isinstance(close, SignedClose):
        return Drawn(CLOSE, CloseFound(close.close, close, room.settings), room)
    return Drawn(CLOSE, CloseFound(close, None, room.settings), room)
