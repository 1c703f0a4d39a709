"""The questions about how the hand stands: the street, the pots, the runs and the rest."""

from dataclasses import replace
from functools import partial

from runtwice.core.games import Street
from runtwice.core.language import _, sentence, times
from runtwice.core.pots import pot_name
from runtwice.ui.table.draft import money
from runtwice.ui.table.draft.cards import declare_instead
from runtwice.ui.table.draft.consent import ask_again
from runtwice.ui.table.draft.evaluation import Evaluation
from runtwice.ui.table.draft.model import Draft, DraftField
from runtwice.ui.table.steps.prompt import ENTER, Choice, ChoiceRow, Command, Prompt, Request, back, in_rows, seat_key
from runtwice.wording.terms import street_name
from runtwice.wording.tone import Tone

MOST_RUNS = 24  # rivers alone, heads-up, with burns


def ask_seats(now: Evaluation) -> Prompt:
    """The street is asked last, so that choosing it also says that every seat is in."""
    if ready := bool(now.pots):
        question, hint = _("Tap the next seat, or the street"), _("The street is the last one dealt before the all-in.")
        missing = _("Add any other seat, then give the street.")
    elif len(now.hand.live) > 1:
        question, hint = _("There is no pot yet"), _("Tap a seat to enter its bet, or enter the pot in the middle.")
        missing = _("Enter the bets, or the pot in the middle.")
    else:
        question = _("Tap the next seat in the hand") if now.hand.seats else _("Tap a seat that is in the hand")
        hint, missing = _("Or type its number."), _("Enter each seat that is in the hand.")
    middle = Choice(
        "add-middle",
        _("Pot in the middle"),
        partial(money.open_field, field=DraftField.MIDDLE),
        ("m",),
        chosen=bool(now.hand.middle),
        detail=now.hand.money(sum(now.draft.middle)) if now.hand.middle else "",
    )
    return Prompt(
        question, hint, rows=(_streets(now.draft, ready), (middle, _double(now.draft, ready))), missing=missing
    )


def ask_street(now: Evaluation) -> Prompt:
    rows = _streets(now.draft, True), (_double(now.draft, True),)
    return Prompt(_("On which street did the betting close?"), rows=rows, aside=(back(),))


def _streets(draft: Draft, ready: bool) -> ChoiceRow:
    return tuple(
        Choice(
            str(street),
            street_name(street),
            partial(money.answer_with, street=street, double_board=False) if ready else None,
            (key,),
            Tone.ASKING,
            chosen=draft.street is street,
        )
        for street, key in zip(Street, "pftv", strict=True)
    )


def _double(draft: Draft, ready: bool) -> Choice:
    action = partial(money.answer_with, street=None, double_board=True) if ready else None
    return Choice("double-board", _("Double-board bomb pot"), action, ("b",), chosen=draft.double_board)


def ask_reach(now: Evaluation) -> Prompt:
    seat, middle = now.unplaced[0], now.draft.middle

    def up_to(pots: int) -> Choice:
        if pots == len(middle):
            label = _("All of it")
        else:
            label = _("Main pot only") if pots == 1 else _("Up to {pot}").format(pot=pot_name(pots, len(middle)))
        action = partial(money.set_reach, seat=seat, pots=pots)
        keys = (str(pots), "a") if pots == len(middle) else (str(pots),)
        return Choice(f"reach-{pots}", label, action, keys, Tone.ASKING, detail=now.hand.money(sum(middle[:pots])))

    split = Choice(
        "split-middle", _("Less: count the pots apart"), partial(money.open_field, field=DraftField.MIDDLE), ("m",)
    )
    return Prompt(
        _("How much of the middle can seat {seat} win?").format(seat=seat),
        _("It is all-in with nothing in front."),
        rows=(*in_rows([up_to(pots) for pots in range(1, len(middle) + 1)], 3), (split,)),
        seats=(seat,),
        missing=_("Say which pots in the middle seat {seat} is in.").format(seat=seat),
    )


def ask_runs(now: Evaluation) -> Prompt:
    def run(count: int, key: str, label: str = "") -> Choice:
        def action(draft: Draft) -> Draft:
            return money.answer_with(ask_again(draft) if draft.consent.once else draft, runs=count)

        chosen = not label and count == len(now.hand.runs)
        return Choice(f"runs-{key}", label or sentence(times(count)), action, (key,), Tone.ASKING, chosen)

    choices = [run(count, str(count)) for count in range(1, 5)]
    more = min(max(now.draft.runs, 4) + 1, MOST_RUNS)
    choices.append(run(more, "+", sentence(times(more))))
    return Prompt(_("How many times do they want to run it?"), rows=(tuple(choices),), aside=(back(),))


def ask_dealt_in(now: Evaluation) -> Prompt:
    choices = [
        Choice(
            f"dealt-{count}",
            str(count),
            partial(money.answer_with, dealt_in=count),
            (seat_key(count),),
            Tone.ASKING,
            chosen=count == now.draft.dealt_in,
        )
        for count in range(max(2, len(now.hand.seats)), now.draft.setup.seats + 1)
    ]
    return Prompt(
        _("How many players were dealt in?"),
        _("It decides whether the stub has enough cards."),
        rows=in_rows(choices),
        aside=(back(),) if now.draft.focus else (),
        missing=_("Say how many were dealt in: the stub may be short."),
    )


def ask_more(now: Evaluation) -> Prompt:
    draft = now.draft

    def opens(field: DraftField, label: str, key: str, chosen: object) -> Choice:
        return Choice(f"open-{field}", label, partial(money.open_field, field=field), (key,), chosen=bool(chosen))

    pending = partial(money.answer_with, action_pending=not draft.action_pending)
    checking = partial(money.answer_with, check_down=not draft.check_down)
    rows = (
        (
            Choice("action-pending", _("Still to act"), pending, ("a",), chosen=draft.action_pending),
            Choice("check-down", _("Agreed to check down"), checking, ("c",), chosen=draft.check_down),
            Choice("ask-again", _("Ask everyone again"), ask_again if draft.consent.stakes else None, ("y",)),
        ),
        (
            opens(DraftField.DEALT_IN, _("Players dealt in"), "d", draft.dealt_in),
            opens(DraftField.BUTTON, _("Button"), "b", draft.button),
            Choice("note", _("Note"), Request(Command.NOTE), ("n",), chosen=bool(draft.note)),
        ),
        (
            Choice("floor-view", _("Floor view"), Request(Command.FLOOR_VIEW), ("f",)),
            Choice("set-up", _("Table set-up"), Request(Command.SET_UP), ("u",)),
            Choice(
                "abandon", _("Abandon hand"), Request(Command.ABANDON) if draft.begun else None, ("Delete",), Tone.BAD
            ),
        ),
    )
    return Prompt(_("More"), rows=rows, aside=(back(),))


def ask_fix(now: Evaluation) -> Prompt:
    assert now.problem
    match now.problem.code:
        case "deduction-too-large":
            clear = partial(replace, rake=None, rake_seen=0, jackpot=0, time=0)
            fix = Choice("fix", _("Clear the deductions"), clear, (ENTER,), Tone.PRIMARY)
        case "ranking-conflict":
            fix = Choice("fix", _("Tap the winners again"), declare_instead, (ENTER,), Tone.PRIMARY)
        case "unmatched-bet":
            seat = now.hand.yet_to_call[0]
            label = _("Change seat {seat}").format(seat=seat)
            fix = Choice("fix", label, partial(money.open_seat, number=seat), (ENTER,), Tone.PRIMARY)
        case _:
            fix = Choice("fix", _("Change the middle"), partial(money.open_field, field=DraftField.MIDDLE), (ENTER,))
    return Prompt(_("Something doesn't add up"), now.problem.message, rows=((fix,),))
