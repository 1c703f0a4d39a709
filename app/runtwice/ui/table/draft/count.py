"""Counting: each bet in turn, then each pot in the middle. The deductions are typed in the same way."""

from dataclasses import replace
from itertools import takewhile

from runtwice.core.money import Cents
from runtwice.core.problems import RunTwiceError
from runtwice.formats.input.amounts import read_amount
from runtwice.ui.table.draft.model import ChipCount, Draft, DraftField, Focus, SeatGroups, answer_with, open_field
from runtwice.ui.table.draft.players import is_all_in, levels, seats_from

LONGEST_TYPED = 20
COUNT_FIELDS = (DraftField.BET, DraftField.DEAD, DraftField.MIDDLE)


def count_so_far(draft: Draft) -> ChipCount:
    return draft.counting or draft.count or ChipCount()


def next_to_count(draft: Draft) -> Focus:
    uncounted = [seat for seat in draft.live if seat not in count_so_far(draft).bets]
    return Focus(DraftField.BET, uncounted[0]) if uncounted else Focus(DraftField.MIDDLE)


def go_on_counting(draft: Draft) -> Draft:
    return open_field(draft, *next_to_count(draft))


def count_again(draft: Draft) -> Draft:
    return go_on_counting(replace(draft, counting=ChipCount()))


def bet_of(draft: Draft, seat: int) -> Cents:
    """A seat's bet. Until it is typed, a caller has the biggest bet, and equal stacks have the same."""
    bets = count_so_far(draft).bets
    if seat in bets or seat not in draft.live:
        return bets.get(seat, 0)
    equal = next(equal for equal in draft.stacks if seat in equal)
    return max((bets.get(each, 0) for each in (equal if is_all_in(draft, seat) else draft.live)), default=0)


def take_bet(draft: Draft, seat: int, amount: Cents) -> Draft:
    return go_on_counting(set_amount(draft, Focus(DraftField.BET, seat), amount))


def count_pots_only(draft: Draft) -> Draft:
    """Goes on to the pots in the middle, where every bet has been pulled in."""
    return go_on_counting(replace(draft, counting=replace(count_so_far(draft), bets=dict.fromkeys(draft.live, 0))))


def pots_in_the_middle(draft: Draft, count: ChipCount) -> SeatGroups:
    """The seats of each pot in the middle. A seat that is all-in with nothing in front ends a pot."""
    groups = levels(draft, count)
    with_no_bet = len(list(takewhile(lambda equal: not count.bets.get(equal[0]), groups)))
    pots = [seats_from(groups, place) for place in range(min(with_no_bet + 1, len(groups)))]
    return tuple(seats for place, seats in enumerate(pots) if len(seats) > 1 or any(count.middle[place:]))


def take_pot(draft: Draft, place: int) -> Draft:
    """Accepts a pot's amount, and asks for the next. After the last pot, the count takes effect."""
    count = count_so_far(draft)
    if place + 1 < (pots := len(pots_in_the_middle(draft, count))):
        return open_field(draft, DraftField.MIDDLE, place + 1)
    if next_to_count(draft).field is DraftField.BET:
        return go_on_counting(draft)
    count = replace(count, middle=count.middle[:pots])
    counted = answer_with(draft, count=count, counting=None, counted_late=draft.kept.dealt)
    if draft.dropped and not any(count.middle):
        counted = replace(counted, dropped=0, rake=None, drop_seen=0)
    # A rake that was stated before the count may have left the pot since.
    return open_field(counted, DraftField.RAKE) if draft.rake and not draft.count else counted


def press(draft: Draft, focus: Focus, key: str) -> Draft:
    """Types a key of the pad. The first key replaces the amount that was there."""
    return _retyped(draft, focus, (draft.typed + key)[:LONGEST_TYPED])


def rub_out(draft: Draft, focus: Focus) -> Draft:
    return _retyped(draft, focus, draft.typed[:-1])


def typing_fault(typed: str) -> str:
    try:
        _read(typed)
    except RunTwiceError as error:
        return str(error)
    return ""


def _read(typed: str) -> Cents:
    return 0 if typed in ("", ".", ",") else read_amount(typed)


def _retyped(draft: Draft, focus: Focus, typed: str) -> Draft:
    return replace(set_amount(draft, focus, 0 if typing_fault(typed) else _read(typed)), typed=typed)


def set_amount(draft: Draft, focus: Focus, amount: Cents) -> Draft:
    draft, count = replace(draft, focus=focus, typed=""), count_so_far(draft)
    match focus:
        case (DraftField.BET, seat):
            return replace(draft, counting=replace(count, bets=count.bets | {seat: amount}))
        case (DraftField.DEAD, seat):
            return replace(draft, counting=replace(count, dead=count.dead | {seat: amount}))
        case (DraftField.MIDDLE, place):
            before = (*count.middle, *[0] * place)[:place]
            return replace(draft, counting=replace(count, middle=(*before, amount, *count.middle[place + 1 :])))
        case (DraftField.JACKPOT, _):
            return replace(draft, jackpot=amount)
        case (DraftField.RUN_FEE, _):
            return replace(draft, run_fee=amount)
        case (DraftField.TIME, _):
            return replace(draft, time=amount)
    return replace(draft, rake=amount)
