"""Dealers, supervisors and managers."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from runtwice.books.entry import Entry


class Role(StrEnum):
    """Each may do all that the one before may."""

    DEALER = "dealer"
    SUPERVISOR = "supervisor"
    MANAGER = "manager"

    def covers(self, other: "Role") -> bool:
        return list(Role).index(self) >= list(Role).index(other)


@dataclass(frozen=True, slots=True)
class Person:
    id: str
    name: str
    role: Role
    active: bool = True


@dataclass(frozen=True, slots=True)
class Signer:
    """Who is acting. It comes from `sign_in`, and each service checks it against the staff of that moment."""

    name: str
    role: Role
    person: str | None  # None: a name alone, which serves only while the ledger has no staff


def same_name(one: str, other: str) -> bool:
    return one.casefold().split() == other.casefold().split()


def staff_in(entries: Iterable[Entry]) -> list[Person]:
    """Each person as last entered, by name. Those who have left are there too."""
    people = {entry.payload["person"]: entry.payload for entry in entries}
    staff = (Person(key, each["name"], Role(each["role"]), each["active"]) for key, each in people.items())
    return sorted(staff, key=lambda person: person.name.casefold())
