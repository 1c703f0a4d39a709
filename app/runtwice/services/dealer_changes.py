"""The two changes to a recorded hand that need no PIN: its count, and a slip put right at once."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from runtwice.books.agreement import agreement_queries, card_queries, count_queries, refuse_other_terms
from runtwice.books.debts import write_amounts
from runtwice.books.limit import correction_size
from runtwice.books.payloads import Correction, Counted, Settled
from runtwice.books.record import HandRecord, Status
from runtwice.books.staff import ApprovalProof
from runtwice.books.statement import hand_fields, pushes
from runtwice.core.counting import with_count
from runtwice.core.hand import Hand
from runtwice.core.language import in_english
from runtwice.core.money import Cents
from runtwice.core.problems import RunTwiceError
from runtwice.core.settlement import settle
from runtwice.features.hands.lookup import hand_called
from runtwice.features.hands.recording import NotPayable, add_to, flag_all
from runtwice.features.typed_input import storable, typed
from runtwice.formats.stored.result import StoredResult
from runtwice.ledger.store.database import Ledger
from runtwice.services.access import refuse_auditor
from runtwice.services.controls import controls_on

# The table offers it for a minute after Record. The rest is the time that the dealer has to finish it.
LONGEST_TO_PUT_RIGHT = timedelta(minutes=5)


def count_hand(
    ledger: Ledger, name: str, amounts: Sequence[Cents], button: int | None = None, by: str = ""
) -> HandRecord:
    """Gives an uncounted hand its amounts, once. It changes no winner and no verdict."""
    with ledger.writing() as tx:
        refuse_auditor(tx, by)
        record = hand_called(tx, name)
        old, shared = record.current, record.current.result
        if len(record.rivals) > 1:
            raise RunTwiceError(
                "conflict", f"Hand {record.number} was changed in two places. First choose which stands."
            )
        if record.status is not Status.UNCOUNTED or shared is None:
            why = "To change its amounts, correct it" if record.counts else "Only an uncounted hand can be counted"
            raise RunTwiceError("not-uncounted", f"Hand {record.number} is {record.status}. {why}.")
        hand = storable(with_count(old.hand, amounts, button))
        with in_english():
            result = replace(settle(hand), verdict=shared.verdict, reasons=shared.reasons)
        if not result.paid:
            raise NotPayable(settle(hand))
        counted = Counted(**hand_fields(hand, old.approval, old.earlier_dealers), result=StoredResult.of(result))
        record = add_to(tx, record, counted, typed(by, "by"), old.entry.id)
        queries = list(count_queries(result))
        if any(not each.payload.by_dealer for each in record.corrections if isinstance(each.payload, Correction)):
            queries.append("It was corrected before it was counted. If chips went astray, say what was really pushed.")
        return flag_all(tx, record, queries)


def put_right(ledger: Ledger, hand: Hand, dealer: str, withdrawn: Sequence[str] = ()) -> HandRecord:
    """The dealer's one correction. The chips are still on the table, so nobody owes anything. The floor reviews it."""
    with ledger.writing() as tx:
        record = hand_called(tx, hand.id)
        old = record.current
        hand = storable(replace(hand, rules=old.hand.rules, played_at=old.hand.played_at, floor=old.hand.floor))
        if hand == old.hand:
            return record  # a retry, or nothing was changed
        untouched = isinstance(old.payload, Settled) and not old.payload.reason and not record.disputes
        if not untouched or abs(datetime.now(UTC) - old.entry.time) > LONGEST_TO_PUT_RIGHT:
            raise RunTwiceError("not-allowed", f"Only the floor can change hand {record.number} now.")
        refuse_other_terms(old.hand, hand)
        with in_english():
            result = settle(hand)
        if not result.decided:
            raise NotPayable(settle(hand))
        if controls_on(tx, "").needs_second(correction_size(record, hand, pushes(result), pushes(result))):
            raise RunTwiceError("second-needed", "This is over the room's limit for a correction. Call the floor.")
        queries = [*agreement_queries(record, hand, result), *count_queries(result), *card_queries(hand, withdrawn)]
        correction = Correction(
            **hand_fields(hand, old.approval, old.earlier_dealers),
            withdrawn=tuple(withdrawn),
            reason="A slip at the table.",
            signed=ApprovalProof.STATED,
            by_dealer=True,
            reverses=write_amounts(old.payload.result.pushes if old.payload.result else {}),
            result=StoredResult.of(result),
            pushed=write_amounts(pushes(result)),
            debts=(),
        )
        record = add_to(tx, record, correction, typed(dealer, "dealer"), old.entry.id)
        return flag_all(tx, record, ["The dealer corrected the hand, with no signature.", *queries])
