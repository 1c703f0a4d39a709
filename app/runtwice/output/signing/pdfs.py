"""The signature inside a PDF, which ordinary readers check. pyHanko takes most of a second to load."""

import hashlib
import logging
import mmap
import re
from collections.abc import Sequence
from datetime import datetime
from itertools import islice
from typing import BinaryIO, NamedTuple
from zoneinfo import ZoneInfo

import asn1crypto.cms
import asn1crypto.keys
import asn1crypto.pem
import asn1crypto.x509
import tzlocal
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding
from pyhanko.pdf_utils import generic
from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter
from pyhanko.pdf_utils.reader import PdfFileReader
from pyhanko.sign import fields, signers
from pyhanko.sign.general import extract_certificate_info, extract_signer_info
from pyhanko.sign.validation.generic_cms import validate_sig_integrity
from pyhanko_certvalidator.registry import SimpleCertificateStore

from runtwice.output.signing.keys import SigningKey, read_certificates

_TOKENS = "/RunTwiceTokens"

for _library in ("pyhanko", "pyhanko_certvalidator"):  # they log a traceback for each file that is not genuine
    logging.getLogger(_library).setLevel(logging.CRITICAL)
# pyHanko has no way to be given the time, and asks tzlocal for the zone, which raises on a TZ such as JST-9.
tzlocal.get_localzone = lambda: ZoneInfo("UTC")

# Where the signature lies, and how much follows it.
_BYTE_RANGE = re.compile(rb"/ByteRange\s*\[\s*0\s+(\d{1,12})\s+(\d{1,12})\s+(\d{1,12})\s*\]")
_LONGEST_SIGNATURE = 1_000_000  # bytes
_CHANGED = "It is damaged, or was changed after it was signed."


class SignedPdf(NamedTuple):
    """What a signed PDF says of itself."""

    signed_at: datetime | None
    tokens: list[str]


class NotAsSigned(Exception):
    """Raised for a PDF that has no signature, or was changed. The message says which."""


def sign(unsigned: BinaryIO, out: BinaryIO, key: SigningKey, tokens: Sequence[str]) -> None:
    """Signs a PDF. Its QR codes' `tokens` go in too, so that it can be checked against a ledger without a scanner."""
    own, *chain = (
        asn1crypto.x509.Certificate.load(c.public_bytes(Encoding.DER)) for c in (key.certificate, *key.chain)
    )
    private = asn1crypto.keys.PrivateKeyInfo.load(asn1crypto.pem.unarmor(key.secret.encode())[2])
    writer = IncrementalPdfFileWriter(unsigned)
    (listed := generic.StreamObject(stream_data=" ".join(tokens).encode())).compress()
    writer.root[_TOKENS] = writer.add_object(listed)
    writer.update_root()
    terms = signers.PdfSignatureMetadata(
        field_name="RunTwice",
        md_algorithm="sha256",
        subfilter=fields.SigSeedSubFilter.PADES,
        certify=True,
        docmdp_permissions=fields.MDPPerm.NO_CHANGES,
    )
    signers.sign_pdf(
        writer, terms, signers.SimpleSigner(own, private, SimpleCertificateStore.from_certs(chain)), output=out
    )


def signer_of(file: BinaryIO) -> x509.Certificate:
    """The certificate whose key signed every byte of the file. Whose key that is, the caller must judge.

    It parses nothing but the signature, because a parser can be kept busy for minutes by a file made for that.
    """
    try:
        with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as whole:
            if not (ranges := [tuple(map(int, found.groups())) for found in islice(_BYTE_RANGE.finditer(whole), 1000)]):
                raise NotAsSigned("This PDF has no signature.")
            start, end, rest = next((each for each in ranges if each[1] + each[2] == len(whole)), ranges[-1])
            if end + rest < len(whole):
                raise NotAsSigned("Something was added to it after it was signed.")
            if (
                end + rest > len(whole)
                or end - start > _LONGEST_SIGNATURE
                or whole[start : start + 1] + whole[end - 1 : end] != b"<>"
            ):
                raise NotAsSigned(_CHANGED)
            digest, contents = hashlib.sha256(whole[:start]), bytes.fromhex(whole[start + 1 : end - 1].decode())
            digest.update(whole[end:])
        signed = asn1crypto.cms.ContentInfo.load(contents)
        certificate = extract_certificate_info(signed["content"]).signer_cert
        sound = validate_sig_integrity(extract_signer_info(signed["content"]), certificate, "data", digest.digest())
        if not all(sound) or any(contents[len(signed.dump()) :]):
            raise NotAsSigned("It was changed after it was signed.")
        return read_certificates(certificate.dump())[0]
    except (NotAsSigned, OSError):
        raise
    except Exception as error:  # a parser of damaged signatures can raise anything
        raise NotAsSigned(_CHANGED) from error


def read(file: BinaryIO) -> SignedPdf:
    """Reads a PDF's time of signing and its tokens. Call it only once `signer_of` has given a trusted signer."""
    try:
        reader = PdfFileReader(file)
        tokens = reader.root[_TOKENS].data.decode().split() if _TOKENS in reader.root else []
        return SignedPdf(reader.embedded_signatures[0].self_reported_timestamp, tokens)
    except OSError:
        raise
    except Exception as error:
        raise NotAsSigned(_CHANGED) from error
