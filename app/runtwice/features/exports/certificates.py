"""A ledger's signing key: made on first need, replaced by a manager, and given out as certificates."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509

from runtwice.books.payloads import KeyCertified
from runtwice.books.staff import Signer
from runtwice.core.problems import RunTwiceError
from runtwice.features.staff.access import signed_for
from runtwice.formats.input.documents import open_file
from runtwice.ledger.store import keys
from runtwice.ledger.store.database import Ledger
from runtwice.output.signing import checking
from runtwice.output.signing.keys import SigningKey, as_pem, fingerprint, read_certificates, read_key, why_unfit
from runtwice.saving import saving

WARNED_FOR = timedelta(days=60)
_LARGEST_FILE = 5_000_000


def signing_key(ledger: Ledger) -> SigningKey:
    """This computer's key. If it has none, one is made, which writes an entry."""
    with ledger.reading() as tx:
        if (key := keys.present_key(tx)) and key.for_documents_only() is key:
            return key
    with ledger.writing() as tx:
        return keys.key_in_use(tx)


def present_fingerprint(ledger: Ledger) -> str:
    """The fingerprint of the ledger's certificate. With no key yet it is empty, and none is made."""
    with ledger.reading() as tx:
        return fingerprint(key.certificate) if (key := keys.present_key(tx)) else ""


def key_to_sign_with(ledger: Ledger) -> SigningKey:
    """The key for a PDF. At a table it comes with the room's certificate for it, so that a reader can trust it."""
    key = signing_key(ledger)
    with ledger.reading() as tx:
        return keys.as_its_room_knows_it(tx, key)


def certificates_of(ledger: Ledger) -> list[x509.Certificate]:
    """The ledger's present certificate, then its earlier ones and its tables'."""
    key = signing_key(ledger)
    with ledger.reading() as tx:
        return keys.all_certificates(tx, key)


def write_certificates(ledger: Ledger, out: Path) -> list[x509.Certificate]:
    """Writes the room's certificates, and then those inside its PDFs, since a PDF reader trusts only the very same."""
    found = certificates_of(ledger)
    with ledger.reading() as tx, saving(out) as file:
        file.write(as_pem(*dict.fromkeys([*found, *keys.certificates_on_sheets(tx)])).encode())
    return found


def certificates_in(path: Path) -> list[x509.Certificate]:
    """Reads a file of certificates, less any that a listed key gave itself: it would hide that the key is a table's."""
    found: list[x509.Certificate] = []
    for each in read_certificates(_contents(path)):
        if each.issuer != each.subject or all(each.public_key() != earlier.public_key() for earlier in found):
            found.append(each)
    return found


def replace_key(
    ledger: Ledger, by: Signer | None, files: tuple[Path, ...] = (), password: str = "", *, lost: bool = False
) -> SigningKey:
    """Takes the casino's own key and certificate from `files`, or else makes a new key."""
    given = read_key(b"\n".join(map(_contents, files)), password) if files else None
    if given and (why := why_unfit(given.certificate)):
        raise RunTwiceError("bad-certificate", f"Sheets cannot be signed under this certificate. {why}", "key")
    with signed_for(ledger, by, KeyCertified.signing) as tx:
        key, replaced = keys.replace_keys(tx, given, by.name if by else "", datetime.now(UTC) if lost else None)
    for each in replaced:
        ledger.safe.forget(keys.file_name(each))
    return key


def expiry_warning(ledger: Ledger) -> str:
    """Warns that this computer's certificate is near its end, or is empty if it is not."""
    with ledger.reading() as tx:
        key = keys.present_key(tx)
    if key is None or (ends := key.certificate.not_valid_after_utc) - datetime.now(UTC) > WARNED_FOR:
        return ""
    return (
        f"The signing certificate expires on {ends:%Y-%m-%d}. Replace the key before then, and give out the new "
        "certificate. After that day, RunTwice takes a new key by itself."
    )


def sign_file(path: Path, key: SigningKey) -> Path:
    with open_file(path) as file, saving(beside := checking.signature_beside(path)) as out:
        out.write(checking.sign(file, key))
    return beside


def _contents(path: Path) -> bytes:
    with open_file(path) as file:
        return file.read(_LARGEST_FILE)
