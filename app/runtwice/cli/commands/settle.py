from pathlib import Path

import click

from runtwice.cli.hand_files import each_hand, files_argument, report_result
from runtwice.core.settlement import settle
from runtwice.features.options import db_option, json_option


@click.command()
@files_argument
@db_option
@json_option
def settle_command(files: tuple[Path, ...], db: str, as_json: bool) -> None:
    """Work out the payouts of the hands in FILES. Nothing is stored."""
    each_hand(files, db, as_json, lambda hand: report_result(hand, settle(hand), as_json))
