"""Whether a ledger is whole, and making again all that is derived from its entries."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from runtwice.books.record import HandRecord, pushes
from runtwice.core.problems import Problem, RunTwiceError
from runtwice.core.settlement import settle
from runtwice.features.backups.actions import hands_in
from runtwice.features.hands.lookup import each_record
from runtwice.features.hands.words import share_changes
from runtwice.ledger.backup import copies, restoring
from runtwice.ledger.opening import open_draft, open_ledger
from runtwice.ledger.store import verify, whole
from runtwice.ledger.store.address import is_url
from runtwice.ledger.store.database import Ledger
from runtwice.ledger.store.heads import head_digests
from runtwice.ledger.store.sqlite import backups_folder, refuse_if_lost, was_a_ledger
from runtwice.paths import expanded

_NOT_IF_QUICK = (
    "the database's own pages and indexes",
    "the search tables",
    "the journal",
    "the hands' figures",
    "patrons' details",
)


@dataclass(frozen=True, slots=True)
class Verification:
    """What `verify` found."""

    hands: int
    heads: dict[str, str]
    faults: tuple[Problem, ...]
    not_checked: tuple[str, ...] = ()
    rebuild_mends: bool = False

    @property
    def ok(self) -> bool:
        return not self.faults


def verify_ledger(ledger: Ledger, kept_heads: Sequence[str] = (), *, quick: bool = False) -> Verification:
    """Checks a ledger. Only one of the `kept_heads` can show that a chain was cut off or wholly rewritten."""
    digests = [re.sub(r"\s", "", head).lower() for head in kept_heads]
    if not all(re.fullmatch(r"[0-9a-f]{12,64}", digest) for digest in digests):
        raise RunTwiceError("bad-value", "A head is 64 hexadecimal digits. Give at least the first 12.", "head")
    faults, heads, missing = whole.faults(ledger, quick=quick), {}, []
    try:
        with ledger.reading() as tx:
            missing = [
                Problem("head-missing", "No entry has this digest: the chain was cut off or rewritten.", digest)
                for digest in digests
                if not verify.has_digest(tx, digest)
            ]
            # A damaged index can lead round in a circle.
            heads = {} if any(fault.code == whole.DAMAGED for fault in faults) else head_digests(tx)
    except RunTwiceError as error:
        if error.code not in whole.UNREADABLE:
            raise
        faults = list(dict.fromkeys([*faults, whole.as_fault(error)]))
    mends = not missing and whole.a_rebuild_mends(ledger, faults)
    if stuck := ledger.cannot_take_in:
        words = f"What the tables have sent could not be taken in, and is not counted. {stuck.problems[0].message}"
        missing.append(Problem("not-taken-in", words, "the inbox"))
    unchecked = _NOT_IF_QUICK if quick else ()
    return Verification(hands_in(ledger), heads, (*faults, *missing), unchecked, mends)


def unopened(location: str, error: RunTwiceError) -> Verification:
    """The verdict on a ledger that is too damaged to open. Any other failure is raised again."""
    if error.code == "ledger-missing":
        return Verification(0, {}, error.problems)
    is_foreign = error.code == "not-a-ledger" and (is_url(location) or not was_a_ledger(expanded(location)))
    if error.code not in whole.UNREADABLE or is_foreign:
        raise error
    return Verification(0, {}, (whole.as_fault(error),))


def paid_differently(ledger: Ledger) -> Iterator[tuple[HandRecord, str]]:
    """The hands that today's code would not pay as they stand, each with how it differs."""
    for record in each_record(ledger):
        if (paid := record.decided) is None or paid.by_ruling:
            continue
        try:
            today = settle(record.hand)
        except RunTwiceError as error:
            yield record, f"It would be refused: {error}"
            continue
        then, now, money = pushes(paid), pushes(today), record.hand.money
        if not today.decided:
            yield record, f"Its verdict would be {today.verdict}."
        elif shares := [each for each in share_changes(paid, today) if each.before != each.after]:
            yield record, "; ".join(f"{s.whose} would get {s.after}, not {s.before}".lower() for s in shares)
        elif changed := [seat for seat in then if then[seat] != now[seat]]:
            yield record, "; ".join(f"seat {s} would get {money(now[s])}, not {money(then[s])}" for s in changed)


@dataclass(frozen=True, slots=True)
class Rebuilt:
    """What a rebuild left."""

    hands: int
    faults: tuple[Problem, ...]  # that it could not mend
    kept: Path  # the ledger as it was
    days_by_this_computer: int  # entries of the journal whose day was lost, from before the ledger had its time zone


def rebuild(location: str) -> Rebuilt:
    """Makes the derived tables again. A file is rebuilt as a new one, since SQLite cannot drop a damaged table."""
    if is_url(location):
        with open_ledger(location) as room:
            restoring.refuse_if_beyond_a_rebuild(room)
            return _checked(room, *restoring.rebuild_room(room))
    refuse_if_lost(path := expanded(location).resolve())
    if not path.exists():
        raise RunTwiceError("not-found", "There is no such ledger.", location)
    open_ledger(path).close()  # so that any upgrade is done before the file must stay as it is
    kept = copies.name_to_keep(backups_folder(path), "before-rebuild")
    with restoring.replacing_file(path, kept) as draft:
        with open_ledger(path) as ledger:
            restoring.refuse_if_beyond_a_rebuild(ledger)
            days = restoring.rebuilt_copy(ledger, draft)
        with open_draft(draft, str(path)) as copy:
            return _checked(copy, kept, days)


def _checked(ledger: Ledger, kept: Path, days: int) -> Rebuilt:
    return Rebuilt(hands_in(ledger), tuple(whole.faults(ledger)), kept, days)
