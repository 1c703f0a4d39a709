"""`verify-file`: what a signature proves, and how what it signed stands in a ledger now."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from cryptography import x509

from runtwice.books.payloads import MoneyPayload
from runtwice.books.record import Status
from runtwice.ledger.store import chain, search, verify
from runtwice.ledger.store.database import Ledger, Transaction
from runtwice.output.signing.checking import Proof, check_code, check_file
from runtwice.output.signing.tokens import Claims, of_hand


class InLedger(StrEnum):
    """How something that was signed stands now."""

    AS_SIGNED = "as-signed"
    CORRECTED = "corrected"  # or counted, or paid, since
    VOID = "void"
    MISSING = "missing"
    UNKNOWN = "unknown"  # the code has no digest to look for


@dataclass(frozen=True, slots=True)
class Checked:
    """A proof, and with a ledger, the standing of each of its claims."""

    proof: Proof
    in_ledger: tuple[InLedger, ...] = ()

    @property
    def ok(self) -> bool:
        return not self.proof.refusal and InLedger.MISSING not in self.in_ledger


def check(given: str | Path, certificates: Sequence[x509.Certificate], ledger: Ledger | None = None) -> Checked:
    """`given` is a file, or the text of a QR code."""
    proof = check_file(given, certificates) if isinstance(given, Path) else check_code(given, certificates)
    if ledger is None:
        return Checked(proof)
    with ledger.reading() as tx:
        return Checked(proof, tuple(_standing(tx, each) for each in proof.claims))


def _standing(tx: Transaction, claims: Claims) -> InLedger:
    if not (digests := [*filter(None, [claims.digest]), *claims.heads.values()]):
        return InLedger.UNKNOWN
    if claims.sheet in ("close", "shift"):
        return InLedger.AS_SIGNED if all(verify.has_digest(tx, each) for each in digests) else InLedger.MISSING
    for record in chain.hand_records(tx, search.ids_called(tx, claims.number)):
        if claims.digest in (entry.digest for entry in record.entries):
            # By what it stated, since an entry from another station may sort before this one and yet be new.
            is_same = of_hand(record).paid == claims.paid and record.status == claims.status
            later = record.entries[[entry.digest for entry in record.entries].index(claims.digest) + 1 :]
            if is_same and not any(isinstance(entry.payload, MoneyPayload) for entry in later):
                return InLedger.AS_SIGNED
            return InLedger.VOID if record.status is Status.VOID else InLedger.CORRECTED
    return InLedger.MISSING
