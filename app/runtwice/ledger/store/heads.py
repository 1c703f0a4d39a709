"""Where each chain ends, and what it holds.

A chain is named for its station. The second side of a fork, once a supervisor has let it in, is a branch: a chain
named `station~digest`, after its first entry.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import assert_never

import msgspec
from sqlalchemy import Connection, bindparam, func, select, text

from runtwice.books.entry import GENESIS, Entry, base_of
from runtwice.books.payloads import Excused, FilingPayload, HandAlias, Resolution, SetAside
from runtwice.ledger.store.schema import entries

_BRANCH = "~"
_HEAD = (
    select(entries.c.sequence, entries.c.digest)
    .where(entries.c.station == bindparam("chain"))
    .order_by(entries.c.sequence.desc())
    .limit(1)
)
# It hops from one chain to the next along the index. GROUP BY would read all of it.
_HEADS = text("""
    WITH RECURSIVE chains (name) AS (
        SELECT min(station) FROM entries
        UNION ALL SELECT (SELECT min(station) FROM entries WHERE station > name) FROM chains WHERE name IS NOT NULL
    )
    SELECT station, sequence, digest FROM entries WHERE position IN (
        SELECT (SELECT position FROM entries WHERE station = name ORDER BY sequence DESC LIMIT 1) FROM chains
    ) ORDER BY station
""")
NO_EFFECT = "no-effect"  # in place of the kind of an entry that was set aside


def station_of(chain: str) -> str:
    return chain.partition(_BRANCH)[0]


def writer_of(chain: str) -> str:
    """The station whose ledger wrote a chain, whether that is its own, a branch, or an earlier version's second one."""
    return base_of(station_of(chain))


def branch_name(station: str, digest: str) -> str:
    return f"{station}{_BRANCH}{digest[:12]}"


def head(tx: Connection, chain: str) -> tuple[int, str]:
    """The sequence and digest of a chain's last entry."""
    row = tx.execute(_HEAD, {"chain": chain}).first()
    return (row.sequence, row.digest) if row else (0, GENESIS)


def heads(tx: Connection) -> dict[str, tuple[int, str]]:
    return {chain: (sequence, digest) for chain, sequence, digest in tx.execute(_HEADS)}


def head_digests(tx: Connection) -> dict[str, str]:
    return {chain: digest for chain, (_sequence, digest) in heads(tx).items()}


def chains_of(tx: Connection, station: str) -> list[str]:
    """A station's own chain, and then its branches."""
    return [station, *takewhile(lambda chain: station_of(chain) == station, _chains_after(tx, station))]


def _chains_after(tx: Connection, chain: str) -> Iterator[str]:
    # Hops from one to the next along the index. DISTINCT would read all of it.
    while chain := tx.scalar(select(func.min(entries.c.station)).where(entries.c.station > chain)):
        yield chain


def digest_at(tx: Connection, chain: str, sequence: int) -> str | None:
    digest: str | None = tx.scalar(
        select(entries.c.digest).where(entries.c.station == chain, entries.c.sequence == sequence)
    )
    return digest


def has_entry(tx: Connection, station: str, sequence: int, digest: str) -> bool:
    """Whether that entry is here, on the station's chain or on a branch. The start of every chain is."""
    if (sequence, digest) == (0, GENESIS) or digest_at(tx, station, sequence) == digest:
        return True
    return any(digest_at(tx, branch, sequence) == digest for branch in chains_of(tx, station)[1:])


def count_entries(tx: Connection) -> int:
    return sum(last - _first_sequence(tx, chain) + 1 for chain, (last, _digest) in heads(tx).items())


def _first_sequence(tx: Connection, chain: str) -> int:
    return tx.scalar(select(func.min(entries.c.sequence)).where(entries.c.station == chain)) or 1


def last_position(tx: Connection) -> int:
    """The last entry's position. It goes up with every entry, since writers take turns."""
    return tx.scalar(select(func.max(entries.c.position))) or 0


@dataclass(frozen=True, slots=True)
class Placements:
    """All that the room has decided about where entries go."""

    set_aside: set[str] = field(default_factory=set)  # digests of entries that stay in their chain, with no effect
    excused: set[str] = field(default_factory=set)  # and of those that keep it only because they were once accepted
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


def with_no_effect(tx: Connection) -> dict[str, bytes]:
    """The entries that are set aside here, by digest."""
    query = select(entries.c.digest, entries.c.body).where(entries.c.hand_id.is_(None), entries.c.kind == NO_EFFECT)
    return {row.digest: row.body for row in tx.execute(query)}


def ids_when_set_aside(digest: str) -> tuple[str, str]:
    """The ids under which an entry that is set aside may be stored. The second is used if the first is taken."""
    return digest, f"{digest}~"


def alias_of(hand_id: str | None, number: str | None) -> str:
    return f"{hand_id}@{number}"


def as_filed(entry: Entry, hand_id: str) -> Entry:
    """The entry under the id that its hand is stored by, which may be an alias."""
    return entry if entry.hand_id == hand_id else msgspec.structs.replace(entry, hand_id=hand_id)
