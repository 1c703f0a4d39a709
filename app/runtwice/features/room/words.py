"""A room's tables in words: what each plays, what it has sent, and how long a call has waited."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import timedelta

from runtwice.books.clock import span_in_words
from runtwice.books.entry import Entry, envelope_of, unseal
from runtwice.books.listing import listing_of
from runtwice.books.payloads import Correction, DebtMarked, DisputeAdvanced, Released
from runtwice.books.record import record_of
from runtwice.books.settings import Settings, TablePlan
from runtwice.core.language import _
from runtwice.core.money import spoken
from runtwice.core.problems import RunTwiceError
from runtwice.formats.input.fields import printable
from runtwice.formats.stored.values import cents
from runtwice.output.terms import dotted


def games_in_words(plan: TablePlan) -> str:
    return _(", then ").join(each.label(plan.currency) for each in plan.games)


def plan_in_words(plan: TablePlan) -> str:
    return dotted(plan.name, games_in_words(plan), plan.rules)


def wait_in_words(waited: timedelta) -> str:
    """`4:05`, as on a stopwatch. After an hour it is in words."""
    minutes, seconds = divmod(max(0, int(waited.total_seconds())), 60)
    return f"{minutes}:{seconds:02}" if minutes < 60 else span_in_words(waited)


def entries_in_words(bodies: Iterable[bytes], settings: Settings) -> tuple[str, ...]:
    """A line for each entry. Nothing has checked them yet, so each says as much as can be read."""
    lines = []
    for body in bodies:
        with suppress(RunTwiceError, OverflowError):
            envelope = envelope_of(body)
            lines.append(printable(f"{envelope.number or ''} {envelope.kind}".strip()))
            lines[-1] += f", {settings.local(envelope.time):%d %b %H:%M}"
            lines[-1] += f", {printable(envelope.actor[:60])}" if envelope.actor else ""
            lines[-1] += "".join(f", {each}" for each in _figures(unseal(body)))
    return tuple(lines)


def _figures(entry: Entry) -> Iterator[str]:
    """The money in one entry. Only one that states the hand has its currency."""
    currency = ""
    if record := record_of([entry]):
        total, currency = listing_of(record).total, record.hand.currency
        yield "not counted" if total is None else f"{spoken(total, currency)} in the pots"
    match said := entry.payload:
        case Correction() if said.debts:
            yield f"{spoken(sum(cents(each.amount) for each in said.debts), currency)} owed"
        case DisputeAdvanced():
            yield f"{spoken(cents(said.held), currency)} held" if said.held else said.stage
        case Released() if said.to:
            yield f"{spoken(sum(map(cents, said.to.values())), currency)} handed over"
        case DebtMarked():
            yield f"{spoken(cents(said.amount), currency)} {said.state}" if said.amount else said.state
