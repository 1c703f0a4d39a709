"""Which of a rule set's saved versions is in force, and which wait for their time. Versions come oldest first."""

from collections.abc import Sequence
from datetime import datetime

from runtwice.core.rule_set import RuleSet


def version_in_force(versions: Sequence[RuleSet], now: datetime) -> RuleSet | None:
    return next((rules for rules in reversed(versions) if (rules.starts or now) <= now), None)


def versions_waiting(versions: Sequence[RuleSet], now: datetime) -> list[RuleSet]:
    """One is left out if a later version starts no later than it does, since its time then never comes."""
    return [
        rules
        for place, rules in enumerate(versions, 1)
        if rules.starts and rules.starts > now and not version_in_force(versions[place:], rules.starts)
    ]
