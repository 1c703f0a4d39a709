from datetime import UTC, datetime

import pytest

from runtwice.core.games import Game, Kind, Limit
from runtwice.core.hand import Deduction, DeductionKind
from runtwice.formats.histories.transcript import game_in, limit_in
from tests.support.histories import GG_THREE_RUNS, STARS_SIDE_POT, audited

BOARD = "*** FLOP *** [2c 7d 9h]\n*** TURN *** [2c 7d 9h] [3s]\n*** RIVER *** [2c 7d 9h 3s] [4d]\n*** SHOW DOWN ***"
ACES_BEAT_KINGS = f"{BOARD}\nAnn: shows [As Ah]\nBob: shows [Ks Kh]"


@pytest.fixture
def judge(tmp_path):
    def judge(play, total, title="Hold'em No Limit ($1/$2 USD)", stacks=("$100", "$100", "$100")):
        seats = "\n".join(
            f"Seat {seat}: {name} ({stack} in chips)"
            for seat, name, stack in zip((1, 2, 3), ("Ann", "Bob", "Cy"), stacks, strict=True)
        )
        heading = f"PokerStars Hand #1: {title} - 2026/03/08 16:15:00 ET\nTable 'T' 6-max Seat #1 is the button"
        (audit,) = audited(tmp_path, f"{heading}\n{seats}\n{play}\n*** SUMMARY ***\nTotal pot {total}\nBoard []\n")
        return audit

    return judge


def test_each_pot_bears_the_rake_that_the_history_states(tmp_path):
    (audit,) = audited(tmp_path, STARS_SIDE_POT)
    assert audit.matches
    assert audit.hand.deductions == (Deduction(149, pot=1), Deduction(151, pot=2))
    assert audit.result.won == {1: 4426, 2: 6925, 3: 11349}
    assert audit.result.returned == {3: 5025}
    assert (audit.site, audit.id, audit.hand.table) == ("PokerStars", "7001", "Vega II")
    assert audit.hand.played_at == datetime(2026, 3, 8, 20, 15, tzinfo=UTC)


def test_three_runs_with_a_jackpot_fee(tmp_path):
    (audit,) = audited(tmp_path, GG_THREE_RUNS)
    assert (audit.site, audit.matches, audit.result.runs) == ("GGPoker", True, 3)
    assert audit.hand.deductions == (Deduction(1500, pot=1), Deduction(1000, DeductionKind.JACKPOT, 1))
    assert len(audit.hand.board) == 3


def test_an_odd_cent_on_the_wrong_board_is_reported(tmp_path):
    history = GG_THREE_RUNS.replace("Bob collected $658.33", "Bob collected $658.34")
    (audit,) = audited(tmp_path, history.replace("Ann collected $658.34", "Ann collected $658.33"))
    assert [(each.seat, each.over) for each in audit.differences] == [(2, -1), (4, 1)]
    assert audit.note == "Only odd chips went another way."


def test_a_pot_pushed_to_the_loser_is_reported(tmp_path):
    (audit,) = audited(tmp_path, STARS_SIDE_POT.replace("Ann collected", "Bob collected"))
    assert audit.explained() == [
        "Seat 1 (Ann) was paid $0, not $44.26: $44.26 short.",
        "Seat 2 (Bob) was paid $113.51, not $69.25: $44.26 over.",
    ]
    assert audit.note == ""


def test_a_wrong_uncalled_bet_is_reported(tmp_path):
    (audit,) = audited(tmp_path, STARS_SIDE_POT.replace("($50.25) returned", "($50) returned"))
    assert [(each.seat, each.over) for each in audit.differences] == [(3, -25)]
    assert audit.note == "In all, $0.25 less was paid than the pots held after fees."


def test_an_old_history_returns_an_uncalled_bet_without_saying_so(tmp_path):
    (audit,) = audited(tmp_path, STARS_SIDE_POT.replace("Uncalled bet ($50.25) returned to Cy\n", ""))
    assert audit.matches


THREE_WAY = f"""\
Ann: bets $10 and is all-in\nBob: raises $40 to $50\nCy: calls $50\n{ACES_BEAT_KINGS}\nCy: shows [Qs Qh]
Ann collected $28.5 from pot\nBob collected $75 from pot"""


def test_unnamed_pots_bear_the_fees_that_the_awards_show(judge):
    audit = judge(THREE_WAY, "$110 | Rake $5.5 | Jackpot $1")
    assert audit.matches
    assert [pot.deducted for pot in audit.result.pots] == [150, 500]


def test_no_sharing_of_the_fees_excuses_a_pot_that_grew(judge):
    audit = judge(THREE_WAY.replace("$28.5", "$31").replace("$75", "$72.5"), "$110 | Rake $5.5 | Jackpot $1")
    assert audit.matches is False
    assert "does not tell which pot" in audit.note


def test_a_missed_small_blind_is_dead_and_a_missed_big_one_plays(judge):
    audit = judge(
        "Bob: posts small blind $1\nCy: posts big blind $2\nAnn: posts small & big blinds $3\nAnn: checks\n"
        f"Bob: calls $1\nCy: folds\n{ACES_BEAT_KINGS}\nAnn collected $7 from pot",
        "$7 | Rake $0",
    )
    assert audit.matches
    assert (audit.hand.seat(1).put_in, audit.hand.seat(1).dead) == (200, 100)


@pytest.mark.parametrize("post", ["posts small blind $1", "posts missed blind $1"])
def test_a_second_small_blind_is_dead(judge, post):
    audit = judge(
        f"Bob: posts small blind $1\nCy: posts big blind $2\nAnn: {post}\nAnn: calls $2\nBob: calls $1\nCy: folds\n"
        f"{ACES_BEAT_KINGS}\nAnn collected $7 from pot",
        "$7 | Rake $0",
    )
    assert (audit.matches, audit.hand.seat(1).dead) == (True, 100)


def test_a_straddle_counts_the_blind_under_it(judge):
    audit = judge(
        "Bob: posts small blind $1\nCy: posts big blind $2\nBob: straddle $4\nBob: straddle $8\nAnn: calls $8\n"
        f"Cy: folds\nBob: checks\n{ACES_BEAT_KINGS}\nAnn collected $18 from pot",
        "$18",
    )
    assert (audit.matches, audit.hand.seat(2).put_in) == (True, 800)


def test_a_seat_all_in_for_less_than_the_ante_wins_only_what_it_matched(judge):
    audit = judge(
        "Ann: posts the ante 15 and is all-in\nBob: posts the ante 25\nCy: posts the ante 25\n"
        "Bob: posts small blind 500\nCy: posts big blind 1,000\nBob: calls 500\nCy: checks\n"
        f"{ACES_BEAT_KINGS}\nCy: mucks hand\nBob collected 2,020 from side pot\nAnn collected 45 from main pot",
        "2,065 Main pot 45. Side pot 2,020. | Rake 0",
        "Tournament #9, $10+$1 USD Hold'em No Limit - Level IX (500/1000)",
        ("15", "9,000", "8,000"),
    )
    assert (audit.matches, audit.hand.kind, audit.hand.unit) == (True, Kind.TOURNAMENT, 100)
    assert audit.hand.seat(3).mucked


def test_an_ante_that_nobody_matched_may_come_back_as_a_side_pot(judge):
    audit = judge(
        "Ann: posts the ante 15 and is all-in\nBob: posts the ante 25\nBob: posts big blind 100\n"
        f"Uncalled bet (100) returned to Bob\n{ACES_BEAT_KINGS}\n"
        "Bob collected 10 from side pot\nAnn collected 30 from main pot",
        "40 Main pot 30. Side pot 10. | Rake 0",
        stacks=("15", "9,000", "8,000"),
    )
    assert audit.matches


def test_a_big_blind_ante_goes_to_the_main_pot(judge):
    audit = judge(
        "Cy: posts the ante $2\nCy: posts big blind $2\nAnn: calls $1 and is all-in\nBob: calls $2\nCy: checks\n"
        f"{ACES_BEAT_KINGS}\nCy: mucks hand\nAnn collected $5 from main pot\nBob collected $2 from side pot",
        "$7 | Rake $0",
    )
    assert audit.matches


def test_a_cash_drop_joins_the_pot(judge):
    play = f"Cash Drop to Pot : total $20\nAnn: bets $5\nBob: calls $5\n{ACES_BEAT_KINGS}\nAnn collected $30 from pot"
    assert judge(play, "$30 | Rake $0").matches


def test_reaching_the_cap_is_all_in(tmp_path):
    history = STARS_SIDE_POT.replace("($100 in", "($500 in").replace("($150.25 in", "($500 in")
    history = history.replace("bets $120.25 and is all-in", "bets $70 and has reached the $100 cap")
    history = history.replace("calls $70 and is all-in", "calls $70 and has reached the $100 cap")
    (audit,) = audited(tmp_path, history.replace("Uncalled bet ($50.25) returned to Cy\n", ""))
    assert (audit.matches, audit.result.verdict) == (True, "allowed")
    assert all(seat.all_in for seat in audit.hand.seats)


def test_a_hand_that_should_not_have_been_run_twice_is_still_paid_and_keeps_its_verdict(tmp_path):
    history = GG_THREE_RUNS.replace(" and is all-in", "").replace("($1,000 in", "($9,000 in")
    history = history.replace("($1,250.5 in", "($9,000 in").replace("$1,220.5", "$970")
    (audit,) = audited(tmp_path, history.replace("Uncalled bet ($250.5) returned to Bob\n", ""))
    assert (audit.matches, audit.result.verdict) == (True, "refused")


def test_hi_lo_is_quartered(judge):
    audit = judge(
        f"Ann: bets $10\nBob: calls $10\n{BOARD}\nAnn: shows [As 6h 9s 9d]\nBob: shows [Ac 6d Kh Kd]\n"
        "Ann collected $10 from pot\nAnn collected $5 from pot\nBob collected $5 from pot",
        "$20 | Rake $0",
        "Omaha Hi/Lo Pot Limit ($1/$2 USD)",
    )
    assert (audit.matches, audit.result.won) == (True, {1: 1500, 2: 500})


def test_betting_between_two_boards_makes_a_double_board(tmp_path):
    history = GG_THREE_RUNS.split("*** FIRST FLOP")[0] + (
        "*** FIRST FLOP *** [2c 7d 9h]\n*** SECOND FLOP *** [Kc 8d 2h]\nBob: bets $20\nAnn: calls $20\n"
        "*** FIRST TURN *** [2c 7d 9h] [3s]\n*** SECOND TURN *** [Kc 8d 2h] [5s]\n"
        "*** FIRST RIVER *** [2c 7d 9h 3s] [4d]\n*** SECOND RIVER *** [Kc 8d 2h 5s] [Jd]\n"
        "Ann: shows [As Ah]\nBob: shows [Ks Kh]\nAnn collected $50 from pot\nBob collected $50 from pot\n"
        "*** SUMMARY ***\nTotal pot $100\nHand was run two times\n"
    )
    (audit,) = audited(tmp_path, history)
    assert (audit.matches, audit.hand.double_board, audit.result.verdict) == (True, True, "allowed")


@pytest.mark.parametrize(
    "name",
    ["a b", "x: folds", "Bob: calls $5", ":D", "Иван", "李 小龙", "(x) $5", "Seat 9", "Bo", "Bobby", "[As]", "a\tb"],
)
def test_any_name_will_do(tmp_path, name):
    (audit,) = audited(tmp_path, STARS_SIDE_POT.replace("Ann", name))
    assert (audit.matches, audit.hand.seat(1).name) == (True, name)


def test_chat_and_comings_and_goings_change_nothing(tmp_path):
    noise = 'Dee said, "Bob collected $5 from pot, Cy cashed out"\nEve joins the table at seat #6\nDee has timed out\n'
    (audit,) = audited(tmp_path, STARS_SIDE_POT.replace("Bob: checks\n", noise))
    assert audit.matches


@pytest.mark.parametrize("sign", ["€", "£", "₹", "¥", "CA$", ""])
def test_any_currency_will_do(tmp_path, sign):
    (audit,) = audited(tmp_path, STARS_SIDE_POT.replace("$", sign))
    assert (audit.matches, audit.hand.currency) == (True, sign)


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("Ann collected $44.26 from main pot", "Ann cashed out the hand for $40 | Cash Out Fee $0.40", "cash-out"),
        ("Hold'em No Limit", "7 Card Stud Limit", "other-game"),
        ("Hold'em No Limit", "Triple Draw 2-7 Lowball Limit", "other-game"),
        ("Dee: folds", "Hand cancelled", "cancelled"),
        ("*** SUMMARY ***", "", "cut-off"),
        ("Bob: calls $29", "Bob: calls $19", "unreadable"),
        ("[5c]", "[As]", "unreadable"),
        ("[As Ah]", "[As]", "cards-hidden"),
    ],
)
def test_what_cannot_be_judged_is_named(tmp_path, old, new, code):
    (audit,) = audited(tmp_path, STARS_SIDE_POT.replace(old, new))
    assert (audit.matches, audit.skipped.code, audit.id) == (None, code, "7001")


def test_a_hand_with_no_showdown_is_not_judged(judge):
    audit = judge("Ann: bets $5\nBob: folds\nUncalled bet ($5) returned to Ann\nAnn collected $3 from pot", "$3")
    assert audit.skipped.code == "no-showdown"


@pytest.mark.parametrize(
    ("title", "game", "limit"),
    [
        ("6+ Hold'em No Limit (Button Blind $1 - Ante $1 USD)", Game.SHORT_DECK, Limit.NO_LIMIT),
        ("ShortDeck No Limit ($1)", Game.SHORT_DECK, Limit.NO_LIMIT),
        ("PLO ($2/$5)", Game.OMAHA, Limit.POT_LIMIT),
        ("PLO-5 ($2/$5)", Game.OMAHA_5, Limit.POT_LIMIT),
        ("6 Card Omaha Pot Limit ($1/$2)", Game.OMAHA_6, Limit.POT_LIMIT),
        ("Courchevel Hi/Lo Pot Limit ($1/$2)", Game.OMAHA_5_HILO, Limit.POT_LIMIT),
        ("HORSE (Omaha Hi/Lo Limit, $2/$4 USD)", Game.OMAHA_HILO, Limit.FIXED_LIMIT),
        ("Mixed NLH/PLO (Hold'em No Limit, $1/$2)", Game.HOLDEM, Limit.NO_LIMIT),
        ("Tournament #1, Omaholic Draw Special $5 Hold'em No Limit - Level5(5/10)", Game.HOLDEM, Limit.NO_LIMIT),
        ("Pot Limit Omaha 5 Hi/Lo (8 or Better)", Game.OMAHA_5_HILO, Limit.POT_LIMIT),
        ("(Pot Limit Omaha Hi)", Game.OMAHA, Limit.POT_LIMIT),
    ],
)
def test_titles(title, game, limit):
    assert (game_in(title), limit_in(title)) == (game, limit)
