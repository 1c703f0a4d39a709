"""Setting up a room, and enrolling and retiring its tables."""

import stat
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from runtwice.books.payloads import Enrolment, SampleMark
from runtwice.books.staff import Role, Signer
from runtwice.core.problems import RunTwiceError
from runtwice.formats.input.fields import quoted
from runtwice.ledger.backup.drafts import SIDECARS
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store import chain, stations
from runtwice.ledger.store.address import Address, is_url, read_address, shown
from runtwice.ledger.store.database import Ledger, Transaction
from runtwice.ledger.sync import enrolment, roster
from runtwice.services.access import active_staff, require
from runtwice.services.lost_table import expire_pins_held_by
from runtwice.services.typed_input import typed

_LONGEST_NAME = 60


@dataclass(frozen=True, slots=True)
class Enrolled:
    """A table that has just joined the room."""

    name: str
    code: str  # that its hands' numbers start with
    again: bool


@dataclass(frozen=True, slots=True)
class Retired:
    """A table that is shut out."""

    name: str
    new_pins: tuple[str, ...]  # who must choose one


def address_of_room(url: str) -> Address:
    if not is_url(url):
        raise RunTwiceError("not-a-room", "A room's address starts with postgresql://.", shown(url))
    return read_address(url)


def open_room(url: str) -> Ledger:
    address_of_room(url)
    return open_ledger(url)


def set_up_room(url: str) -> Ledger:
    """Makes the database and its schema, and opens it. A room that is already set up is not changed."""
    address = address_of_room(url)
    from runtwice.ledger.store.postgres import create_database  # only a room needs the driver

    create_database(address)
    room = open_ledger(url)
    try:
        with room.writing() as tx:
            roster.close_to_strangers(tx)
    except BaseException:
        room.close()
        raise
    return room


def enrol_table(room: Ledger, by: Signer | None, table: Ledger, name: str) -> Enrolled:
    """Under a name that the room knows, the ledger takes that table's place: its hands come down at the next sync."""
    name = typed(name, "name", required=True)
    if len(name) > _LONGEST_NAME or "\n" in name:
        raise RunTwiceError("bad-value", f"A table's name is one line of at most {_LONGEST_NAME} characters.", "name")
    if room.address is None:
        raise RunTwiceError("not-a-room", "A room's address starts with postgresql://.", room.location)
    if table.is_room:
        raise RunTwiceError("not-a-table", "A table keeps its ledger in a file.", table.location)
    # The room commits first. If the table then fails to, enrolling it again mends that.
    with table.writing() as own, room.writing() as tx:
        require(tx, by, Role.MANAGER, "enrol a table")
        _refuse_if_unfit(tx, own, table.location)
        known = roster.table_called(tx, name)
        name = known.name if known else name
        code = enrolment.join(tx, own, name, room.address)
        chain.append(tx, Enrolment(name, "enrolled", enrolment.brought(own)), by.name if by else "")
    _hide_from_others(table)
    return Enrolled(name, code, known is not None)


def _hide_from_others(table: Ledger) -> None:
    """Its file now holds a password. Its owner and group keep their rights."""
    for file in (Path(f"{table.location}{suffix}") for suffix in ("", *SIDECARS)):
        with suppress(OSError):
            file.chmod(file.stat().st_mode & ~stat.S_IRWXO)


def _refuse_if_unfit(room: Transaction, table: Transaction, location: str) -> None:
    if chain.room_entries(table, SampleMark):
        raise RunTwiceError("sample-ledger", "This ledger holds made-up hands. Give the table a new one.", location)
    if stations.is_room(table):
        raise RunTwiceError("not-a-table", "This is a backup of a room. Give the table a new ledger.", location)
    if active_staff(table) and not active_staff(room):
        message = "The room has no staff, so this table would stop asking for PINs. Make the room's first manager."
        raise RunTwiceError("no-staff", message)


def retire_table(room: Ledger, by: Signer | None, name: str, *, lost: bool = False) -> Retired:
    """Its password stops working at once. Its hands stay. If it is `lost`, so are the PINs that it held."""
    with room.writing() as tx:
        require(tx, by, Role.MANAGER, "retire a table")
        if (table := roster.table_called(tx, name)) is None:
            raise RunTwiceError("not-found", f"The room has no table called {quoted(name)}.", "name")
        if not table.retired:
            roster.retire(tx, table)
            chain.append(tx, Enrolment(table.name, "retired"), by.name if by else "")
        exposed = expire_pins_held_by(tx, table.name, by.name if by else "") if lost else []
    return Retired(table.name, tuple(person.name for person in exposed))
