"""Dealers, supervisors and managers."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise
from typing import NamedTuple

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


class SignedName(NamedTuple):
    """A name on an entry, with the role that its bearer must have held."""

    name: str
    role: Role
    proof: ApprovalProof | None = None  # None where the entry does not say


class Signing(NamedTuple):
    """Who must sign for something. A service asks this of whoever acts, and the gate asks it of the entry."""

    role: Role
    action: str  # completes "It takes a manager to ..."
    second: Role = Role.DEALER  # the least role of a second signer, where there is one
    room_only: bool = False  # a table that is enrolled in a room may not do it
    also_automatic: bool = False  # RunTwice also writes such entries in its own name
    at_the_gate: bool = True  # false where the signer may have left the staff before the entry is written

    def to(self, action: str) -> "Signing":
        """The same demand, with other words for what is being done."""
        return self._replace(action=action)

    def by(self, name: str, proof: ApprovalProof | None = None) -> SignedName:
        return SignedName(name, self.role, proof)

    def seconded_by(self, name: str, proof: ApprovalProof | None = None) -> SignedName:
        return SignedName(name, self.second, proof)


def same_name(one: str, other: str) -> bool:
    return one.casefold().split() == other.casefold().split()


def is_easily_guessed(pin: str) -> bool:
    """Whether a PIN is a repeat, such as 1111, 1212 or 1122, or a run, such as 1234, 7890 or 2468."""
    if not (pin.isascii() and pin.isdigit()):
        return False
    repeats = pin in (pin * 2)[1:-1] or pin[::2] == pin[1::2]
    steps = {(int(second) - int(first)) % 10 for first, second in pairwise(pin)}
    return repeats or steps in ({1}, {9}, {2}, {8}) or pin in _DOWN_THE_KEYPAD
