"""The table's set-up as it changes through a shift, and what a hand that is under way takes from it."""

from dataclasses import replace
from typing import Any

from runtwice.core.hand import Hand
from runtwice.core.language import _
from runtwice.core.rule_set import RuleSet
from runtwice.formats.input.rule_file import built_in, built_in_names
from runtwice.formats.input.table_file import TableSetup, variant_of, with_variant
from runtwice.ui.table.draft.model import Draft, keep
from runtwice.ui.table.ledger_client import RoomFacts
from runtwice.ui.table.storage import DraftStorage, with_dealer


def before_any_setup() -> TableSetup:
    return TableSetup(Hand(rules=built_in(), currency="$"))


class TableSettings:
    """The set-up, the habits and the room's facts. The first two are saved as they change."""

    def __init__(self, setup: TableSetup, storage: DraftStorage) -> None:
        self.setup, self._storage = setup, storage
        self.is_new = False  # it has no set-up yet, so it offers the first screen
        habits = storage.load_habits()
        self.habits = replace(habits, games=setup.games or habits.games).after(setup.hand)
        self.room = RoomFacts(tuple(map(built_in, built_in_names())), None)  # until the ledger has been read

    @property
    def known_dealers(self) -> tuple[str, ...]:
        return *self.habits.dealers, *self.room.staff

    def change(self, setup: TableSetup) -> None:
        self.is_new = False
        if with_dealer(self.setup, "") == before_any_setup() and not self.setup.games:  # nobody chose its game
            chosen = (each for each in self.habits.games if each != variant_of(self.setup.hand))
            self.habits = replace(self.habits, games=tuple(chosen))
        self.setup, self.habits = setup, self.habits.after(setup.hand)
        self._storage.save_setup(setup)
        self._storage.save_habits(self.habits)

    def remember(self, **habits: Any) -> None:
        self.habits = replace(self.habits, **habits)
        self._storage.save_habits(self.habits)

    def follow_the_room(self) -> bool:
        """Takes up a new set-up from the podium, or a later version of its rules, and says whether it did."""
        if setup := self._planned() or self._later_edition():
            self.change(setup)
        return setup is not None

    def _planned(self) -> TableSetup | None:
        """The podium's new set-up, or None if there is none, or if its rule set is not in force here yet."""
        if self.room.plan is None or self.room.plan[0] == self.habits.plan:
            return None
        plan_id, plan = self.room.plan
        if (rules := next((each for each in self.room.rule_sets if each.name == plan.rules), None)) is None:
            return None
        self.remember(plan=plan_id, rotation=plan.games)
        setup, playing = plan.setup_under(rules), variant_of(self.setup.hand)
        names = {seat: name for seat, name in self.setup.names.items() if seat <= setup.seats}
        setup = with_dealer(replace(setup, names=names), self.setup.hand.dealer)
        return with_variant(setup, playing) if playing in plan.games else setup

    def _later_edition(self) -> TableSetup | None:
        """The set-up under a later version of its rules, if the room has one."""
        rules = self.setup.hand.rules
        latest = next((each for each in self.room.rule_sets if each.name == rules.name), rules)
        numbered = latest.version.isdecimal() and rules.version.isdecimal()  # a file's version may be any text
        return with_rules(self.setup, latest) if numbered and int(latest.version) > int(rules.version) else None


def carried_over(draft: Draft, table: TableSetup) -> Draft:
    """A hand keeps the set-up that it began with. It takes only a new dealer, and stakes if it had none."""
    own, new = draft.setup, table.hand
    draft = draft if new.dealer == draft.dealer else keep(draft, relief=(*draft.kept.relief, new.dealer))
    draft = replace(draft, setup=replace(own, hand=replace(own.hand, blinds=own.hand.blinds or new.blinds)))
    if with_dealer(with_variant(own, variant_of(new)), new.dealer).hand == new:
        return draft
    return replace(draft, notice=_("This hand keeps the set-up that it began with. The new one starts with the next."))


def with_rules(setup: TableSetup, rules: RuleSet) -> TableSetup:
    return replace(setup, hand=replace(setup.hand, rules=rules))
