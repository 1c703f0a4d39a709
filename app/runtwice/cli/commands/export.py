from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from runtwice.core.problems import RunTwiceError
from runtwice.features.disputes.actions import dispute_of
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.terminal import search_from, search_options
from runtwice.features.ledger_commands import ledger_to_read, signed
from runtwice.features.options import db_option, json_option
from runtwice.features.staff.settings import room_settings
from runtwice.ledger.store.database import Ledger
from runtwice.output.terminal import progress_bar, report
from runtwice.services.certificates import sign_file, signing_key
from runtwice.services.exporting import Exported, Format, export, format_of


@click.command()
@click.argument("hand", required=False)
@click.option(
    "--format",
    "kind",
    type=click.Choice(list(map(str, Format)), case_sensitive=False),
    help="Default: by the ending of --out.",
)
@click.option("--out", required=True, type=click.Path(path_type=Path, readable=False), help="The file to write.")
@click.option("--anonymise", "--anonymize", is_flag=True, help="Replace names, and leave out notes.")
@click.option("--sign", is_flag=True, help="Also write a signature, as PATH.sig. A PDF is always signed within itself.")
@click.option("--dispute", metavar="N", help="Print HAND's dispute N, from 1, with the patron's details. PDF only.")
@click.option("--by", metavar="NAME", help="The supervisor who prints a dispute, once the ledger has staff.")
@search_options
@db_option
@json_option
def export_command(
    hand: str | None,
    kind: str | None,
    out: Path,
    anonymise: bool,
    sign: bool,
    dispute: str | None,
    by: str | None,
    db: str,
    as_json: bool,
    **filters: Any,
) -> None:
    """Export one HAND by its id or number, the hands that match the filters, or else the whole ledger."""
    if str(out) == "-":
        raise RunTwiceError("bad-value", "An export is written to a file, not to standard output.", "out")
    kind = kind or format_of(out)
    if dispute and (hand is None or kind != Format.PDF or anonymise):
        raise RunTwiceError("bad-value", "It needs a hand and --format pdf, and cannot be anonymised.", "dispute")
    if hand is not None and any(given not in (None, (), False) for given in filters.values()):
        raise RunTwiceError("bad-value", "Give one hand or some filters, not both.", "hand")
    with ledger_to_read(db, as_json) as ledger:
        if hand and dispute:
            done = _print_dispute(ledger, hand, dispute, out, by)
            done = replace(done, signature=sign_file(out, signing_key(ledger))) if sign else done
        else:
            search = search_from(room_settings(ledger), **filters)
            with progress_bar("Exporting") as bar:
                done = export(
                    ledger, Format(kind), out, hand=hand, search=search, anonymise=anonymise, sign=sign, progress=bar
                )
    left_out = [{"number": each.where, "message": each.message} for each in done.left_out]
    document = {"path": str(done.path), "hands": done.hands, "left_out": left_out}
    document |= {"signature": str(done.signature)} if done.signature else {}
    report(as_json, document, *(f"Left out {each}" for each in done.left_out), done.summary)


def _print_dispute(ledger: Ledger, hand: str, which: str, out: Path, by: str | None) -> Exported:
    from runtwice.services.printing import print_dispute  # reportlab is slow to load

    print_dispute(ledger, dispute_of(find_hand(ledger, hand), which).id, out, signed(ledger, by) if by else None)
    return Exported(out, 1, ())
