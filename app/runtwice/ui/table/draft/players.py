"""Who is in the hand, in the order of their stacks, and who agreed to what."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from runtwice.core.games import Layout, Street
from runtwice.core.hand import Agreement
from runtwice.core.result import AnyPot
from runtwice.core.rule_set import SidePotsAlone
from runtwice.ui.table.draft.model import (
    Answer,
    ChipCount,
    Consent,
    Draft,
    DraftField,
    SeatGroups,
    answer_with,
    close,
    open_field,
)


def tap_seat(draft: Draft, seat: int) -> Draft:
    """Adds a seat as the biggest stack so far, or opens one that is in the hand already."""
    if seat in draft.live:
        return open_field(draft, DraftField.SEAT, seat)
    return _reseated(draft, (*draft.stacks, (seat,)))


def same_as_before(draft: Draft, seat: int) -> Draft:
    """Joins a seat to the stack before it, or parts the two again."""
    place = next(place for place, equal in enumerate(draft.stacks) if seat in equal)
    before, own, after = draft.stacks[:place], draft.stacks[place], draft.stacks[place + 1 :]
    if at := own.index(seat):
        return answer_with(draft, stacks=(*before, own[:at], own[at:], *after))
    return answer_with(draft, stacks=(*before[:-1], before[-1] + own, *after))


def make_shorter(draft: Draft, seat: int) -> Draft:
    """Moves a seat that was tapped out of turn ahead of the stack before it."""
    place = next(place for place, equal in enumerate(draft.stacks) if seat in equal)
    rest = _without(draft.stacks, seat)
    place = place if len(draft.stacks[place]) > 1 else place - 1
    return answer_with(draft, stacks=(*rest[:place], (seat,), *rest[place:]))


def set_all_in(draft: Draft, seat: int, all_in: bool) -> Draft:
    """Where nobody need be all-in, the short seats are named from the shortest, so each goes after the last."""
    if draft.one_pot and all_in and not draft.all_in.get(seat):
        rest = _without(draft.stacks, seat)
        short = sum(draft.all_in.get(equal[0], False) for equal in rest)
        ordered = sorted(rest, key=lambda equal: not draft.all_in.get(equal[0]))
        draft = replace(draft, stacks=(*ordered[:short], (seat,), *ordered[short:]))
    return answer_with(draft, all_in=draft.all_in | {seat: all_in})


def close_betting(draft: Draft, street: Street | None, bomb_pot: Layout | None) -> Draft:
    """Sets the street and the boards. Several boards that are played to the river need no all-in."""
    draft = answer_with(draft, street=street, bomb_pot=bomb_pot)
    return replace(draft, one_pot=draft.layout.boards > 1 and street in (None, Street.RIVER))


def remove_seat(draft: Draft, seat: int) -> Draft:
    draft = _reseated(draft, _without(draft.stacks, seat))
    if count := draft.counting:
        bets, dead = ({each: cents for each, cents in of.items() if each != seat} for of in (count.bets, count.dead))
        draft = replace(draft, counting=ChipCount(bets, dead, count.middle))
    return replace(
        draft,
        all_in={each: said for each, said in draft.all_in.items() if each != seat},
        cards=tuple(each for each in draft.cards if each[0].seat != seat),
        mucked=tuple(each for each in draft.mucked if each != seat),
    )


def _without(stacks: SeatGroups, seat: int) -> SeatGroups:
    return tuple(filter(None, (tuple(each for each in equal if each != seat) for equal in stacks)))


def _reseated(draft: Draft, stacks: SeatGroups) -> Draft:
    """The draft with other seats. Its count has to be gone through again."""
    return replace(close(draft), stacks=stacks, count=None, counting=draft.counting or draft.count)


def is_all_in(draft: Draft, seat: int, count: ChipCount | None = None) -> bool:
    """Whether a seat is all-in. The last one tapped is taken to have called, unless a count shows otherwise."""
    if seat in draft.all_in:
        return draft.all_in[seat]
    if not draft.one_pot and (len(draft.stacks) == 1 or draft.stacks[-1] != (seat,)):
        return True
    return count is not None and count.bets.get(seat, 0) < max(count.bets.values(), default=0)


def levels(draft: Draft, count: ChipCount | None = None) -> SeatGroups:
    """The live seats by how much they can win, least first. Bets that were counted overrule the order of tapping."""
    places = {seat: place for place, equal in enumerate(draft.stacks) for seat in equal}

    def depth(seat: int) -> tuple[int, int]:
        bet = count.bets.get(seat, 0) if count else 0
        if not is_all_in(draft, seat, count):
            return bet, len(places)
        return bet, 0 if bet else places[seat]

    return tuple(tuple(equal) for _depth, equal in groupby(sorted(draft.live, key=depth), depth))


def seats_from(groups: SeatGroups, place: int) -> tuple[int, ...]:
    """The seats in the pot at this place: all but the stacks that ran out in an earlier pot."""
    return tuple(sorted(seat for equal in groups[place:] for seat in equal))


def pot_on_offer(draft: Draft, pots: Sequence[AnyPot]) -> AnyPot | None:
    """The first pot that could still be run again: after a no, a side pot that the refuser is not in."""
    consent = draft.consent
    if consent.once:
        return None
    refusing = {answer.seat for answer in consent.answers if not answer.yes}
    contested = [pot for pot in pots if pot.contested]
    if draft.setup.hand.table_rules.side_pots_alone is SidePotsAlone.REFUSE or draft.layout.boards > 1:
        contested = contested[:1]
    return next((pot for pot in contested if pot.number >= consent.from_pot and refusing.isdisjoint(pot.seats)), None)


def first_pot_asked(draft: Draft, pots: Sequence[AnyPot]) -> int:
    """The first pot on offer, or with nothing left to offer, the first pot of the question that was refused."""
    if offer := pot_on_offer(draft, pots):
        return offer.number
    return max((answer.from_pot for answer in draft.consent.answers if not answer.yes), default=1)


def agreement_of(draft: Draft, pots: Sequence[AnyPot]) -> tuple[Agreement | None, int]:
    """The agreement that the record keeps, and how many boards are to be dealt."""
    if binding := draft.kept.binding:
        return binding.agreement, draft.runs * draft.layout.boards if draft.dealt_anyway else binding.boards
    if not may_be_asked(draft):
        return None, draft.layout.boards
    agreement, repeats = _answered(draft, pots)
    return agreement, repeats * draft.layout.boards


def may_be_asked(draft: Draft) -> bool:
    """Whether the number of runs is for the players to say, and not fixed by the game."""
    if draft.layout.boards == 1:
        return True
    if draft.street in (None, Street.RIVER):
        return False
    return not replace(draft.setup.hand, layout=draft.layout).never_run_again


def _answered(draft: Draft, pots: Sequence[AnyPot]) -> tuple[Agreement | None, int]:
    consent, first = draft.consent, first_pot_asked(draft, pots)
    no = tuple(sorted({answer.seat for answer in consent.answers if not answer.yes}))
    if draft.runs == 1 or (consent.once and not no):
        return None, 1
    yes = tuple(sorted(each.seat for each in consent.answers if each.from_pot == first and each.seat not in no))
    covered = tuple(pot.number for pot in pots if pot.contested and pot.number >= first) if first > 1 else ()
    return Agreement(draft.runs, yes, no, covered or None), 1 if no and not pot_on_offer(draft, pots) else draft.runs


def answer(draft: Draft, pots: Sequence[AnyPot], seats: Sequence[int], yes: bool) -> Draft:
    """Enters the answer of some seats. A no to three runs or more leads to a new question about two."""
    if not yes and draft.runs > 2:
        return answer_with(draft, runs=2, consent=Consent(declined=(seats[0], draft.runs)))
    first = first_pot_asked(draft, pots)
    others = [each for each in draft.consent.answers if each.seat not in seats or each.from_pot != first]
    answers = (*others, *(Answer(seat, yes, first) for seat in seats))
    return answer_with(draft, consent=replace(draft.consent, answers=answers))


def offer_from(draft: Draft, number: int) -> Draft:
    return answer_with(draft, consent=replace(draft.consent, from_pot=number))


def run_once(draft: Draft) -> Draft:
    if (binding := draft.kept.binding) and binding.boards == draft.layout.boards:  # as was agreed
        return answer_with(draft, dealt_anyway=False)
    return answer_with(draft, consent=replace(draft.consent, once=True))


def set_runs(draft: Draft, runs: int) -> Draft:
    """Sets how often to run it. A new number means that everyone is asked again."""
    if runs == 1:
        return run_once(draft)
    return answer_with(draft if runs == draft.runs and not draft.consent.once else ask_again(draft), runs=runs)


def ask_again(draft: Draft) -> Draft:
    return answer_with(draft, consent=Consent(), dealt_anyway=False)


def without_stale_answers(before: Draft, after: Draft, regrouped: bool) -> Draft:
    """Drops the answers if the players have changed, or if the side pots that they were about have."""
    consent = after.consent
    if consent != before.consent or not (consent.answers or consent.from_pot > 1):
        return after
    about_side_pots = consent.from_pot > 1 or not all(each.yes for each in consent.answers)
    if set(before.live) != set(after.live) or (regrouped and about_side_pots and not after.kept.binding):
        return replace(after, consent=Consent(), dealt_anyway=False)
    return after
