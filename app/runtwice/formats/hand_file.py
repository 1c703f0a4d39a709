"""The hand file: its keys, read as people type them and written in one plain form."""

import io
import re
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Any

from runtwice.core.cards import write_cards
from runtwice.core.hand import (
    MOST_SEATS,
    Agreement,
    Deduction,
    DeductionKind,
    FloorRuling,
    Hand,
    MiddlePot,
    Order,
    Run,
    Seat,
)
from runtwice.core.money import decimal
from runtwice.core.problems import RunTwiceError
from runtwice.core.rule_set import RuleSet
from runtwice.formats import game_names
from runtwice.formats.amounts import read_amount
from runtwice.formats.documents import as_text, pieces
from runtwice.formats.fields import (
    LONGEST_LIST,
    Document,
    Reader,
    bad,
    cards,
    choice,
    flag,
    list_of,
    moment,
    record,
    table,
    text,
    whole,
)
from runtwice.formats.rule_file import Shelf, built_in, find_rules

LONGEST_ID = 200
LONGEST_CURRENCY = 8

seat_number = whole(1, MOST_SEATS)
_count = whole(1, LONGEST_LIST)


def _numbers(reader: Reader[int]) -> Reader[tuple[int, ...]]:
    """`[1, 2]`, `"1, 2"` or `1`. Their order means nothing."""
    read = list_of(reader)
    return lambda value: tuple(sorted(read(re.findall(r"[^\s,;]+", value) if isinstance(value, str) else value)))


def _short_text(most: int) -> Reader[str]:
    def read(value: object) -> str:
        if len(words := text(value)) > most:
            raise bad(f"This can have {most} characters at most.")
        return words

    return read


_seats = _numbers(seat_number)


def _order(value: object) -> Order:
    if isinstance(value, str) and not value.strip().isdigit():
        raise bad("List the seats from best to worst, with ties together, as in [[1], [2, 3]].")
    if isinstance(value, list | tuple) and len(value) > 1 and not any(isinstance(tied, list | tuple) for tied in value):
        raise bad("This could be an order or a tie. Write [[1], [2]] if seat 1 beats seat 2, or [[1, 2]] if they tie.")
    return tuple(tied for tied in list_of(_seats)(value) if tied)


_declared_run = record(Run, {"cards": cards, "high": _order, "low": _order})


def _run(value: object) -> Run:
    return _declared_run(value) if isinstance(value, Mapping) else Run(cards(value))


_seat = record(
    Seat,
    {
        "seat": seat_number,
        "name": text,
        "put_in": read_amount,
        "dead": read_amount,
        "all_in": flag,
        "folded": flag,
        "mucked": flag,
        "cards": cards,
    },
    required=["seat"],
)
_deduction = record(
    Deduction, {"kind": choice(DeductionKind), "amount": read_amount, "pot": _count, "taken": flag}, ["amount"]
)

HAND_KEYS: Mapping[str, Reader[Any]] = {
    "game": game_names.game,
    "limit": game_names.limit,
    "kind": game_names.kind,
    "blinds": game_names.blinds,
    "time_raked": flag,
    "unit": read_amount,
    "currency": _short_text(LONGEST_CURRENCY),
    "button": seat_number,
    "dealt_in": whole(2, 26),  # a deck serves no more
    "board": cards,
    "street": game_names.street,
    "runs": list_of(_run),
    "double_board": flag,
    "seats": list_of(_seat),
    "middle": list_of(record(MiddlePot, {"amount": read_amount, "seats": _seats}, ["amount"])),
    "deductions": list_of(_deduction),
    "agreement": record(Agreement, {"runs": _count, "yes": _seats, "no": _seats, "pots": _numbers(_count)}),
    "action_pending": flag,
    "check_down": flag,
    "floor": record(FloorRuling, {"by": text, "reason": text, "first_board": flag}, ["by"]),
    "id": _short_text(LONGEST_ID),
    "played_at": moment,
    "table": text,
    "dealer": text,
    "note": text,
}


def read_hand(document: object, folder: Path = Path(), shelf: Shelf | None = None) -> Hand:
    """The keys and their types. Whether the hand makes sense is for `check`, so an unfinished one can be read."""
    if not isinstance(document, Mapping):
        raise bad("A hand is a table of keys and values. Several hands go one to a line, as JSON Lines.", "bad-file")
    found = table({"rules": lambda value: find_rules(value, folder, shelf), **HAND_KEYS})(document)
    return Hand(rules=found.pop("rules", None) or built_in(), **found)


def stored_hand(document: Document, rules: RuleSet) -> Hand:
    """A hand as `write_hand` gave it, under the rules that were kept with it."""
    return Hand(rules=rules, **table(HAND_KEYS)({key: value for key, value in document.items() if key != "rules"}))


def read_hands(
    stream: io.BufferedReader, path: Path | None = None, shelf: Shelf | None = None
) -> Iterator[tuple[int | None, Hand | RunTwiceError]]:
    """Each hand of a file with its line number, or what is wrong with it. One bad line does not stop the rest."""
    folder, suffix = (path.parent, path.suffix.lower()) if path else (Path(), "")
    with as_text(stream) as source:
        for piece in pieces(source, suffix):
            try:
                yield piece.line, read_hand(piece.parse(), folder, shelf)
            except RunTwiceError as error:
                yield piece.line, error


def write_hand(hand: Hand) -> Document:
    """Plain JSON values, with the defaults left out. The rule set is given by name."""
    return dict(_written("hand", hand))


_AMOUNTS = {"blinds", "unit", "put_in", "dead", "amount"}
_ALWAYS_WRITTEN = {"game", "limit", "put_in", "kind"}


def _written(key: str, value: Any) -> Any:
    if key in ("cards", "board"):
        return write_cards(value)
    if isinstance(value, RuleSet):
        return value.name
    if isinstance(value, tuple):
        return [_written(key, item) for item in value]
    if is_dataclass(value):
        return {
            field.name: _written(field.name, item)
            for field in fields(value)
            if (item := getattr(value, field.name)) != field.default or field.name in _ALWAYS_WRITTEN
        }
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, StrEnum):
        return str(value)
    return decimal(value) if key in _AMOUNTS else value
