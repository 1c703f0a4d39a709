"""What the journal comes to: the close of a shift, and the exceptions by dealer and by supervisor."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from operator import attrgetter
from typing import NamedTuple

from msgspec import structs

from runtwice.books.accounts import Account
from runtwice.books.close import Balance, Close, EntryLine, ExceptionKind, Figures, HandedOver
from runtwice.books.debts import Debt, StoredDebt
from runtwice.books.entry import Entry
from runtwice.books.journal import Period, Posted, line_of
from runtwice.books.outcome import as_one_name
from runtwice.books.payloads import ShiftClosed
from runtwice.books.postings import Exceptional
from runtwice.books.record import HandRecord
from runtwice.books.settings import LedgerInfo
from runtwice.core.money import Cents, decimal
from runtwice.features.typed_input import typed_amount
from runtwice.formats.stored.values import cents

EARLY = timedelta(minutes=30)  # a shift that is closed longer than this before its end may be the wrong one
_CARRIED = (Account.HELD, Account.OWED)


class SignedClose(NamedTuple):
    """A close that is in the ledger. Its entry's actor is the outgoing supervisor."""

    entry: Entry
    signed: ShiftClosed

    @property
    def close(self) -> Close:
        return self.signed.close

    @property
    def heads(self) -> dict[str, str]:
        """The chains' heads just after the close was stored, so that they vouch for the close itself."""
        return self.close.heads | {self.entry.station: self.entry.digest}


def is_early(close: Close, signed_at: datetime) -> bool:
    return close.ends - signed_at > EARLY


def handed_over(record: HandRecord) -> HandedOver:
    hand = record.current.payload.hand
    debts = [Debt(debt.debtor, debt.creditor, debt.outstanding) for debt in record.debts if debt.outstanding]
    return HandedOver(
        hand_id=record.id,
        number=record.number,
        table=hand.table,
        currency=hand.currency,
        held=decimal(record.held),
        owed=decimal(record.owed),
        debts=tuple(map(StoredDebt.of, debts)),
        open_disputes=sum(each.is_open for each in record.disputes),
        unreported=sum(each.unreported for each in record.disputes),
    )


def balances(
    last: Close | None, covered: Sequence[Figures], later: Sequence[Figures], now: Iterable[HandedOver]
) -> Iterator[Balance]:
    """What is held and owed. As the shift ended, that was what is open `now`, less what was posted `later`."""
    moved, since = (
        Counter({(each.currency, account): each.of(account) for each in some for account in _CARRIED})
        for some in (covered, later)
    )
    brought = Counter({(b.currency, b.account): cents(b.carried_forward) for b in last.balances} if last else {})
    in_hand: Counter[tuple[str, Account]] = Counter()
    for each in now:
        in_hand.update({(each.currency, Account.HELD): cents(each.held)})
        in_hand.update({(each.currency, Account.OWED): cents(each.owed)})
    still_open = [key for amounts in (brought, since) for key, amount in amounts.items() if amount]
    for currency in sorted({currency for currency, _account in (*moved, *in_hand, *still_open)}):
        for key in ((currency, account) for account in _CARRIED):
            carried = in_hand[key] - since[key]
            before = brought[key] if last else carried - moved[key]
            yield Balance(*key, *map(decimal, (before, moved[key], carried, since[key], in_hand[key])))


def as_counted(close: Close, counted: Mapping[str, Cents]) -> Close:
    """The close with the count of the held chips, which is given by currency."""
    stated = {each: decimal(typed_amount(amount, "counted")) for each, amount in counted.items()}
    known = {each.currency for each in close.held}
    # Chips may be found on a shift that had no hands.
    found = (Balance(each, account, *[decimal(0)] * 5) for each in stated if each not in known for account in _CARRIED)
    every = (
        structs.replace(each, counted=stated.get(each.currency)) if each.account is Account.HELD else each
        for each in (*close.balances, *found)
    )
    return structs.replace(close, balances=tuple(every))


def close_lines(covered: Iterable[Posted], twice: Container[int], late_before: datetime | None) -> Iterator[EntryLine]:
    """The entries that a close lists. Those in `twice` look entered twice, and those before `late_before` are late."""
    for each in covered:
        is_twice, late = each.position in twice, each.late or bool(late_before and each.at < late_before)
        if is_twice or late or each.entry.exceptions or each.entry.is_adjustment:
            yield line_of(each._replace(late=late), entered_twice=is_twice)


class Occurrence(NamedTuple):
    """One exception, and the entry that it came with."""

    what: Exceptional
    posted: Posted

    @property
    def currency(self) -> str:
        return self.posted.entry.currency

    @property
    def hand_id(self) -> str:
        return self.posted.entry.hand_id


class PersonsExceptions(NamedTuple):
    """The exceptions on one dealer's hands, or those that one supervisor signed."""

    name: str  # empty for the hands that name no dealer
    found: list[Occurrence]
    unsigned: bool = False  # these only bear the supervisor's name

    @property
    def counts(self) -> Counter[ExceptionKind]:
        return Counter(each.what.kind for each in self.found)


@dataclass(frozen=True, slots=True)
class ExceptionReport:
    """A period's exceptions, the latest first. People are in the order of their names."""

    period: Period
    room: LedgerInfo
    found: list[Occurrence]

    @property
    def by_dealer(self) -> list[PersonsExceptions]:
        return _by(attrgetter("posted.entry.dealer"), self.found)

    @property
    def by_supervisor(self) -> list[PersonsExceptions]:
        """Each supervisor's exceptions. Those that only bear their name are apart from those that they signed."""
        named = [each for each in self.found if each.what.supervisor]
        signed, unsigned = ([each for each in named if each.what.unsigned is flag] for flag in (False, True))
        name_of = attrgetter("what.supervisor")
        return [*_by(name_of, signed), *(person._replace(unsigned=True) for person in _by(name_of, unsigned))]


def occurrences(exceptional: Iterable[Posted], twice: Iterable[Posted]) -> list[Occurrence]:
    found = [Occurrence(what, posted) for posted in exceptional for what in posted.entry.exceptions]
    found += [Occurrence(Exceptional(ExceptionKind.ENTERED_TWICE), posted) for posted in twice]
    return sorted(found, key=lambda each: -each.posted.position)


def _by(name_of: Callable[[Occurrence], str], found: Iterable[Occurrence]) -> list[PersonsExceptions]:
    theirs: defaultdict[str, list[Occurrence]] = defaultdict(list)
    for each in found:
        theirs[as_one_name(name_of(each))].append(each)
    return [PersonsExceptions(name_of(theirs[name][0]), theirs[name]) for name in sorted(theirs)]
