from dataclasses import asdict

import click

from runtwice.features.hands.recording import clock_trouble
from runtwice.features.options import db_option, json_option
from runtwice.ledger.opening import open_ledger
from runtwice.output.terminal import DONE, STOPPED, print_json, say, warn
from runtwice.services.sync import sync_table


@click.command()
@click.option("--room", metavar="URL", help="Default: the room that the table was enrolled in.")
@db_option
@json_option
@click.pass_context
def sync_command(ctx: click.Context, room: str | None, db: str, as_json: bool) -> None:
    """Send this table's entries to the room, and fetch what concerns it."""
    with open_ledger(db) as ledger:
        synced = sync_table(ledger, room)
        if trouble := clock_trouble(ledger):
            warn(trouble)
    if as_json:
        print_json({"in_step": synced.in_step} | asdict(synced))
    else:
        say(f"Entries sent: {synced.sent:,}. Received: {synced.received:,}. {synced.verdict}")
        for problem in synced.problems:
            say(f"{problem} [{problem.code}]", "yellow")
    ctx.exit(DONE if synced.in_step else STOPPED)
