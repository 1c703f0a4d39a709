"""`verify-file`: what a signature proves, and how what it signed stands in a ledger now."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import zip_longest
from pathlib import Path

from cryptography import x509

from runtwice.books.payloads import MoneyPayload
from runtwice.books.record import Status
from runtwice.core.language import _, seats_named, sentence
from runtwice.core.money import spoken
from runtwice.features.exports.certificates import certificates_of, replace_key
from runtwice.features.session import Session
from runtwice.formats.stored.values import cents
from runtwice.ledger.store import chain, search, verify
from runtwice.ledger.store.database import Ledger, Transaction
from runtwice.output.form import Answers, Ask, Field, Form, tick
from runtwice.output.notes import Note
from runtwice.output.signing.checking import Proof, check_code, check_file
from runtwice.output.signing.tokens import Claims, code_for, each_pot_once
from runtwice.output.terms import party_name
from runtwice.output.text import Tone

_MOST_TOLD = 5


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
    """Checks the signature of a file, or of the text of a QR code."""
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
            paid = {seat: each_pot_once(each) for seat, each in claims.paid.items()}
            is_same = code_for(record).paid == paid and record.status == claims.status
            later = record.entries[[entry.digest for entry in record.entries].index(claims.digest) + 1 :]
            if is_same and not any(isinstance(entry.payload, MoneyPayload) for entry in later):
                return InLedger.AS_SIGNED
            return InLedger.VOID if record.status is Status.VOID else InLedger.CORRECTED
    return InLedger.MISSING


_STANDINGS: dict[InLedger | None, str] = {
    InLedger.AS_SIGNED: "The ledger still has it as signed.",
    InLedger.CORRECTED: "It is in the ledger, but has been corrected, counted or paid since.",
    InLedger.VOID: "It is in the ledger, but has been voided since.",
    InLedger.MISSING: "This ledger does NOT have it as signed. It is another ledger, lacks a sync, or was changed.",
    InLedger.UNKNOWN: "It has no digest by which to find it in the ledger.",
}


def proof_in_words(checked: Checked) -> list[str]:
    """A headline, and then what is proved and what is not."""
    proof = checked.proof
    if proof.refusal:
        return ["NOT genuine.", proof.refusal]
    what = {"pdf": "this PDF", "file": "this file", "code": "this code"}[proof.kind]
    when = f", on {proof.signed_at:%Y-%m-%d at %H:%M} UTC by its own clock" if proof.signed_at else ""
    lines = [
        "Genuine." if checked.ok else "Genuine, but NOT in this ledger as it was signed.",
        f"The key of {proof.signer} signed {what}{when}. Nothing in it has changed since.",
    ]
    if proof.lost_since:
        lines.append(
            f"That key was reported lost on {proof.lost_since:%Y-%m-%d}. Whoever has it could put an earlier date."
        )
    stated = list(zip_longest(proof.claims, checked.in_ledger))
    of_note = (
        [each for each in stated if each[1] not in (None, InLedger.AS_SIGNED)] if len(stated) > _MOST_TOLD else stated
    )
    if of_note is not stated:
        as_signed = f" {checked.in_ledger.count(InLedger.AS_SIGNED):,} stand as signed." if checked.in_ledger else ""
        lines.append(f"It has {len(stated):,} sheets.{as_signed}")
    lines += [f"{_stated(claims)} {_STANDINGS.get(standing, '')}".strip() for claims, standing in of_note]
    if proof.kind == "code":
        lines.append("Only the code is signed. Compare the paper with what is said here.")
    return [
        *lines,
        f"Compare this fingerprint with the one on the room's placard: {proof.fingerprint}",
        "A signature does not show that what was entered is what happened at the table.",
    ]


def _stated(claims: Claims) -> str:
    if claims.sheet in ("close", "shift"):
        which = f"Close {claims.number}" if claims.sheet == "close" else f"The shift report of {claims.number}"
        return f"{which}, with the heads of its chains."
    said, words = claims.agreement, [f"Hand {claims.number}: {claims.status}."]
    if said and said.yes:
        words.append(f"{sentence(seats_named(said.yes))} agreed to {said.runs or 2} runs.")
    if said and said.no:
        words.append(f"{sentence(seats_named(said.no))} said no.")
    for what, amounts in (("Paid", claims.paid), ("Released", claims.released)):
        each = [f"{_amount(amount, claims.currency)} to {party_name(seat or None)}" for seat, amount in amounts.items()]
        words += [f"{what}: {', '.join(each)}."] if each else []
    return " ".join(words)


def _amount(written: str, currency: str) -> str:
    return spoken(cents(written), currency) if written.replace(".", "").isdecimal() else written


def checked_note(session: Session, given: str | Path) -> Note:
    """Checks a file, or what a scanner typed, and words the outcome for the floor."""
    checked = check(given, certificates_of(session.ledger), session.ledger)
    headline, *said = proof_in_words(checked)
    is_plain = set(checked.in_ledger) <= {InLedger.AS_SIGNED} and not checked.proof.lost_since
    return Note(headline, "\n".join(said), tone=Tone.BAD if not checked.ok else Tone.GOOD if is_plain else Tone.WARN)


def key_form(session: Session, file: Path | None = None) -> Form:
    """The form that takes a new key, or the casino's own in `file`."""

    def replace(answers: Answers) -> None:
        files = (file,) if file else ()
        replace_key(session.ledger, session.signer, files, answers["password"], lost=bool(answers["lost"]))

    password = [Field("password", _("The file's password, if it has one"), Ask.PASSWORD)] if file else []
    return Form(
        _("Load the casino's key") if file else _("Take a new key"),
        [*password, tick("lost", _("The old key is lost or stolen"))],
        _("Replace the key"),
        replace,
        _("What the old key signed still checks. Print a new placard, and give out the new certificate."),
    )
