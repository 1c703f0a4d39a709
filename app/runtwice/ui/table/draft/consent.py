"""Who agreed to what. An answer counts only for the pots and the number of runs that were put to the player."""

from collections.abc import Sequence
from dataclasses import replace

from runtwice.core.hand import Agreement
from runtwice.core.result import Pot
from runtwice.core.rule_set import SidePotsAlone
from runtwice.ui.table.draft.model import Answer, Consent, Draft, DraftField, Focus, Stakes
from runtwice.ui.table.draft.money import close


def stakes_of(draft: Draft, pots: Sequence[Pot]) -> Stakes:
    return draft.runs, tuple((pot.amount, pot.seats) for pot in pots)


def standing(draft: Draft, pots: Sequence[Pot]) -> Consent:
    stakes = stakes_of(draft, pots)
    return draft.consent if draft.consent.stakes == stakes else Consent(stakes)


def pot_on_offer(draft: Draft, pots: Sequence[Pot]) -> Pot | None:
    """The first pot that could still be run again: after a no, a side pot that the refuser is not in."""
    consent = standing(draft, pots)
    if consent.once or consent.anyway:
        return None
    refusing = {answer.seat for answer in consent.answers if not answer.yes}
    contested = [pot for pot in pots if pot.contested]
    if draft.setup.hand.rules.side_pots_alone is SidePotsAlone.REFUSE:
        contested = contested[:1]
    return next((pot for pot in contested if pot.number >= consent.from_pot and refusing.isdisjoint(pot.seats)), None)


def first_pot_asked(draft: Draft, pots: Sequence[Pot]) -> int:
    """With nothing left to offer, the record keeps the question that was refused."""
    if offer := pot_on_offer(draft, pots):
        return offer.number
    return max((answer.from_pot for answer in standing(draft, pots).answers if not answer.yes), default=1)


def agreement_of(draft: Draft, pots: Sequence[Pot]) -> tuple[Agreement | None, int]:
    """What the record keeps, and how many boards are to be dealt."""
    if draft.double_board:
        return None, 2
    consent, first = standing(draft, pots), first_pot_asked(draft, pots)
    no = tuple(sorted({answer.seat for answer in consent.answers if not answer.yes}))
    if draft.runs == 1 or (consent.once and not no):
        return None, 1
    yes = tuple(sorted(each.seat for each in consent.answers if each.from_pot == first and each.seat not in no))
    covered = tuple(pot.number for pot in pots if pot.contested and pot.number >= first) if first > 1 else None
    stopped = no and not consent.anyway and not pot_on_offer(draft, pots)
    return Agreement(draft.runs, yes, no, covered), 1 if stopped else draft.runs


def answer(draft: Draft, pots: Sequence[Pot], seat: int, yes: bool) -> Draft:
    given, consent = Answer(seat, yes, first_pot_asked(draft, pots)), standing(draft, pots)
    others = [each for each in consent.answers if (each.seat, each.from_pot) != (seat, given.from_pot)]
    return replace(close(draft), consent=replace(consent, answers=(*others, given)), answered=True)


def offer_from(draft: Draft, pots: Sequence[Pot], number: int) -> Draft:
    return replace(close(draft), consent=replace(standing(draft, pots), from_pot=number))


def run_once(draft: Draft, pots: Sequence[Pot]) -> Draft:
    return replace(close(draft), consent=replace(standing(draft, pots), once=True, anyway=False))


def dealt_anyway(draft: Draft, pots: Sequence[Pot]) -> Draft:
    """So that boards which should not have been dealt can be entered, and parked for the floor."""
    consent = replace(standing(draft, pots), once=False, anyway=True)
    return replace(close(draft), consent=consent, focus=Focus(DraftField.FLOOR))


def ask_again(draft: Draft) -> Draft:
    return replace(close(draft), consent=Consent())
