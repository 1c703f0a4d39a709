"""Dealers, supervisors and managers."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise

_DOWN_THE_KEYPAD = ("2580", "0852")


class ApprovalProof(StrEnum):
    """How we know who gave an approval or signed a change."""

    PIN = "pin"
    STATED = "stated"  # a name in a file, or typed where the ledger has no staff


class Role(StrEnum):
    """A rank on the staff. Each may sign for all that the one before may."""

    AUDITOR = "auditor"
    DEALER = "dealer"
    SUPERVISOR = "supervisor"
    MANAGER = "manager"

    def covers(self, other: "Role") -> bool:
        return list(Role).index(self) >= list(Role).index(other)

    @property
    def reads_the_books(self) -> bool:
        return self is not Role.DEALER


@dataclass(frozen=True, slots=True)
class Person:
    """A member of the staff."""

    id: str
    name: str
    role: Role
    active: bool = True
    podium_only: bool = False
    pin_expired: bool = False  # a table that held it was lost

    @property
    def signs_at_tables(self) -> bool:
        """Only then do the room's tables hold the hash of this person's PIN."""
        return self.active and self.role is not Role.AUDITOR and not (self.podium_only or self.pin_expired)


@dataclass(frozen=True, slots=True)
class Signer:
    """The person who is acting, from `sign_in`. Each service checks it against the staff of that moment."""

    name: str
    role: Role
    person: str | None  # None: a name alone, which serves only while the ledger has no staff


def same_name(one: str, other: str) -> bool:
    return one.casefold().split() == other.casefold().split()


def is_easily_guessed(pin: str) -> bool:
    """Repeats, such as 1111, 1212 and 1122, and runs, such as 1234, 7890 and 2468."""
    if not (pin.isascii() and pin.isdigit()):
        return False
    repeats = pin in (pin * 2)[1:-1] or pin[::2] == pin[1::2]
    steps = {(int(second) - int(first)) % 10 for first, second in pairwise(pin)}
    return repeats or steps in ({1}, {9}, {2}, {8}) or pin in _DOWN_THE_KEYPAD
