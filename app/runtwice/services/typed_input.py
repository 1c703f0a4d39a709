"""What people type into a form gets the same checks as what they write in a file."""

from runtwice.core.hand import Hand
from runtwice.core.money import MOST_MONEY, Cents
from runtwice.core.problems import RunTwiceError
from runtwice.formats.input.fields import table, text
from runtwice.formats.stored.hand import stored_hand, write_hand


def typed(value: str, field: str, *, required: bool = False) -> str:
    return str(table({field: text}, [field] if required else [])({field: value})[field])


def typed_amount(amount: Cents, field: str) -> Cents:
    if not 0 <= amount <= MOST_MONEY:
        raise RunTwiceError("bad-value", "An amount is from 0 to a trillion.", field)
    return amount


def storable(hand: Hand) -> Hand:
    """The hand as it will read back, so that nothing goes into the ledger that could not come out."""
    return stored_hand(write_hand(hand), hand.rules)
