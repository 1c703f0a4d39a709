"""A table that still runs RunTwice 0.1.0, in a room that has been upgraded. Each new kind of entry must keep this."""

from dataclasses import replace

from runtwice.books.debts import DebtState
from runtwice.books.disputes import Complaint, Patron
from runtwice.books.payloads import DisputeStage
from runtwice.books.proposal import what_if
from runtwice.books.settings import Settings
from runtwice.books.staff import Role
from runtwice.formats.input.rule_file import find_rules
from runtwice.ledger.opening import open_ledger
from runtwice.services import corrections, disputes
from runtwice.services.access import sign_in
from runtwice.services.dealer_changes import count_hand, put_right
from runtwice.services.debts import settle_debt
from runtwice.services.hands import find_hand, list_hands
from runtwice.services.house_rules import save_rules
from runtwice.services.podium import look
from runtwice.services.recording import call_floor, record_hand, store_agreement
from runtwice.services.room_setup import enrol_table
from runtwice.services.settings import save_settings
from runtwice.services.staff import add_person
from runtwice.services.sync import sync_table
from tests.support.commands import answer
from tests.support.hands import EXAMPLES, uncounted
from tests.support.later import LaterFlag, TipPool, save_later_rules, write_later
from tests.support.people import FLOOR
from tests.support.records import dispute, first_board, void
from tests.support.room import agree, award, heads_of, ids_in, play

HAND = EXAMPLES / "two-pots.toml"
PARK = """
import dataclasses, sys
from runtwice import load_hand
from runtwice.ledger.database import open_ledger
from runtwice.services.recording import park_hand

with open_ledger(sys.argv[1]) as ledger:
    park_hand(ledger, dataclasses.replace(load_hand(sys.argv[2]), id="parked"))
"""


def test_it_keeps_sending_hands_and_gets_its_rulings_and_staff(release, room_url, tmp_path, monkeypatch):
    table = ("--db", tmp_path / "table.db")
    monkeypatch.setenv("RUNTWICE_ROOM", room_url)
    monkeypatch.setenv("RUNTWICE_PIN", "1111")
    release.answer("room", "setup")
    release.answer("staff", "first-manager", "Manager 1", "--db", room_url, input="1111\n")
    release.answer("room", "enrol", "Table 1", "--by", "Manager 1", *table)
    first = release.answer("record", HAND, *table)["id"]
    release.answer("sync", *table)
    assert release.answer("verify", "--db", room_url)["hands"] == 1

    with open_ledger(room_url) as room:  # the upgrade
        manager = sign_in(room, "Manager 1", "1111")
        write_later(room, TipPool())
        save_later_rules(room, "insured")
        add_person(room, manager, "Supervisor 1", Role.SUPERVISOR, "2222")
        save_settings(room, manager, Settings(room="The Annex"))
        save_rules(room, manager, find_rules({"name": "annex", "max_runs": 2}))
        disputes.open_dispute(room, manager, first, Complaint("Misread."), Patron("Patron Q"))
        disputes.advance_dispute(room, manager, first, DisputeStage.HELD)
        disputes.advance_dispute(room, manager, first, DisputeStage.RULED, "Upheld.")
        disputes.erase_patron(room, manager, first)
        settle_debt(room, manager, award(room, first, 2, manager), 1, DebtState.COLLECTED)
        write_later(room, LaterFlag(), first)
        corrections.mark_reviewed(room, manager, first)

        second = release.answer("record", HAND, *table)["id"]
        assert release.answer("sync", *table)["in_step"]
        assert ids_in(room) == sorted([first, second])
        corrections.void_hand(room, manager, sign_in(room, "Supervisor 1", "2222"), find_hand(room, second), "Twice.")
        assert release.answer("sync", *table)["in_step"]
        assert heads_of(room) and answer("room-report", "--db", room_url)["room"]["hands"] == 1

    ruled = release.answer("show", first, *table)
    assert [seat["won"] for seat in ruled["seats"]] == ["0.00", "260.00", "0.00"]
    assert (ruled["disputes"][0]["stage"], ruled["debts"][0]["state"]) == ("ruled", "collected")
    assert [each["kind"] for each in ruled["history"]][-2:] == ["debt", "review"]
    assert release.answer("show", second, *table)["status"] == "void"
    assert [each["name"] for each in release.answers("staff", "list", *table)] == ["Manager 1", "Supervisor 1"]
    assert release.answers("rules", "list", *table)[-1]["name"] == "annex"
    assert release.answer("settings", *table)["room"] == "The Annex"
    monkeypatch.setenv("RUNTWICE_PIN", "2222")
    release.answer("review", first, "--by", "Supervisor 1", *table)
    assert release.answer("verify", *table)["ok"]

    # Once the table is upgraded too, it gets what was kept from it.
    assert answer("sync", *table)["received"] == 3
    assert {each["kind"] for each in answer("verify", *table)["newer"]} == {"tip-pool", "flag"}


def play_live(table):
    """Each way in which a hand now goes into the ledger."""
    for name in ("left", "uncounted", "counted", "put-right"):
        store_agreement(table, uncounted(id=name))
    for name in ("uncounted", "counted"):
        call_floor(table, uncounted(id=name))
        record_hand(table, uncounted(id=name))
    count_hand(table, "counted", [200_00])
    record_hand(table, uncounted(id="put-right", middle=[{"amount": 200}]))
    put_right(table, uncounted(id="put-right", middle=[{"amount": 300}]), "Dealer 0417")


def test_uncounted_hands_and_the_rulings_on_them_do_not_stop_it(release, room_url, tmp_path, opened):
    old = ("--db", tmp_path / "old.db")
    release.answer("room", "setup", "--room", room_url)
    release.answer("room", "enrol", "Table 1", "--room", room_url, *old)
    own, retold = (release.answer("record", HAND, *old)["id"] for _each in range(2))
    release.python("-c", PARK, old[1], HAND)
    release.answer("sync", *old)

    with open_ledger(room_url) as room:
        enrol_table(room, None, new := opened("new"), "Table 2")
        play_live(new)
        assert sync_table(new).in_step
        record_hand(room, uncounted(id="at-the-podium"))
        corrections.post_correction(room, FLOOR, what_if(find_hand(room, "left"), uncounted()), "On camera.")
        first_board(room, dispute(room, find_hand(room, "uncounted")))
        count_hand(room, "uncounted", [500_00])
        void(room, find_hand(room, "left"))
        award(room, "counted", 3)
        corrections.mark_reviewed(room, FLOOR, "put-right")
        # Some rulings on its own hands are in a form that it cannot read, and later ones build on those.
        record = find_hand(room, retold)
        corrections.post_correction(room, FLOOR, what_if(record, replace(record.hand, pot_at_least=100_00)), "Seen.")
        corrections.mark_reviewed(room, FLOOR, retold)
        corrections.post_correction(
            room, FLOOR, what_if(find_hand(room, "parked"), uncounted(time_raked=True)), "On camera."
        )
        count_hand(room, "parked", [200_00])
        settle_debt(room, FLOOR, award(room, "parked", 3), 1, DebtState.COLLECTED)
        award(room, own, 2)

        release.answer("record", HAND, *old)
        assert release.answer("sync", *old)["in_step"] and sync_table(new).in_step
        assert len(ids_in(room)) == 9 and agree(new, room) and look(room).conflicts == []
        assert find_hand(new, "uncounted").paid.won == {3: 500_00}
    assert [release.answer("show", each, *old)["status"] for each in (own, "parked")] == ["corrected"] * 2
    assert release.answer("verify", *old)["ok"] and len(release.answers("list", *old)) == 4


def test_nor_do_they_stop_a_room_that_is_not_upgraded(release, room_url, tmp_path):
    release.answer("room", "setup", "--room", room_url)
    release.answer("room", "enrol", "Table 1", "--room", room_url, "--db", tmp_path / "table.db")
    with open_ledger(tmp_path / "table.db") as table:
        play_live(table)
        play(table, "plain")
        assert [problem.code for problem in sync_table(table).problems] == ["unreadable"]
        assert release.answer("show", "plain", "--db", room_url)["status"] == "settled"
        assert release.answer("verify", "--db", room_url)["ok"]

        with open_ledger(room_url) as room:
            assert sync_table(table).in_step
            assert list_hands(room) == list_hands(table) and look(room).conflicts == []


def test_an_upgraded_table_keeps_sending_hands_to_a_room_that_is_not(release, room_url, tmp_path):
    release.answer("room", "setup", "--room", room_url)
    release.answer("room", "enrol", "Table 1", "--room", room_url, "--db", tmp_path / "table.db")
    with open_ledger(tmp_path / "table.db") as table:
        write_later(table, TipPool())
        play(table, "hand")
        assert [problem.code for problem in sync_table(table).problems] == ["unreadable"]
        assert release.answer("show", "hand", "--db", room_url)["status"] == "settled"
        assert release.answer("verify", "--db", room_url)["ok"]

        open_ledger(room_url).close()
        assert sync_table(table).in_step
        assert set(heads_of(table).values()) <= set(answer("verify", "--db", room_url)["heads"].values())
