"""What the podium sees of a whole room, and how a supervisor resolves what waits there."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import IntEnum, StrEnum
from typing import NamedTuple, TypeAlias

from runtwice import __version__
from runtwice.books.clock import span_in_words
from runtwice.books.entry import envelope_of, is_later_version, unseal
from runtwice.books.listing import Search, listing_of
from runtwice.books.payloads import Excused, Resolution, SetAside
from runtwice.books.record import Concern, record_of
from runtwice.books.settings import Settings
from runtwice.books.staff import Signer
from runtwice.core.problems import RunTwiceError
from runtwice.features.backups.actions import last_good_backup
from runtwice.features.backups.restores import restores_to_review
from runtwice.features.room.calls import WaitingCall, waiting_calls
from runtwice.features.room.tables import shown_names
from runtwice.features.staff.access import signed_for
from runtwice.features.staff.settings import settings_in_force
from runtwice.features.typed_input import typed
from runtwice.formats.input.fields import printable, quoted
from runtwice.ledger.store import chain, search, stations
from runtwice.ledger.store.database import Ledger, Transaction
from runtwice.ledger.store.heads import last_position
from runtwice.ledger.sync import intake, roster
from runtwice.ledger.sync.calls import on_their_way as calls_on_their_way
from runtwice.ledger.sync.intake import WaitReason
from runtwice.ledger.sync.roster import RoomTable
from runtwice.ledger.upgrade.entries import only_came_early
from runtwice.output.terms import counted_amount

_SILENT_AFTER = timedelta(minutes=1)
_CLOCK_LEEWAY = timedelta(minutes=2)
_MOST_SHOWN = 200
_Names: TypeAlias = dict[str | None, str]  # of the tables, by role
_MOST_NAMED = 5


class ConflictKind(StrEnum):
    """Why something waits for a supervisor at the podium."""

    FORK = "fork"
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
    table: str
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

    def name_of(self, table: str) -> str:
        return self.names.get(table, table) or "Podium"


def look(room: Ledger, last: Podium | None = None) -> Podium:
    """Reads the room for the podium. Given the last look, it reads again only what may have changed."""
    with room.reading() as tx:
        tables, now = roster.all_tables(tx), roster.server_time(tx)
        mark = last_position(tx), intake.count_waiting(tx), calls_on_their_way(tx)
        if last and last.mark == mark:
            return replace(last, tables=tables, now=now)
        settings = settings_in_force(tx)
        names: _Names = {table.role: table.name for table in tables}
        calls, conflicts = waiting_calls(tx, tables), _conflicts(tx, names, settings)
        return Podium(tables, calls, conflicts, settings, mark, now, shown_names(tx))


def _conflicts(tx: Transaction, names: _Names, settings: Settings) -> list[Conflict]:
    found = [_of_waiting(tx, held, names.get(held.role, ""), settings) for held in intake.waiting_entries(tx)]
    for listing in search.page(tx, Search(statuses=(Concern.CONFLICT,)), _MOST_SHOWN):
        words = f"Hand {listing.number} was changed in two places. Choose which stands."
        home = stations.owner_of(tx, chain.entries_of(tx, listing.id)[0].station)
        found.append(Conflict(listing.id, ConflictKind.HAND, names.get(home, "Podium"), words))
    found += _failed_entries(tx, names, settings)
    return sorted(found, key=lambda conflict: conflict.kind is ConflictKind.LEFT_OUT)


def entries_to_sign_for(ledger: Ledger) -> list[Conflict]:
    """The entries that failed the checks and need a signature. A table has none: it leaves them to its room."""
    with ledger.reading() as tx:
        if not _unsigned_for(tx) or (stations.authority(tx) and not stations.is_room(tx)):
            return []
        return _failed_entries(tx, {table.role: table.name for table in roster.all_tables(tx)}, settings_in_force(tx))


def _unsigned_for(tx: Transaction) -> list[SetAside | Excused]:
    return [each for each in intake.set_aside_unseen(tx) if not only_came_early(tx, each)]


def _failed_entries(tx: Transaction, names: _Names, settings: Settings) -> list[Conflict]:
    found = []
    for failed in _unsigned_for(tx)[:_MOST_SHOWN]:
        kind, what = ConflictKind.NO_EFFECT, "is kept, but has no effect"
        if isinstance(failed, Excused):
            kind, what = ConflictKind.EXCUSED, "keeps its effect, but would not be accepted today"
        words = printable(f"Entry {failed.sequence} of {failed.station} {what}. {failed.why}")
        lines = _lines(intake.bodies_set_aside(tx, failed.digest), settings)
        table = names.get(stations.owner_of(tx, failed.station), "")
        found.append(Conflict(failed.digest[:12], kind, table, words, lines))
    return found


def _of_waiting(tx: Transaction, held: intake.WaitingEntries, table: str, settings: Settings) -> Conflict:
    count = f"{len(held.digests):,} {'entry' if len(held.digests) == 1 else 'entries'}"
    words = {
        WaitReason.FORK: f"A copied or restored ledger has written {count} where the room already had others.",
        WaitReason.LEFT_OUT: f"{count} from a copied or restored ledger: kept, and not counted.",
        WaitReason.UNREADABLE: f"{count} could not be taken in. The log says why. Upgrade RunTwice here.",
    }[held.why]
    uncounted = _lines(intake.waiting_bodies(tx, held, _MOST_SHOWN), settings)
    counted = _lines(intake.other_side(tx, held, _MOST_SHOWN), settings)
    return Conflict(held.digest[:12], ConflictKind(held.why), table, words, uncounted, counted)


def _lines(bodies: Iterable[bytes], settings: Settings) -> tuple[str, ...]:
    """A line for each entry. Nothing has checked them yet, so each says as much as can be read."""
    lines = []
    for body in bodies:
        with suppress(RunTwiceError, OverflowError):
            envelope = envelope_of(body)
            lines.append(printable(f"{envelope.number or ''} {envelope.kind}".strip()))
            lines[-1] += f", {settings.local(envelope.time):%d %b %H:%M}"
            if record := record_of([unseal(body)]):
                lines[-1] += f", {counted_amount(listing_of(record).total, record.hand.currency)}"
    return tuple(lines)


def resolve(room: Ledger, by: Signer, conflict_id: str, reason: str, *, count: bool) -> None:
    """Counts the waiting side of a fork as well, or leaves it out; or signs for an entry that has no effect."""
    reason, conflict_id = typed(reason, "reason", required=True), conflict_id.strip().lower()
    with signed_for(room, by, Resolution.signing) as tx:
        for held in intake.waiting_entries(tx):
            if held.digest[:12] == conflict_id:
                if held.why is WaitReason.UNREADABLE:
                    raise RunTwiceError("newer-ledger", "These entries cannot be read. Upgrade RunTwice first.")
                return intake.resolve_fork(tx, held, by.name, reason, count=count)
        for aside in _unsigned_for(tx):
            if aside.digest[:12] == conflict_id:
                if count and not isinstance(aside, Excused):
                    raise RunTwiceError("not-allowed", "This entry cannot be counted. Enter it again at the podium.")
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


def version_in_words(table: RoomTable) -> str:
    """What to do about a table that runs another version, or an empty text if it runs the room's."""
    if not table.runs_another_version:
        return ""
    which = "the podium" if is_later_version(table.version) else "it"
    return (
        f"It runs RunTwice {table.version}, and the room {__version__}. "
        f"It keeps its hands, and its floor calls do not ring here, until you upgrade {which}."
    )


class Level(IntEnum):
    """How bad it is. These are the exit codes that Nagios expects."""

    OK = 0
    WARNING = 1
    CRITICAL = 2
    UNKNOWN = 3


class Alert(NamedTuple):
    """One thing that needs a person."""

    level: Level
    check: str
    message: str


@dataclass(frozen=True, slots=True)
class RoomHealth:
    """The figures that a monitor graphs, and what is wrong with them."""

    tables: int
    silent: int
    unsent: int  # as the tables last said, and those that wait in the inbox
    conflicts: int
    backup_age: timedelta | None
    alerts: tuple[Alert, ...]

    @property
    def level(self) -> Level:
        return max((alert.level for alert in self.alerts), default=Level.OK)


def room_health(room: Ledger, silent_after: timedelta, backup_within: timedelta) -> RoomHealth:
    podium, restores = look(room), restores_to_review(room)
    with room.reading() as tx:
        in_the_inbox, backed_up = intake.count_undecided(tx), last_good_backup(tx)
    tables = [each for each in podium.tables if not each.retired]
    silent = [each for each in tables if is_silent(each, silent_after)]
    # A table that is in touch reports each hand just before it sends it.
    behind = [each for each in tables if each.unsent and (each.silent_for or timedelta()) > timedelta(seconds=10)]
    conflicts = [each for each in podium.conflicts if each.kind is not ConflictKind.LEFT_OUT]
    age = podium.now - backed_up if backed_up else None
    name = podium.name_of
    found = {
        "silent": [f"{name(each.name)}: {contact_in_words(each).lower()}" for each in silent],
        "unsent": [f"{name(each.name)} has {each.unsent:,} to send" for each in behind],
        "out of step": [f"{name(each.name)}: {each.trouble}" for each in tables if each.trouble],
        "versions": [f"{name(each.name)} runs {each.version}" for each in tables if each.runs_another_version],
        "conflicts": [f"{each.table or 'Podium'}: {each.kind}" for each in conflicts],
        "clocks": [f"{name(each.name)}: {clock_in_words(each).lower()}" for each in tables if clock_in_words(each)],
        "restores": [f"{len(restores):,} to review"] if restores else [],
    }
    if in_the_inbox:
        found["unsent"].append(f"{in_the_inbox:,} waiting in the inbox")
    alerts = [Alert(Level.WARNING, check, _some_of(named)) for check, named in found.items() if named]
    if age is None:
        alerts.append(Alert(Level.CRITICAL, "backup", "none has been made"))
    elif age > backup_within:
        level = Level.CRITICAL if age > 2 * backup_within else Level.WARNING
        alerts.append(Alert(level, "backup", f"the last good one is {span_in_words(age)} old"))
    unsent = sum(each.unsent for each in behind) + in_the_inbox
    return RoomHealth(len(tables), len(silent), unsent, len(conflicts), age, tuple(sorted(alerts, reverse=True)))


def _some_of(named: list[str]) -> str:
    return ", ".join(named[:_MOST_NAMED]) + (f" and {more:,} more" if (more := len(named[_MOST_NAMED:])) else "")
