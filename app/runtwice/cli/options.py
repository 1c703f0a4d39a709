"""The options that many commands share."""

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
