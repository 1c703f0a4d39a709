"""Entering the cards, or declaring the winners: the last side pot first."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from runtwice.core.awards import Showdown
from runtwice.core.cards import Card
from runtwice.core.games import FULL_BOARD
from runtwice.core.hand import Hand, Order, Run
from runtwice.core.language import _
from runtwice.core.result import AnyPot, Half
from runtwice.ui.felt.model import Slot
from runtwice.ui.table.draft.model import DeclaredWinners, Draft, answer_with, close


def next_empty(draft: Draft, slots: Sequence[Slot], after: Slot | None = None) -> Slot | None:
    start = slots.index(after) if after in slots else 0
    filled = dict(draft.cards)
    return next((slot for slot in (*slots[start:], *slots[:start]) if slot not in filled), None)


def point_at(draft: Draft, slot: Slot) -> Draft:
    return replace(close(draft), cursor=slot)


def point_at_seat(draft: Draft, slots: Sequence[Slot], seat: int) -> Draft:
    """Moves the cursor to a seat's first missing card. A second tap moves it on to the next card."""
    own = [slot for slot in slots if slot.seat == seat]
    if draft.cursor in own:
        return point_at(draft, own[(own.index(draft.cursor) + 1) % len(own)])
    return point_at(draft, next_empty(draft, own) or own[0])


def place(draft: Draft, slots: Sequence[Slot], slot: Slot, card: Card) -> Draft:
    if card not in draft.setup.hand.game.deck:
        return replace(draft, rank="", notice=_("A short deck has no {card}.").format(card=card))
    if any(held == card and where != slot and where in slots for where, held in draft.cards):
        return replace(draft, rank="", notice=_("{card} is already on the table.").format(card=card))
    # The card may linger in a slot that has gone, such as a third board's.
    others = [(where, held) for where, held in draft.cards if where != slot and held != card]
    draft = replace(draft, cards=(*others, (slot, card)), rank="")
    return replace(draft, cursor=next_empty(draft, slots, slot))


def take_back(draft: Draft, slots: Sequence[Slot], slot: Slot) -> Draft:
    """Rubs out a half-typed card, else this one, else the one before."""
    if draft.rank:
        return replace(draft, rank="")
    if slot not in dict(draft.cards):
        slot = slots[max(0, slots.index(slot) - 1)]
    return replace(draft, cards=tuple(each for each in draft.cards if each[0] != slot), cursor=slot)


def muck(draft: Draft, seat: int, mucked: bool) -> Draft:
    others = tuple(each for each in draft.mucked if each != seat)
    return answer_with(draft, mucked=(*others, seat) if mucked else others)


def declare_instead(draft: Draft) -> Draft:
    """Switches to naming the winners. Cards that were entered stay, and the winners are checked against them."""
    return answer_with(draft, declaring=True, calls=(), lowest_river=None)


def enter_cards_instead(draft: Draft) -> Draft:
    return answer_with(draft, declaring=False, calls=(), lowest_river=None)


class WinnerWanted(NamedTuple):
    """A winner that the dealer has still to name."""

    pot: int
    call: DeclaredWinners
    holders: tuple[int, ...]  # they won the pot after this one, so they stand or fall together

    @property
    def turn(self) -> tuple[int, int, bool]:
        return -self.pot, self.call.run, self.call.half is Half.LOW


# The answers that decide each pot, by the pot's number.
Deciding: TypeAlias = list[tuple[int, DeclaredWinners]]


def declared_run(
    draft: Draft, hand: Hand, run: int, pots: Sequence[AnyPot], deciding: Deciding
) -> tuple[Run, WinnerWanted | None]:
    """What has been declared for one board, and the first thing that is still to ask. It adds to `deciding`."""
    boards = hand.full_boards if hand.best_hand_wins else [hand.full_boards[run - 1]]
    tabled = [seat.seat for seat in hand.live if seat.cards and all(len(board) == FULL_BOARD for board in boards)]
    groups = {}
    for pot in reversed(pots):
        standing = tuple(seat for seat in pot.seats if seat not in draft.mucked)
        # Cards speak wherever they are all there, which they never are once everybody has mucked.
        if len(standing or pot.seats) > 1 and not (standing and set(standing) <= set(tabled)):
            groups[pot.number] = standing or pot.seats
    high, wanted = _order(draft, run, Half.HIGH, groups, deciding)
    shown = {pot: seats for pot, seats in groups.items() if seats[0] not in draft.mucked}
    if not hand.game.is_hilo or not shown:
        return replace(hand.runs[run - 1], high=high), wanted
    low, low_wanted = _order(draft, run, Half.LOW, shown, deciding)
    wanted = min(filter(None, (wanted, low_wanted)), key=lambda each: each.turn, default=None)
    named = {seat for tied in low for seat in tied}
    low += tuple(tuple(tied) for tied in Showdown(hand, run).tabled_lows if named.isdisjoint(tied))
    return replace(hand.runs[run - 1], high=high, low=None if low_wanted else low), wanted


def _order(
    draft: Draft, run: int, half: Half, groups: dict[int, tuple[int, ...]], deciding: Deciding
) -> tuple[Order, WinnerWanted | None]:
    """Ranks the winners of one half of a board, best first, as far as the dealer has named them."""
    calls = [call for call in draft.calls if (call.run, call.half) == (run, half)]
    order: Order = ()
    beaten: set[int] = set()
    for pot, seats in groups.items():
        among = tuple(seat for seat in seats if seat not in beaten)
        holders = tuple(seat for seat in (order[0] if order else ()) if seat in among)
        if among == holders or not among:
            continue
        if (told := _called(calls, among)) is None:
            return order, WinnerWanted(pot, DeclaredWinners(run, half, among), holders)
        deciding.append((pot, told))
        winners = tuple(seat for seat in told.winners if seat in among)
        if set(winners) & set(holders):
            winners, order = tuple(sorted({*winners, *holders})), order[1:]
        order = (winners, *order) if winners else order
        beaten |= set(among) - set(winners)
    return order, None


def _called(calls: Sequence[DeclaredWinners], among: tuple[int, ...]) -> DeclaredWinners | None:
    """An earlier answer, about the same seats or more of them, that tells who wins among these."""
    for call in calls:
        if set(among) <= set(call.among) and (set(among) & set(call.winners) or not call.winners):
            return call
    return None


def call(draft: Draft, question: DeclaredWinners, winners: Sequence[int]) -> Draft:
    return answer_with(draft, calls=(*draft.calls, question._replace(winners=tuple(sorted(winners)))))


def call_every_board(draft: Draft, hand: Hand, winners: Mapping[int, int]) -> Draft:
    """Names one of two seats on each board at once. In hi-lo, it has the best high and the best low."""
    both, halves = tuple(seat.seat for seat in hand.live), Half if hand.game.is_hilo else [Half.HIGH]
    calls = (DeclaredWinners(run, half, both, (seat,)) for run, seat in winners.items() for half in halves)
    return answer_with(draft, calls=tuple(calls))


def take_back_calls(draft: Draft, calls: Collection[DeclaredWinners]) -> Draft:
    return answer_with(draft, calls=tuple(each for each in draft.calls if each not in calls))


def pick(draft: Draft, question: DeclaredWinners, seat: int) -> Draft:
    """Names a seat as the winner. While a tie is being entered, it adds the seat or takes it out."""
    if draft.tie is None:
        return call(draft, question, [seat])
    return replace(draft, tie=tuple(sorted(set(draft.tie) ^ {seat})))
