"""Hands with nobody's name in them."""

from msgspec import Struct
from msgspec.structs import replace

from runtwice.books.entry import Entry
from runtwice.books.record import HandRecord
from runtwice.formats.stored.values import Holds, rewritten


class Pseudonyms:
    """Labels in place of names. A person has one label throughout an export, so that hands can still be linked."""

    def __init__(self) -> None:
        self._labels: dict[str, dict[str, str]] = {"Player": {}, "Staff": {}}

    def record(self, record: HandRecord) -> HandRecord:
        return HandRecord(map(self._entry, record.entries))

    def _entry(self, entry: Entry) -> Entry:
        """The digest is dropped too, since a guessed name could be tested against it."""
        payload = rewritten(entry.payload, self._without_names)
        return replace(entry, actor=self._label("Staff", entry.actor), payload=payload, digest="")

    def _without_names(self, holds: Holds, text: str, _form: Struct) -> str:
        if holds is Holds.TYPED_TEXT:
            return "(removed)"
        return self._label("Player" if holds is Holds.PLAYER_NAME else "Staff", text)

    def _label(self, kind: str, name: str) -> str:
        labels = self._labels[kind]
        return name and labels.setdefault(" ".join(name.casefold().split()), f"{kind} {len(labels) + 1}")
