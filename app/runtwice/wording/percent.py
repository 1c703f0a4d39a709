"""Shares, as people read them."""

from fractions import Fraction


def percent(share: Fraction | float, places: int = 1) -> str:
    """Rounding never turns a slim chance into none, or a likely one into a certainty."""
    least = 10**-places / 100
    if 0 < share < least:
        return f"<{least:.{places}%}"
    if 1 - least < share < 1:
        return f">{1 - least:.{places}%}"
    return f"{float(share):.{places}%}"
