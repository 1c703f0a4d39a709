"""From a draft to a `Hand`, one layer at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from runtwice.core.cards import Card
from runtwice.core.drop import run_fee
from runtwice.core.hand import Deduction, DeductionKind, Hand, MiddlePot, Run, Seat
from runtwice.core.money import Cents
from runtwice.ui.felt.slots import Slot, shared_rows
from runtwice.ui.table.draft.count import pots_in_the_middle
from runtwice.ui.table.draft.model import ChipCount, Draft
from runtwice.ui.table.draft.stacks import is_all_in, levels, seats_from


def seated_hand(draft: Draft) -> Hand:
    """The table's set-up with the seats and their money, before anyone is asked anything."""
    seats, middle, binding = _seats(draft), _middle(draft), draft.kept.binding
    by_eye = draft.setup.hand.min_pot if draft.big_enough else 0
    return replace(
        draft.setup.hand,
        unit=draft.setup.hand.table_rules.unit or draft.setup.hand.unit,  # the room's rule outweighs the set-up
        id=draft.id,
        played_at=draft.began,
        dealer=draft.dealer,
        note=draft.note,
        seats=seats,
        middle=middle,
        pot_at_least=max(binding.pot_at_least if binding else 0, by_eye),
        deductions=(Deduction(draft.dropped, taken=True),) if draft.dropped and middle else (),
        street=draft.street,
        incidents=draft.incidents,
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


def deductions_of(draft: Draft, hand: Hand, suggested: Sequence[Deduction], repeats: int) -> tuple[Deduction, ...]:
    """Whatever the dealer has not typed is as the rule set suggests."""

    def of_kind(kind: DeductionKind, typed: Cents | None) -> list[Deduction]:
        return [each for each in suggested if each.kind is kind] if typed is None else [Deduction(typed, kind)]

    rake = [*hand.deductions, *of_kind(DeductionKind.RAKE, draft.rake)]
    fee = run_fee(hand, rake) * (repeats - 1) if draft.run_fee is None else draft.run_fee
    rest = *of_kind(DeductionKind.JACKPOT, draft.jackpot), Deduction(fee, DeductionKind.RUN_FEE)
    return tuple(each for each in (*rake, *rest, Deduction(draft.time, DeductionKind.TIME)) if each.amount)


def approved_terms(hand: Hand) -> str:
    """All that an approval rests on, which the amounts are not. If this changes, the approval is withdrawn."""
    facts = hand.street, hand.double_board, hand.dealt_in, hand.action_pending, hand.check_down
    return repr(([seat.seat for seat in hand.live], hand.agreement, len(hand.runs), hand.game, hand.blinds, facts))


def with_cards(hand: Hand, slots: Sequence[Slot], cards: Mapping[Slot, Card], *, partly: bool = False) -> Hand:
    """A hand or a board that is only partly entered is left out, unless the hand is wanted as it stands."""

    def cards_of(seat: int, run: int, *, out: bool = False) -> tuple[Card, ...]:
        own = [slot for slot in slots if (slot.seat, slot.run) == (seat, run)]
        own = own if seat else [slot for slot in own if (slot.place < hand.closed_on.cards_out) == out]
        found = tuple(cards[slot] for slot in own if slot in cards)
        return found if partly or len(found) == len(own) else ()

    if not cards:
        return hand
    shared = tuple(cards_of(0, row, out=True) for row in shared_rows(hand))
    return replace(
        hand,
        board=() if hand.double_board else shared[0],
        boards=shared if hand.double_board and (any if partly else all)(shared) else (),
        seats=tuple(replace(seat, cards=cards_of(seat.seat, 0)) for seat in hand.seats),
        runs=tuple(Run(cards_of(0, number), run.high, run.low) for number, run in enumerate(hand.runs, 1)),
    )
