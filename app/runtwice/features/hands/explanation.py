"""A result in words, for the screen, the terminal and print alike."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from runtwice.core.eligibility import terms_of
from runtwice.core.hand import Hand
from runtwice.core.language import _, listed, seats_named, sentence, times
from runtwice.core.pots import pot_name
from runtwice.core.result import (
    AnyPot,
    Award,
    Division,
    Half,
    Pot,
    Result,
    Share,
    Step,
    UncountedPot,
    Verdict,
    shares_by_seat,
)
from runtwice.core.rule_set import SpareChips, TieChips
from runtwice.core.rule_settings import Topic
from runtwice.output.terms import half_name, run_in_words, runs_of_each_board


def headline(hand: Hand, result: Result) -> str:
    """The verdict in a few words."""
    if result.by_ruling:
        return _("Awarded by the floor")
    if hand.fouled:
        return _("Fouled deck: every bet goes back") if result.payable else _("Call the floor")
    if hand.first_board_only:
        return _("First board only")
    repeats = hand.runs_of_each_board(result.runs)
    if hand.several_boards and repeats == 1 and result.verdict is Verdict.REFUSED and not result.payable:
        return _("It can't be run again")
    if not result.payable and result.verdict is not Verdict.ALLOWED:
        return {
            Verdict.REFUSED: _("It can't be run {times}"),
            Verdict.NEEDS_INFORMATION: _("Not yet"),
            Verdict.NEEDS_FLOOR: _("Call the floor"),
        }[result.verdict].format(times=times(repeats))
    if hand.several_boards:
        words = _("Run both boards {times}") if hand.double_board else _("Run each board {times}")
        return words.format(times=times(repeats)) if repeats > 1 else sentence(hand.layout.label)
    side_pot_alone = result.runs > 1 and terms_of(hand, result.each_pot).uncovered
    return (_("Run the side pot {times}") if side_pot_alone else _("Run it {times}")).format(times=times(result.runs))


def grounds(hand: Hand, result: Result) -> Iterator[str]:
    """The sentences behind a verdict: each reason with its rule, or what allows it, and then the floor's decision."""
    for reason in result.reasons:
        yield _cited(reason.message, reason.cite)
    if result.by_ruling:
        yield _("The floor named the amounts.")
        return
    if not result.reasons:
        yield _why_allowed(hand, result)
    if (floor := hand.floor) and result.payable:
        if hand.fouled:
            words = _("{by} ruled that the deck is fouled.").format(by=floor.by)
        elif floor.first_board:
            words = _("{by} ruled that the first board alone counts.").format(by=floor.by)
            words = _cited(words, hand.table_rules.cite(Topic.FIRST_BOARD))
        elif result.verdict is Verdict.REFUSED:
            words = _("{by} overrode the verdict.").format(by=floor.by)
        else:
            words = _("{by} approved it.").format(by=floor.by)
        yield f"{words} {_('Reason: {reason}').format(reason=floor.reason)}" if floor.reason else words


def _why_allowed(hand: Hand, result: Result) -> str:
    terms = terms_of(hand, result.each_pot)
    if terms.repeats == 1 and terms.refusing:
        words = _("{seats} said no, so there is one board.")
        if hand.several_boards:
            words = _("{seats} said no, so each board is run once.")
        return _cited(sentence(words.format(seats=seats_named(terms.refusing))), hand.table_rules.cite(Topic.CONSENT))
    if hand.several_boards and terms.repeats == 1:
        boards = _("two boards") if hand.double_board else _("three boards")
        return _("The game itself deals {boards}, so no agreement is needed.").format(boards=boards)
    if result.runs == 1:
        return _("One board needs no agreement.")
    if not terms.runners:
        return _("No pot is contested, so no agreement is needed.")
    topics = [Topic.SIDE_POTS if terms.uncovered else Topic.CONSENT, Topic.ALL_IN]
    words = _("The betting is over, and {seats} agreed.").format(seats=seats_named(terms.runners))
    cites = list(dict.fromkeys(map(hand.table_rules.cite, topics)))
    if cites[1:] and cites[0][:1].isdigit():  # two bare numbers after a sentence about seats would read as seats
        return _cited(words, _("rules {cites}").format(cites=listed(cites)))
    return _cited(words, ", ".join(cites))


def every_bet_returned(hand: Hand, result: Result) -> bool:
    """Whether a fouled deck gives every seat its money back. With a middle, the floor names the amounts instead."""
    return hand.called_off and not hand.middle and result.payable


def arithmetic(hand: Hand, result: Result) -> Iterator[str]:
    """Every step, in the order of pushing: the return, then from the last side pot down to the main pot."""
    words = _("Nobody matched {amount} of seat {seat}'s bet, so it goes back.")
    if every_bet_returned(hand, result):
        words = _("The deck was fouled, so seat {seat} takes back {amount}.")
    for seat, amount in result.returned.items():
        yield words.format(amount=hand.money(amount), seat=seat)
    if hand.dropped_board and not (result.by_ruling or hand.fouled):
        yield dropped_in_words(hand)
    for pot in reversed(result.each_pot):
        yield from pot_arithmetic(hand, result, pot)


def dropped_in_words(hand: Hand) -> str:
    return _("Board {run} has the lowest river, so it is out.").format(run=hand.dropped_board)


def board_won_on(hand: Hand, award: Award | Share) -> int | None:
    """The run to name beside an award. It is None where the best hand won, and no cards say on which board."""
    return None if hand.best_hand_wins and not award.cards else award.run


def _where(hand: Hand, run: int | None) -> str:
    return run_in_words(hand, run) if run else _("the boards together")


def pot_arithmetic(hand: Hand, result: Result, pot: AnyPot) -> Iterator[str]:
    return _pot_in_amounts(hand, result, pot) if isinstance(pot, Pot) else _pot_in_shares(hand, result, pot)


def _pot_in_shares(hand: Hand, result: Result, pot: UncountedPot) -> Iterator[str]:
    name = pot_name(pot.number, len(result.shares))
    yield _("The {pot} was not counted. It is for {seats}.").format(pot=name, seats=seats_named(pot.seats))
    yield from _boards_of(hand, result, pot, one_board=all(won.run == 1 for won in pot.awards))
    yield from cutting_steps(hand, pot)
    yield from (_award_in_words(hand, pot, won, share_name(won.share)) for won in pot.awards)


def _boards_of(hand: Hand, result: Result, pot: AnyPot, *, one_board: bool) -> Iterator[str]:
    """Which boards decide a pot, where it is not simply divided among them all."""
    if hand.best_hand_wins:
        if pot.contested:
            yield _("It goes to the best hand on any one board, and is not divided between the boards.")
    elif pot.followed_side_pot:
        words = _("The short stack lost the first board, so this pot is run {times} too.")
        yield _cited(words.format(times=times(result.runs)), hand.table_rules.cite(Topic.SIDE_POTS))
    elif pot.awards and pot.contested and result.runs > 1 and one_board:
        yield _("It is decided on the first board alone.")


def _pot_in_amounts(hand: Hand, result: Result, pot: Pot) -> Iterator[str]:
    words = (
        _("The {pot} is {counted}, less {deducted} for the house: {amount}, for {seats}.")
        if pot.deducted
        else _("The {pot} is {amount}, for {seats}.")
    )
    yield words.format(
        pot=pot_name(pot.number, len(result.pots)),
        counted=hand.money(pot.amount + pot.deducted),
        deducted=hand.money(pot.deducted),
        amount=hand.money(pot.amount),
        seats=seats_named(pot.seats),
    )
    if result.by_ruling:
        for won in pot.awards:
            yield _("The floor awards {amount} to seat {seat}.").format(amount=hand.money(won.amount), seat=won.seat)
        return
    yield from _boards_of(hand, result, pot, one_board=all(each.run for each in pot.divisions))
    for run in (None, *range(1, result.runs + 1)):
        yield from (division_in_words(hand, each) for each in pot.divisions if each.run == run)
        yield from (_award_in_words(hand, pot, won, hand.money(won.amount)) for won in pot.awards if won.run == run)


def division_in_words(hand: Hand, division: Division) -> str:
    board = _where(hand, None if hand.best_hand_wins else division.run or 1)
    if division.step is Step.BOARDS and division.run:
        board = _("board {run}").format(run=(division.run - 1) // runs_of_each_board(hand) + 1)
        takers = [_("run {run}").format(run=run) for run in range(1, len(division.shares) + 1)]
        words = _("On {board}, {amount} is split between the runs: {shares}.")
    elif division.step is Step.BOARDS:
        boards = [run for run in range(1, len(division.shares) + 2) if run != hand.dropped_board]
        takers = [_("board {run}").format(run=run) for run in boards]
        words = _("{amount} is split between the boards: {shares}.")
    elif division.step is Step.HALVES:
        takers = [half_name(half) for half in Half]
        words = _("On {board}, {amount} is split high and low: {shares}.")
    else:
        takers = [seats_named([seat]) for seat in division.seats]
        words = _("On {board}, {amount} is split in a tie: {shares}.")

    def to_each(amounts: tuple[int, ...]) -> str:
        pairs = zip(amounts, takers, strict=False)  # version 0.1.0 stored whatever a table sent
        return listed(_("{amount} to {taker}").format(amount=hand.money(a), taker=taker) for a, taker in pairs if a)

    words = words.format(
        board=board, amount=hand.money(sum(division.shares)), shares=to_each(division.shares) or hand.money(0)
    )
    if any(division.odd):
        words += " " + _cited(_("Odd chips: {odd}.").format(odd=to_each(division.odd)), division.cite)
    return words


def _award_in_words(hand: Hand, pot: AnyPot, award: Award | Share, amount: str) -> str:
    if not pot.contested:
        words = _("Nobody else is in it, so seat {seat} takes {amount}.")
    elif award.hand:
        words = _("Seat {seat} wins {amount} on {board}: {hand}.")
    else:
        words = _("Seat {seat} wins {amount} on {board}.")
    board = _where(hand, board_won_on(hand, award)) + (f" ({half_name(award.half)})" if award.half else "")
    return words.format(seat=award.seat, amount=amount, board=board, hand=award.hand)


def _cited(words: str, cite: str) -> str:
    return f"{words} ({cite})"


def share_name(share: Fraction) -> str:
    """A share in words where it has a name, such as `half`, and otherwise as a fraction."""
    names = {(1, 1): _("all"), (1, 2): _("half"), (1, 3): _("a third"), (2, 3): _("two thirds")}
    names |= {(1, 4): _("a quarter"), (3, 4): _("three quarters")}
    return names.get((share.numerator, share.denominator), str(share))


def brief_share(share: Fraction) -> str:
    """A share as `all`, `half` or a fraction, for where there is little room."""
    return share_name(share) if share.denominator <= 2 else str(share)


def share_or_none(share: Fraction | None) -> str:
    """A share for a cell of a table, or the word None."""
    return sentence(brief_share(share)) if share else _("None")


def pot_if_several(number: int, pots: int) -> str:
    return pot_name(number, pots) if pots > 1 else ""


def seat_in_pot(seat: int, pot: str) -> str:
    """A label such as `Seat 3, main pot`."""
    return (_("Seat {seat}, {pot}") if pot else _("Seat {seat}")).format(seat=seat, pot=pot)


def shares_in_words(pots: Sequence[Mapping[int, Fraction]]) -> str:
    """Each pot's shares by seat, as in `of the main pot, half to seat 3 and half to seat 7`. The main pot is first."""

    def one(number: int, shares: Mapping[int, Fraction]) -> str:
        each = (_("{share} to seat {seat}").format(share=share_name(shares[seat]), seat=seat) for seat in shares)
        words = _("of the {pot}, {shares}") if pots[1:] else "{shares}"
        return words.format(pot=pot_name(number, len(pots)), shares=listed(each))

    return "; ".join(one(*each) for each in reversed(list(enumerate(pots, 1))))


def _shares_by_board(hand: Hand, pot: UncountedPot) -> dict[int, list[Share]]:
    """The winners of each board's stack, by run. Where the best hand wins, there is one stack."""
    boards: dict[int, list[Share]] = {}
    for won in pot.awards:
        boards.setdefault(pot.awards[0].run if hand.best_hand_wins else won.run, []).append(won)
    return boards


def cutting_steps(hand: Hand, pot: UncountedPot) -> Iterator[str]:
    """The cuts that `settle` would make in a counted pot, in the same order, each with its odd chip."""
    if len(shares_by_seat(pot)) < 2:
        return
    runs = _shares_by_board(hand, pot)
    to_first = hand.table_rules.spare_chips is SpareChips.FIRST
    each = runs_of_each_board(hand) if len(runs) > 2 else 1
    odd_boards = _("Odd chips all go with board 1.") if to_first else _("Odd chips go one to a board, from board 1.")
    if each > 1:
        three = _("Cut it into {count} equal stacks. {odd}").format(count=hand.boards_at_once, odd=odd_boards)
        yield _("Halve it between the two boards. An odd chip goes with board 1.") if hand.double_board else three
        if each == 2:
            yield _("Halve each board's stack between its runs. An odd chip goes with run 1.")
        else:
            odd = _("Odd chips all go with run 1.") if to_first else _("Odd chips go one to a run, from run 1.")
            yield _("Cut each board's stack into {count} equal stacks. {odd}").format(count=each, odd=odd)
    elif len(runs) == 2:
        yield _("Halve it. An odd chip goes with board {run}.").format(run=min(runs))
    elif len(runs) > 2:
        yield _("Cut it into {count} equal stacks. {odd}").format(count=len(runs), odd=odd_boards)
    for run, winners in runs.items():
        words = _("the stack for {board}") if each > 1 else _("{board}'s stack")
        stack = words.format(board=run_in_words(hand, run)) if len(runs) > 1 else _("it")
        yield from _cuts_on_a_board(hand, winners, stack)
    winners_of = Counter((won.run, won.half) for won in pot.awards)
    tied_boards = {run for (run, _half), count in winners_of.items() if count > 1}
    if hand.table_rules.tie_chips is TieChips.TAKE_TURNS and len(tied_boards) > 1:
        yield _(
            "But ties take turns: a seat that had more in odd chips from an earlier board's tie goes after the others."
        )


def _cuts_on_a_board(hand: Hand, winners: list[Share], stack: str) -> Iterator[str]:
    if winners[0].half:
        yield _("Halve {stack}, high and low. An odd chip goes high.").format(stack=stack)
    for half, part in ((None, stack), (Half.HIGH, _("the high half")), (Half.LOW, _("the low half"))):
        if len(tied := [won.seat for won in winners if won.half is half]) > 1:
            first = seats_named(tied[:1]) if hand.button else _("the first after the button")
            words = _("Split {part} between {seats}. An odd chip goes to {first}.")
            if len(tied) > 2:
                words = _("Split {part} among {seats}. Odd chips go one each, clockwise from {first}.")
            yield words.format(part=part, seats=seats_named(tied), first=first)
