"""The reports as tables of plain values, which a workbook, a CSV file and a printed sheet all draw on."""

from collections.abc import Iterable, Iterator
from decimal import Decimal

from runtwice.analysis.pairs import Pair
from runtwice.analysis.room_report import RoomReport, RunCounts
from runtwice.books.debts import DebtState
from runtwice.books.journal import Posted
from runtwice.books.record import HandRecord
from runtwice.books.settings import Settings
from runtwice.core.language import _, sentence
from runtwice.core.money import Cents, decimal
from runtwice.features.close.figures import Occurrence
from runtwice.features.close.words import exception_headings, occurrence_in_words
from runtwice.features.disputes.words import standing, video_state
from runtwice.output.report import Table, Values
from runtwice.output.terms import dotted, party_name
from runtwice.wording.reports import pair_headings, pair_named


def journal_table(posted: Iterable[Posted], settings: Settings) -> Table:
    headings = (
        _("Day"),
        _("Posted"),
        _("Hand"),
        _("Entry"),
        _("Marked"),
        _("Account"),
        _("Seat"),
        _("Currency"),
        _("Amount"),
    )
    rows = (
        (day, settings.local(at), entry.number, entry.kind, marks, str(account), seat, currency, _amount(amount))
        for _position, day, at, late, entry, *_rest in posted
        for marks in [dotted(_("adjustment") * entry.is_adjustment, _("late") * late, _("unsigned") * entry.unsigned)]
        for account, seat, currency, amount in entry.postings
    )
    return Table(_("Journal"), headings, rows)


def exceptions_table(found: Iterable[Occurrence], *, with_names: bool = True) -> Table:
    headings = _("Day"), _("Hand"), _("Table"), _("Exception"), _("Dealer"), _("Supervisor"), _("Currency"), _("Amount")
    names = exception_headings()
    rows = (
        (posted.day, entry.number, entry.table, name, *people, entry.currency, _amount(what.amount) or None)
        for what, posted in found
        for entry in [posted.entry]
        for people in [(entry.dealer, what.signed_by) if with_names else ("", "")]
        for name in [
            occurrence_in_words(Occurrence(what, posted)) if posted.dropped or posted.note else names[what.kind]
        ]
    )
    return Table(_("Exceptions"), headings, rows)


def debts_table(records: Iterable[HandRecord], settings: Settings) -> Table:
    figures = _("Amount"), _("Collected"), _("Paid by the house"), _("Written off"), _("Outstanding")
    headings = _("Hand"), _("Corrected"), _("Owed by"), _("Owed to"), _("Currency"), *figures
    return Table(_("Debts"), headings, (row for record in records for row in _debt_rows(record, settings)))


def _debt_rows(record: HandRecord, settings: Settings) -> Iterator[Values]:
    for debt in record.debts:
        parties = (
            dotted(sentence(party_name(seat)), record.names.get(seat, "")) for seat in (debt.debtor, debt.creditor)
        )
        parts = map(debt.part, (DebtState.COLLECTED, DebtState.PAID_BY_HOUSE, DebtState.WRITTEN_OFF))
        figures = map(_amount, (debt.amount, *parts, debt.outstanding))
        yield record.number, settings.local(record.current.entry.time), *parties, record.hand.currency, *figures


def disputes_table(records: Iterable[HandRecord], settings: Settings) -> Table:
    """With no patron's details."""
    about = _("Hand"), _("Happened"), _("Stage"), _("Currency"), _("Amount"), _("Held"), _("Over the threshold")
    headings = *about, _("Reported"), _("Case"), _("Camera"), _("Video"), _("Summary")
    return Table(_("Disputes"), headings, (row for record in records for row in _dispute_rows(record, settings)))


def _dispute_rows(record: HandRecord, settings: Settings) -> Iterator[Values]:
    for dispute in record.disputes:
        said, filed, over = dispute.complaint, dispute.filing, _("Yes") if dispute.over_threshold else _("No")
        happened, reported = (moment and settings.local(moment) for moment in (said.occurred_at, filed.reported_at))
        about = (
            record.number,
            happened,
            standing(dispute),
            record.hand.currency,
            _amount(said.amount),
            _amount(dispute.held),
        )
        yield *about, over, reported, filed.case_number, filed.camera, video_state(dispute, settings), said.summary


def room_table(report: RoomReport) -> Table:
    def row(group: str, line: RunCounts) -> Values:
        return group, line.name, line.hands, line.run_again, line.split, line.all_in_seats, line.kept_chips

    figures = _("Hands"), _("Run more than once"), _("Split the pot"), _("All-in seats"), _("Kept chips")
    rows = [row(_("Room"), report.room), *(row(_("Table"), each) for each in report.tables)]
    return Table(
        _("Room report"), (_("By"), _("Name"), *figures), rows + [row(_("Stakes"), each) for each in report.stakes]
    )


def pairs_table(pairs: Iterable[Pair]) -> Table:
    """A pair that has played in several currencies has a row for each, and its counts on the first."""
    *counts, folded, shared = pair_headings()
    rows = (
        (
            pair_named(pair),
            *(figures if not place else [None] * 3),
            currency,
            *money,
            pair.counted_middles if not place else None,
        )
        for pair in pairs
        for figures in [(pair.ran, pair.met, pair.both_paid)]
        for place, currency in enumerate(pair.folded)
        for money in [(_amount(pair.folded[currency]), _amount(pair.shared.get(currency, 0)))]
    )
    return Table(
        _("Who runs it together"), (*counts, _("Currency"), folded, shared, _("Hands with hidden money")), rows
    )


def _amount(cents: Cents) -> Decimal:
    return Decimal(decimal(cents))
