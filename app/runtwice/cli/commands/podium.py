from contextlib import ExitStack
from typing import TYPE_CHECKING

import click

from runtwice.cli.kiosk import is_the_window, keep_running
from runtwice.cli.windows import floor_window, run_window
from runtwice.features.options import kiosk_option

if TYPE_CHECKING:
    from PySide6.QtWidgets import QWidget

    from runtwice.ledger.store.database import Ledger


@click.command()
@click.option("--room", envvar="RUNTWICE_ROOM", default="", metavar="URL", help="Default: the one that it last opened.")
@click.option("--fullscreen", is_flag=True, help="Fill the screen.")
@kiosk_option
@click.pass_context
def podium_command(ctx: click.Context, room: str, fullscreen: bool, kiosk: bool) -> None:
    """Open the floor view on a room. It remembers the room, and waits for its server."""
    if kiosk and not is_the_window():
        ctx.exit(keep_running(["podium", "--kiosk"], {"RUNTWICE_ROOM": room}))
    with ExitStack() as open_things:

        def on_the_floor(ledger: "Ledger") -> "QWidget":
            from runtwice.ui.kit.widgets.kiosk import CloseGuard

            window = floor_window(ledger, open_things)
            if kiosk:
                CloseGuard(window, lambda: ledger)
            return window

        def make() -> "QWidget":
            from runtwice.ui.floor.widgets.connecting import ConnectingWindow

            return ConnectingWindow(room, on_the_floor, stays_open=kiosk)

        status = run_window(make, fullscreen=fullscreen or kiosk)
    ctx.exit(status)
