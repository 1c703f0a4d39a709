"""How a room stands, for a monitor. It is OK only on evidence, and looking changes nothing."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from enum import IntEnum
from typing import NamedTuple

from runtwice.books.clock import span_in_words
from runtwice.core.problems import RunTwiceError
from runtwice.features.backups.actions import last_good_backup
from runtwice.features.backups.restores import restores_to_review
from runtwice.features.room.joining import address_of_room
from runtwice.features.room.podium import ConflictKind, Podium, clock_in_words, contact_in_words, is_silent, look
from runtwice.features.room.words import wait_in_words
from runtwice.ledger.opening import open_to_watch
from runtwice.ledger.store.database import Ledger
from runtwice.ledger.sync import intake, roster
from runtwice.ledger.sync.exchange import FULL_SERVER
from runtwice.output.terms import some_of

_MOST_NAMED = 5
_TOO_LONG = timedelta(minutes=1)  # for a call to go unanswered, or an entry unchecked
_A_MISSED_SYNC = timedelta(seconds=20)  # a table calls in at least every 18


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


def open_for_a_monitor(url: str) -> Ledger:
    address_of_room(url)
    return open_to_watch(url)


def room_health(room: Ledger, silent_after: timedelta, backup_within: timedelta) -> RoomHealth:
    room = room.taking_in_only()
    podium, restores = look(room), restores_to_review(room)
    with room.reading() as tx:
        held, (unchecked, oldest) = intake.count_undecided(tx), intake.unchecked(tx)
        backed_up, podium_is_on, unheard = last_good_backup(tx), roster.podium_is_on(tx), roster.behind_the_room(tx)
    tables = [each for each in podium.tables if not each.retired]
    silent = [each for each in tables if is_silent(each, silent_after)]
    # A table that is in touch reports each hand just before it sends it.
    behind = [each for each in tables if each.unsent and (each.silent_for or timedelta()) > timedelta(seconds=10)]
    lagging = [each for each in tables if each.role in unheard and is_silent(each, _A_MISSED_SYNC)]
    conflicts = [each for each in podium.conflicts if each.kind is not ConflictKind.LEFT_OUT]
    age = podium.now - backed_up if backed_up else None
    name = podium.name_of
    found = {
        "silent": [f"{name(each.name)}: {contact_in_words(each).lower()}" for each in silent],
        "unsent": [f"{name(each.name)} has {each.unsent:,} to send" for each in behind],
        "out of step": [
            f"{name(each.name)}: {each.trouble or 'to-fetch'}" for each in tables if each.trouble or each in lagging
        ],
        "copies": [f"two computers may be {name(each.name)}" for each in tables if each.is_copied],
        "versions": [f"{name(each.name)} runs {each.version}" for each in tables if each.runs_another_version],
        "conflicts": [f"{each.table or 'Podium'}: {each.kind}" for each in conflicts],
        "clocks": [f"{name(each.name)}: {clock_in_words(each).lower()}" for each in tables if clock_in_words(each)],
        "restores": [f"{len(restores):,} to review"] if restores else [],
    }
    if held:
        found["unsent"].append(f"{held:,} waiting in the inbox")
    alerts = [Alert(Level.WARNING, check, some_of(named, _MOST_NAMED)) for check, named in found.items() if named]
    if not podium_is_on:  # a room that has closed for the night has no table in touch either
        alerts.append(Alert(Level.CRITICAL if len(silent) < len(tables) else Level.WARNING, "podium", "it is off"))
    if oldest and (waited := abs(podium.now - oldest)) > _TOO_LONG:
        alerts.append(Alert(Level.CRITICAL, "inbox", f"{unchecked:,} not taken in, for {span_in_words(waited)}"))
    alerts += [*_of_the_disk(room, podium), *_of_calls(podium, podium_is_on), *_of_the_backup(age, backup_within)]
    unsent = sum(each.unsent for each in behind) + held + unchecked
    return RoomHealth(len(tables), len(silent), unsent, len(conflicts), age, tuple(sorted(alerts, reverse=True)))


def _of_the_disk(room: Ledger, podium: Podium) -> Iterator[Alert]:
    is_full = any(each.trouble == FULL_SERVER and not is_silent(each) for each in podium.tables)
    try:
        with room.reading() as tx:
            roster.try_the_disk(tx)
    except RunTwiceError as error:
        if not (is_full := error.code == "disk-full"):
            raise
    if is_full:
        yield Alert(Level.CRITICAL, "disk", "the server's is full")


def _of_calls(podium: Podium, podium_is_on: bool) -> Iterator[Alert]:
    if waits := [(each.table, podium.now - each.since) for each in podium.calls if each.call.answer is None]:
        is_grave = not podium_is_on or any(waited > _TOO_LONG for _table, waited in waits)
        named = [f"{podium.name_of(table)} has waited {wait_in_words(waited)}" for table, waited in waits]
        yield Alert(Level.CRITICAL if is_grave else Level.WARNING, "floor calls", some_of(named, _MOST_NAMED))


def _of_the_backup(age: timedelta | None, within: timedelta) -> Iterator[Alert]:
    if age is None:
        yield Alert(Level.CRITICAL, "backup", "none has been made")
    elif age > within:
        level = Level.CRITICAL if age > 2 * within else Level.WARNING
        yield Alert(level, "backup", f"the last good one is {span_in_words(age)} old")
