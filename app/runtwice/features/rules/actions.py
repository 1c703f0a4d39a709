"""A room's own rule sets, saved in the ledger version by version."""

from dataclasses import replace
from datetime import UTC, datetime

from runtwice.books.entry import RUNTWICE
from runtwice.books.payloads import HouseRules, TableRules
from runtwice.books.record import rules_field
from runtwice.books.staff import Role, Signer
from runtwice.core.problems import RunTwiceError
from runtwice.core.rule_set import RuleSet, version_in_force, versions_waiting
from runtwice.core.rule_settings import settings_of
from runtwice.features.hands.lookup import list_hands
from runtwice.features.rules.words import start_in_words
from runtwice.features.staff.access import allow, signed_for
from runtwice.features.staff.settings import room_settings
from runtwice.features.typed_input import typed
from runtwice.formats.input.fields import quoted, squeezed
from runtwice.formats.input.rule_file import built_in, built_in_names, built_in_versions
from runtwice.ledger.opening import open_to_read
from runtwice.ledger.store import chain, stations
from runtwice.ledger.store.database import Ledger, Transaction
from runtwice.paths import expanded

_BUILT_IN_KEPT = "built_in_rules_kept"


def rule_sets(ledger: Ledger) -> list[RuleSet]:
    """The built-in ones, then the version in force of each of the room's own."""
    now = datetime.now(UTC)
    in_force = (version_in_force(versions, now) for versions in own_rule_sets(ledger))
    return [*map(built_in, built_in_names()), *filter(None, in_force)]


def own_rule_sets(ledger: Ledger) -> list[list[RuleSet]]:
    """The versions of each of the room's own rule sets, oldest first, with those that have yet to start."""
    found: dict[str, list[RuleSet]] = {}
    with ledger.reading() as tx:
        for rules in _versions(tx):
            found.setdefault(squeezed(rules.name), []).append(rules)
    return list(found.values())


def rules_are_chosen(ledger: Ledger) -> bool:
    """Whether the room has rules of its own, or a manager has said that the built-in ones will do."""
    with ledger.reading() as tx:
        return bool(stations.local_value(tx, _BUILT_IN_KEPT) or _versions(tx))


def keep_built_in_rules(ledger: Ledger, by: Signer) -> None:
    allow(ledger, by, Role.MANAGER, "choose the room's rules")
    with ledger.writing() as tx:
        stations.set_local_value(tx, _BUILT_IN_KEPT, "yes")


def saved_versions(ledger: Ledger, name: str) -> list[RuleSet]:
    """The versions of the room's rule set of this name, oldest first."""
    with ledger.reading() as tx:
        return _versions(tx, name)


def saved_rules(ledger: Ledger, name: str) -> RuleSet | None:
    """The version in force of the room's rule set of this name, or None if it has no such set."""
    versions = saved_versions(ledger, name)
    now = datetime.now(UTC)
    if (rules := version_in_force(versions, now)) or not versions:
        return rules
    first = versions_waiting(versions, now)[0]
    raise RunTwiceError(
        "bad-value", f"{first.title} is not in force yet. {start_in_words(first, room_settings(ledger))}"
    )


def saved_rules_at(location: str, name: str, *, latest: bool = False) -> RuleSet | None:
    """Reads saved rules without creating a ledger. The `latest` version may have yet to start."""
    if not ledger_exists(location):
        return None
    with open_to_read(location) as ledger:
        return next(reversed(saved_versions(ledger, name)), None) if latest else saved_rules(ledger, name)


def ledger_exists(location: str) -> bool:
    return "://" in location or expanded(location).is_file()


def usual_currency(ledger: Ledger) -> str:
    """The currency of the latest hand, in which to show rules that name none."""
    return next((each.currency for each in list_hands(ledger, limit=1)), "")


def save_rules(ledger: Ledger, by: Signer, rules: RuleSet) -> RuleSet:
    """Saves a rule set as the next version under its name. Stored hands keep the rules that they had."""
    if not squeezed(rules.name) or squeezed(rules.name) in map(squeezed, built_in_names()):
        raise RunTwiceError("bad-value", "The room's rules need a name of their own, and not a built-in one.", "name")
    with signed_for(ledger, by, HouseRules.signing) as tx:
        version = len(_versions(tx, rules.name)) + 1
        saved = HouseRules(rules=rules_field(replace(rules, version=str(version))))
        chain.append(tx, saved, by.name)
    return saved.rule_set


def change_table_rules(ledger: Ledger, by: Signer | None, table: str, old: RuleSet | None, new: RuleSet) -> None:
    """Logs that a supervisor gives a table another rule set. Call it before the table takes that up."""
    change = TableRules(typed(table, "table"), old.name if old else None, new.name, new.version)
    with signed_for(ledger, by, TableRules.signing) as tx:
        chain.append(tx, change, by.name if by else "")


def note_table_rules(ledger: Ledger, table: str, old: RuleSet, new: RuleSet) -> None:
    """Logs that a table has taken up the rules that its room gave it, so that the podium can see that."""
    with ledger.writing() as tx:
        chain.append(tx, TableRules(typed(table, "table"), old.name, new.name, new.version), RUNTWICE)


def name_queries(tx: Transaction, rules: RuleSet) -> list[str]:
    """A reason to review a hand whose rules bear the name of a built-in or saved set, but differ from it."""
    named = [
        each for name in built_in_names() if squeezed(name) == squeezed(rules.name) for each in built_in_versions(name)
    ]
    named = named or _versions(tx, rules.name)
    if not named or rules in named or any(_enforced(rules) == _enforced(each) for each in named):
        return []
    return [f"Its rules go by the name {quoted(rules.name)}, but differ from that rule set."]


def _enforced(rules: RuleSet) -> list[object]:
    return [getattr(rules, each.key) for each in settings_of(rules) if each.key not in ("starts", "currency")]


def _versions(tx: Transaction, name: str | None = None) -> list[RuleSet]:
    saved = (each.rule_set for each in chain.in_force(tx, HouseRules))
    return [rules for rules in saved if name is None or squeezed(rules.name) == squeezed(name)]
