"""From a draft to a `Hand`, one layer at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from runtwice.core.cards import Card
from runtwice.core.hand import Deduction, DeductionKind, Hand, MiddlePot, Run, Seat
from runtwice.ui.felt.slots import Slot
from runtwice.ui.table.draft.count import pots_in_the_middle
from runtwice.ui.table.draft.model import ChipCount, Draft
from runtwice.ui.table.draft.stacks import is_all_in, levels, seats_from


def seated_hand(draft: Draft) -> Hand:
    """The table's set-up with the seats and their money, before anyone is asked anything."""
    seats, middle, binding = _seats(draft), _middle(draft), draft.kept.binding
    by_eye = draft.setup.hand.min_pot if draft.big_enough else 0
    return replace(
        draft.setup.hand,
        id=draft.id,
        played_at=draft.began,
        dealer=draft.dealer,
        note=draft.note,
        seats=seats,
        middle=middle,
        pot_at_least=max(binding.pot_at_least if binding else 0, by_eye),
        deductions=(Deduction(draft.dropped, taken=True),) if draft.dropped and middle else (),
        street=None if draft.double_board else draft.street,
        double_board=draft.double_board,
        dealt_in=draft.dealt_in and max(draft.dealt_in, len(seats)),
        button=draft.button,
        action_pending=draft.action_pending,
        check_down=draft.check_down,
    )


def _seats(draft: Draft) -> tuple[Seat, ...]:
    count, live, names = draft.count or ChipCount(), draft.live, {**draft.setup.names, **draft.names}
    paid_in = {seat for amounts in (count.bets, count.dead) for seat in amounts if amounts[seat]}
    return tuple(
        Seat(
            seat,
            names.get(seat, ""),
            count.bets.get(seat, 0),
            count.dead.get(seat, 0),
            all_in=seat in live and is_all_in(draft, seat, draft.count),
            folded=seat not in live,
            mucked=seat in draft.mucked,
        )
        for seat in sorted({*live, *paid_in})
    )


def _middle(draft: Draft) -> tuple[MiddlePot, ...]:
    if count := draft.count:
        counted = enumerate(zip(count.middle, pots_in_the_middle(draft, count), strict=False))
        return tuple(MiddlePot(amount, seats if place else None) for place, (amount, seats) in counted if amount)
    groups = levels(draft)
    sides = (seats_from(groups, place) for place in range(1, len(groups)))
    return (MiddlePot(), *(MiddlePot(None, seats) for seats in sides if len(seats) > 1)) if groups else ()


def deductions_of(draft: Draft, hand: Hand, suggested: Sequence[Deduction]) -> tuple[Deduction, ...]:
    rake = suggested if draft.rake is None else (Deduction(draft.rake),)
    fees = Deduction(draft.jackpot, DeductionKind.JACKPOT), Deduction(draft.time, DeductionKind.TIME)
    return tuple(each for each in (*hand.deductions, *rake, *fees) if each.amount)


def approved_terms(hand: Hand) -> str:
    """All that an approval rests on, which the amounts are not. If this changes, the approval is withdrawn."""
    facts = hand.street, hand.double_board, hand.dealt_in, hand.action_pending, hand.check_down
    return repr(([seat.seat for seat in hand.live], hand.agreement, len(hand.runs), hand.game, hand.blinds, facts))


def with_cards(hand: Hand, slots: Sequence[Slot], cards: Mapping[Slot, Card], *, partly: bool = False) -> Hand:
    """A hand or a board that is only partly entered is left out, unless the hand is wanted as it stands."""

    def cards_of(seat: int, run: int) -> tuple[Card, ...]:
        own = [slot for slot in slots if (slot.seat, slot.run) == (seat, run)]
        found = tuple(cards[slot] for slot in own if slot in cards)
        return found if partly or len(found) == len(own) else ()

    if not cards:
        return hand
    return replace(
        hand,
        board=cards_of(0, 0),
        seats=tuple(replace(seat, cards=cards_of(seat.seat, 0)) for seat in hand.seats),
        runs=tuple(Run(cards_of(0, number), run.high, run.low) for number, run in enumerate(hand.runs, 1)),
    )
