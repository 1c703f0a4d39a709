"""Entries that a faulty or dishonest table might send, to today's room and to one that version 0.1.0 ran."""

import json
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from runtwice.books.disputes import Complaint
from runtwice.books.entry import digest_of
from runtwice.books.payloads import DisputeStage
from runtwice.books.proposal import what_if_awarded
from runtwice.books.settings import Settings
from runtwice.books.staff import Role
from runtwice.features.backups.verifying import verify_ledger
from runtwice.features.corrections.actions import count_hand, post_correction, void_hand
from runtwice.features.disputes.actions import advance_dispute, open_dispute
from runtwice.features.exports.actions import Format, export, import_ledger
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.recording import record_hand
from runtwice.features.room.joining import enrol_table
from runtwice.features.room.podium import entries_to_sign_for, look
from runtwice.features.room.sync import sync_table
from runtwice.features.staff.actions import add_person, list_staff, make_first_manager, remove_person
from runtwice.features.staff.settings import room_settings, save_settings
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store.connections import sqlite3
from tests.support.commands import answer, run
from tests.support.hands import EXAMPLES, uncounted
from tests.support.people import FLOOR, take_on_staff
from tests.support.room import award, heads_of, ids_in, play


def forge(path, change):
    """Adds to a table's chain a copy of its last payment, as `change` makes it, with none of the product's checks."""
    with closing(sqlite3.connect(path)) as file, file:
        (like,) = file.execute("SELECT body FROM entries WHERE kind = 'settled' ORDER BY position DESC").fetchone()
        real = json.loads(like)
        last = "SELECT sequence, digest FROM entries WHERE station = ? ORDER BY sequence DESC"
        sequence, previous = file.execute(last, [real["station"]]).fetchone()
        place = {"sequence": sequence + 1, "previous": previous, "id": f"forged-{sequence}"}
        forged = json.loads(like) | place | {"time": datetime.now(UTC).isoformat()}
        body = json.dumps(forged | change(real, forged["payload"])).encode()
        columns = real["station"], sequence + 1, place["id"], digest_of(body), body
        file.execute("INSERT INTO entries VALUES (NULL, ?, ?, ?, 'unchecked', NULL, ?, ?)", columns)


def pays_seat_2_in_place_of_seat_3(real, payload):
    result, payload["reverses"] = payload["result"], {"1": "60.00", "2": "70.00", "3": "130.00"}
    for pot in result["pots"]:
        pot["awards"] = [each | {"seat": 2} if each["seat"] == 3 else each for each in pot["awards"]]
    result["seats"][1]["won"], result["seats"][2]["won"] = "200.00", "0.00"
    return {"revision": 0, "supersedes": real["id"]}


def void_by_strangers(real, payload, signed="pin"):
    reverses = {str(each["seat"]): each["won"] for each in payload.pop("result")["seats"]}
    payload |= {"reason": "Twice.", "signed": signed, "reverses": reverses, "second": "Nobody 2"}
    return {"kind": "void", "actor": "Nobody 1", "revision": 2, "supersedes": real["id"]}


def another_hand(name, **envelope):
    def change(real, payload):
        payload["hand"]["id"] = name
        if name == "absent":
            payload["result"]["pots"][0]["seats"].append(9)
        return {"hand_id": name, "number": f"{real['number'][:4]}-9{len(name)}"} | envelope

    return change


FORGED = {
    "a payment of revision 0": pays_seat_2_in_place_of_seat_3,
    "a second payment": lambda *both: pays_seat_2_in_place_of_seat_3(*both) | {"revision": 1, "supersedes": None},
    "a void by strangers' PINs": void_by_strangers,
    "a void with no PIN": lambda *both: void_by_strangers(*both, "stated"),
    "a year 9999": another_hand("far-off", time="9999-12-31T23:00:00+00:00"),
    "an absent seat": another_hand("absent"),
    "an endless actor": another_hand("long", actor="x" * 200_000),
    "a digest for an id": another_hand("named-so", id="f" * 64),
}


def exports_in_every_form(ledger, folder):
    return all(export(ledger, each, folder / f"export{each.suffix}").path.stat().st_size for each in Format)


@pytest.fixture
def people(room):
    return take_on_staff(room)


@pytest.fixture
def table(people, enrolled):
    return enrolled("Table 1", people.manager)


def test_each_is_set_aside_and_holds_up_nothing(room, table, tmp_path):
    real = play(table, "real")
    for change in FORGED.values():
        forge(table.location, change)
    play(table, "after")
    sync_table(table)

    record = find_hand(room, "real")
    assert ids_in(room) == ["after", "real"] and (record.status, record.paid) == ("settled", real.paid)
    assert record.concerns == ("flagged",)
    assert [each.kind for each in look(room).conflicts] == ["no-effect"] * len(FORGED)
    assert heads_of(room) and exports_in_every_form(room, tmp_path)


def test_whoever_has_lost_their_role_counts_until_the_table_hears_of_it(room, table, people):
    play(table, "apart", "told")
    remove_person(room, people.manager, "Supervisor 1")
    award(table, "apart", 2, people.supervisor)
    sync_table(table)
    record = find_hand(room, "apart")
    assert record.status == "corrected" and "had not heard" in record.entries[-1].payload.note

    forge(table.location, lambda *both: void_by_strangers(*both) | {"actor": "Supervisor 1"})
    sync_table(table)
    (refused,) = look(room).conflicts
    assert find_hand(room, "told").status == "settled" and '"Supervisor 1", who was not on the staff' in refused.words
    assert heads_of(room)


def test_a_supervisor_cannot_decide_an_appeal_from_a_table(room, table, people):
    play(table, "appealed")
    (dispute,) = open_dispute(table, people.supervisor, "appealed", Complaint("Short-paid.")).disputes
    advance_dispute(table, people.supervisor, "appealed", DisputeStage.RULED, "It stands.")
    sync_table(table)
    advance_dispute(room, people.other_supervisor, "appealed", DisputeStage.APPEALED, "The patron insists.")
    sync_table(table)

    final = {"dispute": dispute.id, "stage": "final", "note": "No.", "cite": ""}
    envelope = {"kind": "dispute", "version": 1, "actor": "Supervisor 2", "revision": 5, "payload": final}
    forge(table.location, lambda _real, _payload: envelope)
    sync_table(table)
    (refused,) = look(room).conflicts
    assert "not on the staff as a manager" in refused.words
    assert find_hand(room, "appealed").disputes[0].stage == "appealed"
    assert advance_dispute(room, people.manager, "appealed", DisputeStage.FINAL, "No.").disputes[0].appeal_decided
    assert heads_of(room)


def test_a_table_that_was_apart_sends_its_chains_in_the_order_written(room, table, people):
    record_hand(table, uncounted(id="live"))
    count_hand(table, "live", [200_00])
    record = award(table, "live", 3, people.supervisor)
    again = post_correction(table, people.supervisor, what_if_awarded(record, {7: 200_00}), "On camera.")
    void_hand(table, people.supervisor, people.dealer, again, "A misdeal.")
    assert sync_table(table).in_step
    assert find_hand(room, "live").status == "void" and look(room).conflicts == []


def test_a_tables_own_staff_signed_for_its_past_and_count_in_no_copy_of_the_room(room, people, opened, tmp_path):
    table = opened("Table 1")
    void_hand(table, FLOOR, replace(FLOOR, name="Dealer 9"), play(table, "unsigned"), "Twice.")
    own = make_first_manager(table, "Manager 9", "8051")
    add_person(table, own, "Supervisor 9", Role.SUPERVISOR, "8052")
    save_settings(table, own, Settings(room="The table's own"))
    play(table, "signed"), award(table, "signed", 2, own)
    enrol_table(room, people.manager, table, "Table 1")
    assert sync_table(table).in_step
    assert [find_hand(room, each).status for each in ("unsigned", "signed")] == ["void", "corrected"]

    source = room
    for copy in (opened("copy"), opened("copy of the copy")):
        assert import_ledger(copy, export(source, Format.JSON, tmp_path / "room.jsonl").path).set_aside == 0
        assert (list_staff(copy), room_settings(copy).room) == (list_staff(room), "")
        source = copy


def test_what_the_release_accepted_keeps_its_effect_and_can_be_put_right(
    release, room_url, opened, tmp_path, monkeypatch
):
    path, old_export = tmp_path / "table.db", tmp_path / "old.jsonl"
    table, the_room, by = ("--db", path), ("--db", room_url), ("--by", "Manager 1")
    monkeypatch.setenv("RUNTWICE_ROOM", room_url)
    monkeypatch.setenv("RUNTWICE_PIN", "8051")
    release.answer("room", "setup")
    release.answer("staff", "first-manager", "Manager 9", *table, input="8051\n")
    release.answer("staff", "first-manager", "Manager 1", *the_room, input="8051\n")
    release.answer("room", "enrol", "Table 1", *by, *table)
    hands = []
    for change in ("a payment of revision 0", "a void by strangers' PINs"):
        hands.append(release.answer("record", EXAMPLES / "two-pots.toml", *table)["id"])
        forge(path, FORGED[change])
    release.answer("sync", *table)
    release.answer("export", "--format", "json", "--out", old_export, *the_room)
    for change in list(FORGED.values())[4:]:
        forge(path, change)
    release.answer("sync", *table)
    accepted = len(release.answers("list", *the_room))

    with open_ledger(room_url) as room:
        assert len(ids_in(room)) == accepted == 6 and len(entries_to_sign_for(room)) == 6
        assert verify_ledger(room).faults == () and exports_in_every_form(room, tmp_path)
        import_ledger(from_the_release := opened("old"), old_export)
        assert [each.name for each in list_staff(from_the_release)] == ["Manager 1"]
        from_today = opened("new")
        assert import_ledger(from_today, tmp_path / "export.jsonl").set_aside == 0
        for ledger in (room, from_the_release, from_today):
            changed, voided = (find_hand(ledger, each) for each in hands)
            assert (changed.paid.won, voided.status) == ({1: 60_00, 2: 200_00}, "void")
            assert changed.concerns == voided.concerns == ("flagged",) and verify_ledger(ledger).ok

    for name in (hands[0], "far-off", "absent", "long"):
        assert run("show", name, *the_room).exit_code == 0
        put_right = answer("correct", name, "--award", "1=260", "--reason", "On camera.", *by, *the_room)
        assert put_right["seats"][0]["won"] == "260.00"
    assert answer("verify", *the_room)["ok"] and answer("room", "retire", "Table 1", *by)


@pytest.mark.parametrize("wrong", [{"time": "-1.00"}, {"kind": None}, {"revision": "x"}, {"actor": 7}])
def test_an_entry_of_which_only_the_place_can_be_read_holds_up_nothing(
    room, people, table, opened, enrolled, tmp_path, wrong
):
    play(table, "before")
    forge(table.location, lambda _real, _payload: wrong)
    play(table, "after")
    sync_table(table)

    assert ids_in(room) == ["after", "before"]
    assert [each.kind for each in look(room).conflicts] == ["no-effect"]
    assert heads_of(room)
    export(room, Format.JSON, tmp_path / "room.jsonl")
    import_ledger(copy := opened("copy"), tmp_path / "room.jsonl")
    for ledger in (copy, enrolled("Table 1", people.manager, "another")):
        assert ids_in(ledger) == ["after", "before"]
        assert heads_of(ledger)
