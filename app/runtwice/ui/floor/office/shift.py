"""The shift report in words and cells."""

from functools import partial

from runtwice.books.shift import ShiftLine, ShiftReport
from runtwice.core.language import _
from runtwice.core.money import spoken
from runtwice.services.printing import print_shift_report
from runtwice.ui.kit.notes import Printout

COUNT_COLUMNS = (2, 5, 6, 7, 8, 9)

_COUNTS = ("overrides", "disputes", "corrections", "voids", "unpaid")


def headings() -> list[str]:
    counts = [_("Overrides"), _("Disputes"), _("Corrections"), _("Voids"), _("Unpaid")]
    return [_("Table"), _("Dealer"), _("Hands"), _("Money"), _("Deducted"), *counts]


def cells(line: ShiftLine) -> list[str]:
    counts = (getattr(line, name) for name in _COUNTS)
    money = (spoken(amount, line.currency) for amount in (line.money, line.deducted))
    return [line.table, line.dealer, f"{line.hands:,}", *money, *(f"{count:,}" if count else "–" for count in counts)]


def totals(report: ShiftReport) -> list[tuple[str, list[str]]]:
    """Each heading with its total. Money has one for each currency, since those cannot be added."""
    lines = report.totals or (ShiftLine("", "", ""),)

    def count(name: str) -> list[str]:
        return [f"{sum(getattr(line, name) for line in lines):,}"]

    money = [[spoken(getattr(line, name), line.currency) for line in lines] for name in ("money", "deducted")]
    figures = [count("hands"), *money, *map(count, _COUNTS)]
    return list(zip(headings()[2:], figures, strict=True))


def period(report: ShiftReport) -> str:
    since, until = (f"{report.settings.local(moment):%Y-%m-%d %H:%M %Z}" for moment in (report.since, report.until))
    return _("{since} to {until}, by the corrected figures").format(since=since, until=until)


def heads(report: ShiftReport) -> str:
    if len(report.heads) > 2:
        return _("The printed report has the head of each of the {count} chains.").format(count=len(report.heads))
    return "\n".join(
        _("Head of {station}: {digest}").format(station=station, digest=digest)
        for station, digest in report.heads.items()
    )


def printout(report: ShiftReport) -> Printout:
    name = f"shift-{report.settings.local(report.since):%Y-%m-%d}"
    return Printout(_("Print the shift report"), name, partial(print_shift_report, report))
