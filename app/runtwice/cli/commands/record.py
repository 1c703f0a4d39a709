from contextlib import ExitStack
from functools import cache
from pathlib import Path

import click

from runtwice.books.entry import RUNTWICE
from runtwice.books.payloads import Flag
from runtwice.cli.hand_files import each_hand, files_argument, report_result
from runtwice.core.hand import Hand
from runtwice.features.options import db_option, json_option
from runtwice.ledger.opening import open_ledger
from runtwice.output.terminal import DONE, warn
from runtwice.output.text import one_line
from runtwice.services.recording import NotPayable, record_hand


@click.command()
@files_argument
@db_option
@json_option
def record_command(files: tuple[Path, ...], db: str, as_json: bool) -> None:
    """Settle the hands in FILES and store them. Each is answered as soon as it is on disk."""
    with ExitStack() as stack:
        ledger = cache(lambda: stack.enter_context(open_ledger(db)))  # a file that cannot be read creates none

        def record(hand: Hand) -> int:
            try:
                stored = record_hand(ledger(), hand)
            except NotPayable as refusal:
                return report_result(hand, refusal.result, as_json)
            # A retry gets the first answer, also where the hand has since been corrected.
            first = stored.original
            assert first and first.result
            report_result(first.hand, first.result, as_json, id=stored.id, number=stored.number)
            if not as_json:
                click.echo(one_line(f"Recorded as hand {stored.number} (id {stored.id})."))
            last = stored.entries[-1]
            if isinstance(last.payload, Flag) and last.actor == RUNTWICE:
                warn(f"Hand {stored.number} is flagged for the floor. {last.payload.note}")
            return DONE

        each_hand(files, db, as_json, record)
