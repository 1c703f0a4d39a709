"""The signature inside a PDF, which ordinary readers check. pyHanko takes most of a second to load."""

import logging
from collections.abc import Sequence
from datetime import datetime
from typing import BinaryIO, NamedTuple

import asn1crypto.cms
import asn1crypto.keys
import asn1crypto.pem
import asn1crypto.x509
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding
from pyhanko.pdf_utils import generic
from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter
from pyhanko.pdf_utils.reader import PdfFileReader
from pyhanko.sign import fields, signers, validation
from pyhanko_certvalidator import ValidationContext
from pyhanko_certvalidator.registry import SimpleCertificateStore

from runtwice.signing.keys import SigningKey, read_certificates

_TOKENS = "/RunTwiceTokens"

for _library in ("pyhanko", "pyhanko_certvalidator"):  # they log a traceback for each file that is not genuine
    logging.getLogger(_library).setLevel(logging.CRITICAL)


class SignedPdf(NamedTuple):
    """What a PDF's signature says, once it is known to cover every byte."""

    certificate: x509.Certificate
    signed_at: datetime | None
    tokens: list[str]


class NotAsSigned(Exception):
    """A PDF has no signature, or was changed. Its text says which."""


def sign(unsigned: BinaryIO, out: BinaryIO, key: SigningKey, tokens: Sequence[str]) -> None:
    """The `tokens` of its QR codes go in too, so that it can be held against a ledger without scanning them."""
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


def read(file: BinaryIO) -> SignedPdf:
    """Whose key it is, the caller must judge. Nothing is fetched from any network."""
    try:
        reader = PdfFileReader(file)
        if not (signatures := reader.embedded_signatures):
            raise NotAsSigned("This PDF has no signature.")
        first = signatures[0]
        alone = ValidationContext(trust_roots=[first.signer_cert], allow_fetching=False)
        status = validation.validate_pdf_signature(first, alone, skip_diff=True)
        padding = first.pkcs7_content[len(asn1crypto.cms.ContentInfo.load(first.pkcs7_content).dump()) :]
        if not (status.intact and status.valid) or any(padding):
            raise NotAsSigned("It was changed after it was signed.")
        if status.coverage is not validation.SignatureCoverageLevel.ENTIRE_FILE:
            raise NotAsSigned("Something was added to it after it was signed.")
        tokens = reader.root[_TOKENS].data.decode().split() if _TOKENS in reader.root else []
        return SignedPdf(read_certificates(first.signer_cert.dump())[0], status.signer_reported_dt, tokens)
    except (NotAsSigned, OSError):
        raise
    except Exception as error:  # a parser of damaged PDFs can raise anything
        raise NotAsSigned("It is damaged, or was changed after it was signed.") from error
