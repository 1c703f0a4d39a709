"""Whether whoever signed an entry held the role for it, as far as their station then knew."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from runtwice.books.entry import RUNTWICE, Entry, Placed, base_of, in_order
from runtwice.books.payloads import Enrolment, Payload, StaffChange, StaffSeen
from runtwice.books.staff import ApprovalProof, Role, SignedName, same_name
from runtwice.formats.input.fields import quoted


class Query(NamedTuple):
    """What is wrong with a signature."""

    words: str
    is_certain: bool = True  # if not, its station may not have known, so the entry counts and a person looks at it


def signatures_on(entry: Entry, seen: Sequence[Payload] = ()) -> list[SignedName]:
    """The names that the entry rests on, as its kind declares them."""
    signing = entry.payload.signing
    if signing is None or (signing.also_automatic and entry.actor == RUNTWICE):
        return []
    return entry.payload.signatures(entry.actor, seen)


def is_in_a_persons_name(entry: Entry) -> bool:
    """Whether the entry would have taken its actor's PIN, had there been staff."""
    return entry.actor not in ("", RUNTWICE) and bool(signatures_on(entry))


class StaffHistory:
    """Who held which role, and what each table had heard of that. `table_of` names a station's table, in a room."""

    KINDS = (StaffChange, StaffSeen, Enrolment)

    def __init__(self, placed: Iterable[Placed], table_of: Callable[[str], str | None]) -> None:
        self._placed, self._table_of = sorted(placed), table_of

    def queries(self, entry: Entry, of_its_hand: Iterable[Entry], position: int) -> Iterator[Query]:
        """What is wrong with the entry's signatures, going by what had arrived before this `position`."""
        table = self._table_of(entry.station)
        # The room holds a table to all that the room had. Any other station may not have heard of another's entries.
        seen = (each for each in of_its_hand if table or base_of(each.station) == base_of(entry.station))
        signed = signatures_on(entry, [each.payload for each in seen if each.revision < entry.revision])
        if len(signed) == 2 and (same_name(signed[0].name, signed[1].name) or not signed[1].name):
            yield Query("Its second signature is not another person's.")
        earlier = [each for each in self._placed if each.position < position]
        if table is None or _was_brought(entry, table, earlier):
            yield from filter(None, (self._by_its_own_staff(each, entry) for each in signed))
        elif entry.hand_id:  # a table's settings and rules take no effect in any case
            yield from filter(None, (self._by_the_rooms_staff(each, table, earlier) for each in signed))

    def _by_its_own_staff(self, signature: SignedName, entry: Entry) -> Query | None:
        """Judges by the changes of staff before it on its chain. Those on others may have come before or after."""
        staff = _staff_changes(self._placed)
        known = [each for each in staff if each.station == entry.station and each.sequence < entry.sequence]
        if not known and signature.proof is not ApprovalProof.PIN:
            return None
        if signature.proof is ApprovalProof.STATED:
            return _no_pin(signature)
        others = (each for each in staff if each.station != entry.station)
        return None if _holds(signature, known) or _ever_held(signature, others) else _no_role(signature)

    def _by_the_rooms_staff(self, signature: SignedName, table: str, earlier: list[Placed]) -> Query | None:
        rooms = [each for each in earlier if self._table_of(each.entry.station) is None]
        staff = _staff_changes(rooms)
        if not staff:
            return _no_role(signature) if signature.proof is ApprovalProof.PIN else None
        heard = [
            said.through
            for _position, each in earlier
            if isinstance(said := each.payload, StaffSeen) and self._table_of(each.station) == table
        ]
        if signature.proof is ApprovalProof.STATED or not (signature.proof or _ever_held(signature, staff)):
            # A table that joined before there were staff goes on without PINs until it hears of them.
            first = next(each.position for each in rooms if isinstance(each.entry.payload, StaffChange))
            joined_before = any(each.position < first for each in _enrolments(table, rooms))
            is_on_the_staff = _ever_held(signature._replace(role=Role.AUDITOR), staff)
            query = _no_role(signature) if is_on_the_staff and not signature.proof else _no_pin(signature)
            return query._replace(is_certain=bool(heard) or not joined_before)
        if _holds(signature, staff):
            return None
        known = [each for each in staff if each.revision <= max(heard, default=0)]
        if _holds(signature, known) or _ever_held(signature, staff[len(known) :]):
            return Query(f"{signature.name} signed at a table that had not heard that they no longer may.", False)
        return _no_role(signature)


def roles_lost(changes: Iterable[Entry]) -> Iterator[Entry]:
    """The changes of staff that removed somebody, or lowered their role."""
    roles: dict[str, Role] = {}
    for entry in changes:
        if isinstance(said := entry.payload, StaffChange):
            if not (said.active and said.role.covers(roles.get(said.person, said.role))):
                yield entry
            roles[said.person] = said.role


def _staff_changes(placed: Iterable[Placed]) -> list[Entry]:
    return in_order(each.entry for each in placed if isinstance(each.entry.payload, StaffChange))


def _enrolments(table: str, placed: Iterable[Placed]) -> list[Placed]:
    return [each for each in placed if isinstance(said := each.entry.payload, Enrolment) and said.table == table]


def _was_brought(entry: Entry, table: str, earlier: Iterable[Placed]) -> bool:
    """Whether the table wrote the entry before it joined the room. Old enrolments give only the time of joining."""
    for number, (_position, joined) in enumerate(_enrolments(table, earlier)):
        if isinstance(joined.payload, Enrolment) and (brought := joined.payload.brought) is not None:
            if entry.sequence <= brought.get(entry.station, 0):
                return True
        elif number == 0 and entry.time < joined.time:
            return True
    return False


def _fits(signature: SignedName, person: object) -> bool:
    if not isinstance(person, StaffChange):
        return False
    return person.active and person.role.covers(signature.role) and same_name(person.name, signature.name)


def _holds(signature: SignedName, changes: Iterable[Entry]) -> bool:
    latest = {each.payload.person: each.payload for each in changes if isinstance(each.payload, StaffChange)}
    return any(_fits(signature, person) for person in latest.values())


def _ever_held(signature: SignedName, changes: Iterable[Entry]) -> bool:
    return any(_fits(signature, each.payload) for each in changes)


def _no_pin(signature: SignedName) -> Query:
    return Query(f"It is signed by {quoted(signature.name)} with no PIN, though there are staff.")


def _no_role(signature: SignedName) -> Query:
    return Query(f"It is signed by {quoted(signature.name)}, who was not on the staff as a {signature.role}.")
