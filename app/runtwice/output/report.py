from collections.abc import Iterable, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import NamedTuple, TypeAlias

# A time is on the room's clock, and an amount is a Decimal.
Value: TypeAlias = str | int | Decimal | date | datetime | None


Values: TypeAlias = Sequence[Value]


class Table(NamedTuple):
    """Rows under headings."""

    name: str
    headings: Sequence[str]
    rows: Iterable[Values]


class Report(NamedTuple):
    """A table, with all that a reader needs to understand it."""

    table: Table
    period: str = ""
    notes: Sequence[str] = ()
