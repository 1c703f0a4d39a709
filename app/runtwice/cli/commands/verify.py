from dataclasses import asdict

import click

from runtwice.cli.options import db_option, json_option
from runtwice.cli.output import DONE, STOPPED, print_json
from runtwice.cli.reading import ledger_to_read
from runtwice.cli.terminal import say
from runtwice.services.verification import paid_differently, verify_ledger
from runtwice.wording.history import newer_in_words
from runtwice.wording.shift import head_in_words


@click.command()
@click.option(
    "--head", "heads", multiple=True, metavar="DIGEST", help="A head kept elsewhere, which must still be here."
)
@click.option("--quick", is_flag=True, help="Check the digests and links alone.")
@click.option("--resettle", is_flag=True, help="Also list the hands that this version would pay differently.")
@db_option
@json_option
@click.pass_context
def command(ctx: click.Context, heads: tuple[str, ...], quick: bool, resettle: bool, db: str, as_json: bool) -> None:
    """Check the ledger's digests, search tables and balances."""
    with ledger_to_read(db, as_json) as ledger:
        found = verify_ledger(ledger, heads, quick=quick)
        different = [
            {"id": record.id, "number": record.number, "message": message}
            for record, message in (paid_differently(ledger) if resettle and found.ok else ())
        ]
    if as_json:
        report = {"ok": found.ok, "hands": found.hands, "heads": found.heads, "faults": list(map(asdict, found.faults))}
        report["newer"] = [
            {"kind": each.kind, "version": each.version, "entries": n} for each, n in found.newer.items()
        ]
        print_json(report | ({"paid_differently": different} if resettle else {}))
    elif found.heads or not found.ok:
        say(
            f"The {'chain' if quick else 'ledger'} is {'whole' if found.ok else 'NOT whole'}. Hands: {found.hands:,}.",
            "bold",
        )
        for fault in found.faults:
            say(f"{fault} [{fault.code}]", "red")
        for newer, count in found.newer.items():
            say(f"{newer_in_words(newer, count)} [newer]", "yellow")
        for station, digest in found.heads.items():
            say(head_in_words(station, digest))
        for each in different:
            say(f"Hand {each['number']}: {each['message']}", "yellow")
        if resettle and found.ok and not different:
            say("This version would pay every hand the same.")
    ctx.exit(DONE if found.ok else STOPPED)
