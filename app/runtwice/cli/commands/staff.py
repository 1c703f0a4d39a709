from datetime import datetime
from functools import partial

import click

from runtwice.books.staff import Person, Role, Signer
from runtwice.features.hands.history import office_entry_in_words
from runtwice.features.ledger_commands import ask_pin, by_option, signed
from runtwice.features.options import with_ledger, with_ledger_to_read
from runtwice.ledger.store.database import Ledger
from runtwice.output.terminal import report, report_rows
from runtwice.output.terms import on_the_clock
from runtwice.services import staff
from runtwice.services.office_log import CHANGES, EVERYTHING, read_log
from runtwice.services.settings import room_settings

_name = click.argument("name")
_role = click.argument("role", type=click.Choice(list(map(str, Role)), case_sensitive=False))


@click.group()
def staff_command() -> None:
    """Dealers, supervisors, managers and auditors. A new PIN is asked for, or read from $RUNTWICE_NEW_PIN."""


@staff_command.command("first-manager")
@_name
@with_ledger
def first_manager(ledger: Ledger, name: str, as_json: bool) -> None:
    """Make the first manager. From then on, rulings and changes need a PIN."""
    _report(staff.make_first_manager(ledger, name, _new_pin(name)), "made the first manager", as_json)


@staff_command.command()
@_name
@_role
@by_option
@with_ledger
def add(ledger: Ledger, name: str, role: str, by: str, as_json: bool) -> None:
    """Take somebody on."""
    _report(staff.add_person(ledger, signed(ledger, by), name, Role(role), _new_pin(name)), "added", as_json)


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
    _report(staff.change_pin(ledger, signer, name, _new_pin(name)), "PIN changed", as_json)


@staff_command.command("signs-at")
@_name
@click.argument("where", type=click.Choice(["podium", "tables"], case_sensitive=False))
@by_option
@with_ledger
def signs_at(ledger: Ledger, name: str, where: str, by: str, as_json: bool) -> None:
    """Let somebody sign at the podium only, so that no table holds their PIN, or at the tables too."""
    _report(
        staff.set_podium_only(ledger, signed(ledger, by), name, where == "podium"), f"signs at the {where}", as_json
    )


@staff_command.command()
@_name
@by_option
@with_ledger
def remove(ledger: Ledger, name: str, by: str, as_json: bool) -> None:
    """Take somebody off the staff. What they signed stays."""
    _report(staff.remove_person(ledger, signed(ledger, by), name), "removed", as_json)


@staff_command.command("list")
@with_ledger_to_read
def list_(ledger: Ledger, as_json: bool) -> None:
    """List the staff."""
    report_rows(("name", "role"), [(each.name, each.role) for each in staff.list_staff(ledger)], as_json)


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
