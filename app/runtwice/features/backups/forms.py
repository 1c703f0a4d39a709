"""The floor's Verify and Back up, and the restores that wait for a supervisor."""

from collections.abc import Sequence
from pathlib import Path

from runtwice.books.entry import RUNTWICE
from runtwice.books.staff import Role
from runtwice.core.language import _
from runtwice.core.problems import Problem
from runtwice.features.backups.actions import back_up, copy_to_second_place, second_place, set_second_place
from runtwice.features.backups.restores import UnreviewedRestore, restores_to_review, review_restore
from runtwice.features.backups.verifying import verify_ledger
from runtwice.features.backups.words import left_behind, restore_in_words, returning_in_words
from runtwice.features.room.podium import entries_to_sign_for
from runtwice.features.session import Session
from runtwice.features.staff.access import allow
from runtwice.output.form import Answers, Field, Form, Remark
from runtwice.output.notes import Row
from runtwice.output.terms import dotted, lately
from runtwice.output.text import Tone

_MOST_NAMED = 4
_MOST_SHOWN = 20  # of the entries that a restore dropped


def verified(session: Session) -> tuple[str, str]:
    """Verifies the ledger, and returns the title and the text of a message."""
    found = verify_ledger(session.ledger)
    if not found.ok:
        mend = _("The entries themselves are sound. To mend the rest, run: runtwice rebuild")
        return _("The ledger is NOT whole"), _listed(found.faults, mend if found.rebuild_mends else _keep_them())
    words = _("Every entry was checked. Hands: {count:,}.").format(count=found.hands)
    if waiting := len(entries_to_sign_for(session.ledger)):
        words += " " + _("Entries that wait under Needs attention: {count:,}.").format(count=waiting)
    return _("✓ The ledger is whole"), words


def backed_up(session: Session, path: Path) -> tuple[str, str]:
    """Backs the ledger up, and returns the title and the text of a message."""
    allow(session.ledger, session.signer, Role.MANAGER, "copy the PIN hashes and patrons' details in a backup")
    backup = back_up(session.ledger, path)
    if not backup.restores:
        return _("No backup was made: the ledger is NOT whole"), _listed(backup.faults, _keep_them())
    words = _("{path} can be restored. Hands: {count:,}.").format(path=backup.path, count=backup.hands)
    if backup.faults:
        return _("Backed up, but the ledger is NOT whole"), _listed(
            backup.faults, f"{words} {_('Run: runtwice rebuild')}"
        )
    return _("✓ Backed up"), words


def _keep_them() -> str:
    return _("Keep your older backups, and call whoever looks after the computers.")


def _listed(faults: Sequence[Problem], advice: str) -> str:
    more = ["…"] if len(faults) > _MOST_NAMED else []
    return "\n".join([*map(str, faults[:_MOST_NAMED]), *more, "", advice])


def second_place_form(session: Session) -> Form:
    """Building this form reads a file, so keep it off the window's thread."""

    def save(answers: Answers) -> None:
        allow(session.ledger, session.signer, Role.MANAGER, "choose where backups go")
        typed = answers["second_place"].strip()
        set_second_place(session.ledger, Path(typed) if typed else None)
        copy_to_second_place(session.ledger, rotate=False)

    now = second_place(session.ledger)
    folder = Field(
        "second_place", _("Folder"), value=str(now.parent) if now else "", hint=_("On another disk, or a USB stick")
    )
    intro = _("Each daily backup is put there too, so that one failed disk cannot take the ledger and its backups.")
    return Form(_("A second place for backups"), [folder], _("Save"), save, intro)


def restore_rows(session: Session) -> list[Row]:
    """A row for each restore that waits for review, with its UnreviewedRestore as the key."""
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
        "\n".join(
            [*returning_in_words(restore.returning, _MOST_SHOWN), *restore_in_words(restore.restored, _MOST_SHOWN)]
        ),
    )


def _title(session: Session, restore: UnreviewedRestore) -> str:
    return dotted(
        restore.table,
        _("Restored from a backup"),
        lately(session.settings, restore.entry.time),
        "" if restore.entry.actor == RUNTWICE else restore.entry.actor,
    )
