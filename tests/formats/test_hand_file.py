import codecs
import io
import json
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runtwice.core.cards import write_cards
from runtwice.core.problems import RunTwiceError
from runtwice.core.settlement import settle
from runtwice.formats.input.amounts import read_amount
from runtwice.formats.input.hand_file import HAND_KEYS, read_hand, read_hands
from tests.support.hands import EXAMPLES, example, two_pots

TOML = (EXAMPLES / "two-pots.toml").read_text(encoding="utf-8")
LINE = json.dumps(example())


def read(content, name=None):
    content = content.encode() if isinstance(content, str) else content
    return [hand for _line, hand in read_hands(io.BufferedReader(io.BytesIO(content)), name and EXAMPLES / name)]


def problem_with(content):
    (error,) = read(content)
    return error.problems[0]


@pytest.mark.parametrize(
    ("typed", "cents"),
    [
        *[(typed, 1250_50) for typed in ("$1,250.50", "1.250,50", "1 250,5", "1'250.50", "1250.5 €", "EUR 1250,50")],
        *[(typed, 1250_00) for typed in (1250, "1,250", "1 250", "1\u202f250", " £ 1250 ", Decimal("1.25e3"))],
        ("1.250.000", 1_250_000_00),
        ("1,25,000", 125_000_00),
        (".5", 50),
        (Decimal("0.07"), 7),
        (Decimal("999999999999.99"), 999_999_999_999_99),
    ],
)
def test_amounts_are_taken_as_people_type_them(typed, cents):
    assert read_amount(typed) == cents


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("1.250", "two readings"),
        (Decimal("1.250"), "two readings"),
        ("0.125", "two decimals"),
        ("0,250", "two decimals"),
        ("12,34,56", "not an amount"),
        ("5k", "not an amount"),
        (Decimal("NaN"), "not an amount"),
        (Decimal("1e999999999"), "not an amount"),
        (-40, "negative"),
        ("-$40", "negative"),
        (True, "needed"),
        ("1000000000000.01", "trillion"),
        (10**5000, "trillion"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_doubtful_amount_is_refused_with_the_cause(typed, cause):
    with pytest.raises(RunTwiceError, match=cause):
        read_amount(typed)


@pytest.mark.parametrize(
    "typed", ["Ts Js Kh", "10s js KH", "TSJSKH", "t♠, J♠\ufe0f, k♡", "[Ts Js Kh]", ["10s", "Js", "kh"]]
)
def test_cards_are_taken_as_people_type_them(typed):
    assert write_cards(two_pots(board=typed).board) == "Ts Js Kh"


def test_names_and_keys_are_taken_in_any_case():
    keys = example(rules="WSOP 2026", game="Hold’em", limit="No Limit", blinds="$5/$10")
    keys["Agreement"] = {"RUNS": "2", "yes": "3, 2, 1"}
    del keys["agreement"]
    assert read_hand(keys) == two_pots()
    assert two_pots(game="PLO", limit=None).game == "omaha"


@pytest.mark.parametrize("text", [TOML, LINE, json.dumps(example(), indent=2)], ids=["toml", "line", "json"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(text, encoding, line_end):
    (hand,) = read(("\n" + text.replace('"A"', '"José"')).replace("\n", line_end).encode(encoding))
    assert (hand.seats[0].name, hand.seats[1:]) == ("José", two_pots().seats[1:])


def test_a_file_pasted_from_a_web_page_or_typed_in_wide_letters_reads_the_same():
    pasted = TOML.replace(" = ", "\xa0=\xa0").replace("holdem", "ｈｏｌｄｅｍ").replace("9s", "９ｓ")
    assert read(pasted) == [two_pots()]
    assert read(pasted.replace('"A"', '"A\xa0B"'))[0].seats[0].name == "A\xa0B"


def test_an_unknown_key_suggests_the_nearest_and_every_fault_is_named():
    (error,) = read(TOML.replace("put_in = 40", "putin = 40").replace("Qd Jh", "Qd 1x"))
    assert [(each.code, each.where) for each in error.problems] == [
        ("bad-key", "seats[1].putin"),
        ("bad-card", "seats[3].cards"),
    ]
    assert 'Did you mean "put_in"?' in str(error)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not a text file"),
        (TOML[: TOML.index("Qd Jh")], "not valid TOML"),
        (TOML.replace('"A"', "“A”"), "curly quotes"),
        (LINE[:-1], "not valid JSON"),
        ('{"unit": 5, "unit": 1}', "given twice"),
        ('{"unit": 5, "Unit": 1}', "given twice"),
        ('{"unit": ' + "9" * 5000 + "}", "far too large"),
        ("unit = 0x" + "f" * 9000, "trillion"),
        ("button = 0x" + "f" * 9000, "whole number"),
        ("unit = 1.250", "two readings"),
        ('{"note": "' + "x" * 2001 + '"}', "2,000 characters"),
        ('{"note": "\\u001b[2J"}', "U+001B"),
        ('{"note": "\\ud800"}', "U+D800"),
        ('{"played_at": "1/2/2026"}', "ISO 8601"),
        ('{"runs": [{"high": [1, 2]}]}', "an order or a tie"),
        ('{"note": "' + "x" * 1_000_000 + '"}', "1 MB"),
        ('{"seats": ' + "[" * 100_000, "nested"),
        ("a" + ".a" * 200_000 + " = 1", "nested"),
        ("a" + '."a"' * 200_000 + " = 1", "nested"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_names_its_cause(content, cause):
    assert cause in problem_with(content).message


@pytest.mark.parametrize("bad", ["{", '{"seats": [', "nonsense", "[1]", '{"note": "' + "x" * 2_000_000 + '"}'], ids=len)
@pytest.mark.parametrize("place", [0, 1])
def test_one_bad_line_does_not_stop_the_rest(bad, place):
    lines = [LINE, "", LINE]
    lines.insert(place, bad)
    hands = read("\n".join(lines), "hands.jsonl")
    assert [isinstance(hand, RunTwiceError) for hand in hands] == [line == bad for line in lines if line]


def test_files_that_were_joined_may_each_bring_a_byte_order_mark():
    assert read((codecs.BOM_UTF8 + LINE.encode() + b"\n") * 2) == [two_pots()] * 2


_words = st.sampled_from([*HAND_KEYS, "seat", "put_in", "amount", "high", "yes", "As Kd", "flop", "1,250"])
_values = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 12) | st.decimals() | st.text(max_size=6) | _words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_words, inner, max_size=3),
    max_leaves=8,
)


@settings(max_examples=400)
@given(st.dictionaries(st.sampled_from(["rules", *HAND_KEYS]), _values, max_size=2))
def test_any_values_give_a_result_or_a_clear_error(changes):
    try:
        result = settle(two_pots(**changes))
    except RunTwiceError as error:
        assert error.code != "unbalanced" and str(error).encode()
    else:
        assert result.decided == result.payable


@pytest.mark.parametrize(
    ("keys", "where"),
    [({"blinds": "5,10"}, "blinds"), ({"unit": "5²"}, "unit"), ({"runs": [{"high": (1, 2)}]}, "runs[1].high")],
)
def test_what_could_be_read_two_ways_is_refused(keys, where):
    with pytest.raises(RunTwiceError) as refusal:
        read_hand(keys)
    assert [problem.where for problem in refusal.value.problems] == [where]


def test_a_rule_file_may_be_given_as_a_path():
    assert read_hand({"rules": EXAMPLES / "riverside-rules.toml"}).rules.name == "riverside"
