"""Checking a signed record against this ledger, and the form that replaces the ledger's key."""

from pathlib import Path

from runtwice.core.language import _
from runtwice.features.session import Session
from runtwice.output.form import Answers, Ask, Field, Form, tick
from runtwice.output.notes import Note
from runtwice.output.text import Tone
from runtwice.services.certificates import certificates_of, replace_key
from runtwice.services.proof_words import proof_in_words
from runtwice.services.proofs import InLedger, check


def checked_note(session: Session, given: str | Path) -> Note:
    """`given` is a file, or what a scanner typed."""
    checked = check(given, certificates_of(session.ledger), session.ledger)
    headline, *said = proof_in_words(checked)
    is_plain = set(checked.in_ledger) <= {InLedger.AS_SIGNED} and not checked.proof.lost_since
    return Note(headline, "\n".join(said), tone=Tone.BAD if not checked.ok else Tone.GOOD if is_plain else Tone.WARN)


def key_form(session: Session, file: Path | None = None) -> Form:
    """For a new key, or for the casino's own in `file`."""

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
