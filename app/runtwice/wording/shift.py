"""The shift report's columns, for the terminal, the floor view and the sheet."""

from runtwice.books.shift import ShiftLine, ShiftReport
from runtwice.core.language import _
from runtwice.core.money import spoken
from runtwice.features.close.words import adjustments_in_words
from runtwice.output.terms import counted_amount, dotted, period_in_words


def exceptions(line: ShiftLine) -> dict[str, int]:
    """The counts of whatever did not go plainly, by their headings."""
    return {
        _("Uncounted"): line.uncounted,
        _("Overrides"): line.overrides,
        _("Disputes"): line.disputes,
        _("Corrections"): line.corrections,
        _("Voids"): line.voids,
        _("Unpaid"): line.unpaid,
    }


def exception_lines(report: ShiftReport) -> list[str]:
    """The exceptions that name their hands."""
    words = _("Rake over the cap: hand {hand}.")
    return [words.format(hand=dotted(each.number, each.table, each.dealer)) for each in report.over_the_cap]


def adjustment_lines(report: ShiftReport) -> list[str]:
    """What the journal has for the period, if anything. It may be about the hands of any day."""
    said = [" ".join(adjustments_in_words(each)) for each in report.adjusted]
    return [_("Entered in this period, for hands of any day."), *said] if said else []


def shift_headings() -> list[str]:
    return [_("Table"), _("Dealer"), _("Hands"), _("Money"), _("Deducted"), *exceptions(ShiftLine("", "", ""))]


def shift_money(line: ShiftLine) -> tuple[str, str]:
    """The pots, and the deductions."""
    money = None if 0 < line.hands == line.uncounted else line.money
    return counted_amount(money, line.currency), spoken(line.deducted, line.currency)


def shift_cells(line: ShiftLine, nil: str = "0") -> list[str]:
    counts = (f"{count:,}" if count else nil for count in exceptions(line).values())
    return [line.table, line.dealer, f"{line.hands:,}", *shift_money(line), *counts]


def shift_period(report: ShiftReport) -> str:
    return period_in_words(report.settings, report.since, report.until, zone=True)


def head_in_words(station: str, digest: str) -> str:
    return _("Head of {station}: {digest}").format(station=station, digest=digest)
