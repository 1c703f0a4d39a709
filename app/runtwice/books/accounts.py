"""The places where chips can be, and a movement to or from one."""

from enum import StrEnum
from typing import NamedTuple

from runtwice.core.money import Cents


class Account(StrEnum):
    """A place where chips can be."""

    POT = "pot"
    SEAT = "seat"
    RAKE = "rake"
    JACKPOT = "jackpot"
    TIME = "time"
    RUN_FEE = "run-fee"
    HELD = "held"
    OWED = "owed"
    HOUSE = "house"


class Posting(NamedTuple):
    """Chips that an account received, or if negative, gave."""

    account: Account
    seat: int | None  # the seat that has them, or that they are held for or owed to
    currency: str
    amount: Cents
