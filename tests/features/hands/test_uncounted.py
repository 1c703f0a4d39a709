"""Uncounted and agreed hands, through every command."""

import csv
import json
import re
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import pytest

from runtwice.core.hand import Run
from runtwice.core.settlement import settle
from runtwice.features.backups import verifying
from runtwice.features.hands.recording import store_agreement
from runtwice.ledger.opening import open_ledger
from tests.support.commands import answer, answers, run
from tests.support.hands import EXAMPLES, example, uncounted
from tests.support.records import pages

HAND = EXAMPLES / "heads-up-uncounted.toml"
SIGNED = ("--by", "Supervisor 1")
NO_MONEY = re.compile(r"\$0(?![\d.,])")
THREE_WAY = {
    "id": "hand",
    "currency": "$",
    "board": "9s Js Kh",
    "runs": ["2s 4d", "Qh Qc"],
    "seats": [{"seat": n, "all_in": True, "cards": cards} for n, cards in enumerate(["7s 8s", "Kc Ad", "Qd Jh"], 1)],
    "middle": [{}, {"seats": [2, 3]}],
    "deductions": [{"amount": 5}],
    "agreement": {"runs": 2, "yes": [1, 2, 3]},
}


@pytest.fixture(autouse=True)
def db(tmp_path, monkeypatch, private_folders):
    """It holds `hand`, which is uncounted, and `left`, which is agreed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RUNTWICE_DB", str(path := tmp_path / "ledger.db"))
    answer("record", file_of(THREE_WAY))
    with open_ledger(path) as ledger:
        store_agreement(ledger, replace(uncounted(id="left"), runs=(Run(), Run())))
    return path


def file_of(hand):
    (path := Path("hand.json")).write_text(json.dumps(hand))
    return path


def exported(tmp_path, kind, *options):
    done = answer("export", "--format", kind, "--out", path := tmp_path / f"out.{kind}", *options)
    return path, [each["message"] for each in done["left_out"]]


def test_settle_gives_shares_and_check_the_verdict():
    settled, checked = answer("settle", HAND), answer("check", HAND)
    awards = [{"run": 1, "seat": 3, "share": "1/2"}, {"run": 2, "seat": 7, "share": "1/2"}]
    assert settled["shares"] == [{"pot": 1, "seats": [3, 7], "awards": awards}]
    assert (settled["counted"], settled["paid"], settled["pots"]) == (False, False, [])
    assert (checked["verdict"], "shares" in checked) == ("allowed", False)
    assert "Halve it. An odd chip goes with board 1." in run("settle", HAND).output


def test_a_hand_that_may_not_be_paid_has_no_shares():
    assert "shares" not in answer("settle", file_of(example(HAND.stem, check_down=True)), status=1)


@pytest.mark.parametrize(
    "command",
    [
        ("check", "FILE"),
        ("settle", "FILE"),
        ("record", "FILE"),
        ("odds", "FILE", "--runs", 2),
        ("list",),
        ("show", "hand"),
        ("show", "left"),
        ("shift",),
        ("room-report",),
        ("pairs",),
        ("correct", "hand", "--first-board", "--what-if"),
    ],
)
def test_no_command_prints_a_made_up_zero(command):
    done = run(*(file_of(THREE_WAY) if word == "FILE" else word for word in command))
    assert done.exit_code == 0 and re.search("not counted|no count", done.output, re.IGNORECASE), done.output
    assert not NO_MONEY.search(done.output), done.output


def test_list_and_show():
    listed = [(each["id"], each["status"], each["total"]) for each in answers("list")]
    assert listed == [("left", "agreed", None), ("hand", "uncounted", None)]
    assert answer("list", "--status", "uncounted")["deducted"] == "5.00"
    assert [entry["kind"] for entry in answer("show", "left")["history"]] == ["agreed"]
    shown = answer("show", "hand")
    assert answer("settle", file_of(shown["hand"]))["shares"] == shown["shares"]


def test_each_report_says_how_many_there_were():
    answer("record", file_of(example(currency="$")))
    (total,) = answer("shift")["totals"]
    assert [total[key] for key in ("hands", "uncounted", "unpaid", "money")] == [2, 1, 1, "260.00"]
    report, pairs = answer("room-report"), answer("pairs")
    assert (report["uncounted"], report["room"]["uncounted"], report["room"]["twice"]) == (1, 1, 2)
    assert (pairs["uncounted"], sorted(pair["uncounted"] for pair in pairs["pairs"])) == (1, [0, 0, 0, 1, 1, 1])


def test_count():
    counted = answer("count", "hand", "$1,120", 140, "--by", "Dealer 0417")
    assert (counted["status"], counted["counted"], "shares" in counted) == ("settled", True, False)
    assert [seat["won"] for seat in counted["seats"]] == ["560.00", "70.00", "630.00"]
    assert (counted["history"][-1]["by"], counted["hand"]["deductions"][0]["taken"]) == ("Dealer 0417", True)
    assert answer("count", "hand", 1, 1, status=2)["errors"][0]["code"] == "not-uncounted"


@pytest.mark.parametrize(
    ("given", "words"),
    [
        (("hand", 100), "Give 2 amounts"),
        (("hand", 100, "4o"), "is not an amount"),
        (("hand", 100, 0), "cannot be empty"),
        (("hand", 100, 40, "--button", 11), "button"),
        (("hand",), "Missing argument"),
        (("left", 100), "is agreed"),
        (("nothing", 100), "No hand has"),
    ],
)
def test_a_count_that_is_refused_says_why(given, words):
    done = run("count", *given)
    assert (done.exit_code, words in done.output, answer("show", "hand")["status"]) == (2, True, "uncounted")


def test_correct_finish_and_void():
    tried = answer("correct", "hand", "--first-board", "--what-if")
    assert (tried["after"], [pot["awards"][0]["share"] for pot in tried["shares"]]) == (None, ["1", "1"])
    assert answer("correct", "hand", "--award", "1=5", "--what-if", status=2)["errors"][0]["code"] == "count-needed"
    assert answer("correct", "hand", "--first-board", "--reason", "No yes.", *SIGNED)["status"] == "uncounted"
    assert answer("correct", "left", HAND, "--reason", "On camera.", *SIGNED)["status"] == "uncounted"
    assert answer("void", "hand", "--reason", "Twice.", "--second", "Manager 1", *SIGNED)["status"] == "void"
    assert answer("shift")["totals"][0]["uncounted"] == 1 and answer("verify", "--resettle")["ok"]


def test_a_hand_is_counted_before_any_of_it_is_held(tmp_path):
    answer("dispute", "open", "hand", "--summary", "Short.", *SIGNED)
    for amount in ((), ("--amount", 300)):
        assert answer("dispute", "hold", "hand", *amount, *SIGNED, status=2)["errors"][0]["code"] == "count-needed"
    assert not NO_MONEY.search(" ".join(pages(exported(tmp_path, "pdf", "hand", "--dispute", 1, *SIGNED)[0])))
    answer("count", "hand", 500, 200)
    assert answer("dispute", "hold", "hand", "--amount", 300, *SIGNED)["disputes"][0]["held"] == "300.00"


def test_odds_are_those_of_the_counted_hand_with_no_money():
    bare, counted = (
        answer("odds", file_of(THREE_WAY), "--runs", 2),
        answer("odds", EXAMPLES / "two-pots.toml"),
    )
    assert [seat["pots"] for seat in bare["seats"]] == [seat["pots"] for seat in counted["seats"]]
    assert {(seat["expected"], seat["won"], seat["swings"][1]["spread"]) for seat in bare["seats"]} == {(None,) * 3}


def test_resettling_compares_the_shares(monkeypatch):
    assert "would pay every hand the same" in run("verify", "--resettle").output
    monkeypatch.setattr(verifying, "settle", lambda hand: settle(replace(hand, runs=(hand.runs[0], Run(high=((2,),))))))
    assert "seat 2, main pot would get half, not none" in run("verify", "--resettle").output


def test_csv_leaves_the_amount_of_a_share_empty_and_adds_up_after_the_count(tmp_path):
    def rows():
        path, left_out = exported(tmp_path, "csv")
        assert left_out == ["It was not paid."]
        return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))

    assert [(row["kind"], row["detail"], row["amount"], row["dropped"]) for row in rows()] == [
        *[("share", "1/2 of the pot", "", "")] * 4,
        ("deduction", "rake", "5.00", "5.00"),
    ]
    answer("count", "hand", 120, 140)
    assert [sum(Decimal(row[column] or 0) for row in rows()) for column in ("amount", "dropped")] == [265, 5]


@pytest.mark.parametrize("kind", ["phh", "ohh"])
def test_a_format_that_needs_amounts_names_the_hand_and_exports_the_rest(tmp_path, kind):
    answer("record", file_of(example(button=1)))
    path, left_out = exported(tmp_path, kind)
    assert left_out == ["It was not counted, and this format needs every amount.", "It was not paid."]
    assert path.stat().st_size


def test_the_sheets_say_that_it_was_not_counted(tmp_path):
    hand, left = pages(exported(tmp_path, "pdf")[0])
    answer("shift", "--pdf", tmp_path / "shift.pdf")
    (shift,) = pages(tmp_path / "shift.pdf")
    assert "Seat 1 wins half on board 1: jack-high flush." in hand and "Not paid" in left
    assert "All 1 Not counted $5 1" in shift
    assert not NO_MONEY.search(hand + left + shift)


def test_an_export_is_imported_whole(tmp_path):
    answer("record", HAND)
    answer("count", "hand", 120, 140, "--by", "Dealer 0417")
    copy = ("--db", tmp_path / "copy.db")
    answer("import", exported(tmp_path, "json")[0], *copy)
    for command in (("list",), ("show", "hand"), ("room-report",), ("verify",)):
        assert answers(*command, *copy) == answers(*command)
    assert "Dealer 0417" in exported(tmp_path, "json")[0].read_text()
    assert "Dealer 0417" not in exported(tmp_path, "json", "--anonymise")[0].read_text()
