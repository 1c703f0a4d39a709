"""What it means for a ledger to be whole. `verify`, `backup`, `restore`, `rebuild` and `doctor` all ask here."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import partial
from itertools import islice
from typing import TypeAlias

from sqlalchemy import Connection, Executable, func, select, text

from runtwice.core.problems import Problem, RunTwiceError
from runtwice.formats.input.fields import printable
from runtwice.ledger.store import outside_chain, structure, verify
from runtwice.ledger.store.chain_check import chain_faults
from runtwice.ledger.store.database import Ledger
from runtwice.ledger.store.salvage import ORIGINALS, rows_or_none, without_indexes
from runtwice.ledger.store.schema import entries, hands, journal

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
        outside_chain.faults,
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
