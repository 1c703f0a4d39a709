import csv
import io
import json
import os
from collections import Counter
from decimal import Decimal
from itertools import count

import openpyxl
import pytest
from hypothesis import given, settings

from runtwice.books.listing import Search
from runtwice.books.record import pushes
from runtwice.core.problems import RunTwiceError
from runtwice.features.exports.actions import Format, export
from runtwice.features.hands.lookup import each_record, list_hands
from runtwice.features.hands.recording import record_hand
from runtwice.features.staff.actions import make_first_manager
from runtwice.ledger.opening import open_ledger
from tests.support.hands import example, two_pots
from tests.support.records import (
    PATRON,
    cancel_at_the_second_step,
    dispute,
    first_board,
    pages,
    stories,
    tell,
    unpaid,
    void,
)


def named(*names):
    return [seat | {"name": name} for seat, name in zip(example()["seats"], names, strict=True)]


def content(path, kind):
    if kind is Format.XLSX:
        return str([list(sheet.values) for sheet in openpyxl.load_workbook(io.BytesIO(path.read_bytes()))])
    return " ".join(pages(path)) if kind is Format.PDF else path.read_text(encoding="utf-8")


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out" / "export"


def test_csv_sums_equal_the_ledgers(tmp_path, out):
    fresh = count()

    @settings(max_examples=15)
    @given(stories)
    def check(story):
        with open_ledger(tmp_path / f"{next(fresh)}.db") as ledger:
            tell(ledger, story)
            export(ledger, Format.CSV, out)
            due = Counter({(each.id, ""): each.deducted for each in list_hands(ledger)})
            for record in each_record(ledger):
                due.update({(record.id, str(s)): a for s, a in (pushes(record.paid) if record.paid else {}).items()})
        summed = Counter()
        for row in rows_of(out):
            summed[row["id"], row["seat"]] += Decimal(row["amount"]) * 100
        assert summed == due

    check()


def test_a_correction_reverses_the_rows_before_it(ledger, out):
    first_board(ledger, record_hand(ledger, two_pots()))
    export(ledger, Format.CSV, out)
    assert [(row["entry"], row["seat"], row["amount"]) for row in rows_of(out) if row["pot"] == "1"] == [
        ("settled", "1", "60.00"),
        ("settled", "3", "60.00"),
        ("reversal", "1", "-60.00"),
        ("reversal", "3", "-60.00"),
        ("correction", "1", "120.00"),
    ]


def test_rake_dropped_before_the_count_is_an_amount_and_is_marked(ledger, out):
    record_hand(ledger, two_pots(middle=[{"amount": 30}], deductions=[{"amount": 5, "taken": True}]))
    export(ledger, Format.CSV, out)
    last = rows_of(out)[-1]
    assert [last[key] for key in ("kind", "detail", "amount", "dropped")] == ["deduction", "rake", "5.00", "5.00"]


def test_a_spreadsheet_takes_no_name_for_a_formula(ledger, out):
    record_hand(ledger, two_pots(seats=named("=1+1", '@x, "y"', "Åsa"), dealer="-2", table="+3", id="=id"))
    export(ledger, Format.CSV, out)
    rows = rows_of(out)
    assert {row["name"] for row in rows} == {"'=1+1", '\'@x, "y"', "Åsa"}
    assert [rows[0][key] for key in ("dealer", "table", "id")] == ["'-2", "'+3", "'=id"]
    assert out.read_bytes().startswith(b"\xef\xbb\xbf")


@pytest.mark.parametrize("kind", Format)
def test_no_export_holds_a_pin_hash_or_a_patrons_details(ledger, out, kind):
    dispute(ledger, record_hand(ledger, two_pots(seats=named("Zebedee", "B", "C"))))
    make_first_manager(ledger, "Manager 1", "1117")
    export(ledger, kind, out)
    found = content(out, kind)
    assert [words in found for words in ("Zebedee", "argon2", PATRON.name, PATRON.contact)] == [True, *[False] * 3]


@pytest.mark.parametrize("kind", Format)
def test_an_anonymised_export_names_nobody(ledger, out, kind):
    floor = {"by": "Zed Floor", "reason": "Zed asked"}
    hand = two_pots(seats=named("Zed One", "Zed Two", "Zed Three"), dealer="Zed Dealer", note="Zed's", floor=floor)
    first_board(ledger, dispute(ledger, record_hand(ledger, hand, ["Zed Earlier"])))
    last = void(ledger, record_hand(ledger, hand))
    export(ledger, kind, out, anonymise=True)
    found = content(out, kind)
    secrets = ("Zed", "Supervisor 1", "Manager 1", "Witness W", "camera agrees", last.entries[-1].digest)
    assert ([words for words in secrets if words in found], "Player 2" in found) == ([], True)


def test_a_player_keeps_one_label_from_hand_to_hand(ledger, out):
    record_hand(ledger, two_pots(seats=named("Ann", "Bob", "Cy")))
    record_hand(ledger, two_pots(seats=named("cy", "Dee", "")))
    export(ledger, Format.JSON, out, anonymise=True)
    second = json.loads(out.read_text(encoding="utf-8").splitlines()[2])
    assert [seat.get("name") for seat in second["hand"]["seats"]] == ["Player 3", "Player 4", None]


def test_one_hand_a_search_or_everything(ledger, out):
    records = [record_hand(ledger, two_pots(table=table)) for table in ("1", "2", "2")]

    def ids(**which):
        export(ledger, Format.CSV, out, **which)
        return list(dict.fromkeys(row["id"] for row in rows_of(out)))

    assert ids(hand=records[1].number.lower()) == [records[1].id]
    assert ids(search=Search(table="2")) == [records[1].id, records[2].id]
    assert ids() == [record.id for record in records]
    with pytest.raises(RunTwiceError, match="No hand has"):
        ids(hand="")


def test_hands_that_are_left_out_are_named(ledger, out):
    record = void(ledger, unpaid(ledger, record_hand(ledger, two_pots())))
    done = export(ledger, Format.PHH, out)
    assert (done.hands, [each.message for each in done.left_out]) == (0, ["It is void.", "It was not paid."])
    assert done.left_out[0].where == record.number


@pytest.mark.parametrize("kind", Format)
def test_progress_runs_to_its_end(ledger, out, kind):
    for _ in range(3):
        record_hand(ledger, two_pots())
    steps = []
    export(ledger, kind, out, progress=lambda *step: steps.append(step))
    total = 6 if kind is Format.JSON else 3
    assert steps == [(done, total) for done in range(1, total + 1)]


@pytest.mark.parametrize("kind", Format)
def test_cancelling_leaves_the_old_file_and_nothing_else(ledger, out, kind):
    for _ in range(3):
        record_hand(ledger, two_pots())
    out.write_bytes(b"yesterday's")
    with pytest.raises(KeyboardInterrupt):
        export(ledger, kind, out, progress=cancel_at_the_second_step)
    assert (list(out.parent.iterdir()), out.read_bytes()) == ([out], b"yesterday's")


def test_a_full_disk_leaves_nothing(ledger, out, monkeypatch):
    def full(_file):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(RunTwiceError, match="No space left"):
        export(ledger, Format.JSON, out)
    assert not list(out.parent.iterdir())


def test_a_hand_recorded_meanwhile_is_not_half_in_it(ledger, out):
    record_hand(ledger, two_pots())
    export(ledger, Format.JSON, out, progress=lambda *_step: record_hand(ledger, two_pots()))
    kinds = [json.loads(line)["type"] for line in out.read_text(encoding="utf-8").splitlines()]
    assert kinds == ["runtwice-export", "hand", "entry", "end"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("ledger.db", "a ledger"), ("closed.db", "a ledger"), ("out", "not a file"), ("absent/x", "cannot be written")],
)
def test_where_it_will_not_write(ledger, tmp_path, out, name, cause):
    open_ledger(tmp_path / "closed.db").close()
    with pytest.raises(RunTwiceError, match=cause):
        export(ledger, Format.CSV, tmp_path / name)
