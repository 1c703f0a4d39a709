"""Entering who is in the hand, and the amounts. Each function takes a draft and gives the next."""

from dataclasses import replace
from typing import Any

from runtwice.core.hand import MiddlePot, Seat
from runtwice.core.money import Cents
from runtwice.core.problems import RunTwiceError
from runtwice.formats.input.amounts import read_amount
from runtwice.ui.table.draft.model import Draft, DraftField, Focus

LONGEST_TYPED = 20


def close(draft: Draft) -> Draft:
    """Back to the next question. A seat or a pot that was opened and left empty goes away again."""
    if draft.focus and draft.focus.field is DraftField.SEAT and draft.focus.number in draft.unasked:
        seat = draft.seat(draft.focus.number)
        if seat and not seat.put_in and not seat.dead:
            draft = _without(draft, seat.seat)
    if not all(draft.middle):
        draft = replace(draft, middle=tuple(filter(None, draft.middle)), reach=())
    if draft.dropped and not draft.middle:
        draft = replace(draft, dropped=0, rake=None, rake_seen=0)
    return replace(draft, focus=None, typed="", cursor=None, rank="", tie=None)


def open_field(draft: Draft, field: DraftField, number: int = 0) -> Draft:
    return replace(close(draft), focus=Focus(field, number))


def answer_with(draft: Draft, **facts: Any) -> Draft:
    return replace(close(draft), **facts)


def open_seat(draft: Draft, number: int) -> Draft:
    draft = open_field(draft, DraftField.SEAT, number)
    if draft.seat(number):
        return draft
    seat = Seat(number, draft.setup.names.get(number, ""))
    seats = sorted((*draft.seats, seat), key=lambda each: each.seat)
    return replace(draft, seats=tuple(seats), unasked=(*draft.unasked, number))


def change_seat(draft: Draft, number: int, **changes: Any) -> Draft:
    return replace(draft, seats=tuple(replace(s, **changes) if s.seat == number else s for s in draft.seats))


def set_status(draft: Draft, number: int, *, all_in: bool = False, folded: bool = False) -> Draft:
    draft = change_seat(draft, number, all_in=all_in, folded=folded, **({"mucked": False} if folded else {}))
    return close(replace(draft, unasked=tuple(seat for seat in draft.unasked if seat != number)))


def remove_seat(draft: Draft, number: int) -> Draft:
    return close(_without(draft, number))


def _without(draft: Draft, number: int) -> Draft:
    return replace(
        draft,
        seats=tuple(seat for seat in draft.seats if seat.seat != number),
        unasked=tuple(seat for seat in draft.unasked if seat != number),
        reach=tuple(each for each in draft.reach if each[0] != number),
        cards=tuple(each for each in draft.cards if each[0].seat != number),
    )


def press(draft: Draft, focus: Focus, key: str) -> Draft:
    """The first key replaces what was there."""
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
    draft = replace(draft, focus=focus, typed="")
    match focus:
        case (DraftField.SEAT, seat):
            return change_seat(draft, seat, put_in=amount)
        case (DraftField.DEAD, seat):
            return change_seat(draft, seat, dead=amount)
        case (DraftField.MIDDLE, place):
            middle = (*draft.middle[:place], amount, *draft.middle[place + 1 :])
            return replace(draft, middle=middle, reach=draft.reach if len(middle) == len(draft.middle) else ())
        case (DraftField.JACKPOT, _):
            return replace(draft, jackpot=amount)
        case (DraftField.TIME, _):
            return replace(draft, time=amount)
    return replace(draft, rake=amount)


def bare_all_ins(draft: Draft) -> list[int]:
    """Seats that went all-in on an earlier street. Their chips are in the middle, so they may not be in all of it."""
    return [seat.seat for seat in draft.seats if seat.all_in and not seat.put_in]


def set_reach(draft: Draft, seat: int, pots: int) -> Draft:
    return replace(draft, reach=tuple((dict(draft.reach) | {seat: pots}).items()))


def middle_pots(draft: Draft) -> tuple[MiddlePot, ...]:
    reach = {seat: pots for seat, pots in draft.reach if seat in bare_all_ins(draft)}
    live = [seat.seat for seat in draft.seats if not seat.folded]
    return tuple(
        MiddlePot(amount, tuple(seat for seat in live if reach.get(seat, place + 1) > place) if place else None)
        for place, amount in enumerate(draft.middle)
        if amount
    )
