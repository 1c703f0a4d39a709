"""Where an entry is filed. Its bytes never change, but the room can change the columns that it is found by.

That decision is itself an entry, written first. So any copy of the ledger files alike, and `verify` can tell filing
from tampering.
"""

from dataclasses import dataclass, field
from typing import assert_never

import msgspec

from runtwice.books.entry import Entry
from runtwice.books.payloads import Excused, FilingPayload, HandAlias, Resolution, SetAside

NO_EFFECT = "no-effect"  # in place of the kind of an entry that was set aside


@dataclass(frozen=True, slots=True)
class Placements:
    """All that the room has decided about where entries go."""

    set_aside: set[str] = field(default_factory=set)  # digests of entries that stay in their chain, with no effect
    excused: set[str] = field(default_factory=set)  # and of those that keep it only because a release accepted them
    aliases: set[str] = field(default_factory=set)  # of hands that came with another hand's id
    branches: set[str] = field(default_factory=set)  # digests of the entries at which both sides of a fork begin

    def add(self, decision: FilingPayload) -> None:
        match decision:
            case SetAside():
                self.set_aside.add(decision.digest)
            case Excused():
                self.excused.add(decision.digest)
            case HandAlias():
                self.aliases.add(decision.alias)
            case Resolution():
                self.branches.update(decision.branches)
            case _:
                assert_never(decision)


def ids_when_set_aside(digest: str) -> tuple[str, str]:
    """The second is for where version 0.1.0 let another entry take the digest as its id."""
    return digest, f"{digest}~"


def alias_of(hand_id: str | None, number: str | None) -> str:
    return f"{hand_id}@{number}"


def as_filed(entry: Entry, hand_id: str) -> Entry:
    """A hand with an alias goes by it wherever it is read."""
    return entry if entry.hand_id == hand_id else msgspec.structs.replace(entry, hand_id=hand_id)
