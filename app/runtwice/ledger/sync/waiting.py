"""What waits for a supervisor in a room: forks, entries that cannot be read, and entries given no effect."""

from collections import defaultdict
from dataclasses import dataclass

from sqlalchemy import Connection, func, select, update

from runtwice.books.entry import envelope_of
from runtwice.books.payloads import Excused, Resolution, SetAside
from runtwice.books.succession import NO_SUCH_HAND
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import chain, stations
from runtwice.ledger.store.filing import NO_EFFECT, ids_when_set_aside
from runtwice.ledger.store.heads import chains_of, digest_at, has_entry
from runtwice.ledger.store.receiving import chain_for
from runtwice.ledger.store.schema import entries, inbox
from runtwice.ledger.sync.intake import WaitReason


@dataclass(frozen=True, slots=True)
class WaitingEntries:
    """An entry that is kept in the inbox, and all that follow from it."""

    why: WaitReason
    role: str | None
    station: str
    sequence: int
    previous: str
    digests: tuple[str, ...]

    @property
    def digest(self) -> str:
        return self.digests[0]


def count_waiting(tx: Connection) -> int:
    return tx.scalar(select(func.count(inbox.c.held))) or 0


def count_undecided(tx: Connection) -> int:
    return tx.scalar(select(func.count()).where(inbox.c.held != str(WaitReason.LEFT_OUT))) or 0


def waiting_entries(tx: Connection) -> list[WaitingEntries]:
    query = select(*inbox.c["station", "sequence", "previous", "digest", "held"]).where(inbox.c.held.is_not(None))
    firsts, first_of, followers = [], dict[str, str](), defaultdict(list)
    for row in tx.execute(query.order_by(inbox.c.arrival)):
        if row.previous not in first_of:
            firsts.append(row)
        first_of[row.digest] = first_of.get(row.previous, row.digest)
        followers[first_of[row.digest]].append(row.digest)
    return [
        WaitingEntries(
            WaitReason(why), stations.owner_of(tx, station), station, sequence, previous, tuple(followers[digest])
        )
        for station, sequence, previous, digest, why in firsts
        if why != WaitReason.FORK or _has_no_place(tx, digest)
    ]


def _has_no_place(tx: Connection, digest: str) -> bool:
    """One that has only waits for another chain's fork, and needs no decision of its own."""
    body = tx.scalars(select(inbox.c.body).where(inbox.c.digest == digest)).one()
    try:
        chain_for(tx, envelope_of(body), digest, chain.filing_in_force(tx))
    except RunTwiceError:
        return True
    return False


def waiting_bodies(tx: Connection, waiting: WaitingEntries, most: int) -> list[bytes]:
    query = select(inbox.c.body).where(inbox.c.station == waiting.station, inbox.c.digest.in_(waiting.digests[:most]))
    return list(tx.scalars(query.order_by(inbox.c.arrival)))


def other_side(tx: Connection, fork: WaitingEntries, most: int) -> list[bytes]:
    """The first entries that the room already had from where the chain forks."""
    query = select(entries.c.body).where(entries.c.station == fork.station, entries.c.sequence >= fork.sequence)
    return list(tx.scalars(query.order_by(entries.c.sequence).limit(most)))


def resolve_fork(tx: Connection, fork: WaitingEntries, actor: str, reason: str, *, count: bool) -> None:
    """Counted, its entries go through the inbox again and become a branch. Left out, they stay there whole."""
    branches: tuple[str, ...] = ()
    if count:
        if not has_entry(tx, fork.station, fork.sequence - 1, fork.previous):
            raise RunTwiceError("bad-entry", "The entry that this fork leaves from is not in the room's ledger.")
        # Both sides are named: to the table that wrote this one, the room's is the branch.
        rivals = (digest_at(tx, name, fork.sequence) for name in chains_of(tx, fork.station))
        branches = fork.digest, *filter(None, rivals)
    chain.append(tx, Resolution(fork.digest, reason, count, fork.station, branches), actor)
    mark = update(inbox).where(inbox.c.station == fork.station).values(held=None if count else str(WaitReason.LEFT_OUT))
    for start in range(0, len(fork.digests), chain.BATCH):
        tx.execute(mark.where(inbox.c.digest.in_(fork.digests[start : start + chain.BATCH])))
    tx.execute(update(inbox).where(inbox.c.held == str(WaitReason.FORK)), {"held": None})  # some waited for this


def set_aside_unseen(tx: Connection) -> list[SetAside | Excused]:
    """Each entry that failed the checks, where no supervisor has signed for it yet."""
    failed = {each.digest: each for each in chain.room_payloads(tx, Excused)} | {
        each.digest: each for each in chain.room_payloads(tx, SetAside)
    }
    seen = {each.about for each in chain.room_payloads(tx, Resolution)} if failed else set()
    return [each for digest, each in failed.items() if digest not in seen and not _only_came_early(tx, each)]


def _only_came_early(tx: Connection, failed: SetAside | Excused) -> bool:
    """A room of version 0.1.0 took a note on a hand, and could take the hand itself only once it was upgraded."""
    if not (isinstance(failed, Excused) and failed.why == NO_SUCH_HAND):
        return False
    its_place = entries.c.station == failed.station, entries.c.sequence == failed.sequence
    return chain.hand_record(tx, tx.scalar(select(entries.c.hand_id).where(*its_place)) or "") is not None


def bodies_set_aside(tx: Connection, digest: str) -> list[bytes]:
    return list(
        tx.scalars(
            select(entries.c.body).where(entries.c.id.in_(ids_when_set_aside(digest)), entries.c.kind == NO_EFFECT)
        )
    )
