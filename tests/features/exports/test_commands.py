import pytest

from runtwice.features.hands.recording import record_hand
from tests.support.commands import answer, run
from tests.support.hands import declared, two_pots
from tests.support.people import PINS, take_on_staff
from tests.support.records import PATRON, dispute, pages


@pytest.fixture(autouse=True)
def records(ledger, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RUNTWICE_DB", ledger.location)
    disputed = dispute(ledger, record_hand(ledger, two_pots(id="first")))
    return disputed, record_hand(ledger, declared(10, 10, winners=[1, 2]))


def test_a_ledger_goes_out_and_comes_back():
    assert answer("export", "--format", "json", "--out", "all") == {"path": "all", "hands": 2, "left_out": []}
    assert answer("import", "all", "--db", "new.db") == {"entries": 4, "added": 4}
    assert run("import", "all", "--db", "new.db").stdout == "Entries added: 0. Already here: 4.\n"
    assert answer("show", "first", "--db", "new.db") == answer("show", "first")


@pytest.mark.parametrize("which", [["first"], ["--disputed"], ["--player", "a"]])
def test_some_hands_go_out_and_cannot_come_back(which):
    assert answer("export", *which, "--format", "JSON", "--out", "some")["hands"] == 1
    assert answer("import", "some", "--db", "new.db", status=2)["errors"][0]["code"] == "no-chain"


def test_a_hand_that_is_left_out_is_named(records):
    assert run("export", "--format", "phh", "--out", "x.phhs").stdout.splitlines() == [
        f"Left out {records[1].number}: Not all of its cards were entered.",
        "Wrote 1 hand to x.phhs. Left out: 1.",
    ]


def test_a_dispute_is_printed_for_a_supervisor(ledger, tmp_path):
    take_on_staff(ledger)
    command = ("export", "first", "--dispute", 1, "--format", "pdf", "--out", "d.pdf")
    assert answer(*command, status=2)["errors"][0]["code"] == "not-allowed"
    answer(*command, "--by", "Supervisor 1", env={"RUNTWICE_PIN": PINS["Supervisor 1"]})
    assert PATRON.name in pages(tmp_path / "d.pdf")[0]


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["absent", "--out", "x"], "not-found"),
        (["first", "--dispute", 1, "--out", "x"], "bad-value"),
        (["--out", "-"], "bad-value"),
        (["first", "--number", "second", "--out", "x"], "bad-value"),
        (["first", "--disputed", "--out", "x"], "bad-value"),
    ],
)
def test_bad_requests(tmp_path, arguments, code):
    assert answer("export", "--format", "csv", *arguments, status=2)["errors"][0]["code"] == code
    assert not (tmp_path / "x").exists()


def test_the_placard_and_the_shift_report(tmp_path):
    assert answer("placard", "wsop-2026", "--out", "placard.pdf") == {"path": "placard.pdf"}
    heads = answer("shift", "--pdf", "shift.pdf")["heads"].values()
    assert "WSOP 217" in pages(tmp_path / "placard.pdf")[0]
    assert heads and all(head in pages(tmp_path / "shift.pdf")[0] for head in heads)
