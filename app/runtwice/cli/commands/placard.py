from contextlib import ExitStack
from pathlib import Path

import click

from runtwice.cli.named_rules import latest_option, named_rules
from runtwice.core.problems import RunTwiceError
from runtwice.features.options import db_option, json_option
from runtwice.ledger.opening import open_to_sign
from runtwice.output.terminal import report


@click.command()
@click.argument("rules")
@click.option("--out", required=True, type=click.Path(path_type=Path, readable=False), help="The PDF file to write.")
@latest_option
@db_option
@json_option
def placard_command(rules: str, out: Path, latest: bool, db: str, as_json: bool) -> None:
    """Print a rule set, by its name or its file, as a one-page placard for the table."""
    from runtwice.services.printing import print_placard  # reportlab is slow to load, and --help loads every command

    found = named_rules(rules, db, latest=latest)
    with ExitStack() as stack:
        try:
            ledger = stack.enter_context(open_to_sign(db))
        except RunTwiceError:
            ledger = None  # a file or a built-in name needs none that works
        print_placard(ledger, found.rules, out, found.currency)
    report(as_json, {"path": str(out)}, f"Wrote the placard to {out}.")
