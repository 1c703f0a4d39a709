import click

from runtwice.features.ledger_commands import signed
from runtwice.features.options import db_option, json_option
from runtwice.features.room.podium import entries_to_sign_for, resolve
from runtwice.ledger.opening import open_to_read
from runtwice.output.terminal import report, say


@click.command()
@click.option("--by", metavar="NAME", help="The supervisor who signs for them all. Without it, they are only listed.")
@click.option("--reason", default="", help="What was found, for the record.")
@db_option
@json_option
def review_entries_command(by: str | None, reason: str, db: str, as_json: bool) -> None:
    """List the entries that failed the ledger's checks, or sign for them."""
    with open_to_read(db) as ledger:
        waiting = entries_to_sign_for(ledger)
        signer = signed(ledger, by) if by and waiting else None
        for each in waiting:
            if signer:
                resolve(ledger, signer, each.id, reason, count=False)
            found = {"id": each.id, "kind": each.kind, "table": each.table, "message": each.words}
            standing = f"Signed for by {signer.name}." if signer else "To sign for it, add: --by NAME --reason TEXT"
            report(as_json, found | {"reviewed": bool(signer)}, each.words, *each.waiting, standing)
    if not waiting and not as_json:
        say("No entry waits for review.")
