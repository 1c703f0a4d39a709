"""Each report as a table, and as a file of the kind that its name ends in."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from pathlib import Path

from runtwice.analysis.patterns import Pair, RoomReport, RunCounts
from runtwice.books.debts import DebtState
from runtwice.books.journal import Period, Posted
from runtwice.books.record import HandRecord
from runtwice.books.settings import Settings
from runtwice.core.language import _, sentence
from runtwice.core.money import Cents, decimal
from runtwice.core.problems import RunTwiceError
from runtwice.features.close.figures import ExceptionReport, Occurrence
from runtwice.features.close.journal import each_posted
from runtwice.features.close.words import (
    exception_headings,
    exceptions_meaning,
    occurrence_in_words,
    posting_period_in_words,
)
from runtwice.features.debts.actions import debt_book
from runtwice.features.debts.book import debts_in
from runtwice.features.disputes.actions import each_line
from runtwice.features.disputes.words import standing, video_state
from runtwice.features.exports.accounting_csv import write_table_csv
from runtwice.features.reports.patterns import OverPeriod, pair_headings, pair_named, pairs_notes, room_notes
from runtwice.features.staff.settings import is_sample, room_settings
from runtwice.ledger.store.database import Ledger
from runtwice.output.report import Report, Table, Values
from runtwice.output.terms import dotted, party_name, period_in_words, sample_warning
from runtwice.saving import saving


def of_the_room(found: OverPeriod[RoomReport]) -> Report:
    return Report(
        room_table(found.found),
        period_in_words(found.settings, found.since, found.until),
        room_notes(found.found),
    )


def of_pairs(found: OverPeriod[list[Pair]]) -> Report:
    return Report(pairs_table(found.found), period_in_words(found.settings, found.since, found.until), pairs_notes())


def of_exceptions(found: ExceptionReport) -> Report:
    period = posting_period_in_words(found.room.settings, found.period)
    return Report(exceptions_table(found.found), period, [exceptions_meaning()])


def of_the_journal(ledger: Ledger, period: Period) -> Report:
    def posted() -> Iterator[Posted]:
        with each_posted(ledger, period) as found:
            yield from found

    settings = room_settings(ledger)
    return Report(journal_table(posted(), settings), posting_period_in_words(settings, period))


def of_debts(ledger: Ledger, name: str = "") -> Report:
    records = {each.record.id: each.record for each in debts_in(debt_book(ledger, name))}
    which = _("The hands with a debt outstanding") + (f" ({name})" if name else "")
    return Report(debts_table(records.values(), room_settings(ledger)), which)


def of_disputes(ledger: Ledger, *, to_do: bool = False) -> Report:
    records = {line.record.id: line.record for line in each_line(ledger, to_do=to_do)}
    which = _("The hands with a dispute that needs something") if to_do else _("Every dispute")
    return Report(disputes_table(records.values(), room_settings(ledger)), which)


def save_report(ledger: Ledger, report: Report, out: Path) -> None:
    if (ending := out.suffix.lower()) == ".pdf":
        from runtwice.features.exports.printing import print_report  # reportlab is slow to load

        print_report(ledger, report, out)
    elif ending == ".xlsx":
        from runtwice.output.workbook import write_workbook

        notes = filter(None, [sample_warning() * is_sample(ledger), report.period, *report.notes])
        with saving(out) as file:
            write_workbook(file, [report.table, Table(_("Notes"), [report.table.name], ([each] for each in notes))])
    elif ending == ".csv":
        with saving(out) as file:
            write_table_csv(file, report.table)
    else:
        raise RunTwiceError("bad-value", "End the file's name in .pdf, .xlsx or .csv.", "out")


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
