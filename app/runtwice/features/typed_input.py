"""What people type into a form gets the same checks as what they write in a file."""

from runtwice.core.hand import Hand
from runtwice.core.money import MOST_MONEY, Cents
from runtwice.core.problems import RunTwiceError
from runtwice.formats.input.fields import table, text
from runtwice.formats.input.hand_file import HAND_KEYS, with_layout
from runtwice.formats.stored.hand import write_hand


def typed(value: str, field: str, *, required: bool = False) -> str:
    return str(table({field: text}, [field] if required else [])({field: value})[field])


def typed_amount(amount: Cents, field: str) -> Cents:
    if not 0 <= amount <= MOST_MONEY:
        raise RunTwiceError("bad-value", "An amount is from 0 to a trillion.", field)
    return amount


def storable(hand: Hand) -> Hand:
    """Puts a hand through the checks of a hand file, which refuse what is over a limit and tidy its text."""
    keys = write_hand(hand)
    del keys["rules"]
    keys.pop("played_at", None)  # not checked, so that a wrong clock cannot stop a hand from being recorded
    return Hand(rules=hand.rules, played_at=hand.played_at, **with_layout(table(HAND_KEYS)(keys)))
