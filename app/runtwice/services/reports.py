"""Patterns across the ledger's hands, over any period: the room report, and who runs it together."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Generic, TypeVar

from runtwice.analysis.pairs import Pair, pairs_in
from runtwice.analysis.room_report import RoomReport, report_on
from runtwice.books.listing import Search
from runtwice.books.outcome import Outcome
from runtwice.books.record import Status
from runtwice.books.settings import Settings
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store import search
from runtwice.ledger.store.database import Ledger, Transaction
from runtwice.progress import Progress, unwatched
from runtwice.services.settings import is_sample, room_settings

_T = TypeVar("_T")


@dataclass(frozen=True, slots=True)
class OverPeriod(Generic[_T]):
    """A report, with the period that it covers."""

    found: _T
    since: datetime | None
    until: datetime | None  # not included
    settings: Settings
    sample: bool
    uncounted: int  # of the period's paid hands


def room_report(ledger: Ledger, wanted: Search, progress: Progress = unwatched) -> OverPeriod[RoomReport]:
    with ledger.reading() as tx:
        report = report_on(_outcomes(tx, wanted, progress))
    return OverPeriod(
        report, wanted.since, wanted.until, room_settings(ledger), is_sample(ledger), report.room.uncounted
    )


def who_runs_together(ledger: Ledger, wanted: Search, progress: Progress = unwatched) -> OverPeriod[list[Pair]]:
    settings = room_settings(ledger)
    with ledger.reading() as tx:
        pairs = pairs_in(_outcomes(tx, wanted, progress), settings)
        uncounted = search.count(tx, replace(wanted, statuses=(*wanted.statuses, Status.UNCOUNTED)))
    return OverPeriod(pairs, wanted.since, wanted.until, settings, is_sample(ledger), uncounted)


def _outcomes(tx: Transaction, wanted: Search, progress: Progress) -> Iterator[Outcome | Status]:
    """Newest first, so that a name is spelt as it was last entered."""
    if wanted.since and wanted.until and wanted.since >= wanted.until:
        raise RunTwiceError("bad-value", _("The period must end after it starts."), "until")
    total = search.count(tx, wanted)
    for done, hand in enumerate(search.every_outcome(tx, wanted)):
        progress(done, total)
        yield hand
