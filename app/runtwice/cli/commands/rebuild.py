from dataclasses import asdict

import click

from runtwice.features.ledger_commands import say_faults
from runtwice.features.options import db_option, json_option
from runtwice.output.terminal import DONE, STOPPED, print_json, say
from runtwice.services.rebuilding import rebuild


@click.command()
@db_option
@json_option
@click.pass_context
def rebuild_command(ctx: click.Context, db: str, as_json: bool) -> None:
    """Make the search tables, the journal, the indexes and the triggers again from the entries."""
    done = rebuild(db)
    if as_json:
        print_json({"ok": not done.faults} | asdict(done) | {"kept": str(done.kept)})
    else:
        say(f"Rebuilt. The ledger is {'still NOT whole' if done.faults else 'whole'}. Hands: {done.hands:,}.", "bold")
        say_faults(done.faults)
        say(f"It is kept as it was in {done.kept}.")
        if done.days_by_this_computer:
            say(
                f"Entries of the journal whose gaming day was lost: {done.days_by_this_computer:,}. They are from "
                "before the ledger had its time zone, and now go by that.",
                "yellow",
            )
    ctx.exit(STOPPED if done.faults else DONE)
