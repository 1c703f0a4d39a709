"""The questions for the floor: a refusal, a hold, and something that went wrong in the deal."""

from dataclasses import replace
from functools import partial

from runtwice.books.holding import left_of_each
from runtwice.core.games import Split
from runtwice.core.incidents import Decision, Incident, IncidentKind
from runtwice.core.language import _, sentence
from runtwice.core.pots import pot_name
from runtwice.core.result import Verdict
from runtwice.output.terms import dotted, run_name, street_name
from runtwice.output.text import Tone
from runtwice.ui.table.draft import floor
from runtwice.ui.table.draft.count import count_again, go_on_counting
from runtwice.ui.table.draft.evaluation import Evaluation, Need
from runtwice.ui.table.draft.model import Draft, DraftField, answer_with, open_field
from runtwice.ui.table.draft.showdown import next_empty, point_at
from runtwice.ui.table.steps.agreement import offer_to_run_once
from runtwice.ui.table.steps.prompt import (
    ENTER,
    Choice,
    ChoiceRow,
    Command,
    Prompt,
    Request,
    back,
    in_rows,
    park,
    seat_key,
)


def ask_after_refusal(now: Evaluation) -> Prompt:
    """Offers to run it once or to call the floor, when the verdict stops the hand."""
    assert now.result
    refused = now.result.verdict is Verdict.REFUSED
    call = _call_floor("!" if refused else ENTER)
    question = _("Run it once, or call the floor") if refused else _("The floor has to decide this one")
    hint = _("If something was entered wrongly, tap it to change it.")
    return Prompt(question, hint, rows=((offer_to_run_once(now), call),))


def ask_floor(now: Evaluation) -> Prompt:
    if not now.draft.stacks:
        done = Choice("call-over", _("The call is over"), Request(Command.ABANDON), (ENTER,), Tone.PRIMARY)
        return Prompt(_("Waiting for the floor"), _("If it is about a hand, tap its seats."), rows=((done,),))
    approve = Request(Command.APPROVE, False) if now.may_be_approved else None
    # On a double board that is run again, "First board only" would leave out the second board too.
    board_by_board = now.hand.layout.split is Split.EACH_BOARD and not (now.hand.several_boards and now.repeats > 1)
    has_later_boards = now.result and now.slots and now.boards > 1 and board_by_board
    first_board = Request(Command.APPROVE, True) if has_later_boards else None
    refused = now.result is not None and now.result.verdict is Verdict.REFUSED
    slot = next_empty(now.draft, now.slots)
    rulings = (
        Choice("approve", _("Override") if refused else _("Approve"), approve, ("a",), Tone.ALERT),
        Choice("first-board", _("First board only"), first_board, ("f",)),
        offer_to_run_once(now),
    )
    later: ChoiceRow = (
        Choice("floor-cards", _("Enter the cards dealt"), partial(point_at, slot=slot) if slot else None, ("c",)),
        offer_to_hold(now),
        park(),
    )
    if now.draft.kept.binding and now.hand.agreement and now.repeats == 1:
        later = (Choice("anyway", _("Dealt in spite of the no"), _dealt_anyway, ("d",)), *later)
    hint = _("A parked hand waits in the floor view, so that the next one can start.")
    if now.need is not Need.FLOOR and not (now.result and now.result.payable):
        hint = _("Before the floor can approve, go back and finish the questions.")
    aside = () if now.need is Need.FLOOR else (back(),)
    return Prompt(_("What does the floor say?"), hint, rows=(rulings, later), aside=aside)


def _dealt_anyway(draft: Draft) -> Draft:
    """Lets boards that were dealt in spite of a no be entered. Only the floor can have them paid."""
    return replace(open_field(draft, DraftField.FLOOR), dealt_anyway=True)


def offer_to_hold(now: Evaluation) -> Choice:
    """The choice that lets the floor hold chips. It leads to the count first, if there is none."""

    def begin(draft: Draft) -> Draft:
        draft = answer_with(draft, holding=True)
        return draft if now.hand.counted else go_on_counting(draft)

    offered = now.draft.kept.held or (now.result and now.pots and not now.hand.fouled)
    return Choice("hold", _("Hold chips"), begin if offered else None, ("h",), chosen=bool(now.draft.kept.held))


def ask_what_to_hold(now: Evaluation) -> Prompt:
    choices = _ways_to_hold(now)
    if held := floor.total_held(now.draft.kept.held):
        put_back = Request(Command.PUT_BACK)
        choices.append(Choice("put-back", _("Put it back"), put_back, ("b",), detail=now.hand.money(held)))
    leave = replace(back(), action=partial(answer_with, holding=False))
    if now.hand.counted:
        question, hint = _("What does the floor hold?"), _("A supervisor signs for it, and takes the chips.")
    else:
        question, hint = _("Count the pot first"), _("The floor can hold only what has been counted.")
    return Prompt(question, hint, rows=in_rows(choices, most=4), aside=(leave,))


def _ways_to_hold(now: Evaluation) -> list[Choice]:
    if not now.hand.counted:
        return [Choice("count-first", _("Count"), go_on_counting, (ENTER,), Tone.PRIMARY)]
    pots, held = now.result.pots if now.result else (), now.draft.kept.held
    free = max(0, sum(pot.amount for pot in pots) - floor.total_held(held))

    def hold(name: str, label: str, pot: int | None, key: str, left: int) -> Choice:
        return Choice(name, label, Request(Command.HOLD, pot) if left else None, (key,), detail=now.hand.money(left))

    each_pot = [
        hold(f"hold-pot-{pot}", sentence(pot_name(pot, len(pots))), pot, str(pot), left)
        for pot, left in left_of_each(pots, held, free).items()
    ]
    return [
        hold("hold-all", _("All the rest") if held else _("Everything"), None, "a", free),
        *(each_pot if len(pots) > 1 else []),
        Choice("hold-amount", _("An amount"), Request(Command.HOLD_AMOUNT) if free else None, ("n",)),
    ]


def ask_what_happened(now: Evaluation) -> Prompt:
    choices = [
        Choice(kind, kind.label(), partial(floor.report, hand=now.hand, kind=kind), (seat_key(number),), Tone.ASKING)
        for number, kind in enumerate(IncidentKind, 1)
    ]
    hint = _("Stop dealing, and leave the cards as they are.")
    return Prompt(_("What went wrong?"), hint, in_rows(choices), (back(),))


def ask_where(now: Evaluation) -> Prompt:
    choices = [
        Choice(
            f"on-{run}-{street}",
            dotted(run_name(now.hand, run) if now.boards > 1 else "", street_name(street)),
            partial(floor.change_incident, run=run, street=street),
            (str(number),) if number < 10 else (),
            Tone.ASKING,
        )
        for number, (run, street) in enumerate(floor.places(now.hand), 1)
    ]
    return Prompt(_("What were you dealing?"), rows=in_rows(choices, 3), aside=(_retract(),))


def ask_about_remedy(now: Evaluation, incident: Incident) -> Prompt:
    """Asks what comes after an incident. The remedy's steps are in the list beside it."""
    call = _call_floor(ENTER)
    details = Choice("details", _("Add the card or a note"), Request(Command.INCIDENT), ("n",))
    aside = (details,) if incident.ruling else (details, _retract())
    if _needs_the_floor(now, incident):
        return Prompt(_("Call the floor before you go on"), _("The list has the room's remedy."), ((call,),), aside)
    return Prompt(_("Follow the steps in the list"), rows=((_deal_on(), call),), aside=aside)


def ask_for_ruling(now: Evaluation, incident: Incident) -> Prompt:
    def rule(decision: Decision, key: str) -> Choice:
        possible = incident.allows(decision, has_later_runs=now.repeats > 1 and not now.hand.several_boards)
        return Choice(decision, decision.label(), Request(Command.RULE, decision) if possible else None, (key,))

    rows = (
        (rule(Decision.STANDS, "s"), rule(Decision.STREET_AGAIN, "d"), rule(Decision.BOARD_AGAIN, "b")),
        (rule(Decision.FIRST_BOARD, "f"), rule(Decision.FOULED_DECK, "v"), park()),
    )
    aside = (back(),) if _needs_the_floor(now, incident) else (_deal_on(),)
    return Prompt(_("What does the floor rule?"), _("A supervisor signs for it."), rows, aside)


def ask_for_the_bets(now: Evaluation) -> Prompt:
    """Asks what each seat is to get back, after a fouled deck."""
    count = Choice("count-bets", _("Enter what each seat put in"), count_again, (ENTER,), Tone.PRIMARY)
    hint = _("Give each seat's total for the whole hand, folded seats too, with nothing left in the middle.")
    return Prompt(_("Every bet goes back"), hint, rows=((count, park()),))


def _needs_the_floor(now: Evaluation, incident: Incident) -> bool:
    return bool(now.hand.table_rules.remedy(incident.kind, incident.street).floor or incident.ruling) or now.hand.fouled


def _call_floor(key: str) -> Choice:
    return Choice("ask-floor", _("Call floor"), Request(Command.CALL_FLOOR), (key,), Tone.ALERT)


def _deal_on() -> Choice:
    return Choice("deal-on", _("Done, deal on"), floor.deal_on, (ENTER,), Tone.PRIMARY)


def _retract() -> Choice:
    return Choice("retract", _("Back"), floor.retract, ("Escape",))
