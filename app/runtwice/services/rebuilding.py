"""`rebuild`: making again all that is derived from the entries."""

from dataclasses import dataclass
from pathlib import Path

from runtwice.core.problems import Problem, RunTwiceError
from runtwice.ledger.backup import copies, rebuilding, restoring
from runtwice.ledger.opening import open_draft, open_ledger
from runtwice.ledger.store import whole
from runtwice.ledger.store.address import is_url
from runtwice.ledger.store.database import Ledger
from runtwice.ledger.store.sqlite import backups_folder, refuse_if_lost
from runtwice.paths import expanded
from runtwice.services.backups import hands_in


@dataclass(frozen=True, slots=True)
class Rebuilt:
    """What a rebuild left."""

    hands: int
    faults: tuple[Problem, ...]  # that it could not mend
    kept: Path  # the ledger as it was
    days_by_this_computer: int  # entries of the journal whose day was lost, from before the ledger had its time zone


def rebuild(location: str) -> Rebuilt:
    """No entry changes. A file is rebuilt as a new one, since SQLite cannot even drop a table that is damaged."""
    if is_url(location):
        with open_ledger(location) as room:
            rebuilding.refuse_if_beyond_it(room)
            return _checked(room, *rebuilding.rebuild_room(room))
    refuse_if_lost(path := expanded(location).resolve())
    if not path.exists():
        raise RunTwiceError("not-found", "There is no such ledger.", location)
    open_ledger(path).close()  # so that any upgrade is done before the file must stay as it is
    kept = copies.name_to_keep(backups_folder(path), "before-rebuild")
    with restoring.replacing_file(path, kept) as draft:
        with open_ledger(path) as ledger:
            rebuilding.refuse_if_beyond_it(ledger)
            days = rebuilding.rebuilt_copy(ledger, draft)
        with open_draft(draft, str(path)) as copy:
            return _checked(copy, kept, days)


def _checked(ledger: Ledger, kept: Path, days: int) -> Rebuilt:
    return Rebuilt(hands_in(ledger), tuple(whole.faults(ledger)), kept, days)
