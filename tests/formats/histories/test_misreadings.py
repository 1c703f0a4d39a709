"""The invented histories in `samples` each show a way in which real ones are written."""

import random
import re
from pathlib import Path

import pytest

from runtwice.core.problems import RunTwiceError
from tests.support.histories import GG_THREE_RUNS, STARS_SIDE_POT, audited

SAMPLES = Path(__file__).with_name("samples")


def sample(name):
    return next(SAMPLES.glob(f"{name}.*")).read_text(encoding="utf-8")


@pytest.fixture
def judged(tmp_path):
    def judge(text):
        (audit,) = audited(tmp_path, text)
        return audit

    return judge


@pytest.mark.parametrize(
    "name",
    [
        *("gg-cashout", "pokernow-silent-seat", "pokernow-sorted-by-time", "stars-converted-colon"),
        *("stars-no-collected-line", "stars-rupees", "stars-summary-board"),
        *("clubgg-checked-down", "clubgg-double-board", "stars-format-other-brand"),
    ],
)
def test_it_matches(judged, name):
    assert judged(sample(name)).summary == "Paid as RunTwice would pay it."


@pytest.mark.parametrize(("name", "total"), [("clubgg-checked-down", 20_00), ("clubgg-double-board", 60_00)])
def test_clubgg_gives_each_street_once_for_each_board(judged, name, total):
    audit = judged(sample(name))
    assert (audit.site, audit.hand.total, audit.hand.double_board) == ("ClubGG", total, True)
    assert [(won.run, won.seat) for won in audit.result.pots[0].awards] == [(1, 1), (2, 2)]
    assert judged(sample(name).replace("c41d09aa collected", "Hero collected")).matches is False


def test_two_boards_with_different_betting_are_not_judged(judged):
    audit = judged(sample("clubgg-double-board").replace("bets $20", "bets $10", 1))
    assert audit.is_suspect and "flop for two boards" in audit.summary


def test_a_street_that_is_dealt_again_with_no_betting_is_a_second_run(judged):
    text = re.sub(r"(?s)\*\*\* FLOP \*\*\* \[Kc.*?(?=\*\*\* TURN)", "", sample("clubgg-double-board"))
    audit = judged(
        text.replace("Kc 8s 3d", "As 9d 4c").replace("c41d09aa collected", "Hero collected").replace("$30)", "$0)")
    )
    assert (audit.matches, audit.hand.double_board, audit.result.runs) == (True, False, 2)


@pytest.mark.parametrize(
    ("brand", "site"), [("888poker ", "888poker"), ("Red Star ", "Red Star"), ("", "Unnamed site")]
)
def test_pokerstars_layout_under_any_brand(judged, brand, site):
    audit = judged(sample("stars-format-other-brand").replace("Betfair ", brand))
    assert (audit.site, audit.matches) == (site, True)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("Winamax Poker - CashGame\n*** PRE-FLOP *** \nAnn folds\n", "another site's layout"),
        ("Mano n. 12 di PokerStars\n*** CARTE COPERTE *** \nAnn: passa\n", "must be in English"),
        ("My poker notes\n", r"PokerNow hand\.$"),
    ],
)
def test_a_file_with_no_hand_is_told_the_true_reason(judged, text, why):
    with pytest.raises(RunTwiceError, match=why):
        judged(text)


def test_fees_that_were_shared_another_way_are_told_from_a_wrong_payout(judged):
    text = sample("fee-per-winner")
    assert judged(text).note == "Only the fees were shared another way."
    wrong = judged(text.replace("$15.20", "$16.20").replace("$15 ", "$14 "))
    assert wrong.matches is False and not wrong.note


@pytest.mark.parametrize("text", [sample("pokernow-json"), "player_nickname,player_id,buy_in\nOrla,aa11,100\n"])
def test_pokernows_other_downloads_point_to_the_csv(judged, text):
    for written in (text, text.replace("\n", "")):
        with pytest.raises(RunTwiceError, match="download the full log, which is a CSV") as refused:
            judged(written)
        assert "English" not in str(refused.value)


@pytest.mark.parametrize("seed", range(10))
def test_a_log_in_any_order(judged, seed):
    heading, *rows = sample("pokernow-silent-seat").splitlines()
    random.Random(seed).shuffle(rows)
    assert judged("\n".join([heading, *rows])).matches


def test_a_log_whose_order_a_spreadsheet_rounded(judged):
    assert judged(re.sub(r"(?m)\d{15}$", "1.782E+14", sample("pokernow-silent-seat"))).matches


def test_a_seat_that_posts_and_never_acts_is_out(judged):
    rows = sample("pokernow-silent-seat").splitlines()
    assert judged("\n".join(row for row in rows if not row.startswith('"""Vik') or "posts" in row)).matches


@pytest.mark.parametrize("money", [r"R$ \1", r"CHF \1", r"₹\1", r"\1 kr", r"\1 zł", r"\1€", r"Rs.\1"])
def test_any_currency(judged, money):
    assert judged(re.sub(r"\$([\d.]*\d)", money, STARS_SIDE_POT)).matches


@pytest.mark.parametrize("hand", [STARS_SIDE_POT, GG_THREE_RUNS], ids=["stars", "gg"])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        (r"(?m)^\w+ collected .*\n", ""),
        (r"(?m)^(\*\*\* \w+ RIVER \*\*\*).*", r"\1 [??]"),
        (r"(Total pot|Rake|Board) ", r"\1: "),
        (r"\*\*\* SUMMARY \*\*\*", "*** Summary ***"),
    ],
)
def test_the_summary_makes_up_for_what_is_missing(judged, hand, old, new):
    changed, count = re.subn(old, new, hand)
    assert count and judged(changed).matches


def test_the_summary_does_not_hide_a_short_payment(judged):
    assert judged(STARS_SIDE_POT.replace("collected $44.26", "collected $40")).matches is False


@pytest.mark.parametrize("old", ["Total pot", "in chips"])
def test_a_whole_hand_is_never_called_cut_off(judged, old):
    assert judged(STARS_SIDE_POT.replace(old, "?")).skipped.code == "unreadable"


@pytest.mark.parametrize("written", ['"{:,}"', "{:.14E}", "{}.0"])
def test_the_order_as_a_spreadsheet_writes_it(judged, written):
    log = re.sub(r"(?m)\d{15}$", lambda order: written.format(int(order[0])), sample("pokernow-sorted-by-time"))
    assert judged(log).matches


def test_a_sorted_log_that_has_lost_a_rows_order_is_refused(judged):
    with pytest.raises(RunTwiceError, match="line 2 has no number under order"):
        judged(sample("pokernow-sorted-by-time").replace("178000000313703", "#VALUE!"))
