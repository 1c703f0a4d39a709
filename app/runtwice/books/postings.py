"""Where each of a hand's chips is, as accounts that sum to zero. An entry's postings are the change that it makes."""

from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from hashlib import blake2b
from typing import NamedTuple, TypeAlias

import msgspec

from runtwice.books import payloads
from runtwice.books.accounts import Account, Posting
from runtwice.books.agreement import grouping
from runtwice.books.close import ExceptionKind
from runtwice.books.debts import HOUSE, nets, paid_by_the_house, paid_on, staked_as, stored_amounts, written_off
from runtwice.books.entry import RUNTWICE, Entry, name_as_signed
from runtwice.books.outcome import as_one_name
from runtwice.books.payloads import Correction
from runtwice.books.record import HandRecord, Statement
from runtwice.books.second_thoughts import chips_moved, second_thoughts
from runtwice.books.signatures import signatures_on
from runtwice.books.staff import ApprovalProof, same_name
from runtwice.core.drop import drop_over_the_rule
from runtwice.core.hand import DeductionKind
from runtwice.core.money import Cents
from runtwice.formats.stored.hand import StoredHand
from runtwice.formats.stored.values import cents

_Balances: TypeAlias = Counter[tuple[Account, int | None]]
_ORDER = {account: place for place, account in enumerate(Account)}
_POT, _HOUSE = (Account.POT, None), (Account.HOUSE, None)
TWICE_WITHIN = timedelta(minutes=10)  # two hands that are alike, and played so close together, may be one


def postings_between(before: HandRecord | None, after: HandRecord) -> tuple[Posting, ...]:
    moved: Counter[tuple[Account, int | None, str]] = Counter()
    for record, sign in ((after, 1), (before, -1)):
        if record:
            currency = record.current.payload.hand.currency
            for (account, seat), amount in balances(record).items():
                moved[account, seat, currency] += sign * amount
    postings = (Posting(*where, amount) for where, amount in moved.items() if amount)
    return tuple(sorted(postings, key=lambda each: (each.currency, _ORDER[each.account], each.seat or 0)))


def balances(record: HandRecord) -> _Balances:
    """Where a hand's chips are now. A bet that nobody matched was never in a pot, so it is in no account."""
    found = _as_paid(record) if record.counts else _as_not_paid(record)
    for chips in record.custody.held:
        found[Account.HELD, chips.seat or None] += chips.amount
        found[_party(chips.seat) if record.counts else _POT] -= chips.amount
    return found


def _party(seat: int | None) -> tuple[Account, int | None]:
    if seat is None:
        return _POT
    return _HOUSE if seat == HOUSE else (Account.SEAT, seat)


def _as_paid(record: HandRecord) -> _Balances:
    hand, result = record.current.payload.hand, record.current.payload.result
    found: _Balances = Counter({(Account.SEAT, each.seat): cents(each.won) for each in result.seats} if result else {})
    for drop in hand.drop:
        found[Account(drop.kind), None] += cents(drop.amount)
    found[_POT] = -found.total()
    if isinstance(record.current.payload, Correction) and hand.counted:
        _correct(found, record)
    return found


def _correct(found: _Balances, record: HandRecord) -> None:
    """The seats have what really went to them, less what they owe. The house bears whatever the pot cannot."""
    hand, result = record.hand, record.current.result
    staked = staked_as((record.at_the_table or record.current).hand, hand)
    has = Counter(nets(staked, record.really_pushed))
    has.update(paid_on(record.custody.every_debt))
    has.subtract(nets(hand, result.returned if result else {}))
    for debt in record.debts:
        has[debt.debtor] -= debt.outstanding
        found[Account.OWED, debt.creditor or None] += debt.outstanding
    for seat in has.keys() - {HOUSE}:
        found[Account.SEAT, seat] = has[seat]
    found[_POT] += hand.in_the_middle - staked.in_the_middle
    found[_HOUSE] = -found.total()


def _as_not_paid(record: HandRecord) -> _Balances:
    """A void takes the hand out of the books, but not what the house paid on it, or has handed over since."""
    found: _Balances = Counter()
    for debt in record.custody.every_debt:
        if from_the_house := -paid_on([debt])[HOUSE]:
            found[_HOUSE] -= from_the_house
            found[Account.SEAT, debt.creditor or debt.debtor] += from_the_house
    for release in (each for each in record.custody.releases if each.after_void):
        for seat, amount in release.to.items():
            found[_party(seat)] += amount
            found[_POT] -= amount
    return found


class Exceptional(NamedTuple):
    """One thing about an entry that the exceptions report lists."""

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
    """Whether this supervisor signed the entry with a PIN. A hand may name anyone, so the name shows nothing."""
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
        case payloads.Abandoned() if said.hand.seats:  # with none, it only ends a floor call
            yield Exceptional(ExceptionKind.ABANDONED)
        case payloads.Correction():
            size = max(chips_moved(stored_amounts(said.reverses), said.result.pushes), _newly_owed(before, said))
            yield Exceptional(ExceptionKind.CORRECTION, "" if said.by_dealer else entry.actor, size)
        case payloads.Void():
            pots = -balances(before)[Account.POT, None] if before and before.counts else 0
            yield Exceptional(ExceptionKind.VOID, entry.actor, pots)
        case payloads.Erasure() if said.dispute:
            yield Exceptional(ExceptionKind.ERASURE, "" if entry.actor == RUNTWICE else entry.actor)
    if isinstance(said, payloads.Settled | payloads.Counted) and (over := _over_the_rule(Statement(entry, said))):
        was_seen_uncounted = before and before.counts and _over_the_rule(before.current)
        if not was_seen_uncounted:
            yield Exceptional(ExceptionKind.DROP, amount=sum(over.values()))
    if isinstance(said, payloads.Settled):
        for change in second_thoughts(said.shown):
            yield Exceptional(ExceptionKind.CHANGED_RESULT, amount=change.moved)
        agreed = before and before.agreement and before.agreement.payload.result
        if agreed and not said.result.by_ruling and grouping(said.result) not in ([], grouping(agreed)):
            yield Exceptional(ExceptionKind.REGROUPED)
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
    """Whether a seat's name was changed, which changes who is owed. Giving a seat its first name does not count."""
    was, now = before.names, after.names
    return any(as_one_name(was[seat]) != as_one_name(now[seat]) for seat in was.keys() & now.keys())


def _newly_owed(before: HandRecord | None, correction: payloads.Correction) -> Cents:
    return sum(debt.read().amount for debt in correction.debts) - (before.owed if before else 0)


def _over_the_rule(paid: Statement) -> dict[DeductionKind, Cents]:
    """How much more of each kind of drop was taken than the rule set asks. Less is negative."""
    rules, hand = paid.payload.rule_set, paid.payload.hand
    # Most hands need not be built to see that their rule set asks for nothing, and that nothing was taken.
    raked = rules.rake.is_taken and not hand.time_raked
    if not (rules.by_game or rules.jackpot.steps or rules.run_fee or raked or hand.deductions):
        return {}
    return drop_over_the_rule(paid.hand, paid.result) if paid.result else {}


def likeness(hand: StoredHand) -> int:
    """A hash that is the same for a hand entered twice, whoever entered it."""
    seats = sorted((seat.seat, seat.put_in, sorted(seat.cards.split())) for seat in hand.seats)
    facts = as_one_name(hand.table), seats, hand.middle, hand.board, hand.boards, hand.street, hand.runs
    return int.from_bytes(blake2b(msgspec.json.encode(facts), digest_size=7).digest())
