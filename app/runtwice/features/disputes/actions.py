"""Taking a dispute from its opening to its final ruling, and keeping the register."""

from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta
from typing import NamedTuple, TypedDict, Unpack

from msgspec.structs import replace

from runtwice.books.controls import disputed
from runtwice.books.debts import HOUSE, DebtState, write_amounts
from runtwice.books.disputes import Complaint, Dispute, Patron
from runtwice.books.erasure import seats_bearing
from runtwice.books.holding import amount_to_hold, amounts_to_release
from runtwice.books.listing import DISPUTE_TO_DO, DISPUTED, Listing, Search
from runtwice.books.payloads import DisputeAdvanced, DisputeOpened, DisputeStage, Erasure, Released
from runtwice.books.record import HandRecord
from runtwice.books.staff import Role, Signer
from runtwice.core.money import Cents, decimal
from runtwice.core.problems import RunTwiceError, refuse
from runtwice.core.validation import strangers
from runtwice.features.debts.actions import debt_marked
from runtwice.features.hands.lookup import hand_called
from runtwice.features.hands.recording import add_to
from runtwice.features.staff.access import require, require_reader
from runtwice.features.staff.controls import kept_for_review, refuse_own_ruling
from runtwice.features.staff.settings import settings_in_force
from runtwice.features.typed_input import typed, typed_amount
from runtwice.ledger.store import chain, private, search
from runtwice.ledger.store.database import Ledger, Transaction

_ACTIONS = {
    DisputeStage.HELD: "hold a pot",
    DisputeStage.RULED: "rule on a dispute",
    DisputeStage.APPEALED: "enter an appeal",
    DisputeStage.FINAL: "make a ruling final",
}
_CLOCKS_DIFFER = timedelta(minutes=5)


def open_dispute(
    ledger: Ledger, by: Signer, hand: str, complaint: Complaint, patron: Patron | None = None
) -> HandRecord:
    """The new dispute is the last of the record's."""
    with ledger.writing() as tx:
        require(tx, by, Role.SUPERVISOR, "open a dispute")
        return _open(tx, by, hand_called(tx, hand), complaint, patron)


def _open(tx: Transaction, by: Signer, record: HandRecord, complaint: Complaint, patron: Patron | None) -> HandRecord:
    details = patron and Patron(typed(patron.name, "patron"), typed(patron.contact, "contact"))
    salted = private.salted(details) if details and details != Patron() else None
    refuse(strangers(record.hand, [complaint.seat] if complaint.seat else [], "seat"))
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
        over_threshold=complaint.amount > settings_in_force(tx).dispute_threshold,
        patron_digest=salted.digest if salted else "",
    )
    record = kept_for_review(tx, by, record, add_to(tx, record, opened, by.name))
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
    """Holds chips (all the pots, unless `held`, `pot` or `seat` says), rules, appeals, or makes it final.

    An amount alone is all that the dispute is to hold, unless it is `on_top` of what it holds already.
    A ruling changes no payout: post a correction for that. The chips stay held, unless it says to `release` them.
    """
    with ledger.writing() as tx:
        record = hand_called(tx, hand)
        dispute = dispute_of(record, dispute_id)
        if stage not in dispute.next_stages:
            raise RunTwiceError("wrong-stage", f"This dispute is {dispute.stage}, so it cannot be {stage} now.")
        deciding_appeal = stage is DisputeStage.FINAL and dispute.stage is DisputeStage.APPEALED
        role, action = (Role.MANAGER, "decide an appeal") if deciding_appeal else (Role.SUPERVISOR, _ACTIONS[stage])
        require(tx, by, role, action)
        if deciding_appeal or stage is DisputeStage.RULED:
            refuse_own_ruling(tx, by, disputed(record, dispute), role, "hear it")
        note = typed(note, "note", required=deciding_appeal or stage in (DisputeStage.RULED, DisputeStage.APPEALED))
        if stage is DisputeStage.HELD:
            in_all = amount_to_hold(record, dispute.held, held, pot, seat, on_top=on_top)
            return _hold(tx, by, record, DisputeAdvanced(dispute.id, stage, note, "", decimal(in_all), pot, seat))
        keeps = dispute.held > 0 and not release and stage is not DisputeStage.APPEALED
        step = DisputeAdvanced(dispute.id, stage, note, typed(cite, "cite"), keeps_held=keeps)
        return kept_for_review(tx, by, record, add_to(tx, record, step, by.name))


def _hold(tx: Transaction, by: Signer, record: HandRecord, step: DisputeAdvanced) -> HandRecord:
    # To hold chips that one seat owes another is to collect them.
    newly = Counter(record.custody_after(step).held_and_owed) - Counter(record.custody.held_and_owed)
    for creditor, owed in newly.items():
        for number, debt in enumerate(record.debts, 1):
            if debt.creditor == creditor and debt.debtor != HOUSE and (part := min(owed, debt.outstanding)):
                collected = debt_marked(record, number, DebtState.COLLECTED, "Taken into the hold.", part)
                record, owed = add_to(tx, record, collected, by.name), owed - part
    return kept_for_review(tx, by, record, add_to(tx, record, step, by.name))


def hold_at_the_table(
    ledger: Ledger, by: Signer, hand: str, reason: str, *, amount: Cents | None = None, pot: int | None = None
) -> HandRecord:
    """Holds a pot, an amount or all the pots of a stored hand. Chips are only held over a dispute, so it opens one."""
    reason = typed(reason, "reason", required=True)
    with ledger.writing() as tx:
        require(tx, by, Role.SUPERVISOR, _ACTIONS[DisputeStage.HELD])
        record = hand_called(tx, hand)
        if not any(each.is_open for each in record.disputes):
            complaint = Complaint(reason, amount_to_hold(record, 0, amount, pot, None), staff=record.hand.dealer)
            record = _open(tx, by, record, complaint, None)
        dispute = [each for each in record.disputes if each.is_open][-1]
        in_all = decimal(amount_to_hold(record, dispute.held, amount, pot, None, on_top=True))
        return _hold(tx, by, record, DisputeAdvanced(dispute.id, DisputeStage.HELD, reason, "", in_all, pot))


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
    with ledger.writing() as tx:
        require(tx, by, Role.SUPERVISOR, "release held chips")
        record = hand_called(tx, hand)
        holding = [each.id for each in record.disputes if each.held]
        dispute = dispute_of(record, dispute_id or (holding[0] if len(holding) == 1 else None))
        amounts = write_amounts(amounts_to_release(record, dispute, to))
        return add_to(tx, record, Released(dispute.id, amounts, typed(note, "note")), by.name)


def dispute_of(record: HandRecord, dispute_id: str | None = None) -> Dispute:
    """By its id or its number on the hand, from 1. Neither is needed where only one is still going on."""
    if dispute_id is None:
        found = [each for each in record.disputes if each.stage is not DisputeStage.FINAL] or list(record.disputes)
    else:
        found = [each for place, each in enumerate(record.disputes, 1) if dispute_id in (each.id, str(place))]
    if not found:
        raise RunTwiceError("not-found", f"Hand {record.number} has no such dispute.", "dispute")
    if len(found) > 1:
        raise RunTwiceError(
            "bad-value", f"Hand {record.number} has {len(record.disputes)} disputes. Say which.", "dispute"
        )
    return found[0]


def patron_details(ledger: Ledger, by: Signer | None, dispute_id: str) -> Patron | None:
    """None if none were given, they were erased, or they were given at another station."""
    with ledger.reading() as tx:
        require_reader(tx, by, "see a patron's details")
        return private.patron_of(tx, dispute_id)


class Erased(NamedTuple):
    """An erasure that is in the ledger."""

    record: HandRecord
    is_gone: bool  # from the database's files too. A program that is still reading keeps a copy there


def erase_patron(ledger: Ledger, by: Signer, hand: str, dispute_id: str | None = None) -> Erased:
    """The chain keeps only the salted digest, so it still verifies. Erasing again tries again to clear the copies."""
    with ledger.writing() as tx:
        require(tx, by, Role.MANAGER, "erase a patron's details")
        record = hand_called(tx, hand)
        dispute = dispute_of(record, dispute_id)
        if not dispute.patron_digest:
            raise RunTwiceError("not-found", "This dispute holds no personal details.", "dispute")
        seats = seats_bearing(record, dispute, private.patron_of(tx, dispute.id))
        private.erase_patron(tx, dispute.id)
        if not dispute.erased:
            record = add_to(tx, record, Erasure(dispute.id, seats), by.name)
    return Erased(record, ledger.scrub())


class RegisterLine(NamedTuple):
    """One dispute in the register."""

    record: HandRecord
    number: int  # on its hand, from 1
    dispute: Dispute


class RegisterPage(NamedTuple):
    """Some lines of the register."""

    lines: list[RegisterLine]
    last: Listing | None  # the `after` of the next page, unless this is the end


class RegisterChange(TypedDict, total=False):
    """The details that are to change."""

    reported_at: datetime | None
    case_number: str
    camera: str
    video_saved: bool
    no_video: bool


def register_page(
    ledger: Ledger, *, to_do: bool = False, after: Listing | None = None, hands: int = 50
) -> RegisterPage:
    """The disputes of so many hands, the latest hand first. With `to_do`, only those that need something."""
    with ledger.reading() as tx:
        found = search.page(tx, Search(statuses=(DISPUTE_TO_DO if to_do else DISPUTED,)), hands, after)
        records = {record.id: record for record in chain.hand_records(tx, [each.id for each in found])}
    lines = [
        RegisterLine(records[hand.id], number, dispute)
        for hand in found
        for number, dispute in reversed(list(enumerate(records[hand.id].disputes, 1)))
        if dispute.needs_something or not to_do
    ]
    return RegisterPage(lines, found[-1] if len(found) == hands else None)


def each_line(ledger: Ledger, *, to_do: bool = False) -> Iterator[RegisterLine]:
    """The whole register, read as it is needed."""
    page = register_page(ledger, to_do=to_do)
    yield from page.lines
    while page.last:
        page = register_page(ledger, to_do=to_do, after=page.last)
        yield from page.lines


def file_dispute(
    ledger: Ledger, by: Signer, hand: str, dispute_id: str | None = None, **changes: Unpack[RegisterChange]
) -> HandRecord:
    """Whatever is not given stays as it was. It may be done at any stage."""
    with ledger.writing() as tx:
        require(tx, by, Role.SUPERVISOR, "file a dispute's details")
        record = hand_called(tx, hand)
        dispute = dispute_of(record, dispute_id)
        filed = replace(dispute.filing, **changes)
        filed = replace(
            filed, case_number=typed(filed.case_number, "case_number"), camera=typed(filed.camera, "camera")
        )
        if reported_at := changes.get("reported_at"):
            _refuse_unlikely(dispute, reported_at)
            local = settings_in_force(tx).local(reported_at)  # so that the history can tell it by the room's clocks
            filed = replace(filed, reported_at=local)
        if filed == dispute.filing:
            raise RunTwiceError("no-change", "This changes nothing.")
        if filed.video_saved and filed.no_video:
            raise RunTwiceError("bad-value", "The video is either saved, or there is none to save.", "video")
        return add_to(tx, record, filed, by.name)


def _refuse_unlikely(dispute: Dispute, reported_at: datetime) -> None:
    if reported_at < dispute.happened - _CLOCKS_DIFFER or reported_at > datetime.now(UTC) + _CLOCKS_DIFFER:
        raise RunTwiceError("bad-value", "It must be after what is disputed, and not in the future.", "reported_at")
