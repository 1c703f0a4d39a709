"""When an agreement binds, and what it then takes to change it."""

from dataclasses import replace
from datetime import datetime, timedelta

from runtwice.books.agreement import SLIP
from runtwice.books.payloads import AgreementChange
from runtwice.core.incidents import IncidentKind
from runtwice.ui.table.draft.editing import keep
from runtwice.ui.table.draft.evaluation import Evaluation
from runtwice.ui.table.draft.model import Binding, Draft


def bound(now: Evaluation, moment: datetime) -> Draft:
    """The draft, bound if its last answer is in, and marked once a card or a winner has been entered."""
    draft, binding = now.draft, now.draft.kept.binding
    dealt = bool(draft.cards or draft.calls or draft.mucked)
    dealt |= any(incident.kind is not IncidentKind.CHANGED_MIND for incident in draft.incidents)
    if binding:
        return keep(draft, binding=replace(binding, dealt=True)) if dealt and not binding.dealt else draft
    if not (now.hand.agreement and now.all_answered) or draft.putting_right:
        return draft
    # The boards are dealt on the pot as it was seen, so a smaller recount cannot refuse them afterwards.
    seen = now.hand.min_pot if now.big_enough else 0
    return keep(draft, binding=Binding(now.hand.agreement, len(now.hand.runs), now.grouping, moment, seen, dealt))


def breaks_agreement(before: Draft, after: Evaluation) -> bool:
    binding = before.kept.binding
    if binding is None and not before.putting_right:
        return False
    return changes_answers(before, after.draft) or _regroups_side_pots(after)


def changes_answers(before: Draft, after: Draft) -> bool:
    return _agreed_on(before) != _agreed_on(after)


def _regroups_side_pots(now: Evaluation) -> bool:
    """Under an agreement on side pots alone, who is in which pot is part of what was agreed."""
    binding = now.draft.kept.binding
    return binding is not None and binding.agreement.pots is not None and now.grouping != binding.pots


def what_it_takes(binding: Binding, moment: datetime) -> AgreementChange:
    if binding.dealt:
        return AgreementChange.SIGNED
    return AgreementChange.SLIP if timedelta() <= moment - binding.at < SLIP else AgreementChange.STATED


def _agreed_on(draft: Draft) -> object:
    return set(draft.live), draft.runs, draft.double_board, draft.consent
