"""A hand in a player's words, for the players' view and the slip. It holds no odds, notes or staff matters."""

from typing import NamedTuple

from runtwice.books.custody import HeldChips
from runtwice.books.record import Status
from runtwice.core.hand import Hand
from runtwice.core.result import Result


class HandShown(NamedTuple):
    """What the players are told about. The result is the one on the staff's screen, and is never worked out again."""

    hand: Hand
    result: Result | None
    held: tuple[HeldChips, ...] = ()
    status: Status | None = None  # None until the hand is stored
    number: str = ""
