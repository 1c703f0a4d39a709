"""Restores that wait for a supervisor, as rows of a list and a form to sign."""

from runtwice.books.entry import RUNTWICE
from runtwice.core.language import _
from runtwice.features.session import Session
from runtwice.output.form import Field, Form, Remark
from runtwice.output.notes import Row
from runtwice.output.terms import dotted, lately
from runtwice.output.text import Tone
from runtwice.services.restores import UnreviewedRestore, restores_to_review, review_restore
from runtwice.wording.restores import left_behind, restore_in_words

_MOST_SHOWN = 20  # of the entries that it dropped


def restore_rows(session: Session) -> list[Row]:
    """A row's key is its UnreviewedRestore."""
    tags = (Remark(_("To review"), Tone.WARN),)
    return [
        Row(each, _title(session, each), left_behind(each.restored), tags=tags)
        for each in restores_to_review(session.ledger)
    ]


def review_form(session: Session, restore: UnreviewedRestore) -> Form:
    return Form(
        _title(session, restore),
        [Field("note", _("Note"), hint=_("Why it was restored, and what you checked"))],
        _("Sign as reviewed"),
        lambda said: review_restore(session.ledger, session.signer, restore.entry.id, said["note"]),
        "\n".join(restore_in_words(restore.restored, _MOST_SHOWN)),
    )


def _title(session: Session, restore: UnreviewedRestore) -> str:
    return dotted(
        restore.table,
        _("Restored from a backup"),
        lately(session.settings, restore.entry.time),
        "" if restore.entry.actor == RUNTWICE else restore.entry.actor,
    )
