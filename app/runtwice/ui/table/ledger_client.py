"""All that the table asks of the ledger. Each call blocks, so none is made on the window's thread.

The services are imported late, because SQLAlchemy takes longer to load than the window does to open.
"""

import threading
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, NamedTuple

from runtwice.books.listing import Listing, Search
from runtwice.books.record import Concern, HandRecord, Status
from runtwice.books.staff import Role
from runtwice.core.hand import FloorRuling, Hand
from runtwice.core.problems import RunTwiceError
from runtwice.core.rule_set import RuleSet
from runtwice.ui.table.steps.prompt import Command
from runtwice.ui.table.view.parts import RecordedHand

if TYPE_CHECKING:
    from runtwice.ledger.store.database import Ledger

PATIENCE = 5  # seconds to wait for a locked ledger, with nine players waiting too
RECENT = timedelta(hours=24)
MOST_RECENT = 100


class RoomFacts(NamedTuple):
    """These facts are what the table needs to know of the room."""

    rule_sets: tuple[RuleSet, ...]
    supervisors: tuple[str, ...] | None  # None: the ledger has no staff, so a name is enough
    sample: bool = False


class Signature(NamedTuple):
    """A signature is what a supervisor types at the table."""

    name: str
    pin: str = ""
    reason: str = ""


class LedgerClient:
    """This client opens the ledger when it is first needed, and calls the services for the table."""

    def __init__(self, location: str, patience: float = PATIENCE) -> None:
        self.location = location
        self._patience = patience
        self.opened: Ledger | None = None
        self._opening = threading.Lock()

    @property
    def ledger(self) -> "Ledger":
        """If it cannot be opened, the next call tries again."""
        with self._opening:
            if self.opened is None:
                from runtwice.ledger.opening import open_ledger

                self.opened = open_ledger(self.location, self._patience)
            return self.opened

    @property
    def shown_location(self) -> str:
        """An address may hold a password."""
        from runtwice.ledger.store.address import shown

        return shown(self.location)

    def close(self) -> None:
        if self.opened:
            self.opened.close()

    def room_facts(self) -> RoomFacts:
        from runtwice.services.house_rules import rule_sets
        from runtwice.services.settings import is_sample
        from runtwice.services.staff import list_staff

        staff = list_staff(self.ledger)
        supervisors = tuple(person.name for person in staff if person.role.covers(Role.SUPERVISOR))
        return RoomFacts(tuple(rule_sets(self.ledger)), supervisors if staff else None, is_sample(self.ledger))

    def saved_rules(self, name: str) -> RuleSet | None:
        from runtwice.services.house_rules import saved_rules_at

        return saved_rules_at(self.location, name)

    def store(self, command: Command, hand: Hand, earlier_dealers: tuple[str, ...]) -> RecordedHand:
        from runtwice.services import recording

        if command is Command.RECORD:
            return _stored(recording.record_hand(self.ledger, hand, earlier_dealers))
        unpaid = {Command.PARK: recording.park_hand, Command.ABANDON: recording.abandon_hand}
        return _stored(unpaid.get(command, recording.call_floor)(self.ledger, hand, "", earlier_dealers))

    def find(self, hand_id: str) -> RecordedHand | None:
        from runtwice.services.hands import find_hand

        try:
            return _stored(find_hand(self.ledger, hand_id))
        except RunTwiceError as error:
            if error.code != "not-found":
                raise
            return None

    def recent(self, table: str) -> list[Listing]:
        from runtwice.services.hands import list_hands

        found = list_hands(self.ledger, Search(table=table, since=datetime.now(UTC) - RECENT), MOST_RECENT)
        return [hand for hand in found if hand.table == table]

    def flag(self, hand_id: str, dealer: str, note: str) -> RecordedHand:
        from runtwice.services.recording import flag_hand

        return _stored(flag_hand(self.ledger, hand_id, dealer, note))

    def approve(self, hand: Hand, by: Signature, *, first_board: bool) -> FloorRuling:
        from runtwice.services.access import sign_in
        from runtwice.services.recording import approve_hand

        signer = sign_in(self.ledger, by.name, by.pin)
        ruling = approve_hand(self.ledger, hand, signer, by.reason, first_board=first_board).floor
        assert ruling
        return ruling

    def change_rules(self, table: str, old: RuleSet | None, new: RuleSet, by: Signature | None) -> None:
        from runtwice.services.access import sign_in
        from runtwice.services.house_rules import change_table_rules

        change_table_rules(self.ledger, by and sign_in(self.ledger, by.name, by.pin), table, old, new)


def _stored(record: HandRecord) -> RecordedHand:
    result = None if record.status is Status.VOID else record.current.result
    return RecordedHand(record.hand, result, record.number, record.status, Concern.FLAGGED in record.concerns)
