"""Practice: every lesson of every game, answered rightly and wrongly by a dealer who asks `settle`."""

from copy import copy
from datetime import datetime
from functools import partial
from random import Random

import pytest

from runtwice.core.awards import Showdown
from runtwice.core.games import BOARD_GAMES, ONE_BOARD, Game
from runtwice.core.result import Half, Step
from runtwice.core.settlement import check, settle
from runtwice.formats.input.hand_file import read_hand
from runtwice.ui.table.draft.evaluation import Evaluation, Need
from runtwice.ui.table.draft.model import answer_with
from runtwice.ui.table.draft.showdown import call
from runtwice.ui.table.practice import Practice
from runtwice.ui.table.practice_hands import Lesson, practice_hand
from runtwice.ui.table.steps.prompt import Command, Request
from tests.support.layout import check_screen
from tests.support.table_keys import stored, table_setup


def practising(dealer, seed=0):
    table = dealer.tap("more practise").table
    table.practice = Practice(table.setup, table._clock, Random(seed))
    table.refresh()
    return dealer


def right_taps(table):
    """The taps that answer the question on the screen."""
    practice, screen = table.practice, table.screen
    asked, dealt, _result, misdeal = practice.hand
    if screen.offers("verdict-allowed"):
        return [f"verdict-{check(asked).verdict}"]
    if screen.offers("remedy-A"):
        remedy = dealt.table_rules.remedy(misdeal.kind, misdeal.street).text
        return [next(f"remedy-{line.key}" for line in screen.lines if line.text == remedy)]
    if screen.prompt.pad:
        pot = next(pot for pot in settle(dealt).pots if practice._questions[0].args[0].number == pot.number)
        due = sum(won.amount for won in pot.awards if (won.seat,) == screen.prompt.seats)
        return [*(f"pad-{digit}" for digit in str(due // 100)), "done"]
    if screen.offers("out-1"):
        return [f"out-{dealt.dropped_board}"]
    if screen.offers("each-board"):
        return ["each-board"]
    call = Evaluation(practice._draft).question.call
    showdown = Showdown(dealt, call.run)
    lows = ([seat for seat in tied if seat in call.among] for tied in showdown.tabled_lows)
    seats = next(filter(None, lows), []) if call.half is Half.LOW else showdown.winners(call.among)[0]
    if seats[1:] and screen.offers("pick-the-tied"):
        return ["tie" if len(seats) == len(call.among) else f"winner-{seats[0]}"]
    taps = [f"winner-{seat}" for seat in seats]
    return ["tie", *taps, "tied"] if seats[1:] else taps or ["no-low"]


def play(dealer, answer=right_taps, each_screen=lambda: None):
    while not dealer.can_tap("record"):
        each_screen()
        dealer.tap(" ".join(answer(dealer.table)))
    each_screen()
    return dealer.table.screen.banner


def wrongly(kind):
    def answer(table):
        taps = right_taps(table)
        if kind == "done" and taps[-1] == "done":
            return ["pad-1", *taps]
        if taps[0].startswith(kind) and kind != "done":
            others = (c.name for row in table.screen.prompt.rows for c in row if c.action and c.name != taps[0])
            return [next((name for name in others if name.startswith(kind)), taps[0])]
        return taps

    return answer


def at_the_winners(lesson, setup, seed):
    practice = Practice(setup, datetime.now, Random(seed))
    practice._course._coming = [lesson]
    practice.act(Request(Command.RECORD))
    if practice.screen.offers("verdict-allowed"):
        practice.act(practice.screen.prompt.rows[0][0].action)
    return practice


def name_any_winners(unanswered, random):
    """Answers each question rightly or at random. Gives the hand as it was declared, and its mark."""
    practice, dealt = copy(unanswered), unanswered.hand.dealt
    practice.marks, practice._questions = [], [practice._ask_winners] * 2
    while not practice.marks:
        now, is_right = Evaluation(practice._draft), random.random() < 0.5
        if now.need is Need.LOWEST_RIVER:
            edit = partial(answer_with, lowest_river=dealt.dropped_board if is_right else random.randint(1, 3))
        else:
            asked = now.question.call
            is_low = asked.half is Half.LOW
            fewest = 0 if is_low and not dealt.game.always_has_low else 1
            seats = random.sample(asked.among, random.randint(fewest, len(asked.among)))
            right = Showdown(dealt, asked.run).winners(asked.among)[is_low]
            edit = partial(call, question=asked, winners=right if is_right else seats)
        practice.act(edit)
    return Evaluation(edit(now.draft)).hand, practice.marks[0]


def winners(hand, pots):
    """High and low of each pot on each board. Those who win high also take a low that nobody has."""
    runs = hand.runs_with_winners(len(hand.runs))
    each = ((run, *Showdown(hand, run).winners(pot.seats)) for pot in pots for run in runs)
    return [(run, high, low or high) for run, high, low in each]


@pytest.mark.parametrize(("game", "layout"), [*((game, ONE_BOARD) for game in Game), *BOARD_GAMES])
def test_every_lesson_is_marked_by_settle(deal, ledger, game, layout):
    boards = {"double_board": layout.boards == 2, "triple_board": layout.boards == 3, "split": str(layout.split)}
    table = practising(deal(game=str(game), rules="house", **boards), seed=len(game)).tap("skip")
    for lesson in list(Lesson)[1:]:
        assert table.table.practice.lesson is lesson
        assert play(table).headline == "✓ All right", (lesson, table.table.practice.marks)
        table.tap("record")
    assert play(table, wrongly("done")).headline.startswith("✗") and "gets $" in table.lines[0]
    assert stored(ledger) == [] and not table.tap("leave-practice").table.draft.begun
    for lesson in (Lesson.SIDE_POTS, Lesson.QUARTERING, Lesson.BOARDS):
        for seed in range(2):
            unanswered = at_the_winners(lesson, table.table.setup, seed)
            dealt, pots, random = unanswered.hand.dealt, unanswered.hand.result.pots, Random(seed)
            for _guess in range(20):
                said, mark = name_any_winners(unanswered, random)
                assert mark.is_right == (winners(said, pots) == winners(dealt, pots)), (lesson, seed, said.runs)


@pytest.mark.parametrize(
    ("skips", "kind", "why"), [(1, "verdict", "Yes, deal."), (1, "winner", "Board 1: Seat"), (7, "remedy", "It is ")]
)
def test_a_wrong_answer_is_told_with_its_reason_and_the_lesson_comes_back(table, skips, kind, why):
    missed = practising(table).tap("skip " * skips).table.practice.lesson
    table.after(23)
    banner = play(table, wrongly(kind))
    assert banner.headline.startswith("✗ 1 of") and banner.words == "It took 23 seconds."
    assert table.lines[0].startswith(why)
    assert missed in [table.tap("skip").table.practice.lesson for _hand in range(2)]


@pytest.mark.parametrize(
    "rules", ["heads-up", "pokerstars-live", {"max_runs": 1}, {"min_pot": 5000, "count": "required"}]
)
def test_the_verdicts_are_the_rooms_own(deal, rules):
    table = practising(deal(rules=rules, time_raked=False)).tap("skip")
    for _lesson in list(Lesson)[1:]:
        assert table.table.practice.hand.asked.rules == table.table.setup.hand.rules
        assert play(table).headline == "✓ All right"
        table.tap("record")


def test_each_lesson_shows_what_it_is_named_for():
    def divisions(lesson, seed):
        setup = table_setup(rules={"max_runs": 1 + seed % 2})
        return [each for pot in practice_hand(lesson, setup, Random(seed)).result.pots for each in pot.divisions]

    for seed in range(60, 70):
        assert any(any(each.odd) for each in divisions(Lesson.ODD_CHIPS, seed))
        assert any(each.step is Step.TIE and each.half for each in divisions(Lesson.QUARTERING, seed))
    verdicts = {check(practice_hand(Lesson.THE_RULES, table_setup(), Random(seed)).asked).verdict for seed in range(20)}
    assert verdicts == {"allowed", "refused", "needs-floor"}


def test_an_odd_chip_is_told_with_the_rule_that_applied(table):
    practising(table).tap("skip " * 4)
    hints = []
    play(table, wrongly("done"), lambda: hints.append(table.screen.prompt.hint))
    assert "Odd chips: $5 to board 1. (" in table.lines[0] and not any("button" in each for each in hints)


def test_the_winners_are_told_pot_by_pot_with_the_kicker_that_decided():
    practice = at_the_winners(Lesson.SIDE_POTS, table_setup(), 0)
    seats = [(1, 40, "Qh 2d"), (5, 90, "3d 7d"), (6, 90, "9s 2c")]
    seats = [{"seat": seat, "put_in": bet, "all_in": True, "cards": cards} for seat, bet, cards in seats]
    dealt = read_hand({"seats": seats, "board": "5h Ts 5s Td", "runs": ["8c"]})
    practice.hand = practice.hand._replace(dealt=dealt, result=settle(dealt))
    assert practice._winners_in_words() == (
        "Side pot: Seat 6 (two pair, tens and fives, nine kicker). "
        "Main pot: Seat 1 (two pair, tens and fives, queen kicker)."
    )


def test_the_floors_answer_is_told_before_one_board_is_dealt():
    practices = (at_the_winners(Lesson.THE_RULES, table_setup(), seed) for seed in range(20))
    practice = next(each for each in practices if check(each.hand.asked).verdict == "needs-floor")
    assert practice.screen.banner.words.endswith("This time the floor says to run it once.")


def test_the_first_hand_has_no_tie_so_one_tap_names_its_winners():
    for seed in range(100):
        (pot,) = practice_hand(Lesson.TAPS, table_setup(), Random(seed)).result.shares
        assert len(pot.awards) == len({award.seat for award in pot.awards}) == 2


def test_it_cannot_be_opened_during_a_hand(table):
    assert not table.type("3 o").can_tap("practise")
    table.table.handle(Request(Command.PRACTISE))
    assert table.table.practice is None


def test_a_new_table_leads_to_a_finished_hand_by_taps_alone(start, ledger):
    dealer = start().tap("practise")
    short, caller = (seat.seat for seat in sorted(dealer.table.practice.hand.dealt.seats, key=lambda s: not s.all_in))
    assert f"Tap seat {short}" in dealer.tap(f"seat-{caller}").reads("question")
    dealer.tap(f"seat-{short} seat-{caller} flop all-agree")
    assert play(dealer).headline == "✓ All right" and dealer.push
    assert dealer.reads("set-up-table").startswith("Practice: nothing is recorded") and not dealer.can_tap("call-floor")
    assert dealer.tap("record leave-practice").can_tap("set-up") and stored(ledger) == []


def test_every_screen_of_every_lesson_fits(sit):
    dealer = practising(sit(size=(1024, 600))).tap("skip")
    for _lesson in list(Lesson)[1:]:
        play(dealer, wrongly("done"), lambda: check_screen(dealer, "leave-practice"))
        dealer.table.practice._course._coming.pop(min(1, len(dealer.table.practice._course._coming) - 1))
        dealer.tap("record")
