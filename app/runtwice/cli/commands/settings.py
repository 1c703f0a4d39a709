from dataclasses import replace
from typing import Any

import click

from runtwice.books.settings import CONTROLS, Shift, write_settings
from runtwice.core.money import Cents
from runtwice.core.problems import RunTwiceError
from runtwice.features.ledger_commands import signed
from runtwice.features.options import db_option, json_option
from runtwice.formats.input.amounts import read_amount
from runtwice.formats.input.fields import bad, flag, quoted, table, text, whole
from runtwice.formats.input.times import time_of_day
from runtwice.formats.stored.values import plain
from runtwice.ledger.opening import open_ledger, open_to_read
from runtwice.output.terminal import print_json, print_table, say_lines
from runtwice.paths import expanded
from runtwice.services.logo import set_logo
from runtwice.services.settings import room_settings, save_settings
from runtwice.wording.settings import setting_names, settings_changed, settings_in_words

_OFF = ("off", "none")


def _shifts(value: object) -> tuple[Shift, ...]:
    return () if text(value).lower() in _OFF else tuple(map(_shift, text(value).split(",")))


def _shift(typed: str) -> Shift:
    name, _space, starts = typed.replace("=", " ").strip().rpartition(" ")
    if not name:
        raise bad(f'{quoted(typed.strip())} is not a name and a start. Write "Day 06:00, Night 18:00", or off.')
    return Shift(name, time_of_day(starts))


def _amount_or_off(value: object) -> Cents | None:
    return None if text(value).lower() in _OFF else read_amount(value)


_changes = table(
    {
        "room": text,
        "time_zone": text,
        "day_starts": time_of_day,
        "shifts": _shifts,
        "second_over": _amount_or_off,
        "independent_review": flag,
        "dispute_threshold": read_amount,
        "video_days": whole(1, 3650),
        "lock_after": whole(10, 3600),
    }
)


@click.command()
@click.option("--room-name", "--room", "room", help="The room's name, for reports.")
@click.option("--time-zone", help="Such as America/Los_Angeles.")
@click.option("--day-starts", metavar="HH:MM", help="When the gaming day starts.")
@click.option("--shifts", metavar="TEXT", help='Each with its start, as "Day 06:00, Night 18:00", or off.')
@click.option(
    "--second-over",
    metavar="AMOUNT",
    help="A correction, house payment or write-off over this needs a second person. Or off. Default: 500.",
)
@click.option(
    "--independent-review/--no-independent-review", default=None, help="Nobody reviews or hears their own ruling."
)
@click.option("--dispute-threshold", metavar="AMOUNT", help="A dispute over this is flagged.")
@click.option("--video-days", metavar="DAYS", help="How long the cameras keep their video.")
@click.option("--lock-after", metavar="SECONDS", help="How long the floor view may be idle.")
@click.option("--logo", metavar="FILE", help="A picture for the head of every sheet, or off.")
@click.option("--by", metavar="NAME", help="The manager who signs for a change.")
@db_option
@json_option
def settings_command(logo: str | None, by: str | None, db: str, as_json: bool, **typed: Any) -> None:
    """Show the room's settings, or change them."""
    changes = _changes(typed)
    with open_ledger(db) if changes or logo else open_to_read(db) as ledger:
        old = settings = room_settings(ledger)
        if changes or logo:
            if not by:
                raise RunTwiceError("bad-value", "Say who signs for the change.", "--by")
            signer = signed(ledger, by)
            if logo:
                set_logo(ledger, signer, None if logo.lower() in _OFF else expanded(logo))
            if changes:
                settings = save_settings(
                    ledger, signer, replace(settings, **changes, chosen=frozenset(changes.keys() & CONTROLS))
                )
    if as_json:
        stored = write_settings(replace(settings, chosen=frozenset(CONTROLS)))
        print_json({key: plain(getattr(stored, key)) for key in stored.__struct_fields__ if key != "turned_off"})
    elif changes or logo:
        say_lines(["Saved the settings.", *settings_changed(old, settings)])
    else:
        words = settings_in_words(settings)
        print_table(["Setting", "Value"], [(name, words[key]) for key, name in setting_names().items()])
