"""Warnings for rules that load although a setting of theirs is wrong."""

from collections.abc import Collection

from runtwice.cli.output import warn
from runtwice.core.rule_faults import rule_faults
from runtwice.core.rule_set import RuleSet


def warn_of_faults(rules: RuleSet, given: Collection[str] = ()) -> set[str]:
    """On stderr, leaving out the warnings already `given`. Returns them all."""
    warnings = [f"In the rules {rules.name}: {fault}" for fault in rule_faults(rules)]
    for warning in warnings:
        if warning not in given:
            warn(warning)
    return set(warnings)
