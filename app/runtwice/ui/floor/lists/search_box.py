"""What is typed in the one search box, and how it is understood."""

import re
from contextlib import suppress
from dataclasses import replace

from runtwice.books.listing import Search, within_a_tenth
from runtwice.core.cards import Card, pretty_cards, read_cards
from runtwice.core.language import _, listed
from runtwice.core.money import Cents, spoken
from runtwice.core.problems import RunTwiceError
from runtwice.formats.input.amounts import read_amount
from runtwice.output.terms import dotted

# The first that fits a word takes it. A hand's number has no vowels, so it is known even with no hyphen.
_WORDS = re.compile(
    r"""
    ["“”](?P<quoted>[^"“”]*)["“”]?
    | (?:at\s+)?(?:table\s+|t(?=\d+\b))(?P<table>[^\s,;]+)
    | dealer\s+(?P<dealer>\d+)\b
    | (?:hand\s+|\#)?(?P<number>[a-z\d]{4}-\d+ | (?!\d{4}|(?:[2-9jqk][shdc]){2})[2-9b-df-hj-np-tv-xz]{4}\s+\d+)\b
    | (?:hand\s+|\#|(?=[a-f\d]{32}\b))(?P<id>[^\s,;]+)
    | (?:(?:about|around)\s+(?=\W?\d)|~\s*)(?P<about>\S+)
    | (?:dealer\s+|player\s+)?(?P<word>\S+)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_A_TABLE = re.compile(r"[1-9]\d?")  # few pots that are run again are under 100
_AN_AMOUNT = re.compile(r"(?!0\d)[^\w\s]?\d[\d.,'’]*(k|[^\w\s])?", re.IGNORECASE)


def read_box(typed: str) -> Search:
    """`mar 1,200 Kd table 7` is part of a name, about an amount, a card and a table."""
    wanted = Search()
    for found in _WORDS.finditer(typed):
        kind = found.lastgroup or ""
        word = found[kind].strip(" ,;")
        if kind == "word" and (cards := _cards(word)):
            wanted = replace(wanted, cards=(*wanted.cards, *cards))
        elif kind == "table" or (kind == "word" and _A_TABLE.fullmatch(word)):
            _refuse_second(wanted.table, _("Give one table. For an amount under 100, type “about 60”."))
            wanted = replace(wanted, table=word)
        elif kind == "about" or (kind == "word" and _AN_AMOUNT.fullmatch(word)):
            _refuse_second(wanted.about, _("Give one amount. For a table, type “table 112”."))
            wanted = replace(wanted, about=_amount(word))
        elif kind in ("number", "id"):
            _refuse_second(wanted.number, _("Give one hand number."))
            wanted = replace(wanted, number=word if kind == "id" else "-".join(word.upper().split()))
        elif kind == "dealer":
            wanted = replace(wanted, dealer=word)
        else:
            wanted = replace(wanted, like=f"{wanted.like} {word}".strip())
    return wanted


def _cards(word: str) -> tuple[Card, ...]:
    with suppress(RunTwiceError):
        return read_cards(word)
    return ()


def _amount(word: str) -> Cents:
    return read_amount(word[:-1]) * 1000 if word[-1:] in ("k", "K") else read_amount(word)


def _refuse_second(first: object, message: str) -> None:
    if first:
        raise RunTwiceError("bad-value", message)


def understood(wanted: Search) -> str:
    """Of a search that `read_box` gave."""
    parts = [
        wanted.like and _("a name with {parts}").format(parts=listed(f"“{each}”" for each in wanted.like.split())),
        "" if wanted.about is None else _about(wanted.about),
        pretty_cards(wanted.cards),
        wanted.table and _("table {table}").format(table=wanted.table),
        wanted.dealer and _("dealer {dealer}").format(dealer=wanted.dealer),
        wanted.number and _("hand {number}").format(number=wanted.number),
    ]
    return dotted(*parts)


def _about(amount: Cents) -> str:
    least, most = map(spoken, within_a_tenth(amount))
    return _("a pot, bet or win of {least} to {most}").format(least=least, most=most)
