"""A rule set in words, for the terminal, the floor view and the placard."""

from functools import partial

from runtwice.core.language import _
from runtwice.core.money import spoken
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
