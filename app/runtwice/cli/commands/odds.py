from pathlib import Path

import click

from runtwice.cli.hand_files import each_hand, file_argument
from runtwice.cli.options import db_option, json_option
from runtwice.cli.output import DONE, print_json
from runtwice.core.hand import Hand

MOST_RUNS = 48  # a river each, until the deck is gone


@click.command()
@file_argument
@click.option(
    "--runs",
    type=click.IntRange(2, MOST_RUNS),
    metavar="N",
    help="Also compare one run with N. Two are counted exactly; more are sampled.",
)
@db_option
@json_option
def command(file: Path, runs: int | None, db: str, as_json: bool) -> None:
    """Count the exact odds, at the agreement, of the hands in FILE."""
    # numpy is slow to load, and `--help` loads every command.
    from runtwice.cli.odds_output import print_odds, write_odds
    from runtwice.services.odds import compare_runs, hand_odds, result_if_finished

    def answer(hand: Hand) -> int:
        found = hand_odds(hand, result_if_finished(hand))
        compared = compare_runs(hand, runs) if runs else ()
        if as_json:
            print_json(write_odds(found, compared))
        else:
            print_odds(found, compared)
        return DONE

    each_hand(file, db, as_json, answer)
