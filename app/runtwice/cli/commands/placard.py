from pathlib import Path

import click

from runtwice.cli.options import db_option, json_option
from runtwice.cli.terminal import report
from runtwice.formats.input.rule_file import find_rules
from runtwice.services.house_rules import saved_rules_at


@click.command()
@click.argument("rules")
@click.option("--out", required=True, type=click.Path(path_type=Path, readable=False), help="The PDF file to write.")
@db_option
@json_option
def command(rules: str, out: Path, db: str, as_json: bool) -> None:
    """Print a rule set, by its name or its file, as a one-page placard for the table."""
    from runtwice.services.printing import print_placard  # reportlab is slow to load, and --help loads every command

    print_placard(find_rules(rules, saved_rules=lambda name: saved_rules_at(db, name)), out)
    report(as_json, {"path": str(out)}, f"Wrote the placard to {out}.")
