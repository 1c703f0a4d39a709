"""The list beside the table: the pots until they can be paid, and then what to push to whom."""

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
from runtwice.core.result import AnyPot, Award, Pot, Result, Share, UncountedPot, shares_by_seat
from runtwice.core.rule_settings import Topic
from runtwice.features.hands.explanation import (
    board_won_on,
    cutting_steps,
    dropped_in_words,
    share_name,
    shares_by_board,
)
from runtwice.features.hands.words import (
    PotSummary,
    PushSummary,
    deduction_summaries,
    incident_in_words,
    pot_summaries,
    return_summaries,
    total_summaries,
)
from runtwice.features.rules.words import rule_book
from runtwice.output.terms import deduction_name, dotted, half_name, run_name, seat_label
from runtwice.output.text import Tone
from runtwice.ui.table.steps.prompt import Command, Request
from runtwice.ui.table.steps.showdown import deal_run
from runtwice.ui.table.view.parts import ChipStack, CutPot, Heading, Line, ListItem, TextLine


def awards_in_order(result: Result | None) -> list[Award | Share]:
    return [award for pot in reversed(result.each_pot) for award in pot.awards] if result else []


def push_list(hand: Hand, result: Result, lit: int) -> Iterator[Line]:
    """The return, then the last side pot, and so down to the main pot. `lit` is the award whose cards light up."""
    if backs := return_summaries(hand, result):
        yield Heading(_("First: give back") if result.each_pot else _("Give back"))
        yield from (ListItem(back.to, back.why, back.amount, large=True) for back in backs)
    yield from _deductions(hand, result)
    if hand.dropped_board:
        yield TextLine(dropped_in_words(hand), Tone.WARN)
    place = 0
    for pot in (pot for pot in pot_summaries(hand, result) if pot.pushes):
        words = _("Then: {pot}") if place or result.returned else _("Push first: {pot}")
        words = words if len(result.each_pot) > 1 or result.returned else _("Push the {pot}")
        yield Heading(words.format(pot=pot.name), pot.amount if result.counted else "")
        pushes = list(_pushes(hand, pot, place, lit))
        if isinstance(pot.pot, UncountedPot) and len(pushes) > 1:
            yield from _cuts(hand, pot.pot)
            # The picture says it all, unless a seat gets several stacks or there are cards to light.
            pushes = pushes if len(pushes) < len(pot.pushes) or any(push.action for push in pushes) else []
        yield from pushes
        place += len(pot.pushes)
    yield from (TextLine(warning.message, Tone.WARN) for warning in result.warnings)


def _pushes(hand: Hand, pot: PotSummary, first: int, lit: int) -> Iterator[ListItem]:
    """One line for each seat that wins in a pot, however many boards and halves it won."""
    by_seat: dict[str, dict[int, PushSummary]] = {}
    for place, push in enumerate(pot.pushes, first):
        by_seat.setdefault(push.to, {})[place] = push
    for to, own in by_seat.items():
        awards = [push.award for push in own.values() if push.award]
        shown = [place for place, push in own.items() if push.award and push.award.cards]
        # A second tap lights the seat's next board.
        light = Request(Command.LIGHT, next((place for place in shown if place > lit), shown[0])) if shown else None
        why = _("Scoop") if len(by_seat) == 1 else _boards_won(hand, awards)
        why = own[min(own)].why if len(own) == 1 else why
        yield ListItem(to, why, _amount(hand, pot.pot, awards), light, lit in shown, large=True)


def _boards_won(hand: Hand, awards: Sequence[Award | Share]) -> str:
    """As in `Board 1 high; Board 2`. Naming the hands too would make the line shrink the amount beside it."""

    def won(award: Award | Share) -> str:
        board = run_name(hand, award.run) if hand.runs[1:] and board_won_on(hand, award) else ""
        return sentence(f"{board} {half_name(award.half) if award.half else ''}".strip())

    return "; ".join(map(won, awards))


def _amount(hand: Hand, pot: AnyPot, awards: Sequence[Award | Share]) -> str:
    if isinstance(pot, Pot):
        return hand.money(sum(award.amount for award in awards if isinstance(award, Award)))
    return sentence(share_name(shares_by_seat(pot)[awards[0].seat]))


def _cuts(hand: Hand, pot: UncountedPot) -> Iterator[Line]:
    steps = list(cutting_steps(hand, pot))
    yield from (TextLine(step, key=str(number) if steps[1:] else "") for number, step in enumerate(steps, 1))
    boards = shares_by_board(hand, pot)
    first = pot.awards[0]
    # Between tied seats, it goes by the button, which the dealer can see and we may not know.
    odd_chip = hand.button or sum(won.half is first.half for won in boards[first.run]) == 1

    def stack(won: Share) -> ChipStack:
        why = dotted(run_name(hand, won.run) if len(boards) > 1 else "", half_name(won.half) if won.half else "")
        return ChipStack(seat_label(won.seat), sentence(why), won.share, bool(odd_chip) and won is first)

    yield CutPot(tuple(map(stack, pot.awards)))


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


def totals(hand: Hand, result: Result) -> tuple[ListItem, ...]:
    return tuple(ListItem(total.to, total.why, total.amount) for total in total_summaries(hand, result).values())


def first_steps() -> Iterator[Line]:
    steps = (
        _("Tap the seats, the shortest all-in first, and then the street."),
        _("Ask the players."),
        _("Deal, and tap each winner."),
        _("Push as this list says, and record the hand."),
    )
    yield Heading(_("Running it twice"))
    yield from (TextLine(words, key=str(number)) for number, words in enumerate(steps, 1))


def pot_list(hand: Hand, result: Result) -> Iterator[Line]:
    yield Heading(_("On the table"), "" if result.counted else _("Not counted"))
    for seat, amount in result.returned.items():
        yield ListItem(_("Back to seat {seat}").format(seat=seat), _("Nobody matched it"), hand.money(amount))
    for pot in pot_summaries(hand, result):
        everyone = len(pot.pot.seats) == len(hand.live) > 4
        seats = _("Every live seat") if everyone else pot.seats
        yield ListItem(sentence(pot.name), seats, pot.amount if result.counted else "")
    yield from _deductions(hand, result)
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
            yield TextLine(
                _("Take the {kind} first: {schedule}").format(kind=deduction_name(kind), schedule=words), Tone.WARN
            )
