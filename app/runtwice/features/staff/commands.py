"""`staff` and `settings`."""

from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import Any

import click

from runtwice.books.settings import CONTROLS, Shift, write_settings
from runtwice.books.staff import Person, Role, Signer
from runtwice.core.money import Cents
from runtwice.core.problems import RunTwiceError
from runtwice.features.hands.history import office_entry_in_words
from runtwice.features.ledger_commands import ask_pin, by_option, signed
from runtwice.features.options import db_option, json_option, with_ledger, with_ledger_to_read
from runtwice.features.staff import actions as staff
from runtwice.features.staff.actions import (
    add_person,
    change_pin,
    list_staff,
    make_first_manager,
    remove_person,
    set_podium_only,
)
from runtwice.features.staff.log import (
    CHANGES,
    EVERYTHING,
    read_log,
    setting_names,
    settings_changed,
    settings_in_words,
)
from runtwice.features.staff.settings import room_settings, save_settings, set_logo
from runtwice.formats.input.amounts import read_amount
from runtwice.formats.input.fields import bad, flag, quoted, table, text, time_of_day, whole
from runtwice.formats.stored.values import plain
from runtwice.ledger.opening import open_ledger, open_to_read
from runtwice.ledger.store.database import Ledger
from runtwice.output.terminal import print_json, print_table, report, report_rows, say_lines
from runtwice.output.terms import on_the_clock
from runtwice.paths import expanded

_name = click.argument("name")
_role = click.argument("role", type=click.Choice(list(map(str, Role)), case_sensitive=False))
_OFF = ("off", "none")


@click.group()
def staff_command() -> None:
    """Dealers, supervisors, managers and auditors. A new PIN is asked for, or read from $RUNTWICE_NEW_PIN."""


@staff_command.command("first-manager")
@_name
@with_ledger
def first_manager(ledger: Ledger, name: str, as_json: bool) -> None:
    """Make the first manager. From then on, rulings and changes need a PIN."""
    _report(make_first_manager(ledger, name, _new_pin(name)), "made the first manager", as_json)


@staff_command.command()
@_name
@_role
@by_option
@with_ledger
def add(ledger: Ledger, name: str, role: str, by: str, as_json: bool) -> None:
    """Take somebody on."""
    _report(add_person(ledger, signed(ledger, by), name, Role(role), _new_pin(name)), "added", as_json)


@staff_command.command("role")
@_name
@_role
@by_option
@with_ledger
def change_role(ledger: Ledger, name: str, role: str, by: str, as_json: bool) -> None:
    """Change somebody's role."""
    _report(staff.change_role(ledger, signed(ledger, by), name, Role(role)), "role changed", as_json)


@staff_command.command()
@_name
@by_option
@with_ledger
def pin(ledger: Ledger, name: str, by: str, as_json: bool) -> None:
    """Change a PIN: your own, or anyone's if you are a manager."""
    signer = signed(ledger, by, to_change_pin=True)
    _report(change_pin(ledger, signer, name, _new_pin(name)), "PIN changed", as_json)


@staff_command.command("signs-at")
@_name
@click.argument("where", type=click.Choice(["podium", "tables"], case_sensitive=False))
@by_option
@with_ledger
def signs_at(ledger: Ledger, name: str, where: str, by: str, as_json: bool) -> None:
    """Let somebody sign at the podium only, so that no table holds their PIN, or at the tables too."""
    _report(set_podium_only(ledger, signed(ledger, by), name, where == "podium"), f"signs at the {where}", as_json)


@staff_command.command()
@_name
@by_option
@with_ledger
def remove(ledger: Ledger, name: str, by: str, as_json: bool) -> None:
    """Take somebody off the staff. What they signed stays."""
    _report(remove_person(ledger, signed(ledger, by), name), "removed", as_json)


@staff_command.command("list")
@with_ledger_to_read
def list_(ledger: Ledger, as_json: bool) -> None:
    """List the staff."""
    report_rows(("name", "role"), [(each.name, each.role) for each in list_staff(ledger)], as_json)


@staff_command.command()
@click.option("--no-sign-ins", is_flag=True, help="Leave out the sign-ins that went well.")
@with_ledger_to_read
def log(ledger: Ledger, no_sign_ins: bool, as_json: bool) -> None:
    """List sign-ins, wrong PINs, closes, changes of staff, rules, settings and tables, and resolved conflicts."""
    settings = room_settings(ledger)
    when = datetime.isoformat if as_json else partial(on_the_clock, settings)
    rows = [
        (
            when(each.time),
            each.actor if as_json else each.by,
            " ".join([office_entry_in_words(each), *changes]),
            each.kind,
            *([each.unsigned] if as_json else []),
        )
        for each, changes in read_log(ledger, CHANGES if no_sign_ins else EVERYTHING)
    ]
    report_rows(("time", "by", "text", "kind", *(["unsigned"] if as_json else [])), rows, as_json)


def _new_pin(name: str) -> str:
    return ask_pin(f"New PIN for {name}", "RUNTWICE_NEW_PIN", confirm=True)


def _report(person: Person | Signer, change: str, as_json: bool) -> None:
    report(as_json, {"name": person.name, "role": person.role}, f"{person.name} ({person.role}): {change}.")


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
