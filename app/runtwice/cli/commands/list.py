from itertools import islice
from typing import Any

import click

from runtwice.books.listing import Listing
from runtwice.books.settings import Settings
from runtwice.cli.filters import search_from, search_options
from runtwice.features.ledger_commands import ledger_to_read
from runtwice.features.options import db_option, json_option
from runtwice.formats.stored.values import optional_decimal
from runtwice.output.terminal import print_json, print_table, say, warn_if_sample
from runtwice.output.terms import counted_amount, on_the_clock
from runtwice.services.hands import each_listing
from runtwice.services.settings import is_sample, room_settings
from runtwice.wording.players import who_won

SCREENFUL = 50


@click.command()
@click.option(
    "--limit", type=click.IntRange(0, 10**9), help=f"At most this many. Default: {SCREENFUL}, or all with --json."
)
@search_options
@db_option
@json_option
def list_command(limit: int | None, db: str, as_json: bool, **filters: Any) -> None:
    """List stored hands, newest first."""
    with ledger_to_read(db, as_json) as ledger:
        settings = room_settings(ledger)
        with each_listing(ledger, search_from(settings, **filters)) as listings:
            if as_json:
                for listing in islice(listings, limit):
                    print_json(_written(listing))
                return
            rows = [_row(each, settings) for each in islice(listings, SCREENFUL if limit is None else limit)]
            more = next(listings, None)
        warn_if_sample(is_sample(ledger))
    if rows:
        print_table([">Hand", "Played", "Table", "Dealer", ">Runs", ">Total", "Status", "Players"], rows)
    if more or not rows:
        say("There are more: raise --limit." if more else "No hands found.")


def _row(listing: Listing, settings: Settings) -> tuple[object, ...]:
    status = ", ".join(dict.fromkeys([listing.status, *listing.concerns]))
    played_at = on_the_clock(settings, listing.played_at)
    total = counted_amount(listing.total, listing.currency)
    return (
        listing.number,
        played_at,
        listing.table,
        listing.dealer,
        listing.runs,
        total,
        status,
        who_won(listing.players),
    )


def _written(listing: Listing) -> dict[str, object]:
    amounts = {name: optional_decimal(getattr(listing, name)) for name in ("total", "deducted", "held")}
    written = listing._asdict() | amounts | {"played_at": listing.played_at.isoformat()}
    written["players"] = [each._asdict() for each in listing.players]
    written["winners"] = [each.seat for each in listing.players if each.won]
    del written["cards"], written["names"]
    return written
