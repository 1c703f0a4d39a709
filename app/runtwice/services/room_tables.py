"""Each of a room's tables as the podium lists it: what it is to play, what it runs, and what it misses."""

from dataclasses import dataclass
from datetime import datetime

from runtwice.books import payloads
from runtwice.books.table_plan import TablePlan
from runtwice.core.language import _
from runtwice.ledger.store.database import Ledger, Transaction
from runtwice.ledger.sync import invitations, roster, table_news
from runtwice.services.table_plans import plans_of

FIRST_RELEASE = "0.1.0"


@dataclass(frozen=True, slots=True)
class TableState:
    """A table that is enrolled, invited, or both."""

    name: str  # on the roster
    enrolled: roster.RoomTable | None
    invited_until: datetime | None
    plan: TablePlan | None
    rules: str  # by its last hand or its last change, with their version
    misses: tuple[str, ...]

    @property
    def shown_name(self) -> str:
        return self.plan.name if self.plan else self.name


def table_states(room: Ledger) -> list[TableState]:
    with room.reading() as tx:
        enrolled, invited = {each.name: each for each in roster.all_tables(tx)}, dict(invitations.waiting(tx))
        names = list(enrolled | dict.fromkeys(sorted(invited)))
        plans = {name: each.plan for name, each in plans_of(tx, names).items()}
        return [
            TableState(name, enrolled.get(name), invited.get(name), plans.get(name), *_news(tx, enrolled.get(name)))
            for name in names
        ]


def _news(tx: Transaction, table: roster.RoomTable | None) -> tuple[str, tuple[str, ...]]:
    if table is None or table.retired:
        return "", ()
    entry, rules = table_news.last_word_on_rules(tx, table.role), ""
    match entry and entry.payload:
        case payloads.Settled() as paid:
            rules = _("{name}, version {version}").format(name=paid.rule_set.name, version=paid.rule_set.version)
        case payloads.TableRules() as change:
            rules = _("{name}, version {version}").format(name=change.new, version=change.edition)
    return rules, _misses(tx, table) if table.version == FIRST_RELEASE else ()


def _misses(tx: Transaction, table: roster.RoomTable) -> tuple[str, ...]:
    left = table_news.on_extensions(tx, table.role)
    for kind in (
        payloads.TablePlanned,
        payloads.CallAnswered,
        payloads.Excused,
        payloads.RestoreReviewed,
        payloads.KeyCertified,
        payloads.LogoSet,
    ):
        del left[kind.kind]
    counted = {
        _("versions of house rules that use later settings ({count})"): left.pop(payloads.HouseRules.kind, 0),
        _("auditors on the staff ({count})"): left.pop(payloads.StaffChange.kind, 0),
        _("counts, releases and other entries on its hands ({count})"): left.total(),
    }
    always = _("its set-up from the podium"), _("answers to its floor calls")
    return *always, *(words.format(count=count) for words, count in counted.items() if count)
