"""Money is whole cents, and `divide` does all the rounding."""

from typing import TypeAlias

Cents: TypeAlias = int

MOST_MONEY: Cents = 1_000_000_000_000 * 100


def divide(amount: Cents, ways: int, unit: Cents, *, all_spare_to_first: bool = False) -> tuple[Cents, ...]:
    """Equal whole chips for all. Spare chips go one each from the front, and loose change to the next in line."""
    chips, change = divmod(amount, unit)
    each, spare = divmod(chips, ways)
    shares = [each * unit] * ways
    if all_spare_to_first:
        shares[0] += spare * unit + change
    else:
        for place in range(spare):
            shares[place] += unit
        shares[spare] += change
    return tuple(shares)


def decimal(amount: Cents) -> str:
    """An amount as files have it: `1250.00`."""
    whole, cents = divmod(abs(amount), 100)
    return f"{'-' if amount < 0 else ''}{whole}.{cents:02}"


def spoken(amount: Cents, currency: str = "") -> str:
    """An amount as people read it: `$1,250`, `$1,250.50`, `CHF 40`."""
    whole, cents = divmod(abs(amount), 100)
    prefix = f"{currency} " if currency[-1:].isalpha() else currency
    return f"{'-' if amount < 0 else ''}{prefix}{whole:,}" + (f".{cents:02}" if cents else "")
