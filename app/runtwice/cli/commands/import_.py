from pathlib import Path

import click

from runtwice.cli.options import db_option, json_option
from runtwice.cli.output import print_json
from runtwice.cli.progress_bar import progress_bar
from runtwice.cli.sign_in import signed
from runtwice.ledger.opening import open_ledger
from runtwice.services.importing import import_ledger


@click.command("import")
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.option("--by", metavar="NAME", help="The manager who signs, if this ledger has staff.")
@db_option
@json_option
def command(file: Path, by: str | None, db: str, as_json: bool) -> None:
    """Take in FILE, the JSON export of a whole ledger. What is already here is not added again."""
    with open_ledger(db) as ledger:
        badge = signed(ledger, by) if by else None
        with progress_bar("Importing") as bar:
            done = import_ledger(ledger, file, badge, progress=bar)
    if as_json:
        print_json({"entries": done.entries, "added": done.added})
    else:
        click.echo(done.summary)
