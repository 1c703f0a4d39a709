"""What the felt shows, as plain values: seats, boards and pots."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from runtwice.core.cards import Card
from runtwice.core.games import FULL_BOARD, Street
from runtwice.core.hand import Hand, Run, Seat
from runtwice.core.language import _, ngettext, seats_named, sentence
from runtwice.core.money import Cents
from runtwice.core.pots import pot_name
from runtwice.core.result import AnyPot, Award, Half, Pot, Result, Share
from runtwice.features.hands.explanation import board_won_on
from runtwice.features.hands.words import shares_in_brief, total_summaries
from runtwice.output.terms import dotted, half_name, run_name, seat_state
from runtwice.output.text import Tone

MOST_ROWS = 3


class Slot(NamedTuple):
    """Where one card goes: in a seat's hand, in a run, or, with neither, on the shared board."""

    seat: int
    run: int
    place: int


def slots_of(hand: Hand, boards: int, showing: Sequence[int] = ()) -> tuple[Slot, ...]:
    """Every slot in the order of asking: the board that is out, each run, and then the hands in `showing`'s order."""
    shared, tabled = hand.cards_out, [seat.seat for seat in hand.live if not seat.mucked]
    seats = [seat for seat in showing or tabled if seat in tabled]
    return (
        *(Slot(0, row, place) for row in shared_rows(hand) for place in range(shared)),
        *(Slot(0, run, place) for run in range(1, boards + 1) for place in range(shared, FULL_BOARD)),
        *(Slot(seat, 0, place) for seat in seats for place in range(hand.game.hole_cards)),
    )


def shared_rows(hand: Hand) -> tuple[int, ...]:
    """Where the cards that were out are shown. With several boards, they begin each board's first run."""
    each = hand.runs_of_each_board(len(hand.runs))
    return tuple(range(1, hand.boards_at_once * each + 1, each)) if hand.several_boards else (0,)


def street_of(place: int) -> Street:
    return next(street for street in Street if place < street.cards_out)


def cards_in(hand: Hand) -> dict[Slot, Card]:
    """The cards of a stored hand, each in its slot."""
    shared, boards = hand.cards_out, zip(shared_rows(hand), hand.boards or (hand.board,), strict=False)
    found = {Slot(0, row, place): card for row, board in boards for place, card in enumerate(board)}
    for seat in hand.seats:
        found |= {Slot(seat.seat, 0, place): card for place, card in enumerate(seat.cards)}
    for number, run in enumerate(hand.runs, 1):
        found |= {Slot(0, number, place): card for place, card in enumerate(run.cards, shared)}
    return found


def slot_name(slot: Slot) -> str:
    return f"board-{slot.run}-{slot.place}"


@dataclass(frozen=True, slots=True)
class SeatTag:
    """A small label with a seat's state or its answer."""

    text: str
    short: str  # for a seat with little room
    tone: Tone


@dataclass(frozen=True, slots=True)
class CardSpot:
    """One place for a card, and how it looks now."""

    slot: Slot
    card: Card | None = None
    lit: bool = False
    dimmed: bool = False
    cursor: bool = False
    typed: str = ""


@dataclass(frozen=True, slots=True)
class SeatSpot:
    """All that is shown at one seat."""

    number: int
    in_hand: bool = False
    name: str = ""
    amount: str = ""
    tags: tuple[SeatTag, ...] = ()
    cards: tuple[CardSpot, ...] = ()
    wins: str = ""  # what is pushed to it, once that is known: "$565", or "Half"
    asked: bool = False
    pushed_to: bool = False
    button: bool = False


@dataclass(frozen=True, slots=True)
class BoardRow:
    """One run's cards, and who won on them."""

    title: str
    winner: str
    cards: tuple[CardSpot, ...]


@dataclass(frozen=True, slots=True)
class Felt:
    """The seats, boards and pots, ready to draw."""

    seats: tuple[SeatSpot, ...]
    shared: tuple[CardSpot, ...] = ()
    rows: tuple[BoardRow, ...] = ()
    pots: tuple[str, ...] = ()  # the same thing, said ever more briefly
    is_practice: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class FeltMarks:
    """What the moment adds to a hand on the felt: its cards so far, the cursor and what is lit."""

    slots: Sequence[Slot]
    cards: Mapping[Slot, Card]
    lit: Collection[Card] = ()
    run: int = 1  # the board to keep in sight
    rows: int = MOST_ROWS  # how many boards there is room for
    cursor: Slot | None = None
    typed: str = ""
    asked: Collection[int] = ()
    bets: Mapping[int, Cents] | None = None  # of a count that is under way, in place of the hand's
    names: Mapping[int, str] = field(default_factory=dict)  # of the seats that are not in the hand
    # At the table the push says who gets what, so the felt shows only where the chips of the pot in view go.
    pushed_to: Collection[int] | None = None


def felt_of(hand: Hand, result: Result | None, seats: int, marks: FeltMarks) -> Felt:
    spots = [_spot(slot, marks) for slot in marks.slots]
    pots = result.each_pot if result else ()
    folded = {number: Seat(number, folded=True) for number, bet in (marks.bets or {}).items() if bet}
    playing = folded | {seat.seat: seat for seat in hand.seats}
    is_pushing = marks.pushed_to is not None
    wins = _wins(hand, result) if result and result.decided and not is_pushing else {}
    spots = spots if marks.cards or not is_pushing else []
    runs = sorted({spot.slot.run for spot in spots} - {0})
    first = max(0, min(marks.run - 2, len(runs) - marks.rows))

    def at(number: int) -> SeatSpot:
        if number in playing:
            return _seat(hand, pots, playing[number], spots, marks, wins.get(number, ""))
        return SeatSpot(number, name=marks.names.get(number, ""), button=hand.button == number)

    def board(run: int) -> BoardRow:
        cards = tuple(spot for spot in spots if spot.slot.run == run)
        return BoardRow(run_name(hand, run), "" if is_pushing else _winner(hand, pots, run), cards)

    return Felt(
        seats=tuple(map(at, range(1, max([seats, *playing]) + 1))),
        shared=tuple(spot for spot in spots if not spot.slot.seat and not spot.slot.run),
        rows=tuple(map(board, runs[first : first + marks.rows])),
        pots=_pots(hand, result.pots) if result and marks.bets is None and not is_pushing else (),
    )


def _wins(hand: Hand, result: Result) -> dict[int, str]:
    """What each seat gets, in a few words. With several uncounted pots, each share names its pot."""
    totals = total_summaries(hand, result)
    return {seat: shares_in_brief(result, seat) if result.shares[1:] else totals[seat].amount for seat in totals}


def _spot(slot: Slot, marks: FeltMarks) -> CardSpot:
    card, here = marks.cards.get(slot), slot == marks.cursor
    lit = card in marks.lit
    return CardSpot(slot, card, lit, dimmed=bool(marks.lit) and not lit, cursor=here, typed=marks.typed if here else "")


def _seat(
    hand: Hand, pots: Sequence[AnyPot], seat: Seat, spots: Sequence[CardSpot], marks: FeltMarks, wins: str
) -> SeatSpot:
    cards = tuple(spot for spot in spots if spot.slot.seat == seat.seat)
    bet = seat.put_in if marks.bets is None else marks.bets.get(seat.seat, 0)
    is_pushing = marks.pushed_to is not None  # when a bet could be taken for a push
    dead = _("+{amount} dead").format(amount=hand.money(seat.dead)) if seat.dead else ""
    return SeatSpot(
        seat.seat,
        in_hand=True,
        name=dotted(dead, seat.name),
        amount=hand.money(bet) if bet and not is_pushing else "",
        tags=(
            _status(seat, shortest=len(pots) > 1 and seat.seat not in pots[1].seats and not bet),
            *_answer(hand, pots, seat.seat),
        ),
        cards=cards if marks.cursor or any(spot.card for spot in cards) else (),
        wins=wins,
        asked=seat.seat in marks.asked,
        pushed_to=seat.seat in (marks.pushed_to or ()),
        button=hand.button == seat.seat,
    )


def _status(seat: Seat, *, shortest: bool) -> SeatTag:
    """A seat's tag. With no amounts in sight, the shortest all-in is marked, to tell it from the others."""
    words = _("Shortest") if shortest and seat.all_in and not seat.mucked else seat_state(seat)
    if seat.folded or seat.mucked:
        return SeatTag(words, words, Tone.PLAIN)
    return SeatTag(words, words, Tone.BAD) if seat.all_in else SeatTag(words, _("Chips"), Tone.WARN)


def _answer(hand: Hand, pots: Sequence[AnyPot], seat: int) -> tuple[SeatTag, ...]:
    if not (agreement := hand.agreement) or seat not in agreement.yes + agreement.no:
        return ()
    if seat in agreement.no:
        return (SeatTag(_("✗ No"), "✗", Tone.WARN),)
    own = [pot for pot in pots if pot.contested and seat in pot.seats]
    agreed = [pot for pot in own if agreement.pots is None or pot.number in agreement.pots]
    if len(pots) == 1 or not agreed:
        words = _("Yes")
    elif len(agreed) == 1:
        words = sentence(pot_name(agreed[0].number, len(pots)))
    elif agreed != own:
        words = _("Side pots")
    else:
        words = _("Both pots") if len(agreed) == len(pots) == 2 else _("{count} pots").format(count=len(agreed))
    return (SeatTag(f"✓ {words}", "✓", Tone.GOOD),)


def _winner(hand: Hand, pots: Sequence[AnyPot], run: int) -> str:
    """Who won on this board: with which hand, or if the side pots went to others, who won which."""
    if run == hand.dropped_board:
        return _("Out · lowest river")
    won = ([award for award in pot.awards if pot.contested and board_won_on(hand, award) == run] for pot in pots)
    winners = {pot.number: _won_by(hand, awards) for pot, awards in zip(pots, won, strict=True) if awards}
    if not winners:
        said = hand.runs[run - 1] if run <= len(hand.runs) and not hand.best_hand_wins else Run()
        return sentence(_high_and_low(said.high[0], said.low[0] if said.low else ())) if said.high else ""
    (first, (seats, best)), *sides = winners.items()
    if all(each == seats for _pot, (each, _hand) in sides):
        return dotted(sentence(seats), best)
    others = _(", then ").join(dict.fromkeys(each for _pot, (each, _hand) in sides))
    words = ngettext("{pot}: {seats}\nSide pot: {others}", "{pot}: {seats}\nSide pots: {others}", len(sides))
    return words.format(pot=sentence(pot_name(first, len(pots))), seats=seats, others=others)


def _won_by(hand: Hand, awards: Sequence[Award | Share]) -> tuple[str, str]:
    """The winners of one pot on one board, and the hand if one won it all."""
    high, low = ({each.seat for each in awards if (each.half is Half.LOW) == side} for side in (False, True))
    if hand.best_hand_wins and awards[0].half and not (high and low):
        return f"{half_name(awards[0].half)} {seats_named(high | low)}", awards[0].hand
    return _high_and_low(high, low), awards[0].hand if len(high | low) == 1 else ""


def _high_and_low(high: Collection[int], low: Collection[int]) -> str:
    if low and len({*high, *low}) > 1:
        return _("high {high}; low {low}").format(high=seats_named(high), low=seats_named(low))
    return seats_named(high)


def _pots(hand: Hand, pots: Sequence[Pot]) -> tuple[str, ...]:
    if not pots:
        return ()
    main, *sides = (hand.money(pot.amount) for pot in pots)
    total = hand.money(sum(pot.amount for pot in pots))
    if not sides:
        return (_("Pot {amount}").format(amount=total),)
    each = " · ".join([_("Main {amount}").format(amount=main), _("Side {amount}").format(amount=", ".join(sides))])
    return each, _("{count} pots, {amount}").format(count=len(pots), amount=total)
