"""Who is in the hand. The order of the stacks says who is all-in and who is in which pot, with no amounts."""

from dataclasses import replace
from itertools import groupby

from runtwice.ui.table.draft.editing import answer_with, close, open_field
from runtwice.ui.table.draft.model import ChipCount, Draft, DraftField, SeatGroups


def tap_seat(draft: Draft, seat: int) -> Draft:
    """A new seat has the biggest stack so far. One that is in the hand opens, to be changed."""
    if seat in draft.live:
        return open_field(draft, DraftField.SEAT, seat)
    return _reseated(draft, (*draft.stacks, (seat,)))


def same_as_before(draft: Draft, seat: int) -> Draft:
    """Joins a seat to the stack before it, or parts the two again."""
    place = next(place for place, equal in enumerate(draft.stacks) if seat in equal)
    before, own, after = draft.stacks[:place], draft.stacks[place], draft.stacks[place + 1 :]
    if at := own.index(seat):
        return answer_with(draft, stacks=(*before, own[:at], own[at:], *after))
    return answer_with(draft, stacks=(*before[:-1], before[-1] + own, *after))


def make_shorter(draft: Draft, seat: int) -> Draft:
    """It was tapped out of turn, so it moves ahead of the stack before it."""
    place = next(place for place, equal in enumerate(draft.stacks) if seat in equal)
    rest = _without(draft.stacks, seat)
    place = place if len(draft.stacks[place]) > 1 else place - 1
    return answer_with(draft, stacks=(*rest[:place], (seat,), *rest[place:]))


def set_all_in(draft: Draft, seat: int, all_in: bool) -> Draft:
    return answer_with(draft, all_in=draft.all_in | {seat: all_in})


def remove_seat(draft: Draft, seat: int) -> Draft:
    draft = _reseated(draft, _without(draft.stacks, seat))
    if count := draft.counting:
        bets, dead = ({each: cents for each, cents in of.items() if each != seat} for of in (count.bets, count.dead))
        draft = replace(draft, counting=ChipCount(bets, dead, count.middle))
    return replace(
        draft,
        all_in={each: said for each, said in draft.all_in.items() if each != seat},
        cards=tuple(each for each in draft.cards if each[0].seat != seat),
        mucked=tuple(each for each in draft.mucked if each != seat),
    )


def _without(stacks: SeatGroups, seat: int) -> SeatGroups:
    return tuple(filter(None, (tuple(each for each in equal if each != seat) for equal in stacks)))


def _reseated(draft: Draft, stacks: SeatGroups) -> Draft:
    """The count was of other seats, so it waits to be gone through again."""
    return replace(close(draft), stacks=stacks, count=None, counting=draft.counting or draft.count)


def is_all_in(draft: Draft, seat: int, count: ChipCount | None = None) -> bool:
    """The last seat tapped covers the others and called, unless a count shows that it could not."""
    if seat in draft.all_in:
        return draft.all_in[seat]
    if len(draft.stacks) == 1 or draft.stacks[-1] != (seat,):
        return True
    return count is not None and count.bets.get(seat, 0) < max(count.bets.values(), default=0)


def levels(draft: Draft, count: ChipCount | None = None) -> SeatGroups:
    """The live seats by how much they can win, least first. Bets that were counted overrule the order of tapping."""
    places = {seat: place for place, equal in enumerate(draft.stacks) for seat in equal}

    def depth(seat: int) -> tuple[int, int]:
        bet = count.bets.get(seat, 0) if count else 0
        return bet, len(places) if not is_all_in(draft, seat, count) else 0 if bet else places[seat]

    return tuple(tuple(equal) for _depth, equal in groupby(sorted(draft.live, key=depth), depth))


def seats_from(groups: SeatGroups, place: int) -> tuple[int, ...]:
    """Those in the pot at this place: all but the stacks that ran out in an earlier one."""
    return tuple(sorted(seat for equal in groups[place:] for seat in equal))
