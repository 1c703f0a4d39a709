"""Where an entry is filed. Its bytes never change, but the room's word can change the columns that it is found by.

That word is itself an entry, written first. So any copy of the ledger files alike, and `verify` can tell filing from
tampering.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

import msgspec

from runtwice.books.entry import Entry, EntryKind

FILING_KINDS = (EntryKind.SET_ASIDE, EntryKind.NAMESAKE, EntryKind.RESOLUTION)
NO_EFFECT = "no-effect"  # in place of the kind of an entry that was set aside


@dataclass(frozen=True, slots=True)
class Filing:
    set_aside: set[str] = field(default_factory=set)  # digests of entries that stay in their chain, with no effect
    namesakes: set[str] = field(default_factory=set)  # aliases of hands that came with another hand's id
    branches: set[str] = field(default_factory=set)  # digests of the entries at which both sides of a fork begin


def filing_in(words: Iterable[Entry]) -> Filing:
    filing = Filing()
    for entry in words:
        if entry.kind is EntryKind.SET_ASIDE:
            filing.set_aside.add(entry.payload["digest"])
        elif entry.kind is EntryKind.NAMESAKE:
            filing.namesakes.add(entry.payload["alias"])
        else:
            filing.branches.update(entry.payload.get("branches", ()))
    return filing


def alias_of(hand_id: str | None, number: str | None) -> str:
    return f"{hand_id}@{number}"


def as_filed(entry: Entry, hand_id: str) -> Entry:
    """A namesake goes by its alias wherever it is read."""
    return entry if entry.hand_id == hand_id else msgspec.structs.replace(entry, hand_id=hand_id)
