"""Taking back the JSON export of a whole ledger, with its stations and its entries' bytes."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from runtwice.books.balance import imbalances
from runtwice.books.entry import EntryKind, unseal
from runtwice.books.staff import Role, Signer
from runtwice.core.language import _
from runtwice.core.problems import Problem, RunTwiceError, refuse
from runtwice.exports.json_lines import read_chain
from runtwice.exports.record_json import write_record
from runtwice.ledger.store import chain
from runtwice.ledger.store.database import Ledger, Transaction
from runtwice.progress import Progress, StepCounter, unwatched
from runtwice.services.access import require


@dataclass(frozen=True, slots=True)
class Imported:
    entries: int
    added: int

    @property
    def summary(self) -> str:
        words = _("Entries added: {added:,}. Already here: {there:,}.")
        return words.format(added=self.added, there=self.entries - self.added)


def import_ledger(ledger: Ledger, path: Path, by: Signer | None = None, *, progress: Progress = unwatched) -> Imported:
    """All or nothing. Where there are staff it takes a manager, since an export can bring staff with it."""
    # Read through once before anything is locked, so that a damaged file holds up no table.
    kinds = Counter(unseal(body).kind for body in read_chain(path))
    entries, added = kinds.total(), 0
    with ledger.writing() as tx:
        refusal = _refusal(tx, by, sample=EntryKind.SAMPLE in kinds)
        for body in StepCounter(entries, progress).through(read_chain(path)):
            if chain.receive(tx, body):
                if refusal:
                    raise refusal
                _refuse_unsound(tx, body)
                added += 1
    return Imported(entries, added)


def _refusal(tx: Transaction, by: Signer | None, *, sample: bool) -> RunTwiceError | None:
    """By the ledger as it was before the import. It matters only once there is something to add."""
    if chain.count_entries(tx) and sample != bool(chain.room_entries(tx, EntryKind.SAMPLE)):
        return RunTwiceError("sample-ledger", "A sample ledger and a real one cannot be mixed. Import into a new file.")
    try:
        require(tx, by, Role.MANAGER, "import a ledger")
    except RunTwiceError as error:
        return error
    return None


def _refuse_unsound(tx: Transaction, body: bytes) -> None:
    """A chain can be whole and still hold nonsense, which could then never be taken out again."""
    entry = unseal(body)
    try:
        if entry.hand_id and (record := chain.hand_record(tx, entry.hand_id)):
            refuse(Problem("unbalanced", message, place) for place, message in imbalances(record))
            write_record(record)
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise RunTwiceError("bad-entry", "Its contents make no sense.", entry.place) from error
