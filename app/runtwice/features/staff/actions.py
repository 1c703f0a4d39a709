"""Taking on staff, and changing their roles and PINs."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from runtwice.books.payloads import StaffChange
from runtwice.books.staff import Person, Role, Signer, same_name
from runtwice.core.problems import RunTwiceError
from runtwice.features.backups.actions import fit_for_backups, set_second_place
from runtwice.features.staff.access import active_staff, hash_pin, pin_matches, require, require_authority, signed_for
from runtwice.features.staff.settings import room_settings, save_settings, zone_called
from runtwice.features.typed_input import typed
from runtwice.formats.input.fields import quoted
from runtwice.ledger.store import chain, private
from runtwice.ledger.store.database import Ledger, Transaction

_FIRST_MANAGER, _ADDED, _PIN_CHANGED = "first manager", "added", "PIN changed"
SETS_A_PIN = _FIRST_MANAGER, _ADDED, _PIN_CHANGED


def list_staff(ledger: Ledger) -> list[Person]:
    with ledger.reading() as tx:
        return active_staff(tx)


def needs_first_manager(ledger: Ledger) -> bool:
    with ledger.reading() as tx:
        return not _managers_with_pins(tx)


def make_first_manager(ledger: Ledger, name: str, pin: str) -> Signer:
    """Makes a manager where none has a PIN: in a new ledger, or an imported one, whose staff have no PINs."""
    name, hashed = typed(name, "name", required=True), hash_pin(pin)
    with ledger.writing() as tx:
        require_authority(tx, StaffChange.signing.action)
        if _managers_with_pins(tx):
            raise RunTwiceError("not-allowed", "This ledger has a manager, who must sign in to add staff.")
        known = _called(tx, name)
        manager = Person(known.id if known else uuid.uuid4().hex, name, Role.MANAGER)
        enter_person(tx, name, manager, _FIRST_MANAGER, hashed)
    return Signer(name, manager.role, manager.id)


def add_person(ledger: Ledger, by: Signer, name: str, role: Role, pin: str) -> Person:
    person, hashed = Person(uuid.uuid4().hex, typed(name, "name", required=True), role), hash_pin(pin)
    with _changing_staff(ledger, by) as tx:
        if _called(tx, person.name):
            raise RunTwiceError("bad-value", f"Somebody on the staff is already called {quoted(name)}.", "name")
        enter_person(tx, by.name, person, _ADDED, hashed)
    return person


def change_role(ledger: Ledger, by: Signer, name: str, role: Role) -> Person:
    with _changing_staff(ledger, by) as tx:
        return enter_person(tx, by.name, replace(_person(tx, name), role=role), "role changed")


def set_podium_only(ledger: Ledger, by: Signer, name: str, podium_only: bool) -> Person:
    """Keeps the hash of this person's PIN off the tables, so that a lost table cannot give it away, or undoes that."""
    with _changing_staff(ledger, by) as tx:
        change = "signs at the podium only" if podium_only else "signs at the tables too"
        return enter_person(tx, by.name, replace(_person(tx, name), podium_only=podium_only), change)


def remove_person(ledger: Ledger, by: Signer, name: str) -> Person:
    with _changing_staff(ledger, by) as tx:
        person = replace(_person(tx, name), active=False)
        private.set_pin(tx, person.id, None)
        return enter_person(tx, by.name, person, "removed")


def change_pin(ledger: Ledger, by: Signer, name: str, pin: str) -> Person:
    """Anybody may change their own PIN, even an expired one. A manager may change anybody's."""
    hashed = hash_pin(pin)
    with ledger.writing() as tx:
        require_authority(tx, "change a PIN")
        person = _person(tx, name)
        if person.id != by.person:
            require(tx, by, StaffChange.signing.to("change another's PIN"))
        if person.pin_expired and (old := private.pin_of(tx, person.id)) and pin_matches(old.hash, pin):
            raise RunTwiceError("bad-value", "The lost table held that PIN. Choose a different one.", "pin")
        return enter_person(tx, by.name, replace(person, pin_expired=False), _PIN_CHANGED, hashed)


@contextmanager
def _changing_staff(ledger: Ledger, by: Signer) -> Iterator[Transaction]:
    with signed_for(ledger, by, StaffChange.signing) as tx:
        if not active_staff(tx):
            raise RunTwiceError("not-allowed", "Make the first manager first.")
        yield tx


def enter_person(tx: Transaction, actor: str, person: Person, change: str, hashed: str | None = None) -> Person:
    marks = person.podium_only, person.pin_expired
    chain.append(tx, StaffChange(person.id, person.name, person.role, person.active, change, *marks), actor)
    if hashed:
        private.set_pin(tx, person.id, hashed)
    if not _managers_with_pins(tx):
        raise RunTwiceError("not-allowed", "The room must keep at least one manager.")
    return person


def _managers_with_pins(tx: Transaction) -> list[Person]:
    return [each for each in active_staff(tx) if each.role is Role.MANAGER and private.pin_of(tx, each.id)]


def _called(tx: Transaction, name: str) -> Person | None:
    return next((person for person in active_staff(tx) if same_name(person.name, name)), None)


def _person(tx: Transaction, name: str) -> Person:
    if person := _called(tx, name):
        return person
    raise RunTwiceError("not-found", f"Nobody on the staff is called {quoted(name)}.", "name")


def set_up_ledger(ledger: Ledger, name: str, pin: str, zone: str, second_place: str) -> Signer:
    """Makes the first manager, once every answer is good. The zone and the second place for backups are optional."""
    zone = zone_called(zone.strip())
    folder = fit_for_backups(ledger, Path(second_place.strip())) if second_place.strip() else None
    manager = make_first_manager(ledger, name, pin)
    if zone not in ("", (settings := room_settings(ledger)).time_zone):
        save_settings(ledger, manager, replace(settings, time_zone=zone))
    if folder:
        set_second_place(ledger, folder)
    return manager
