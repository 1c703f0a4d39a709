"""A wrong clock, in words."""

from datetime import UTC, timedelta

from runtwice.books.clock import Evidence, WrongClock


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
