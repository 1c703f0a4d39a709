"""What the floor's approval or ruling does to the draft, whether it was signed here or at the podium."""

from dataclasses import replace

from runtwice.core.hand import FloorRuling, Hand
from runtwice.core.incidents import Decision
from runtwice.ui.table.draft.editing import answer_with
from runtwice.ui.table.draft.evaluation import Evaluation
from runtwice.ui.table.draft.hands import approved_terms
from runtwice.ui.table.draft.incidents import ruled
from runtwice.ui.table.draft.model import Approval, Draft


def approval_of(now: Evaluation, ruling: FloorRuling) -> Approval:
    return Approval(ruling, approved_terms(now.hand), now.reasons)


def with_ruling(draft: Draft, decision: Decision, by: str, reason: str) -> Draft:
    """On the open incident."""
    draft = ruled(draft, decision, by, reason)
    if decision.changes_who_is_paid:
        floor = FloorRuling(by, reason, decision is Decision.FIRST_BOARD)
        return replace(draft, approval=approval_of(Evaluation(draft), floor))
    return draft


def put_to_the_floor(hand: Hand) -> object:
    """All that the podium decides on. Amounts and cards may change meanwhile."""
    return approved_terms(hand), [(each.kind, each.run, each.street) for each in hand.incidents]


def as_signed(now: Evaluation, signed_for: Hand) -> Draft | None:
    """None if the hand is no longer the one that the podium saw."""
    if put_to_the_floor(now.as_it_stands) != put_to_the_floor(signed_for):
        return None
    if now.incident and (ruling := signed_for.incidents[-1].ruling):
        return with_ruling(now.draft, ruling.decision, ruling.by, ruling.reason)
    return answer_with(now.draft, approval=approval_of(now, signed_for.floor)) if signed_for.floor else None
