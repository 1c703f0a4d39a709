"""What an entry adds to the exceptions: the things that an auditor counts by dealer and by supervisor."""

from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import timedelta
from hashlib import blake2b
from typing import Any, NamedTuple

import msgspec

from runtwice.books import payloads
from runtwice.books.accounts import Account
from runtwice.books.close import ExceptionKind
from runtwice.books.debts import paid_by_the_house, stored_amounts, written_off
from runtwice.books.entry import Entry, name_as_signed
from runtwice.books.outcome import as_one_name
from runtwice.books.postings import balances
from runtwice.books.record import HandRecord
from runtwice.books.signatures import signatures_on
from runtwice.books.staff import ApprovalProof, same_name
from runtwice.books.statement import Statement
from runtwice.core.drop import drop_over_the_rule
from runtwice.core.hand import DeductionKind
from runtwice.core.money import Cents
from runtwice.formats.stored.hand import StoredHand

TWICE_WITHIN = timedelta(minutes=10)  # two hands that are alike, and played so close together, may be one


class Exceptional(NamedTuple):
    """One exception."""

    kind: ExceptionKind
    supervisor: str = ""  # who signed for it, if anyone did
    amount: Cents = 0  # for a drop, how much more was taken than the rule set asks
    unsigned: bool = False  # the supervisor is only named, and gave no PIN

    @property
    def signed_by(self) -> str:
        return name_as_signed(self.supervisor, self.unsigned)


def exceptions_in(entry: Entry, before: HandRecord | None, after: HandRecord) -> Iterator[Exceptional]:
    for each in _exceptions(entry, before, after):
        yield each._replace(unsigned=bool(each.supervisor) and not _gave_a_pin(each.supervisor, entry))


def _gave_a_pin(supervisor: str, entry: Entry) -> bool:
    """A hand may name any supervisor, so the name alone shows nothing."""
    said = entry.payload
    approval = said.hand.floor if isinstance(said, payloads.StatesHand) and said.approval is ApprovalProof.PIN else None
    if approval and same_name(approval.by, supervisor):
        return True
    signatures = (each for each in signatures_on(entry) if same_name(each.name, supervisor))
    return not entry.unsigned and any(each.proof is not ApprovalProof.STATED for each in signatures)


def _exceptions(entry: Entry, before: HandRecord | None, after: HandRecord) -> Iterator[Exceptional]:
    match said := entry.payload:
        case payloads.Settled() if after.overridden or said.result.by_ruling:
            yield Exceptional(ExceptionKind.OVERRIDE, said.hand.floor.by if said.hand.floor else entry.actor)
        case payloads.Agreed() if said.reopened not in (None, payloads.AgreementChange.SLIP):
            yield Exceptional(ExceptionKind.CHANGED_AGREEMENT, entry.actor if said.signed else "")
        case payloads.Correction():
            size = max(chips_moved(stored_amounts(said.reverses), said.result.pushes), _newly_owed(before, said))
            yield Exceptional(ExceptionKind.CORRECTION, "" if said.by_dealer else entry.actor, size)
        case payloads.Void():
            pots = -balances(before)[Account.POT, None] if before and before.counts else 0
            yield Exceptional(ExceptionKind.VOID, entry.actor, pots)
    if isinstance(said, payloads.Settled | payloads.Counted) and (over := _over_the_rule(Statement(entry, said))):
        was_seen_uncounted = before and before.counts and _over_the_rule(before.current)
        yield from [] if was_seen_uncounted else [Exceptional(ExceptionKind.DROP, amount=sum(over.values()))]
    if isinstance(said, payloads.StatesHand) and said.hand.incidents:
        known = max((len(each.payload.hand.incidents) for each in before.statements), default=0) if before else 0
        for incident in said.hand.incidents[known:]:
            yield Exceptional(ExceptionKind.INCIDENT, incident.ruling.by if incident.ruling else "")
    if before and before.counts and _has_renamed(before, after):
        yield Exceptional(ExceptionKind.RENAMED, entry.actor if any(signatures_on(entry)) else "")
    if after.debts_by_entry:
        for kind, total in ((ExceptionKind.HOUSE_PAYMENT, paid_by_the_house), (ExceptionKind.WRITE_OFF, written_off)):
            if more := total(after.custody.every_debt) - total(before.custody.every_debt if before else ()):
                yield Exceptional(kind, entry.actor, more)


def _has_renamed(before: HandRecord, after: HandRecord) -> bool:
    """Debts and held chips go to whoever bears a seat's name. To give a seat its first name is no exception."""
    was, now = before.names, after.names
    return any(as_one_name(was[seat]) != as_one_name(now[seat]) for seat in was.keys() & now.keys())


def chips_moved(before: Mapping[Any, Cents], after: Mapping[Any, Cents]) -> Cents:
    """The size of a correction: all that seats gain by it, or all that they lose, whichever is more."""
    change = Counter(after)
    change.subtract(before)
    return max((+change).total(), (-change).total())


def _newly_owed(before: HandRecord | None, correction: payloads.Correction) -> Cents:
    return sum(debt.read().amount for debt in correction.debts) - (before.owed if before else 0)


def _over_the_rule(paid: Statement) -> dict[DeductionKind, Cents]:
    rules, hand = paid.payload.rule_set, paid.payload.hand
    # Most hands need not be built to see that their rule set asks for nothing.
    raked = rules.rake.is_taken and (hand.deductions or not hand.time_raked)
    if not (rules.by_game or rules.jackpot.steps or rules.run_fee or raked):
        return {}
    return drop_over_the_rule(paid.hand, paid.result) if paid.result else {}


def likeness(hand: StoredHand) -> int:
    """The same for two entries of one hand, whoever entered them."""
    seats = sorted((seat.seat, seat.put_in, sorted(seat.cards.split())) for seat in hand.seats)
    facts = as_one_name(hand.table), seats, hand.middle, hand.board, hand.boards, hand.street, hand.runs
    return int.from_bytes(blake2b(msgspec.json.encode(facts), digest_size=7).digest())
