"""What the players are told, on their view and on a slip."""

from fractions import Fraction

import pytest
from hypothesis import given, settings

from runtwice.books.custody import by_seat
from runtwice.books.record import Status, pushes
from runtwice.core.result import shares_by_seat
from runtwice.core.settlement import check, settle, settle_by_ruling
from runtwice.features.disputes.actions import Ruling, decide, hold_at_the_table
from runtwice.features.hands.players import HandShown, account_of
from runtwice.features.hands.recording import record_hand
from runtwice.output.pdf import fonts
from tests.support.commands import answer, run
from tests.support.hands import (
    FOULED,
    SIGNED,
    all_in,
    awkward_hands,
    declared,
    several_board_hands,
    two_pots,
    uncounted_side_pot,
)
from tests.support.people import FLOOR
from tests.support.players import SHOWN, hilo, nine_ways, paid
from tests.support.records import pages
from tests.support.sheets import tool


def lines(panel):
    return [" ".join(filter(None, [row.cited, row.figure, *map(str, row.cards)])) for row in (panel.title, *panel.rows)]


def told(shown):
    """The headline with its notices, the middle panels and the seats' panels."""
    account = account_of(shown)
    return lines(account.top), list(map(lines, account.middle)), list(map(lines, account.seats))


def unpaid(hand):
    return HandShown(hand, check(hand))


def test_before_the_cards_it_gives_the_boards_the_pots_the_fee_and_the_answers():
    top, pots, seats = told(SHOWN["asking"]())
    assert top == ["Run it twice?", "Each extra run costs $2 from the pot.", "The house takes: rake $5."]
    assert pots == [
        ["Main pot $400", "Split equally between 2 boards", "Seats 1, 2 and 3"],
        ["Side pot $530", "Split equally between 2 boards", "Seats 2 and 3"],
    ]
    assert seats == [["Seat 1 ✓", "Said yes"], ["Seat 2 ?", "No answer"], ["Seat 3 ✓", "Said yes"]]


def test_the_fee_is_the_one_that_is_really_taken():
    hand = hilo(rules={"run_fee": 2}, deductions=[{"kind": "run-fee", "amount": 3}])
    assert told(unpaid(hand))[0][:2] == ["Agreed: Run it twice", "Running it again costs $3 from the pot."]
    assert "There is no fee for running it again." in told(unpaid(hilo()))[0]


def test_a_side_pot_alone_says_how_the_main_pot_goes():
    hand = hilo(agreement={"runs": 2, "yes": [2, 3], "no": [1], "pots": [2]}, rules={"side_pots_alone": "allow"})
    top, (main, side), seats = told(unpaid(hand))
    assert (top[0], main[1], side[1]) == (
        "Agreed: Run the side pot twice",
        "The first board alone",
        "Split equally between 2 boards",
    )
    assert seats[0] == ["Seat 1 ✗", "Said no"]


def test_a_refusal_gives_its_reason_and_its_rule():
    top, pots, _seats = told(unpaid(declared(40, 50, 50, rules="heads-up")))
    assert top[0] == "Not allowed: Run it twice" and top[1].startswith("Too many players are still in the hand. (")
    assert pots == [] and not any("fee" in each for each in top)


def test_after_a_no_it_is_run_once():
    top, boards, seats = told(paid(declared(50, 50, winners=[[[2]]], agreement={"runs": 2, "yes": [1], "no": [2]})))
    assert top[0] == "Result: Run it once" and "a no from seat 2. (House" in top[1]
    assert boards == [["Board 1", "Seat 2 · best hand"]]
    assert seats == [["Seat 1 0", "Lost"], ["Seat 2 100", "Best hand"]]


def test_hi_lo_shows_every_winning_five_and_each_seats_reason():
    _top, boards, seats = told(paid(hilo()))
    assert boards == [
        [
            "Board 1 5h 7h 8c Ks 9d",
            "Seat 3 · eight-high straight 8c 7h 6c 5h 4d",
            "Seat 1 · 8-7-5-2-A low · main pot 8c 7h 5h 2s As",
            "Seat 2 · 8-7-5-3-A low · side pot 8c 7h 5h 3d Ah",
        ],
        ["Board 2 5h 7h 8c Jh 2c", "Seat 2 · ace-high flush Ah Qh Jh 7h 5h", "Seat 2 · 7-5-3-2-A low 7h 5h 3d 2c Ah"],
    ]
    assert seats == [
        ["Seat 1 $100", "Main pot", "Best low on board 1"],
        [
            *("Seat 2 $597", "Main pot $200", "Best high and low on board 2"),
            *("Side pot $397", "Best low on board 1 · best high and low on board 2"),
        ],
        ["Seat 3 $233", "Main pot $100", "Side pot $133", "Best high on board 1"],
    ]


def test_a_hi_lo_pot_that_is_not_halved_says_that_there_was_no_low():
    on_the_river = hilo(board="Th Jh Qd Ks 9d", runs=[], agreement=None)
    assert told(paid(on_the_river))[2][1][-1] == "Best high (no low)"
    named = declared(50, 50, game="omaha-hilo", winners=[{"high": [[1]], "low": []}, {"high": [[1]], "low": [[1]]}])
    assert told(paid(named))[2][0][-1] == "Best high (no low) on board 1 · best high and low on board 2"


def test_shares_of_different_pots_are_never_added_up():
    assert told(paid(uncounted_side_pot()))[2] == [
        ["Seat 1 1/2", "Of the main pot", "Best hand on board 1"],
        ["Seat 2 1/2", "Of the side pot", "Best hand on board 1"],
        ["Seat 3", "Of the main pot 1/2", "Of the side pot 1/2", "Best hand on board 2"],
    ]


def test_nine_ways_each_share_is_still_given():
    hand = nine_ways()
    for panel, seat in zip(account_of(paid(hand)).seats, hand.seats, strict=True):
        figures = [Fraction(row.figure) for row in (panel.title, *panel.rows) if row.figure]
        assert figures == [shares_by_seat(pot)[seat.seat] for pot in settle(hand).shares if seat.seat in pot.seats]


def test_rulings_and_held_chips_are_told_without_names_or_notes():
    top, boards, seats = told(SHOWN["ruled"]())
    assert top[:2] == ["First board only · Hand K7FQ-12", "The floor holds 50 of this hand's chips."]
    assert "A card came too soon (board 2). The floor ruled: Deal this street again. (WSOP 171)" in top
    assert "The floor ruled that only the first board counts. (WSOP 210)" in top
    assert boards[1][1:] == ["By the floor's ruling, it does not count."]
    assert (seats[1][0], seats[1][-1]) == ("Seat 2 140", "Of this, the floor holds 50")
    assert seats[2] == ["Seat 3 0", "Lost on board 1"]
    assert not any(word in str((top, boards, seats)) for word in ("Ann", "Bea"))


def test_amounts_that_the_floor_named_are_put_down_to_no_board():
    top, boards, seats = told(HandShown(hand := two_pots(), settle_by_ruling(hand, {2: 260_00})))
    assert (top, boards) == (["The floor named the amounts"], [])
    assert seats[:2] == [["Seat 1 0", "The floor awarded nothing"], ["Seat 2 260", "Awarded by the floor"]]


def test_a_fouled_deck_gives_every_bet_back():
    assert told(unpaid(two_pots(**FOULED)))[0][0] == "Waiting for the floor"
    top, boards, seats = told(paid(two_pots(**FOULED, **SIGNED)))
    assert (top[0], boards, seats[0]) == ("Fouled deck: every bet goes back", [], ["Seat 1 40", "Bet given back"])


@pytest.mark.parametrize("status", [Status.VOID, Status.ABANDONED, Status.PARKED, Status.FLOOR_CALL])
def test_a_hand_that_was_not_paid_shows_nobody_a_win(status):
    top, _middle, seats = told(paid(two_pots())._replace(status=status))
    assert "Result" not in top[0] and all(each[1:] == ["Said yes"] for each in seats)


def test_a_bomb_pot_asks_nobody():
    seats = [{"seat": seat, "put_in": 50} for seat in (1, 2)]
    top, pots, answers = told(unpaid(declared(seats=seats, double_board=True, agreement=None)))
    assert (top, pots[0][1], answers) == (["Double board"], "Split equally between 2 boards", [])


def test_a_hand_that_was_mucked_is_not_said_to_have_lost():
    first, second = all_in(50, 50)
    _top, _boards, seats = told(paid(declared(seats=[first | {"mucked": True}, second], winners=[[[2]], [[2]]])))
    assert (seats[0][1], seats[1][1]) == ("Mucked", "Every other hand was mucked")


@settings(max_examples=60)
@given(awkward_hands() | several_board_hands())
def test_each_seat_is_shown_what_it_is_pushed_and_every_winning_five(hand):
    result = settle(hand)
    account, due = account_of(HandShown(hand, result)), pushes(result)
    totals = {panel.title.seats[0]: panel.title.figure for panel in account.seats}
    assert totals == {seat: hand.money(due[seat]) for seat in totals} and {s for s in due if due[s]} <= set(totals)
    assert all(row.words for panel in account.seats for row in panel.rows)
    fives = {(seat, row.cards) for panel in account.middle for row in panel.rows for seat in row.seats}
    assert {(won.seat, won.cards) for pot in result.pots if pot.contested for won in pot.awards} <= fives


@pytest.fixture
def slip(ledger, tmp_path):
    def printed(seat, *more):
        answer("slip", "hand", seat, "--out", tmp_path / "slip.pdf", "--db", ledger.location, *more)
        (page,) = pages(tmp_path / "slip.pdf")
        return page

    return printed


def test_a_slip_says_why_its_player_won_or_lost(ledger, slip):
    record_hand(ledger, hilo(id="hand"))
    for words in (
        "Your share $100 Main pot Best low on board 1",
        "You had: three kings · 8-7-5-2-A low You won a part, and the rest went to seat 3.",
        "You had: pair of kings · 8-7-5-2-A low You lost to seat 2.",
        "Said yes: seats 1, 2 and 3",
        "Seat 1 $100 Seat 2 $597 Seat 3 $233",
    ):
        assert words in slip(1)


def test_the_losers_slip_gives_a_ruling_on_the_first_board_with_its_rule(ledger, slip):
    record_hand(ledger, two_pots(id="hand"))
    answer("correct", "hand", "--first-board", "--reason", "Ann saw it", "--by", "Bea", "--db", ledger.location)
    page = slip(3)
    assert "The floor ruled that only the first board counts. (WSOP 210) WSOP 210: " in page
    assert "Your share 0 Lost on board 1 Paid to you at the table 130 You still owe 130" in page
    assert "Qh Qc By the floor's ruling, it does not count." in page and "Ann" not in page

    answer("debt", "hand", "1", "collected", "--amount", "30", "--by", "Bea", "--db", ledger.location)
    assert "Paid to you at the table 130 You have paid back 30 You still owe 100" in slip(3)


def test_a_slip_tells_of_a_hold_and_then_of_the_ruling(ledger, slip):
    record_hand(ledger, two_pots(id="hand"))
    record = hold_at_the_table(ledger, FLOOR, "hand", "Ann says that she was short-paid.", amount=50_00)
    ((holder, _amount),) = by_seat(record.custody.held).items()
    assert "The floor holds 50 of this hand's chips." in slip(1)
    assert "Of this, the floor holds 50" in slip(holder) and "Of this" not in slip(1)
    decide(ledger, FLOOR, record, Ruling("Ann miscounted.", "House 9", "Cards speak.", hands_over=True))
    page = slip(holder, "--language", "fr")
    assert "and let the payout stand. (House 9) Le floor a examiné" in page and "House 9: Cards speak." in page
    assert "holds" not in page and "Ann" not in page


def test_a_slip_is_in_chinese_on_a_computer_with_no_fonts(ledger, slip, tmp_path, monkeypatch):
    monkeypatch.setattr(fonts, "_every_font", list)
    monkeypatch.setattr(fonts, "_installed", fonts._installed.__wrapped__)
    record_hand(ledger, two_pots(id="hand"))
    assert "U+" not in slip(3, "--language", "zh")
    assert "您的份额" in "".join(tool("pdftotext", tmp_path / "slip.pdf", "-").split())
    assert "'es', 'fr', 'de', 'zh'" in run("slip", "hand", 3, "--language", "it", "--out", tmp_path / "no.pdf").output
