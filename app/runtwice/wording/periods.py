"""Moments and periods, on the room's clock."""

from datetime import UTC, datetime

from runtwice.books.settings import Settings
from runtwice.core.language import _


def on_the_clock(settings: Settings, moment: datetime, *, zone: bool = False) -> str:
    return settings.local(moment).strftime("%Y-%m-%d %H:%M %Z" if zone else "%Y-%m-%d %H:%M")


def lately(settings: Settings, moment: datetime) -> str:
    """With no date if it is today's."""
    then, now = map(settings.local, (moment, datetime.now(UTC)))
    return f"{then:%H:%M}" if then.date() == now.date() else on_the_clock(settings, moment)


def period_in_words(settings: Settings, since: datetime | None, until: datetime | None, *, zone: bool = False) -> str:
    if since and until:
        words = _("From {since} to {until}")
    else:
        words = _("From {since}") if since else _("Up to {until}") if until else _("The whole ledger")
    start, end = (moment and on_the_clock(settings, moment, zone=zone) for moment in (since, until))
    return words.format(since=start, until=end)
