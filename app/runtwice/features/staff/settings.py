"""Reading and saving the room's settings, and the logo on its sheets."""

import base64
import io
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from zoneinfo import available_timezones

from runtwice.books.payloads import LONGEST_DEADLINE, LogoSet, SampleMark, SettingsChange
from runtwice.books.settings import LedgerInfo, Settings, Shift, stored_settings, write_settings
from runtwice.books.staff import Signer
from runtwice.core.problems import RunTwiceError
from runtwice.features.staff.access import signed_for
from runtwice.features.typed_input import typed, typed_amount
from runtwice.formats.input.documents import open_file
from runtwice.formats.input.fields import bad, quoted, text
from runtwice.ledger.store import calendars, chain
from runtwice.ledger.store.database import Ledger, Transaction

MOST_SHIFTS = 12
OFF = ("off", "none")
_LARGEST_LOGO = 720, 180  # pixels, which is over 300 to the inch as it is printed
_MOST_PIXELS = 25_000_000  # a small file can unpack to gigabytes
_PIECE = 8_000  # characters. A logo is stored in pieces of this length
_MINUTES_IN = {"m": 1, "h": 60, "d": 24 * 60, "w": 7 * 24 * 60}
_LONGEST_ADDRESS = 200
_WEB_ADDRESS = re.compile(r"https://[\w-]+(\.[\w-]+)+(:\d+)?([/?][\w.~%!$&'()*+,;=:@/?-]*)?", re.ASCII)


def settings_in_force(tx: Transaction) -> Settings:
    return stored_settings(chain.in_force(tx, SettingsChange), calendars.own_zone(tx))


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
        appeal_to=typed(settings.appeal_to, "appeal_to"),
        shifts=_checked_shifts(settings.shifts),
        check_page=_web_address(settings.check_page.strip()),
        second_over=settings.second_over and typed_amount(settings.second_over, "second_over"),
    )
    with signed_for(ledger, by, SettingsChange.signing) as tx:
        chosen = settings.chosen | settings_in_force(tx).chosen
        chain.append(tx, write_settings(replace(settings, chosen=chosen)), by.name)
        return settings_in_force(tx)


def _checked_shifts(shifts: Sequence[Shift]) -> tuple[Shift, ...]:
    named = tuple(Shift(typed(name, "shifts", required=True), starts) for name, starts in shifts)
    if len(named) > MOST_SHIFTS:
        raise RunTwiceError("bad-value", f"A day has at most {MOST_SHIFTS} shifts.", "shifts")
    if len({each.starts for each in named}) < len(named) or len({each.name.casefold() for each in named}) < len(named):
        raise RunTwiceError("bad-value", "Each shift needs a name and a start of its own.", "shifts")
    return named


def _web_address(given: str) -> str:
    """A browser checks signatures only on a page that came by HTTPS, so that is taken if no scheme is given."""
    address = re.sub(r"(?i)\A(https://|(?![a-z]+://))", "https://", given)
    if given.lower() in ("", *OFF):
        return ""
    if not address.startswith("https://"):
        why = "It must start with https://, since a phone checks nothing on any other page."
    elif len(address) > _LONGEST_ADDRESS:
        why = f"It can have {_LONGEST_ADDRESS} characters at most, so that the code can still be scanned."
    elif not _WEB_ADDRESS.fullmatch(address):
        why = "Copy it from the browser's address bar, without any # or what follows that."
    else:
        return address
    raise RunTwiceError("bad-value", f"{quoted(given)} will not do as the page's address. {why}", "check_page")


def read_deadline(value: object) -> int | None:
    """Reads a time such as `48 hours` or `8w` as minutes. Nothing, or `off`, is no deadline."""
    if (words := text(value).lower()) in ("", *OFF):
        return None
    found = re.fullmatch(r"([0-9]{1,6}) *(m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?)", words)
    if not found:
        raise bad(
            f'{quoted(words)} is not a time. Write a whole number of minutes, hours, days or weeks, as "48 hours".'
        )
    if not 0 < (minutes := int(found[1]) * _MINUTES_IN[found[2][0]]) <= LONGEST_DEADLINE:
        raise bad("A deadline is from a minute to 365 days.")
    return minutes


def deadline_in_words(minutes: int | None) -> str:
    """A deadline in the largest unit that fits, but up to three days in hours, as rooms state them."""
    if not minutes:
        return ""
    for unit, least in (("week", 3), ("day", 4), ("hour", 1), ("minute", 1)):
        count, rest = divmod(minutes, _MINUTES_IN[unit[0]])
        if count >= least and not rest:
            break
    return f"{count} {unit}{'' if count == 1 else 's'}"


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
        return LedgerInfo(settings_in_force(tx), bool(chain.room_entries(tx, SampleMark)), calendars.own_zone(tx))


def logo_of(ledger: Ledger) -> bytes:
    """The room's logo as a PNG. It is empty if there is none or it cannot be drawn, so that no sheet is stopped."""
    with ledger.reading() as tx, suppress(IndexError, ValueError):
        return _as_png(io.BytesIO(base64.b64decode("".join(chain.in_force(tx, LogoSet)[-1].png))))
    return b""


def set_logo(ledger: Ledger, by: Signer, picture: Path | None) -> None:
    """Gives the room's sheets this picture as their logo, or with None, takes the logo off."""
    written = ""
    if picture:
        try:
            with open_file(picture) as file:
                written = base64.b64encode(_as_png(file)).decode()
        except ValueError:
            message = f"A logo is a PNG, JPEG, GIF or BMP picture of at most {_MOST_PIXELS:,} pixels."
            raise RunTwiceError("bad-file", message, str(picture)) from None
    with signed_for(ledger, by, LogoSet.signing) as tx:
        chain.append(tx, LogoSet(tuple(written[at : at + _PIECE] for at in range(0, len(written), _PIECE))), by.name)


def _as_png(file: io.BufferedIOBase) -> bytes:
    from PIL import Image, ImageOps

    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            unread = Image.open(file, formats=["PNG", "JPEG", "GIF", "BMP"])  # type: ignore[arg-type]
        if unread.width * unread.height > _MOST_PIXELS:
            raise ValueError
        picture = ImageOps.exif_transpose(unread).convert("RGBA")
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise ValueError from error
    picture.thumbnail(_LARGEST_LOGO)
    on_white = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)
    on_white.convert("RGB").save(out := io.BytesIO(), "PNG")
    return out.getvalue()
