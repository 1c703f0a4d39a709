"""The room's settings as a form."""

from collections.abc import Iterator
from dataclasses import replace

from runtwice.books.settings import Settings, Shift
from runtwice.core.language import _
from runtwice.features.session import Session
from runtwice.formats.input.amounts import read_amount
from runtwice.formats.input.fields import bad, whole
from runtwice.formats.input.times import time_of_day
from runtwice.output.form import Answers, Field, amount_field, choice, heading, suggested, tick
from runtwice.services.settings import MOST_SHIFTS, room_settings, save_settings
from runtwice.ui.kit.first_manager import zone_names
from runtwice.wording.settings import setting_names, settings_changed

_HOURS = [f"{hour:02}:00" for hour in range(24)]


def settings_fields(session: Session) -> list[Field]:
    settings, names = room_settings(session.ledger), setting_names()
    waits, days = ["30", "60", "120", "300", "600", "1800"], ["7", "14", "30", "60", "90"]
    return [
        Field("room", names["room"], value=settings.room, hint=_("Shown on reports")),
        suggested("time_zone", names["time_zone"], zone_names(), settings.time_zone),
        suggested("day_starts", names["day_starts"], _HOURS, f"{settings.day_starts:%H:%M}"),
        *_shift_fields(settings.shifts),
        heading(_("Controls")),
        *control_fields(settings),
        amount_field("dispute_threshold", names["dispute_threshold"], settings.dispute_threshold),
        suggested("video_days", _("Video is kept for this many days"), days, str(settings.video_days)),
        suggested("lock_after", _("Lock after this many idle seconds"), waits, str(settings.lock_after)),
    ]


def _shift_fields(shifts: tuple[Shift, ...]) -> Iterator[Field]:
    counts = {0: _("None: the whole day is one")} | {count: str(count) for count in range(1, MOST_SHIFTS + 1)}
    yield choice("shifts", setting_names()["shifts"], counts, len(shifts))
    for number in range(1, MOST_SHIFTS + 1):
        name, starts = (
            (shifts[number - 1].name, f"{shifts[number - 1].starts:%H:%M}") if shifts[number - 1 :] else ("", "")
        )
        usual, shown = [_("Day"), _("Swing"), _("Grave")], ("shifts", *map(str, range(number, MOST_SHIFTS + 1)))
        for field in (
            suggested(f"shift {number}", _("Name of shift {number}").format(number=number), usual, name),
            suggested(f"start {number}", _("Shift {number} starts at").format(number=number), _HOURS, starts),
        ):
            yield replace(field, when=shown)


def control_fields(settings: Settings) -> list[Field]:
    """The two checks that one person makes on another."""
    second = _("A second person signs a correction or house payment over")
    return [
        amount_field("second_over", second, settings.second_over, _("Off")),
        tick("independent_review", setting_names()["independent_review"], settings.independent_review),
    ]


def with_controls(settings: Settings, answers: Answers) -> Settings:
    return replace(
        settings, second_over=answers.amount("second_over"), independent_review=bool(answers["independent_review"])
    )


def save(session: Session, answers: Answers) -> list[str]:
    """Returns what it changed."""
    old = room_settings(session.ledger)
    new = replace(
        with_controls(old, answers),
        room=answers["room"],
        time_zone=answers["time_zone"],
        day_starts=answers.read("day_starts", time_of_day),
        shifts=tuple(_shift(answers, number) for number in range(1, int(answers["shifts"]) + 1)),
        dispute_threshold=answers.read("dispute_threshold", read_amount),
        video_days=answers.read("video_days", whole(1, 3650)),
        lock_after=answers.read("lock_after", whole(10, 3600)),
    )
    return settings_changed(old, save_settings(session.ledger, session.signer, new))


def _shift(answers: Answers, number: int) -> Shift:
    return Shift(answers.read(f"shift {number}", _given), answers.read(f"start {number}", time_of_day))


def _given(name: str) -> str:
    if not name.strip():
        raise bad(_("Give the shift a name."))
    return name
