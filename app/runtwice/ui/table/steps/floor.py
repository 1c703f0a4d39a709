"""What to do when the rules say no, or want the floor."""

from dataclasses import replace
from functools import partial

from runtwice.core.language import _
from runtwice.core.result import Verdict
from runtwice.core.rule_book import Topic
from runtwice.output.text import Tone
from runtwice.ui.table.draft.cards import next_empty, point_at
from runtwice.ui.table.draft.editing import open_field
from runtwice.ui.table.draft.evaluation import Evaluation, Need
from runtwice.ui.table.draft.model import Draft, DraftField
from runtwice.ui.table.steps.agreement import once
from runtwice.ui.table.steps.hold import offer_to_hold
from runtwice.ui.table.steps.prompt import ENTER, Choice, ChoiceRow, Command, Prompt, Request, back, park


def ask_after_refusal(now: Evaluation) -> Prompt:
    """The floor has not been called yet."""
    assert now.result
    refused = now.result.verdict is Verdict.REFUSED
    call = Choice(
        "ask-floor", _("Call floor"), Request(Command.CALL_FLOOR), ("!",) if refused else (ENTER,), Tone.ALERT
    )
    question = _("Run it once, or call the floor") if refused else _("The floor has to decide this one")
    hint = _stub_rule(now) or _("If something was entered wrongly, tap it to change it.")
    return Prompt(question, hint, rows=((once(now), call),))


def ask_floor(now: Evaluation) -> Prompt:
    if not now.draft.stacks:
        done = Choice("call-over", _("The call is over"), Request(Command.ABANDON), (ENTER,), Tone.PRIMARY)
        return Prompt(_("Waiting for the floor"), _("If it is about a hand, tap its seats."), rows=((done,),))
    approve = Request(Command.APPROVE, False) if now.may_be_approved else None
    # On a double board that is run again, it would leave out the second board too.
    one_alone = now.result and now.slots and now.boards > 1 and not (now.hand.double_board and now.repeats > 1)
    first_board = Request(Command.APPROVE, True) if one_alone else None
    refused = now.result is not None and now.result.verdict is Verdict.REFUSED
    slot = next_empty(now.draft, now.slots)
    rulings = (
        Choice("approve", _("Override") if refused else _("Approve"), approve, ("a",), Tone.ALERT),
        Choice("first-board", _("First board only"), first_board, ("f",)),
        once(now),
    )
    later: ChoiceRow = (
        Choice("floor-cards", _("Enter the cards dealt"), partial(point_at, slot=slot) if slot else None, ("c",)),
        offer_to_hold(now),
        park(),
    )
    if now.draft.kept.binding and now.repeats == 1:
        later = (Choice("anyway", _("Dealt in spite of the no"), _dealt_anyway, ("d",)), *later)
    hint = _stub_rule(now) or _("A parked hand waits in the floor view, so that the next one can start.")
    if now.need is not Need.FLOOR and not (now.result and now.result.payable):
        hint = _("Before the floor can approve, go back and finish the questions.")
    aside = () if now.need is Need.FLOOR else (back(),)
    return Prompt(_("What does the floor say?"), hint, rows=(rulings, later), aside=aside)


def _dealt_anyway(draft: Draft) -> Draft:
    """So that boards which should not have been dealt can be entered. Only the floor can have them paid."""
    return replace(open_field(draft, DraftField.FLOOR), dealt_anyway=True)


def _stub_rule(now: Evaluation) -> str:
    if "short-stub" not in now.reasons:
        return ""
    rule = now.hand.table_rules.book[Topic.STUB]
    return f"{rule.text} ({rule.cite})".strip()
