"""From a draft to a `Hand`, one layer at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from runtwice.core.cards import Card
from runtwice.core.deductions import suggested_rake
from runtwice.core.hand import Deduction, DeductionKind, Hand, Run
from runtwice.core.result import Pot
from runtwice.ui.felt.slots import Slot
from runtwice.ui.table.draft.model import Draft
from runtwice.ui.table.draft.money import middle_pots


def counted_hand(draft: Draft) -> Hand:
    """The table's set-up with the money, before anyone is asked anything."""
    middle = middle_pots(draft)
    return replace(
        draft.setup.hand,
        id=draft.id,
        played_at=draft.began,
        dealer=draft.dealer,
        note=draft.note,
        seats=draft.seats,
        middle=middle,
        deductions=(Deduction(draft.dropped, taken=True),) if draft.dropped and middle else (),
        street=None if draft.double_board else draft.street,
        double_board=draft.double_board,
        dealt_in=draft.dealt_in and max(draft.dealt_in, len(draft.seats)),
        button=draft.button,
        action_pending=draft.action_pending,
        check_down=draft.check_down,
    )


def deductions_of(draft: Draft, hand: Hand, pots: Sequence[Pot]) -> tuple[Deduction, ...]:
    rake = suggested_rake(hand, pots) if draft.rake is None else (Deduction(draft.rake),)
    fees = Deduction(draft.jackpot, DeductionKind.JACKPOT), Deduction(draft.time, DeductionKind.TIME)
    return tuple(each for each in (*hand.deductions, *rake, *fees) if each.amount)


def approved_terms(hand: Hand) -> str:
    """All that an approval rests on. If this changes, the approval is withdrawn."""
    money = [(seat.seat, seat.put_in, seat.dead, seat.all_in, seat.folded) for seat in hand.seats]
    facts = hand.street, hand.double_board, hand.dealt_in, hand.action_pending, hand.check_down, hand.blinds
    return repr((money, hand.middle, hand.deductions, hand.agreement, len(hand.runs), facts))


def with_cards(hand: Hand, slots: Sequence[Slot], cards: Mapping[Slot, Card], *, partly: bool = False) -> Hand:
    """A hand or a board that is only partly entered is left out, unless the hand is wanted as it stands."""

    def cards_of(seat: int, run: int) -> tuple[Card, ...]:
        own = [slot for slot in slots if (slot.seat, slot.run) == (seat, run)]
        found = tuple(cards[slot] for slot in own if slot in cards)
        return found if partly or len(found) == len(own) else ()

    return replace(
        hand,
        board=cards_of(0, 0),
        seats=tuple(replace(seat, cards=cards_of(seat.seat, 0)) for seat in hand.seats),
        runs=tuple(Run(cards_of(0, number), run.high, run.low) for number, run in enumerate(hand.runs, 1)),
    )
