import json
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import click

from runtwice.analysis.pairs import Pair, Player
from runtwice.core.money import decimal
from runtwice.features.hands.terminal import period_options, search_from
from runtwice.features.ledger_commands import ledger_to_read, out_option, print_heading, write_out, write_period
from runtwice.features.options import db_option, json_option
from runtwice.formats.input.fields import Document
from runtwice.output.terminal import print_table, say, say_lines
from runtwice.services import report_files
from runtwice.services.reports import who_runs_together
from runtwice.services.settings import room_settings
from runtwice.wording.reports import pair_headings, pair_row, pairs_notes

_HANDS_NAMED = 3


@click.command()
@period_options
@out_option
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Only the N most frequent pairs.")
@db_option
@json_option
def pairs_command(out: Path | None, limit: int | None, db: str, as_json: bool, **period: Any) -> None:
    """List the pairs of players who run it together, the most frequent first."""
    with ledger_to_read(db, as_json) as ledger:
        over_period = who_runs_together(ledger, search_from(room_settings(ledger), **period))
        if out:
            write_out(
                ledger, report_files.of_pairs(replace(over_period, found=over_period.found[:limit])), out, as_json
            )
            return
    pairs = over_period.found[:limit]
    if as_json:
        # Pair by pair, since together they hold every hand of the period.
        click.echo(json.dumps(write_period(over_period) | {"pairs": []}).removesuffix("]}"), nl=False)
        for place, pair in enumerate(pairs):
            click.echo((", " if place else "") + json.dumps(_write_pair(pair)), nl=False)
        click.echo("]}")
        return
    print_heading("Who runs it together", over_period)
    if pairs:
        who, *figures = pair_headings()
        print_table([who, *(f">{heading}" for heading in figures), "Latest hands"], map(_row, pairs))
    else:
        say("Nobody ran it more than once.")
    say_lines(["", *pairs_notes()])


def _row(pair: Pair) -> list[str]:
    return [*pair_row(pair), ", ".join(hand.number for hand in islice(pair.each_hand(), _HANDS_NAMED))]


def _write_pair(pair: Pair) -> Document:
    hands = [
        {
            "id": hand.id,
            "number": hand.number,
            "both_paid": hand.both_paid,
            "currency": hand.currency,
            "folded": decimal(hand.folded),
            "shared": decimal(hand.shared),
            "counted_middle": hand.counted_middle,
            "uncounted": hand.uncounted,
        }
        for hand in pair.hands
    ]
    return {
        "players": list(map(_write_player, pair.players)),
        "ran": pair.ran,
        "met": pair.met,
        "both_paid": pair.both_paid,
        "folded": {currency: decimal(cents) for currency, cents in pair.folded.items()},
        "shared": {currency: decimal(cents) for currency, cents in pair.shared.items()},
        "counted_middles": pair.counted_middles,
        "uncounted": pair.uncounted,
        "hands": hands,
    }


def _write_player(player: Player) -> Document:
    if player.shift:
        return {"seat": player.seat, "table": player.shift.table, "day": player.shift.day.isoformat()}
    return {"name": player.name}
