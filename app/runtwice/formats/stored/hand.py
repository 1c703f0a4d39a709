"""A hand as it is stored."""

from dataclasses import fields, is_dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from runtwice.core.cards import write_cards
from runtwice.core.hand import Hand
from runtwice.core.money import decimal
from runtwice.core.rule_set import RuleSet
from runtwice.formats.input.fields import (
    Document,
    table,
)
from runtwice.formats.input.hand_file import HAND_KEYS


def stored_hand(document: Document, rules: RuleSet) -> Hand:
    """A hand as `write_hand` gave it, under the rules that were kept with it."""
    return Hand(rules=rules, **table(HAND_KEYS)({key: value for key, value in document.items() if key != "rules"}))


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
