import click

from runtwice.features.hands.terminal import write_restored
from runtwice.features.ledger_commands import note_option, signed
from runtwice.features.options import db_option, json_option
from runtwice.features.staff.settings import room_settings
from runtwice.ledger.opening import open_to_read
from runtwice.output.terminal import report, say
from runtwice.output.terms import dotted, on_the_clock
from runtwice.services.restores import restores_to_review, review_restore
from runtwice.wording.restores import restore_in_words


@click.command()
@click.option("--by", metavar="NAME", help="The supervisor who signs for them all. Without it, they are only listed.")
@note_option
@db_option
@json_option
def review_restore_command(by: str | None, note: str, db: str, as_json: bool) -> None:
    """List the restores that wait for review, or sign for them."""
    with open_to_read(db) as ledger:
        waiting, settings = restores_to_review(ledger), room_settings(ledger)
        signer = signed(ledger, by) if by and waiting else None
        for each in waiting:
            if signer:
                review_restore(ledger, signer, each.entry.id, note)
            which = {"id": each.entry.id, "time": each.entry.time.isoformat(), "table": each.table}
            report(
                as_json,
                which | write_restored(each.restored) | {"reviewed": bool(signer)},
                dotted(each.table, on_the_clock(settings, each.entry.time)),
                *restore_in_words(each.restored),
                f"Reviewed by {signer.name}." if signer else "It waits for review. To sign for it, add: --by NAME",
            )
    if not waiting and not as_json:
        say("No restore waits for review.")
