"""The JSON Schema of a rule set. `python -m tests.support.rule_schema` writes it into the hand's schema."""

import json
from typing import assert_never

from runtwice.core.rule_set import RuleSet, settings_by_game
from runtwice.core.rule_settings import (
    ANY,
    Amount,
    Blinds,
    Count,
    Group,
    ListOf,
    Moment,
    Number,
    OneOf,
    Overrides,
    Percent,
    Several,
    Text,
    Topic,
    ValueKind,
    YesNo,
    settings_of,
)
from runtwice.formats.input.fields import Document
from runtwice.formats.input.rule_file import NAME_KEYS
from runtwice.paths import bundled

_TEXT, _AMOUNT = {"$ref": "#/$defs/text"}, {"$ref": "#/$defs/amount"}


def rule_schema() -> Document:
    rule = {"anyOf": [_TEXT, _object({"cite": _TEXT, "text": _TEXT}) | {"required": ["cite"]}]}
    book = {"type": "object", "propertyNames": {"enum": list(Topic)}, "additionalProperties": rule}
    return _object(dict.fromkeys(NAME_KEYS, _TEXT) | _properties(RuleSet) | {"book": book})


def _object(properties: Document) -> Document:
    return {"type": "object", "properties": properties, "additionalProperties": False}


def _properties(group: type) -> Document:
    return {each.written: _schema(each.kind) for each in settings_of(group)}


def _schema(kind: ValueKind) -> Document:
    match kind:
        case Count(least, most):
            return {"anyOf": [{"const": ANY}, {"type": "integer", "minimum": least, "maximum": most}]}
        case Number(least, most):
            return {"type": "integer", "minimum": least, "maximum": most}
        case Text() | Moment():
            return _TEXT
        case Overrides():
            return _object({key: _schema(each.kind) for key, each in settings_by_game().items()})
        case Amount(or_word=word) if word:
            return {"anyOf": [{"const": word}, _AMOUNT]}
        case Amount() | Percent():
            return _AMOUNT
        case Blinds():
            return {"type": "array", "items": _AMOUNT}
        case YesNo():
            return {"type": "boolean"}
        case OneOf(words):
            return {"enum": list(words)}
        case Several(words):
            return {"type": "array", "items": {"enum": list(words)}}
        case Group(of):
            needed = [each.written for each in settings_of(of) if each.needed]
            return _object(_properties(of)) | ({"required": needed} if needed else {})
        case ListOf(of, or_any=or_any):
            item = {"anyOf": [_schema(next(settings_of(of)).kind), _schema(Group(of))]}
            items = {"type": "array", "items": item}
            return {"anyOf": [{"const": ANY}, items]} if or_any else items
    assert_never(kind)


if __name__ == "__main__":
    published = bundled("resources") / "schemas" / "hand.schema.json"
    whole = json.loads(published.read_bytes())
    whole["$defs"]["rules"] = rule_schema()
    published.write_text(json.dumps(whole, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
