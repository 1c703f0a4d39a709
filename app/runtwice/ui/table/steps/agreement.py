"""Asking the players, and what to do when the rules say no."""

from functools import partial

from runtwice.core.language import _, seats_named, sentence
from runtwice.core.result import Verdict
from runtwice.core.rule_book import Topic
from runtwice.core.rule_set import SidePotsAlone
from runtwice.ui.table.draft import consent, money
from runtwice.ui.table.draft.cards import next_empty, point_at
from runtwice.ui.table.draft.evaluation import Evaluation, Need
from runtwice.ui.table.draft.model import DraftField
from runtwice.ui.table.steps.prompt import ENTER, Action, Choice, ChoiceRow, Command, Prompt, Request, back
from runtwice.wording.terms import seat_label
from runtwice.wording.tone import Tone


def ask_consent(now: Evaluation) -> Prompt:
    """A column for each player, who may answer in any order. The keys answer for the first who has not."""
    assert now.result and now.hand.agreement
    terms, focus = now.terms, now.draft.focus
    asked = focus.number if focus and focus.number in terms.runners else terms.silent[0]

    def reply(seat: int, yes: bool) -> Choice:
        action = partial(consent.answer, pots=now.pots, seat=seat, yes=yes)
        name, label, key, tone = ("yes", _("Yes"), "y", Tone.GOOD) if yes else ("no", _("No"), "n", Tone.BAD)
        who = seat_label(seat) if len(terms.runners) < 7 else str(seat)
        chosen = seat not in terms.silent and yes == (seat not in terms.refusing)
        label, tone = (f"✓ {label}", Tone.PRIMARY) if chosen and yes else (label, tone)
        return Choice(f"{name}-{seat}", who, action, (key,) if seat == asked else (), tone, chosen, label)

    def turn_to(step: int) -> Action:
        seat = terms.runners[(terms.runners.index(asked) + step) % len(terms.runners)]
        return partial(money.open_field, field=DraftField.ANSWER, number=seat)

    hint = _("Ask each player. Silence is not a yes.")
    if (refused := now.hand.agreement.no) and not terms.refusing:
        hint = sentence(_("{seats} said no. This is a new question.").format(seats=seats_named(refused)))
    return Prompt(
        now.result.question,
        hint,
        rows=tuple(tuple(reply(seat, yes) for seat in terms.runners) for yes in (True, False)),
        aside=_other_offers(now),
        keys=(Choice("seat-before", "", turn_to(-1), ("Left",)), Choice("seat-after", "", turn_to(1), ("Right",))),
        seats=(asked,),
    )


def _other_offers(now: Evaluation) -> tuple[Choice, ...]:
    covered = now.terms.covered
    if now.terms.uncovered:
        return (_once(now),)
    if len(covered) > 1 and now.hand.rules.side_pots_alone is not SidePotsAlone.REFUSE:
        action = partial(consent.offer_from, pots=now.pots, number=covered[1].number)
        return (Choice("side-pot-only", _("Side pot only"), action, ("s",)),)
    return ()


def ask_after_refusal(now: Evaluation) -> Prompt:
    """The rules refuse it or want the floor, and the floor has not been called yet."""
    assert now.result
    refused = now.result.verdict is Verdict.REFUSED
    call = Choice(
        "ask-floor", _("Call floor"), Request(Command.CALL_FLOOR), ("!",) if refused else (ENTER,), Tone.ALERT
    )
    question = _("Run it once, or call the floor") if refused else _("The floor has to decide this one")
    if now.result.verdict is Verdict.NEEDS_INFORMATION:
        call = Choice("give-stakes", _("Give the stakes"), Request(Command.SET_UP), (ENTER,), Tone.PRIMARY)
        question = _("The stakes are needed")
    hint = _stub_rule(now) or _("If something was entered wrongly, tap it to change it.")
    return Prompt(question, hint, rows=((_once(now), call),))


def ask_floor(now: Evaluation) -> Prompt:
    approve = Request(Command.APPROVE, False) if now.may_be_approved else None
    first_board = Request(Command.APPROVE, True) if now.result and now.slots and now.boards > 1 else None
    refused = now.result is not None and now.result.verdict is Verdict.REFUSED
    slot = next_empty(now.draft, now.slots)
    rulings = (
        Choice("approve", _("Override") if refused else _("Approve"), approve, ("a",), Tone.ALERT),
        Choice("first-board", _("First board only"), first_board, ("f",)),
        _once(now),
    )
    later: ChoiceRow = (
        Choice("floor-cards", _("Enter the cards dealt"), partial(point_at, slot=slot) if slot else None, ("c",)),
        Choice("park", _("Park it unpaid"), Request(Command.PARK), ("p",)),
    )
    if now.hand.agreement and now.hand.agreement.no and not now.draft.consent.anyway:
        anyway = partial(consent.dealt_anyway, pots=now.pots)
        later = (Choice("anyway", _("Dealt in spite of the no"), anyway, ("d",)), *later)
    hint = _stub_rule(now) or _("A parked hand waits in the floor view, so that the next one can start.")
    if now.need is not Need.FLOOR and not (now.result and now.result.payable):
        hint = _("Before the floor can approve, go back and finish the questions.")
    aside = () if now.need is Need.FLOOR else (back(),)
    return Prompt(_("What does the floor say?"), hint, rows=(rulings, later), aside=aside)


def _once(now: Evaluation) -> Choice:
    possible = now.pots and now.hand.agreement and len(now.hand.runs) > 1
    return Choice("once", _("Run it once"), partial(consent.run_once, pots=now.pots) if possible else None, ("1",))


def _stub_rule(now: Evaluation) -> str:
    if not now.result or all(reason.code != "short-stub" for reason in now.result.reasons):
        return ""
    rule = now.hand.rules.book[Topic.STUB]
    return f"{rule.text} ({rule.cite})".strip()
