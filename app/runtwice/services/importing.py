"""Taking back the JSON export of a whole ledger, with its stations and its entries' bytes."""

from dataclasses import dataclass
from pathlib import Path

from runtwice.books.balance import imbalances
from runtwice.books.payloads import SampleMark
from runtwice.books.record import HandRecord
from runtwice.books.staff import Role, Signer
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError, refuse
from runtwice.exports.json_lines import checked_chain
from runtwice.ledger.store import chain
from runtwice.ledger.store.database import Ledger, Transaction
from runtwice.ledger.store.heads import count_entries
from runtwice.progress import Progress, StepCounter, unwatched
from runtwice.services.access import require


@dataclass(frozen=True, slots=True)
class Imported:
    """How many entries an import found, and how many of them were new."""

    entries: int
    added: int

    @property
    def summary(self) -> str:
        words = _("Entries added: {added:,}. Already here: {there:,}.")
        return words.format(added=self.added, there=self.entries - self.added)


def import_ledger(ledger: Ledger, path: Path, by: Signer | None = None, *, progress: Progress = unwatched) -> Imported:
    """All or nothing. Where there are staff it takes a manager, since an export can bring staff with it."""
    # Read through once before anything is locked, so that a damaged file holds up no table.
    with checked_chain(path) as exported, ledger.writing() as tx:
        refusal = _refusal(tx, by, sample=SampleMark.kind in exported.kinds)

        def check(record: HandRecord) -> None:
            """A chain can be whole and still not add up, and could then never be taken out again."""
            if refusal:
                raise refusal
            refuse(imbalances(record))

        entries = exported.kinds.total()
        added = chain.receive(tx, StepCounter(entries, progress).through(exported.bodies), check)
        if added and refusal:
            raise refusal
    return Imported(entries, added)


def _refusal(tx: Transaction, by: Signer | None, *, sample: bool) -> RunTwiceError | None:
    """By the ledger as it was before the import. It matters only once there is something to add."""
    if count_entries(tx) and sample != bool(chain.room_entries(tx, SampleMark)):
        return RunTwiceError("sample-ledger", "A sample ledger and a real one cannot be mixed. Import into a new file.")
    try:
        require(tx, by, Role.MANAGER, "import a ledger")
    except RunTwiceError as error:
        return error
    return None
