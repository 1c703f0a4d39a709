from contextlib import ExitStack
from typing import TYPE_CHECKING

import click

from runtwice.cli.options import db_option, json_option
from runtwice.cli.windows import run_window

if TYPE_CHECKING:
    from PySide6.QtWidgets import QWidget


@click.command()
@click.option("--fullscreen", is_flag=True, help="Fill the screen, as on a mounted tablet.")
@db_option
@json_option
@click.pass_context
def command(ctx: click.Context, db: str, fullscreen: bool, as_json: bool) -> None:
    """Open the floor supervisor's window: review, disputes, corrections and house rules."""
    with ExitStack() as open_things:

        def make() -> "QWidget":
            from runtwice.ledger.opening import open_ledger
            from runtwice.services.maintenance import Maintenance
            from runtwice.ui.floor.window import FloorWindow

            ledger = open_things.enter_context(open_ledger(db))
            maintenance = Maintenance(ledger)
            maintenance.start()
            open_things.callback(maintenance.stop)
            return FloorWindow(ledger, maintenance=maintenance)

        status = run_window(make, fullscreen=fullscreen)
    ctx.exit(status)
