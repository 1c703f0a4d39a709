"""The hands of a practice: which lesson comes next, and a deal that teaches it under the table's own rules."""

from dataclasses import replace
from enum import Enum
from math import ceil
from random import Random
from typing import NamedTuple

from runtwice.core.cards import Card
from runtwice.core.games import DOUBLE_BOARD, FULL_BOARD, ONE_BOARD, Game, Limit, Street
from runtwice.core.hand import Agreement, Hand, MiddlePot, Run, Seat
from runtwice.core.incidents import Incident, IncidentKind
from runtwice.core.language import N_
from runtwice.core.result import Result, Step
from runtwice.core.settlement import check, settle
from runtwice.formats.input.rule_file import built_in
from runtwice.formats.input.table_file import TableSetup

_MOST_DEALS = 1_000  # in search of one that shows the lesson. As few as one in fifty is quartered
MISDEALS = (IncidentKind.EXPOSED_CARD, IncidentKind.PREMATURE_CARD, IncidentKind.MISSED_BURN)


class Lesson(Enum):
    """What a practice hand is about, in the order of teaching."""

    TAPS = N_("The taps")
    HEADS_UP = N_("Heads-up")
    THE_RULES = N_("The room's rules")
    SIDE_POTS = N_("Side pots")
    ODD_CHIPS = N_("Odd chips")
    QUARTERING = N_("Quartering")
    BOARDS = N_("Several boards")
    MISDEAL = N_("A misdeal")


class Course:
    """The lessons in order, and then at random. One that was missed comes back after the next."""

    def __init__(self, random: Random) -> None:
        self._random, self._coming = random, list(Lesson)

    def next_lesson(self) -> Lesson:
        return self._coming.pop(0) if self._coming else self._random.choice(list(Lesson)[1:])

    def missed(self, lesson: Lesson) -> None:
        self._coming.insert(1, lesson)


class PracticeHand(NamedTuple):
    """What the players ask for, and the hand as it is then dealt: once, if the rules do not allow more."""

    asked: Hand
    dealt: Hand
    result: Result
    misdeal: Incident | None = None


def practice_hand(lesson: Lesson, table: TableSetup, random: Random) -> PracticeHand:
    if lesson is Lesson.TAPS:
        return _first_hand(table, random)
    for _deal in range(_MOST_DEALS):
        found = _some_hand(lesson, table, random)
        if _teaches(lesson, found.result):
            break
    return found


def _teaches(lesson: Lesson, result: Result) -> bool:
    """Whether a deal came out so that the lesson has something to ask."""
    is_shared = len(result.won) > 1
    divisions = [each for pot in result.pots for each in pot.divisions]
    match lesson:
        case Lesson.HEADS_UP:
            return (is_shared or result.runs == 1) and all(each.step is not Step.TIE for each in divisions)
        case Lesson.SIDE_POTS | Lesson.BOARDS:
            return is_shared
        case Lesson.ODD_CHIPS:
            step = Step.BOARDS if result.runs > 1 else Step.TIE
            return is_shared and any(each.step is step and any(each.odd) for each in divisions)
        case Lesson.QUARTERING:
            return any(each.step is Step.TIE and each.half for each in divisions)
    return True


def _first_hand(table: TableSetup, random: Random) -> PracticeHand:
    """Heads-up hold'em that nobody counts, under the house rules, which ask nothing more than the six taps."""
    plain = Hand(rules=built_in(), currency=table.hand.currency, time_raked=True)
    dealt = practice_hand(Lesson.HEADS_UP, TableSetup(plain, table.seats), random).dealt
    seats = tuple(replace(seat, put_in=0) for seat in dealt.seats)
    dealt = replace(dealt, seats=seats, middle=(MiddlePot(),), button=None)
    return PracticeHand(dealt, dealt, settle(dealt))


def _some_hand(lesson: Lesson, table: TableSetup, random: Random) -> PracticeHand:
    hand = replace(table.hand, layout=ONE_BOARD, blinds=table.hand.blinds or (5_00, 10_00))
    if lesson is Lesson.QUARTERING and not hand.game.is_hilo:
        hand = replace(hand, game=Game.OMAHA_HILO, limit=Limit.POT_LIMIT)
    players = min(table.seats, 3 if lesson in (Lesson.SIDE_POTS, Lesson.THE_RULES, Lesson.BOARDS) else 2)
    hand = _seated(hand, random.sample(range(1, table.seats + 1), players), lesson, random)
    hand = replace(hand, button=random.randint(1, table.seats))
    if lesson is Lesson.BOARDS:
        layout = table.hand.layout if table.hand.several_boards else DOUBLE_BOARD
        asked = dealt = _with_cards(replace(hand, layout=layout), layout.boards, random)
    else:
        everyone = tuple(seat.seat for seat in hand.seats)
        street = Street.TURN if lesson in (Lesson.MISDEAL, Lesson.SIDE_POTS) else Street.FLOP
        hand = replace(hand, street=street, agreement=Agreement(2, everyone))
        hand = _with_a_doubtful_request(hand, random) if lesson is Lesson.THE_RULES else hand
        asked = dealt = _with_cards(hand, (hand.agreement and hand.agreement.runs) or 2, random)
        if not check(asked).payable:
            dealt = replace(asked, agreement=None, runs=asked.runs[:1], check_down=False)
    misdeal = Incident(random.choice(MISDEALS), len(dealt.runs), Street.RIVER) if lesson is Lesson.MISDEAL else None
    return PracticeHand(asked, dealt, settle(dealt), misdeal)


def _seated(hand: Hand, numbers: list[int], lesson: Lesson, random: Random) -> Hand:
    """The last seat calls. A pot is large enough for the room, and in the first lessons it halves evenly."""
    chip = hand.table_rules.unit or hand.unit or 100
    least = max(20, ceil(hand.min_pot / chip))
    bets = sorted(chip * bet for bet in random.sample(range(least, least + 60), 2))
    has_side_pot = lesson in (Lesson.SIDE_POTS, Lesson.THE_RULES)
    seats = [
        Seat(number, put_in=bets[0 if has_side_pot and not place else 1], all_in=number != numbers[-1])
        for place, number in enumerate(numbers)
    ]
    middle = (MiddlePot(chip * random.randrange(3, 16, 2)),) if lesson is Lesson.ODD_CHIPS else ()
    seats.sort(key=lambda seat: seat.seat)
    return replace(hand, unit=chip, seats=tuple(seats), middle=middle, dealt_in=len(seats))


def _with_a_doubtful_request(hand: Hand, random: Random) -> Hand:
    """A request that some rooms allow and others do not, or that none does."""
    everyone, shortest = tuple(seat.seat for seat in hand.seats), min(hand.seats, key=lambda seat: seat.put_in).seat
    others = tuple(seat for seat in everyone if seat != shortest)
    requests = [
        replace(hand, agreement=Agreement(3, everyone), street=Street.TURN),
        replace(hand, agreement=Agreement(2, others, (shortest,))),
        replace(hand, check_down=True),
    ]
    side_pot_alone = replace(hand, agreement=Agreement(2, others, (shortest,), (2,)))
    return random.choice([*requests, side_pot_alone] if others[1:] else requests)


def _with_cards(hand: Hand, runs: int, random: Random) -> Hand:
    deck = random.sample(hand.game.deck, len(hand.game.deck))

    def take(count: int) -> tuple[Card, ...]:
        return tuple(deck.pop() for _card in range(count))

    out = hand.closed_on.cards_out
    seats = tuple(replace(seat, cards=take(hand.game.hole_cards)) for seat in hand.seats)
    return replace(hand, seats=seats, board=take(out), runs=tuple(Run(take(FULL_BOARD - out)) for _run in range(runs)))
