"""Which PINs anybody would guess."""

from itertools import pairwise

_DOWN_THE_KEYPAD = ("2580", "0852")


def is_easily_guessed(pin: str) -> bool:
    """Repeats, such as 1111, 1212 and 1122, and runs, such as 1234, 7890 and 2468."""
    if not (pin.isascii() and pin.isdigit()):
        return False
    repeats = pin in (pin * 2)[1:-1] or pin[::2] == pin[1::2]
    steps = {(int(second) - int(first)) % 10 for first, second in pairwise(pin)}
    return repeats or steps in ({1}, {9}, {2}, {8}) or pin in _DOWN_THE_KEYPAD
