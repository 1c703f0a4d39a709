from contextlib import ExitStack
from dataclasses import asdict

import click

from runtwice.core.problems import RunTwiceError
from runtwice.features.ledger_commands import say_faults, warn_if_empty
from runtwice.features.options import db_option, json_option
from runtwice.features.reports.shift import head_in_words
from runtwice.features.room.podium import entries_to_sign_for
from runtwice.ledger.opening import open_to_read
from runtwice.output.terminal import DONE, STOPPED, print_json, say
from runtwice.services.verification import paid_differently, unopened, verify_ledger


@click.command()
@click.option(
    "--head", "heads", multiple=True, metavar="DIGEST", help="A head kept elsewhere, which must still be here."
)
@click.option("--quick", is_flag=True, help="Check the chains and the schema, but not the hands or the indexes.")
@click.option("--resettle", is_flag=True, help="Also list the hands that this version would pay differently.")
@db_option
@json_option
@click.pass_context
def verify_command(
    ctx: click.Context, heads: tuple[str, ...], quick: bool, resettle: bool, db: str, as_json: bool
) -> None:
    """Check the database, and the ledger's digests, search tables and balances."""
    different, failed = [], 0
    with ExitStack() as stack:
        try:
            ledger = stack.enter_context(open_to_read(db))
        except RunTwiceError as error:
            found = unopened(db, error)
        else:
            found = verify_ledger(ledger, heads, quick=quick)
            failed = len(entries_to_sign_for(ledger)) if found.ok else 0
            if found.ok:
                warn_if_empty(ledger, as_json)
            different = [
                {"id": record.id, "number": record.number, "message": message}
                for record, message in (paid_differently(ledger) if resettle and found.ok else ())
            ]
    if as_json:
        report = {"ok": found.ok, "hands": found.hands, "heads": found.heads, "faults": list(map(asdict, found.faults))}
        report["newer"] = []  # a ledger with entries from a later release does not open
        report |= {"not_checked": found.not_checked, "rebuild_mends": found.rebuild_mends, "entries_to_review": failed}
        print_json(report | ({"paid_differently": different} if resettle else {}))
    elif found.heads or not found.ok:
        verdict = f"The {'chain' if quick else 'ledger'} is whole." if found.ok else "The ledger is NOT whole."
        say(f"{verdict} Hands: {found.hands:,}." if found.hands or found.ok else verdict, "bold")
        say_faults(found.faults)
        if found.rebuild_mends:
            say("The entries themselves are sound. To mend the rest, run: runtwice rebuild", "bold")
        if failed:
            say(f"Entries that wait for a supervisor: {failed:,}. To list them, run: runtwice review-entries", "yellow")
        if found.not_checked:
            say(f"Not checked: {'; '.join(found.not_checked)}. For those, leave out --quick.", "yellow")
        for station, digest in found.heads.items():
            say(head_in_words(station, digest))
        for each in different:
            say(f"Hand {each['number']}: {each['message']}", "yellow")
        if resettle and found.ok and not different:
            say("This version would pay every hand the same.")
    ctx.exit(DONE if found.ok else STOPPED)
