"""Every state of the table screen, as a set-up and the keys that reach it."""

from runtwice.core.cards import DECK

_LIVE = {"rules": "pokerstars-live", "time_raked": False}
_TEN = {"seats": 10, "game": "omaha-6", "limit": "pot-limit", "rules": "house"}
_NAMED = {"seats": [{"seat": seat, "name": f"Player {'ABCDEFGHI'[seat - 1]}"} for seat in range(1, 10)]}


def spelled(words):
    return " ".join(words.replace(" ", "")) + " "


def _count(*bets):
    """Each seat's bet, and nothing in the middle."""
    return "m " + "".join(spelled(bet) + "Return " for bet in bets) + "Return "


_THREE = "1 3 6 "
_AGREED = _THREE + "f a "
_COUNTED = _THREE + _count("40", "110", "110")
_WINNERS = "3 6 1 6 "
_BOARDS, _HANDS = "c " + spelled("9s js kh 2s 4d qh qc"), spelled("kc ad qd jh 7s 8s")
_HI_LO = {"game": "omaha-hilo"}
_OMAHA = {"game": "omaha", "limit": "pot-limit"}
# Ten seats, six-card hands, three boards, five pots and seven figures.
_FULL = "1 2 3 4 5 6 " + _count("1250005", "2400000", "3675000", "4100000", "8888880", "9999995")
_FULL += "x 3 f 0 ! Escape a ! a"
_FULL_CARDS = "c " + spelled("".join(str(DECK[place * 11 % 52]).lower() for place in range(45)))
_SIGNED = {"name": "Supervisor 1", "reason": "Shuffle in the burns"}

SCENES = {
    "empty": ({}, ""),
    "street": ({}, _THREE),
    "seat": ({}, _THREE + "3"),
    "amount": ({}, _THREE + "m 4 0 Return 1 1 0"),
    "bad-amount": ({}, _THREE + "m 1 . 2 5 0"),
    "middle": ({}, _THREE + "m 4 0 Return 1 1 0 Return = 6 0"),
    "consent": (_NAMED, _THREE + "f y"),
    "side-pot-offer": ({}, _THREE + "f n y"),
    "needs-floor": ({}, _THREE + "f n y y"),
    "floor-called": ({}, _THREE + "f n y y !"),
    "signing": ({}, _THREE + "f n y y ! a"),
    "refused": ({"rules": "heads-up"}, _THREE + "p"),
    "rake": ({"time_raked": False}, _COUNTED + "t a r"),
    "winners": ({}, _AGREED + "3"),
    "bound": ({}, _AGREED + "3 x 3"),
    "dealing": ({}, _AGREED + "c " + spelled("9s js kh 2s 4d")),
    "cards": ({}, _AGREED + _BOARDS + spelled("kc ad q")),
    "heads-up": ({}, "3 7 f a 3 7"),
    "scoop": ({}, "3 7 f a 3 3"),
    "stacks": ({}, _AGREED + _WINNERS),
    "stacks-by-cards": ({}, _AGREED + _BOARDS + _HANDS),
    "quartered": ({"game": "omaha-hilo", "seats": 6}, "2 5 f a 2 t 2 5 Return 5 2"),
    "heads-up-winner": ({}, "3 7 f a"),
    "hi-lo": (_HI_LO, "2 5 8 f a 5 8 t 5 8 Return 5 2 8 5 2"),
    "hi-lo-by-cards": (_HI_LO, "2 5 8 f a c " + spelled("2s 5d 8h kc 7d 4c jh as 3c kd qd ah 3d 8c 8d ac 6h 9s th")),
    "steps": (_HI_LO, "2 5 8 f a 5 8 t 5 8 Return 5 2 8 5 2 t"),
    "building": ({}, _AGREED + _WINNERS + "m 4 0 Return 1 1 0 Return 2 0 0 Return 6 0 Return"),
    "bomb-pot": ({}, "1 3 5 7 b"),
    "short": ({}, "1 3 5 7 b s 5"),
    "high-drop": ({}, "3 7 f a 3 7 m m 2 0 0 5 Return r 5 0 0 Return"),
    "count-form": ({}, "3 7 f a 3 7 Return m"),
    "unpaid": ({}, "3 7 f a 3 ! p 4"),
    "push": ({}, _COUNTED + "f a " + _BOARDS + _HANDS + "Down Down"),
    "four-cards": (
        _OMAHA,
        "1 2 3 " + _count("400", "1100", "1100") + "f a " + _BOARDS + _HANDS + spelled("2c3c4c5c6d7d"),
    ),
    "rule-45": (_LIVE, _COUNTED + "t n y y r 5 Return 3 6 1"),
    "recorded": ({}, _AGREED + _WINNERS + "Return"),
    "recent": ({}, _AGREED + _WINNERS + "Return 3 7 f a 3 7 Return l"),
    "looking-back": ({}, _AGREED + _BOARDS + _HANDS + "Return 4 l Return"),
    "more": ({}, _AGREED + "o"),
    "keys": ({}, "?"),
    "dealer": ({}, ["dealer"], "0 4 1"),
    "game": ({}, ["game"]),
    "more-boards": ({}, "3 7 g"),
    "lowest-river": ({}, "3 7 g 6"),
    "set-up": ({}, "u"),
    "about": ({}, "? a"),
    "dealt-in": (_TEN, _THREE + "p"),
    "ten-answers": ({"seats": 10}, "1 2 3 4 5 6 7 8 9 0 " + _count(*["1234567.50"] * 10) + "t y y y"),
    "full-cards": (_TEN, _FULL, _SIGNED, _FULL_CARDS[:-12]),
    "full-push": (_TEN, _FULL, _SIGNED, _FULL_CARDS + "1"),
}


def play(dealer, name):
    """A step is keys, a list of taps, or the answers to a form."""
    for step in SCENES[name][1:]:
        if isinstance(step, dict):
            dealer.fill(**step)
        else:
            dealer.type(step) if isinstance(step, str) else dealer.tap(" ".join(step))
    return dealer
