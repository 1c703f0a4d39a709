import os
from pathlib import Path

import click

from runtwice.core.hand import Hand
from runtwice.core.problems import RunTwiceError
from runtwice.features.hands.settling import Hands, each_hand, files_argument, hands_in
from runtwice.features.options import db_option, json_option
from runtwice.formats.input.fields import printable
from runtwice.output.terminal import DONE, print_json

MOST_RUNS = 48  # a river each, until the deck is gone


@click.command()
@files_argument
@click.option(
    "--runs",
    type=click.IntRange(2, MOST_RUNS),
    metavar="N",
    help="Also compare one run with N. Two are counted exactly; more are sampled.",
)
@db_option
@json_option
def odds_command(files: tuple[Path, ...], runs: int | None, db: str, as_json: bool) -> None:
    """Count the exact odds, at the agreement, of the hands in FILES, or of stored hands by their numbers."""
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

    each_hand(files, db, as_json, answer, _in_a_file_or_stored)


def _in_a_file_or_stored(given: Path, db: str) -> Hands:
    """A file of that name comes first."""
    if str(given) == "-" or os.path.exists(given):  # noqa: PTH110 (too long a name raises)
        return hands_in(given, db)
    from runtwice.features.hands.lookup import find_hand
    from runtwice.ledger.opening import open_to_read
    from runtwice.services.house_rules import ledger_exists

    if ledger_exists(db):
        with open_to_read(db) as ledger:
            try:
                return iter([(None, find_hand(ledger, str(given)).hand)])
            except RunTwiceError as error:
                if error.code != "not-found":
                    raise
    raise RunTwiceError("bad-file", "There is no such file, and no such hand in the ledger.", printable(str(given)))
