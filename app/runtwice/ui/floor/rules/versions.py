"""Every rule set that the room can use, and each version of its own."""

from functools import partial

from runtwice.core.language import _
from runtwice.core.money import spoken
from runtwice.core.rule_set import RuleSet
from runtwice.formats.input.rule_file import built_in_names
from runtwice.services.house_rules import rule_sets, saved_versions
from runtwice.services.printing import print_placard
from runtwice.ui.floor.session import Session
from runtwice.ui.kit.notes import Note, Printout, Section
from runtwice.wording.rules import rules_in_words
from runtwice.wording.terms import edition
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
    said = _said(rules)
    changes = [
        Note(text=new, detail=_("Before: {words}").format(words=old if old != new else was), tone=Tone.WARN)
        for (cite, new), (was, old) in zip(said, _said(earlier or rules), strict=True)
        if (cite, new) != (was, old)
    ]
    return [
        Section(_("Changed in this version"), changes),
        Section(edition(rules), [Note(facts=said), Note(detail=rules.source)]),
    ]


def _said(rules: RuleSet) -> list[tuple[str, str]]:
    rake = _("{percent}% of the pot").format(percent=f"{rules.rake.percent.normalize():f}")
    cap = "" if rules.rake.cap is None else _(", up to {cap}").format(cap=spoken(rules.rake.cap))
    suggested = (_("Rake suggested"), f"{rake}{cap}." if rules.rake.percent else _("None."))
    return [*((cite, words) for words, cite in rules_in_words(rules)), suggested]


def placard(rules: RuleSet) -> Printout:
    return Printout(_("Print the placard"), f"placard-{rules.name}-{rules.version}", partial(print_placard, rules))
