"""A time of day, as people type it."""

from datetime import time

from runtwice.formats.input.fields import bad, quoted, text


def time_of_day(value: object) -> time:
    """`6`, `06:00`, `4.30`."""
    hour, _colon, minute = text(value).replace(".", ":").partition(":")
    try:
        return time(int(hour), int(minute or 0))
    except (ValueError, OverflowError):
        raise bad(f"{quoted(value)} is not a time of day on the 24-hour clock, such as 06:00.") from None
