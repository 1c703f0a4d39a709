"""Each of a room's tables as the podium lists it: what it is to play, and what it runs."""

from dataclasses import dataclass
from datetime import datetime

from runtwice.books import payloads
from runtwice.books.table_plan import TablePlan
from runtwice.core.language import _
from runtwice.ledger.store.database import Ledger, Transaction
from runtwice.ledger.sync import invitations, roster, table_news
from runtwice.services.table_plans import plans_of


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
        plans = {name: each.plan for name, each in plans_of(tx, names).items()}
        return [
            TableState(name, enrolled.get(name), invited.get(name), plans.get(name), _rules_of(tx, enrolled.get(name)))
            for name in names
        ]


def _rules_of(tx: Transaction, table: roster.RoomTable | None) -> str:
    entry = table_news.last_word_on_rules(tx, table.role) if table and not table.retired else None
    match entry and entry.payload:
        case payloads.Settled() as paid:
            return _("{name}, version {version}").format(name=paid.rule_set.name, version=paid.rule_set.version)
        case payloads.TableRules() as change:
            return _("{name}, version {version}").format(name=change.new, version=change.edition)
    return ""
