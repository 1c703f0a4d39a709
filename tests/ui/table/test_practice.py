"""Practice: every lesson of every game, answered rightly and wrongly by a dealer who asks `settle`."""

from random import Random

import pytest

from runtwice.core.awards import Showdown
from runtwice.core.games import BOARD_GAMES, ONE_BOARD, Game
from runtwice.core.result import Half, Step
from runtwice.core.settlement import check, settle
from runtwice.ui.table.draft.evaluation import Evaluation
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
        return [
            each for pot in practice_hand(lesson, table_setup(), Random(seed)).result.pots for each in pot.divisions
        ]

    for seed in range(5):
        assert any(any(each.odd) for each in divisions(Lesson.ODD_CHIPS, seed))
        assert {Step.HALVES, Step.TIE} <= {each.step for each in divisions(Lesson.QUARTERING, seed)}
    verdicts = {check(practice_hand(Lesson.THE_RULES, table_setup(), Random(seed)).asked).verdict for seed in range(20)}
    assert verdicts == {"allowed", "refused", "needs-floor"}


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
