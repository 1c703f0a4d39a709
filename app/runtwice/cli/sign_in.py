"""Signing for a command: a name, and a PIN once the ledger has staff."""

import os
import sys

import click

from runtwice.books.staff import Signer
from runtwice.ledger.store.database import Ledger
from runtwice.services.access import by_name_alone, has_staff, sign_in

by_option = click.option(
    "--by", required=True, metavar="NAME", help="Who signs. Their PIN is asked for, or read from $RUNTWICE_PIN."
)
second_option = click.option(
    "--second",
    default="",
    metavar="NAME",
    help="A second person, where the room's limit asks for one. PIN: asked for, or $RUNTWICE_SECOND_PIN.",
)
reason_option = click.option("--reason", required=True, help="Why, for the record.")
note_option = click.option("--note", default="", help="A note for the record.")


def ask_pin(prompt: str, variable: str, *, confirm: bool = False) -> str:
    """Never a flag: every user of a computer can read another's command line."""
    if pin := os.environ.get(variable):
        return pin
    if not sys.stdin.isatty():
        return sys.stdin.readline().strip()
    return str(click.prompt(prompt, hide_input=True, confirmation_prompt=confirm, err=True))


def signed(ledger: Ledger, name: str, variable: str = "RUNTWICE_PIN", *, to_change_pin: bool = False) -> Signer:
    if not has_staff(ledger):
        return by_name_alone(name)
    return sign_in(ledger, name, ask_pin(f"{name}'s PIN", variable), to_change_pin=to_change_pin)


def signed_second(ledger: Ledger, name: str) -> Signer | None:
    return signed(ledger, name, "RUNTWICE_SECOND_PIN") if name else None
