"""What the podium page says. No Qt."""

from dataclasses import dataclass

from runtwice.core.language import _, ngettext
from runtwice.core.money import spoken
from runtwice.services.podium import (
    SILENT_AFTER,
    Conflict,
    ConflictKind,
    Podium,
    RoomTable,
    WaitingCall,
    clock_in_words,
    contact_in_words,
    resolve,
)
from runtwice.ui.floor.session import Session
from runtwice.ui.kit.form import Ask, Field, Form, Remark, Tone
from runtwice.ui.kit.notes import Row
from runtwice.wording.terms import dotted

_COUNT, _LEAVE_OUT = "count", "leave-out"
_MOST_LINES = 3


@dataclass(frozen=True, slots=True)
class Tile:
    name: str
    words: str
    tone: Tone
    detail: str
    call: str | None  # the hand's id


def waiting_rows(session: Session, podium: Podium) -> list[Row]:
    """A row's key is a hand's id, or a Conflict."""
    return [*(_call_row(session, call) for call in podium.calls), *map(_conflict_row, podium.conflicts)]


def _call_row(session: Session, call: WaitingCall) -> Row:
    hand = call.hand
    return Row(
        hand.id,
        dotted(call.table, session.lately(hand.played_at)),
        dotted(call.note, hand.number, hand.dealer),
        spoken(hand.total, hand.currency) if hand.total else "",
        (Remark(_("Floor call"), "bad"),),
    )


def _conflict_row(conflict: Conflict) -> Row:
    key = conflict.id if conflict.kind is ConflictKind.HAND else conflict
    return Row(key, conflict.table, conflict.words, tags=(_tag(conflict.kind),))


def _tag(kind: ConflictKind) -> Remark:
    return {
        ConflictKind.FORK: Remark(_("Forked"), "warn"),
        ConflictKind.HAND: Remark(_("Changed twice"), "warn"),
        ConflictKind.NO_EFFECT: Remark(_("Not counted"), "warn"),
        ConflictKind.UNREADABLE: Remark(_("Upgrade needed"), "warn"),
        ConflictKind.LEFT_OUT: Remark(_("Left out")),
    }[kind]


def tiles(podium: Podium) -> list[Tile]:
    calling = {call.table: call.hand.id for call in reversed(podium.calls)}
    return [_tile(table, calling.get(table.name), podium) for table in podium.tables if not table.retired]


def _tile(table: RoomTable, call: str | None, podium: Podium) -> Tile:
    contact, clock = contact_in_words(table), clock_in_words(table)
    seen = table.last_contact and podium.settings.local(table.last_contact)
    lines = [
        _("Last contact: {when}.").format(when=f"{seen:%Y-%m-%d %H:%M:%S}" if seen else _("never")),
        _("Its hands' numbers start with {codes}.").format(codes=", ".join(table.codes)),
        _("{clock}. Its hands are safe, but bear that time.").format(clock=clock) if clock else "",
        _("RunTwice {version}").format(version=table.version) if table.version else "",
    ]
    detail = "\n".join(filter(None, lines))
    if call:
        return Tile(table.name, _("Floor call"), "bad", detail, call)
    if _is_silent(table):
        return Tile(table.name, contact, "warn", detail, None)
    return Tile(table.name, clock or contact, "warn" if clock else "", detail, None)


def _is_silent(table: RoomTable) -> bool:
    return table.silent_for is None or table.silent_for >= SILENT_AFTER


def summary(podium: Podium) -> str:
    tables = [table for table in podium.tables if not table.retired]
    words = ngettext("{heard} of {count} table in touch", "{heard} of {count} tables in touch", len(tables))
    return words.format(heard=sum(not _is_silent(table) for table in tables), count=len(tables))


def resolution_form(session: Session, conflict: Conflict) -> Form:
    sides = _side(_("Counted:"), conflict.counted), _side(_("Not counted:"), conflict.waiting)
    choices = {_COUNT: _("Count both sides"), _LEAVE_OUT: _("Keep this side, but do not count it")}
    is_fork = conflict.kind is not ConflictKind.NO_EFFECT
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
