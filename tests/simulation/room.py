"""The simulated room: a podium on PostgreSQL, tables on SQLite, and what they have been told and have done."""

from dataclasses import dataclass, field
from datetime import timedelta
from itertools import count
from pathlib import Path

from runtwice.books.payloads import Restored
from runtwice.books.staff import Role, Signer
from runtwice.features.room.joining import enrol_table
from runtwice.features.room.podium import ConflictKind, resolve
from runtwice.features.room.sync import sync_table
from runtwice.features.staff.access import sign_in
from runtwice.features.staff.actions import list_staff
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store.database import Ledger
from tests.simulation.contents import Contents, contents_of, contents_of_file
from tests.simulation.premises import OPENING, PIN

FORKS = ConflictKind.FORK, ConflictKind.LEFT_OUT
TO_SIGN_FOR = ConflictKind.NO_EFFECT, ConflictKind.INCOMPLETE, ConflictKind.UNPROVEN, ConflictKind.EXCUSED


class NothingToDo(Exception):
    """The step does not apply, as when there is no hand to correct."""


@dataclass(eq=False)
class Computer:
    """The podium or a table, with its ledger."""

    name: str
    location: str
    ledger: Ledger
    table: str = ""  # the name that it is enrolled under, which a clone shares
    clock_error: timedelta = timedelta()
    backups: list = field(default_factory=list)
    acknowledged: list = field(default_factory=list)  # the ids of the hands that it told a dealer were stored
    last_tried: object = None  # the hand that its dealer last tried to record
    restores: list = field(default_factory=list)  # each `Restored` that was done here, with what it replaced
    offices: set = field(default_factory=set)  # every station that it has known its room by
    before: Contents = field(default_factory=Contents)  # the last step
    now: Contents = field(default_factory=Contents)

    def start_again(self):
        self.ledger.close()
        self.ledger = open_ledger(self.location)

    def look(self):
        now = contents_of(self.ledger)
        self.offices |= now.offices
        self.before, self.now = self.now, self.now if now == self.now else now
        for restored in self.now.payloads(Restored) if self.changed else ():
            if Path(restored.kept).parent == self.ledger.backups and all(
                restored != each for each, _kept in self.restores
            ):
                self.restores.append((restored, contents_of_file(restored.kept)))

    @property
    def changed(self):
        return self.now is not self.before


class Room:
    def __init__(self, premises, folder, url, chance):
        self.premises, self.folder, self.chance = premises, folder, chance
        self.time = OPENING  # the right one, which the server keeps
        self.podium = Computer("the podium", url, open_ledger(url))
        self.tables = []
        self.supervisors = {"Manager 1", "Supervisor 1", "Supervisor 2"}  # all who ever were
        self.mutated = {}  # each entry that the simulation made up, by digest: the id of its hand
        self.forged = set()  # the digests of those that it passed off as the room's
        self.given_up = set()  # and of the entries that a supervisor chose to stop waiting with
        self.disk_is_full = False  # the server's
        self.said_in_step = None  # a table and its `Synced`, if the last step was a sync that said so
        self._numbers = count(1)

    def open(self):
        for name in ("Table 1", "Table 2"):
            table = self.add_table(name, name, self.premises.new_ledger(self.folder / f"{name}.db"))
            self.enrol(table)
            sync_table(table.ledger)

    def close(self):
        for computer in self.computers:
            computer.ledger.close()

    @property
    def computers(self):
        return [self.podium, *self.tables]

    def add_table(self, name, enrolled_as, ledger):
        self.tables.append(Computer(name, ledger.location, ledger, enrolled_as))
        return self.tables[-1]

    def enrol(self, table):
        enrol_table(self.podium.ledger, self.signer(self.podium, Role.MANAGER), table.ledger, table.table)

    def go_to(self, computer):
        """Whatever is done next is done by its clock."""
        self.premises.set_clocks(server=self.time, computer=self.time + computer.clock_error)

    def fill_the_disk(self, *tables):
        self.disk_is_full = bool(tables)
        self.premises.fill_the_disk(*tables)

    def resolve(self, conflict, *, count):
        """A supervisor decides. Only a fork can be counted, and no entry that was made up as a ruling."""
        waiting = [digest for digest in contents_of(self.podium.ledger).inbox if digest.startswith(conflict.id)]
        self.given_up.update(waiting if conflict.kind is ConflictKind.INCOMPLETE else ())
        count = count and conflict.kind in FORKS and self.forged.isdisjoint(waiting)
        resolve(self.podium.ledger, self.signer(self.podium), conflict.id, "Looked into.", count=count)

    def new_name(self, kind):
        return f"{kind}-{next(self._numbers)}"

    def pick(self, choices):
        if not (choices := list(choices)):
            raise NothingToDo
        return self.chance.choice(choices)

    def hand_at(self, computer, suits=lambda record: True):
        """One of the latest, so that what is done in different places often meets on one hand."""
        return self.pick(list(filter(suits, computer.now.hands.values()))[-3:])

    def reviewer_of(self, entry):
        """Another supervisor than its actor, if there is one."""
        staff = [each for each in list_staff(self.podium.ledger) if each.role.covers(Role.SUPERVISOR)]
        person = min(staff, key=lambda each: each.name == entry.actor)
        return Signer(person.name, person.role, person.id)

    def signer(self, computer, role=Role.SUPERVISOR, other_than=None):
        """Somebody whom that computer takes to have the role."""
        staff = (each for each in list_staff(computer.ledger) if each.role.covers(role))
        person = self.pick(each for each in staff if not other_than or each.name != other_than.name)
        if self.chance.random() < 0.1:
            return sign_in(computer.ledger, person.name, PIN)
        return Signer(person.name, person.role, person.id)  # who signed in earlier
