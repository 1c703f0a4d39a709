"""What stops a hand for the floor: chips that are held before the push, and incidents in the deal."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from runtwice.books.custody import HeldChips, by_seat
from runtwice.core.games import Split, Street
from runtwice.core.hand import Hand
from runtwice.core.incidents import Decision, Incident, IncidentKind, IncidentRuling
from runtwice.core.language import _
from runtwice.core.money import Cents
from runtwice.core.problems import Problem
from runtwice.core.result import Pot, Result
from runtwice.features.hands.players import held_with_seats
from runtwice.ui.felt.model import Slot, street_of
from runtwice.ui.table.draft.model import Draft, DraftField, answer_with, open_field

_ON_NO_BOARD = (IncidentKind.CHANGED_MIND, IncidentKind.FOULED_DECK)


def total_held(held: Sequence[HeldChips]) -> Cents:
    return sum(each.amount for each in held)


def hold_problem(hand: Hand, paid: Result, held: Sequence[HeldChips]) -> Problem | None:
    """What is wrong if the hand has changed since the floor took its chips, so that the hold no longer fits."""
    amount, pots = hand.money(total_held(held)), sum(pot.amount for pot in paid.pots)
    if not hand.counted:
        return Problem("count-needed", _("The floor holds {held}, so the hand needs its count.").format(held=amount))
    if total_held(held) > pots:
        words = _("The floor holds {held}, but the pots now come to {pots}. Check the count and the rake.")
        return Problem("over-held", words.format(held=amount, pots=hand.money(pots)))
    return None


def left_to_push(paid: Result, held: Sequence[HeldChips]) -> Result:
    """The result less the held chips. The ledger says whose they are, so the push and the books agree."""
    held = held_with_seats(held, paid)
    from_pots: Counter[tuple[int | None, int | None]] = Counter()
    for each in held:
        from_pots[each.pot, each.seat] += each.amount
    pots = [_less(pot, {seat: from_pots.pop((pot.number, seat), 0) for seat in pot.seats}) for pot in paid.pots]
    # What named no pot, or is more than its seat won of that pot, comes out of the last pots first.
    won = Counter(paid.won)
    rest = {seat: _won(pots, seat) - (won[seat] - amount) for seat, amount in by_seat(held).items() if seat}
    pots = [_less(pot, rest) for pot in reversed(pots)][::-1]
    seats = tuple(replace(each, won=_won(pots, each.seat)) for each in paid.seats)
    return replace(paid, pots=tuple(pots), seats=seats)


def _won(pots: Sequence[Pot], seat: int) -> Cents:
    return sum(pot.won_by(seat) for pot in pots)


def _less(pot: Pot, amounts: dict[int, Cents]) -> Pot:
    """A pot less these seats' amounts, from its last board back. What is taken comes off `amounts` too."""
    awards = []
    for award in reversed(pot.awards):
        taken = min(award.amount, amounts.get(award.seat, 0))
        amounts[award.seat] = amounts.get(award.seat, 0) - taken
        if taken < award.amount:
            awards.append(replace(award, amount=award.amount - taken))
    return replace(pot, amount=sum(each.amount for each in awards), awards=tuple(awards[::-1]))


def places(hand: Hand) -> list[tuple[int, Street]]:
    """Each street that is still to come, on each board."""
    streets = [street for street in Street if street.cards_out > hand.cards_out]
    return [(run, street) for run in range(1, len(hand.runs) + 1) for street in streets]


def report(draft: Draft, hand: Hand, kind: IncidentKind) -> Draft:
    """Adds an incident, and asks where it happened unless there is only one place."""
    draft = answer_with(draft, incidents=(*draft.incidents, Incident(kind)))
    where = [] if kind in _ON_NO_BOARD else places(hand)
    if len(where) == 1:
        return change_incident(draft, run=where[0][0], street=where[0][1])
    return open_field(draft, DraftField.WHERE) if where else draft


def change_incident(draft: Draft, **facts: Any) -> Draft:
    return answer_with(draft, incidents=(*draft.incidents[:-1], replace(draft.incidents[-1], **facts)))


def retract(draft: Draft) -> Draft:
    return answer_with(draft, incidents=draft.incidents[:-1])


def deal_on(draft: Draft) -> Draft:
    return answer_with(draft, dealt_with=len(draft.incidents))


def open_incident(draft: Draft, hand: Hand) -> Incident | None:
    """The last incident, until it is dealt with. It opens again if its ruling's approval is withdrawn."""
    if not draft.incidents:
        return None
    last = draft.incidents[-1]
    rests_on_approval = last.ruling and last.ruling.decision.changes_who_is_paid
    return last if draft.dealt_with < len(draft.incidents) or (rests_on_approval and not hand.floor) else None


def ruled(draft: Draft, decision: Decision, by: str, reason: str) -> Draft:
    """The draft after a ruling. Cards to be dealt again leave the board, with its winners, and go into the ruling."""
    incident = draft.incidents[-1]
    again = decision in (Decision.STREET_AGAIN, Decision.BOARD_AGAIN)
    out = replace(draft.setup.hand, street=draft.street).cards_out

    def goes(slot: Slot) -> bool:
        own = again and slot.run == incident.run and slot.place >= out
        return own and (decision is Decision.BOARD_AGAIN or street_of(slot.place) is incident.street)

    named_on = 1 if draft.layout.split is Split.BEST_HAND else incident.run
    replaced = tuple(card for slot, card in sorted(draft.cards) if goes(slot))
    draft = replace(
        draft,
        cards=tuple((slot, card) for slot, card in draft.cards if not goes(slot)),
        calls=tuple(call for call in draft.calls if not (again and call.run == named_on)),
        lowest_river=None if again else draft.lowest_river,
    )
    return deal_on(change_incident(draft, ruling=IncidentRuling(decision, by, reason, replaced)))
