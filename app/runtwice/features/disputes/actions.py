"""Taking a dispute from its opening to its final ruling, and filing its report and video."""

from collections import Counter
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import NamedTuple, TypedDict, Unpack

from msgspec.structs import replace

from runtwice.books.controls import disputed
from runtwice.books.debts import HOUSE, DebtState, write_amounts
from runtwice.books.disputes import Complaint, Dispute, Patron
from runtwice.books.holding import amount_to_hold, amounts_to_release
from runtwice.books.listing import Search
from runtwice.books.payloads import (
    DECIDING_AN_APPEAL,
    DisputeAdvanced,
    DisputeFiled,
    DisputeOpened,
    DisputeOutcome,
    DisputeStage,
    NoHand,
    Released,
)
from runtwice.books.proposal import Proposal, refuse_conflict
from runtwice.books.record import HandRecord, hand_fields
from runtwice.books.staff import Signer
from runtwice.core.hand import Hand
from runtwice.core.money import Cents, decimal
from runtwice.core.problems import RunTwiceError, refuse
from runtwice.core.validation import strangers
from runtwice.features.corrections.actions import correct
from runtwice.features.debts.actions import debt_marked
from runtwice.features.hands.lookup import changed_meanwhile, hand_called
from runtwice.features.hands.recording import new_hand_id
from runtwice.features.staff.access import require, require_reader, signed_for
from runtwice.features.staff.controls import HandAction, acting_on
from runtwice.features.staff.settings import settings_in_force
from runtwice.features.typed_input import typed, typed_amount
from runtwice.formats.input.rule_file import built_in
from runtwice.ledger.store import chain, private, search
from runtwice.ledger.store.database import Ledger

_CLOCKS_DIFFER = timedelta(minutes=5)


def open_dispute(
    ledger: Ledger, by: Signer, hand: str, complaint: Complaint, patron: Patron | None = None
) -> HandRecord:
    """Opens a dispute, which is the last of the `disputes` in the record that is returned."""
    with acting_on(ledger, by, hand, DisputeOpened.signing) as action:
        return _open(action, complaint, patron)


def open_without_a_hand(
    ledger: Ledger, by: Signer, complaint: Complaint, patron: Patron | None = None, table: str = ""
) -> HandRecord:
    """Opens a dispute about something that was not recorded, under the rules and currency of the latest hand."""
    table, now = typed(table, "table"), datetime.now(UTC)
    with signed_for(ledger, by, NoHand.signing) as tx:
        latest = search.page(tx, Search(table=table), 1) or search.page(tx, Search(), 1)
        like = hand_called(tx, latest[0].id).hand if latest else Hand(rules=built_in())
        when = min(complaint.occurred_at or now, now)
        hand = Hand(rules=like.rules, currency=like.currency, id=new_hand_id(), played_at=when, table=table)
        chain.append(tx, NoHand(**hand_fields(hand)), by.name, hand.id)
        return _open(HandAction(tx, by, hand.id, DisputeOpened.signing), complaint, patron)


def _open(action: HandAction, complaint: Complaint, patron: Patron | None) -> HandRecord:
    tx, record = action.tx, action.record
    details = patron and Patron(typed(patron.name, "patron"), typed(patron.contact, "contact"))
    salted = private.salted(details) if details and details != Patron() else None
    if complaint.seat and record.hand.seats:
        refuse(strangers(record.hand, [complaint.seat], "seat"))
    threshold = settings_in_force(tx).dispute_threshold
    occurred_at = complaint.occurred_at or record.hand.played_at or record.entries[0].time
    opened = DisputeOpened(
        stage="open",
        summary=typed(complaint.summary, "summary", required=True),
        amount=decimal(typed_amount(complaint.amount, "amount")),
        occurred_at=occurred_at.isoformat(),
        seat=complaint.seat,
        staff=typed(complaint.staff, "staff"),
        witnesses=typed(complaint.witnesses, "witnesses"),
        attempts=typed(complaint.attempts, "attempts"),
        over_threshold=complaint.amount >= threshold,
        patron_digest=salted.digest if salted else "",
        threshold=decimal(threshold),
    )
    record = action.add(opened)
    if salted:
        private.keep_patron(tx, record.id, record.disputes[-1].id, salted)
    return record


def advance_dispute(
    ledger: Ledger,
    by: Signer,
    hand: str,
    stage: DisputeStage,
    note: str = "",
    *,
    cite: str = "",
    held: Cents | None = None,
    pot: int | None = None,
    seat: int | None = None,
    on_top: bool = False,
    release: bool = False,
    dispute_id: str | None = None,
) -> HandRecord:
    """Holds chips (all the pots, unless `held`, `pot` or `seat` says), rules in words, appeals, or makes it final.

    An amount alone is all that the dispute is to hold, unless it is `on_top` of what it holds already.
    Such a ruling changes no payout, as `decide` can. The chips stay held, unless it says to `release` them.
    """
    with acting_on(ledger, by, hand, DisputeAdvanced.signing_at(stage)) as action:
        record, dispute = action.record, dispute_of(action.record, dispute_id)
        if stage not in dispute.next_stages:
            raise RunTwiceError("wrong-stage", f"This dispute is {dispute.stage}, so it cannot be {stage} now.")
        is_a_ruling = dispute.is_open and stage is not DisputeStage.HELD
        if is_a_ruling:
            refuse_to_hear(action, dispute)
        note = typed(note, "note", required=is_a_ruling or stage is DisputeStage.APPEALED)
        step = _step(action, dispute, stage, note)
        if stage is DisputeStage.HELD:
            in_all = amount_to_hold(record, dispute.held, held, pot, seat, on_top=on_top)
            return _hold(action, replace(step, held=decimal(in_all), pot=pot, seat=seat))
        keeps = dispute.held > 0 and not release and stage is not DisputeStage.APPEALED
        return action.add(replace(step, cite=typed(cite, "cite"), keeps_held=keeps))


class Ruling(NamedTuple):
    """All that one signature decides."""

    finding: str
    cite: str = ""
    rule: str = ""  # the words of the rule that is cited
    correction: Proposal | None = None  # None: the payout stands
    debts: Mapping[int, DebtState] = {}  # what became of the correction's debts, by their number from 1
    hands_over: bool = False  # the held chips, to those whose they then are
    withdrawn: bool = False
    seat: int | None = None  # the patron's, which a hold at the table does not ask for

    @property
    def outcome(self) -> DisputeOutcome:
        if self.withdrawn:
            return DisputeOutcome.WITHDRAWN
        return DisputeOutcome.CORRECTED if self.correction else DisputeOutcome.STANDS


def decide(
    ledger: Ledger,
    by: Signer,
    seen: HandRecord,
    ruling: Ruling,
    second: Signer | None = None,
    dispute_id: str | None = None,
) -> HandRecord:
    """Corrects the hand as it was `seen`, rules, and hands the held chips over: all of that, or nothing."""
    with acting_on(ledger, by, seen.id, DisputeAdvanced.signing_at(DisputeStage.RULED)) as action:
        record, dispute = action.record, dispute_of(action.record, dispute_id)
        if _at_stake(record) != _at_stake(seen):
            raise changed_meanwhile(record)
        if not dispute.is_open:
            raise RunTwiceError("wrong-stage", f"{dispute.steps[-1].by} has already decided this dispute.")
        refuse_to_hear(action, dispute)
        refuse_conflict(record)
        finding = typed(ruling.finding, "note", required=not ruling.withdrawn)
        stage = DisputeStage.FINAL if dispute.appeal or ruling.withdrawn else DisputeStage.RULED
        step = replace(
            _step(action, dispute, stage, finding),
            cite=typed(ruling.cite, "cite"),
            rule=ruling.rule,
            outcome=ruling.outcome,
            keeps_held=dispute.held > 0 and not ruling.hands_over,
        )
        if ruling.seat and not dispute.complaint.seat:
            action.add(replace(dispute.filing, seat=ruling.seat))
        if ruling.correction:
            correct(action, ruling.correction, finding, ruling.debts, second)
        return action.add(step)


def _at_stake(record: HandRecord) -> object:
    return record.current.entry.id, record.custody.held, [dispute.stage for dispute in record.disputes]


def refuse_to_hear(action: HandAction, dispute: Dispute) -> None:
    """Refuses whoever may not decide the dispute: an appeal takes a manager, and nobody hears their own ruling."""
    signing = DECIDING_AN_APPEAL if dispute.appeal else DisputeAdvanced.signing_at(DisputeStage.RULED)
    require(action.tx, action.by, signing)
    action.refuse_own_ruling(disputed(action.record, dispute), signing.role, "hear it")


def _step(action: HandAction, dispute: Dispute, stage: DisputeStage, note: str) -> DisputeAdvanced:
    threshold = decimal(settings_in_force(action.tx).dispute_threshold) if dispute.threshold is None else None
    return DisputeAdvanced(dispute.id, stage, note, "", threshold=threshold)


def _hold(action: HandAction, step: DisputeAdvanced) -> HandRecord:
    """To hold chips that one seat owes another is to collect them, so those debts are marked first."""
    newly = Counter(action.record.custody_after(step).held_and_owed) - Counter(action.record.custody.held_and_owed)
    for creditor, owed in newly.items():
        for number, debt in enumerate(action.record.debts, 1):
            if debt.creditor == creditor and debt.debtor != HOUSE and (part := min(owed, debt.outstanding)):
                action.add(debt_marked(action.record, number, DebtState.COLLECTED, "Taken into the hold.", part))
                owed -= part
    return action.add(step)


def hold_at_the_table(
    ledger: Ledger, by: Signer, hand: str, reason: str, *, amount: Cents | None = None, pot: int | None = None
) -> HandRecord:
    """Holds a pot, an amount or all the pots of a stored hand. Chips are only held over a dispute, so it opens one."""
    reason = typed(reason, "reason", required=True)
    with acting_on(ledger, by, hand, DisputeAdvanced.signing_at(DisputeStage.HELD)) as action:
        record = action.record
        if not any(each.is_open for each in record.disputes):
            complaint = Complaint(reason, amount_to_hold(record, 0, amount, pot, None), staff=record.hand.dealer)
            record = _open(action, complaint, None)
        dispute = [each for each in record.disputes if each.is_open][-1]
        in_all = decimal(amount_to_hold(record, dispute.held, amount, pot, None, on_top=True))
        return _hold(action, replace(_step(action, dispute, DisputeStage.HELD, reason), held=in_all, pot=pot))


def release_held(
    ledger: Ledger,
    by: Signer,
    hand: str,
    to: Mapping[int, Cents] | None = None,
    note: str = "",
    dispute_id: str | None = None,
) -> HandRecord:
    """Hands held chips to these seats, or all of them to those whose they are. It is the last of the `releases`.

    Before the hand is paid they are nobody's, so they go back to the pot.
    """
    with acting_on(ledger, by, hand, Released.signing) as action:
        holding = [each.id for each in action.record.disputes if each.held]
        dispute = dispute_of(action.record, dispute_id or (holding[0] if len(holding) == 1 else None))
        amounts = write_amounts(amounts_to_release(action.record, dispute, to))
        return action.add(Released(dispute.id, amounts, typed(note, "note")))


def dispute_of(record: HandRecord, dispute_id: str | None = None) -> Dispute:
    """The dispute with this id, or this number on the hand from 1. By default, the only one still going on."""
    if dispute_id is None:
        found = [each for each in record.disputes if each.stage is not DisputeStage.FINAL] or list(record.disputes)
    else:
        found = [each for place, each in enumerate(record.disputes, 1) if dispute_id in (each.id, str(place))]
    if not found:
        raise RunTwiceError("not-found", f"Hand {record.number} has no such dispute.", "dispute")
    if len(found) > 1:
        message = f"Hand {record.number} has {len(record.disputes)} disputes. Say which."
        raise RunTwiceError("bad-value", message, "dispute")
    return found[0]


def most_pressing(record: HandRecord) -> Dispute:
    """The dispute to open first: one that is undecided, holds chips or is unreported, or else the latest."""
    if not record.disputes:
        return dispute_of(record)
    return max(reversed(record.disputes), key=lambda each: (each.is_open, each.held > 0, each.unreported))


def patron_details(ledger: Ledger, by: Signer | None, dispute_id: str) -> Patron | None:
    """The patron's name and contact. None if there were none, they were erased, or another station has them."""
    with ledger.reading() as tx:
        require_reader(tx, by, "see a patron's details")
        return private.patron_of(tx, dispute_id)


class RegisterChange(TypedDict, total=False):
    """The details of a dispute in the register that are to change."""

    reported_at: datetime | None
    case_number: str
    camera: str
    video_saved: bool
    no_video: bool
    acknowledged: bool


def file_dispute(
    ledger: Ledger, by: Signer, hand: str, dispute_id: str | None = None, **changes: Unpack[RegisterChange]
) -> HandRecord:
    """Changes a dispute's details in the register, at any stage. Whatever is not given stays as it was."""
    with acting_on(ledger, by, hand, DisputeFiled.signing) as action:
        dispute = dispute_of(action.record, dispute_id)
        filed = replace(dispute.filing, **changes)
        case_number, camera = typed(filed.case_number, "case_number"), typed(filed.camera, "camera")
        filed = replace(filed, case_number=case_number, camera=camera)
        if reported_at := changes.get("reported_at"):
            if not dispute.happened - _CLOCKS_DIFFER <= reported_at <= datetime.now(UTC) + _CLOCKS_DIFFER:
                message = "It must be after what is disputed, and not in the future."
                raise RunTwiceError("bad-value", message, "reported_at")
            local = settings_in_force(action.tx).local(reported_at)  # the history tells it by the room's clocks
            filed = replace(filed, reported_at=local)
        if filed == dispute.filing:
            raise RunTwiceError("no-change", "This changes nothing.")
        if filed.video_saved and filed.no_video:
            raise RunTwiceError("bad-value", "The video is either saved, or there is none to save.", "video")
        return action.add(filed)
