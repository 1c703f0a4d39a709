"""The house rules on one page, to stand on the table."""

from collections.abc import Iterator

from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Flowable, Spacer

from runtwice.core.language import _
from runtwice.core.rule_book import Topic
from runtwice.core.rule_set import RuleSet
from runtwice.pdf.paper import Sheet
from runtwice.pdf.parts import BODY, FELT, LINE, MUTED, SMALL, STRONG, TITLE, grid, text
from runtwice.wording.rules import rules_in_words
from runtwice.wording.terms import edition

_TITLE = ParagraphStyle("placard", TITLE, fontSize=44, leading=56, textColor=FELT)
_SUBTITLE = ParagraphStyle("subtitle", STRONG, fontSize=16, leading=21)
_SECTION = ParagraphStyle("section", _SUBTITLE, fontSize=14, textColor=FELT, spaceBefore=18, spaceAfter=3)
_RULE = ParagraphStyle("rule", BODY, fontSize=12.5, leading=16)
_CITE = ParagraphStyle("cite", BODY, textColor=MUTED)
_LINED = [
    ("VALIGN", (0, 0), (-1, -1), "MIDDLE"),
    ("LINEABOVE", (0, 0), (-1, -1), 0.4, LINE),
    ("TOPPADDING", (0, 0), (-1, -1), 5),
    ("BOTTOMPADDING", (0, 0), (-1, -1), 6),
]
_AGREEING = (Topic.CONSENT, Topic.SIDE_POTS)
_PAYING = (Topic.STUB, Topic.BOARD_CHIP, Topic.HILO_CHIP, Topic.TIE_CHIP, Topic.DEDUCTIONS, Topic.FIRST_BOARD)


def placard(rules: RuleSet) -> Sheet:
    version = edition(rules)
    return Sheet(version, lambda: _parts(rules, version), smallest_print=20)


def _parts(rules: RuleSet, version: str) -> Iterator[Flowable]:
    yield text(_("Running it twice"), _TITLE)
    yield text(version, _SUBTITLE)
    for section, lines in _sections(rules).items():
        yield text(section, _SECTION)
        yield grid([[text(words or "–", _RULE), text(cite, _CITE)] for words, cite in lines], [3.6, 1], *_LINED)
    yield Spacer(0, 14)
    yield text(rules.source, SMALL)


def _sections(rules: RuleSet) -> dict[str, list[tuple[str, str]]]:
    if rules.max_runs == 1:
        return {_("Not in this room"): [(_("Every hand is dealt one board only."), rules.cite(Topic.RUNS))]}
    said = dict(zip(Topic, rules_in_words(rules), strict=True))
    return {
        _("When you may"): [line for topic, line in said.items() if topic not in _AGREEING + _PAYING],
        _("Who must agree"): [said[topic] for topic in _AGREEING],
        _("How it is dealt and paid"): [said[topic] for topic in _PAYING],
    }
