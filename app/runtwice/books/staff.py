"""Dealers, supervisors and managers."""

from dataclasses import dataclass
from enum import StrEnum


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


@dataclass(frozen=True, slots=True)
class Signer:
    """The person who is acting, from `sign_in`. Each service checks it against the staff of that moment."""

    name: str
    role: Role
    person: str | None  # None: a name alone, which serves only while the ledger has no staff


def same_name(one: str, other: str) -> bool:
    return one.casefold().split() == other.casefold().split()
