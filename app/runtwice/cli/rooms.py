"""Finding the room that a command is for, and asking for its password."""

import sys
from collections.abc import Callable

import click

from runtwice.ledger.store.address import WrongPassword
from runtwice.ledger.store.database import Ledger
from runtwice.services import room_setup
from runtwice.services.podium_room import remembered_room


def _room(_ctx: click.Context, _option: click.Parameter, given: str | None) -> str:
    if not (url := given or remembered_room()):
        raise click.MissingParameter(param_hint="'--room'", param_type="option")
    return url


room_option = click.option(
    "--room",
    "url",
    envvar="RUNTWICE_ROOM",
    metavar="URL",
    callback=_room,
    help="The room, as its owner. Default: $RUNTWICE_ROOM, else the podium's. Password: asked for, or $PGPASSWORD.",
)


def opened(url: str, how: Callable[[str], Ledger] = room_setup.open_room) -> Ledger:
    try:
        return how(url)
    except WrongPassword:
        address = room_setup.address_of_room(url)
        if "password" in address.options or not sys.stdin.isatty():
            raise
    password = click.prompt(f"Password of {address.options.get('user', 'the owner')}", hide_input=True, err=True)
    return how(address.but(password=password).url)
