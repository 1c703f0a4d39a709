"""`staff` and `settings`."""

from dataclasses import replace
from typing import Any, Literal

import click

from runtwice.books.settings import CONTROLS, DEADLINES, Settings, Shift, write_settings
from runtwice.books.staff import Person, Role, Signer
from runtwice.core.money import Cents
from runtwice.core.problems import RunTwiceError
from runtwice.features.hands.history import office_entry_in_words
from runtwice.features.ledger_commands import Output, ask_pin, by_option, command, signed
from runtwice.features.options import Audience, about, db_option
from runtwice.features.staff import actions as staff
from runtwice.features.staff.log import (
    CHANGES,
    EVERYTHING,
    read_log,
    setting_names,
    settings_changed,
    settings_in_words,
)
from runtwice.features.staff.settings import OFF, logo_of, read_deadline, room_settings, save_settings, set_logo
from runtwice.formats.input.amounts import read_amount
from runtwice.formats.input.fields import Reader, bad, flag, quoted, table, text, time_of_day, whole
from runtwice.formats.stored.values import plain
from runtwice.ledger.opening import open_ledger, open_to_read
from runtwice.ledger.store.database import Ledger
from runtwice.output.terminal import print_table, report_rows
from runtwice.output.terms import on_the_clock
from runtwice.paths import expanded

_MANAGER = '--by "Manager 1"'


@about(Audience.MANAGERS, "list")
@click.group()
def staff_command() -> None:
    """Dealers, supervisors, managers and auditors. A new PIN is asked for, or read from $RUNTWICE_NEW_PIN."""


@command(staff_command, '"Manager 1"')
def first_manager(ledger: Ledger, name: str) -> Output:
    """Make the first manager. From then on, rulings and changes need a PIN."""
    return _told(staff.make_first_manager(ledger, name, _new_pin(name)), "made the first manager")


@command(staff_command, f'"Supervisor 1" supervisor {_MANAGER}')
def add(ledger: Ledger, by: Signer, name: str, role: Role) -> Output:
    """Take somebody on."""
    return _told(staff.add_person(ledger, by, name, role, _new_pin(name)), "added")


@command(staff_command, f'"Supervisor 2" manager {_MANAGER}')
def role(ledger: Ledger, by: Signer, name: str, role: Role) -> Output:
    """Change somebody's role."""
    return _told(staff.change_role(ledger, by, name, role), "role changed")


@command(staff_command, f'"Supervisor 1" {_MANAGER}')
@by_option
def pin(ledger: Ledger, name: str, by: str) -> Output:
    """Change a PIN: your own, or anyone's if you are a manager."""
    return _told(staff.change_pin(ledger, signed(ledger, by, to_change_pin=True), name, _new_pin(name)), "PIN changed")


@command(staff_command, f'"Manager 1" podium {_MANAGER}')
def signs_at(ledger: Ledger, by: Signer, name: str, where: Literal["podium", "tables"]) -> Output:
    """Let somebody sign at the podium only, so that no table holds their PIN, or at the tables too."""
    return _told(staff.set_podium_only(ledger, by, name, where == "podium"), f"signs at the {where}")


@command(staff_command, f'"Supervisor 2" {_MANAGER}')
def remove(ledger: Ledger, by: Signer, name: str) -> Output:
    """Take somebody off the staff. What they signed stays."""
    return _told(staff.remove_person(ledger, by, name), "removed")


@command(staff_command, opens=open_to_read)
def list_(ledger: Ledger, as_json: bool) -> None:
    """List the staff."""
    report_rows(("name", "role"), [(each.name, each.role) for each in staff.list_staff(ledger)], as_json)


@command(staff_command, "--no-sign-ins", opens=open_to_read)
@click.option("--no-sign-ins", is_flag=True, help="Leave out the sign-ins that went well.")
def log(ledger: Ledger, no_sign_ins: bool, as_json: bool) -> None:
    """List sign-ins, wrong PINs, closes, changes of staff, rules, settings and tables, and resolved conflicts."""
    settings, rows = room_settings(ledger), list[list[object]]()
    for entry, changes in read_log(ledger, CHANGES if no_sign_ins else EVERYTHING):
        words = " ".join([office_entry_in_words(entry), *changes])
        if as_json:
            rows.append([entry.time.isoformat(), entry.actor, words, entry.kind, entry.unsigned])
        else:
            rows.append([on_the_clock(settings, entry.time), entry.by, words, entry.kind])
    report_rows(("time", "by", "text", "kind", *(["unsigned"] if as_json else [])), rows, as_json)


def _new_pin(name: str) -> str:
    return ask_pin(f"New PIN for {name}", "RUNTWICE_NEW_PIN", confirm=True)


def _told(person: Person | Signer, change: str) -> Output:
    return Output({"name": person.name, "role": person.role}, f"{person.name} ({person.role}): {change}.")


def _shifts(value: object) -> tuple[Shift, ...]:
    return () if text(value).lower() in OFF else tuple(map(_shift, text(value).split(",")))


def _shift(typed: str) -> Shift:
    name, _space, starts = typed.replace("=", " ").strip().rpartition(" ")
    if not name:
        raise bad(f'{quoted(typed.strip())} is not a name and a start. Write "Day 06:00, Night 18:00", or off.')
    return Shift(name, time_of_day(starts))


def _amount_or_off(value: object) -> Cents | None:
    return None if text(value).lower() in OFF else read_amount(value)


SETTING_READERS: dict[str, Reader[Any]] = {
    "room": text,
    "time_zone": text,
    "day_starts": time_of_day,
    "shifts": _shifts,
    "second_over": _amount_or_off,
    "independent_review": flag,
    "dispute_threshold": read_amount,
    **dict.fromkeys(DEADLINES, read_deadline),
    "appeal_to": text,
    "video_days": whole(1, 3650),
    "lock_after": whole(10, 3600),
    "check_page": text,
}


@command(Audience.MANAGERS, f'--room-name "Card room 1" {_MANAGER}')
@click.option("--room-name", "--room", "room", help="The room's name, for reports.")
@click.option("--time-zone", help="Such as America/Los_Angeles. Default: where the ledger was made.")
@click.option("--day-starts", metavar="HH:MM", help="When the gaming day starts. Default: 06:00.")
@click.option("--shifts", metavar="TEXT", help='Each with its start, as "Day 06:00, Night 18:00", or off.')
@click.option(
    "--second-over",
    metavar="AMOUNT",
    help="A correction, house payment or write-off over this needs a second person. Or off. Default: 500.",
)
@click.option(
    "--independent-review/--no-independent-review", default=None, help="Nobody reviews or hears their own ruling."
)
@click.option("--dispute-threshold", metavar="AMOUNT", help="Report a dispute of at least this. Default: 500.")
@click.option("--acknowledge-within", metavar="TIME", help='From a complaint, such as "48 hours". Or off.')
@click.option("--report-within", metavar="TIME", help="The same, to report one that reaches the threshold.")
@click.option("--decide-within", metavar="TIME", help="The same, to decide it or its appeal.")
@click.option("--appeal-to", metavar="TEXT", help="Where a patron may go next, in the words for the letter.")
@click.option("--video-days", metavar="DAYS", help="How long the cameras keep their video. Default: 7.")
@click.option("--lock-after", metavar="SECONDS", help="How long the floor view may be idle. Default: 120.")
@click.option("--check-page", metavar="ADDRESS", help="Where the page of `certificate --page` is published, or off.")
@click.option("--logo", metavar="FILE", help="A picture for the head of every sheet, or off.")
@click.option("--by", metavar="NAME", help="The manager who signs for a change.")
@db_option
def settings_command(logo: str | None, by: str | None, db: str, as_json: bool, **typed: Any) -> Output:
    """Show the room's settings, or change them.

    At first independent review is on, the whole day is one shift, and no deadline is set.
    """
    changes = table(SETTING_READERS)(typed)
    if not (changes or logo):
        with open_to_read(db) as ledger:
            settings = room_settings(ledger)
        if not as_json:
            words = settings_in_words(settings)
            print_table(["Setting", "Value"], [(name, words[key]) for key, name in setting_names().items()])
        return Output(_written(settings))
    if not by:
        raise RunTwiceError("bad-value", "Say who signs for the change.", "--by")
    with open_ledger(db) as ledger:
        old = new = room_settings(ledger)
        signer = signed(ledger, by)
        lines = _change_logo(ledger, signer, logo) if logo else []
        if changes:
            new = save_settings(ledger, signer, replace(old, **changes, chosen=frozenset(changes.keys() & CONTROLS)))
    if not lines or settings_in_words(old) != settings_in_words(new):
        lines += settings_changed(old, new)
    return Output(_written(new), "Saved the settings.", *lines)


def _change_logo(ledger: Ledger, by: Signer, typed: str) -> list[str]:
    """Returns a line that says what changed, or none if the logo is as it was."""
    old = logo_of(ledger)
    set_logo(ledger, by, None if typed.lower() in OFF else expanded(typed))
    if (new := logo_of(ledger)) == old:
        return []
    return [f"Logo: {'the old picture' if old else 'none'} → {typed if new else 'none'}."]


def _written(settings: Settings) -> dict[str, object]:
    stored = write_settings(replace(settings, chosen=frozenset(CONTROLS)))
    return {key: plain(getattr(stored, key)) for key in stored.__struct_fields__ if key != "turned_off"}
