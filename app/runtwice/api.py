"""The public Python API. `import runtwice` gives these names; everything else in the package may change."""

from collections.abc import Mapping
from itertools import islice
from os import PathLike
from pathlib import Path

from runtwice.core import settlement
from runtwice.core.hand import Hand
from runtwice.core.problems import RunTwiceError
from runtwice.core.result import Result
from runtwice.formats.input.documents import open_file
from runtwice.formats.input.hand_file import read_hand, read_hands

__all__ = ["Hand", "Result", "RunTwiceError", "check", "load_hand", "settle"]


def load_hand(source: str | PathLike[str] | Mapping[str, object]) -> Hand:
    """The hand in a TOML or JSON file, or in a mapping with the same keys."""
    if not isinstance(source, str | PathLike):
        return read_hand(source)
    path = Path(source)
    with open_file(path) as stream:
        hands = [hand for _line, hand in islice(read_hands(stream, path), 2)]
    if isinstance(hands[0], RunTwiceError):
        raise hands[0]
    if len(hands) > 1:
        raise RunTwiceError("bad-file", "It holds more than one hand. Load each line's JSON by itself.", str(path))
    return hands[0]


def check(hand: Hand) -> Result:
    """The verdict and the pots. It needs no runs and no cards."""
    return settlement.check(_loaded(hand))


def settle(hand: Hand) -> Result:
    """The verdict and the payouts."""
    return settlement.settle(_loaded(hand))


def _loaded(hand: object) -> Hand:
    if not isinstance(hand, Hand):
        given = type(hand).__name__
        raise RunTwiceError("bad-value", f"A Hand is needed, not a {given}. Make one with runtwice.load_hand first.")
    return hand
