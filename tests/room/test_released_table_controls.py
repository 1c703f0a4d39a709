"""A table that still runs RunTwice 0.1.0, in a room that has shifts, controls and auditors."""

from datetime import time

from runtwice.books.settings import Settings, Shift
from runtwice.books.staff import Role
from runtwice.ledger.opening import open_ledger
from runtwice.services.access import sign_in
from runtwice.services.settings import save_settings
from runtwice.services.staff import add_person, change_role
from tests.support.commands import answer, answers
from tests.support.hands import EXAMPLES
from tests.support.room import ids_in


def test_it_takes_the_new_settings_and_no_auditors_pin(release, room_url, tmp_path, monkeypatch):
    table = ("--db", tmp_path / "table.db")
    monkeypatch.setenv("RUNTWICE_ROOM", room_url)
    monkeypatch.setenv("RUNTWICE_PIN", "1111")
    release.answer("room", "setup")
    release.answer("staff", "first-manager", "Manager 1", "--db", room_url, input="1111\n")
    release.answer("room", "enrol", "Table 1", "--by", "Manager 1", *table)
    hand = release.answer("record", EXAMPLES / "two-pots.toml", *table)["id"]
    review = "review", hand, "--by", "Supervisor 1", *table

    with open_ledger(room_url) as room:
        manager = sign_in(room, "Manager 1", "1111")
        add_person(room, manager, "Supervisor 1", Role.SUPERVISOR, "2222")
        release.answer("sync", *table)
        monkeypatch.setenv("RUNTWICE_PIN", "2222")
        release.answer(*review)

        change_role(room, manager, "Supervisor 1", Role.AUDITOR)
        add_person(room, manager, "Auditor 2", Role.AUDITOR, "3333")
        controls = {"second_over": 500_00, "independent_review": True, "video_days": 30}
        save_settings(room, manager, Settings("The Annex", shifts=(Shift("Day", time(6)),), **controls))
        assert release.answer("sync", *table)["in_step"]
        assert ids_in(room) == [hand]

    assert release.answer("settings", *table)["room"] == "The Annex"
    assert "not-staff" in str(release.answer(*review, status=2))
    assert release.answer("verify", *table)["ok"]

    assert answer("sync", *table)["in_step"]  # now upgraded
    assert answer("settings", *table)["second_over"] == "500.00"
    assert [each["role"] for each in answers("staff", "list", *table)] == ["auditor", "manager", "auditor"]
