"""A room's tables in words: what each plays, what it has sent, and how long a call has waited."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta

from runtwice.books.clock import span_in_words
from runtwice.books.entry import envelope_of, unseal
from runtwice.books.listing import listing_of
from runtwice.books.record import record_of
from runtwice.books.settings import Settings, TablePlan
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.formats.input.fields import printable
from runtwice.output.terms import counted_amount, dotted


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
            if record := record_of([unseal(body)]):
                lines[-1] += f", {counted_amount(listing_of(record).total, record.hand.currency)}"
    return tuple(lines)
