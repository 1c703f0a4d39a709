"""Hands to show to the players: the usual ones, and the fullest that there can be."""

from dataclasses import replace

from runtwice.books.custody import HeldChips
from runtwice.books.record import Status
from runtwice.core.cards import DECK
from runtwice.core.hand import Agreement, FloorRuling
from runtwice.core.settlement import check, settle
from runtwice.features.hands.players import HandShown
from tests.support.hands import EARLY_TURN, all_in, bomb_pot, declared, two_pots, uncounted, uncounted_side_pot

NINE = range(1, 10)


def hilo(**changes):
    """Three ways with a side pot, run twice. Board 1 is split, with two different lows, and seat 2 scoops board 2."""
    cards = "As 2s Kd Kc", "Ah 3d Qh Qc", "4d 6c Jd Jc"
    seats = [seat | {"cards": own} for seat, own in zip(all_in(135, 400, 400), cards, strict=True)]
    keys = {"game": "omaha-hilo", "board": "5h 7h 8c", "runs": ["Ks 9d", "Jh 2c"], "currency": "$", "button": 3}
    return declared(seats=seats, **keys | {"street": None, "deductions": [{"amount": 5}]} | changes)


def nine_ways(**changes):
    """Eight uncounted pots, run three times, and everybody ties."""
    seats = [{"seat": seat, "all_in": True} for seat in NINE]
    middle = [{}, *({"seats": list(NINE[first:])} for first in range(1, 8))]
    return declared(seats=seats, middle=middle, winners=[[list(NINE)]] * 3, **changes)


def nine_ways_by_cards():
    """Eight counted pots of hi-lo, run twice, with every card entered and seven figures."""
    deck = [str(DECK[place * 11 % 52]) for place in range(52)]
    seats = all_in(*(1_000_003 + seat * 111_111 for seat in NINE))
    seats = [seat | {"cards": " ".join(deck[place * 4 : place * 4 + 4])} for place, seat in enumerate(seats)]
    runs = [" ".join(deck[39:41]), " ".join(deck[41:43])]
    return declared(seats=seats, game="omaha-hilo", board=" ".join(deck[36:39]), runs=runs, currency="$", button=1)


def paid(hand, *more):
    return HandShown(hand, settle(hand), *more)


def asked(hand, yes):
    hand = replace(hand, agreement=Agreement(len(hand.runs), yes))
    return HandShown(hand, check(hand))


def ruled():
    hand = two_pots(incidents=[EARLY_TURN], deductions=[{"amount": 5}])
    hand = replace(hand, floor=FloorRuling("Bea Floor", "Ann asked.", first_board=True))
    return paid(hand, (HeldChips("case", 50_00, None),), Status.CORRECTED, "K7FQ-12")


SHOWN = {
    "asking": lambda: asked(hilo(rules={"run_fee": 2}), (1, 3)),
    "hilo": lambda: paid(hilo()),
    "heads-up": lambda: paid(uncounted()),
    "shares": lambda: paid(uncounted_side_pot()),
    "bomb-pot": lambda: paid(bomb_pot()),
    "ruled": ruled,
    "nine-asking": lambda: asked(nine_ways(), (1, 2, 3, 4)),
    "nine-tied": lambda: paid(nine_ways()),
    "nine-cards": lambda: paid(nine_ways_by_cards()),
}
