"""Whose PINs a lost table gives away."""

from dataclasses import replace

from runtwice.books.payloads import Enrolment, StaffChange
from runtwice.books.staff import Person
from runtwice.features.staff.access import active_staff
from runtwice.features.staff.actions import SETS_A_PIN, enter_person
from runtwice.ledger.store import chain, stations
from runtwice.ledger.store.database import Transaction


def expire_pins_held_by(tx: Transaction, table: str, actor: str) -> list[Person]:
    """Returns all who must now choose a new one."""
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
