"""Whether there are enough cards to deal the runs."""

from runtwice.core.games import FULL_BOARD, Street
from runtwice.core.hand import Hand


def stub_size(hand: Hand) -> int:
    """The deck, less the hole cards dealt, the board and its burns, and the last card where that is never dealt."""
    dealt = (hand.dealt_in or len(hand.seats)) * hand.game.hole_cards
    out = hand.boards_at_once * hand.closed_on.cards_out + hand.closed_on.burns_made
    return len(hand.game.deck) - dealt - out - (not hand.table_rules.deal_last_card)


def stub_needed(hand: Hand, runs: int) -> int:
    """The runs' cards, with one burn before each street. That burn serves both boards of a double board."""
    street = hand.closed_on
    burns = runs // hand.boards_at_once * (Street.RIVER.burns_made - street.burns_made)
    return runs * (FULL_BOARD - street.cards_out) + burns


def deck_needed(hand: Hand, runs: int) -> int:
    """The cards that must be face up at the end: no shuffling in of burns or muck makes these fewer."""
    shared = hand.closed_on.cards_out
    return len(hand.live) * hand.game.hole_cards + hand.boards_at_once * shared + runs * (FULL_BOARD - shared)
