"""The house rules on one page, to stand on the table."""

from collections.abc import Iterator
from dataclasses import replace

from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Flowable, Spacer

from runtwice.books.settings import LedgerInfo, Settings
from runtwice.core.language import _
from runtwice.core.rule_set import RuleSet
from runtwice.core.rule_settings import Topic
from runtwice.features.rules.words import further_rules, has_own_text, rules_in_words, start_in_words
from runtwice.formats.input.rule_file import built_in, built_in_names
from runtwice.output.pdf.paper import Sheet
from runtwice.output.pdf.parts import (
    BODY,
    FELT,
    LINE,
    MUTED,
    SMALL,
    STRONG,
    TITLE,
    fingerprint_parts,
    grid,
    letterhead,
    text,
)
from runtwice.output.terms import dotted, edition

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


def placard(rules: RuleSet, room: LedgerInfo, currency: str = "") -> Sheet:
    """The placard of a rule set. Its amounts are in `currency` unless the rules name their own."""
    return Sheet(edition(rules), lambda: _parts(rules, room, currency), room.settings, smallest_print=20)


def _parts(rules: RuleSet, room: LedgerInfo, currency: str) -> Iterator[Flowable]:
    yield from letterhead(LedgerInfo(Settings(), logo=room.logo))
    yield text(_("Running it twice"), _TITLE)
    yield text(dotted(room.settings.room, edition(rules)), _SUBTITLE)
    if start := start_in_words(rules, room.settings):
        yield text(start, _RULE)
    # A shipped book's remedies are for the dealer, and would make the print too small for the players.
    shipped = {remedy for name in built_in_names() for remedy in built_in(name).remedies}
    posted = replace(rules, remedies=tuple(remedy for remedy in rules.remedies if remedy not in shipped))
    further = {
        section: [(line.cite, line.in_full) for line in lines]
        for section, lines in further_rules(posted, currency).items()
    }
    for section, lines in (_sections(rules, currency) | further).items():
        yield text(section, _SECTION)
        yield grid([[text(words or "–", _RULE), text(cite, _CITE)] for cite, words in lines], [3.6, 1], *_LINED)
    yield Spacer(0, 14)
    yield text(rules.source, SMALL)
    yield from fingerprint_parts(room)


def _sections(rules: RuleSet, currency: str) -> dict[str, list[tuple[str, str]]]:
    """Each rule's citation and words, under headings."""
    said = rules_in_words(rules, currency)
    if all(each.max_runs == each.double_board_runs == 1 for each in (rules, *map(rules.changed_by, rules.by_game))):
        written = [(rules.cite(topic), rules.book[topic].text) for topic in Topic if has_own_text(rules, topic)]
        return {_("Not in this room"): [(rules.cite(Topic.RUNS), _("Every hand is dealt one board only.")), *written]}
    split = rules.cite(Topic.BOARD_CHIP), _("Each pot that is run again is split equally between the boards.")
    return {
        _("When you may"): [line for topic, line in said.items() if topic not in _AGREEING + _PAYING],
        _("Who must agree"): [said[topic] for topic in _AGREEING],
        _("How it is dealt and paid"): [split, *(said[topic] for topic in _PAYING)],
    }
