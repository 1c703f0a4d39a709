from pathlib import Path

import click

from runtwice.cli.hand_files import each_hand, files_argument, report_result
from runtwice.core.settlement import check
from runtwice.features.options import db_option, json_option


@click.command()
@files_argument
@db_option
@json_option
def check_command(files: tuple[Path, ...], db: str, as_json: bool) -> None:
    """Say whether the hands in FILES may be run again, and count the pots."""
    each_hand(files, db, as_json, lambda hand: report_result(hand, check(hand), as_json))
