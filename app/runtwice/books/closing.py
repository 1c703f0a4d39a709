"""Drawing up the close of a shift from the journal."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from datetime import datetime

from runtwice.books.close import ByAccount, CloseLine, ExceptionKind, Figures, HandedOver
from runtwice.books.journal import Posted, Totals, totals_of
from runtwice.books.postings import Account
from runtwice.books.record import HandRecord
from runtwice.core.money import decimal
from runtwice.formats.stored.values import cents


def handed_over(record: HandRecord) -> HandedOver:
    amounts, currency = (decimal(record.held), decimal(record.owed)), record.current.payload.hand.currency
    return HandedOver(record.id, record.number, currency, *amounts, sum(each.is_open for each in record.disputes))


def figures(covered: Iterable[Posted], later: Iterable[Posted], now: Sequence[HandedOver]) -> tuple[Figures, ...]:
    """What was held and owed as the shift ended is what is `now`, less what has been posted `later`."""
    totals, since = (totals_of(each.entry for each in some) for some in (covered, later))
    found = []
    for currency in sorted({*totals, *(each.currency for each in now)} | {c for c, t in since.items() if t.adjusted}):
        moved, after = totals.get(currency, Totals()), since.get(currency, Totals())
        held = sum(cents(each.held) for each in now if each.currency == currency) - after.of(Account.HELD)
        owed = sum(cents(each.owed) for each in now if each.currency == currency) - after.of(Account.OWED)
        columns = _by_account(moved.played), _by_account(moved.adjusted)
        found.append(Figures(currency, moved.hands, moved.uncounted, *columns, decimal(held), decimal(owed)))
    return tuple(found)


def close_lines(covered: Iterable[Posted], twice: Container[int], due_by: datetime | None) -> tuple[CloseLine, ...]:
    """`twice` has the positions of hands that look entered twice. What was entered before `due_by` missed its close."""
    lines = []
    for position, _day, at, late, entry in covered:
        exceptions = Counter[ExceptionKind]({ExceptionKind.ENTERED_TWICE: 0} if position in twice else {})
        for each in entry.exceptions:
            exceptions[each.kind] += each.amount
        late = late or bool(due_by and at < due_by)
        if not (exceptions or late or entry.is_adjustment):
            continue
        totals = totals_of([entry])
        by = next((each.supervisor for each in entry.exceptions if each.supervisor), entry.actor)
        for currency, moved in totals.items():  # a second only where a correction changed it
            named = {kind: decimal(amount) for kind, amount in exceptions.items() if currency == entry.currency}
            about = entry.hand_id, entry.number, entry.kind, by, entry.time, currency
            lines.append(CloseLine(*about, _by_account(moved.played or moved.adjusted), named, late))
    return tuple(lines)


def _by_account(amounts: Counter[Account]) -> ByAccount:
    return {account: decimal(amounts[account]) for account in Account if amounts[account]}
