"""All that the table asks of the ledger. Each call blocks, so none is made on the window's thread.

The features are imported late, because SQLAlchemy takes longer to load than the window does to open.
"""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, NamedTuple

from runtwice.books.listing import Search
from runtwice.books.payloads import AgreementChange, Approved, CallAnswered, Showing
from runtwice.books.record import Concern, HandRecord, Statement, Status
from runtwice.books.settings import TablePlan
from runtwice.books.staff import Role
from runtwice.core.hand import FloorRuling, Hand
from runtwice.core.money import Cents
from runtwice.core.problems import RunTwiceError
from runtwice.core.rule_set import RuleSet
from runtwice.ui.table.steps.prompt import Command
from runtwice.ui.table.view.parts import PodiumAnswer, RecordedHand

if TYPE_CHECKING:
    from runtwice.books.staff import Signer
    from runtwice.ledger.store.database import Ledger

PATIENCE = 5  # seconds to wait for a locked ledger, with nine players waiting too
RECENT = timedelta(hours=24)
MOST_RECENT = 100


class RoomFacts(NamedTuple):
    """What the table needs to know of the room."""

    rule_sets: tuple[RuleSet, ...]
    supervisors: tuple[str, ...] | None  # None: the ledger has no staff, so nobody can sign
    sample: bool = False
    staff: tuple[str, ...] = ()
    enrolled_as: str = ""
    plan: tuple[str, TablePlan] | None = None  # the podium's latest, with its id
    needs_manager: bool = False  # the ledger has none and is in no room, so the set-up form goes on to make one
    time_zone: str = ""


class TypedSignature(NamedTuple):
    """What a supervisor types at the table to sign."""

    name: str
    pin: str = ""
    reason: str = ""


class EnteredHand(NamedTuple):
    """A hand, with what the record keeps beside it."""

    hand: Hand
    earlier_dealers: tuple[str, ...]
    withdrawn: tuple[str, ...]
    shown: tuple[Showing, ...]


class LedgerClient:
    """Opens the ledger when it is first needed, and acts on it for the table."""

    def __init__(self, location: str, patience: float = PATIENCE) -> None:
        self.location = location
        self._patience = patience
        self.opened: Ledger | None = None
        self._opening = threading.Lock()
        # Agreements and slips, which the screen does not wait for. Nothing later is stored ahead of them.
        self._unsent: deque[Callable[[], object]] = deque()

    @property
    def ledger(self) -> "Ledger":
        """The open ledger. If it cannot be opened, the next call tries again."""
        with self._opening:
            if self.opened is None:
                from runtwice.ledger.opening import open_ledger

                self.opened = open_ledger(self.location, self._patience)
            return self.opened

    @property
    def shown_location(self) -> str:
        """Where the ledger is, without the password that its address may hold."""
        from runtwice.ledger.store.address import shown

        return shown(self.location)

    def close(self) -> None:
        if self.opened:
            self.opened.close()

    def room_facts(self) -> RoomFacts:
        from runtwice.features.room.tables import place_in_room
        from runtwice.features.rules.actions import rule_sets
        from runtwice.features.staff.actions import list_staff, needs_first_manager
        from runtwice.features.staff.settings import is_sample, room_settings

        staff = list_staff(self.ledger)
        supervisors = tuple(person.name for person in staff if person.role.covers(Role.SUPERVISOR))
        enrolled_as, plan = place_in_room(self.ledger)
        return RoomFacts(
            rule_sets=tuple(rule_sets(self.ledger)),
            supervisors=supervisors if staff else None,
            sample=is_sample(self.ledger),
            staff=tuple(person.name for person in staff),
            enrolled_as=enrolled_as,
            plan=plan,
            needs_manager=not enrolled_as and needs_first_manager(self.ledger),
            time_zone=room_settings(self.ledger).time_zone,
        )

    def join(self, invitation: str) -> None:
        """Joins the room and syncs once. A failed sync is left for the next one to mend."""
        from runtwice.features.room.joining import join_room
        from runtwice.features.room.sync import sync_table

        join_room(self.ledger, invitation)
        with suppress(RunTwiceError):
            sync_table(self.ledger)

    def note_rules(self, table: str, old: RuleSet, new: RuleSet) -> None:
        from runtwice.features.rules.actions import note_table_rules

        note_table_rules(self.ledger, table, old, new)

    def saved_rules(self, name: str) -> RuleSet | None:
        from runtwice.features.rules.actions import saved_rules_at

        return saved_rules_at(self.location, name)

    def queue_agreement(self, entered: EnteredHand) -> None:
        """Keeps an agreement for `send_queued` to store, without blocking."""

        def store() -> None:
            from runtwice.features.hands.recording import store_agreement

            store_agreement(self.ledger, *entered)

        self._unsent.append(store)

    def queue_slip(self, hand: Hand) -> None:
        self._unsent.append(lambda: self._reopen(hand, AgreementChange.SLIP, None))

    @property
    def has_queued(self) -> bool:
        return bool(self._unsent)

    def send_queued(self) -> None:
        while self._unsent:
            try:
                self._unsent[0]()
            except RunTwiceError as error:
                # The ledger knows of a ruling or an agreement that stands in its way, and the table takes that up.
                if error.code not in ("id-taken", "agreement-bound"):
                    raise
            self._unsent.popleft()

    def reopen(self, hand: Hand, by: TypedSignature | None) -> None:
        """Reopens a stored agreement: by a signature, or with none, on the dealer's statement that no card is out."""
        self.send_queued()
        self._reopen(hand, AgreementChange.SIGNED if by else AgreementChange.STATED, by)

    def _signer(self, by: TypedSignature) -> "Signer":
        from runtwice.features.staff.access import sign_in

        return sign_in(self.ledger, by.name, by.pin)

    def _reopen(self, hand: Hand, how: AgreementChange, by: TypedSignature | None) -> None:
        from runtwice.features.hands.recording import reopen_agreement

        reopen_agreement(self.ledger, hand, how, by and self._signer(by), by.reason if by else "")

    def store(self, command: Command, entered: EnteredHand) -> RecordedHand:
        from runtwice.features.corrections.actions import put_right
        from runtwice.features.hands import recording

        self.send_queued()
        hand = entered.hand
        if command is Command.RECORD:
            return _stored(recording.record_hand(self.ledger, *entered))
        if command is Command.PUT_RIGHT:
            return _stored(put_right(self.ledger, hand, hand.dealer, entered.withdrawn))
        unpaid = {Command.PARK: recording.park_hand, Command.ABANDON: recording.abandon_hand}
        return _stored(unpaid.get(command, recording.call_floor)(self.ledger, hand, "", *entered[1:]))

    def count(self, hand_id: str, amounts: Sequence[Cents], button: int | None, dealer: str) -> RecordedHand:
        from runtwice.features.corrections.actions import count_hand

        return _stored(count_hand(self.ledger, hand_id, amounts, button, dealer))

    def find(self, hand_id: str) -> RecordedHand | None:
        from runtwice.features.hands.lookup import find_hand

        self.send_queued()
        try:
            return _stored(find_hand(self.ledger, hand_id))
        except RunTwiceError as error:
            if error.code != "not-found":
                raise
            return None

    def recent(self, table: str) -> list[RecordedHand]:
        return self._listed(Search(table=table, since=datetime.now(UTC) - RECENT))

    def parked(self, table: str) -> list[RecordedHand]:
        return self._listed(Search(table=table, statuses=(Status.PARKED,)))

    def _listed(self, wanted: Search) -> list[RecordedHand]:
        from runtwice.features.hands.lookup import find_hand, list_hands

        found = list_hands(self.ledger, wanted, MOST_RECENT)
        return [_stored(find_hand(self.ledger, hand.id)) for hand in found if hand.table == wanted.table]

    def flag(self, hand_id: str, dealer: str, note: str, calls: bool) -> RecordedHand:
        from runtwice.features.hands.recording import flag_hand

        return _stored(flag_hand(self.ledger, hand_id, dealer, note, calls=calls))

    def approve(self, hand: Hand, by: TypedSignature, *, first_board: bool) -> FloorRuling:
        from runtwice.features.hands.recording import approve_hand

        self.send_queued()
        signer = self._signer(by)
        ruling = approve_hand(self.ledger, hand, signer, by.reason, first_board=first_board).floor
        assert ruling
        return ruling

    def sign_for(self, hand: Hand, by: TypedSignature) -> None:
        from runtwice.features.hands.recording import sign_for_hand

        self.send_queued()
        sign_for_hand(self.ledger, hand, self._signer(by))

    def hold(self, entered: EnteredHand, by: TypedSignature, amount: Cents | None, pot: int | None) -> RecordedHand:
        """Has the floor hold chips. The hand is stored first, so the hold is measured against the screen's amounts."""
        from runtwice.features.disputes.actions import hold_at_the_table

        signer = self._signer(by)
        self.store(Command.CALL_FLOOR, entered)
        return _stored(hold_at_the_table(self.ledger, signer, entered.hand.id, by.reason, amount=amount, pot=pot))

    def put_back(self, hand_id: str, by: TypedSignature) -> RecordedHand:
        from runtwice.features.disputes.actions import release_held

        return _stored(release_held(self.ledger, self._signer(by), hand_id, note=by.reason))

    def change_rules(self, table: str, old: RuleSet, new: RuleSet, by: TypedSignature | None) -> None:
        from runtwice.features.rules.actions import change_table_rules

        change_table_rules(self.ledger, by and self._signer(by), table, old, new)


def _stored(record: HandRecord) -> RecordedHand:
    result = None if record.status is Status.VOID else record.current.result
    flagged, agreed = Concern.FLAGGED in record.concerns, record.agreement.hand if record.agreement else None
    called = flagged and record.call is not None
    held, disputed = tuple(record.custody.held), bool(record.disputes)
    return RecordedHand(
        record.hand, result, record.number, record.status, flagged, called, agreed, held, disputed, _answer(record)
    )


def _answer(record: HandRecord) -> PodiumAnswer | None:
    if entry := record.call and record.call.answer:
        if isinstance(said := entry.payload, CallAnswered):
            return PodiumAnswer(entry.id, entry.actor, said.reply, said.note)
        if isinstance(said, Approved) and said.at_podium:
            return PodiumAnswer(entry.id, entry.actor, signed_for=Statement(entry, said).hand)
    return None
