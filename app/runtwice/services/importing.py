"""Taking back the JSON export of a whole ledger, with its stations and its entries' bytes."""

from dataclasses import dataclass, replace
from pathlib import Path

from runtwice.books.payloads import SampleMark
from runtwice.books.staff import Role, Signer
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.exports.json_lines import checked_chain
from runtwice.features.staff.access import require
from runtwice.ledger.store import chain, stations, time_zone
from runtwice.ledger.store.database import Ledger, Transaction
from runtwice.ledger.store.heads import count_entries
from runtwice.ledger.store.receiving import Source, receive
from runtwice.progress import Progress, StepCounter, unwatched


@dataclass(frozen=True, slots=True)
class Imported:
    """How many entries an import found, and how many of them were new."""

    entries: int
    added: int
    set_aside: int = 0  # of those: kept, with no effect

    @property
    def summary(self) -> str:
        words = _("Entries added: {added:,}. Already here: {there:,}.")
        if self.set_aside:
            words += " " + _("Set aside, with no effect: {set_aside:,}. They are under Needs attention.")
        return words.format(added=self.added, there=self.entries - self.added, set_aside=self.set_aside)


def import_ledger(ledger: Ledger, path: Path, by: Signer | None = None, *, progress: Progress = unwatched) -> Imported:
    """All or nothing. Where there are staff it takes a manager, since an export can bring staff with it."""
    # Read through once before anything is locked, so that a damaged file holds up no table.
    with checked_chain(path) as exported, ledger.writing() as tx:
        refusal = _refusal(tx, by, sample=SampleMark.kind in exported.kinds)
        if not count_entries(tx):  # so that the copy has the same gaming days
            time_zone.take_zone(tx, str(exported.heading.get("time_zone")))
        stations.add_imported_tables(tx, exported.table_stations)
        source = Source(in_order=False, is_release=exported.is_by_the_release, excused=frozenset(exported.excused))
        entries = exported.kinds.total()
        while True:
            with tx.begin_nested() as attempt:
                received = receive(tx, StepCounter(entries, progress).through(exported.bodies()), source)
                if received.added and refusal:
                    raise refusal
                if not received.unmet:
                    if stations.is_room(tx):
                        stations.claim_ruling_chains(tx, exported.room_stations)
                    return Imported(entries, received.added, received.set_aside)
                # Some built on entries that never came. They are stored by now, so only a new start can set them aside.
                attempt.rollback()
            source = replace(source, refused={**source.refused, **received.unmet})


def _refusal(tx: Transaction, by: Signer | None, *, sample: bool) -> RunTwiceError | None:
    """By the ledger as it was before the import. It matters only once there is something to add."""
    if count_entries(tx) and sample != bool(chain.room_entries(tx, SampleMark)):
        return RunTwiceError("sample-ledger", "A sample ledger and a real one cannot be mixed. Import into a new file.")
    try:
        require(tx, by, Role.MANAGER, "import a ledger")
    except RunTwiceError as error:
        return error
    return None
