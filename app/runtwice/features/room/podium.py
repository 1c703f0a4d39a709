"""What the podium sees of a whole room, and how a supervisor resolves what waits there."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum
from typing import TypeAlias

from runtwice import __version__
from runtwice.books.clock import span_in_words
from runtwice.books.entry import is_later_version
from runtwice.books.listing import Search
from runtwice.books.payloads import Excused, Resolution, SetAside
from runtwice.books.record import Concern
from runtwice.books.settings import Settings
from runtwice.books.staff import Signer
from runtwice.core.problems import RunTwiceError
from runtwice.features.room.calls import WaitingCall, waiting_calls
from runtwice.features.room.tables import names_by_role, shown_names
from runtwice.features.room.words import entries_in_words
from runtwice.features.staff.access import signed_for
from runtwice.features.staff.settings import settings_in_force
from runtwice.features.typed_input import typed
from runtwice.formats.input.fields import printable, quoted
from runtwice.ledger.store import chain, search, stations
from runtwice.ledger.store.database import Ledger, Transaction
from runtwice.ledger.store.heads import last_position, with_no_effect
from runtwice.ledger.sync import intake, roster
from runtwice.ledger.sync.calls import on_their_way
from runtwice.ledger.sync.intake import WaitReason
from runtwice.ledger.sync.roster import RoomTable
from runtwice.ledger.upgrade.entries import only_came_early

_SILENT_AFTER = timedelta(minutes=1)
_CLOCK_LEEWAY = timedelta(minutes=2)
_MOST_SHOWN = 200
_OF_A_HAND = {
    Concern.CONFLICT: "Hand {number} was changed in two places. Choose which stands.",
    Concern.TWO_PLACES: "Chips on hand {number} were moved in two places, and may have been paid twice.",
}
_Names: TypeAlias = dict[str | None, str]  # of the tables, by role


class ConflictKind(StrEnum):
    """Why something waits for a supervisor at the podium."""

    FORK = "fork"
    INCOMPLETE = "incomplete"
    RETURNED = "returned"
    UNPROVEN = "unproven"
    LEFT_OUT = "left-out"
    UNREADABLE = "unreadable"
    NO_EFFECT = "no-effect"
    EXCUSED = "excused"
    HAND = "hand"


@dataclass(frozen=True, slots=True)
class Conflict:
    """Something that the room cannot settle by itself."""

    id: str  # for a hand, the hand's
    kind: ConflictKind
    table: str  # by the name that the podium shows
    words: str
    waiting: tuple[str, ...] = ()  # a line for each entry that does not count yet
    counted: tuple[str, ...] = ()  # and for the other side of a fork


@dataclass(frozen=True, slots=True)
class Podium:
    """All that the podium sees at one moment."""

    tables: list[RoomTable]
    calls: list[WaitingCall]
    conflicts: list[Conflict]
    settings: Settings
    mark: object
    now: datetime  # by the room's clock
    names: dict[str, str]  # that the podium gave the tables
    alarm: str = ""  # why the room cannot keep what its tables send

    def name_of(self, table: str) -> str:
        return self.names.get(table, table) or "Podium"


def look(room: Ledger, last: Podium | None = None) -> Podium:
    """Reads the room for the podium. Given the last look, it reads again only what may have changed."""
    with room.reading() as tx:
        tables, now = roster.all_tables(tx), roster.server_time(tx)
        mark = last_position(tx), intake.count_waiting(tx), on_their_way(tx)
        if last and last.mark == mark:
            return replace(last, tables=tables, now=now)
        settings = settings_in_force(tx)
        calls, conflicts = waiting_calls(tx, tables), _conflicts(tx, names_by_role(tx), settings)
        return Podium(tables, calls, conflicts, settings, mark, now, shown_names(tx))


def look_at_calls(room: Ledger, last: Podium) -> Podium:
    """The last look with its calls brought up to date, which is far quicker than a new one."""
    with room.reading() as tx:
        calls, now = waiting_calls(tx, last.tables), roster.server_time(tx)
    is_from_a_new_table = any(each.role and not each.table for each in calls)
    return look(room) if is_from_a_new_table else replace(last, calls=calls, now=now, mark=None)


def _conflicts(tx: Transaction, names: _Names, settings: Settings) -> list[Conflict]:
    found = [_of_waiting(tx, held, names.get(held.role, ""), settings) for held in _to_decide(tx)]
    for concern, words in _OF_A_HAND.items():
        for hand in search.page(tx, Search(statuses=(concern,)), _MOST_SHOWN):
            table = names.get(stations.owner_of(tx, chain.entries_of(tx, hand.id)[0].station), "Podium")
            found.append(Conflict(hand.id, ConflictKind.HAND, table, words.format(number=hand.number)))
    found += _failed_entries(tx, names, settings)
    return sorted(found, key=lambda conflict: conflict.kind is ConflictKind.LEFT_OUT)


def _to_decide(tx: Transaction) -> list[intake.WaitingEntries]:
    """What waits in the inbox. An entry that lacks another is left out while that other may be waiting there too."""
    runs = intake.waiting_entries(tx)
    held_up = {run.role for run in runs if run.why not in (WaitReason.INCOMPLETE, WaitReason.LEFT_OUT)}
    return [run for run in runs if run.why is not WaitReason.INCOMPLETE or run.role not in held_up]


def entries_to_sign_for(ledger: Ledger) -> list[Conflict]:
    """The entries that failed the checks and need a signature. A table has none: it leaves them to its room."""
    with ledger.reading() as tx:
        if not _unsigned_for(tx) or stations.is_table(tx):
            return []
        return _failed_entries(tx, names_by_role(tx), settings_in_force(tx))


def _unsigned_for(tx: Transaction) -> list[SetAside | Excused]:
    return [each for each in intake.set_aside_unseen(tx) if not only_came_early(tx, each)]


def _failed_entries(tx: Transaction, names: _Names, settings: Settings) -> list[Conflict]:
    found, bodies = [], with_no_effect(tx)
    for failed in _unsigned_for(tx)[:_MOST_SHOWN]:
        kind, what = ConflictKind.NO_EFFECT, "is kept, but has no effect"
        if isinstance(failed, Excused):
            kind, what = ConflictKind.EXCUSED, "keeps its effect, but would not be accepted today"
        words = printable(f"Entry {failed.sequence} of {failed.station} {what}. {failed.why}")
        lines = entries_in_words(filter(None, [bodies.get(failed.digest)]), settings)
        table = names.get(stations.owner_of(tx, failed.station), "")
        found.append(Conflict(failed.digest[:12], kind, table, words, lines))
    return found


def _of_waiting(tx: Transaction, held: intake.WaitingEntries, table: str, settings: Settings) -> Conflict:
    count = f"{len(held.digests):,} {'entry' if len(held.digests) == 1 else 'entries'}"
    words = {
        WaitReason.FORK: f"A copied or restored ledger has written {count} where the room already had others.",
        WaitReason.INCOMPLETE: f"An entry builds on one that has not come, and counts if that does. Held up: {count}.",
        WaitReason.RETURNED: f"{count} of the room's, lost in the restore, will count again once that is reviewed.",
        WaitReason.UNPROVEN: f"{count} came as lost rulings, and the room cannot tell them for its own.",
        WaitReason.LEFT_OUT: f"{count} from a copied or restored ledger: kept, and not counted.",
        WaitReason.UNREADABLE: f"{count} could not be taken in. The log says why. Upgrade RunTwice here.",
    }[held.why]
    uncounted = entries_in_words(intake.waiting_bodies(tx, held, _MOST_SHOWN), settings)
    counted = entries_in_words(intake.other_side(tx, held, _MOST_SHOWN), settings)
    return Conflict(held.digest[:12], ConflictKind(held.why), table, words, uncounted, counted)


def resolve(room: Ledger, by: Signer, conflict_id: str, reason: str, *, count: bool) -> None:
    """Counts the waiting side of a fork as well, or leaves it out; or signs for an entry that has no effect."""
    reason, conflict_id = typed(reason, "reason", required=True), conflict_id.strip().lower()
    with signed_for(room, by, Resolution.signing) as tx:
        for held in _to_decide(tx):
            if held.digest[:12] == conflict_id:
                if held.why is WaitReason.UNREADABLE:
                    raise RunTwiceError("newer-ledger", "These entries cannot be read. Upgrade RunTwice first.")
                if held.why is WaitReason.RETURNED:
                    raise RunTwiceError("not-allowed", "These rulings come back with the review of the restore.")
                return intake.resolve_waiting(tx, held, by.name, reason, count=count)
        for aside in _unsigned_for(tx):
            if aside.digest[:12] == conflict_id:
                if count and not isinstance(aside, Excused):
                    raise RunTwiceError(*intake.CANNOT_COUNT)
                chain.append(tx, Resolution(aside.digest, reason, counted=isinstance(aside, Excused)), by.name)
                return None
    message = f"No fork or entry that waits has the id {quoted(conflict_id)}. A hand's conflict is ended on the hand."
    raise RunTwiceError("not-found", message)


def is_silent(table: RoomTable, after: timedelta = _SILENT_AFTER) -> bool:
    return not table.retired and (table.silent_for is None or table.silent_for >= after)


def contact_in_words(table: RoomTable) -> str:
    if table.retired:
        return "Retired"
    if table.silent_for is None:
        return "Never"
    return "In touch" if table.silent_for < _SILENT_AFTER else f"Silent {span_in_words(table.silent_for)}"


def clock_in_words(table: RoomTable) -> str:
    """How far a table's clock is out, or an empty text if it is near enough."""
    if table.retired or abs(table.clock_ahead) < _CLOCK_LEEWAY:
        return ""
    return f"Clock {span_in_words(abs(table.clock_ahead))} {'fast' if table.clock_ahead > timedelta() else 'slow'}"


def copy_in_words(table: RoomTable) -> str:
    """What to do about a table whose ledger was copied, or an empty text if there is no sign of that."""
    words = (
        "Its ledger was copied, so two computers may be this table. Invite the right one again, to shut the other out."
    )
    return words if table.is_copied else ""


def version_in_words(table: RoomTable) -> str:
    """What to do about a table that runs another version, or an empty text if it runs the room's."""
    if not table.runs_another_version:
        return ""
    which = "the podium" if is_later_version(table.version) else "it"
    return (
        f"It runs RunTwice {table.version}, and the room {__version__}. "
        f"It keeps its hands, and its floor calls do not ring here, until you upgrade {which}."
    )
