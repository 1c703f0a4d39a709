"""The first questions: who is in, and on which street. Neither needs an amount."""

from functools import partial

from runtwice.core.games import Street
from runtwice.core.hand import Hand
from runtwice.core.language import _, listed, ngettext, seats_named, sentence
from runtwice.output.terms import seat_label, street_name
from runtwice.output.text import Tone
from runtwice.ui.table.draft import stacks
from runtwice.ui.table.draft.cards import muck
from runtwice.ui.table.draft.editing import answer_with, open_field
from runtwice.ui.table.draft.evaluation import Evaluation
from runtwice.ui.table.draft.model import Draft, DraftField
from runtwice.ui.table.steps.prompt import Choice, ChoiceRow, Command, Prompt, Request, back


def understood(now: Evaluation) -> str:
    """`Seat 3 is all-in, and seat 7 called.`"""
    draft, hand = now.draft, now.hand
    all_in = [equal for equal in stacks.levels(draft, draft.count) if hand.seat(equal[0]).all_in]
    parts = [_all_in(equal, more=place > 0) for place, equal in enumerate(all_in)]
    if callers := [seat.seat for seat in hand.live if not seat.all_in]:
        parts.append((_("{seats} called") if all_in else _("{seats} have chips")).format(seats=seats_named(callers)))
    return sentence(_("{}, and {}").format(", ".join(parts[:-1]), parts[-1]) if parts[1:] else listed(parts)) + "."


def _all_in(equal: tuple[int, ...], *, more: bool) -> str:
    if more:
        words = ngettext("{seats} is all-in for more", "{seats} are all-in for more, equally", len(equal))
    else:
        words = ngettext("{seats} is all-in", "{seats} are all-in for the same", len(equal))
    return words.format(seats=seats_named(equal))


def ask_seats(now: Evaluation) -> Prompt:
    """The street is asked last, so that choosing it also says that every seat is in."""
    draft = now.draft
    if not draft.live:
        question, hint = _("Tap the shortest all-in seat"), _("Or type its number. No count is needed.")
        return Prompt(question, hint, rows=(_streets(draft, False),), missing=_("Tap the seats that are in the hand."))
    last, ready = draft.live[-1], len(draft.live) > 1
    # The last seat is taken to have called, so only the one before it can need saying.
    before = _has_chips(now.hand, draft.live[-2], named=True) if ready else Choice("has-chips", _("Has chips"), None)
    others = _same_stack(draft, last), before, _double(draft, ready)
    return Prompt(
        _("Tap the next seat, or the street") if ready else _("Tap the next seat in the hand"),
        _("The street is the last one dealt before the all-in.") if ready else _("Go from the shortest stack up."),
        rows=(_streets(draft, ready), others),
        missing=understood(now),
    )


def ask_seat(now: Evaluation, number: int) -> Prompt:
    draft, seat = now.draft, now.hand.seat(number)
    all_in = partial(stacks.set_all_in, seat=number, all_in=True)
    shorter = partial(stacks.make_shorter, seat=number) if draft.stacks[0] != (number,) and not draft.count else None
    mucking = partial(muck, seat=number, mucked=not seat.mucked) if now.slots and not seat.cards else None
    state = (
        Choice("all-in", _("All-in"), all_in, ("a",), chosen=seat.all_in),
        _has_chips(now.hand, number),
        Choice("mucked", _("Mucked"), mucking, ("-",), chosen=seat.mucked),
    )
    stack = (
        Choice("shorter", _("Shorter stack"), shorter, ("s",)),
        _same_stack(draft, number),
        Choice("amount", _("Amount"), partial(open_field, field=DraftField.BET, number=number), ("i",)),
        Choice("name", _("Name"), Request(Command.NAME, number), ("n",)),
    )
    remove = Choice("remove", _("Not in the hand"), partial(stacks.remove_seat, seat=number), ("Delete",))
    hint = _("A tabled hand speaks, so it cannot be mucked.") if seat.cards else understood(now)
    return Prompt(seat_label(number), hint, rows=(state, stack), aside=(remove, back()), seats=(number,))


def _same_stack(draft: Draft, seat: int) -> Choice:
    place = draft.live.index(seat)
    if not place or draft.count:
        return Choice("same-stack", _("Same stack"), None, ("=", "+"))
    before = draft.live[place - 1]
    label, equal = (
        _("Same stack as seat {seat}").format(seat=before),
        any({seat, before} <= set(s) for s in draft.stacks),
    )
    return Choice("same-stack", label, partial(stacks.same_as_before, seat=seat), ("=", "+"), chosen=equal)


def _has_chips(hand: Hand, seat: int, *, named: bool = False) -> Choice:
    label, chosen = _("Seat {seat} has chips") if named else _("Has chips"), not hand.seat(seat).all_in
    action = partial(stacks.set_all_in, seat=seat, all_in=named and chosen)
    return Choice("has-chips", label.format(seat=seat), action, ("c",), chosen=chosen)


def ask_street(now: Evaluation) -> Prompt:
    draft = now.draft
    if draft.double_board and now.hand.table_rules.double_board_runs != 1:  # it can be run again, so the street matters
        single = Choice(
            "double-board", _("Double-board bomb pot"), partial(answer_with, double_board=False), ("b",), chosen=True
        )
        rows = _streets(draft, True, double_board=True), (single,)
    else:
        rows = _streets(draft, True), (_double(draft, True),)
    return Prompt(
        _("On which street did the betting close?"),
        rows=rows,
        aside=(back(),) if draft.focus else (),
        missing=understood(now),
    )


def _streets(draft: Draft, ready: bool, *, double_board: bool = False) -> ChoiceRow:
    return tuple(
        Choice(
            str(street),
            street_name(street),
            partial(answer_with, street=street, double_board=double_board) if ready else None,
            (key,),
            Tone.ASKING,
            chosen=draft.street is street,
        )
        for street, key in zip(Street, "pftv", strict=True)
    )


def _double(draft: Draft, ready: bool) -> Choice:
    action = partial(answer_with, street=None, double_board=True) if ready else None
    return Choice("double-board", _("Double-board bomb pot"), action, ("b",), chosen=draft.double_board)
