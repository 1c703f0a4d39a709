"""A rule set in words, for the terminal, the floor view and the placard."""

from functools import partial

from runtwice.core.eligibility import table_reasons
from runtwice.core.games import Street
from runtwice.core.hand import Hand
from runtwice.core.language import _, listed, times
from runtwice.core.money import spoken
from runtwice.core.result import Verdict
from runtwice.core.rule_book import Topic
from runtwice.core.rule_set import RuleSet
from runtwice.core.rule_settings import settings_of


def rules_in_words(rules: RuleSet, currency: str = "") -> list[tuple[str, str]]:
    """Each rule with its citation. The words follow from the settings, so they cannot be out of date."""
    money, said = partial(spoken, currency=currency), dict.fromkeys(Topic, "")
    for each in settings_of(rules):
        if each.topic and each.says and each.key not in rules.newer:
            said[each.topic] += f" {each.says(rules, money)}"
    return [(said[topic].strip() or rules.book[topic].text, rules.cite(topic)) for topic in Topic]


def uncited_settings(rules: RuleSet) -> list[tuple[str, str]]:
    """The caption and the words of each setting that no verdict cites."""
    understood = (each for each in settings_of(rules) if each.key not in rules.newer)
    said = [(_(each.caption), each.says(rules, spoken)) for each in understood if each.says and not each.topic]
    return said + [(key, _("Only a newer RunTwice understands this setting.")) for key in rules.newer]


def rule_book(rules: RuleSet, currency: str = "") -> dict[Topic, tuple[str, str]]:
    """Each rule's citation and text. A setting that a room changed may have no text but its meaning."""
    meanings = zip(Topic, rules_in_words(rules, currency), strict=True)
    return {topic: (cite, rules.book[topic].text or meaning) for topic, (meaning, cite) in meanings}


def offer_in_a_line(hand: Hand) -> str:
    """What a dealer needs to know of the rules before anyone asks, at the table that deals this hand."""
    rules = hand.table_rules
    if refusal := next((each for each in table_reasons(hand) if each.verdict is Verdict.REFUSED), None):
        return f"{refusal.message} ({refusal.cite})"
    if rules.max_runs == 1:
        return _("This room deals one board only.")
    limits = (
        _("Up to {times}").format(times=times(rules.max_runs)) if rules.max_runs else _("Any number of times"),
        _("{most} players at most").format(most=rules.max_players) if rules.max_players else "",
        _("a pot of {least} or more").format(least=hand.money(hand.min_pot)) if hand.min_pot else "",
        listed(street.when for street in rules.streets) if len(rules.streets) < len(Street) - 1 else "",
    )
    return _("{limits}, if everyone in the pot agrees.").format(limits=", ".join(filter(None, limits)))
