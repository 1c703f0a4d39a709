"""Each report as a table, and as a file of the kind that its name ends in."""

from collections.abc import Iterator
from pathlib import Path

from runtwice.analysis.pairs import Pair
from runtwice.analysis.room_report import RoomReport
from runtwice.books.journal import Period, Posted
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.exports.accounting_csv import write_table_csv
from runtwice.features.close.figures import ExceptionReport
from runtwice.features.close.journal import each_posted
from runtwice.features.close.words import exceptions_meaning, posting_period_in_words
from runtwice.features.debts.actions import debt_book, debts_in
from runtwice.features.disputes.actions import each_line
from runtwice.ledger.store.database import Ledger
from runtwice.output.report import Report, Table
from runtwice.output.terms import period_in_words, sample_warning
from runtwice.saving import saving
from runtwice.services.reports import OverPeriod
from runtwice.services.settings import is_sample, room_settings
from runtwice.wording import report_tables as tables
from runtwice.wording.reports import pairs_notes, room_notes


def of_the_room(found: OverPeriod[RoomReport]) -> Report:
    return Report(
        tables.room_table(found.found),
        period_in_words(found.settings, found.since, found.until),
        room_notes(found.found),
    )


def of_pairs(found: OverPeriod[list[Pair]]) -> Report:
    return Report(
        tables.pairs_table(found.found), period_in_words(found.settings, found.since, found.until), pairs_notes()
    )


def of_exceptions(found: ExceptionReport) -> Report:
    period = posting_period_in_words(found.room.settings, found.period)
    return Report(tables.exceptions_table(found.found), period, [exceptions_meaning()])


def of_the_journal(ledger: Ledger, period: Period) -> Report:
    def posted() -> Iterator[Posted]:
        with each_posted(ledger, period) as found:
            yield from found

    settings = room_settings(ledger)
    return Report(tables.journal_table(posted(), settings), posting_period_in_words(settings, period))


def of_debts(ledger: Ledger, name: str = "") -> Report:
    records = {each.record.id: each.record for each in debts_in(debt_book(ledger, name))}
    which = _("The hands with a debt outstanding") + (f" ({name})" if name else "")
    return Report(tables.debts_table(records.values(), room_settings(ledger)), which)


def of_disputes(ledger: Ledger, *, to_do: bool = False) -> Report:
    records = {line.record.id: line.record for line in each_line(ledger, to_do=to_do)}
    which = _("The hands with a dispute that needs something") if to_do else _("Every dispute")
    return Report(tables.disputes_table(records.values(), room_settings(ledger)), which)


def save_report(ledger: Ledger, report: Report, out: Path) -> None:
    if (ending := out.suffix.lower()) == ".pdf":
        from runtwice.services.printing import print_report  # reportlab is slow to load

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
