from contextlib import ExitStack
from typing import TYPE_CHECKING

import click

from runtwice.cli.windows import floor_window, run_window
from runtwice.features.options import db_option, json_option

if TYPE_CHECKING:
    from PySide6.QtWidgets import QWidget


@click.command()
@click.option("--fullscreen", is_flag=True, help="Fill the screen, as on a mounted tablet.")
@db_option
@json_option
@click.pass_context
def floor_command(ctx: click.Context, db: str, fullscreen: bool, as_json: bool) -> None:
    """Open the floor supervisor's window: review, disputes, corrections and house rules."""
    with ExitStack() as open_things:

        def make() -> "QWidget":
            from runtwice.ledger.opening import open_ledger

            return floor_window(open_ledger(db), open_things)

        status = run_window(make, fullscreen=fullscreen)
    ctx.exit(status)
