"""Slips at the command line get a clear answer, and never a quietly wrong one."""

import json

import pytest

from tests.support.commands import answer, answers, run
from tests.support.hands import EXAMPLES, example

SIGNED = "--by", "Supervisor 1"


@pytest.fixture
def file_of(tmp_path):
    def write(*hands):
        (path := tmp_path / "hands.jsonl").write_text("\n".join(map(json.dumps, hands)))
        return path

    return write


@pytest.fixture
def three_days(ledger, monkeypatch, file_of):
    """The hands `day-1` to `day-3`, at noon on the first three days of June 2020, in a room in Tokyo."""
    monkeypatch.setenv("RUNTWICE_DB", ledger.location)
    answer("settings", "--time-zone", "Asia/Tokyo", *SIGNED)
    hands = (example(id=f"day-{day}", played_at=f"2020-06-0{day}T12:00+09:00") for day in (1, 2, 3))
    return answers("record", file_of(*hands))


def refusal(*arguments):
    return answer(*arguments, status=2)["errors"][0]


def listed(*filters):
    return [each["id"] for each in answers("list", *filters)]


@pytest.mark.parametrize("words", ["list --limit x", "list --limt 5", "dispute open", "setle"])
def test_a_wrong_flag_is_json_too(words):
    assert refusal(*words.split())["code"] == "bad-value"
    assert "Usage:" in run(*words.split()).stderr


def test_a_day_and_a_period_both_hold(three_days):
    assert listed("--day", "2020-06-02", "--since", "2020-05-01", "--until", "2020-07-01") == ["day-2"]
    assert listed("--day", "2020-06-02", "--since", "2020-06-02T13:00") == []


@pytest.mark.parametrize(
    ("filters", "where"),
    [
        (["--since", "2020-07-01", "--until", "2020-05-01"], "until"),
        (["--day", "2020-06-02T12:00"], "day"),
        (["--until", "0001-01-02"], "until"),
        (["--min-amount", "x"], "min_amount"),
        (["--player", " "], "player"),
        (["--number", ""], "number"),
        (["--card", ""], "card"),
    ],
)
def test_a_filter_that_cannot_be_meant_is_refused_by_its_name(three_days, filters, where):
    assert refusal("list", *filters)["where"] == where


def test_a_name_is_found_without_its_punctuation(three_days, file_of):
    answer("record", file_of(example(id="named", dealer="O’Dealer, A.")))
    assert listed("--dealer", "a o'dealer") == ["named"]


def test_a_shift_with_one_end_given_never_runs_backwards(three_days):
    past, future = answer("shift", "--until", "2020-06-02"), answer("shift", "--since", "2999-01-01")
    assert (past["since"], past["totals"][0]["hands"]) == ("2020-06-01T21:00:00+00:00", 1)
    assert future["until"] == "2999-01-01T21:00:00+00:00"
    assert answer("shift", "--since", "2020-06-02")["totals"][0]["hands"] == 2


def test_a_dispute_is_timed_by_the_rooms_clocks_and_needs_no_amount(three_days):
    opened = answer("dispute", "open", "day-1", "--summary", "Short", "--occurred-at", "2020-06-01T12:30", *SIGNED)
    assert opened["disputes"][0]["occurred_at"] == "2020-06-01T03:30:00+00:00"
    assert "Dispute opened: Short" in run("show", "day-1").stdout


def test_a_hand_is_not_corrected_from_another_hands_file(three_days, file_of):
    other_river = example(id="day-1", runs=["2s 4d", "3h 3c"])
    assert refusal("correct", "day-2", file_of(other_river), "--what-if")["where"] == "id"
    assert "more than one" in refusal("correct", "day-1", file_of(other_river, other_river), "--what-if")["message"]
    assert answer("correct", "day-1", file_of(other_river), "--what-if")["after"]["2"] == "200.00"


def test_an_override_is_not_advised_in_place_of_an_answer(three_days, file_of):
    silent = file_of(example(agreement={"runs": 2, "yes": [1, 2]}))
    assert "Give what is missing" in refusal("correct", "day-1", silent, "--what-if")["message"]


def test_recording_under_a_hands_number_does_not_double_it(three_days, file_of):
    assert refusal("record", file_of(example(id=three_days[0]["number"])))["code"] == "id-taken"
    assert len(listed()) == 3


def test_sample_hands_and_real_ones_are_not_mixed_by_an_import(three_days, tmp_path):
    sample, out = ("--db", tmp_path / "sample.db"), tmp_path / "export.jsonl"
    answer("demo", *sample, "--hands", 1)
    answer("export", "--format", "json", "--out", out)
    assert refusal("import", out, *sample)["code"] == "sample-ledger"
    answer("export", "--format", "json", "--out", out, *sample)
    assert refusal("import", out)["code"] == "sample-ledger"
    assert len(listed()) == 3
    assert answer("import", out, "--db", tmp_path / "new.db")["added"]


def test_verify_does_not_call_a_mistyped_path_whole(tmp_path):
    assert "mistyped.db is empty" in run("verify", "--db", tmp_path / "mistyped.db").stdout


def test_a_home_folder_that_does_not_exist(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert refusal("placard", "house", "--out", "~no-such-user/placard.pdf")["code"] == "bad-file"
    assert refusal("rules", "show", "riverside", "--db", "~no-such-user/ledger.db")["code"] == "bad-value"


@pytest.mark.parametrize("command", ["list", "shift", "room-report", "pairs", "export --format csv --out x.csv"])
def test_an_empty_ledger_does_not_pass_for_a_quiet_day(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    assert "mistyped.db is empty" in run(*command.split(), "--db", "mistyped.db").stdout
    run("record", EXAMPLES / "two-pots.toml", "--db", "mistyped.db")
    assert "is empty" not in run(*command.split(), "--db", "mistyped.db").stdout
