"""Double boards that are run again, run fees, incidents and fouled decks, from `record` to the exports."""

import csv
import json
from dataclasses import replace
from decimal import Decimal

import pytest
from hypothesis import given, settings

from runtwice.books.proposal import what_if
from runtwice.core.hand import FloorRuling
from runtwice.core.problems import RunTwiceError
from runtwice.features.corrections.actions import post_correction
from runtwice.features.exports.accounting_csv import write_csv
from runtwice.features.hands.recording import approve_hand, park_hand, record_hand, store_agreement
from runtwice.formats.stored.hand import write_hand
from runtwice.formats.stored.rules import write_rules
from tests.support.commands import answer, answers, run
from tests.support.hands import EARLY_TURN, FOULED, SIGNED, bomb_pot, troubled_hands, two_pots
from tests.support.people import FLOOR
from tests.support.records import hand_sheets, pages, written

SIGN = ("--by", "Supervisor 1", "--reason", "On camera.")


@pytest.fixture
def db(ledger, tmp_path):
    record_hand(ledger, bomb_pot(id="bomb", incidents=[EARLY_TURN]))
    record_hand(ledger, two_pots(id="fouled", currency="$", deductions=[{"amount": 5}], **FOULED, **SIGNED))
    return "--db", tmp_path / "ledger.db"


def exported(db, path, *options):
    return answer("export", "--out", path, "--format", *options, *db), path.read_text(encoding="utf-8-sig")


def test_they_are_shown_and_would_be_paid_the_same_today(db):
    bomb, fouled = (" ".join(run("show", name, *db).stdout.split()) for name in ("bomb", "fouled"))
    for words in ("Board 2, run 1 3♣ 8♦ J♥ 2♦ 5♠", "Drop: run fee, $2.", "Bea Floor ruled", "(House 19)"):
        assert words in bomb
    assert "Went wrong: a card came too soon." in bomb
    assert "ruled that the deck is fouled" in fouled and "Uncalled" not in fouled
    checked = answer("verify", "--resettle", *db)
    assert checked["ok"] and "bomb" not in json.dumps(checked) and "fouled" not in json.dumps(checked)


@pytest.mark.parametrize("card", ["8d", "6c", "5d"], ids=["already out", "exposed", "first dealt"])
def test_any_card_that_was_seen_finds_the_hand(db, card):
    assert [each["id"] for each in answers("list", "--card", card, *db)] == ["bomb"]


def test_a_fouled_hand_adds_no_pot_and_a_double_board_run_twice_counts_as_twice(db):
    (total,) = answer("shift", *db)["totals"]
    assert (total["hands"], total["money"], total["deducted"]) == (2, "210.00", "7.00")
    room = answer("room-report", *db)["room"]
    assert (room["twice"], room["more"], room["split"], room["kept_chips"]) == (1, 0, 1, 0)


def test_the_shift_report_names_a_hand_raked_over_the_cap(ledger, db, tmp_path):
    over = record_hand(ledger, two_pots(rules={"rake": {"percent": 10, "cap": 5}}, deductions=[{"amount": 50}]))
    assert answer("shift", "--pdf", tmp_path / "shift.pdf", *db)["rake_over_cap"] == [over.number]
    line = f"Rake over the cap: hand {over.number}"
    assert line in run("shift", *db).stdout and line in pages(tmp_path / "shift.pdf")[0]


def test_a_correction_keeps_the_incidents_that_its_file_leaves_out(db, tmp_path):
    hand = bomb_pot(runs=["4s Td", "Qd 4h", "2d 5s", "6h 2s"])
    (tmp_path / "hand.json").write_text(json.dumps(write_hand(hand) | {"rules": write_rules(hand.rules)}))
    corrected = answer("correct", "bomb", tmp_path / "hand.json", *SIGN, *db)
    assert corrected["hand"]["incidents"] == [EARLY_TURN]
    assert [(debt["debtor"], debt["amount"]) for debt in corrected["debts"]] == [(2, "51.00")]


def test_the_floor_finishes_a_fouled_deck_with_a_middle_and_nothing_is_deducted(ledger, db):
    park_hand(
        ledger, two_pots(id="middle", currency="$", middle=[{"amount": 30}], deductions=[{"amount": 5}], **FOULED)
    )
    done = answer("correct", "middle", "--award", "1=50", "--award", "2=120", "--award", "3=120", *SIGN, *db)
    assert [seat["won"] for seat in done["seats"]] == ["50.00", "120.00", "120.00"]
    assert done["hand"]["floor"]["by"] == "Supervisor 1"
    assert answer("shift", *db)["totals"][0]["money"] == "210.00"
    assert answer("verify", *db)["ok"]


def test_a_deck_found_fouled_later_is_the_ruling_of_whoever_corrects_it(ledger):
    record = record_hand(ledger, two_pots(floor={"by": "Manager 1", "reason": "A short stub."}))
    proposal = what_if(record, replace(record.hand, incidents=two_pots(**FOULED).incidents))
    assert post_correction(ledger, FLOOR, proposal, "Two sevens.").hand.floor == FloorRuling(FLOOR.name, "Two sevens.")


def test_an_agreed_hand_is_called_off_only_on_a_signature(ledger):
    store_agreement(ledger, two_pots(id="agreed"))
    hand = two_pots(id="agreed", **FOULED, **SIGNED)
    with pytest.raises(RunTwiceError, match="signature"):
        record_hand(ledger, hand)
    record = record_hand(ledger, approve_hand(ledger, replace(hand, floor=None), FLOOR, "Counted the deck."))
    assert [str(each) for each in record.concerns] == ["override"]


def test_the_csv_has_the_run_fee_and_no_drop_from_a_fouled_hand(db, tmp_path):
    rows = list(csv.DictReader(exported(db, tmp_path / "out.csv", "csv")[1].splitlines()))
    assert [(row["detail"], row["amount"]) for row in rows if row["kind"] == "deduction"] == [
        ("rake", "5.00"),
        ("run-fee", "2.00"),
    ]
    assert [(row["kind"], row["detail"]) for row in rows if row["id"] == "fouled"] == [("return", "fouled deck")] * 3


@settings(max_examples=60)
@given(troubled_hands())
def test_the_csv_adds_up_to_the_money_on_the_table(hand):
    text, _left_out = written(lambda out, records, room: write_csv(out, records, room.settings), hand)
    rows = csv.DictReader(text.decode("utf-8-sig").splitlines())
    assert sum(Decimal(row["amount"]) for row in rows) * 100 == hand.total


@pytest.mark.parametrize("format", ["phh", "ohh"])
def test_a_replay_format_names_the_fouled_hand_and_carries_the_rest(db, tmp_path, format):
    done = exported(db, tmp_path / "out", format)[0]
    assert done["hands"] == 1 and "fouled" in done["left_out"][0]["message"]


def test_open_hand_history_deals_each_flop_once(db, tmp_path):
    rounds = json.loads(exported(db, tmp_path / "out", "ohh")[1])["ohh"]["rounds"]
    dealt = " ".join(card for each in rounds for card in each.get("cards", ()))
    assert dealt == "2c 7d 9h 4s Td Kd 4h 3c 8d Jh 2d 5s 6h 2s"


def test_an_anonymous_export_has_no_name_from_an_incident(db, tmp_path):
    named, nameless = (exported(db, tmp_path / "out", "json", *options)[1] for options in ((), ("--anonymise",)))
    assert "street-again" in nameless
    assert all(words in named and words not in nameless for words in ("Ann saw", "Ann asked", "Bea Floor"))


def test_the_sheet_has_the_incident_its_remedy_and_the_jackpots_board():
    (page,) = pages(hand_sheets(bomb_pot(incidents=[EARLY_TURN | {"note": "<b>x</b>"}])))
    for words in ("<b>x</b>", "Bea Floor ruled", "(House 19)", "Board 2, run 2 3c 8d Jh 6h 2s", "run 1 counts for a"):
        assert words in page
