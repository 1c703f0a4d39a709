"""The list beside the table: the pots, how to deal, the drop, what is held, and what went wrong."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import starmap

from runtwice.books.custody import HeldChips
from runtwice.core.drop_rules import RAKE_AGAIN, steps_in_words
from runtwice.core.eligibility import short_stub_in_words
from runtwice.core.hand import DeductionKind, Hand
from runtwice.core.incidents import Incident, IncidentKind
from runtwice.core.language import _, listed, sentence
from runtwice.core.money import Cents
from runtwice.core.pots import pot_name
from runtwice.core.result import Result
from runtwice.core.rule_settings import Topic
from runtwice.features.hands.cutting import building_steps
from runtwice.features.hands.explanation import dropped_in_words
from runtwice.features.hands.words import deduction_summaries, incident_in_words, pot_summaries
from runtwice.features.rules.words import rule_book
from runtwice.output.terms import deduction_name
from runtwice.output.text import Tone
from runtwice.ui.table.steps.showdown import deal_run
from runtwice.ui.table.view.parts import Heading, Line, ListItem, TextLine


def held_list(hand: Hand, result: Result | None, held: Sequence[HeldChips]) -> Iterator[Line]:
    """The lines about held chips. They name no seat, so that none can be taken for a push."""
    if not held:
        return
    pots = result.pots if result else ()
    parts: Counter[int | None] = Counter()
    for each in held:
        parts[each.pot if (each.pot or 0) <= len(pots) else None] += each.amount

    def part(number: int | None, amount: Cents) -> str:
        if number is None:
            return hand.money(amount)
        whole = amount == pots[number - 1].amount
        words = _("the {pot}") if whole else _("{amount} of the {pot}")
        return words.format(amount=hand.money(amount), pot=pot_name(number, len(pots)))

    everything = parts.total() == sum(pot.amount for pot in pots)
    what = (_("every pot") if pots[1:] else _("the pot")) if everything else listed(starmap(part, parts.items()))
    yield Heading(_("Held: do not push"), hand.money(parts.total()))
    yield TextLine(_("The floor holds {what}.").format(what=what), Tone.BAD)


def first_steps() -> Iterator[Line]:
    steps = (
        _("Tap the seats, the shortest all-in first, and then the street."),
        _("Ask the players."),
        _("Deal, and tap each winner."),
        _("Push each pot, and record the hand."),
    )
    yield Heading(_("Running it twice"))
    yield from (TextLine(words, key=str(number)) for number, words in enumerate(steps, 1))


def pot_list(hand: Hand, result: Result) -> Iterator[Line]:
    if steps := list(building_steps(hand, result)):
        yield Heading(_("Build the pots"))
        yield from (TextLine(step, key=str(number)) for number, step in enumerate(steps, 1))
    else:
        yield Heading(_("On the table"), "" if result.counted else _("Not counted"))
        for seat, amount in result.returned.items():
            yield ListItem(_("Back to seat {seat}").format(seat=seat), _("Nobody matched it"), hand.money(amount))
        for pot in pot_summaries(hand, result):
            everyone = len(pot.pot.seats) == len(hand.live) > 4
            seats = _("Every live seat") if everyone else pot.seats
            yield ListItem(sentence(pot.name), seats, pot.amount if result.counted else "")
    yield from before_the_push(hand, result)


def before_the_push(hand: Hand, result: Result) -> Iterator[Line]:
    """What comes out of the pots first, and whatever else the dealer must know of them."""
    yield from _deductions(hand, result)
    if hand.dropped_board and result.decided:
        yield TextLine(dropped_in_words(hand), Tone.WARN)
    yield from (TextLine(warning.message, Tone.WARN) for warning in result.warnings)


def deal_list(hand: Hand, boards: int) -> Iterator[Line]:
    if deal_run(hand, 1, boards):
        yield Heading(_("Deal each board to the river in turn") if boards > 1 else _("Deal"))
        for run in range(1, boards + 1):
            yield TextLine(deal_run(hand, run, boards), key=str(run) if boards > 1 else "")
    if hand.several_boards and boards > hand.boards_at_once:
        yield Heading(_("Deal each run to the river in turn"))
        yield TextLine(_("Burn once for each street, and deal it to both boards."))
    if boards > 1 and hand.agreement and (words := short_stub_in_words(hand, boards)):
        yield TextLine(f"{words} ({hand.table_rules.cite(Topic.STUB)})", Tone.WARN)


def remedy_list(hand: Hand, incident: Incident) -> Iterator[Line]:
    rules = hand.table_rules
    remedy = rules.remedy(incident.kind, incident.street)
    yield Heading(incident.kind.label(), remedy.cite)
    steps = re.split(r"(?<=[.!?])\s+", remedy.text)
    yield from (TextLine(step, key=str(number)) for number, step in enumerate(steps, 1))
    if incident.kind is IncidentKind.STUB_MUCKED and (incident.run or 1) > 1:
        cite, text = rule_book(rules, hand.currency)[Topic.FIRST_BOARD]
        yield TextLine(f"{text} ({cite})", Tone.WARN)


def incident_list(hand: Hand) -> Iterator[Line]:
    return (TextLine(incident_in_words(hand, incident), Tone.WARN) for incident in hand.incidents)


def _deductions(hand: Hand, result: Result) -> Iterator[Line]:
    if hand.fouled:
        return
    yield from (Heading(*each) for each in deduction_summaries(hand))
    if hand.counted or not result.decided:
        return
    rules, stated = hand.table_rules, {each.kind for each in hand.deductions}
    raked = rules.rake.is_taken and not hand.time_raked
    again = raked and rules.run_fee == RAKE_AGAIN and result.runs > hand.boards_at_once and not hand.first_board_only
    schedule = {
        DeductionKind.RAKE: rules.rake.says(hand.money) if raked else "",
        DeductionKind.JACKPOT: steps_in_words(rules.jackpot.steps, hand.money) + "." if rules.jackpot.steps else "",
        DeductionKind.RUN_FEE: _("the rake again, for each extra run.") if again else "",
    }
    for kind, words in schedule.items():
        if words and kind not in stated:
            order = _("Take the {kind} first: {schedule}").format(kind=deduction_name(kind), schedule=words)
            yield TextLine(order, Tone.WARN)
