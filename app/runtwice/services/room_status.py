"""`room status`: how a room stands, for a monitor."""

from dataclasses import dataclass
from datetime import timedelta
from enum import IntEnum
from typing import NamedTuple

from runtwice.books.clock import span_in_words
from runtwice.ledger.store.database import Ledger
from runtwice.ledger.sync import waiting
from runtwice.services.backups import last_good_backup
from runtwice.services.podium import ConflictKind, clock_in_words, contact_in_words, is_silent, look
from runtwice.services.restores import restores_to_review

_MOST_NAMED = 5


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
        in_the_inbox, backed_up = waiting.count_undecided(tx), last_good_backup(tx)
    tables = [each for each in podium.tables if not each.retired]
    silent = [each for each in tables if is_silent(each, silent_after)]
    # A table that is in touch reports each hand just before it sends it.
    behind = [each for each in tables if each.unsent and (each.silent_for or timedelta()) > timedelta(seconds=10)]
    conflicts = [each for each in podium.conflicts if each.kind is not ConflictKind.LEFT_OUT]
    age = podium.now - backed_up if backed_up else None
    found = {
        "silent": [f"{podium.name_of(each.name)}: {contact_in_words(each).lower()}" for each in silent],
        "unsent": [f"{podium.name_of(each.name)} has {each.unsent:,} to send" for each in behind]
        + [f"{in_the_inbox:,} waiting in the inbox"] * bool(in_the_inbox),
        "out of step": [f"{podium.name_of(each.name)}: {each.trouble}" for each in tables if each.trouble],
        "versions": [
            f"{podium.name_of(each.name)} runs {each.version}" for each in tables if each.runs_another_version
        ],
        "conflicts": [f"{each.table or 'Podium'}: {each.kind}" for each in conflicts],
        "clocks": [
            f"{podium.name_of(each.name)}: {clock_in_words(each).lower()}" for each in tables if clock_in_words(each)
        ],
        "restores": [f"{len(restores):,} to review"] * bool(restores),
    }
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
