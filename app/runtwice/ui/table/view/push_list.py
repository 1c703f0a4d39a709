"""The list beside the table: the pots until they can be paid, and then what to push to whom."""

from collections.abc import Iterator

from runtwice.core.hand import Hand
from runtwice.core.language import _, sentence
from runtwice.core.result import Award, Result
from runtwice.core.rule_book import Topic
from runtwice.core.stub import stub_needed, stub_size
from runtwice.ui.table.steps.deal import deal_run
from runtwice.ui.table.steps.prompt import Command, Request
from runtwice.ui.table.view.parts import Heading, Line, ListItem, TextLine
from runtwice.wording.summary import deduction_summaries, pot_summaries, return_summaries, total_summaries
from runtwice.wording.tone import Tone


def awards_in_order(result: Result | None) -> list[Award]:
    return [award for pot in reversed(result.pots) for award in pot.awards] if result else []


def push_list(hand: Hand, result: Result, lit: int) -> Iterator[Line]:
    """The return, then the last side pot, and so down to the main pot. `lit` is the award whose cards light up."""
    for back in return_summaries(hand, result):
        yield Heading(_("First: give back"))
        yield ListItem(back.to, back.why, back.amount, large=True)
    yield from _deductions(hand)
    place = 0
    for pot in (pot for pot in pot_summaries(hand, result) if pot.pushes):
        words = _("Then: {pot}") if place or result.returned else _("Push first: {pot}")
        words = words if len(result.pots) > 1 or result.returned else _("Push the {pot}")
        yield Heading(words.format(pot=pot.name), pot.amount)
        for push in pot.pushes:
            light = Request(Command.LIGHT, place) if push.award and push.award.cards else None
            yield ListItem(push.to, push.why, push.amount, light, bool(light) and place == lit, large=True)
            place += 1
    yield from (TextLine(warning.message, Tone.WARN) for warning in result.warnings)


def totals(hand: Hand, result: Result) -> tuple[ListItem, ...]:
    return tuple(ListItem(total.to, amount=total.amount) for total in total_summaries(hand, result))


def first_steps() -> Iterator[Line]:
    steps = (
        _("Tap each seat that is in the hand, and enter what stands in front of it."),
        _("Tap the street, and ask each player."),
        _("Deal. Enter the cards, or just tap the winners."),
        _("Push what this list says, and record the hand."),
    )
    yield Heading(_("Running it twice"))
    yield from (TextLine(words, key=str(number)) for number, words in enumerate(steps, 1))


def pot_list(hand: Hand, result: Result) -> Iterator[Line]:
    if hand.middle:
        yield Heading(_("Entered in the middle"), hand.money(sum(pot.amount for pot in hand.middle)))
    if len(hand.middle) - 1 > sum(seat.all_in and not seat.put_in for seat in hand.seats):
        yield TextLine(_("A side pot in the middle means an earlier all-in. Is that seat missing?"), Tone.WARN)
    yield Heading(_("Pots"))
    for seat, amount in result.returned.items():
        yield ListItem(_("Back to seat {seat}").format(seat=seat), _("Nobody matched it"), hand.money(amount))
    for pot in pot_summaries(hand, result):
        everyone = len(pot.pot.seats) == len(hand.live) > 4
        yield ListItem(sentence(pot.name), _("Every live seat") if everyone else pot.seats, pot.amount)
    yield from _deductions(hand)
    yield from (TextLine(warning.message, Tone.WARN) for warning in result.warnings)


def deal_list(hand: Hand, boards: int) -> Iterator[Line]:
    if deal_run(hand, 1, boards):
        yield Heading(_("Deal each board to the river in turn") if boards > 1 else _("Deal"))
        for run in range(1, boards + 1):
            yield TextLine(deal_run(hand, run, boards), key=str(run) if boards > 1 else "")
    if boards > 1 and not hand.double_board and stub_size(hand) < stub_needed(hand, boards):
        rule = hand.rules.book[Topic.STUB]
        yield TextLine(f"{rule.text or _('The stub is short.')} ({rule.cite})", Tone.WARN)


def _deductions(hand: Hand) -> list[Line]:
    return [Heading(*each) for each in deduction_summaries(hand)]
