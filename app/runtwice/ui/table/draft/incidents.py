"""Entering what went wrong in the deal, and what the floor ruled."""

from dataclasses import replace
from typing import Any

from runtwice.core.games import Street
from runtwice.core.hand import Hand
from runtwice.core.incidents import Decision, Incident, IncidentKind, IncidentRuling
from runtwice.ui.felt.slots import Slot, street_of
from runtwice.ui.table.draft.editing import answer_with, open_field
from runtwice.ui.table.draft.model import Draft, DraftField

_NOWHERE = (IncidentKind.CHANGED_MIND, IncidentKind.FOULED_DECK)


def places(hand: Hand) -> list[tuple[int, Street]]:
    """Each street that is still to come, on each board."""
    streets = [street for street in Street if street.cards_out > hand.closed_on.cards_out]
    return [(run, street) for run in range(1, len(hand.runs) + 1) for street in streets]


def report(draft: Draft, hand: Hand, kind: IncidentKind) -> Draft:
    draft = answer_with(draft, incidents=(*draft.incidents, Incident(kind)))
    where = [] if kind in _NOWHERE else places(hand)
    if len(where) == 1:
        return change_last(draft, run=where[0][0], street=where[0][1])
    return open_field(draft, DraftField.WHERE) if where else draft


def change_last(draft: Draft, **facts: Any) -> Draft:
    return answer_with(draft, incidents=(*draft.incidents[:-1], replace(draft.incidents[-1], **facts)))


def retract(draft: Draft) -> Draft:
    return answer_with(draft, incidents=draft.incidents[:-1])


def deal_on(draft: Draft) -> Draft:
    return answer_with(draft, dealt_with=len(draft.incidents))


def open_incident(draft: Draft, hand: Hand) -> Incident | None:
    """The last one, until it is dealt with. A ruling that rests on an approval lapses with it."""
    if not draft.incidents:
        return None
    last = draft.incidents[-1]
    rests_on_approval = last.ruling and last.ruling.decision.changes_who_is_paid
    return last if draft.dealt_with < len(draft.incidents) or (rests_on_approval and not hand.floor) else None


def ruled(draft: Draft, decision: Decision, by: str, reason: str) -> Draft:
    """Cards that are to be dealt again leave the board, with its winners, and stay in the ruling."""
    incident = draft.incidents[-1]
    again = decision in (Decision.STREET_AGAIN, Decision.BOARD_AGAIN)

    def goes(slot: Slot) -> bool:
        own = again and slot.run == incident.run and slot.place >= (draft.street.cards_out if draft.street else 0)
        return own and (decision is Decision.BOARD_AGAIN or street_of(slot.place) is incident.street)

    replaced = tuple(card for slot, card in sorted(draft.cards) if goes(slot))
    draft = replace(
        draft,
        cards=tuple((slot, card) for slot, card in draft.cards if not goes(slot)),
        calls=tuple(call for call in draft.calls if not (again and call.run == incident.run)),
    )
    return deal_on(change_last(draft, ruling=IncidentRuling(decision, by, reason, replaced)))
