"""The shift report: what each table and dealer settled in a period, by the corrected figures."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime

from runtwice.books.close import EntryLine, Figures
from runtwice.books.listing import Listing
from runtwice.books.record import PAID, Status
from runtwice.books.settings import Settings
from runtwice.core.money import Cents


@dataclass(frozen=True, slots=True)
class ShiftLine:
    """The figures of one dealer at one table, or their total."""

    table: str
    dealer: str
    currency: str
    hands: int = 0  # paid, and not void
    money: Cents = 0  # their pots, before deductions
    deducted: Cents = 0
    overrides: int = 0
    disputes: int = 0
    corrections: int = 0
    voids: int = 0
    unpaid: int = 0  # hands that are agreed, called to the floor, parked or abandoned
    uncounted: int = 0  # of the `hands`, those that add nothing to the money


@dataclass(frozen=True, slots=True)
class ShiftReport:
    """A period's figures, with the heads of the chains when it was made."""

    since: datetime
    until: datetime
    made_at: datetime
    lines: tuple[ShiftLine, ...]
    totals: tuple[ShiftLine, ...]  # one for each currency
    heads: Mapping[str, str]  # each station's last digest when the report was made
    settings: Settings
    sample: bool
    over_the_cap: tuple[Listing, ...] = ()  # paid hands with more rake than their rule set takes
    # From the journal, so by when they were entered. They may be about any day's hands.
    adjustments: tuple[EntryLine, ...] = ()
    adjusted: tuple[Figures, ...] = ()


def tally(listings: Iterable[Listing]) -> tuple[tuple[ShiftLine, ...], tuple[ShiftLine, ...]]:
    """The lines by table and dealer, and the totals."""
    lines: defaultdict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
    totals: defaultdict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
    for each in listings:
        figures = {"overrides": int(each.overridden), "disputes": each.disputes, "corrections": each.corrections}
        if each.status in PAID:
            figures |= {
                "hands": 1,
                "money": each.total or 0,
                "deducted": each.deducted,
                "uncounted": int(each.total is None),
            }
        else:
            figures["voids" if each.status is Status.VOID else "unpaid"] = 1
        lines[each.table, each.dealer, each.currency].update(figures)
        totals["", "", each.currency].update(figures)
    return _as_lines(lines), _as_lines(totals)


def _as_lines(counted: Mapping[tuple[str, str, str], Counter[str]]) -> tuple[ShiftLine, ...]:
    # By length first, so that table 2 comes before table 10.
    keys = sorted(counted, key=lambda key: (len(key[0]), key))
    return tuple(ShiftLine(table, dealer, money, **counted[table, dealer, money]) for table, dealer, money in keys)
