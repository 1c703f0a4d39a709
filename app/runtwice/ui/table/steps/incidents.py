"""Something went wrong: what happened and where, the room's remedy, and the floor's ruling."""

from functools import partial

from runtwice.core.incidents import Decision, Incident, IncidentKind
from runtwice.core.language import _
from runtwice.output.terms import dotted, run_name, street_name
from runtwice.output.text import Tone
from runtwice.ui.table.draft import incidents
from runtwice.ui.table.draft.count import count_again
from runtwice.ui.table.draft.evaluation import Evaluation
from runtwice.ui.table.steps.prompt import ENTER, Choice, Command, Prompt, Request, back, in_rows, park, seat_key


def ask_what_happened(now: Evaluation) -> Prompt:
    choices = [
        Choice(
            kind, kind.label(), partial(incidents.report, hand=now.hand, kind=kind), (seat_key(number),), Tone.ASKING
        )
        for number, kind in enumerate(IncidentKind, 1)
    ]
    return Prompt(
        _("What went wrong?"), _("Stop dealing, and leave the cards as they are."), in_rows(choices), (back(),)
    )


def ask_where(now: Evaluation) -> Prompt:
    choices = [
        Choice(
            f"on-{run}-{street}",
            dotted(run_name(now.hand, run) if now.boards > 1 else "", street_name(street)),
            partial(incidents.change_last, run=run, street=street),
            (str(number),) if number < 10 else (),
            Tone.ASKING,
        )
        for number, (run, street) in enumerate(incidents.places(now.hand), 1)
    ]
    return Prompt(_("What were you dealing?"), rows=in_rows(choices, 3), aside=(_retract(),))


def ask_about_remedy(now: Evaluation, incident: Incident) -> Prompt:
    """The steps themselves are in the list."""
    call = Choice("ask-floor", _("Call floor"), Request(Command.CALL_FLOOR), (ENTER,), Tone.ALERT)
    details = Choice("details", _("Add the card or a note"), Request(Command.INCIDENT), ("n",))
    aside = (details,) if incident.ruling else (details, _retract())
    if _needs_the_floor(now, incident):
        return Prompt(_("Call the floor before you go on"), _("The list has the room's remedy."), ((call,),), aside)
    return Prompt(_("Follow the steps in the list"), rows=((_deal_on(), call),), aside=aside)


def ask_for_ruling(now: Evaluation, incident: Incident) -> Prompt:
    def rule(decision: Decision, key: str) -> Choice:
        possible = incident.allows(decision, has_later_runs=now.repeats > 1 and not now.hand.double_board)
        return Choice(decision, decision.label(), Request(Command.RULE, decision) if possible else None, (key,))

    rows = (
        (
            rule(Decision.STANDS, "s"),
            rule(Decision.STREET_AGAIN, "d"),
            rule(Decision.BOARD_AGAIN, "b"),
        ),
        (
            rule(Decision.FIRST_BOARD, "f"),
            rule(Decision.FOULED_DECK, "v"),
            park(),
        ),
    )
    aside = (back(),) if _needs_the_floor(now, incident) else (_deal_on(),)
    return Prompt(_("What does the floor rule?"), _("A supervisor signs for it, here or at the podium."), rows, aside)


def ask_for_the_bets(now: Evaluation) -> Prompt:
    """The deck was fouled, and it is not known what each seat is to get back."""
    count = Choice("count-bets", _("Enter what each seat put in"), count_again, (ENTER,), Tone.PRIMARY)
    hint = _("Give each seat's total for the whole hand, folded seats too, with nothing left in the middle.")
    return Prompt(_("Every bet goes back"), hint, rows=((count, park()),))


def _needs_the_floor(now: Evaluation, incident: Incident) -> bool:
    return bool(now.hand.table_rules.remedy(incident.kind, incident.street).floor or incident.ruling) or now.hand.fouled


def _deal_on() -> Choice:
    return Choice("deal-on", _("Done, deal on"), incidents.deal_on, (ENTER,), Tone.PRIMARY)


def _retract() -> Choice:
    return Choice("retract", _("Back"), incidents.retract, ("Escape",))
