"""Who may do what: signing in by PIN, and the role check that every action makes."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from runtwice.books.payloads import SignIn, StaffChange, WrongPin
from runtwice.books.staff import ApprovalProof, Person, Role, Signer, Signing, is_easily_guessed, same_name
from runtwice.core.problems import RunTwiceError
from runtwice.features.typed_input import typed
from runtwice.formats.input.fields import quoted
from runtwice.ledger.store import chain, private, stations
from runtwice.ledger.store.database import Ledger, Transaction

FREE_TRIES = 3
FIRST_WAIT = 5  # seconds, doubling with each wrong try
LONGEST_WAIT = 15 * 60


def active_staff(tx: Transaction) -> list[Person]:
    """Everybody who is on the staff now, in order of name."""
    latest = {each.person: each for each in chain.in_force(tx, StaffChange)}
    staff = (each.as_person() for each in latest.values() if each.active)
    return sorted(staff, key=lambda person: person.name.casefold())


def has_staff(ledger: Ledger) -> bool:
    with ledger.reading() as tx:
        return bool(active_staff(tx))


def sign_in(ledger: Ledger, name: str, pin: str = "", *, to_change_pin: bool = False) -> Signer:
    """Checks a PIN and logs the try. It is slow by design, so keep it off a window's thread."""
    name = typed(name, "name", required=True)
    with ledger.reading() as tx:
        staff = active_staff(tx)
    if not staff:
        raise RunTwiceError("no-manager", "Nobody can sign until the ledger has a manager.")
    person = next((each for each in staff if same_name(each.name, name)), None)
    if person is None:
        raise RunTwiceError("not-staff", f"Nobody on the staff is called {quoted(name)}.", "name")
    if not pin:
        raise RunTwiceError("pin-needed", f"{person.name}'s PIN is needed.", "pin")

    hashed = _start_try(ledger, person)
    right = pin_matches(hashed, pin)
    with ledger.writing() as tx:
        if right:
            private.note_tries(tx, person.id, 0, 0)
            chain.append(tx, SignIn(person.id), person.name)
        else:
            chain.append(tx, WrongPin(person.id), person.name)
    if not right:
        raise RunTwiceError("wrong-pin", "That PIN is wrong. The try was logged.", "pin")
    if person.pin_expired and not to_change_pin:
        raise _new_pin_needed(person)
    return Signer(person.name, person.role, person.id)


def _new_pin_needed(person: Person) -> RunTwiceError:
    message = f"A table was lost, so {person.name} must choose a new PIN: at the podium, or with runtwice staff pin."
    return RunTwiceError("new-pin-needed", message, "pin")


def _why_no_pin(tx: Transaction, person: Person) -> str:
    if person.signs_at_tables or not stations.is_table(tx):
        return f"{person.name} has no PIN in this ledger. A manager can set one."
    if person.pin_expired:
        return f"A table was lost, so {person.name} must first choose a new PIN at the podium."
    return f"{person.name} signs in at the podium, and not at a table."


def _start_try(ledger: Ledger, person: Person) -> str:
    """Counts the try as wrong before it is checked, so that tries made side by side are slowed too."""
    with ledger.writing() as tx:
        kept = private.pin_of(tx, person.id)
        if kept is None:
            raise RunTwiceError("no-pin", _why_no_pin(tx, person), "pin")
        now = int(time.time())
        if kept.wrong_tries >= FREE_TRIES:
            wait = min(LONGEST_WAIT, FIRST_WAIT * 2 ** min(kept.wrong_tries - FREE_TRIES, 10))
            if kept.last_try <= now < kept.last_try + wait:
                left = kept.last_try + wait - now
                raise RunTwiceError("too-many-tries", f"Too many wrong PINs. Try again in {left} seconds.", "pin")
        private.note_tries(tx, person.id, kept.wrong_tries + 1, now)
        return kept.hash


def hash_pin(pin: str) -> str:
    from argon2 import PasswordHasher  # recording a hand never needs it

    if not (pin.isascii() and pin.isdigit() and 4 <= len(pin) <= 12):
        raise RunTwiceError("bad-value", "A PIN has 4 to 12 digits.", "pin")
    if is_easily_guessed(pin):
        message = "That PIN is easy to guess. Choose one that is not a repeat or a run, as 1111 and 1234 are."
        raise RunTwiceError("weak-pin", message, "pin")
    return PasswordHasher().hash(pin)


def pin_matches(hashed: str, pin: str) -> bool:
    from argon2 import PasswordHasher, exceptions

    try:
        return PasswordHasher().verify(hashed, pin.encode(errors="replace"))
    except (exceptions.VerificationError, exceptions.InvalidHashError):
        return False


def require(tx: Transaction, by: Signer | None, signing: Signing) -> None:
    """Refuses whoever may not sign. It goes by the staff as they are now, since a sign-in can outlive a role."""
    if signing.room_only:
        require_authority(tx, signing.action)
    _require(tx, by, signing.role, signing.action, lambda held: held.covers(signing.role))


@contextmanager
def signed_for(ledger: Ledger, by: Signer | None, signing: Signing) -> Iterator[Transaction]:
    """A transaction to write in, for somebody who may sign."""
    with ledger.writing() as tx:
        require(tx, by, signing)
        yield tx


def allow(ledger: Ledger, by: Signer, role: Role, action: str) -> None:
    """Refuses somebody who lacks the role for an action that writes no entry."""
    with ledger.reading() as tx:
        require(tx, by, Signing(role, action))


def require_reader(tx: Transaction, by: Signer | None, action: str) -> None:
    """Refuses anybody but a supervisor, a manager or an auditor."""
    _require(tx, by, Role.SUPERVISOR, action, lambda held: held.reads_the_books)


def _require(tx: Transaction, by: Signer | None, role: Role, action: str, suffices: Callable[[Role], bool]) -> None:
    staff = active_staff(tx)
    if not staff:
        return
    person = next((each for each in staff if by and each.id == by.person), None)
    if person is None:
        raise RunTwiceError("not-allowed", f"A {role} must sign in with a PIN to {action}.")
    if person.pin_expired:
        raise _new_pin_needed(person)
    if not suffices(person.role):
        holds = "an auditor" if person.role is Role.AUDITOR else f"a {person.role}"
        raise RunTwiceError("not-allowed", f"{person.name} is {holds}, and it takes a {role} to {action}.")


def refuse_auditor(tx: Transaction, name: str) -> None:
    """Refuses an auditor's name on a change that needs no PIN."""
    if name and any(each.role is Role.AUDITOR and same_name(each.name, name) for each in active_staff(tx)):
        raise RunTwiceError("not-allowed", f"{name} is an auditor, and changes nothing.")


def require_authority(tx: Transaction, action: str) -> None:
    """An enrolled table takes its staff, rules and settings from the room. Its own would count nowhere."""
    if stations.is_table(tx):
        raise RunTwiceError("not-allowed", f"This table is enrolled in a room. Use the room's ledger to {action}.")


def approval_by(by: Signer) -> ApprovalProof:
    return ApprovalProof.PIN if by.person else ApprovalProof.STATED


def by_name_alone(name: str) -> Signer:
    """A signer with no PIN, for a command on a ledger that has no staff. Its entries are marked as unsigned."""
    return Signer(typed(name, "name", required=True), Role.MANAGER, None)
