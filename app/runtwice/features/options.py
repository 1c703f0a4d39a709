"""The options that many commands share."""

from collections.abc import Callable
from functools import partial, wraps

import click

from runtwice.paths import default_ledger


def _ledger(ctx: click.Context, _option: click.Parameter, given: str | None) -> str:
    return given or ctx.meta.get("db") or default_ledger()


db_option = click.option(
    "--db",
    metavar="PATH",
    callback=_ledger,
    help="The ledger. Default: $RUNTWICE_DB, else a file in your data folder.",
)

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")


def with_ledger(command: Callable[..., None], *, only_reads: bool = False) -> Callable[..., None]:
    """Adds --db and --json, and gives the command the open ledger first. Not for one that checks its input before."""

    @wraps(command)
    def opened(db: str, **given: object) -> None:
        from runtwice.ledger import opening  # SQLAlchemy is slow to load, and `settle` comes here too

        with opening.open_to_read(db) if only_reads else opening.open_ledger(db) as ledger:
            command(ledger, **given)

    return db_option(json_option(opened))


with_ledger_to_read = partial(with_ledger, only_reads=True)


kiosk_option = click.option(
    "--kiosk",
    is_flag=True,
    help="Fill the screen, keep it awake, close only for a supervisor, survive a crash, and start at log-in.",
)
