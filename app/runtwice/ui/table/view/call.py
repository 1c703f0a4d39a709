"""What the dealer is told of a floor call: that it has not got through, or what the podium says."""

from runtwice.books.payloads import CallReply
from runtwice.core.hand import FloorRuling
from runtwice.core.incidents import IncidentRuling
from runtwice.core.language import _
from runtwice.output.notes import Announcement
from runtwice.output.text import Tone
from runtwice.ui.table.view.parts import PodiumAnswer


def news_of_call(trouble: str, answer: PodiumAnswer | None) -> Announcement | None:
    if answer is None:
        words = _("This call has not reached anybody at the podium. Call out for the floor.")
        return Announcement(f"⚠ {trouble}", words, Tone.BAD) if trouble else None
    if answer.reply is CallReply.ON_MY_WAY:
        return Announcement(_("✓ {by} is on the way").format(by=answer.by), _("Leave everything as it is."), Tone.GOOD)
    if answer.reply is CallReply.NO:
        return Announcement(_("✗ {by} says no").format(by=answer.by), answer.note, Tone.BAD)
    return None


def podium_ruling_in_words(by: str, on_incident: IncidentRuling | None, floor: FloorRuling | None) -> str:
    what = (
        on_incident.decision.label()
        if on_incident
        else _("First board only")
        if floor and floor.first_board
        else _("Approved")
    )
    return _("{by}, at the podium: {ruling}.").format(by=by, ruling=what)
