"""Every rule set that the room can use, and each version of its own."""

from functools import partial

from runtwice.books.record import Concern
from runtwice.core.language import _
from runtwice.core.rule_book import Topic
from runtwice.core.rule_set import RuleSet
from runtwice.formats.input.rule_file import built_in_names
from runtwice.services.house_rules import rule_sets, saved_versions
from runtwice.services.printing import print_placard
from runtwice.ui.floor.session import Session
from runtwice.ui.kit.notes import Note, Printout, Section
from runtwice.wording.rules import rules_in_words, uncited_settings
from runtwice.wording.terms import concern_name, edition
from runtwice.wording.tone import Tone


def rule_versions(session: Session) -> dict[str, list[RuleSet]]:
    """By name, the room's own first, and each with its latest version first."""
    found = {
        rules.name: saved_versions(session.ledger, rules.name)[::-1] or [rules] for rules in rule_sets(session.ledger)
    }
    return dict(sorted(found.items(), key=lambda item: is_built_in(item[1][0])))


def is_built_in(rules: RuleSet) -> bool:
    return rules.name in built_in_names()


def listed_name(rules: RuleSet) -> str:
    return _("{title} (built in)").format(title=rules.title) if is_built_in(rules) else rules.title


def in_sections(rules: RuleSet, earlier: RuleSet | None) -> list[Section]:
    """With what it changed, if there is an earlier version."""
    said, before = _said(rules), _said(earlier or rules)
    changes = [_change(now, before.get(about)) for about, now in said.items() if now != before.get(about)]
    newer = _("These rules have settings from a newer RunTwice. Upgrade to use them, or to change them.")
    upgrade = [Note(concern_name(Concern.NEWER), newer, tone=Tone.BAD)] if rules.newer else []
    return [
        Section("", upgrade),
        Section(_("Changed in this version"), changes),
        Section(edition(rules), [Note(facts=list(said.values())), Note(detail=rules.source)]),
    ]


def _change(now: tuple[str, str], before: tuple[str, str] | None) -> Note:
    """If the words are the same, it is the citation that changed."""
    was = before and (before[0] if before[1] == now[1] else before[1])
    return Note(text=now[1], detail=_("Before: {words}").format(words=was) if was else now[0], tone=Tone.WARN)


def _said(rules: RuleSet) -> dict[str, tuple[str, str]]:
    """The citation or the caption, and the words, by what they are about."""
    cited = {str(topic): (cite, words) for topic, (words, cite) in zip(Topic, rules_in_words(rules), strict=True)}
    return cited | {caption: (caption, words) for caption, words in uncited_settings(rules)}


def placard(rules: RuleSet) -> Printout:
    return Printout(_("Print the placard"), f"placard-{rules.name}-{rules.version}", partial(print_placard, rules))
