import os
import sys
from pathlib import Path

import click

from runtwice.core.problems import RunTwiceError
from runtwice.features.ledger_commands import signed
from runtwice.features.options import db_option, json_option
from runtwice.ledger.opening import open_to_sign
from runtwice.output.signing.keys import fingerprint, lost_since, name_of
from runtwice.output.terminal import report, warn
from runtwice.services.certificates import certificates_of, expiry_warning, replace_key, write_certificates

_path = click.Path(path_type=Path, readable=False)


@click.command()
@click.option("--out", type=_path, help="Write the certificates to this PEM file, to give out.")
@click.option("--replace", is_flag=True, help="First take a new key. What the old one signed still checks.")
@click.option(
    "--load", type=_path, multiple=True, help="First take the casino's own key and certificate: PKCS #12 or PEM."
)
@click.option("--lost", is_flag=True, help="With either, mark the old key as lost from now on.")
@click.option("--by", metavar="NAME", help="The manager who replaces the key, once the ledger has staff.")
@db_option
@json_option
def certificate_command(
    out: Path | None, replace: bool, load: tuple[Path, ...], lost: bool, by: str | None, db: str, as_json: bool
) -> None:
    """Show or write out the ledger's certificates, or replace its signing key."""
    if lost and not (replace or load):
        raise RunTwiceError("bad-value", "Give --replace or --load with it.", "lost")
    with open_to_sign(db) as ledger:
        if replace or load:
            replace_key(ledger, signed(ledger, by) if by else None, load, _password() if load else "", lost=lost)
        found = write_certificates(ledger, out) if out else certificates_of(ledger)
        if warning := expiry_warning(ledger):
            warn(warning)
    listed = [{"name": name_of(each), "lost": (since := lost_since(each)) and since.isoformat()} for each in found]
    report(
        as_json,
        {"path": out and str(out), "fingerprint": fingerprint(found[0]), "certificates": listed},
        f"Wrote them to {out}." if out else "",
        *(f"{each['name']}{', lost since ' + str(each['lost']) if each['lost'] else ''}" for each in listed),
        f"The first vouches for the rest. Its fingerprint (SHA-256) is {fingerprint(found[0])}",
    )


def _password() -> str:
    if "RUNTWICE_KEY_PASSWORD" in os.environ or not sys.stdin.isatty():
        return os.environ.get("RUNTWICE_KEY_PASSWORD", "")
    return str(click.prompt("The key's password, if any", "", hide_input=True, show_default=False, err=True))
