"""Setting a room's tables up from the podium, and listing what each plays."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

from runtwice.books import payloads
from runtwice.books.payloads import MOST_GAMES, TablePlanned
from runtwice.books.settings import TablePlan, stored_plan, write_plan
from runtwice.books.staff import Signer, same_name
from runtwice.core.games import Kind
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError, refuse
from runtwice.core.validation import faults
from runtwice.features.rules.actions import rule_sets
from runtwice.features.staff.access import signed_for
from runtwice.features.typed_input import typed
from runtwice.formats.input.fields import quoted
from runtwice.formats.input.table_file import TABLE_HAND_KEYS, with_variant
from runtwice.ledger.store import calendars, chain
from runtwice.ledger.store.database import Ledger, Transaction
from runtwice.ledger.sync import enrolment, invitations, roster

_LONGEST_NAME = 60


class Planned(NamedTuple):
    """A table's latest plan."""

    id: str  # of its entry, so that a table takes each up once
    plan: TablePlan


def table_name(name: str) -> str:
    name = typed(name, "name", required=True)
    if len(name) > _LONGEST_NAME or "\n" in name:
        raise RunTwiceError("bad-value", f"A table's name is one line of at most {_LONGEST_NAME} characters.", "name")
    return name


def _plans_of(tx: Transaction, tables: Collection[str]) -> dict[str, Planned]:
    """These tables' latest plans, by the names that they were enrolled under."""
    found: dict[str, Planned] = {}
    counts = chain.takes_effect(tx)
    for _position, entry in calendars.latest(tx, TablePlanned) if tables else ():
        if isinstance(said := entry.payload, TablePlanned) and said.table in tables and counts(entry):
            found.setdefault(said.table, Planned(entry.id, stored_plan(said)))
            if len(found) == len(tables):
                break
    return found


def _own_plan(tx: Transaction) -> Planned | None:
    name = enrolment.enrolled_as(tx)
    return _plans_of(tx, [name]).get(name) if name else None


def own_name(tx: Transaction) -> str:
    """What this table's room calls it, or an empty text for any other ledger."""
    return planned.plan.name if (planned := _own_plan(tx)) else enrolment.enrolled_as(tx)


def place_in_room(table: Ledger) -> tuple[str, Planned | None]:
    """The name that it is enrolled under, and what the podium has planned for it."""
    with table.reading() as tx:
        return enrolment.enrolled_as(tx), _own_plan(tx)


def shown_names(tx: Transaction) -> dict[str, str]:
    """The name shown for each table that is enrolled or invited, by its name on the roster."""
    names = {each.name for each in roster.all_tables(tx)} | {each.name for each in invitations.waiting(tx)}
    plans = _plans_of(tx, names)
    return {name: plans[name].plan.name if name in plans else name for name in names}


def names_by_role(tx: Transaction) -> dict[str | None, str]:
    """The name shown for each enrolled table, by its role."""
    shown = shown_names(tx)
    return {each.role: shown[each.name] for each in roster.all_tables(tx)}


def roster_name(tx: Transaction, name: str) -> str | None:
    """A table's name on the roster, given that or the name that is shown for it."""
    shown = shown_names(tx)
    return next((each for each in shown if same_name(each, name) or same_name(shown[each], name)), None)


def known_table(tx: Transaction, name: str) -> str:
    if (known := roster_name(tx, name)) is None:
        raise RunTwiceError("not-found", f"The room has no table called {quoted(name)}.", "name")
    return known


def plan_of(room: Ledger, name: str) -> TablePlan | None:
    with room.reading() as tx:
        table = known_table(tx, name)
        return planned.plan if (planned := _plans_of(tx, [table]).get(table)) else None


def set_up_table(room: Ledger, by: Signer | None, name: str, plan: TablePlan) -> TablePlan:
    """Saves a table's plan. The table takes it up at its next sync, from its next hand."""
    plan = checked_plan(room, plan)
    with signed_for(room, by, TablePlanned.signing) as tx:
        table = known_table(tx, name)
        if roster_name(tx, plan.name) not in (None, table):
            raise RunTwiceError("bad-value", f"Another table is called {quoted(plan.name)}.", "name")
        chain.append(tx, write_plan(table, plan), by.name if by else "")
    return plan


def checked_plan(room: Ledger, plan: TablePlan) -> TablePlan:
    offered = rule_sets(room)
    if (rules := next((each for each in offered if same_name(each.name, plan.rules)), None)) is None:
        message = f"There is no rule set {quoted(plan.rules)}. There are: {', '.join(each.name for each in offered)}."
        raise RunTwiceError("not-found", message, "rules")
    if not 0 < len(plan.games) <= MOST_GAMES:
        raise RunTwiceError("bad-value", f"A table plays 1 to {MOST_GAMES} games.", "game")
    for game in plan.games:
        if not game.blinds and plan.kind is Kind.CASH:
            raise RunTwiceError("bad-value", "Give the blinds of each game, such as 5/10.", "blinds")
        hand = with_variant(plan.setup_under(rules), game).hand
        refuse(fault for fault in faults(hand) if fault.where in TABLE_HAND_KEYS)
    return replace(plan, name=table_name(plan.name), rules=rules.name)


@dataclass(frozen=True, slots=True)
class TableState:
    """A table that is enrolled, invited, or both."""

    name: str  # on the roster
    enrolled: roster.RoomTable | None
    invited_until: datetime | None
    plan: TablePlan | None
    rules: str  # by its last hand or its last change, with their version

    @property
    def shown_name(self) -> str:
        return self.plan.name if self.plan else self.name


def table_states(room: Ledger) -> list[TableState]:
    with room.reading() as tx:
        enrolled, invited = {each.name: each for each in roster.all_tables(tx)}, dict(invitations.waiting(tx))
        names = list(enrolled | dict.fromkeys(sorted(invited)))
        plans = {name: each.plan for name, each in _plans_of(tx, names).items()}
        return [
            TableState(name, enrolled.get(name), invited.get(name), plans.get(name), _rules_of(tx, enrolled.get(name)))
            for name in names
        ]


def _rules_of(tx: Transaction, table: roster.RoomTable | None) -> str:
    entry = roster.last_word_on_rules(tx, table.role) if table and not table.retired else None
    match entry and entry.payload:
        case payloads.Settled() as paid:
            return _("{name}, version {version}").format(name=paid.rule_set.name, version=paid.rule_set.version)
        case payloads.TableRules() as change:
            return _("{name}, version {version}").format(name=change.new, version=change.edition)
    return ""
