"""The rule set that a command names, with what the ledger adds when it is shown."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

import click

from runtwice.books.settings import Settings
from runtwice.core.problems import RunTwiceError
from runtwice.core.rule_faults import rule_faults
from runtwice.core.rule_set import RuleSet
from runtwice.core.rule_versions import versions_waiting
from runtwice.features.staff.settings import room_settings
from runtwice.formats.input.rule_file import find_rules
from runtwice.ledger.opening import open_to_read
from runtwice.output.terminal import warn
from runtwice.services.house_rules import ledger_exists, saved_rules_at, saved_versions, usual_currency

latest_option = click.option("--latest", is_flag=True, help="Take the latest saved version, even if it is waiting.")


@dataclass(frozen=True, slots=True)
class NamedRules:
    """A rule set, and its room."""

    rules: RuleSet
    room: Settings = field(default_factory=Settings)
    currency: str = ""
    waiting: Sequence[RuleSet] = ()


def named_rules(name: str, db: str, *, latest: bool = False) -> NamedRules:
    """It creates no ledger, and a file or a built-in name needs none that works."""
    rules = find_rules(name, saved_rules=lambda saved: saved_rules_at(db, saved, latest=latest))
    for fault in rule_faults(rules):  # only a rule set that is already stored can have any
        warn(f"In the rules {rules.name}: {fault}")
    try:
        return _with_its_room(rules, db) if ledger_exists(db) else NamedRules(rules)
    except RunTwiceError as error:
        warn(f"The room's name and clock could not be read. {error}")
        return NamedRules(rules)


def _with_its_room(rules: RuleSet, db: str) -> NamedRules:
    with open_to_read(db) as ledger:
        versions = saved_versions(ledger, rules.name)
        waiting = versions_waiting(versions, datetime.now(UTC)) if rules in versions else []
        return NamedRules(rules, room_settings(ledger), usual_currency(ledger), waiting)
