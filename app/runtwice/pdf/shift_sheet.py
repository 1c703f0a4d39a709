"""The shift report, to sign and file. Its heads are what a later `verify` can be held against."""

from reportlab.platypus import Flowable

from runtwice.books.settings import LedgerInfo
from runtwice.books.shift import ShiftLine, ShiftReport
from runtwice.core.language import _
from runtwice.core.money import spoken
from runtwice.pdf.paper import Sheet
from runtwice.pdf.parts import SMALL, facts, grid, heading, masthead, signatures, table, text, when


def shift_sheet(report: ShiftReport) -> Sheet:
    day = report.settings.day_of(report.since).isoformat()
    return Sheet(_("Shift report, {day}").format(day=day), lambda: _parts(report, day), smallest_print=85)


def _parts(report: ShiftReport, day: str) -> list[Flowable]:
    settings = report.settings
    columns = {_("Table"): 7, _("Dealer"): 8.5, f">{_('Hands')}": 4, f">{_('Money')}": 8, f">{_('Deducted')}": 6.5}
    columns |= {f">{_('Overrides')}": 5.3, f">{_('Disputes')}": 5, f">{_('Corrections')}": 6}
    columns |= {f">{_('Voids')}": 3.6, f">{_('Unpaid')}": 3.6}
    period = {_("From"): report.since, _("Until"): report.until, _("Made"): report.made_at}
    meaning = _("Money is the pots before deductions, as last corrected. Void and unpaid hands add nothing to it.")
    use = _("Keep this page apart from the ledger. Only a head kept elsewhere shows that a chain was cut or rewritten.")
    return [
        *masthead(_("Shift report"), day, LedgerInfo(settings, report.sample)),
        facts({name: when(settings.local(moment)) for name, moment in period.items()}, across=3),
        heading(_("By table and dealer")),
        table(columns, map(_row, report.lines), [[_("All"), *_row(line)[1:]] for line in report.totals]),
        grid([[text(meaning, SMALL) if report.lines else text(_("No hands were recorded."))]], [1]),
        heading(_("Chain heads")),
        table({_("Station"): 1, _("Digest (SHA-256) of its last entry"): 3}, report.heads.items()),
        grid([[text(use, SMALL)]], [1]),
        signatures(_("Supervisor"), _("Manager")),
    ]


def _row(line: ShiftLine) -> list[str]:
    money = [spoken(amount, line.currency) for amount in (line.money, line.deducted)]
    counts = (line.overrides, line.disputes, line.corrections, line.voids, line.unpaid)
    return [line.table, line.dealer, f"{line.hands:,}", *money, *(f"{count:,}" for count in counts)]
