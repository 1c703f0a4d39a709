"""A rule set in words, for the terminal, the floor view and the placard."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from runtwice.books.settings import Settings
from runtwice.core.eligibility import table_reasons
from runtwice.core.games import Street
from runtwice.core.hand import Hand
from runtwice.core.language import _, listed, sentence, times
from runtwice.core.money import spoken
from runtwice.core.result import Verdict
from runtwice.core.rule_set import GameRules, RuleSet, settings_by_game
from runtwice.core.rule_settings import Count, Group, Money, OneOf, Setting, Topic, YesNo, settings_of
from runtwice.formats.input.rule_file import built_in, built_in_names, built_in_versions
from runtwice.output.terms import on_the_clock


class Line(NamedTuple):
    """A rule that stands under none of the book's topics."""

    about: str
    words: str
    cite: str = ""

    @property
    def in_full(self) -> str:
        return f"{self.about}: {self.words}" if self.about else self.words


def rules_in_words(rules: RuleSet, currency: str = "") -> dict[Topic, tuple[str, str]]:
    """Each rule's citation and words. The words are the room's own text, followed by what the settings do."""
    money, said = _money(rules, currency), dict.fromkeys(Topic, "")
    for each in settings_of(rules):
        if each.topic and each.says:
            said[each.topic] = f"{said[each.topic]} {each.says(rules, money)}".strip()
    return {topic: (rules.cite(topic), _with_its_text(rules, topic, said[topic])) for topic in Topic}


def _with_its_text(rules: RuleSet, topic: Topic, meaning: str) -> str:
    written = rules.book[topic].text
    if topic is Topic.STUB:  # its setting does not say what happens to a short stub
        return f"{written or built_in().book[topic].text} {meaning}".strip()
    if has_own_text(rules, topic) and written != meaning:
        return f"{written} {meaning}".strip()
    return meaning or written


def has_own_text(rules: RuleSet, topic: Topic) -> bool:
    """Whether the room wrote this rule's text. A built-in text only repeats what the settings say."""
    shipped = (each for name in built_in_names() for each in built_in_versions(name))
    return rules.book[topic].text not in ("", *(each.book[topic].text for each in shipped))


def further_rules(rules: RuleSet, currency: str = "") -> dict[str, list[Line]]:
    """All that `rules_in_words` leaves out, under headings."""
    money = _money(rules, currency)
    uncited = [each for each in settings_of(rules) if each.says and not each.topic]
    said = {each.key: line for each in uncited if (line := _line(rules, each, money)).words}
    if not rules.rake.is_taken:  # the room may well take one that its rule set does not state
        said.pop("rake", None)
    drop = [said.pop(key) for key in ("rake", "jackpot", "run_fee") if key in said]
    parts = {
        _("What the house takes"): drop,
        _("In certain games"): [
            *(_game_rules(rules, special, money) for special in rules.by_game),
            *(Line("", case.says(), case.cite) for case in rules.one_burn),
        ],
        _("Other rules"): [*said.values(), *(Line("", own.text, own.cite) for own in rules.own_rules)],
        _("When the deal goes wrong"): list(_remedies(rules)),
    }
    return {heading: lines for heading, lines in parts.items() if lines}


def start_in_words(rules: RuleSet, room: Settings) -> str:
    if not rules.starts:
        return ""
    words = _("Version {version} applies from {time}.")
    return words.format(version=rules.version, time=on_the_clock(room, rules.starts, zone=True))


def _money(rules: RuleSet, currency: str) -> Money:
    return partial(spoken, currency=rules.currency or currency)


def _line(rules: RuleSet, setting: Setting, money: Money) -> Line:
    """One setting in words. The rake and the jackpot get a caption, since their words do not name them."""
    about = _(setting.caption) if isinstance(setting.kind, Group) else ""
    cite = rules.rake.cite if setting.key == "rake" else ""
    return Line(about, setting.says(rules, money) if setting.says else "", cite)


def _game_rules(rules: RuleSet, special: GameRules, money: Money) -> Line:
    changed, keys = rules.changed_by(special), dict(special.settings)
    lines = ((each, _line(changed, each, money)) for key, each in settings_by_game().items() if key in keys)
    words = (line.in_full if line.words else _lifted(each, keys[each.key]) for each, line in lines)
    return Line(sentence(special.says(money)), " ".join(words), special.cite)


def _lifted(setting: Setting, value: object) -> str:
    """Words for a setting that certain games put back to its default, where it has no sentence of its own."""
    match setting.kind:
        case YesNo():
            words = _("yes") if value else _("no")
        case Count(label=label) if isinstance(value, int):
            words = label(value)
        case OneOf(label=label_of):
            words = label_of(value).lower()
        case _:
            words = _("none")
    return f"{_(setting.caption)}: {words}."


def _remedies(rules: RuleSet) -> Iterator[Line]:
    for remedy in (rules.remedy(own.kind, own.street) for own in rules.remedies):
        floor = _("The floor must be called.") if remedy.floor else ""
        yield Line(remedy.label, f"{remedy.text} {floor}".strip(), remedy.cite)


def rule_book(rules: RuleSet, currency: str = "") -> dict[Topic, tuple[str, str]]:
    """Each rule's citation and text. A setting that a room changed may have no text but its meaning."""
    meanings = rules_in_words(rules, currency).items()
    return {topic: (cite, rules.book[topic].text or meaning) for topic, (cite, meaning) in meanings}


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


def rules_by_subject(rules: RuleSet, currency: str) -> dict[str, tuple[str, str]]:
    """The citation and the words, by what they are about."""
    said = {str(topic): rule for topic, rule in rules_in_words(rules, currency).items()}
    for lines in further_rules(rules, currency).values():
        for line in lines:
            said[line.about if line.about and line.about not in said else line.in_full] = line.cite, line.in_full
    return said
