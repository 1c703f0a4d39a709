from typing import TYPE_CHECKING

import click

from runtwice.cli.windows import run_window

if TYPE_CHECKING:
    from PySide6.QtWidgets import QWidget


@click.command()
@click.option(
    "--loopback", is_flag=True, help="Host and join on this machine only. Also set by RUNTWICE_PLAY_LOOPBACK=1."
)
@click.option("--port", type=click.IntRange(1024, 65535), help="Where games are hosted and sought. Default: 47852.")
@click.pass_context
def play_command(ctx: click.Context, loopback: bool, port: int | None) -> None:
    """Play Run Out, a card game for the break room. It has no money, and never opens the ledger."""

    def make() -> "QWidget":
        from runtwice.runout.net.scope import NetworkScope
        from runtwice.runout.screens.window import RunOutWindow

        return RunOutWindow(NetworkScope.chosen(loopback=loopback, port=port))

    ctx.exit(run_window(make))
