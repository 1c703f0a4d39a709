"""Checking the chains alone: each entry's digest, its link to the one before, and the columns that it is found by."""

from collections.abc import Iterable, Iterator

from sqlalchemy import Connection, select

from runtwice.books.entry import GENESIS, digest_of, envelope_of, unseal
from runtwice.core.problems import Problem, RunTwiceError
from runtwice.ledger.store.chain import filing_in_force
from runtwice.ledger.store.filing import NO_EFFECT, Placements, alias_of, ids_when_set_aside
from runtwice.ledger.store.heads import branch_name, has_entry, station_of
from runtwice.ledger.store.schema import StoredRow, entries

_ROWS = select(*entries.c["station", "sequence", "id", "kind", "hand_id", "digest", "body"]).execution_options(
    yield_per=500
)


def chain_faults(tx: Connection) -> Iterator[Problem]:
    try:
        filing = filing_in_force(tx)
    except RunTwiceError:
        filing = Placements()  # the entry at fault is reported below
    # The order of arrival reads the disk straight through. Only chain by chain can say what is wrong.
    with tx.execute(_ROWS.order_by(entries.c.position)) as rows:
        is_whole = not any(_faults_among(tx, rows, filing))
    if not is_whole:
        yield from _faults_among(tx, tx.execute(_ROWS.order_by(entries.c.station, entries.c.sequence)), filing)


def _faults_among(tx: Connection, rows: Iterable[StoredRow], filing: Placements) -> Iterator[Problem]:
    so_far: dict[str, tuple[int, str | None]] = {}
    for row in rows:
        chain, sequence, _id, _kind, _hand_id, digest, _body = row
        last_sequence, previous = so_far.get(chain, (0, GENESIS))
        if digest in filing.branches and chain == branch_name(station_of(chain), digest):
            last_sequence, previous = sequence - 1, _fork_point(tx, row)
        if sequence != last_sequence + 1:
            gone = f"entry {last_sequence + 1} of station {chain}"
            yield Problem("entry-removed", f"It is missing: the chain goes on at entry {sequence}.", gone)
            previous = None
        if fault := _fault_in(row, previous, filing):
            yield Problem(*fault, f"entry {sequence} of station {chain}")
        so_far[chain] = sequence, digest


def _fork_point(tx: Connection, first: StoredRow) -> str:
    """The digest of the entry that a branch leaves from, or nothing if that entry is gone."""
    try:
        entry = envelope_of(first.body)
    except RunTwiceError:
        return ""
    return entry.previous if has_entry(tx, entry.station, entry.sequence - 1, entry.previous) else ""


def _fault_in(row: StoredRow, previous: str | None, filing: Placements) -> tuple[str, str] | None:
    chain, sequence, id_, kind, hand_id, digest, body = row
    if digest_of(body if isinstance(body, bytes) else str(body).encode()) != digest:
        return "entry-changed", f"It was changed (hand {hand_id}, id {id_})."
    try:
        # A hand's entries are read whole when its derived rows are checked, and one that is set aside never is.
        entry = envelope_of(body) if hand_id or kind == NO_EFFECT or digest in filing.excused else unseal(body)
    except RunTwiceError as error:
        return "entry-changed", f"It cannot be read: {error}"
    if entry.sequence != sequence or entry.station != station_of(chain):
        written = f"entry {entry.sequence} of station {entry.station}"
        return "entry-reordered", f"It was written as {written} (hand {entry.hand_id})."
    if (id_, kind, hand_id) != (entry.id, entry.kind, entry.hand_id):
        set_aside = (
            digest in filing.set_aside and id_ in ids_when_set_aside(digest) and (kind, hand_id) == (NO_EFFECT, None)
        )
        alias = alias_of(entry.hand_id, entry.number)
        aliased = alias in filing.aliases and (id_, kind, hand_id) == (entry.id, entry.kind, alias)
        if not (set_aside or aliased):
            return "entry-changed", "The columns that it is found by were changed."
    if previous is not None and entry.previous != previous:
        return "chain-broken", f"It does not follow entry {sequence - 1}: one of them was replaced."
    return None
