"""The shift report, to sign and file. Its heads are what a later `verify` can be held against."""

from reportlab.platypus import Flowable

from runtwice.books.settings import LedgerInfo
from runtwice.core.language import _
from runtwice.features.close.sheet import heads_parts, lines_table
from runtwice.features.reports.shift import ShiftReport, adjustment_lines, exception_lines, shift_cells, shift_headings
from runtwice.output.pdf.paper import Sheet
from runtwice.output.pdf.parts import SMALL, facts, fingerprint_parts, grid, heading, masthead, table, text, when
from runtwice.output.signing import tokens

_SHARES = (6, 8, 4, 8, 6.3, 6.2, 5.6, 5.2, 6.5, 3.8, 4.4)  # of the width, for each column


def shift_sheet(report: ShiftReport, room: LedgerInfo) -> Sheet:
    day = report.settings.day_of(report.since).isoformat()
    name, stated = _("Shift report, {day}").format(day=day), tokens.of_heads("shift", day, report.heads)
    return Sheet(name, lambda: _parts(report, day, room), report.settings, 80, stated, (_("Supervisor"), _("Manager")))


def _parts(report: ShiftReport, day: str, room: LedgerInfo) -> list[Flowable]:
    settings = report.settings
    table_name, dealer, *figures = shift_headings()
    columns = dict(zip([table_name, dealer, *(f">{name}" for name in figures)], _SHARES, strict=True))
    period = {_("From"): report.since, _("Until"): report.until, _("Made"): report.made_at}
    meaning = _("Money is the pots before deductions, as last corrected. Uncounted, void and unpaid hands add nothing.")
    return [
        *masthead(_("Shift report"), day, room),
        facts({name: when(settings.local(moment)) for name, moment in period.items()}, across=3),
        heading(_("By table and dealer")),
        table(columns, map(shift_cells, report.lines), [[_("All"), *shift_cells(line)[1:]] for line in report.totals]),
        grid([[text(meaning, SMALL) if report.lines else text(_("No hands were recorded."))]], [1]),
        *map(text, exception_lines(report)),
        *_adjustments(report),
        *heads_parts(report.heads),
        *fingerprint_parts(room),
    ]


def _adjustments(report: ShiftReport) -> list[Flowable]:
    if not report.adjustments:
        return []
    said = map(text, adjustment_lines(report))
    return [heading(_("House payments and adjustments")), *said, lines_table(report.settings, report.adjustments)]
