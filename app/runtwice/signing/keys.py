"""A signing key with its certificate, and the certificates by which it vouches for other keys."""

import base64
import hashlib
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TypeAlias

from cryptography import x509
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import pkcs12
from cryptography.x509.oid import NameOID

from runtwice.core.problems import RunTwiceError

PrivateKey: TypeAlias = ec.EllipticCurvePrivateKey | rsa.RSAPrivateKey
PublicKey: TypeAlias = ec.EllipticCurvePublicKey | rsa.RSAPublicKey
UNREADABLE = (ValueError, TypeError, UnsupportedAlgorithm, x509.InvalidVersion)

# A record is checked years later, and a wrong clock must not spoil it. The end is RFC 5280's "no expiry".
_ALWAYS = datetime(1970, 1, 1, tzinfo=UTC), datetime(9999, 12, 31, 23, 59, 59, tzinfo=UTC)
_TABLE, _LOST = "Table", "Lost "  # as organisational units, which every viewer of certificates shows
_LONGEST_NAME = 64  # bytes


@dataclass(frozen=True, slots=True, repr=False)
class SigningKey:
    """A private key, its certificate, and any certificates that lead from that to an authority."""

    private: PrivateKey
    certificate: x509.Certificate
    chain: tuple[x509.Certificate, ...] = ()

    @property
    def secret(self) -> str:
        form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        return self.private.private_bytes(*form).decode()

    @property
    def public(self) -> str:
        return as_pem(self.certificate, *self.chain)

    def vouch_for(self, other: x509.Certificate, table: str = "", lost: datetime | None = None) -> x509.Certificate:
        """A new certificate for the same key. It says whether that is a table's, and from when it is lost."""
        units = [_TABLE] * bool(table) + [
            f"{_LOST}{lost.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}" for lost in filter(None, [lost])
        ]
        subject = _name(table or name_of(other), *units) if units else other.subject
        return _issue(subject, public_key_of(other), self.certificate.subject, self.private, may_vouch=not units)


def new_key(name: str) -> SigningKey:
    private = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([*_name(name), x509.NameAttribute(NameOID.SERIAL_NUMBER, key_id(private.public_key()))])
    return SigningKey(private, _issue(subject, private.public_key(), subject, private, may_vouch=True))


def read_key(data: bytes, password: str = "") -> SigningKey:
    """From PKCS #12, or from PEM that holds both a key and its certificate."""
    try:
        if b"-----BEGIN" in data:
            private = serialization.load_pem_private_key(data, password.encode() if b"ENCRYPTED" in data else None)
            certificates = x509.load_pem_x509_certificates(data)
        else:
            found, own, others = pkcs12.load_key_and_certificates(data, password.encode() or None)
            private, certificates = found, [*filter(None, [own]), *others]  # type: ignore[assignment]
    except UNREADABLE:
        message = "Give a private key with its certificate, as PKCS #12 or PEM, and its password if it has one."
        raise RunTwiceError("bad-key", f"It cannot be read. {message}", "key") from None
    if not isinstance(private, PrivateKey) or not token_algorithm(private.public_key()):
        raise RunTwiceError("bad-key", "The key must be RSA of 2,048 to 4,096 bits, P-256 or P-384.", "key")
    if (own := next((each for each in certificates if each.public_key() == private.public_key()), None)) is None:
        raise RunTwiceError("bad-key", "None of the certificates is this key's.", "key")
    return SigningKey(private, own, tuple(each for each in certificates if each != own))


def token_algorithm(key: object) -> str:
    """The only one that a token from this key may name. Nothing, for a key that RunTwice does not sign with."""
    if isinstance(key, ec.EllipticCurvePublicKey):
        return {"secp256r1": "ES256", "secp384r1": "ES384"}.get(key.curve.name, "")
    return "RS256" if isinstance(key, rsa.RSAPublicKey) and 2048 <= key.key_size <= 4096 else ""


def read_certificates(data: bytes) -> list[x509.Certificate]:
    """Those whose keys RunTwice could have signed with."""
    try:
        found = (
            x509.load_pem_x509_certificates(data) if b"-----BEGIN" in data else [x509.load_der_x509_certificate(data)]
        )
        if usable := [each for each in found if token_algorithm(each.public_key()) and each.subject is not None]:
            return usable
    except UNREADABLE:
        pass
    raise RunTwiceError("bad-certificate", "It holds no certificate that can be used.", "certificate")


def as_pem(*certificates: x509.Certificate) -> str:
    return "".join(each.public_bytes(serialization.Encoding.PEM).decode() for each in certificates)


def public_key_of(certificate: x509.Certificate) -> PublicKey:
    key = certificate.public_key()
    assert isinstance(key, PublicKey)
    return key


def key_id(key: PublicKey) -> str:
    """The same for every certificate of one key."""
    written = key.public_bytes(serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo)
    return base64.b32encode(hashlib.sha256(written).digest()[:10]).decode()


def fingerprint(certificate: x509.Certificate) -> str:
    """As `openssl x509 -fingerprint -sha256` gives it."""
    return certificate.fingerprint(hashes.SHA256()).hex(":").upper()


def name_of(certificate: x509.Certificate) -> str:
    return next(
        (str(each.value) for each in certificate.subject.get_attributes_for_oid(NameOID.COMMON_NAME)), "no name"
    )


def lost_since(certificate: x509.Certificate) -> datetime | None:
    for unit in _units(certificate):
        if unit.startswith(_LOST) and unit.endswith("Z") and unit[len(_LOST)].isdigit():
            return datetime.fromisoformat(unit.removeprefix(_LOST))
    return None


def vouches_for(issuer: x509.Certificate, other: x509.Certificate) -> bool:
    """A table's key, and one that is lost, vouch for nothing."""
    try:
        other.verify_directly_issued_by(issuer)
    except (InvalidSignature, *UNREADABLE):
        return False
    return _TABLE not in _units(issuer) and lost_since(issuer) is None


def _units(certificate: x509.Certificate) -> list[str]:
    return [str(each.value) for each in certificate.subject.get_attributes_for_oid(NameOID.ORGANIZATIONAL_UNIT_NAME)]


def _name(name: str, *units: str) -> x509.Name:
    name = name.encode()[:_LONGEST_NAME].decode(errors="ignore")
    within = (x509.NameAttribute(NameOID.ORGANIZATIONAL_UNIT_NAME, unit) for unit in units)
    return x509.Name([*within, x509.NameAttribute(NameOID.COMMON_NAME, name)])


def _issue(
    subject: x509.Name, key: PublicKey, issuer: x509.Name, by: PrivateKey, *, may_vouch: bool
) -> x509.Certificate:
    usage = x509.KeyUsage(True, True, False, False, False, may_vouch, False, False, False)  # to sign, and to certify
    return (
        x509.CertificateBuilder(issuer, subject, key, x509.random_serial_number(), *_ALWAYS)
        .add_extension(x509.BasicConstraints(may_vouch, None), critical=True)
        .add_extension(usage, critical=True)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key), critical=False)
        .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(by.public_key()), critical=False)
        .sign(by, hashes.SHA256())
    )
