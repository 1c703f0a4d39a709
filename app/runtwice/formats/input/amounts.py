"""Amounts as people type them. None ever passes through a float, and no sign or word is thrown away unread."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from decimal import Decimal

from runtwice.core.money import MOST_MONEY, Cents
from runtwice.core.problems import RunTwiceError

_LONGEST = 40
# The ways to write each currency, under the sign that several of them may share.
_WRITTEN = {
    "$": "usd us$ cad c$ ca$ aud a$ au$ nzd nz$ hkd hk$ sgd s$ mxn mx$ mop mop$ nt$ t$ dollar dollars peso pesos",
    "€": "eur euro euros",
    "£": "gbp pound pounds",
    "¥": "jpy cny jp¥ cn¥ yen yuan 円 元",
    "₹": "inr rs rupee rupees",
    "₩": "krw won",
    "₱": "php",
    "₴": "uah грн",
    "₽": "rub руб",
    "r$": "brl reais",
    "kr": "sek nok dkk isk",
    "chf": "fr francs",
    "kč": "czk",
    "zł": "pln zl",
    "lei": "ron leu",
    "лв": "bgn",
    "ft": "huf",
    "zar": "rand",
}
_SIGN_OF = {written: sign for sign, others in _WRITTEN.items() for written in (sign, *others.split())}
# These share signs, but no two are the same currency: USD is not CAD.
_CODES = {"usd", "cad", "aud", "nzd", "hkd", "sgd", "mxn", "mop", "jpy", "cny", "sek", "nok", "dkk", "isk"}
_HUNDREDTHS = {"¢": "", "c": "", "ct": "", "cent": "", "cents": "", "p": "£", "pence": "£"}  # of which currency
_NO_CURRENCY = "¢₥₰"  # Unicode counts these as currencies, but each is a fraction of one
_MARKED = re.compile(
    r"(?P<before>(?:[^\d.,]+(?:\.(?= ))?)?) ?(?P<digits>[.,]?\d(?:.*\d)?[.,]?)(?:(?<=[.,])[-–]+)?(?P<after>\D*)"
)
_TWO_READINGS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_SPELLINGS = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        r"(\d+)(?:[.,](\d{0,2}))?",  # 1250.50  1250,5
        r"()[.,](\d{1,2})",  # .50
        r"([1-9]\d{0,2}(?:,\d{3})+)(?:\.(\d{0,2}))?",  # 1,250.50
        r"([1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d{0,2}))?",  # 1,25,000
        r"([1-9]\d{0,2}(?:\.\d{3})+)(?:,(\d{0,2}))?",  # 1.250,50
        r"([1-9]\d{0,2}(?:[ '’]\d{3})+)(?:[.,](\d{0,2}))?",  # 1 250  1'250.50
    )
]
_currencies: ContextVar[list[str]] = ContextVar("currencies")


@contextmanager
def one_currency(stated: str) -> Iterator[None]:
    """While one file is read, its amounts must agree on their currency, and may carry its own word for it."""
    token = _currencies.set([_mark(stated)] if _mark(stated) else [])
    try:
        yield
    finally:
        _currencies.reset(token)


def read_amount(value: object) -> Cents:
    """Reads `40`, `"$1,250.50"`, `"1.250,50"`, `"1 250 lei"` or `"75¢"`."""
    if isinstance(value, bool) or not isinstance(value, int | float | Decimal | str):
        raise _bad("An amount is needed here, such as 40 or 12.50.")
    if isinstance(value, int) and abs(value) > MOST_MONEY:
        raise _too_large()
    if isinstance(value, Decimal) and abs(value.adjusted()) < _LONGEST:
        value = f"{value:f}"
    typed = " ".join("".join(map(_plain, str(value))).split())
    if len(typed) > _LONGEST:
        raise _bad(f'"{typed[:_LONGEST]}…" is too long to be an amount.')
    if re.match(r"\D{0,5}[-−(] ?\D{0,4}\d", typed):
        raise _bad(f"An amount cannot be negative, as {typed} is.")
    if not (parts := _MARKED.fullmatch(typed)):
        raise _no_amount(typed)

    seen, digits = _currencies.get([]), parts["digits"]
    before, after = _mark(parts["before"]), _mark(parts["after"])
    if parts["before"][-1:].isalpha() and digits[0] in ".,":
        raise _bad(f"{typed} has two readings. Put a space after the currency, and a 0 before a decimal point.")
    if in_hundredths := after in _HUNDREDTHS and after not in seen:
        if before or not digits.isdecimal():
            raise _bad(f"{typed} has two readings. Write cents as 75¢, or as 0.75 with no ¢.")
        after = _HUNDREDTHS[after]
    for mark in filter(None, (before, after)):
        _note_currency(mark, seen, typed)
    cents = _cents(digits, typed) // (100 if in_hundredths else 1)
    if cents > MOST_MONEY:
        raise _too_large()
    return cents


def _cents(digits: str, typed: str) -> Cents:
    if _TWO_READINGS.fullmatch(digits):
        whole, rest = digits.split(".")
        raise _bad(f"{typed} has two readings. Write {whole}{rest} for thousands, or give at most two decimals.")
    for spelling in _SPELLINGS:
        if parts := spelling.fullmatch(digits):
            return int(re.sub(r"\D", "", parts[1]) + (parts[2] or "").ljust(2, "0"))
    raise _no_amount(typed)


def _note_currency(mark: str, seen: list[str], typed: str) -> None:
    """Adds a sign or word to those `seen`. It must be a currency, and the same one as they are."""
    is_sign = len(mark) == 1 and unicodedata.category(mark) == "Sc" and mark not in _NO_CURRENCY
    if not (is_sign or mark in _SIGN_OF or mark in seen):
        raise _no_amount(typed)
    for other in seen:
        two_codes = mark != other and {mark, other} <= _CODES
        if two_codes or _SIGN_OF.get(mark, mark) != _SIGN_OF.get(other, other):
            raise _bad(f"{typed} is in another currency than {other.upper()}. Give every amount in one currency.")
    if mark not in seen:
        seen.append(mark)


def _mark(written: str) -> str:
    return "".join(map(_plain, written)).strip().rstrip(".").lower()


def _plain(letter: str) -> str:
    """A full-width 5 is a 5, but a footnote's ² is no digit."""
    return letter if unicodedata.category(letter) == "No" else unicodedata.normalize("NFKC", letter)


def _no_amount(typed: str) -> RunTwiceError:
    return _bad(f'"{typed}" is not an amount. Write it in full, as 1250 or 1,250.50, with at most two decimals.')


def _too_large() -> RunTwiceError:
    return _bad("An amount can be a trillion at most.")


def _bad(message: str) -> RunTwiceError:
    return RunTwiceError("bad-value", message)
