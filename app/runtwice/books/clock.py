"""How a station can tell that its own clock is wrong."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from enum import Enum, auto
from typing import NamedTuple

FIRST_BUILT = datetime(2025, 1, 1, tzinfo=UTC)  # there was no RunTwice before it
LEEWAY = timedelta(minutes=10)  # against the room's clock
_WELL_BEFORE = timedelta(minutes=50)  # under the hour that a wrong time zone puts a clock out
_LEAP = timedelta(days=30)
_YEARS = timedelta(days=5 * 365)
_BELIEVED_AFTER = timedelta(days=1)


class Evidence(Enum):
    """What shows that a clock is wrong."""

    TOO_EARLY = auto()
    ROOM = auto()
    OWN_ENTRIES = auto()


class WrongClock(NamedTuple):
    """A clock's reading, and why it cannot be right."""

    reads: datetime
    evidence: Evidence
    ahead: timedelta  # of that evidence


class ClockReading(NamedTuple):
    """The room's clock and this station's, at one moment."""

    room: datetime
    here: datetime

    @property
    def agrees(self) -> bool:
        return abs(self.here - self.room) < LEEWAY


def wrong_clock(now: datetime, compared: ClockReading | None, written: Sequence[datetime]) -> WrongClock | None:
    """What shows that the clock is wrong, if anything. `written` has the times of its latest entries, in order."""
    if now < FIRST_BUILT:
        return WrongClock(now, Evidence.TOO_EARLY, now - FIRST_BUILT)
    if compared and now < compared.room - LEEWAY:
        return WrongClock(now, Evidence.ROOM, now - compared.room)
    if compared and compared.room + LEEWAY < compared.here <= now:  # it was fast, and has not been put back
        return WrongClock(now, Evidence.ROOM, compared.here - compared.room)
    odd = _at_odds_with(now, [time for time in written if time >= FIRST_BUILT])
    return WrongClock(now, Evidence.OWN_ENTRIES, now - odd) if odd else None


def _at_odds_with(now: datetime, written: list[datetime]) -> datetime | None:
    """The time of an entry that contradicts the clock. It may have been wrong then, so the doubt ends in a day."""
    if written and now - written[-1] > _YEARS:
        return written[-1]
    later = [place for place, time in enumerate(written) if time - now > _WELL_BEFORE]
    if not later:
        return None
    first, last = later[0], later[-1]
    if first and written[first] - written[first - 1] > _LEAP:
        return None  # it leapt ahead, and has come back
    since = written[last + 1 :]
    if since and (now - since[0] > _BELIEVED_AFTER or written[last] - now > _YEARS):
        return None
    return written[last]


def wrong_clock_in_words(wrong: WrongClock) -> str:
    by = span_in_words(abs(wrong.ahead))
    way = "ahead of" if wrong.ahead > timedelta() else "behind"
    why = {
        Evidence.TOO_EARLY: "which cannot be right",
        Evidence.ROOM: f"{by} {way} the room's",
        Evidence.OWN_ENTRIES: f"{by} {way} this ledger's last entries",
    }[wrong.evidence]
    return f"The clock reads {wrong.reads.astimezone(UTC):%Y-%m-%d %H:%M} UTC, {why}."


def span_in_words(time: timedelta) -> str:
    seconds = time.total_seconds()
    for unit, length in (("days", 86_400), ("h", 3_600), ("min", 60)):
        if seconds >= 1.5 * length:
            return f"{round(seconds / length):,} {unit}"
    return f"{seconds:.0f} s"
