"""Where each of a hand's chips is, as accounts that sum to zero. An entry's postings are the change that it makes."""

from collections import Counter
from typing import TypeAlias

from runtwice.books.accounts import Account, Posting
from runtwice.books.debts import HOUSE, nets, paid_on, staked_as
from runtwice.books.payloads import Correction
from runtwice.books.record import HandRecord
from runtwice.core.hand import Hand
from runtwice.core.money import Cents
from runtwice.formats.stored.values import cents

_Balances: TypeAlias = Counter[tuple[Account, int | None]]
_ORDER = {account: place for place, account in enumerate(Account)}
_POT, _HOUSE = (Account.POT, None), (Account.HOUSE, None)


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
    """A bet that nobody matched was never in a pot, so it is in no account."""
    found = _as_paid(record) if record.counts else _as_not_paid(record)
    for chips in record.custody.held:
        found[Account.HELD, chips.seat or None] += chips.amount
        found[_party(chips.seat) if record.counts else _POT] -= chips.amount
    return found


def _party(seat: int | None) -> tuple[Account, int | None]:
    return _POT if seat is None else _HOUSE if seat == HOUSE else (Account.SEAT, seat)


def _as_paid(record: HandRecord) -> _Balances:
    hand, result = record.current.payload.hand, record.current.payload.result
    found: _Balances = Counter({(Account.SEAT, each.seat): cents(each.won) for each in result.seats} if result else {})
    for drop in hand.deductions:
        if drop.taken or not hand.called_off:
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
    found[_POT] += _middle(hand) - _middle(staked)
    found[_HOUSE] = -found.total()


def _middle(hand: Hand) -> Cents:
    return sum(pot.amount or 0 for pot in hand.middle)


def _as_not_paid(record: HandRecord) -> _Balances:
    """A void takes the hand out of the books, but not what the house paid on it, or has handed over since."""
    found: _Balances = Counter()
    for debt in record.custody.every_debt:
        if from_the_house := -paid_on([debt])[HOUSE]:
            found[_HOUSE] -= from_the_house
            found[Account.SEAT, debt.creditor or debt.debtor] += from_the_house
    for release in record.custody.releases:
        for seat, amount in release.to.items() if release.after_void else ():
            found[_party(seat)] += amount
            found[_POT] -= amount
    return found
