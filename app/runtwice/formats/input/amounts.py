"""Amounts as people type them. None ever passes through a float."""

import re
import unicodedata
from decimal import Decimal

from runtwice.core.money import MOST_MONEY, Cents
from runtwice.core.problems import RunTwiceError

_LONGEST = 40
_CURRENCY = r"(?:[A-Z]{0,2}¤|USD|EUR|GBP|CAD|AUD|NZD|CHF|CZK|SEK|NOK|DKK|PLN|HKD|SGD|MXN|BRL|INR|JPY|CNY|ZAR|KR)"
_WITH_CURRENCY = re.compile(rf"{_CURRENCY} ?(.*)|(.*?) ?{_CURRENCY}", re.IGNORECASE)
_TWO_READINGS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_SPELLINGS = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        r"(\d+)(?:[.,](\d{0,2}))?",  # 1250.50  1250,5
        r"()[.,](\d{1,2})",  # .50
        r"([1-9]\d{0,2}(?:,\d{3})+)(?:\.(\d{1,2}))?",  # 1,250.50
        r"([1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d{1,2}))?",  # 1,25,000
        r"([1-9]\d{0,2}(?:\.\d{3})+)(?:,(\d{1,2}))?",  # 1.250,50
        r"([1-9]\d{0,2}(?:[ '’]\d{3})+)(?:[.,](\d{1,2}))?",  # 1 250  1'250.50
    )
]


def read_amount(value: object) -> Cents:
    """`40`, `"$1,250.50"`, `"1.250,50"`, `"1 250"`."""
    if isinstance(value, bool) or not isinstance(value, int | float | Decimal | str):
        raise _bad("An amount is needed here, such as 40 or 12.50.")
    if isinstance(value, int) and abs(value) > MOST_MONEY:
        raise _too_large()
    if isinstance(value, Decimal) and abs(value.adjusted()) < _LONGEST:
        value = f"{value:f}"
    typed = " ".join("".join(map(_plain, str(value))).split())
    if len(typed) > _LONGEST:
        raise _bad(f'"{typed[:_LONGEST]}…" is too long to be an amount.')

    digits = "".join("¤" if unicodedata.category(letter) == "Sc" else letter for letter in typed)
    if marked := _WITH_CURRENCY.fullmatch(digits):
        digits = marked[1] or marked[2] or ""
    if _TWO_READINGS.fullmatch(digits):
        whole, rest = digits.split(".")
        raise _bad(f"{typed} has two readings. Write {whole}{rest} for thousands, or give at most two decimals.")
    for spelling in _SPELLINGS:
        if parts := spelling.fullmatch(digits):
            cents = int(re.sub(r"\D", "", parts[1]) + (parts[2] or "").ljust(2, "0"))
            if cents > MOST_MONEY:
                raise _too_large()
            return cents
    if re.search(r"^¤? ?[-−(]", digits) or typed.startswith(("-", "−")):
        raise _bad(f"An amount cannot be negative, as {typed} is.")
    raise _bad(f'"{typed}" is not an amount. Write it as 1250 or 1,250.50, with at most two decimals.')


def _plain(letter: str) -> str:
    """A full-width 5 is a 5, but a footnote's ² is no digit."""
    return letter if unicodedata.category(letter) == "No" else unicodedata.normalize("NFKC", letter)


def _too_large() -> RunTwiceError:
    return _bad("An amount can be a trillion at most.")


def _bad(message: str) -> RunTwiceError:
    return RunTwiceError("bad-value", message)
