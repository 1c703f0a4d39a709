"""Which question is on the screen: the one that the dealer opened, else the one that the hand needs next."""

from runtwice.ui.table.draft.evaluation import Evaluation, Need
from runtwice.ui.table.draft.model import DraftField, Focus
from runtwice.ui.table.steps import agreement, amounts, facts, showdown
from runtwice.ui.table.steps.prompt import Prompt


def prompt_for(now: Evaluation) -> Prompt:
    if now.draft.focus and (opened := _opened(now, now.draft.focus)):
        return opened
    return showdown.ask_card(now, now.cursor) if now.cursor else needed(now)


def _opened(now: Evaluation, focus: Focus) -> Prompt | None:
    match focus.field:
        case DraftField.SEAT:
            return amounts.ask_seat(now, focus.number)
        case DraftField.DEAD:
            return amounts.ask_dead(now, focus.number)
        case DraftField.MIDDLE:
            return amounts.ask_middle(now, focus.number)
        case DraftField.RAKE:
            return amounts.ask_rake(now)
        case DraftField.JACKPOT | DraftField.TIME:
            return amounts.ask_fee(now, focus.field)
        case DraftField.STREET:
            return facts.ask_street(now)
        case DraftField.RUNS:
            return facts.ask_runs(now)
        case DraftField.DEALT_IN:
            return facts.ask_dealt_in(now)
        case DraftField.BUTTON:
            return showdown.ask_button(now)
        case DraftField.FLOOR:
            return agreement.ask_floor(now)
        case DraftField.MORE:
            return facts.ask_more(now)
        case DraftField.ANSWER:
            return None  # it only points the keys at another seat


def needed(now: Evaluation) -> Prompt:
    match now.need:
        case Need.STATUS:
            return amounts.ask_seat(now, now.draft.unasked[0])
        case Need.SEATS:
            return facts.ask_seats(now)
        case Need.MIDDLE:
            return amounts.ask_middle(now, 0)
        case Need.REACH:
            return facts.ask_reach(now)
        case Need.FIX:
            return facts.ask_fix(now)
        case Need.DEALT_IN:
            return facts.ask_dealt_in(now)
        case Need.CONSENT:
            return agreement.ask_consent(now)
        case Need.RAKE:
            return amounts.ask_rake(now)
        case Need.REFUSED | Need.FLOOR:
            return agreement.ask_floor(now) if now.draft.called else agreement.ask_after_refusal(now)
        case Need.CARDS:
            return showdown.ask_card(now, next(slot for slot in now.slots if slot not in now.cards))
        case Need.WINNER:
            assert now.question
            return showdown.ask_winner(now, now.question)
        case Need.BUTTON:
            return showdown.ask_button(now)
        case Need.RECORDING:
            return showdown.ask_to_push(now)
