import json
import subprocess
import sys

import pytest

from tests.support.commands import RUNTWICE, answer, answers, run, run_apart
from tests.support.hands import EXAMPLES, example

TWO_POTS = EXAMPLES / "two-pots.toml"


def lines(tmp_path, *hands):
    path = tmp_path / "hands.jsonl"
    path.write_text("".join(f"{hand if isinstance(hand, str) else json.dumps(hand)}\n" for hand in hands))
    return path


def test_settle_prints_the_pots_and_the_seats():
    result = answer("settle", TWO_POTS)
    assert (result["verdict"], result["reasons"], result["warnings"], result["rules"]) == (
        "allowed",
        [],
        [],
        "wsop-2026",
    )
    assert result["seats"][1] == {"seat": 2, "returned": "0.00", "won": "70.00", "net": "-40.00"}
    award = {"run": 1, "seat": 1, "amount": "60.00", "hand": "jack-high flush", "cards": "Js 9s 8s 7s 2s"}
    assert result["pots"][0]["awards"][0] == award


def test_for_a_person_it_is_tables_in_which_a_name_stays_text(tmp_path):
    hand = example("odd-chip")
    hand["seats"][1]["name"] = "[bold]:smile:"
    printed = run("settle", lines(tmp_path, hand)).stdout
    assert "Seat 2 · [bold]:smile:" in printed and "Odd chips: $5 to board 1. (WSOP 217)" in printed


def test_every_hand_gets_a_line_and_the_status_is_the_highest(tmp_path):
    assert len(answers("check", lines(tmp_path, example(), example(kind="tournament")), status=1)) == 2
    _good, bad, refused = answers("settle", lines(tmp_path, example(), "{oops", example(kind="tournament")), status=2)
    assert (bad["errors"][0]["code"], bad["line"], refused["reasons"][0]["code"]) == ("bad-file", 2, "tournament")


@pytest.mark.parametrize("name", ["missing.toml", "."])
def test_a_file_that_cannot_be_read_is_a_clear_error_and_makes_no_ledger(tmp_path, name):
    assert answer("record", tmp_path / name, "--db", tmp_path / "a.db", status=2)["errors"][0]["code"] == "bad-file"
    assert not (tmp_path / "a.db").exists()


@pytest.mark.parametrize("text", [TWO_POTS.read_text(), json.dumps(example(), indent=1)], ids=["toml", "json"])
def test_a_dash_reads_standard_input(text):
    done = run_apart("settle", "-", "--json", input=text.encode("utf-16"))
    assert json.loads(done.stdout)["seats"][2]["won"] == "130.00"


def test_settle_loads_neither_qt_nor_the_ledger():
    done = subprocess.run([sys.executable, "-X", "importtime", *RUNTWICE[1:], "settle", TWO_POTS], capture_output=True)
    assert done.returncode == 0 and b"treys" in done.stderr
    assert not any(heavy in done.stderr for heavy in (b"PySide6", b"sqlalchemy", b"numpy", b"books.payloads"))


def test_record_answers_each_line_once_it_is_on_disk(tmp_path):
    db = tmp_path / "a.db"
    command = [*RUNTWICE, "record", "-", "--json", "--db", db]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        for count in (1, 2):
            print(json.dumps(example()), file=process.stdin, flush=True)
            recorded = json.loads(process.stdout.readline())
            assert [each["id"] for each in answers("list", "--db", db, "--limit", 1)] == [recorded["id"]]
            assert recorded["number"].endswith(f"-{count}")


def test_record_stores_only_what_may_be_paid_and_a_retry_answers_the_same(tmp_path, monkeypatch):
    monkeypatch.setenv("RUNTWICE_DB", str(tmp_path / "a.db"))
    hands = example(id="one"), example(id="one"), example(id="one", button=1), example(kind="tournament")
    first, again, taken, refused = answers("record", lines(tmp_path, *hands), status=2)
    assert first == again and taken["errors"][0]["code"] == "id-taken" and "id" not in refused
    verified = answer("verify")
    assert (verified["ok"], verified["hands"], len(verified["heads"])) == (True, 1, 1)
    assert answer("verify", "--head", "0" * 64, status=1)["faults"][0]["code"] == "head-missing"
    assert answer("show", "two", status=2)["errors"][0]["code"] == "not-found"


def test_a_shown_hand_settles_the_same_without_its_rule_file(tmp_path):
    (tmp_path / "room.toml").write_text('spare_chips = "first"')
    recorded = answer("record", lines(tmp_path, example(rules="room.toml")))
    (tmp_path / "room.toml").unlink()
    shown = answer("show", recorded["number"])
    assert answer("settle", lines(tmp_path, shown["hand"])).items() <= recorded.items()
    del recorded["suggested"]  # it is not stored
    assert recorded.items() <= shown.items()
