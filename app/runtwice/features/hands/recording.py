"""What the table stores: settled hands, floor calls, approvals, and hands parked, abandoned or flagged."""

import uuid
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from runtwice.books.agreement import (
    abandoning_queries,
    call_queries,
    count_queries,
    refuse_other_terms,
    refuse_unsigned_change,
    result_queries,
    terms_agreed,
)
from runtwice.books.clock import FIRST_BUILT, wrong_clock, wrong_clock_in_words
from runtwice.books.entry import RUNTWICE, Entry
from runtwice.books.payloads import (
    Abandoned,
    Agreed,
    AgreementChange,
    Approved,
    Flag,
    FloorCall,
    HandPayload,
    Parked,
    Settled,
    Showing,
)
from runtwice.books.proposal import without_half_dealt_cards
from runtwice.books.record import HandFields, HandRecord, hand_fields
from runtwice.books.second_thoughts import SLIP, second_thoughts, with_result
from runtwice.books.staff import ApprovalProof, Signer
from runtwice.core.hand import FloorRuling, Hand
from runtwice.core.language import in_english
from runtwice.core.problems import RunTwiceError
from runtwice.core.result import Result
from runtwice.core.settlement import check, settle
from runtwice.features.hands.lookup import hand_called
from runtwice.features.room.tables import own_name
from runtwice.features.rules.actions import name_queries
from runtwice.features.staff.access import approval_by, require
from runtwice.features.typed_input import storable, typed
from runtwice.formats.stored.result import StoredResult
from runtwice.ledger.store import chain, search
from runtwice.ledger.store.clock import clock_fault
from runtwice.ledger.store.database import Ledger, Transaction


class NotPayable(RunTwiceError):
    """The hand's verdict does not allow it to be paid, so nothing was stored."""

    def __init__(self, result: Result) -> None:
        super().__init__("not-payable", " ".join(f"{each.message} ({each.cite})" for each in result.reasons))
        self.result = result


def settle_to_store(hand: Hand) -> Result:
    """Settles a hand in English, as the ledger has it. If it cannot be paid, the reasons are in the user's language."""
    with in_english():
        result = settle(hand)
    if not result.decided:
        raise NotPayable(settle(hand))
    return result


def new_hand_id() -> str:
    """A draft has its id from the start, so that a double tap or a retry posts once."""
    return uuid.uuid4().hex


def record_hand(
    ledger: Ledger,
    hand: Hand,
    earlier_dealers: Sequence[str] = (),
    withdrawn: Sequence[str] = (),
    shown: Sequence[Showing] = (),
) -> HandRecord:
    """Settles and stores a hand, and returns once it is on disk. The same hand again changes nothing."""
    hand = _identified(hand)
    with ledger.writing() as tx:
        record = chain.hand_record(tx, hand.id)
        if record and record.original and _same_hand(hand, record.original.hand):
            return record
        _refuse_if_closed(record)
        if record is None and search.ids_called(tx, hand.id):
            # It would be stored a second time, and from then on answer to the first one's number.
            raise RunTwiceError("id-taken", "This is the number of a stored hand. To change it, correct it.", "id")
        hand = _placed(tx, hand, record)
        result = settle_to_store(hand)
        refuse_unsigned_change(record, hand, result)
        queries = [*count_queries(result), *call_queries(record)]
        queries += [*clock_queries(tx, hand.played_at, record), *name_queries(tx, hand.rules)]
        stated = _stated(hand, record, earlier_dealers)
        shown = with_result(_all_shown(record, shown), result, hand.dealer, datetime.now(UTC))
        shown = shown if any(second_thoughts(shown)) else ()
        settled = Settled(**stated, result=StoredResult.of(result), withdrawn=tuple(withdrawn), shown=shown)
        queries += result_queries(shown)
        return flag_all(tx, _with(record, chain.append(tx, settled, hand.dealer, hand.id)), queries)


def _store_unpaid(
    kind: type[Agreed | FloorCall | Parked | Abandoned],
    ledger: Ledger,
    hand: Hand,
    note: str = "",
    earlier_dealers: Sequence[str] = (),
    withdrawn: Sequence[str] = (),
    shown: Sequence[Showing] = (),
) -> HandRecord:
    """Stores the hand as it stands, finished or not. The same again changes nothing."""
    hand = _identified(hand)
    with ledger.writing() as tx:
        record = _unpaid_record(tx, hand)
        hand = _placed(tx, hand, record)
        stated = _stated(hand, record, earlier_dealers)
        shown, note = _all_shown(record, shown), typed(note, "note")
        payload = kind(**stated, result=_verdict(hand), note=note, withdrawn=tuple(withdrawn), shown=shown)
        if record and record.current.payload == payload:
            return record
        if kind is Agreed and record and record.agreement:
            refuse_other_terms(record.agreement.hand, hand)
            return record
        queries = list(abandoning_queries(record, shown)) if kind is Abandoned else []
        return flag_all(tx, _with(record, chain.append(tx, payload, hand.dealer, hand.id)), queries)


call_floor = partial(_store_unpaid, FloorCall)
park_hand = partial(_store_unpaid, Parked)  # for the floor to finish, so that the next hand can start
abandon_hand = partial(_store_unpaid, Abandoned)


def store_agreement(
    ledger: Ledger,
    hand: Hand,
    earlier_dealers: Sequence[str] = (),
    withdrawn: Sequence[str] = (),
    shown: Sequence[Showing] = (),
) -> HandRecord:
    """Stores the answers once the last is in. They then bind, until `reopen_agreement`."""
    return _store_unpaid(Agreed, ledger, hand, "", earlier_dealers, withdrawn, shown)


def reopen_agreement(
    ledger: Ledger, hand: Hand, how: AgreementChange, by: Signer | None = None, reason: str = ""
) -> None:
    """Takes the answers back. It is `SIGNED` by a supervisor, for a reason, or else the dealer's own doing."""
    hand, signer = _identified(hand), by if how is AgreementChange.SIGNED else None
    with ledger.writing() as tx:
        if how is AgreementChange.SIGNED:
            require(tx, by, Agreed.signing)
        record = _unpaid_record(tx, hand)
        if record and record.agreement is None and signer is None:
            return  # a retry
        note = typed(reason, "reason", required=how is AgreementChange.SIGNED)
        proof = approval_by(signer) if signer else None
        reopened = Agreed(**hand_fields(_placed(tx, hand, record)), reopened=how, signed=proof, note=note)
        entry = chain.append(tx, reopened, signer.name if signer else hand.dealer, hand.id)
        # A slip may have waited for the ledger, but one that is later still is no slip.
        is_late = record and record.agreement and entry.time - record.agreement.entry.time > 2 * SLIP
        if how is not AgreementChange.SLIP or is_late:
            who = signer.name if signer else "the dealer, with no signature"
            flag_all(tx, _with(record, entry), [f"The agreement was changed by {who}."])


def approve_hand(ledger: Ledger, hand: Hand, by: Signer, reason: str, *, first_board: bool = False) -> Hand:
    """A supervisor approves or overrides the verdict. Returns the hand with the approval on it."""
    ruling = FloorRuling(by.name, typed(reason, "reason", required=True), first_board)
    return sign_for_hand(ledger, replace(hand, floor=ruling), by)


def sign_for_hand(ledger: Ledger, hand: Hand, by: Signer) -> Hand:
    """Stores the hand as a supervisor left it: with an approval, or with a ruling on its last incident."""
    hand = _identified(hand)
    with ledger.writing() as tx:
        store_approval(tx, hand, by)
    return hand


def store_approval(tx: Transaction, hand: Hand, by: Signer, *, at_podium: bool = False) -> None:
    require(tx, by, Approved.signing)
    record = _unpaid_record(tx, hand)
    stated = hand_fields(_placed(tx, hand, record), approval_by(by))
    chain.append(tx, Approved(**stated, result=_verdict(hand), at_podium=at_podium), by.name, hand.id)


def flag_hand(ledger: Ledger, name: str, dealer: str = "", note: str = "", *, calls: bool = False) -> HandRecord:
    """Asks the floor to look at a hand that is already stored, or `calls` it to the table. Anyone may."""
    with ledger.writing() as tx:
        record = hand_called(tx, name)
        flag = Flag(typed(note, "note"), calls)
        return record if record.entries[-1].payload == flag else add_to(tx, record, flag, typed(dealer, "dealer"))


def add_to(
    tx: Transaction, record: HandRecord, payload: HandPayload, actor: str, supersedes: str | None = None
) -> HandRecord:
    return _with(record, chain.append(tx, payload, actor, record.id, supersedes))


def flag_all(tx: Transaction, record: HandRecord, queries: Sequence[str]) -> HandRecord:
    """Brings the hand up for review, if there is anything to ask."""
    return add_to(tx, record, Flag(" ".join(queries)), RUNTWICE) if queries else record


def _all_shown(record: HandRecord | None, at_the_table: Sequence[Showing]) -> tuple[Showing, ...]:
    """The results that the ledger already has, and then the table's. A hand that was parked has a new draft."""
    stored = [each.payload.shown for each in record.statements if each.payload.shown] if record else []
    known = {each.at for each in at_the_table}
    return *(each for each in (stored[-1] if stored else ()) if each.at not in known), *at_the_table


def _identified(hand: Hand) -> Hand:
    hand = storable(hand)
    return hand if hand.id else replace(hand, id=new_hand_id())


def _placed(tx: Transaction, hand: Hand, record: HandRecord | None) -> Hand:
    """Fills in the time and the table, where the hand gives none."""
    when = hand.played_at or (record and record.hand.played_at) or datetime.now(UTC)
    return replace(hand, played_at=when, table=hand.table or (record.hand.table if record else own_name(tx)))


def _stated(hand: Hand, record: HandRecord | None, earlier_dealers: Sequence[str]) -> HandFields:
    return hand_fields(hand, _approval(hand, record), [typed(name, "dealer") for name in earlier_dealers])


def _with(record: HandRecord | None, entry: Entry) -> HandRecord:
    return HandRecord([*record.entries, entry] if record else [entry])


def _unpaid_record(tx: Transaction, hand: Hand) -> HandRecord | None:
    """What the ledger has of the hand so far. It refuses one that was paid or voided."""
    record = chain.hand_record(tx, hand.id)
    _refuse_if_closed(record)
    return record


def _refuse_if_closed(record: HandRecord | None) -> None:
    if record and record.rivals:
        raise RunTwiceError("id-taken", f"Hand {record.number} has this id, and is already {record.status}.", "id")


def _same_hand(given: Hand, stored: Hand) -> bool:
    """Whether `given` is a retry. It may lack the time or the table, reorder the seats, or have newer rules."""
    if given.rules.name != stored.rules.name or sorted(given.seats, key=repr) != sorted(stored.seats, key=repr):
        return False
    given = replace(given, played_at=given.played_at or stored.played_at, table=given.table or stored.table)
    return replace(given, rules=stored.rules, seats=stored.seats) == stored


def _verdict(hand: Hand) -> StoredResult | None:
    try:
        with in_english():
            return StoredResult.of(check(without_half_dealt_cards(hand)))
    except RunTwiceError:
        return None


def _approval(hand: Hand, record: HandRecord | None) -> ApprovalProof | None:
    """The hand's approval counts as by PIN only if the ledger holds it for these very players and answers."""
    if hand.floor is None:
        return None
    given = [each for each in record.statements if isinstance(each.payload, Approved)] if record else []
    by_pin = any(each.approval is ApprovalProof.PIN and _at_stake(each.hand) == _at_stake(hand) for each in given)
    return ApprovalProof.PIN if by_pin else ApprovalProof.STATED


def _at_stake(hand: Hand) -> object:
    return terms_agreed(hand), hand.game, hand.rules, hand.floor


def clock_trouble(ledger: Ledger | None) -> str:
    """A sentence on why this computer's clock must be wrong, or an empty one if nothing shows that."""
    if ledger is None:
        wrong = wrong_clock(datetime.now(UTC), None, ())
    else:
        with ledger.reading() as tx:
            wrong = clock_fault(tx)
    return wrong_clock_in_words(wrong) if wrong else ""


def clock_queries(tx: Transaction, played_at: datetime | None, record: HandRecord | None) -> list[str]:
    """Reasons to doubt the time of a hand that is being recorded. An old time in its file is not one."""
    if wrong := clock_fault(tx):
        return [f"{wrong_clock_in_words(wrong)} The time of this hand may be wrong."]
    # No file may give a time in 1970.
    if (played_at and played_at.year <= 1970) or (record and record.entries[0].time < FIRST_BUILT):
        return ["The clock was wrong as this hand began, and so is its time."]
    return []
