"""What the podium page says. No Qt."""

from runtwice.books.record import Concern
from runtwice.core.language import _, ngettext
from runtwice.features.hands.search import concern_tag
from runtwice.features.session import Session
from runtwice.output.form import Ask, Field, Form, Remark
from runtwice.output.notes import Row
from runtwice.output.terms import dotted
from runtwice.output.text import Tone
from runtwice.services.floor_calls import WaitingCall
from runtwice.services.podium import (
    Conflict,
    ConflictKind,
    Podium,
    RoomTable,
    clock_in_words,
    contact_in_words,
    is_silent,
    resolve,
)
from runtwice.ui.floor.lists.calls import call_row

_COUNT, _LEAVE_OUT = "count", "leave-out"
_MOST_LINES = 3
_OUT_OF_STEP = (ConflictKind.FORK, ConflictKind.NO_EFFECT, ConflictKind.UNREADABLE)


def waiting_rows(podium: Podium) -> list[Row]:
    """A row's key is a WaitingCall, a hand's id, or a Conflict."""
    return [*(call_row(podium, call) for call in podium.calls), *map(conflict_row, podium.conflicts)]


def conflict_row(conflict: Conflict) -> Row:
    key = conflict.id if conflict.kind is ConflictKind.HAND else conflict
    return Row(key, conflict.table or _("An entry"), conflict.words, tags=(_tag(conflict.kind),))


def _tag(kind: ConflictKind) -> Remark:
    return {
        ConflictKind.FORK: Remark(_("Forked"), Tone.WARN),
        ConflictKind.HAND: Remark(_("Changed twice"), Tone.WARN),
        ConflictKind.NO_EFFECT: Remark(_("No effect"), Tone.WARN),
        ConflictKind.EXCUSED: Remark(_("To review"), Tone.WARN),
        ConflictKind.UNREADABLE: Remark(_("Cannot be read"), Tone.BAD),
        ConflictKind.LEFT_OUT: Remark(_("Left out")),
    }[kind]


def tiles(podium: Podium) -> list[Row]:
    """A tile's key is its table's name."""
    shown = (each for each in podium.tables if not each.retired)
    return [Row(each.name, podium.name_of(each.name), "", tags=(table_tag(each, podium),)) for each in shown]


def call_from(name: str, podium: Podium) -> WaitingCall | None:
    return next((each for each in podium.calls if each.table == name and each.call.is_open), None)


def table_tag(table: RoomTable, podium: Podium) -> Remark:
    if waiting := call_from(table.name, podium):
        return Remark(_("On the way"), Tone.WARN) if waiting.call.answer else concern_tag(Concern.FLOOR_CALL)
    if table.runs_another_version:
        return Remark(_("Runs {version}").format(version=table.version), Tone.BAD)
    if table.trouble or any(each.table == table.name and each.kind in _OUT_OF_STEP for each in podium.conflicts):
        return Remark(_("Not in step"), Tone.WARN)
    if is_silent(table):
        return Remark(contact_in_words(table), Tone.WARN)
    return Remark(clock, Tone.WARN) if (clock := clock_in_words(table)) else Remark(contact_in_words(table))


def summary(podium: Podium) -> str:
    tables = [table for table in podium.tables if not table.retired]
    words = ngettext("{heard} of {count} table in touch", "{heard} of {count} tables in touch", len(tables))
    heard = sum(not (is_silent(table) or table.runs_another_version) for table in tables)
    others = [podium.name_of(table.name) for table in tables if table.runs_another_version]
    named = _("Cut off until upgraded: {tables}").format(tables=", ".join(others)) if others else ""
    return dotted(words.format(heard=heard, count=len(tables)), named)


def resolution_form(session: Session, conflict: Conflict) -> Form:
    sides = _side(_("Counted:"), conflict.counted), _side(_("Not counted:"), conflict.waiting)
    choices = {_COUNT: _("Count both sides"), _LEAVE_OUT: _("Keep this side, but do not count it")}
    is_fork = conflict.kind not in (ConflictKind.NO_EFFECT, ConflictKind.EXCUSED)
    decision = [Field("decision", _("Decision"), Ask.CHOICE, _COUNT, choices)] if is_fork else []
    return Form(
        dotted(conflict.table, _tag(conflict.kind).words),
        [*decision, Field("reason", _("Reason"))],
        _("Resolve") if is_fork else _("Sign as seen"),
        lambda said: resolve(
            session.ledger, session.signer, conflict.id, said["reason"], count=said["decision"] == _COUNT
        ),
        "\n\n".join(filter(None, [conflict.words, *sides])),
    )


def _side(heading: str, lines: tuple[str, ...]) -> str:
    more = [_("and more")] if len(lines) > _MOST_LINES else []
    return "\n".join([heading, *lines[:_MOST_LINES], *more]) if lines else ""
