"""What went wrong in a deal, in words."""

from runtwice.core.cards import pretty_cards
from runtwice.core.hand import Hand
from runtwice.core.incidents import Incident, IncidentRuling
from runtwice.core.language import _
from runtwice.output.terms import run_in_words, street_name


def incident_in_words(hand: Hand, incident: Incident) -> str:
    """`A card was exposed (board 2, turn): K♠.`, and then the note and the ruling."""
    where = [
        run_in_words(hand, incident.run) if incident.run else "",
        street_name(incident.street).lower() if incident.street else "",
    ]
    what = incident.kind.label() + (f" ({', '.join(filter(None, where))})" if any(where) else "")
    parts = (
        f"{what}: {pretty_cards(incident.cards)}." if incident.cards else f"{what}.",
        _("Note: “{note}”").format(note=incident.note) if incident.note else "",
        _ruling_in_words(incident.ruling) if incident.ruling else "",
    )
    return " ".join(filter(None, parts))


def _ruling_in_words(ruling: IncidentRuling) -> str:
    parts = (
        _("{by} ruled: {decision}.").format(by=ruling.by, decision=ruling.decision.label().lower()),
        _("First dealt: {cards}.").format(cards=pretty_cards(ruling.replaced)) if ruling.replaced else "",
        _("Reason: {reason}").format(reason=ruling.reason) if ruling.reason else "",
    )
    return " ".join(filter(None, parts))


def remedy_in_words(hand: Hand, incident: Incident) -> str:
    remedy = hand.table_rules.remedy(incident.kind, incident.street)
    return _("The room's remedy: {text} ({cite})").format(text=remedy.text, cite=remedy.cite)
