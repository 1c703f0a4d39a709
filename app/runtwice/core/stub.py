"""Whether there are enough cards to deal the runs."""

from runtwice.core.games import FULL_BOARD, Street
from runtwice.core.hand import Hand


def stub_size(hand: Hand) -> int:
    """The deck, less the hole cards dealt, the board and its burns."""
    dealt = (hand.dealt_in or len(hand.seats)) * hand.game.hole_cards
    return len(hand.game.deck) - dealt - hand.closed_on.cards_out - hand.closed_on.burns_made


def stub_needed(hand: Hand, runs: int) -> int:
    """The runs' cards, with one burn before each street."""
    street = hand.closed_on
    return runs * (FULL_BOARD - street.cards_out + Street.RIVER.burns_made - street.burns_made)


def deck_needed(hand: Hand, runs: int) -> int:
    """The cards that must be face up at the end: no shuffling in of burns or muck makes these fewer."""
    shared = hand.closed_on.cards_out
    return len(hand.live) * hand.game.hole_cards + shared + runs * (FULL_BOARD - shared)
