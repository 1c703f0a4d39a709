"""What it means for a ledger to be whole. `verify`, `backup`, `restore`, `rebuild` and `doctor` all ask here."""

import json
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from functools import partial
from itertools import islice
from typing import TypeAlias

from sqlalchemy import Connection, Executable, func, select, text

from runtwice.books.entry import base_of, code_of, unseal
from runtwice.books.payloads import Erasure, StaffChange
from runtwice.core.problems import Problem, RunTwiceError
from runtwice.formats.input.fields import printable
from runtwice.ledger.store import chain, private, stations, structure, verify
from runtwice.ledger.store.database import Ledger
from runtwice.ledger.store.salvage import ORIGINALS, rows_or_none, without_indexes
from runtwice.ledger.store.schema import entries, hands, journal, patrons
from runtwice.ledger.store.verify import chain_faults

MOST_FAULTS = 1_000
DAMAGED = "file-damaged"
# The errors that blame what is stored, and not a lock, a disk or the network.
UNREADABLE = ("ledger-damaged", "ledger-error", "not-a-ledger", "bad-entry")
_MENDED_BY_A_REBUILD = {"schema", "search-table", "journal", "hand-numbers", "patron-kept"}
_Check: TypeAlias = Callable[[Connection], Iterable[Problem]]
log = logging.getLogger(__name__)


def faults(ledger: Ledger, *, quick: bool = False) -> list[Problem]:
    """A ledger is whole if this finds none, and was not `quick`."""
    checks: list[_Check] = [
        *([] if quick else [structure.damage]),
        chain_faults if quick else verify.faults,
        structure.schema_faults,
        _faults_outside_the_chain,
    ]
    return _faults(ledger.reading, checks)


def database_faults(ledger: Ledger) -> list[Problem]:
    """The part that a room's copy cannot show, since that is made row by row."""
    return _faults(ledger.reading, [structure.damage, structure.schema_faults])


def a_rebuild_mends(ledger: Ledger, found: Sequence[Problem]) -> bool:
    codes = {fault.code for fault in found}
    # Whatever was read through a damaged index may have seemed wrong.
    return bool(found) and (DAMAGED in codes or codes <= _MENDED_BY_A_REBUILD) and not faults_beyond_a_rebuild(ledger)


def faults_beyond_a_rebuild(ledger: Ledger) -> list[Problem]:
    """Those of the chains and the other original tables. A rebuild would only hide them."""
    return _faults(partial(without_indexes, ledger), [_unreadable_tables, chain_faults, _traces_of_lost_entries])


def _faults(view: Callable[[], AbstractContextManager[Connection]], checks: Iterable[_Check]) -> list[Problem]:
    """A check that cannot go on is one more fault, and the others are still made."""
    found: list[Problem] = []
    for check in checks:
        try:
            with view() as tx:
                for fault in islice(check(tx), MOST_FAULTS):
                    found.append(fault)  # one by one, so that those before a failure are kept
        except RunTwiceError as error:
            if error.code not in UNREADABLE:
                raise
            found.append(as_fault(error))
        except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, MemoryError) as error:
            log.info("A check of the ledger could not go on", exc_info=error)  # damage can put anything in a column
            found.append(Problem(DAMAGED, f"A part of it makes no sense ({printable(str(error))[:100]})."))
    return list(dict.fromkeys(found))[:MOST_FAULTS]


def as_fault(error: RunTwiceError) -> Problem:
    why = "" if error.code in ("ledger-damaged", "not-a-ledger") else f" {printable(error.problems[0].message)[:200]}"
    return Problem(DAMAGED, f"A part of it cannot be read.{why}")


def _unreadable_tables(tx: Connection) -> Iterator[Problem]:
    for table in ORIGINALS:
        if rows_or_none(tx, select(*map(func.count, table.c))) is None:
            yield Problem(DAMAGED, "It cannot be read.", f"table {table.name}")


def _traces_of_lost_entries(tx: Connection) -> Iterator[Problem]:
    """A chain whose last entries are gone agrees with itself. Only what was derived from them still tells."""
    traces: list[Executable] = [
        select(hands.c.id).except_(select(entries.c.hand_id)),
        select(journal.c.position).except_(select(entries.c.position)),
        text(
            "SELECT position FROM main.entries INDEXED BY entries_by_hand "
            "WHERE position + 0 > (SELECT coalesce(max(position), 0) FROM entries)"
        ),
    ]
    if any(rows_or_none(tx, trace) for trace in (traces if structure.is_sqlite(tx) else traces[:2])):
        yield Problem("entry-removed", "The search tables, the journal or an index name entries that are gone.")


def _faults_outside_the_chain(tx: Connection) -> Iterator[Problem]:
    if not numbers_rightly(tx):
        yield Problem("hand-numbers", "Its count of hands is wrong, so it would repeat a number.", "this station")
    if not _knows_its_room(tx):
        yield Problem("enrolment-changed", "What it keeps about its room was changed.", "this station")
    for dispute in erased_yet_kept(tx):
        yield Problem("patron-kept", "The patron's details were erased, and are here again.", f"dispute {dispute}")
    if doubted := private.pins_not_as_set(tx):
        names = {each.person: each.name for each in chain.room_payloads(tx, StaffChange)}
        for person in doubted:
            yield Problem(
                "pin-changed", "The PIN is not the one that was set. Set it again.", names.get(person, person)
            )


def numbers_rightly(tx: Connection) -> bool:
    station, count = stations.local_value(tx, "station"), str(stations.local_value(tx, "hands"))
    if not (isinstance(station, str) and count.isdecimal()):
        return False
    code = code_of(station)
    began_on = select(entries.c.station).where(entries.c.hand_id == hands.c.id).order_by(entries.c.position).limit(1)
    next_ones = select(began_on.scalar_subquery()).where(hands.c.number == f"{code}-{int(count) + 1}")
    # Only its own count: another station may have drawn the same code.
    found = filter(None, tx.scalars(next_ones.select_from(hands)))
    return not any(stations.is_room(tx) or base_of(each) == station for each in found)


def _knows_its_room(tx: Connection) -> bool:
    """A table has both its room's address and that room's authority, or neither. A room is its own authority."""
    try:
        address, reach = (json.loads(stations.local_value(tx, name) or "{}") for name in ("room", "reach"))
    except ValueError:
        return False
    if not (isinstance(address, dict) and isinstance(reach, dict)):
        return False
    if stations.is_room(tx):
        return not address
    return tx.dialect.name == "sqlite" and bool(address) == bool(stations.authorities(tx))


def erased_yet_kept(tx: Connection) -> list[str]:
    """The ids of those disputes."""
    its_erasures = (entries.c.hand_id == patrons.c.hand_id) & (entries.c.kind == Erasure.kind)
    found = set()
    for dispute, body in tx.execute(select(patrons.c.dispute, entries.c.body).join(entries, its_erasures)):
        with suppress(RunTwiceError):  # the check of the chains names it
            if isinstance(erasure := unseal(body).payload, Erasure) and erasure.dispute == dispute:
                found.add(dispute)
    return sorted(found)
