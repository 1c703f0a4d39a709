import os
import sys
from contextlib import nullcontext
from pathlib import Path

import click

from runtwice.core.problems import RunTwiceError
from runtwice.features.options import json_option
from runtwice.features.rules.actions import ledger_exists
from runtwice.formats.stored.values import plain
from runtwice.ledger.opening import open_to_read
from runtwice.output.signing.tokens import token_in
from runtwice.output.terminal import DONE, STOPPED, report
from runtwice.paths import expanded
from runtwice.services.certificates import certificates_in, certificates_of
from runtwice.services.proof_words import proof_in_words
from runtwice.services.proofs import check


@click.command()
@click.argument("file")
@click.option("--certificate", type=click.Path(path_type=Path), help="The room's certificates. Default: those of --db.")
@click.option("--db", metavar="PATH", help="Also say how what was signed stands in this ledger now.")
@json_option
@click.pass_context
def verify_file_command(ctx: click.Context, file: str, certificate: Path | None, db: str | None, as_json: bool) -> None:
    """Check a signed PDF, a file with its .sig, or the text of a QR code.

    FILE may also be that text itself, or - to read it from a scanner.
    """
    if not (certificate or (db := db or ctx.meta.get("db"))):
        raise RunTwiceError("bad-value", "Give the room's certificates with --certificate, or its ledger with --db.")
    if db and not ledger_exists(db):
        raise RunTwiceError("not-found", "There is no such ledger.", db)
    with open_to_read(db) if db else nullcontext() as ledger:
        trusted = certificates_in(certificate) if certificate else certificates_of(ledger) if ledger else []
        checked = check(_given(file), trusted, ledger)
    lines, proof = proof_in_words(checked), checked.proof
    document = {
        "ok": checked.ok,
        "genuine": not proof.refusal,
        "in_ledger": checked.in_ledger,
        "message": " ".join(lines),
    }
    report(as_json, document | plain(proof), *lines)
    ctx.exit(DONE if checked.ok else STOPPED)


def _given(typed: str) -> str | Path:
    if typed == "-":
        return sys.stdin.readline()
    return typed if token_in(typed) and not os.path.isfile(typed) else expanded(typed)  # noqa: PTH113 (too long a name raises)
