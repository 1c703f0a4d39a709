"""Every state of the table screen, as a set-up and the keys that reach it."""

from runtwice.core.cards import DECK
from tests.support.table import AGREED, AMOUNTS, CARDS, DECLARED

_LIVE = {"rules": "pokerstars-live", "time_raked": False}
_TEN = {"seats": 10, "game": "omaha-6", "limit": "pot-limit", "rules": "house"}
_NAMED = {"seats": [{"seat": seat, "name": f"Player {'ABCDEFGHI'[seat - 1]}"} for seat in range(1, 10)]}


def spelled(words):
    return " ".join(words.replace(" ", "")) + " "


def _bets(amounts, folded=()):
    return "".join(f"F{seat} {spelled(bet)} {'f' if seat in folded else 'a'} " for seat, bet in enumerate(amounts, 1))


# Ten seats, six-card hands, three boards, five pots and seven figures.
_BETS = ["1250005", "2400000", "3675000", "4100000", "8888880", "9999995", "1000000", "1000000", "1000000", "1000000"]
_FULL = _bets(_BETS, folded=(7, 8, 9, 10)) + "x 3 f 0 ! Escape " + "y " * 6
_FULL_CARDS = spelled("".join(str(DECK[place * 11 % 52]).lower() for place in range(45)))
_SIGNED = {"name": "Supervisor 1", "reason": "Shuffle in the burns"}
_SPREAD = "1 4 0 Return 3 1 1 0 Return 6 = Return f y y y "

SCENES = {
    "empty": ({}, ""),
    "amount": ({}, "1 4 0 Return 2 1 1 0"),
    "bad-amount": ({}, "1 1 . 2 5 0"),
    "street": ({}, AMOUNTS),
    "middle": ({}, AMOUNTS + "m 6 0 + 2 5"),
    "reach": ({}, "1 a 2 a 3 c m 1 2 0 + 1 4 0 Return f"),
    "consent": (_NAMED, AMOUNTS + "f y"),
    "side-pot-offer": ({}, AMOUNTS + "f n y"),
    "needs-floor": ({}, AMOUNTS + "f n y y"),
    "floor-called": ({}, AMOUNTS + "f n y y !"),
    "signing": ({}, AMOUNTS + "f n y y ! a"),
    "refused": ({"rules": "heads-up"}, "1 4 0 Return 2 1 1 0 c 3 = c p"),
    "rake": ({"time_raked": False}, AMOUNTS + "m 6 0 Return t y y y"),
    "cards": ({}, _SPREAD + spelled("9s js kh 7s 8s k")),
    "dealing": ({}, _SPREAD + spelled("9s js kh 7s 8s kc ad qd jh 2s 4d")),
    "push": ({}, _SPREAD + CARDS + "Down Down"),
    "push-crowded": (_NAMED, AGREED + CARDS),
    "explain": ({}, AGREED + CARDS + "e"),
    "winners": ({}, AGREED + "w 1"),
    "button": ({}, "2 5 5 Return 5 5 5 Return t y y w t 2 5 Return" + " 2"),
    "rule-45": (_LIVE, "1 4 0 a 2 2 5 0 c 3 1 1 0 a m 6 0 Return t n y y r 5 Return w 1 2 3"),
    "recorded": ({}, DECLARED + "Return"),
    "recent": ({}, DECLARED + "Return " + AGREED + "o Delete l"),
    "looking-back": ({}, AGREED + CARDS + "Return 4 l Return"),
    "more": ({}, AGREED + "o"),
    "keys": ({}, "?"),
    "set-up": ({}, "u"),
    "about": ({}, "? a"),
    "hi-lo": ({"game": "omaha-5-hilo", "seats": 6}, AMOUNTS + "p y y y w 1 2"),
    "dealt-in": (_TEN, AMOUNTS + "p"),
    "ten-answers": ({"seats": 10}, _bets(["1234567.50"] * 10) + "t y y y"),
    "full-cards": (_TEN, _FULL + "a", _SIGNED, _FULL_CARDS[:-12]),
    "full-push": (_TEN, _FULL + "a", _SIGNED, _FULL_CARDS + "1"),
}


def play(dealer, name):
    for step in SCENES[name][1:]:
        dealer.fill(**step) if isinstance(step, dict) else dealer.type(step)
    return dealer
