"""The floor calls that wait, and what a supervisor can say to one from the podium."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from runtwice.books.listing import Search
from runtwice.books.payloads import CallAnswered, CallReply
from runtwice.books.record import CallState, Concern, HandRecord
from runtwice.books.staff import Signer
from runtwice.core.hand import FloorRuling, Hand
from runtwice.core.incidents import Decision, Incident, IncidentRuling
from runtwice.core.problems import RunTwiceError
from runtwice.core.result import Verdict
from runtwice.features.hands.lookup import hand_called
from runtwice.features.hands.recording import add_to, store_approval
from runtwice.features.staff.access import signed_for
from runtwice.features.typed_input import typed
from runtwice.ledger.store import chain, search, stations
from runtwice.ledger.store.database import Ledger, Transaction, soon
from runtwice.ledger.store.heads import has_entry
from runtwice.ledger.sync import calls, roster

_MOST_SHOWN = 200


@dataclass(frozen=True, slots=True)
class WaitingCall:
    """A floor call on a hand that the table has not closed. It stays equal to itself when it is read again."""

    record: HandRecord = field(compare=False)
    call: CallState
    table: str  # as it was enrolled, whatever its dealer typed. Nothing for the ledger's own
    role: str  # that table's
    since: datetime = field(compare=False)  # by the room's clock, since a table's may be wrong

    @property
    def incident(self) -> Incident | None:
        """The hand's incident that waits for a ruling, if it has one."""
        last = self.record.hand.incidents[-1:] if self._may_be_decided else ()
        return next((each for each in last if not each.ruling), None)

    @property
    def may_be_approved(self) -> bool:
        """Whether there is something to approve. Until the answers are in there is not, as they would withdraw it."""
        result = self.record.current.result
        if not (self._may_be_decided and result) or result.payable:
            return False
        return all(reason.verdict is not Verdict.NEEDS_INFORMATION for reason in result.reasons)

    @property
    def has_later_runs(self) -> bool:
        hand = self.record.hand
        return (
            self._may_be_decided and len(hand.runs) > 1 and not hand.several_boards and bool(self.record.current.result)
        )

    @property
    def _may_be_decided(self) -> bool:
        return self.call.is_about_play and not self.record.payments


def waiting_calls(tx: Transaction, tables: Sequence[roster.RoomTable]) -> list[WaitingCall]:
    """The calls on hands that are not closed. The unanswered come first, then the other open ones, by their wait."""
    by_role, now, found = {table.role: table for table in tables}, roster.server_time(tx), []
    hands = {record.id: record for record in _called_hands(tx)}
    roles = stations.owners_of(tx, [record.call.entry.station for record in hands.values() if record.call])
    for role, record in calls.hands_ahead(tx):
        hands[record.id] = record
        roles |= {record.call.entry.station: role} if record.call else {}
    for record in hands.values():
        if call := record.call:
            table = by_role.get(role := roles.get(call.entry.station, ""))
            since = min(now, call.entry.time - (table.clock_ahead if table else timedelta()))
            found.append(WaitingCall(record, call, table.name if table else "", role, since))
    return sorted(found, key=lambda each: (not each.call.is_open, each.call.answer is not None, each.since))


def _called_hands(tx: Transaction) -> list[HandRecord]:
    called = search.page(tx, Search(statuses=(Concern.FLOOR_CALL,)), _MOST_SHOWN)
    return chain.hand_records(tx, [each.id for each in called])


def called_about(table: Ledger) -> dict[str, bytes]:
    """The entries, by id, of the hands on which a table waits for the floor."""
    with table.reading() as tx:
        waiting = [record.id for record in _called_hands(tx) if record.call_unanswered]
        return calls.entries_of(tx, waiting) if waiting else {}


def open_calls(ledger: Ledger) -> tuple[list[WaitingCall], datetime]:
    """The calls that wait for an answer, and the time by the room's clock."""
    with ledger.reading() as tx:
        found = waiting_calls(tx, roster.all_tables(tx))
        return [each for each in found if each.call.is_open], roster.server_time(tx)


def answer_call(ledger: Ledger, by: Signer, seen: WaitingCall, reply: CallReply, note: str = "") -> None:
    note = typed(note, "reason", required=reply is CallReply.NO)
    with signed_for(_once_arrived(ledger, seen), by, CallAnswered.signing) as tx:
        add_to(tx, _still_waiting(tx, seen, as_seen=reply is CallReply.NO), CallAnswered(reply, note), by.name)


def approve_call(ledger: Ledger, by: Signer, seen: WaitingCall, reason: str, *, first_board: bool = False) -> None:
    if not (seen.has_later_runs if first_board else seen.may_be_approved):
        raise RunTwiceError("not-allowed", "As the hand stands, there is no such thing to approve.")
    ruling = FloorRuling(by.name, typed(reason, "reason", required=True), first_board)
    _sign(ledger, by, seen, replace(seen.record.hand, floor=ruling))


def rule_on_call(ledger: Ledger, by: Signer, seen: WaitingCall, decision: Decision, reason: str) -> None:
    """Rules on the call's incident. The table then takes away any cards that are to be dealt again."""
    hand, incident, reason = seen.record.hand, seen.incident, typed(reason, "reason", required=True)
    if not (incident and incident.allows(decision, has_later_runs=seen.has_later_runs)):
        raise RunTwiceError("not-allowed", "As the hand stands, there is no such ruling to give.")
    ruled = replace(incident, ruling=IncidentRuling(decision, by.name, reason))
    floor = (
        FloorRuling(by.name, reason, decision is Decision.FIRST_BOARD) if decision.changes_who_is_paid else hand.floor
    )
    _sign(ledger, by, seen, replace(hand, incidents=(*hand.incidents[:-1], ruled), floor=floor))


def _sign(ledger: Ledger, by: Signer, seen: WaitingCall, hand: Hand) -> None:
    with _once_arrived(ledger, seen).writing() as tx:
        _still_waiting(tx, seen, as_seen=True)
        store_approval(tx, hand, by, at_podium=True)


def _once_arrived(ledger: Ledger, seen: WaitingCall) -> Ledger:
    """The ledger, once it has taken in the calling table's entries. It waits for no other table's."""

    def has_arrived() -> bool:
        with ledger.taking_in_only(seen.role).reading() as tx:
            return all(has_entry(tx, each.station, each.sequence, each.digest) for each in seen.record.entries)

    if not soon(has_arrived):
        raise RunTwiceError("not-arrived", "The room does not have this table's earlier hands yet. Go to the table.")
    return ledger.taking_in_only()


def _still_waiting(tx: Transaction, seen: WaitingCall, *, as_seen: bool) -> HandRecord:
    record = hand_called(tx, seen.record.id)
    is_its_hand = any(each.digest == seen.call.entry.digest for each in record.entries)  # two tables may use one id
    if not is_its_hand or record.call is None or (seen.call.is_open and not record.call.is_open):
        raise RunTwiceError("changed-meanwhile", "This call has been dealt with meanwhile.")
    if as_seen and record.current.entry.id != seen.record.current.entry.id:
        raise RunTwiceError("changed-meanwhile", "The dealer has changed the hand meanwhile. Look at the call again.")
    return record
