"""The web page on which a phone checks a room's paper. It is one file with the public keys, and loads nothing."""

import base64
import hashlib
import html
import json
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from string import Template

from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from runtwice.books.entry import digest_of
from runtwice.books.settings import LedgerInfo
from runtwice.core.language import in_english
from runtwice.core.problems import RunTwiceError
from runtwice.features.exports.certificates import certificates_of
from runtwice.features.exports.proofs import WORDS
from runtwice.features.staff.settings import ledger_info
from runtwice.ledger.opening import CANNOT_WRITE
from runtwice.ledger.store import stations
from runtwice.ledger.store.database import Ledger, passing_over
from runtwice.ledger.store.keys import losses
from runtwice.output.signing.keys import fingerprint, key_id, lost_since, public_key_of, table_of, token_algorithm
from runtwice.output.terms import sample_warning
from runtwice.paths import bundled
from runtwice.saving import saving

_LAST_WRITTEN = "check page"  # among a ledger's local values: a digest of the keys that the page was written with


def write_check_page(ledger: Ledger, out: Path) -> None:
    if _is_a_table(ledger):
        raise RunTwiceError("not-allowed", "A table knows only its own keys. Write the page at the podium.")
    certificates, keys = certificates_of(ledger), _keys_now(ledger)
    with saving(out) as file, in_english():
        file.write(_page(ledger_info(ledger), certificates).encode())
    with passing_over(CANNOT_WRITE), ledger.writing() as tx:
        stations.set_local_value(tx, _LAST_WRITTEN, keys)


def page_next_step(ledger: Ledger) -> str:
    if address := ledger_info(ledger).settings.check_page:
        return f"Put it at {address} in place of any earlier one."
    return "Put it on the room's own web site, and then give its address in the settings (--check-page)."


def page_warning(ledger: Ledger) -> str:
    """Warns that the page which the room's paper opens lacks a key or a loss, or is empty if it does not."""
    if not (address := ledger_info(ledger).settings.check_page) or _is_a_table(ledger):
        return ""
    with ledger.reading() as tx:
        written = stations.local_value(tx, _LAST_WRITTEN)
    if written == _keys_now(ledger):
        return ""
    why = "A key is new or lost since the phone page was written" if written else "No phone page was written here yet"
    return f"{why}. Write it out, and put it at {address}"


def _is_a_table(ledger: Ledger) -> bool:
    with ledger.reading() as tx:
        return bool(stations.authorities(tx)) and not stations.is_room(tx)


def _keys_now(ledger: Ledger) -> str:
    with ledger.reading() as tx:
        return digest_of(repr(sorted((key, lost and lost.timestamp()) for key, lost in losses(tx).items())).encode())


def _page(room: LedgerInfo, certificates: Sequence[x509.Certificate]) -> str:
    page, style, script = (
        (bundled("resources") / "check_page" / f"page.{ending}").read_text(encoding="utf-8")
        for ending in ("html", "css", "js")
    )
    today = room.settings.local(datetime.now(UTC))
    name, written = room.settings.room or "this card room", f"{today.day} {today:%B %Y}"
    data = {"name": name, "written": written, "timeZone": room.settings.time_zone, "words": WORDS}
    return Template(page).substitute(
        room=html.escape(room.settings.room or "A card room"),
        sample=html.escape(sample_warning()) if room.sample else "",
        written=written,
        fingerprint=fingerprint(certificates[0]).replace(":", ":<wbr>"),
        data=json.dumps(data | {"keys": list(map(_key, certificates))}, indent=1).replace("<", "\\u003c"),
        style=style,
        script=script,
        style_hash=_hash(style),
        script_hash=_hash(script),
    )


def _key(certificate: x509.Certificate) -> dict[str, object]:
    key, lost = public_key_of(certificate), lost_since(certificate)
    return {
        "id": key_id(key),
        "alg": token_algorithm(key),
        "spki": base64.b64encode(key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)).decode(),
        "table": table_of(certificate),
        "lost": lost and int(lost.timestamp()),
    }


def _hash(source: str) -> str:
    """The page's policy lets only the script and the style with these hashes run."""
    return f"sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}"
