"""Setting up a room, and inviting, enrolling and retiring its tables."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

from runtwice.books.clock import span_in_words
from runtwice.books.payloads import Enrolment, SampleMark, StaffChange
from runtwice.books.staff import Person, Signer
from runtwice.core.problems import RunTwiceError
from runtwice.features.room.tables import known_table, roster_name, table_name
from runtwice.features.staff.access import active_staff, require, signed_for
from runtwice.features.staff.actions import SETS_A_PIN, enter_person
from runtwice.formats.input.documents import as_text, open_file
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store import chain, stations
from runtwice.ledger.store.address import Address, WrongPassword, is_this_computer, is_url, read_address, shown
from runtwice.ledger.store.database import Ledger, Transaction
from runtwice.ledger.sync import enrolment, invitations, roster
from runtwice.ledger.sync.invitations import new_code, read_code
from runtwice.paths import data_folder, expanded
from runtwice.saving import replacing

_USUAL_LIFE, _LONGEST_LIFE = timedelta(hours=24), timedelta(days=30)  # of an invitation


@dataclass(frozen=True, slots=True)
class Enrolled:
    """A table that has just joined the room."""

    name: str
    code: str  # that its hands' numbers start with
    again: bool
    warning: str = ""  # that another computer has been cut off


@dataclass(frozen=True, slots=True)
class Invitation:
    """A code with which one ledger can join the room as this table."""

    name: str
    code: str
    expires: datetime
    warnings: tuple[str, ...]

    def as_a_file(self, expiry: str) -> bytes:
        lines = f"An invitation to join a RunTwice room. It works once, until {expiry}.", "", self.code, ""
        return "\n".join(lines).encode()


@dataclass(frozen=True, slots=True)
class Retired:
    """A table that is shut out."""

    name: str
    new_pins: tuple[str, ...]  # who must choose one
    warning: str = ""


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


def make_room_if_missing(url: str) -> Address:
    """Leaves a room that is there unopened. To open it would upgrade it, and move its key to this computer."""
    address = address_of_room(url)
    from runtwice.ledger.store.postgres import create_database, holds_a_room

    create_database(address)
    if not holds_a_room(address):
        set_up_room(url).close()
    return address


def _address_of(room: Ledger) -> Address:
    return room.address or address_of_room(room.location)  # which refuses a file


def server_for_tables(room: Ledger) -> str:
    """The server's name as the last invitation gave it, or else as this computer reaches it."""
    with room.reading() as tx:
        found = enrolment.server_of(tx)
        host = found.options["host"] if not found.options["host"].startswith(("/", "@")) else "localhost"
        return stations.local_value(tx, "server") or new_code(found.but(host=host)).server


def invite_table(
    room: Ledger, by: Signer | None, name: str, server: str = "", lasts: timedelta = _USUAL_LIFE
) -> Invitation:
    """`server` is how the table will reach it, as HOST or HOST:PORT. It is remembered for the next invitation."""
    name, owner, server = table_name(name), _address_of(room), server.strip() or server_for_tables(room)
    if not timedelta() < lasts <= _LONGEST_LIFE:
        raise RunTwiceError("bad-value", f"An invitation lasts for up to {_LONGEST_LIFE.days} days.", "hours")
    if not re.fullmatch(r"(\[[0-9A-Fa-f:.]+\]|[\w.-]+)(:[1-9][0-9]{0,4})?", server):
        raise RunTwiceError("bad-value", "Give the server's name or address, such as db.example.", "server")
    with signed_for(room, by, Enrolment.signing.to("invite a table")) as tx:
        name, here = roster_name(tx, name) or name, enrolment.server_of(tx)
        there = here.but(**read_address(f"postgresql://{server}").options)
        code, expires = invitations.invite(tx, name, by.name if by else "", lasts, owner, there)
        stations.set_local_value(tx, "server", code.server)
        in_use = _in_use(roster.table_called(tx, name))
    warnings = [f"{in_use} Once this code is used, that computer will be cut off."] if in_use else []
    if is_this_computer(code.host):
        warnings.append("This code works only on the server itself. For another computer, give the server's name.")
    return Invitation(name, str(code), expires, tuple(warnings))


def _in_use(table: roster.RoomTable | None) -> str:
    if table is None or table.retired:
        return ""
    silence = table.silent_for
    heard = "has never been in touch" if silence is None else f"was in touch {span_in_words(silence)} ago"
    return f"Another computer is enrolled as {table.name}, and {heard}."


def join_room(table: Ledger, invitation: str) -> Enrolled:
    """Joins with an invitation's code, or with the path of its file."""
    from runtwice.ledger.sync import client

    _refuse_a_room(table)
    if os.path.isfile(path := expanded(invitation.strip())):  # noqa: PTH113 (too long a name raises)
        with as_text(open_file(path)) as text:
            invitation = text.read(10_000)
    code = read_code(invitation)
    try:
        terms, numbers = client.join_by_invitation(table, code, partial(_refuse_if_unfit, location=table.location))
    except WrongPassword:  # though the code is typed rightly
        message = "This invitation was withdrawn or replaced, or expired long ago. Ask a manager for a new one."
        raise RunTwiceError("invitation-withdrawn", message, "code") from None
    except RunTwiceError as error:
        first = error.problems[0]
        raise RunTwiceError(first.code, first.message, "code" if "invitation" in first.code else code.server) from None
    return Enrolled(terms.name, numbers, again=bool(terms.own))


def enrol_table(room: Ledger, by: Signer | None, table: Ledger, name: str) -> Enrolled:
    """Under a name that the room knows, the ledger takes that table's place: its hands come down at the next sync."""
    name, owner = table_name(name), _address_of(room)
    _refuse_a_room(table)
    # The room commits first. If the table then fails to, enrolling it again mends that.
    with table.writing() as own, room.writing() as tx:
        require(tx, by, Enrolment.signing)
        _refuse_if_unfit(own, bool(active_staff(tx)), table.location)
        known = roster.table_called(tx, name := roster_name(tx, name) or name)
        in_use = "" if known and enrolment.signs_in_as(own) == known.role else _in_use(known)
        invitations.withdraw(tx, name)
        code = enrolment.join(tx, own, name, owner)
        chain.append(tx, Enrolment(name, "enrolled", enrolment.brought(own)), by.name if by else "")
    return Enrolled(name, code, known is not None, in_use and f"{in_use} It is now cut off.")


def _refuse_a_room(table: Ledger) -> None:
    if table.is_room:
        raise RunTwiceError("not-a-table", "A table keeps its ledger in a file.", table.location)


def _refuse_if_unfit(table: Transaction, room_has_staff: bool, location: str) -> None:
    if chain.room_entries(table, SampleMark):
        raise RunTwiceError("sample-ledger", "This ledger holds made-up hands. Give the table a new one.", location)
    if stations.is_room(table):
        raise RunTwiceError("not-a-table", "This is a backup of a room. Give the table a new ledger.", location)
    if active_staff(table) and not room_has_staff:
        message = "The room has no staff, so this table would stop asking for PINs. Make the room's first manager."
        raise RunTwiceError("no-staff", message)


def retire_table(room: Ledger, by: Signer | None, name: str, *, lost: bool = False) -> Retired:
    """Stops a table's password and any invitation. If it is `lost`, its keys and the PINs that it held stop too."""
    with signed_for(room, by, Enrolment.signing.to("retire a table")) as tx:
        invitations.withdraw(tx, name := known_table(tx, name))
        if (table := roster.table_called(tx, name)) is None:
            return Retired(name, ())
        left_open = roster.retire(tx, table)
        if lost or not table.retired:
            since = roster.server_time(tx) if lost else None
            chain.append(tx, Enrolment(table.name, "retired", lost=since), by.name if by else "")
        exposed = _expire_pins_held_by(tx, table.name, by.name if by else "") if lost else []
    warning = left_open and f"It is shut out, but its role can still sign in to the server. {left_open}"
    return Retired(table.name, tuple(person.name for person in exposed), warning)


def _expire_pins_held_by(tx: Transaction, table: str, actor: str) -> list[Person]:
    """Expires the PINs that a lost table held. Returns all who must now choose a new one."""
    held = _pins_held_by(tx, table)
    exposed = [person for person in active_staff(tx) if person.id in held]
    for person in exposed:
        if not person.pin_expired:
            enter_person(tx, actor, replace(person, pin_expired=True), f"needs a new PIN, as {table} was lost")
    return exposed


def _pins_held_by(tx: Transaction, table: str) -> set[str]:
    """The people whose present PIN it could have fetched at any time while it was enrolled."""
    is_the_rooms = stations.speaks_for_the_room(tx)
    enrolled, on_offer, held = False, set[str](), set[str]()
    for entry in reversed(chain.latest_room_entries(tx, (StaffChange, Enrolment), None)):
        match entry.payload if is_the_rooms(entry.station) else None:
            case Enrolment(table=name, change=change) if name == table:
                enrolled = change == "enrolled"
            case StaffChange() as staff:
                if staff.change in SETS_A_PIN:
                    held.discard(staff.person)
                (on_offer.add if staff.as_person().signs_at_tables else on_offer.discard)(staff.person)
        if enrolled:
            held |= on_offer
    return held


def _remembered_file() -> Path:
    return data_folder() / "podium-room.txt"


def remembered_room() -> str:
    try:
        return _remembered_file().read_text(encoding="utf-8").strip()
    except (OSError, UnicodeError):
        return ""


def open_and_remember(url: str, password: str = "") -> Ledger:
    """The remembered password and options go with an address that is given again as it was shown."""
    address = address_of_room(url)
    if (before := remembered_room()) and shown(before) == str(address):
        address = address_of_room(before).but(**address.options)
    address = address.but(password=password) if password else address
    room = open_room(address.url)
    with suppress(OSError):  # it asks again next time
        data_folder().mkdir(parents=True, exist_ok=True)
        with replacing(_remembered_file()) as out:
            out.write(address.url.encode())
    return room
