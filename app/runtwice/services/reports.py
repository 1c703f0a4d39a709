"""Patterns across the ledger's hands, over any period: the room report, and who runs it together."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from typing import Generic, TypeVar, cast

from runtwice.analysis.pairs import Pair, pairs_in
from runtwice.analysis.room_report import RoomReport, report_on
from runtwice.books.listing import Search
from runtwice.books.record import HandRecord
from runtwice.books.settings import Settings
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.store.database import Ledger
from runtwice.progress import Progress, unwatched
from runtwice.services.hands import count_hands, each_record
from runtwice.services.settings import is_sample, room_settings

_T = TypeVar("_T")


@dataclass(frozen=True, slots=True)
class OverPeriod(Generic[_T]):
    found: _T
    since: datetime | None
    until: datetime | None  # not included
    settings: Settings
    sample: bool


def room_report(ledger: Ledger, wanted: Search, progress: Progress = unwatched) -> OverPeriod[RoomReport]:
    report = report_on(_records(ledger, wanted, progress))
    return OverPeriod(report, wanted.since, wanted.until, room_settings(ledger), is_sample(ledger))


def who_runs_together(ledger: Ledger, wanted: Search, progress: Progress = unwatched) -> OverPeriod[list[Pair]]:
    settings = room_settings(ledger)
    pairs = pairs_in(_records(ledger, wanted, progress), settings)
    return OverPeriod(pairs, wanted.since, wanted.until, settings, is_sample(ledger))


def _records(ledger: Ledger, wanted: Search, progress: Progress) -> Iterator[HandRecord]:
    """Newest first, so that a name is spelt as it was last entered."""
    if wanted.since and wanted.until and wanted.since >= wanted.until:
        raise RunTwiceError("bad-value", _("The period must end after it starts."), "until")
    total = count_hands(ledger, wanted)
    records = cast(Generator[HandRecord, None, None], each_record(ledger, wanted, oldest_first=False))
    with closing(records):  # if the reader cancels, the ledger is let go at once, and on this thread
        for done, record in enumerate(records):
            progress(min(done, total), total)
            yield record
