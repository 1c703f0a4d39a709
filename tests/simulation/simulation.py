"""One seed: random steps, the invariants after each, and at the end a room in which all is mended."""

from collections import Counter
from contextlib import closing, nullcontext
from datetime import timedelta
from random import Random

from runtwice.core.problems import RunTwiceError
from runtwice.features.backups.restores import restores_to_review, review_restore
from runtwice.features.room import podium
from runtwice.features.room.podium import ConflictKind
from runtwice.features.room.sync import sync_table
from tests.simulation import invariants
from tests.simulation.mishaps import Killed, killing
from tests.simulation.room import TO_SIGN_FOR, NothingToDo, Room
from tests.simulation.steps import ANYWHERE, PODIUM, STEPS, TABLE

STEPS_A_SEED = 40
VERIFY_EVERY = 40  # steps, since it takes as long as several of them


class Simulation:
    def __init__(self, seed, steps=STEPS_A_SEED, verify_every=VERIFY_EVERY):
        self.seed, self.steps, self.verify_every = seed, steps, verify_every
        self.log = []  # a line a step
        self.counts = Counter()  # by the step's name and how it ended
        self._chance = chance = Random(seed)
        # Each seed leaves some steps out and favours others, which reaches further than one even mix would.
        self._weights = [each.weight * chance.choice([1, 2] if each.weight > 10 else [0, 1, 1, 4]) for each in STEPS]
        self._kills = chance.choice([0, 0.1, 0.25])
        self._unverified = []

    def run(self, premises):
        with premises.let_to(self.seed) as (folder, url), closing(Room(premises, folder, url, self._chance)) as room:
            room.open()
            self._check(room)
            while len(self.log) < self.steps:
                if here := self._take_a_step(room):
                    self._check(room, here)
                    if len(self.log) % self.verify_every == 0 and len(self.log) < self.steps:
                        self._verify(room)
            self._mend(room)
            invariants.every_hand_has_reached_the_room(room)
            self._verify(room)

    def _take_a_step(self, room):
        """Returns the computer at which it was taken, or None if it did not apply."""
        chance = self._chance
        step = chance.choices(STEPS, self._weights)[0]
        here = chance.choice(
            {TABLE: room.tables, PODIUM: [room.podium], ANYWHERE: [room.podium] * 1 + room.computers}[step.where]
        )
        room.time += timedelta(seconds=chance.randint(1, 20))
        room.go_to(here)
        self.log.append(f"{here.name}: {step.name}")
        ending, detail = "done", None
        try:
            with killing(here, chance) if step.can_be_killed and chance.random() < self._kills else nullcontext():
                detail = step.do(room, here)
        except NothingToDo:
            self.log.pop()
            return None
        except Killed:
            ending = "killed"
        except RunTwiceError as error:
            if not step.may_end_in(room, error):
                raise
            ending, detail = "refused", error.code
        self.log[-1] += f", {ending}" + (f" ({detail})" if detail else "")
        self.counts[step.name, ending] += 1
        return here

    def _check(self, room, *touched):
        """A step changes only the room and the ledgers that it has `touched`, and may add a copy of one."""
        touched = [each for each in room.computers if each in (room.podium, *touched) or not each.now.offices]
        for computer in touched:
            computer.look()
        for computer in filter(lambda each: each.changed, touched):
            self._unverified += [computer] if computer not in self._unverified else []
            for invariant in invariants.OF_EACH_LEDGER:
                self._ask(invariant, room, computer)
        invariants.in_step_is_true(room)
        room.said_in_step = None

    def _verify(self, room):
        while self._unverified:
            room.go_to(computer := self._unverified.pop())
            self._ask(invariants.verifies_and_exports, room, computer)
            self.counts["verify and export", "checked"] += 1

    def _ask(self, invariant, room, computer):
        try:
            invariant(room, computer)
        except Exception as error:
            error.add_note(f"At {computer.name}.")
            raise

    def _mend(self, room):
        """People do what the product asks of them, until each table is in step."""
        for computer in room.computers:
            computer.clock_error = timedelta()
        room.go_to(room.podium)
        room.fill_the_disk()
        for table in room.tables:
            self.log.append(f"{table.name}: mend")
            for _round in range(12):
                problems = self._mend_once(room, table)
                self._check(room, table)
                if not problems:
                    break
            assert not problems, f"{table.name} never comes into step: {problems}."

    def _mend_once(self, room, table):
        try:
            synced = sync_table(table.ledger)
            problems = [each.code for each in synced.problems] + ["unchecked"] * bool(synced.unchecked)
        except RunTwiceError as error:
            if error.code not in ("room-refused", "not-enrolled"):
                raise
            problems = [error.code]
        if not problems:
            room.said_in_step = table, synced
        if {"room-refused", "not-enrolled", "stranded"} & set(problems):
            room.enrol(table)
        if "returned" in problems:
            for each in restores_to_review(room.podium.ledger):
                review_restore(room.podium.ledger, room.reviewer_of(each.entry), each.entry.id)
        while problems and (conflicts := self._to_resolve(room)):
            room.resolve(conflicts[0], count=self._chance.random() < 0.7)
        return problems

    def _to_resolve(self, room):
        return [
            each for each in podium.look(room.podium.ledger).conflicts if each.kind in (ConflictKind.FORK, *TO_SIGN_FOR)
        ]
