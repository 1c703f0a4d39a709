from pathlib import Path

import click

from runtwice.cli.hand_files import each_hand, file_argument, report_result
from runtwice.cli.options import db_option, json_option
from runtwice.core.settlement import settle


@click.command()
@file_argument
@db_option
@json_option
def command(file: Path, db: str, as_json: bool) -> None:
    """Work out the payouts of the hands in FILE. Nothing is stored."""
    each_hand(file, db, as_json, lambda hand: report_result(hand, settle(hand), as_json))
