"""The list beside the table: the pots until they can be paid, and then what to push to whom."""

from collections.abc import Iterator

from runtwice.core.hand import Deduction, DeductionKind, Hand
from runtwice.core.language import _, seats_named, sentence
from runtwice.core.pots import pot_name
from runtwice.core.result import Award, Result
from runtwice.core.rule_set import Topic
from runtwice.core.stub import stub_needed, stub_size
from runtwice.ui.table.steps.deal import deal_run
from runtwice.ui.table.steps.prompt import Command, Request
from runtwice.ui.table.view.parts import Heading, Line, ListItem, TextLine
from runtwice.wording.terms import board_name, half_name, seat_label
from runtwice.wording.tone import Tone


def awards_in_order(result: Result | None) -> list[Award]:
    return [award for pot in reversed(result.pots) for award in pot.awards] if result else []


def push_list(hand: Hand, result: Result, lit: int) -> Iterator[Line]:
    """The return, then the last side pot, and so down to the main pot. `lit` is the award whose cards light up."""
    for seat, amount in result.returned.items():
        yield Heading(_("First: give back"))
        yield ListItem(_seat(hand, seat), _("Nobody matched it"), hand.money(amount), large=True)
    yield from _deductions(hand)
    place = 0
    for pot in (pot for pot in reversed(result.pots) if pot.awards):
        words = _("Then: {pot}") if place or result.returned else _("Push first: {pot}")
        words = words if len(result.pots) > 1 or result.returned else _("Push the {pot}")
        yield Heading(words.format(pot=pot_name(pot.number, len(result.pots))), hand.money(pot.amount))
        for award in pot.awards:
            why = _why(award, result.runs) if pot.contested else _("Nobody else is in it")
            light = Request(Command.LIGHT, place) if award.cards else None
            chosen = bool(award.cards) and place == lit
            yield ListItem(_seat(hand, award.seat), why, hand.money(award.amount), light, chosen, large=True)
            place += 1
    yield from (TextLine(warning.message, Tone.WARN) for warning in result.warnings)


def totals(hand: Hand, result: Result) -> tuple[ListItem, ...]:
    """All that goes to each seat, with what is given back."""
    paid = [(each.seat, each.won + each.returned) for each in result.seats]
    return tuple(ListItem(_seat(hand, seat), amount=hand.money(amount)) for seat, amount in paid if amount)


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
    for pot in reversed(result.pots):
        name = sentence(pot_name(pot.number, len(result.pots)))
        everyone = len(pot.seats) == len(hand.live) > 4
        yield ListItem(
            name, _("Every live seat") if everyone else sentence(seats_named(pot.seats)), hand.money(pot.amount)
        )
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


def _deductions(hand: Hand) -> Iterator[Line]:
    amounts: dict[str, int] = {}
    for each in hand.deductions:
        amounts[_deduction_name(each)] = amounts.get(_deduction_name(each), 0) + each.amount
    yield from (Heading(name, hand.money(amount)) for name, amount in amounts.items())


def _deduction_name(deduction: Deduction) -> str:
    kinds = {DeductionKind.RAKE: _("rake"), DeductionKind.JACKPOT: _("jackpot"), DeductionKind.TIME: _("time")}
    return (_("Already dropped: {kind}") if deduction.taken else _("Drop: {kind}")).format(kind=kinds[deduction.kind])


def _seat(hand: Hand, number: int) -> str:
    name = next((seat.name for seat in hand.seats if seat.seat == number), "")
    return " · ".join(filter(None, [seat_label(number), name]))


def _why(award: Award, runs: int) -> str:
    parts = [board_name(award.run) if runs > 1 else "", half_name(award.half) if award.half else "", award.hand]
    return sentence(" · ".join(filter(None, parts)))
