"""Entering cards: where each goes, and which comes next."""

from collections.abc import Sequence
from dataclasses import replace

from runtwice.core.cards import Card
from runtwice.core.language import _
from runtwice.ui.felt.slots import Slot
from runtwice.ui.table.draft.editing import answer_with, close
from runtwice.ui.table.draft.model import Draft


def next_empty(draft: Draft, slots: Sequence[Slot], after: Slot | None = None) -> Slot | None:
    start = slots.index(after) if after in slots else 0
    filled = dict(draft.cards)
    return next((slot for slot in (*slots[start:], *slots[:start]) if slot not in filled), None)


def point_at(draft: Draft, slot: Slot) -> Draft:
    return replace(close(draft), cursor=slot)


def point_at_seat(draft: Draft, slots: Sequence[Slot], seat: int) -> Draft:
    """A second tap moves on to the seat's next card."""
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
    """The cards that were entered stay, and the winners are checked against them."""
    return answer_with(draft, declaring=True, calls=())


def enter_cards_instead(draft: Draft) -> Draft:
    return answer_with(draft, declaring=False, calls=())
