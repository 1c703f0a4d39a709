"""The room's settings."""

from collections.abc import Sequence
from dataclasses import replace
from zoneinfo import available_timezones

from runtwice.books.payloads import SampleMark, SettingsChange
from runtwice.books.settings import LedgerInfo, Settings, Shift, stored_settings, write_settings
from runtwice.books.staff import Role, Signer
from runtwice.core.problems import RunTwiceError
from runtwice.features.typed_input import typed, typed_amount
from runtwice.formats.input.fields import quoted
from runtwice.ledger.store import chain, time_zone
from runtwice.ledger.store.database import Ledger, Transaction
from runtwice.services.access import require, require_authority

MOST_SHIFTS = 12


def settings_in_force(tx: Transaction) -> Settings:
    return stored_settings(chain.in_force(tx, SettingsChange), time_zone.own_zone(tx))


def room_settings(ledger: Ledger) -> Settings:
    with ledger.reading() as tx:
        return settings_in_force(tx)


def save_settings(ledger: Ledger, by: Signer, settings: Settings) -> Settings:
    if not 10 <= settings.lock_after <= 3600:
        raise RunTwiceError("bad-value", "The view can lock after 10 to 3,600 idle seconds.", "lock_after")
    if not 1 <= settings.video_days <= 3650:
        raise RunTwiceError("bad-value", "Video is kept for 1 to 3,650 days.", "video_days")
    settings = replace(
        settings,
        room=typed(settings.room, "room"),
        time_zone=zone_called(settings.time_zone.strip()),
        dispute_threshold=typed_amount(settings.dispute_threshold, "dispute_threshold"),
        shifts=_checked(settings.shifts),
        second_over=settings.second_over and typed_amount(settings.second_over, "second_over"),
    )
    with ledger.writing() as tx:
        require_authority(tx, "change the settings")
        require(tx, by, Role.MANAGER, "change the settings")
        chosen = settings.chosen | settings_in_force(tx).chosen
        chain.append(tx, write_settings(replace(settings, chosen=chosen)), by.name)
        return settings_in_force(tx)


def _checked(shifts: Sequence[Shift]) -> tuple[Shift, ...]:
    named = tuple(Shift(typed(name, "shifts", required=True), starts) for name, starts in shifts)
    if len(named) > MOST_SHIFTS:
        raise RunTwiceError("bad-value", f"A day has at most {MOST_SHIFTS} shifts.", "shifts")
    if len({each.starts for each in named}) < len(named) or len({each.name.casefold() for each in named}) < len(named):
        raise RunTwiceError("bad-value", "Each shift needs a name and a start of its own.", "shifts")
    return named


def zone_called(name: str) -> str:
    zones = {zone.casefold(): zone for zone in ("", *available_timezones())}
    if (zone := zones.get(name.casefold().replace(" ", "_"))) is None:
        message = f"{quoted(name)} is not a time zone. Give a name such as America/Los_Angeles."
        raise RunTwiceError("bad-value", message, "time_zone")
    return zone


def is_sample(ledger: Ledger) -> bool:
    """Whether `runtwice demo` made it. Screens and reports say so plainly."""
    with ledger.reading() as tx:
        return bool(chain.room_entries(tx, SampleMark))


def ledger_info(ledger: Ledger) -> LedgerInfo:
    with ledger.reading() as tx:
        return LedgerInfo(settings_in_force(tx), bool(chain.room_entries(tx, SampleMark)), time_zone.own_zone(tx))
