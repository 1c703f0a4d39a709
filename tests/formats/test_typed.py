"""Games, stakes, amounts and times as people write them: read whole, or refused with what to write."""

from datetime import datetime, time
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
import time_machine

import runtwice
from runtwice.core.games import LAYOUTS, Game, game_name
from runtwice.core.problems import RunTwiceError
from runtwice.formats.input.fields import date_or_time, moment, time_of_day
from runtwice.formats.input.hand_file import read_hand
from runtwice.formats.input.rule_file import find_rules
from runtwice.formats.input.table_file import read_table, read_variant

TYPED = Path(__file__).parent / "typed"


def refusal(read, *given):
    with pytest.raises(RunTwiceError) as refused:
        read(*given)
    return str(refused.value)


def put_in(*amounts, **keys):
    seats = [{"seat": seat, "put_in": amount} for seat, amount in enumerate(amounts, 1)]
    return [seat.put_in for seat in read_hand({"seats": seats, **keys}).seats]


@pytest.mark.parametrize(
    ("name", "read", "value"),
    [
        ("cent-sign", lambda hand: hand.total, 1_50),
        ("currency-word", lambda hand: [seat.put_in for seat in hand.seats], [400_00, 400_00]),
        ("dotted-time", lambda hand: hand.played_at.time(), time(21, 45)),
        ("twelve-hour-time", lambda hand: hand.played_at.time(), time(21, 15)),
        ("plo-is-pot-limit", lambda hand: hand.limit, "pot-limit"),
        ("stakes-with-a-dash", lambda hand: hand.blinds, (1_00, 2_00)),
        ("game-full-name", lambda hand: (hand.game, hand.limit), ("holdem", "no-limit")),
    ],
)
def test_a_file_with_one_reading_is_read(name, read, value):
    hand = runtwice.load_hand(TYPED / f"{name}.toml")
    assert (read(hand), runtwice.settle(hand).verdict) == (value, "allowed")


@pytest.mark.parametrize(
    ("name", "advice"),
    [("decimal-comma-blinds", "quote such blinds"), ("poker-word-hint", "put_in"), ("drawmaha", "out of scope")],
)
def test_any_other_file_is_told_what_to_write(name, advice):
    words = refusal(runtwice.load_hand, TYPED / f"{name}.toml")
    assert advice in words and "Did you mean" not in words and "omaha" not in words


@pytest.mark.parametrize(
    ("cents", "ways"),
    [
        (75, ["75¢", "75 c", "75 cents", "75p", "$.75", "0,75 €", "７５￠"]),
        (400_00, ["400 lei", "RON 400", "400 zł", "400 Kč", "400 kr.", "Rs. 400", "R$400", "400 euros", "400,-"]),
        (400_00, ["US$400", "$400 USD", "CHF 400.–", "400₸", "400,- Kč"]),
    ],
)
def test_an_amount_may_carry_its_currency(cents, ways):
    assert [put_in(typed) for typed in ways] == [[cents]] * len(ways)


def test_an_amount_may_carry_the_files_own_word_for_its_currency():
    assert put_in("400 Chips", "chips 5", currency="chips") == [400_00, 5_00]
    assert put_in("$5", "50¢", "6 dollars", currency="USD") == [5_00, 50, 6_00]


@pytest.mark.parametrize(
    "typed", ["5k€", "5 M$", "k$5", "0.75¢", "$75¢", "¢75", "75₥", "40 bb", "400 chips", "5€50", "Rs.50", "40+", "40-"]
)
def test_no_part_of_an_amount_is_dropped(typed):
    assert refusal(put_in, typed).startswith("seats[1].put_in: ")


@pytest.mark.parametrize(
    ("first", "second", "currency"), [("$5", "€5", ""), ("5", "€5", "$"), ("5", "25p", "$"), ("5 USD", "5 CAD", "")]
)
def test_one_file_has_one_currency(first, second, currency):
    assert "another currency" in refusal(lambda: put_in(first, second, currency=currency))
    assert "another currency" in refusal(read_table, {"unit": first, "blinds": second, "currency": currency})
    assert "another currency" in refusal(find_rules, {"unit": first, "min_pot": second, "currency": currency})


@pytest.mark.parametrize(
    ("cents", "ways"),
    [
        ((1_00, 2_00), ["1-2", "$1 - $2", "1–2 €", "$1/2", "1 / 2", "1,-/2,-", [1, 2]]),
        ((25, 50), ["25c/50c", "25¢-50¢", "0,25/0,50", "0,25-0,50", ".25/.50", ["0,25", "0,50"]]),
        ((50, 1_00, 2_00), ["50c/$1/$2"]),
    ],
)
def test_stakes_are_read_as_a_board_shows_them(cents, ways):
    assert [read_hand({"blinds": typed}).blinds for typed in ways] == [cents] * len(ways)


@pytest.mark.parametrize(
    "typed", ["25/50c", "100 200", "-1/2", "1/-2", "1/2 NL", "1/", [0, 5, 1], [1, 25, 2, 50]], ids=str
)
def test_doubtful_stakes_are_refused(typed):
    assert refusal(read_hand, {"blinds": typed}).startswith("blinds")


@pytest.mark.parametrize(
    ("label", "ways"),
    [
        ("no-limit hold'em", ["No Limit Hold'em", "Hold’em No-Limit", "NLHE", "NL Texas Hold 'Em", "texasholdem"]),
        ("limit hold'em", ["Limit Hold'em", "LHE", "FL holdem"]),
        ("pot-limit Omaha", ["PLO", "PLO4", "Pot Limit Omaha High", "4-card PLO"]),
        ("pot-limit Omaha hi-lo", ["PLO8", "PLO/8", "Omaha Hi/Lo (Pot Limit)", "PL Omaha 8 or better", "plohilo"]),
        ("limit Omaha hi-lo", ["FLO8", "LO8", "Limit Omaha H/L"]),
        ("pot-limit five-card Omaha", ["PLO5", "5 card PLO", "Five-Card Pot-Limit Omaha"]),
        ("pot-limit Big O", ["Pot Limit Big O", "PLO5/8", "5-card PLO hi-lo", "PL Big O hi-lo"]),
        ("no-limit Big Easy", ["the Big Easy", "six card Omaha high-low"]),
        ("no-limit short deck", ["6+", "6+ Hold'em", "Short Deck NLH", "six plus"]),
        ("pot-limit short deck Omaha", ["PLO 6+", "short deck PLO"]),
        ("no-limit Pineapple", ["Pineapple Hold'em"]),
        ("2/5 pot-limit Omaha", ["$2/$5 PLO", "PLO 2-5", "2 / 5 pot limit omaha", "PLO ($2/$5)"]),
        ("0.25/0.50 pot-limit five-card Omaha", ["PLO 5 - 25c/50c"]),
    ],
)
def test_a_game_is_read_by_its_usual_names(label, ways):
    assert [read_hand({"game": typed}).game_label for typed in ways] == [label] * len(ways)


def test_every_name_that_a_screen_shows_is_read_back():
    for game in Game:
        for layout in LAYOUTS:
            hand = read_hand({"game": game_name(game, layout)})
            assert (hand.game, hand.layout) == (game, layout)


@pytest.mark.parametrize(
    "typed",
    ["PLO 6-max", "NL", "PLO50", "$5 PLO", "Big O high", "no-limit PLO", "Omaha lo", "PLO bomb pot", "Irish", ""],
)
def test_no_part_of_a_games_name_is_dropped(typed):
    assert "is not a game that RunTwice knows" in refusal(read_hand, {"game": typed})


@pytest.mark.parametrize("typed", ["Sviten Special", "2-7 Triple Draw", "Razz", "7 card stud", "Badugi"])
def test_draw_and_stud_games_are_out_of_scope(typed):
    assert "out of scope" in refusal(read_hand, {"game": typed})


@pytest.mark.parametrize("keys", [{"limit": "no-limit"}, {"blinds": [1, 2]}, {"double_board": False}], ids=str)
def test_a_games_name_must_not_contradict_another_key(keys):
    assert "contradicts" in refusal(read_hand, {"game": "2/5 double board PLO"} | keys)


def test_rule_sets_and_tables_name_games_in_the_same_way():
    (offer,) = find_rules({"games": ["$2/$5 PLO"]}).games
    assert (offer.game, offer.limit, offer.blinds) == read_variant("2-5 PLO")[:3] == ("omaha", "pot-limit", (200, 500))
    assert read_variant("5/5 PL Ultimate Big O").label("$") == "$5/$5 pot-limit Ultimate Big O"
    assert "no place here" in refusal(find_rules, {"games": ["Ultimate Big O"]})


@pytest.mark.parametrize(
    ("written", "ways"),
    [
        ("2026-11-14T21:45", ["2026-11-14 21.45", "2026-11-14 21h45", "2026/11/14 9:45pm", "20261114T2145"]),
        ("2026-11-14T21:45", ["14.11.2026 21:45", "11/14/2026, 9.45 p.m.", "Nov 14th, 2026 at 9:45 PM"]),
        ("2026-11-14T00:05", ["14 November 2026 12:05 AM"]),
        ("2026-11-14T12:00", ["2026-11-14 12 pm"]),
        ("2026-11-14T21:45:30.5-07:00", ["2026-11-14T21:45:30.500-07:00", "2026-11-14 21:45:30,5 UTC-7"]),
        ("2026-11-14T21:45Z", ["2026-11-14t21:45z", "2026-11-14 21.45 UTC"]),
    ],
)
def test_a_time_is_read_as_people_write_it(written, ways):
    assert [date_or_time(typed) for typed in ways] == [datetime.fromisoformat(written)] * len(ways)


@pytest.mark.parametrize(
    "clock", ["21.5", "21,45", "21:45.30", "21-05", "21:00-22:00", "13:00 AM", "21:45 EST", "24:30", "evening"]
)
def test_no_part_of_a_time_is_dropped(clock):
    assert "2026-06-01 21:30" in refusal(moment, f"2026-11-14 {clock}")


@pytest.mark.parametrize("typed", ["2026-11-01 01:30", "2026-03-08 02:30"])
def test_a_time_that_the_clocks_repeat_or_skip_needs_its_offset(typed):
    with time_machine.travel(datetime(2026, 6, 1, tzinfo=ZoneInfo("America/Los_Angeles"))):
        assert "Add its offset" in refusal(moment, typed)


def test_a_time_of_day_is_read_in_the_same_way():
    assert [time_of_day(typed) for typed in (6, "4.30", "6 pm")] == [time(6), time(4, 30), time(18)]
    assert "not a time of day" in refusal(time_of_day, "4.5")


@pytest.mark.parametrize("key", ["antes", "straddle", "bomb pot", "tip", "limp", "stake"])
def test_a_word_of_the_game_is_not_taken_for_a_slip_of_the_fingers(key):
    assert "Did you mean" not in refusal(read_hand, {key: 5})
