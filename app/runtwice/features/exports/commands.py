"""`export`, `import`, `certificate` and `verify-file`."""

import os
import sys
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from runtwice.books.staff import Signer
from runtwice.core.problems import RunTwiceError
from runtwice.features.disputes.actions import dispute_of
from runtwice.features.exports.actions import Exported, Format, export, format_of, import_ledger
from runtwice.features.exports.certificates import (
    certificates_in,
    certificates_of,
    expiry_warning,
    replace_key,
    sign_file,
    signing_key,
    write_certificates,
)
from runtwice.features.exports.check_page import page_next_step, page_warning, write_check_page
from runtwice.features.exports.proofs import check, check_by_ledger, proof_in_words
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.terminal import search_from, search_options
from runtwice.features.ledger_commands import Output, command, signed, warn_if_empty
from runtwice.features.options import A_PATH, Audience, db_option, named_ledger
from runtwice.features.rules.actions import ledger_exists
from runtwice.features.staff.settings import room_settings
from runtwice.formats.stored.values import plain
from runtwice.ledger.opening import open_to_read, open_to_sign
from runtwice.ledger.store.database import Ledger
from runtwice.output.signing.keys import fingerprint, lost_since, name_of
from runtwice.output.signing.tokens import token_in
from runtwice.output.terminal import DONE, STOPPED, progress_bar, warn
from runtwice.paths import expanded


@command(Audience.READERS, "--day 2026-06-01 --out day.xlsx", opens=open_to_read)
@click.argument("hand", required=False)
@click.option(
    "--format",
    "kind",
    type=click.Choice(list(map(str, Format)), case_sensitive=False),
    help="Default: by the ending of --out.",
)
@click.option("--out", required=True, type=A_PATH, help="The file to write.")
@click.option("--anonymise", "--anonymize", is_flag=True, help="Replace names, and leave out notes.")
@click.option("--sign", is_flag=True, help="Also write a signature, as PATH.sig. A PDF is always signed within itself.")
@click.option("--dispute", metavar="N", help="Print HAND's dispute N, from 1, with the patron's details. PDF only.")
@click.option("--by", metavar="NAME", help="The supervisor who prints a dispute, once the ledger has staff.")
@search_options
def export_command(
    ledger: Ledger,
    hand: str | None,
    kind: str | None,
    out: Path,
    anonymise: bool,
    sign: bool,
    dispute: str | None,
    by: str | None,
    as_json: bool,
    **filters: Any,
) -> Output:
    """Export one HAND by its id or number, the hands that match the filters, or else the whole ledger.

    JSON: {path, hands, left_out: [{number, message}]}. The exit status is 0 even if hands are left out.
    """
    if str(out) == "-":
        raise RunTwiceError("bad-value", "An export is written to a file, not to standard output.", "out")
    kind = kind or format_of(out)
    if dispute and (hand is None or kind != Format.PDF or anonymise):
        raise RunTwiceError("bad-value", "It needs a hand and --format pdf, and cannot be anonymised.", "dispute")
    if hand is not None and any(given not in (None, (), False) for given in filters.values()):
        raise RunTwiceError("bad-value", "Give one hand or some filters, not both.", "hand")
    warn_if_empty(ledger, as_json)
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
    return Output(document, *(f"Left out {each}" for each in done.left_out), done.summary)


def _print_dispute(ledger: Ledger, hand: str, which: str, out: Path, by: str | None) -> Exported:
    from runtwice.features.exports.printing import print_dispute  # reportlab is slow to load

    print_dispute(ledger, dispute_of(find_hand(ledger, hand), which).id, out, signed(ledger, by) if by else None)
    return Exported(out, 1, ())


@command(Audience.IT_DESKS, "ledger.jsonl --db copy.db", by_help="The manager who signs, if this ledger has staff.")
def import_command(ledger: Ledger, by: Signer | None, file: Path) -> Output:
    """Take in FILE, the JSON export of a whole ledger. What is already here is not added again.

    It is refused if it is partial or anonymised (no-chain), changed or cut off (damaged-export, bad-entry), at odds
    with this ledger's chain (fork), from a later RunTwice (newer-export, newer-ledger), or if only one of the two is a
    sample (sample-ledger). From a room's export, only the room's own staff, rules and settings take effect.

    JSON: {entries, added}. Entries that fail the ledger's checks are in `set_aside`, and the exit status is then 1.
    """
    with progress_bar("Importing") as bar:
        done = import_ledger(ledger, file, by, progress=bar)
    document = {"entries": done.entries, "added": done.added}
    if done.set_aside:
        return Output(document | {"set_aside": done.set_aside}, done.summary, status=STOPPED)
    return Output(document, done.summary)


@command(Audience.MANAGERS, "--out room.pem")
@click.option("--out", type=A_PATH, help="Write the certificates to this PEM file, to give out.")
@click.option("--page", type=A_PATH, help="Write the web page on which a phone checks the room's paper, to this file.")
@click.option("--replace", is_flag=True, help="First take a new key. What the old one signed still checks.")
@click.option(
    "--load", type=A_PATH, multiple=True, help="First take the casino's own key and certificate: PKCS #12 or PEM."
)
@click.option("--lost", is_flag=True, help="With either, mark the old key as lost from now on.")
@click.option("--by", metavar="NAME", help="The manager who replaces the key, once the ledger has staff.")
@db_option
def certificate_command(
    out: Path | None, page: Path | None, replace: bool, load: tuple[Path, ...], lost: bool, by: str | None, db: str
) -> Output:
    """Show or write out the ledger's certificates or its page for phones, or replace its signing key."""
    if lost and not (replace or load):
        raise RunTwiceError("bad-value", "Give --replace or --load with it.", "lost")
    with open_to_sign(db) as ledger:
        if replace or load:
            replace_key(ledger, signed(ledger, by) if by else None, load, _password() if load else "", lost=lost)
        found = write_certificates(ledger, out) if out else certificates_of(ledger)
        if page:
            write_check_page(ledger, page)
        for warning in filter(None, [expiry_warning(ledger), page_warning(ledger)]):
            warn(warning)
        next_step = page_next_step(ledger)
    listed = [{"name": name_of(each), "lost": (since := lost_since(each)) and since.isoformat()} for each in found]
    return Output(
        {"path": out and str(out), "fingerprint": fingerprint(found[0]), "certificates": listed}
        | ({"page": str(page)} if page else {}),
        f"Wrote them to {out}." if out else "",
        f"Wrote the page to {page}. {next_step}" if page else "",
        *(f"{each['name']}{', lost since ' + str(each['lost']) if each['lost'] else ''}" for each in listed),
        f"The first vouches for the rest. Its fingerprint (SHA-256) is {fingerprint(found[0])}",
    )


def _password() -> str:
    if "RUNTWICE_KEY_PASSWORD" in os.environ or not sys.stdin.isatty():
        return os.environ.get("RUNTWICE_KEY_PASSWORD", "")
    return str(click.prompt("The key's password, if any", "", hide_input=True, show_default=False, err=True))


@command(Audience.READERS, "hand.pdf --certificate room.pem")
@click.option("--certificate", type=click.Path(path_type=Path), help="The room's certificates. Default: those of --db.")
@click.option("--db", metavar="PATH", help="Also say how the record stands in this ledger now. Default: $RUNTWICE_DB.")
def verify_file_command(file: str, certificate: Path | None, db: str | None) -> Output:
    """Check a signed PDF, a file with its .sig, or the text of a QR code.

    FILE may also be that text itself, or - to read it from a scanner.

    The exit status is 0 if it is genuine, 1 if it is refused or the ledger lacks it, and 2 if it was not checked.

    JSON: {ok, genuine, message, refusal, kind, signer, fingerprint, signed_at, lost_since, claims}. For each claim,
    `since` lists the later entries, and `in_ledger` has as-signed, corrected (or counted, held, paid or ruled on),
    void, missing or unknown.
    """
    db = named_ledger(db)  # not the default one: a reader outside the room has none
    if not (certificate or db):
        raise RunTwiceError("bad-value", "Give the room's certificates with --certificate, or its ledger with --db.")
    if db and not ledger_exists(db):
        raise RunTwiceError("not-found", "There is no such ledger.", db)
    with open_to_read(db) if db else nullcontext() as ledger:
        if certificate:
            checked = check(_given(file), certificates_in(certificate), ledger)
        else:
            assert ledger
            checked = check_by_ledger(_given(file), ledger)
    lines, proof = list(proof_in_words(checked)), checked.proof
    document = {
        "ok": checked.ok,
        "genuine": not proof.refusal,
        "in_ledger": checked.in_ledger,
        "since": [[each._asdict() for each in standing.since] for standing in checked.standings],
        "message": " ".join(lines),
    }
    return Output(document | plain(proof), *lines, status=DONE if checked.ok else STOPPED)


def _given(typed: str) -> str | Path:
    if typed == "-":
        return sys.stdin.readline()
    return typed if token_in(typed) and not os.path.isfile(typed) else expanded(typed)  # noqa: PTH113 (too long a name raises)
