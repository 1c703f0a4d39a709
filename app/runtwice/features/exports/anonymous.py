"""Hands with nobody's name in them."""

from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from runtwice.books.entry import Entry
from runtwice.books.outcome import as_one_name
from runtwice.books.record import HandRecord
from runtwice.formats.stored.values import Holds, rewritten


class Pseudonyms:
    """Labels in place of names. A person has one label throughout an export, so that hands can still be linked."""

    def __init__(self) -> None:
        self._labels: dict[str, dict[str, str]] = {"Player": {}, "Staff": {}}

    def record(self, record: HandRecord) -> HandRecord:
        cites = {rule.cite for rule in record.current.payload.rule_set.book.values()}
        return HandRecord(self._entry(each, cites) for each in record.entries)

    def _entry(self, entry: Entry, cites: set[str]) -> Entry:
        """The digest is dropped too, since a guessed name could be tested against it."""
        payload = rewritten(entry.payload, partial(self._without_names, cites))
        return replace(entry, actor=self._label("Staff", entry.actor), payload=payload, digest="")

    def _without_names(self, cites: set[str], holds: Holds, text: str, _form: Struct) -> str:
        if holds is Holds.TYPED_TEXT:
            return text if text in cites else "(removed)"  # the number of one of its rules names nobody
        return self._label("Player" if holds is Holds.PLAYER_NAME else "Staff", text)

    def _label(self, kind: str, name: str) -> str:
        labels = self._labels[kind]
        return name and labels.setdefault(as_one_name(name), f"{kind} {len(labels) + 1}")
