"""A checked signature in plain words, the same at a terminal and in the floor view."""

from itertools import zip_longest

from runtwice.core.language import seats_named, sentence
from runtwice.core.money import spoken
from runtwice.formats.stored.values import cents
from runtwice.output.signing.tokens import Claims
from runtwice.output.terms import party_name
from runtwice.services.proofs import Checked, InLedger

_MOST_TOLD = 5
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
