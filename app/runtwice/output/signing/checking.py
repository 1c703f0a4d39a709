"""Whether a PDF, a file with its signature or a QR code is genuine, by certificates alone."""

import hashlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, BinaryIO

from cryptography import x509
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, padding, rsa, utils

from runtwice.formats.input.documents import as_text, open_file
from runtwice.output.signing.keys import SigningKey, fingerprint, lost_since, name_of, public_key_of, vouches_for
from runtwice.output.signing.tokens import Claims, read_token, token_in

_LONGEST_TOKEN = 20_000
_MOST_STEPS = 3  # from a signer up to the certificate that vouches for it
_NO_KEY_FITS = "Either it was changed, or its key is not among these certificates. A newer file of them may have it."


@dataclass(frozen=True, slots=True)
class Proof:
    """What a signature shows. It is genuine if there is no `refusal`."""

    kind: str  # pdf, file or code
    refusal: str = ""
    signer: str = ""
    fingerprint: str = ""  # of the certificate that all of this rests on
    signed_at: datetime | None = None  # by the signer's own clock
    lost_since: datetime | None = None
    claims: tuple[Claims, ...] = ()


def check_file(path: Path, certificates: Sequence[x509.Certificate]) -> Proof:
    with open_file(path) as file:
        if file.peek(5).startswith(b"%PDF-") or path.suffix.lower() == ".pdf":
            return _check_pdf(path, certificates)
        if (beside := signature_beside(path)).is_file():
            with open_file(beside) as signature:
                signer = _signer_among(file, signature.read(4096), certificates)
            return _judged(Proof("file"), signer, certificates) if signer else Proof("file", _NO_KEY_FITS)
    with open_file(path) as file, as_text(file) as text:
        if token := token_in(text.read(_LONGEST_TOKEN)):
            return check_code(token, certificates)
    return Proof("file", f"It is no PDF and no QR code's text, and there is no {beside.name} beside it.")


def check_code(text: str, certificates: Sequence[x509.Certificate]) -> Proof:
    if (token := token_in(text)) is None:
        return Proof("code", "This is not the text of a RunTwice QR code.")
    if (found := read_token(token, certificates)) is None:
        return Proof("code", _NO_KEY_FITS)
    claims, signer = found
    signed_at = datetime.fromtimestamp(min(max(claims.iat, 0), 2**37), UTC)
    return _judged(Proof("code", signed_at=signed_at, claims=(claims,)), signer, certificates)


def _check_pdf(path: Path, certificates: Sequence[x509.Certificate]) -> Proof:
    from runtwice.output.signing import pdfs

    try:
        with open_file(path) as file:
            own = pdfs.signer_of(file)
            listed = next((each for each in certificates if each.public_key() == own.public_key()), None)
            if not (listed or any(vouches_for(each, own) for each in certificates)):
                return Proof("pdf", "It is signed, but by a key that none of these certificates vouches for.")
            signed_at, tokens = pdfs.read(file)
    except pdfs.NotAsSigned as error:
        return Proof("pdf", str(error))
    claims = tuple(found[0] for token in tokens if (found := read_token(token, [own])))
    return _judged(Proof("pdf", signed_at=signed_at, claims=claims), listed or own, certificates)


def _judged(proof: Proof, signer: x509.Certificate, certificates: Sequence[x509.Certificate]) -> Proof:
    """Names the signer, and refuses a key that was lost by then."""
    # Anybody can add a certificate to a file. So the first one's fingerprint is given only if it vouches for this.
    anchor = signer
    for _step in range(_MOST_STEPS):
        if anchor != certificates[0]:
            anchor = next((each for each in certificates if vouches_for(each, anchor)), anchor)
    same_key = (each for each in certificates if each.public_key() == signer.public_key())
    lost = min(filter(None, map(lost_since, [signer, *same_key])), default=None)
    proof = replace(proof, signer=name_of(signer), fingerprint=fingerprint(anchor), lost_since=lost)
    if lost and not (proof.signed_at and proof.signed_at < lost):
        why = "it was signed since" if proof.signed_at else "nothing shows that it was signed before"
        refusal = f"Its key was reported lost on {lost:%Y-%m-%d at %H:%M} UTC, and {why}."
        return replace(proof, refusal=refusal, claims=())
    return proof


def signature_beside(path: Path) -> Path:
    return path.with_name(f"{path.name}.sig")


def sign(file: BinaryIO, key: SigningKey) -> bytes:
    return key.private.sign(*_signing_arguments(key.private.public_key(), _digest(file)))


def _signer_among(
    file: BinaryIO, signature: bytes, certificates: Iterable[x509.Certificate]
) -> x509.Certificate | None:
    digest = _digest(file)
    for certificate in certificates:
        with suppress(InvalidSignature):
            (key := public_key_of(certificate)).verify(signature, *_signing_arguments(key, digest))
            return certificate
    return None


def _digest(file: Any) -> bytes:
    return hashlib.file_digest(file, "sha256").digest()


def _signing_arguments(key: object, digest: bytes) -> Any:
    hashed = utils.Prehashed(hashes.SHA256())
    return (digest, padding.PKCS1v15(), hashed) if isinstance(key, rsa.RSAPublicKey) else (digest, ec.ECDSA(hashed))
