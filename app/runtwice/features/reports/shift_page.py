"""The shift report in words and cells."""

import re
from functools import partial

from runtwice.core.language import _
from runtwice.features.exports.printing import print_shift_report
from runtwice.features.reports.shift import (
    ShiftLine,
    ShiftReport,
    adjustment_lines,
    exceptions,
    head_in_words,
    shift_cells,
    shift_headings,
    shift_money,
    shift_period,
)
from runtwice.ledger.store.database import Ledger
from runtwice.output.notes import Printout
from runtwice.output.terms import counted_amount

_NIL = "–"
UNCOUNTED_COLUMN = 5
COUNT_COLUMNS = (2, 5, 6, 7, 8, 9, 10)


def cells(line: ShiftLine) -> list[str]:
    """Money that nobody counted is a dash here, since the words would crowd out the dealer's name."""
    return [_NIL if cell == counted_amount(None, "") else cell for cell in shift_cells(line, _NIL)]


def totals(report: ShiftReport) -> list[tuple[str, list[str]]]:
    """Each heading with its total. Money has one for each currency, since those cannot be added."""
    lines = report.totals or (ShiftLine("", "", ""),)
    counts = zip(*([line.hands, *exceptions(line).values()] for line in lines), strict=True)
    hands, *others = ([f"{sum(each):,}"] for each in counts)
    money = map(list, zip(*map(shift_money, lines), strict=True))
    return list(zip(shift_headings()[2:], [hands, *money, *others], strict=True))


def period(report: ShiftReport) -> str:
    return _("{period}, by the corrected figures").format(period=shift_period(report))


def adjustments(report: ShiftReport) -> str:
    """Qt would break a line between an amount and its sign."""
    return re.sub("[+-]", "\\g<0>\N{WORD JOINER}", " ".join(adjustment_lines(report)))


def heads(report: ShiftReport) -> str:
    if len(report.heads) > 2:
        return _("The printed report has the head of each of the {count} chains.").format(count=len(report.heads))
    return "\n".join(head_in_words(*head) for head in report.heads.items())


def printout(ledger: Ledger, report: ShiftReport) -> Printout:
    name = f"shift-{report.settings.local(report.since):%Y-%m-%d}"
    return Printout(_("Print the shift report"), name, partial(print_shift_report, ledger, report))
