"""The floor holds chips before they are pushed."""

from dataclasses import replace
from functools import partial

from runtwice.books.holding import left_of_each
from runtwice.core.language import _, sentence
from runtwice.core.pots import pot_name
from runtwice.output.text import Tone
from runtwice.ui.table.draft.count import go_on_counting
from runtwice.ui.table.draft.editing import answer_with
from runtwice.ui.table.draft.evaluation import Evaluation
from runtwice.ui.table.draft.held import total_held
from runtwice.ui.table.draft.model import Draft
from runtwice.ui.table.steps.prompt import ENTER, Choice, Command, Prompt, Request, back, in_rows


def offer_to_hold(now: Evaluation) -> Choice:
    """It leads to the count first, if there is none."""

    def begin(draft: Draft) -> Draft:
        draft = answer_with(draft, holding=True)
        return draft if now.hand.counted else go_on_counting(draft)

    offered = now.draft.kept.held or (now.result and now.pots and not now.hand.fouled)
    return Choice("hold", _("Hold chips"), begin if offered else None, ("h",), chosen=bool(now.draft.kept.held))


def ask_what_to_hold(now: Evaluation) -> Prompt:
    money, held = now.hand.money, now.draft.kept.held
    put_back = [Choice("put-back", _("Put it back"), Request(Command.PUT_BACK), ("b",), detail=money(total_held(held)))]
    choices = [*_ways_to_hold(now), *(put_back if held else [])]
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
    free = max(0, sum(pot.amount for pot in pots) - total_held(held))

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
