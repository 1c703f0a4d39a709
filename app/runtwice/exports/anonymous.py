"""Hands with nobody's name in them."""

from typing import Any

import msgspec

from runtwice.books.entry import Entry
from runtwice.books.record import HandRecord

REMOVED = "(removed)"

# A payload's keys. Anything that a person typed freely may hold a name.
_STAFF = {"dealer", "earlier_dealers", "by", "second"}
_FREE_TEXT = {"note", "reason", "summary", "staff", "witnesses", "attempts"}


class Pseudonyms:
    """The same person has the same label throughout one export, so that hands can still be linked."""

    def __init__(self) -> None:
        self._labels: dict[str, dict[str, str]] = {"Player": {}, "Staff": {}}

    def record(self, record: HandRecord) -> HandRecord:
        return HandRecord(map(self._entry, record.entries))

    def _entry(self, entry: Entry) -> Entry:
        """Its digest goes too: a guessed name could be tested against it."""
        payload = {key: value if key == "rules" else self._value(key, value) for key, value in entry.payload.items()}
        return msgspec.structs.replace(entry, actor=self._label("Staff", entry.actor), payload=payload, digest="")

    def _value(self, key: str, value: Any) -> Any:
        if isinstance(value, dict):
            return {inner: self._value(inner, item) for inner, item in value.items()}
        if isinstance(value, list):
            return [self._value(key, item) for item in value]
        if key == "name" or key in _STAFF:
            return self._label("Player" if key == "name" else "Staff", value)
        return REMOVED if value and key in _FREE_TEXT else value

    def _label(self, kind: str, name: str) -> str:
        labels = self._labels[kind]
        return name and labels.setdefault(" ".join(name.casefold().split()), f"{kind} {len(labels) + 1}")
