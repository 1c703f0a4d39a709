"""What to burn and deal next, and on which row."""

from runtwice.core.games import FULL_BOARD, Street
from runtwice.core.hand import Hand
from runtwice.core.language import _, seats_named, sentence
from runtwice.output.terms import board_name, run_name, street_name
from runtwice.ui.felt.slots import Slot, street_of

_FLOP = Street.FLOP.cards_out


def deal_card(hand: Hand, slot: Slot, boards: int) -> tuple[str, str]:
    """The order for one card of a run, and where it goes."""
    if 0 < slot.place < _FLOP:
        order = _("flop card {place} of 3").format(place=slot.place + 1)
    else:
        order = _("burn one, deal the {street}").format(street=_street_of(slot.place))
    if hand.double_board:  # one burn serves both, so the order for a single board would mislead
        return _("{board}: card {place} of 5").format(board=run_name(hand, slot.run), place=slot.place + 1), ""
    if boards == 1:
        return sentence(order), ""
    return f"{board_name(slot.run)}: {order}", sentence(_row(slot.run)) + "."


def deal_run(hand: Hand, run: int, boards: int) -> str:
    """`Top row: burn, turn, burn, river.`"""
    if len(with_chips := [seat.seat for seat in hand.live if not seat.all_in]) > 1 and boards == 1:
        return _("The betting goes on between {seats}. Deal as usual.").format(seats=seats_named(with_chips))
    starts = [place for place in (0, _FLOP, FULL_BOARD - 1) if place >= hand.closed_on.cards_out]
    steps = ", ".join(_("burn, {street}").format(street=_street_of(place)) for place in starts)
    if not steps or hand.double_board:
        return ""
    return sentence(f"{_row(run)}: {steps}." if boards > 1 else f"{steps}.")


def _street_of(place: int) -> str:
    return street_name(street_of(place)).lower()


def _row(run: int) -> str:
    return _("top row") if run == 1 else _("below board {above}").format(above=run - 1)
