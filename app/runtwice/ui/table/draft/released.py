"""The draft that version 0.1.0 saved. It began with the amounts, and had no order of stacks."""

from dataclasses import fields, replace
from typing import Any

import msgspec

from runtwice.core.hand import FloorRuling, MiddlePot, Seat
from runtwice.ui.table.draft.count import go_on_counting
from runtwice.ui.table.draft.evaluation import Evaluation, approved_terms
from runtwice.ui.table.draft.model import Approval, Draft
from runtwice.ui.table.draft.restore import with_seats

_CHANGED = {"consent", "approval", "focus", "typed"}


def is_released_draft(document: dict[str, Any]) -> bool:
    return "stacks" not in document


def released_draft(document: dict[str, Any]) -> Draft:
    same = {each.name: document[each.name] for each in fields(Draft) if each.name in document.keys() - _CHANGED}
    editing = bool(document["focus"]) and document["focus"][0] in ("seat", "dead", "middle")
    draft = msgspec.convert(
        same
        | {
            "kept": {"relief": document["relief"], "called": document["called"]},
            "consent": document["consent"],
            "drop_seen": document["rake_seen"],
            "dealt_anyway": document["consent"]["anyway"],
        },
        Draft,
    )
    seats, reach = msgspec.convert(document["seats"], list[Seat]), dict(document["reach"])
    bare = [seat.seat for seat in seats if seat.all_in and not seat.put_in]
    live = [seat.seat for seat in seats if not seat.folded]
    middle = [
        MiddlePot(amount, tuple(seat for seat in live if seat not in bare or reach.get(seat, place + 1) > place))
        for place, amount in enumerate(document["middle"])
    ]
    draft = with_seats(draft, seats, middle)
    draft = replace(
        draft, all_in={seat: said for seat, said in draft.all_in.items() if seat not in document["unasked"]}
    )
    if editing or document["unasked"] or len(live) < 2 or not set(bare) <= set(reach):
        # The amounts were not finished, so the dealer goes through them before any figure rests on them.
        draft = replace(draft, count=None, counting=draft.count)
        return go_on_counting(draft) if len(live) > 1 else draft
    if approval := document["approval"]:
        now, ruling = Evaluation(draft), msgspec.convert(approval["ruling"], FloorRuling)
        draft = replace(draft, approval=Approval(ruling, approved_terms(now.hand), now.reasons))
    return draft
