"""A signature in a file of its own, as `openssl dgst -sha256` makes and checks it."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

from cryptography import x509
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, padding, rsa, utils

from runtwice.signing.keys import SigningKey, public_key_of


def signature_beside(path: Path) -> Path:
    return path.with_name(f"{path.name}.sig")


def sign(file: BinaryIO, key: SigningKey) -> bytes:
    return key.private.sign(*_terms(key.private.public_key(), _digest(file)))


def signer_among(file: BinaryIO, signature: bytes, certificates: Iterable[x509.Certificate]) -> x509.Certificate | None:
    digest = _digest(file)
    for certificate in certificates:
        with suppress(InvalidSignature):
            (key := public_key_of(certificate)).verify(signature, *_terms(key, digest))
            return certificate
    return None


def _digest(file: Any) -> bytes:
    return hashlib.file_digest(file, "sha256").digest()


def _terms(key: object, digest: bytes) -> Any:
    hashed = utils.Prehashed(hashes.SHA256())
    return (digest, padding.PKCS1v15(), hashed) if isinstance(key, rsa.RSAPublicKey) else (digest, ec.ECDSA(hashed))
