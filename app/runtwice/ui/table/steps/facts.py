"""The questions that only some hands need: the runs, the size of the pot, the stakes and the rest."""

from dataclasses import replace
from functools import partial

from runtwice.core.hand import Hand
from runtwice.core.language import _, sentence, times
from runtwice.formats.input.table_file import variant_of, with_variant
from runtwice.output.text import Tone
from runtwice.ui.table.draft import consent
from runtwice.ui.table.draft.cards import declare_instead
from runtwice.ui.table.draft.count import go_on_counting
from runtwice.ui.table.draft.editing import answer_with, open_field
from runtwice.ui.table.draft.evaluation import Evaluation, Need
from runtwice.ui.table.draft.model import Draft, DraftField
from runtwice.ui.table.steps.agreement import once
from runtwice.ui.table.steps.prompt import ENTER, Action, Choice, Command, Prompt, Request, back, in_rows, seat_key

MOST_RUNS = 24  # rivers alone, heads-up, with burns


def ask_runs(now: Evaluation) -> Prompt:
    rules = now.hand.table_rules
    most = (rules.double_board_runs if now.hand.double_board else rules.max_runs) or MOST_RUNS

    def run(count: int, key: str) -> Choice:
        action, chosen = partial(consent.set_runs, runs=count), count == now.repeats
        return Choice(f"runs-{key}", sentence(times(count)), action, (key,), Tone.ASKING, chosen)

    choices = [run(count, str(count)) for count in range(1, min(most, 4) + 1)]
    if most > 4:
        choices.append(run(min(max(now.draft.runs, 4) + 1, most), "+"))
    return Prompt(_("How many times do they want to run it?"), rows=(tuple(choices),), aside=(back(),))


def ask_pot_size(now: Evaluation) -> Prompt:
    least = now.hand.money(now.hand.min_pot)
    choices = (
        Choice("big-enough", _("Yes"), partial(answer_with, big_enough=True), ("y",), Tone.GOOD),
        replace(once(now), label=_("No, so run it once"), keys=("n", "1"), tone=Tone.BAD),
        Choice("count-it", _("Count it"), go_on_counting, ("m",)),
    )
    question = _("Is there {least} or more in all the pots?").format(least=least)
    return Prompt(question, _("Your eye is enough."), rows=(choices,))


def ask_stakes(now: Evaluation) -> Prompt:
    give = Choice("give-stakes", _("Give the stakes"), Request(Command.SET_UP), (ENTER,), Tone.PRIMARY)
    return Prompt(_("The stakes are needed"), _("The room's rule depends on them."), rows=((once(now), give),))


def ask_dealt_in(now: Evaluation) -> Prompt:
    choices = [
        Choice(
            f"dealt-{count}",
            str(count),
            partial(answer_with, dealt_in=count),
            (seat_key(count),),
            Tone.ASKING,
            chosen=count == now.draft.dealt_in,
        )
        for count in range(max(2, len(now.hand.seats)), now.draft.setup.seats + 1)
    ]
    return Prompt(
        _("How many players were dealt in?"),
        _("It decides the cap on the rake.")
        if now.need is Need.SHORT_HANDED
        else _("It decides whether the stub has enough cards."),
        rows=in_rows(choices),
        aside=(back(),) if now.draft.focus else (),
        missing=_("Say how many were dealt in: the stub may be short."),
    )


def ask_about_game(table: Hand) -> Prompt:
    """The game was changed in mid-hand, perhaps because the change had been forgotten."""

    def this_hand_too(draft: Draft) -> Draft:
        return replace(draft, setup=with_variant(draft.setup, variant_of(table)))

    choices = (
        Choice("this-hand", _("Yes, this hand too"), this_hand_too, ("y",), Tone.ASKING),
        Choice("next-hand", _("No, from the next hand"), Request(Command.KEEP), ("n", "Escape"), Tone.ASKING),
    )
    return Prompt(_("Is this hand {game}?").format(game=table.game_label), rows=(choices,), insists=True)


def ask_more(now: Evaluation) -> Prompt:
    draft = now.draft

    def of_hand(name: str, label: str, action: Action | None, key: str, chosen: object = False) -> Choice:
        return Choice(name, label, action if draft.begun else None, (key,), chosen=bool(chosen))

    pending = partial(answer_with, action_pending=not draft.action_pending)
    checking = partial(answer_with, check_down=not draft.check_down)
    abandon = Request(Command.ABANDON) if draft.begun and not (draft.putting_right or draft.kept.held) else None
    rows = (
        (
            of_hand("action-pending", _("Still to act"), pending, "a", draft.action_pending),
            of_hand("check-down", _("Agreed to check down"), checking, "c", draft.check_down),
            of_hand("ask-again", _("Ask everyone again"), consent.ask_again if draft.consent.answers else None, "y"),
        ),
        (
            of_hand(
                "open-dealt-in",
                _("Players dealt in"),
                partial(open_field, field=DraftField.DEALT_IN),
                "d",
                draft.dealt_in,
            ),
            of_hand("open-button", _("Button"), partial(open_field, field=DraftField.BUTTON), "b", draft.button),
            Choice("note", _("Note"), Request(Command.NOTE), ("n",), chosen=bool(draft.note)),
        ),
        (
            Choice("floor-view", _("Floor view"), Request(Command.FLOOR_VIEW), ("f",)),
            Choice("set-up", _("Table set-up"), Request(Command.SET_UP), ("u",)),
            Choice("abandon", _("Abandon hand"), abandon, ("x",), Tone.BAD),
        ),
    )
    return Prompt(_("More"), rows=rows, aside=(back(),))


def ask_fix(now: Evaluation) -> Prompt:
    assert now.problem
    action: Action
    match now.problem.code:
        case "deduction-too-large":
            label, action = (
                _("Clear the deductions"),
                partial(replace, rake=None, drop_seen=0, jackpot=None, run_fee=None, time=0),
            )
        case "ranking-conflict":
            label, action = _("Tap the winners again"), declare_instead
        case "unmatched-bet":
            seat = now.hand.yet_to_call[0]
            label, action = (
                _("Change seat {seat}").format(seat=seat),
                partial(open_field, field=DraftField.SEAT, number=seat),
            )
        case "over-held":
            label, action = _("Have the floor change the hold"), partial(answer_with, holding=True)
        case "bad-card":
            label, action = _("Enter the cards again"), partial(answer_with, cards=())
        case _:
            label, action = _("Count again"), go_on_counting
    fix = Choice("fix", label, action, (ENTER,), Tone.PRIMARY)
    return Prompt(_("Something doesn't add up"), now.problem.message, rows=((fix,),))
