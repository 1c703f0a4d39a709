from dataclasses import replace
from datetime import time
from typing import Any

import click

from runtwice.books.settings import write_settings
from runtwice.cli.options import db_option, json_option
from runtwice.cli.output import print_json
from runtwice.cli.sign_in import signed
from runtwice.cli.terminal import print_table
from runtwice.core.problems import RunTwiceError
from runtwice.formats.input.amounts import read_amount
from runtwice.formats.input.fields import bad, quoted, table, text, whole
from runtwice.formats.stored.values import plain
from runtwice.ledger.opening import open_ledger
from runtwice.services.settings import room_settings, save_settings


def _time_of_day(value: object) -> time:
    hour, _colon, minute = text(value).partition(":")
    try:
        return time(int(hour), int(minute or 0))
    except (ValueError, OverflowError):
        raise bad(f"{quoted(value)} is not a time of day, such as 06:00.") from None


_changes = table(
    {
        "room": text,
        "time_zone": text,
        "day_starts": _time_of_day,
        "dispute_threshold": read_amount,
        "lock_after": whole(10, 3600),
    }
)


@click.command()
@click.option("--room", help="The room's name, for reports.")
@click.option("--time-zone", help="Such as America/Los_Angeles.")
@click.option("--day-starts", metavar="HH:MM", help="When the gaming day starts.")
@click.option("--dispute-threshold", metavar="AMOUNT", help="A dispute over this is flagged.")
@click.option("--lock-after", metavar="SECONDS", help="How long the floor view may be idle.")
@click.option("--by", metavar="NAME", help="The manager who signs for a change.")
@db_option
@json_option
def command(by: str | None, db: str, as_json: bool, **typed: Any) -> None:
    """Show the room's settings, or change them."""
    changes = _changes(typed)
    with open_ledger(db) as ledger:
        settings = room_settings(ledger)
        if changes:
            if not by:
                raise RunTwiceError("bad-value", "Say who signs for the change.", "--by")
            settings = save_settings(ledger, signed(ledger, by), replace(settings, **changes))
    if as_json:
        print_json(plain(write_settings(settings)))
    else:
        print_table(["Setting", "Value"], plain(write_settings(settings)).items())
