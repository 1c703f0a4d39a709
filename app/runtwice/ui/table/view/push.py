"""The push, one part at a time: building the pots, and then each pot from the last side pot down."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from runtwice.core.hand import Hand
from runtwice.core.language import _, seats_named, sentence
from runtwice.core.money import Cents
from runtwice.core.pots import pot_name
from runtwice.core.ranking import low_in_ranks
from runtwice.core.result import AnyPot, Award, Half, Pot, Result, Share
from runtwice.features.hands.cutting import building_steps, odd_chips, shortest_cut, stacks_by_seat
from runtwice.features.hands.explanation import board_won_on
from runtwice.output.terms import dotted, half_name, run_name
from runtwice.ui.table.draft.model import Draft, DraftField, open_field
from runtwice.ui.table.draft.showdown import Deciding, take_back_calls
from runtwice.ui.table.steps.prompt import Action, Choice, ChoiceRow, Command, Request
from runtwice.ui.table.view.overlays import OverlayKind
from runtwice.ui.table.view.parts import Heading, Line, ListItem, TextLine

BEFORE_THE_POTS = 0


class Turn(NamedTuple):
    """What is in view: a pot's number or `BEFORE_THE_POTS`, and which of its awards has its five cards lit."""

    pot: int
    award: int = 0


class Pile(NamedTuple):
    """What one seat is pushed: an amount, or so many equal stacks of a pot that nobody counted."""

    seat: int
    amount: str = ""
    stacks: int = 0


@dataclass(frozen=True, slots=True)
class Push:
    """The part of the push that is in view."""

    turn: Turn
    title: str
    lead: str = ""  # the shortest cut
    orders: tuple[str, ...] = ()
    piles: tuple[Pile, ...] = ()
    onward: Choice | None = None  # to the next pot
    pot: AnyPot | None = None
    aside: ChoiceRow = ()
    keys: ChoiceRow = ()

    @property
    def lit(self) -> Award | Share | None:
        return self.pot.awards[self.turn.award] if self.pot else None


def push_of(hand: Hand, paid: Result, wanted: Turn | None, draft: Draft | None = None) -> Push | None:
    """The part that is `wanted`, or else the first that is still to do. None if the floor holds everything."""
    building = tuple(building_steps(hand, paid))
    if not (turns := _turns(paid, has_preparing=bool(building or paid.returned))):
        return None
    # Pots that were counted before the deal were built then.
    is_built = turns[0].pot == BEFORE_THE_POTS and turns[1:] and not ((draft and draft.counted_late) or paid.returned)
    first = turns[1] if is_built else turns[0]
    turn = wanted if wanted and wanted in turns else first
    parts = list(dict.fromkeys(each.pot for each in turns))
    place, here = parts.index(turn.pot), turns.index(turn)

    def going(name: str, label: str, to: Turn, key: str, detail: str = "") -> Choice:
        return Choice(name, label, Request(Command.TURN, to), (key,), detail=detail)

    onward = None
    if later := parts[place + 1 :]:
        onward = going("next-pot", _("Next"), Turn(later[0]), "n", pot_name(later[0], len(paid.each_pot)))
    back = [going("pot-before", _("Back"), Turn(parts[place - 1]), "b")] if place else []
    keys = (
        going("push-before", "", turns[here - 1], "Up"),
        going("push-after", "", turns[(here + 1) % len(turns)], "Down"),
    )
    shown = partial(Push, turn, onward=onward, keys=keys)
    if turn.pot == BEFORE_THE_POTS:
        if building:
            return shown(_("Build the pots"), orders=building)
        return shown(_("First give back what nobody matched"), piles=_piles(hand, paid.returned))

    pot = paid.each_pot[turn.pot - 1]
    steps = Choice("steps", _("Steps"), Request(Command.OVERLAY, OverlayKind.STEPS), ("t",))
    shown = partial(shown, pot=pot, aside=(*back, steps))
    title = _("Push the {pot}").format(pot=pot_name(pot.number, len(paid.each_pot)))
    if isinstance(pot, Pot):
        piles = _piles(hand, {seat: pot.won_by(seat) for seat in pot.seats})
        return shown(f"{title}: {hand.money(pot.amount)}" if piles[1:] else title, piles=piles)
    piles = tuple(Pile(seat, stacks=stacks) for seat, stacks in sorted(stacks_by_seat(pot).items()))
    odd, more = odd_chips(hand, pot), _("If more are left, tap Steps.")
    if odd.want_the_button and draft:
        button = Choice("say-button", _("Button"), partial(open_field, field=DraftField.BUTTON), ("d",))
        shown, more = partial(shown, aside=(*back, button, steps)), _("If more are left, tap Button.")
    words = odd.words if odd.are_all_told else f"{odd.words} {more}"
    return shown(title, shortest_cut(pot), (words,) if words else (), piles)


def _turns(paid: Result, *, has_preparing: bool) -> list[Turn]:
    turns = [Turn(BEFORE_THE_POTS)] if has_preparing else []
    for pot in reversed(paid.each_pot):
        turns += [Turn(pot.number, place) for place, won in _awards(pot).items() if won.cards or not place]
    return turns


def _awards(pot: AnyPot) -> dict[int, Award | Share]:
    awards: Sequence[Award | Share] = pot.awards
    return dict(enumerate(awards))


def _piles(hand: Hand, amounts: dict[int, Cents]) -> tuple[Pile, ...]:
    return tuple(Pile(seat, hand.money(amount)) for seat, amount in amounts.items() if amount)


def winners_list(hand: Hand, paid: Result, push: Push, deciding: Deciding) -> Iterator[Line]:
    """Who won each board and half of the pot in view. A tap lights their cards, or asks for that winner again."""
    if (pot := push.pot) is None:
        return
    if paid.by_ruling or not pot.contested:
        yield TextLine(_("The floor named the amounts.") if paid.by_ruling else _("Nobody else is in this pot."))
        return
    by_part: dict[tuple[int | None, Half | None], dict[int, Award | Share]] = {}
    for place, won in _awards(pot).items():
        by_part.setdefault((board_won_on(hand, won) if paid.runs > 1 else None, won.half), {})[place] = won
    items = [_winners(hand, push, *part, won, deciding) for part, won in by_part.items()]
    words = _("Who won the {pot}")
    if any(each.action for each in items):
        by_cards = any(won.cards for won in pot.awards)
        words = _("Who won: tap to light the cards") if by_cards else _("Who won: tap to change it")
    yield Heading(words.format(pot=pot_name(pot.number, len(paid.each_pot))))
    yield from items


def _winners(
    hand: Hand, push: Push, run: int | None, half: Half | None, won: dict[int, Award | Share], deciding: Deciding
) -> ListItem:
    first = won[min(won)]
    calls = [
        call for pot, call in deciding if (pot, call.run) == (push.turn.pot, first.run) and half in (None, call.half)
    ]
    action: Action | None = partial(take_back_calls, calls=calls) if calls else None
    if shown := [place for place in won if won[place].cards]:  # in a tie, a second tap lights the next seat's
        place = next((place for place in shown if place > push.turn.award), shown[0])
        action = action or Request(Command.TURN, Turn(push.turn.pot, place))
    where = dotted(run_name(hand, run) if run else "", half_name(half) if half else "")
    made = low_in_ranks(first.cards) if half is Half.LOW else first.hand
    seats = sentence(seats_named(each.seat for each in won.values()))
    return ListItem(sentence(where or _("best hand")), made, seats, action, push.turn.award in shown)
