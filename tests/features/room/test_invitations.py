import re
from datetime import timedelta

import pytest

from runtwice.core.problems import RunTwiceError
from runtwice.features.backups.actions import back_up
from runtwice.features.backups.restores import restore
from runtwice.features.hands.lookup import find_hand
from runtwice.features.room.joining import invite_table, join_room, retire_table
from runtwice.features.room.podium import look
from runtwice.features.room.sync import sync_table
from runtwice.features.staff.actions import list_staff
from runtwice.ledger.store import postgres
from runtwice.ledger.store.address import Address
from runtwice.ledger.sync.client import RoomClient
from runtwice.ledger.sync.invitations import new_code, read_code
from tests.support.commands import answer, run
from tests.support.people import office_log, take_on_staff
from tests.support.postgres import PASSWORD
from tests.support.room import award, heads_of, ids_in, play, refused


def test_a_table_joins_with_a_code_and_never_sees_the_owners_password(room, opened, tmp_path):
    people = take_on_staff(room)
    joined = join_room(table := opened("table"), invite_table(room, people.manager, "Table 1").code)
    assert sync_table(table).in_step and list_staff(table) == list_staff(room)

    assert play(table, "hand").number == f"{joined.code}-1"
    sync_table(table)
    assert find_hand(room, "hand").hand.table == "Table 1" and heads_of(room) and heads_of(table)
    assert [each.actor for each in office_log(room) if each.kind == "enrolment"] == ["Manager 1"]
    assert not any(PASSWORD.encode() in file.read_bytes() for file in tmp_path.glob("table.db*") if file.is_file())


def test_it_takes_a_manager(room):
    with refused("not-allowed"):
        invite_table(room, take_on_staff(room).supervisor, "Table 1")


def test_a_table_that_stood_alone_brings_its_hands_and_its_own_rulings(room, opened):
    play(table := opened("table"), "old")
    corrected = award(table, "old", seat=2)
    join_room(table, invite_table(room, take_on_staff(room).manager, "Table 1").code)
    sync_table(table)
    assert find_hand(room, "old").paid == corrected.paid and look(room).conflicts == []


def test_each_refusal_has_its_reason(room, opened):
    used, expired = (
        invite_table(room, None, "Table 1"),
        invite_table(room, None, "Table 2", lasts=timedelta(microseconds=1)),
    )
    replaced, retired = invite_table(room, None, "Table 3"), invite_table(room, None, "Table 4")
    good = invite_table(room, None, "table 3")
    join_room(opened("first"), used.code)
    retire_table(room, None, "Table 4")
    reasons = {
        used.code: "invitation-used",
        expired.code: "invitation-expired",
        replaced.code: "invitation-withdrawn",
        retired.code: "invitation-withdrawn",
        good.code[1:]: "invitation-mistyped",
        good.code + "x": "invitation-mistyped",
        "": "invitation-mistyped",
    }
    for code, reason in reasons.items():
        with refused(reason):
            join_room(opened("second"), code)
    assert join_room(opened("second"), good.code).name == "Table 3"


def test_a_slip_in_any_character_is_noticed_before_anything_is_sent():
    code = new_code(Address({"host": "db.example", "port": "6432", "dbname": "cardroom"}))
    written = str(code._replace(secret="BCDFGHJKLMNPQ"))
    for place, letter in enumerate(written):
        with pytest.raises(RunTwiceError, match=r"mistyped|no invitation"):
            read_code(written[:place] + ("8" if letter == "7" else "7") + written[place + 1 :])
    for typed in (
        written.lower(),
        written.upper(),
        written.replace("-", " "),
        written.replace("-", ""),
        f"Code: {written}.\r\n",
    ):
        found = read_code(typed)
        assert (found.secret, found.database) == ("BCDFGHJKLMNPQ", "cardroom")


def test_a_link_that_drops_does_not_waste_the_invitation(room, opened, monkeypatch):
    code, accept = invite_table(room, None, "Table 1").code, RoomClient.accept_invitation

    def accepted_unheard(*arguments):
        accept(*arguments)
        raise RunTwiceError("room-unreachable", "The link dropped.")

    with monkeypatch.context() as patch, refused("room-unreachable"):
        patch.setattr(RoomClient, "accept_invitation", accepted_unheard)
        join_room(opened("table"), code)
    join_room(table := opened("table"), code)
    assert sync_table(table).in_step


def test_an_invitation_can_do_nothing_but_join(room, table):
    with postgres.session(read_code(invite_table(room, None, "Table 2").code).address) as connection:
        for statement in ("TABLE invitations", "TABLE pins", "SELECT table_pins()", "SELECT greeting('', 0)"):
            with pytest.raises(RunTwiceError), postgres.plain_errors(""):
                connection.execute(statement)


def test_another_computer_under_a_live_tables_name_is_warned_of_at_both_ends(room, room_url, table, opened, tmp_path):
    play(table, "hand")
    sync_table(table)
    invited = invite_table(room, None, "Table 1")
    assert "will be cut off" in invited.warnings[0] and sync_table(table).in_step

    join_room(another := opened("another"), invited.code)
    sync_table(another)
    assert ids_in(another) == ["hand"]
    assert "another computer has joined under its name" in run("sync", "--db", table.location).output
    assert "is now cut off" in run("room", "enrol", "Table 1", "--room", room_url, "--db", tmp_path / "third.db").stderr


def test_a_restore_does_not_make_a_used_invitation_good_again(room, room_url, opened, tmp_path):
    staff = take_on_staff(room)
    code = answer("room", "invite", "Table 1", "--room", room_url, "--by", "Manager 1", input="1117\n")["code"]
    back_up(room, tmp_path / "backup.db")
    join_room(opened("table"), code)
    restore(tmp_path / "backup.db", room_url, lambda _ledger: staff.manager)
    with refused("invitation-withdrawn"):
        join_room(opened("another"), code)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_commands_invite_and_join_by_a_file(room, room_url, tmp_path, encoding):
    said = run("room", "invite", "Table 1", "--room", room_url, "--out", file := tmp_path / "Table 1.txt")
    assert re.search(r"(\w{4}-){3}\w{4}@127", said.stdout) and "only on the server itself" in said.stderr
    file.write_text(file.read_text(), encoding=encoding, newline="\r\n")
    assert answer("room", "join", file, "--db", tmp_path / "table.db")["name"] == "Table 1"
