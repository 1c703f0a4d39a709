"""Which question is on the screen: the one that the dealer opened, else the one that the hand needs next."""

from runtwice.ui.table.draft.count import next_to_count
from runtwice.ui.table.draft.evaluation import Evaluation, Need
from runtwice.ui.table.draft.model import DraftField, Focus
from runtwice.ui.table.steps import agreement, amounts, facts, floor, showdown
from runtwice.ui.table.steps.prompt import Prompt


def prompt_for(now: Evaluation) -> Prompt:
    if now.draft.focus and (opened := _opened(now, now.draft.focus)):
        return opened
    if now.draft.holding and now.need not in (Need.SHORT_HANDED, Need.RAKE, Need.HIGH_DROP):  # the drop comes out first
        return floor.ask_what_to_hold(now)
    return showdown.ask_card(now, now.cursor) if now.cursor else needed(now)


def _opened(now: Evaluation, focus: Focus) -> Prompt | None:
    match focus.field:
        case DraftField.SEAT:
            return facts.ask_seat(now, focus.number)
        case DraftField.BET | DraftField.DEAD | DraftField.MIDDLE:
            return amounts.ask_count(now, focus)
        case DraftField.RAKE:
            return amounts.ask_drop(now)
        case DraftField.JACKPOT | DraftField.RUN_FEE | DraftField.TIME:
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
            return floor.ask_for_ruling(now, now.incident) if now.incident else floor.ask_floor(now)
        case DraftField.INCIDENT:
            return floor.ask_what_happened(now)
        case DraftField.WHERE:
            return floor.ask_where(now)
        case DraftField.MORE:
            return facts.ask_more(now)
        case DraftField.SHORT:
            return facts.ask_who_is_short(now)
        case DraftField.ANSWER | DraftField.EACH_BOARD:
            return None  # these only change how the next question is put


def needed(now: Evaluation) -> Prompt:
    match now.need:
        case Need.SEATS:
            return floor.ask_floor(now) if now.draft.kept.called and not now.draft.stacks else facts.ask_seats(now)
        case Need.STREET:
            return facts.ask_street(now)
        case Need.INCIDENT:
            assert now.incident
            return floor.ask_about_remedy(now, now.incident)
        case Need.BETS:
            return floor.ask_for_the_bets(now)
        case Need.FIX:
            return facts.ask_fix(now)
        case Need.STAKES:
            return facts.ask_stakes(now)
        case Need.POT_SIZE:
            return facts.ask_pot_size(now)
        case Need.DEALT_IN | Need.SHORT_HANDED:
            return facts.ask_dealt_in(now)
        case Need.CONSENT:
            return agreement.ask_consent(now)
        case Need.REFUSED | Need.FLOOR:
            return floor.ask_floor(now) if now.draft.kept.called else floor.ask_after_refusal(now)
        case Need.RAKE:
            return amounts.ask_drop(now)
        case Need.HIGH_DROP:
            return amounts.ask_if_drop_is_meant(now)
        case Need.CARDS:
            return showdown.ask_card(now, next(slot for slot in now.slots if slot not in now.cards))
        case Need.LOWEST_RIVER:
            return showdown.ask_lowest_river(now)
        case Need.WINNER:
            assert now.question
            return showdown.ask_winner(now, now.question)
        case Need.COUNT:
            return amounts.ask_count(now, next_to_count(now.draft))
        case Need.BUTTON:
            return showdown.ask_button(now)
        case Need.RECORDING:
            return showdown.ask_to_push(now)
