"""Whether a hand could have happened at all, whatever the room's rules."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from runtwice.core.cards import Card
from runtwice.core.games import DERAILMENT, FULL_BOARD, LAYOUTS, STREET_WITH
from runtwice.core.hand import Hand
from runtwice.core.language import _, ngettext
from runtwice.core.money import Cents
from runtwice.core.pots import count_pots
from runtwice.core.problems import Problem, RunTwiceError

_LAYOUT_KEYS = {1: "board", 2: "double_board", 3: "triple_board"}


def faults(hand: Hand) -> Iterator[Problem]:
    yield from _seat_faults(hand)
    yield from _money_faults(hand)
    yield from _layout_faults(hand)
    if not hand.fouled:
        yield from _board_faults(hand)
        yield from _card_faults(hand)
    yield from _answer_faults(hand)
    yield from _declared_faults(hand)


def _bad(where: str, message: str, code: str = "bad-value", **values: object) -> Problem:
    return Problem(code, message.format(**values), where)


def _twice(seats: Sequence[int], where: str) -> Iterator[Problem]:
    for seat in dict.fromkeys(seats):
        if seats.count(seat) > 1:
            yield _bad(where, _("Seat {seat} is listed more than once."), seat=seat)


def strangers(hand: Hand, seats: Collection[int], where: str) -> Iterator[Problem]:
    """A problem for each of these seats that is not in the hand."""
    for seat in sorted(set(seats).difference(seat.seat for seat in hand.seats)):
        yield _bad(where, _("Seat {seat} is not in this hand."), seat=seat)


def _seat_faults(hand: Hand) -> Iterator[Problem]:
    if len(hand.seats) < 2:
        yield _bad("seats", _("A hand needs at least two seats."))
    elif not hand.live:
        yield _bad("seats", _("Every seat has folded, so nobody can win."))
    yield from _twice([seat.seat for seat in hand.seats], "seats")
    for place, seat in enumerate(hand.seats, 1):
        if seat.folded and seat.mucked:
            message = _("Seat {seat} cannot have both folded and mucked: a mucked hand was live until the showdown.")
            yield _bad(f"seats[{place}]", message, seat=seat.seat)
    if hand.dealt_in is not None and hand.dealt_in < len(hand.seats):
        message = _("{dealt} were dealt in, but the hand has {seats} seats.")
        yield _bad("dealt_in", message, dealt=hand.dealt_in, seats=len(hand.seats))


def _money_faults(hand: Hand) -> Iterator[Problem]:
    if hand.unit == 0:
        yield _bad("unit", _("The smallest chip must be more than 0."))
    if len(hand.blinds) > 1 and hand.blinds[0] > hand.blinds[1]:
        yield _bad("blinds", _("Give the small blind first."))
    if sum(pot.seats is None for pot in hand.middle) > 1:
        yield _bad("middle", _("Only one pot in the middle can be for everyone. Say which seats are in the others."))
    for place, pot in enumerate(hand.middle, 1):
        if pot.seats is not None:
            yield from strangers(hand, pot.seats, f"middle[{place}].seats")
            if not any(seat.seat in pot.seats for seat in hand.live):
                yield _bad(f"middle[{place}].seats", _("No live seat is in this pot."))
    for place, deduction in enumerate(hand.deductions, 1):
        if deduction.taken and not hand.middle:
            message = _("It can only have been dropped already if there is a counted pot in the middle.")
            yield _bad(f"deductions[{place}].taken", message)


def _layout_faults(hand: Hand) -> Iterator[Problem]:
    if hand.layout not in LAYOUTS:
        needs = " or ".join(_LAYOUT_KEYS[each.boards] for each in LAYOUTS if each.split is hand.layout.split)
        yield _bad("split", _("A split of {split} needs {needs}."), split=hand.layout.split, needs=needs)
    if hand.lowest_river is None:
        return
    if hand.layout != DERAILMENT or hand.lowest_river > hand.boards_at_once:
        yield _bad("lowest_river", _("This is board 1, 2 or 3 of a hand whose split is drop-lowest-river."))
    elif not hand.fouled and hand.lowest_river_dealt not in (None, hand.lowest_river):
        message = _("The cards show that board {dealt} has the lowest river, and not board {said}.")
        yield _bad("lowest_river", message, "ranking-conflict", dealt=hand.lowest_river_dealt, said=hand.lowest_river)


def _board_faults(hand: Hand) -> Iterator[Problem]:
    out, where = len(hand.shared_by(1)), "boards" if hand.boards else "board"
    if hand.several_boards and hand.board:
        message = _("A hand with several boards shares none. Give the cards that were out on each as `boards`.")
        yield _bad(_LAYOUT_KEYS[hand.boards_at_once], message)
    elif hand.boards and not (hand.several_boards and len(hand.boards) == hand.boards_at_once):
        yield _bad("boards", _("Give two with `double_board`, or three with `triple_board`. One board is `board`."))
    elif any(len(board) != out for board in hand.boards):
        yield _bad("boards", _("Every board had the same number of cards when the betting closed."), "card-count")
    elif out not in (sizes := sorted({*STREET_WITH, hand.game.play.early_cards})):
        message = _("A board has {some} or {most} cards, not {count}.")
        yield _bad(where, message, "card-count", some=", ".join(map(str, sizes[:-1])), most=sizes[-1], count=out)
    elif out and hand.cards_out != out:
        message = _("The betting cannot have closed {when} with {count} cards on the board.")
        yield _bad("street", message, when=hand.closed_on.when, count=out)
    else:
        needed = FULL_BOARD - hand.cards_out
        for number, run in enumerate(hand.runs, 1):
            broken_off = hand.first_board_only and number > 1 and len(run.cards) < needed
            if run.cards and len(run.cards) != needed and not broken_off:
                message = _("Betting closed {when}, so a run has {needed} of its own cards, not {count}.")
                where = f"runs[{number}]"
                yield _bad(where, message, "card-count", when=hand.closed_on.when, needed=needed, count=len(run.cards))


def _card_faults(hand: Hand) -> Iterator[Problem]:
    places = [("board", hand.board), *((f"boards[{place}]", cards) for place, cards in enumerate(hand.boards, 1))]
    for place, seat in enumerate(hand.seats, 1):
        places.append((f"seats[{place}].cards", seat.cards))
        if seat.cards and len(seat.cards) != hand.game.hole_cards:
            message = _("A hand in {game} has {needed} cards, but seat {seat} has {count}.").format(
                game=hand.game.label, needed=hand.game.hole_cards, seat=seat.seat, count=len(seat.cards)
            )
            if hand.game.play.discards:
                message += " " + _("Give only the cards that were kept.")
            yield Problem("card-count", message, places[-1][0])
    places += [(f"runs[{number}]", run.cards) for number, run in enumerate(hand.runs, 1)]

    seen: dict[Card, str] = {}
    short_deck = hand.game.play.short_deck
    for where, cards in places:
        for card in cards:
            if short_deck and card not in hand.game.deck:
                yield _bad(where, _("A short deck has no {card}."), "bad-card", card=card)
            if card in seen:
                yield _bad(where, _("{card} is already in {place}."), "duplicate-card", card=card, place=seen[card])
            seen.setdefault(card, where)


def _answer_faults(hand: Hand) -> Iterator[Problem]:
    if agreement := hand.agreement:
        yield from strangers(hand, agreement.yes + agreement.no, "agreement")
        for seat in sorted(set(agreement.yes) & set(agreement.no)):
            yield _bad("agreement", _("Seat {seat} cannot have said both yes and no."), seat=seat)
        if agreement.pots == ():
            yield _bad("agreement.pots", _("An agreement covers at least one pot. Leave this out to cover them all."))


def _declared_faults(hand: Hand) -> Iterator[Problem]:
    for number, run in enumerate(hand.runs, 1):
        if run.low and not hand.game.is_hilo:
            yield _bad(f"runs[{number}].low", _("There is no low in {game}."), game=hand.game.label)
        if number > 1 and hand.best_hand_wins and (run.high or run.low is not None):
            message = _("The best hand on any board wins, so declare the winners once, on the first run.")
            yield _bad(f"runs[{number}]", message)
        for half, order in (("high", run.high), ("low", run.low)):
            if not order:
                continue
            where = f"runs[{number}].{half}"
            named = [seat for tied in order for seat in tied]
            yield from _twice(named, where)
            yield from strangers(hand, named, where)
            for seat in hand.seats:
                if seat.folded and seat.seat in named:
                    yield _bad(where, _("Seat {seat} folded, so it has no place in the result."), seat=seat.seat)


def with_count(hand: Hand, amounts: Sequence[Cents], button: int | None = None) -> Hand:
    """The hand with the amounts that its `middle` lacks, in order. They are after the drop, which is marked taken."""
    if (needed := sum(pot.amount is None for pot in hand.middle)) != len(amounts):
        message = ngettext(
            "Give {needed} amount, not {given}.", "Give {needed} amounts, the main pot first, not {given}.", needed
        )
        raise RunTwiceError("bad-value", message.format(needed=needed, given=len(amounts)), "amounts")
    if button and hand.button not in (None, button):
        raise RunTwiceError("bad-value", _("The button was on seat {seat}.").format(seat=hand.button), "button")
    given = iter(amounts)
    counted = replace(
        hand,
        middle=tuple(pot if pot.amount is not None else replace(pot, amount=next(given)) for pot in hand.middle),
        deductions=tuple(replace(each, taken=True) for each in hand.deductions),
        button=hand.button or button,
    )
    if len(count_pots(counted).pots) != len(count_pots(hand).pots):
        raise RunTwiceError("bad-value", _("A pot that was pushed cannot be empty."), "amounts")
    return counted
