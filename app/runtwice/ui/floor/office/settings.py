"""The room's settings as a form."""

from datetime import time
from zoneinfo import available_timezones

from runtwice.books.settings import Settings
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.formats.input.amounts import read_amount
from runtwice.formats.input.fields import whole
from runtwice.services.settings import room_settings, save_settings
from runtwice.ui.floor.session import Session
from runtwice.ui.kit.form import Answers, Field, amount_field, suggested


def settings_fields(session: Session) -> list[Field]:
    settings = room_settings(session.ledger)
    zones = sorted(zone for zone in available_timezones() if "/" in zone or zone == "UTC")
    hours = [f"{hour:02}:00" for hour in range(24)]
    waits = ["30", "60", "120", "300", "600", "1800"]
    return [
        Field("room", _("The room's name"), value=settings.room, hint=_("Shown on reports"), span=2),
        suggested("time_zone", _("Time zone"), zones, settings.time_zone, _("This computer's")),
        suggested("day_starts", _("The gaming day starts at"), hours, f"{settings.day_starts:%H:%M}"),
        amount_field("dispute_threshold", _("Flag a dispute over"), settings.dispute_threshold),
        suggested("lock_after", _("Lock after this many idle seconds"), waits, str(settings.lock_after)),
    ]


def save(session: Session, answers: Answers) -> Settings:
    settings = Settings(
        room=answers["room"],
        time_zone=answers["time_zone"],
        day_starts=answers.read("day_starts", _time_of_day),
        dispute_threshold=answers.read("dispute_threshold", read_amount),
        lock_after=answers.read("lock_after", whole(10, 3600)),
    )
    return save_settings(session.ledger, session.signer, settings)


def _time_of_day(typed: str) -> time:
    hour, _colon, minute = typed.strip().replace(".", ":").partition(":")
    try:
        return time(int(hour), int(minute or 0))
    except (ValueError, OverflowError):
        raise RunTwiceError("bad-value", _("Give a time on the 24-hour clock, such as 06:00.")) from None
