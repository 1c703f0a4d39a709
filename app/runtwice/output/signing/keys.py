"""A signing key with its certificate, and the certificates by which it vouches for other keys."""

import base64
import hashlib
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import TypeAlias, TypeVar

from cryptography import x509
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import pkcs12
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from runtwice.books.clock import FIRST_BUILT
from runtwice.core.problems import RunTwiceError

PrivateKey: TypeAlias = ec.EllipticCurvePrivateKey | rsa.RSAPrivateKey
PublicKey: TypeAlias = ec.EllipticCurvePublicKey | rsa.RSAPublicKey
_Extension = TypeVar("_Extension", bound=x509.ExtensionType)
UNREADABLE = (ValueError, TypeError, UnsupportedAlgorithm, x509.InvalidVersion)
_SINCE = datetime(1970, 1, 1, tzinfo=UTC)  # so that a wrong clock spoils no record
_LIFE = timedelta(days=3653)  # ten years
_ENDS_BY = datetime(9000, 1, 1, tzinfo=UTC)
# Signing documents, as RFC 9336, Adobe and Microsoft each name it.
_DOCUMENTS = [
    x509.ObjectIdentifier(each) for each in ("1.3.6.1.5.5.7.3.36", "1.2.840.113583.1.1.5", "1.3.6.1.4.1.311.10.3.12")
]
# NSS, which pdfsig and LibreOffice use, checks a document as it would a mail, and knows none of those. This extension
# of its own lets it. The constraint on names then keeps the certificate from vouching for any real address or host.
_FOR_NSS = x509.UnrecognizedExtension(x509.ObjectIdentifier("2.16.840.1.113730.1.1"), bytes.fromhex("03020122"))
_NO_REAL_NAME = x509.NameConstraints([x509.RFC822Name("invalid"), x509.DNSName("invalid")], None)
_ACCEPTED_FOR_DOCUMENTS = {
    *_DOCUMENTS,
    ExtendedKeyUsageOID.EMAIL_PROTECTION,
    ExtendedKeyUsageOID.ANY_EXTENDED_KEY_USAGE,
}
_TABLE, _LOST = "Table", "Lost "  # as organisational units, which every viewer of certificates shows
_LONGEST_NAME = 64  # bytes


@dataclass(frozen=True, slots=True, repr=False)
class SigningKey:
    """A private key, its certificate, and any certificates that lead from that to an authority."""

    private: PrivateKey
    certificate: x509.Certificate
    chain: tuple[x509.Certificate, ...] = ()

    @property
    def id(self) -> str:
        return key_id(self.private.public_key())

    @property
    def secret(self) -> str:
        form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        return self.private.private_bytes(*form).decode()

    @property
    def public(self) -> str:
        return as_pem(self.certificate, *self.chain)

    def vouch_for(self, other: x509.Certificate, table: str = "", lost: datetime | None = None) -> x509.Certificate:
        """Certifies `other`'s key anew. The certificate says whether it is a table's, and since when it is lost."""
        units = [_TABLE] if table else []
        if lost:
            units.append(f"{_LOST}{lost.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}")
        subject = _name(table or name_of(other), *units) if units else other.subject
        ends = self.certificate.not_valid_after_utc
        return _issue(subject, public_key_of(other), self.certificate.subject, self.private, ends, may_vouch=not units)

    def nameless(self) -> "SigningKey":
        """Gives the same key under a certificate that names nobody."""
        return _self_certified(self.private, "RunTwice", may_vouch=False)

    def for_documents_only(self) -> "SigningKey":
        """Replaces a certificate that an earlier version made good for any purpose. The key stays the same."""
        is_ours = self.certificate.subject == _own_name(self.private, name_of(self.certificate))
        if is_ours and _extension(self.certificate, x509.ExtendedKeyUsage) is None:
            return _self_certified(self.private, name_of(self.certificate), may_vouch=True)
        return self


def new_key(name: str) -> SigningKey:
    return _self_certified(ec.generate_private_key(ec.SECP256R1()), name, may_vouch=True)


def _self_certified(private: PrivateKey, name: str, *, may_vouch: bool) -> SigningKey:
    subject, ends = _own_name(private, name), min(max(datetime.now(UTC), FIRST_BUILT), _ENDS_BY) + _LIFE
    return SigningKey(private, _issue(subject, private.public_key(), subject, private, ends, may_vouch=may_vouch))


def _own_name(private: PrivateKey, name: str) -> x509.Name:
    return x509.Name([*_name(name), x509.NameAttribute(NameOID.SERIAL_NUMBER, key_id(private.public_key()))])


def why_unfit(certificate: x509.Certificate) -> str:
    """Says why a PDF reader would reject what is signed under this certificate now, or gives "" if it would not."""
    now, starts, ends = datetime.now(UTC), certificate.not_valid_before_utc, certificate.not_valid_after_utc
    usage, purposes = _extension(certificate, x509.KeyUsage), _extension(certificate, x509.ExtendedKeyUsage)
    if not starts <= now <= ends:
        return f"It expired on {ends:%Y-%m-%d}." if now > ends else f"It is not valid until {starts:%Y-%m-%d}."
    if usage and not (usage.digital_signature or usage.content_commitment):
        return "Its key usage does not allow signatures."
    if purposes is not None and _ACCEPTED_FOR_DOCUMENTS.isdisjoint(purposes):
        return "It is for other purposes than signing documents, such as TLS."
    return ""


def _extension(certificate: x509.Certificate, kind: type[_Extension]) -> _Extension | None:
    return next((each.value for each in certificate.extensions if isinstance(each.value, kind)), None)


def read_key(data: bytes, password: str = "") -> SigningKey:
    """Reads a key and its certificate from PKCS #12, or from PEM that holds both."""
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
    """Gives the one JWT algorithm that this key signs with, or "" for a key that RunTwice does not sign with."""
    if isinstance(key, ec.EllipticCurvePublicKey):
        return {"secp256r1": "ES256", "secp384r1": "ES384"}.get(key.curve.name, "")
    return "RS256" if isinstance(key, rsa.RSAPublicKey) and 2048 <= key.key_size <= 4096 else ""


def read_certificates(data: bytes) -> list[x509.Certificate]:
    """Reads PEM or DER certificates, keeping those whose keys RunTwice could have signed with."""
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
    """Gives a short name for a key, which is the same under any certificate."""
    written = key.public_bytes(serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo)
    return base64.b32encode(hashlib.sha256(written).digest()[:10]).decode()


def fingerprint(certificate: x509.Certificate) -> str:
    """Gives the fingerprint as `openssl x509 -fingerprint -sha256` prints it."""
    return certificate.fingerprint(hashes.SHA256()).hex(":").upper()


def name_of(certificate: x509.Certificate) -> str:
    names = certificate.subject.get_attributes_for_oid(NameOID.COMMON_NAME)
    return str(names[0].value) if names else "no name"


def table_of(certificate: x509.Certificate) -> str:
    """Gives the name of the table whose key this is, or "" for one of the room's own."""
    return name_of(certificate) if _TABLE in _units(certificate) else ""


def lost_since(certificate: x509.Certificate) -> datetime | None:
    for unit in _units(certificate):
        if unit.startswith(_LOST) and unit.endswith("Z") and unit[len(_LOST)].isdigit():
            return datetime.fromisoformat(unit.removeprefix(_LOST))
    return None


def vouches_for(issuer: x509.Certificate, other: x509.Certificate) -> bool:
    """Says whether `issuer` signed `other`. A table's key, and one that is lost, vouch for nothing."""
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
    subject: x509.Name, key: PublicKey, issuer: x509.Name, by: PrivateKey, ends: datetime, *, may_vouch: bool
) -> x509.Certificate:
    usage = x509.KeyUsage(True, True, False, False, False, may_vouch, False, False, False)  # to sign, and to certify
    builder = (
        x509.CertificateBuilder(issuer, subject, key, x509.random_serial_number(), _SINCE, ends)
        .add_extension(x509.BasicConstraints(may_vouch, None), critical=True)
        .add_extension(usage, critical=True)
        .add_extension(x509.ExtendedKeyUsage(_DOCUMENTS), critical=False)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key), critical=False)
        .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(by.public_key()), critical=False)
        .add_extension(_FOR_NSS, critical=False)
    )
    return (builder.add_extension(_NO_REAL_NAME, critical=False) if may_vouch else builder).sign(by, hashes.SHA256())
