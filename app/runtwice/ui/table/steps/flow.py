"""Which question is on the screen: the one that the dealer opened, else the one that the hand needs next."""

from runtwice.ui.table.draft.model import Field, Focus
from runtwice.ui.table.draft.reckoning import Need, Reckoning
from runtwice.ui.table.steps import agreement, amounts, facts, showdown
from runtwice.ui.table.steps.prompt import Prompt


def prompt_for(now: Reckoning) -> Prompt:
    if now.draft.focus and (opened := _opened(now, now.draft.focus)):
        return opened
    return showdown.ask_card(now, now.cursor) if now.cursor else needed(now)


def _opened(now: Reckoning, focus: Focus) -> Prompt | None:
    match focus.field:
        case Field.SEAT:
            return amounts.ask_seat(now, focus.number)
        case Field.DEAD:
            return amounts.ask_dead(now, focus.number)
        case Field.MIDDLE:
            return amounts.ask_middle(now, focus.number)
        case Field.RAKE:
            return amounts.ask_rake(now)
        case Field.JACKPOT | Field.TIME:
            return amounts.ask_fee(now, focus.field)
        case Field.STREET:
            return facts.ask_street(now)
        case Field.RUNS:
            return facts.ask_runs(now)
        case Field.DEALT_IN:
            return facts.ask_dealt_in(now)
        case Field.BUTTON:
            return showdown.ask_button(now)
        case Field.FLOOR:
            return agreement.ask_floor(now)
        case Field.MORE:
            return facts.ask_more(now)
        case Field.ANSWER:
            return None  # it only points the keys at another seat


def needed(now: Reckoning) -> Prompt:
    match now.need:
        case Need.STATUS:
            return amounts.ask_seat(now, now.draft.unasked[0])
        case Need.SEATS:
            return facts.ask_seats(now)
        case Need.MIDDLE:
            return amounts.ask_middle(now, 0)
        case Need.REACH:
            return facts.ask_reach(now)
        case Need.MENDING:
            return facts.ask_mending(now)
        case Need.DEALT_IN:
            return facts.ask_dealt_in(now)
        case Need.CONSENT:
            return agreement.ask_consent(now)
        case Need.RAKE:
            return amounts.ask_rake(now)
        case Need.WAY_OUT | Need.FLOOR:
            return agreement.ask_floor(now) if now.draft.called else agreement.ask_way_out(now)
        case Need.CARDS:
            return showdown.ask_card(now, next(slot for slot in now.slots if slot not in now.cards))
        case Need.WINNER:
            assert now.question
            return showdown.ask_winner(now, now.question)
        case Need.BUTTON:
            return showdown.ask_button(now)
        case Need.RECORDING:
            return showdown.ask_to_push(now)
