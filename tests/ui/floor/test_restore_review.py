"""A restore under Needs attention, and an erasure that could not clear every copy."""

from runtwice.books.disputes import Complaint, Patron
from runtwice.features.backups.actions import back_up
from runtwice.features.backups.restores import restore
from runtwice.features.disputes.actions import open_dispute
from runtwice.features.staff.actions import remove_person
from tests.support.floor import played, until
from tests.support.people import floor_of, office_log


def test_a_supervisor_signs_for_a_restore(ledger, staff, open_floor, tmp_path):
    backup = back_up(ledger, tmp_path / "backup.db").path
    played(ledger)
    remove_person(ledger, staff.manager, "Supervisor 2")
    ledger.close()
    restore(backup, ledger.location, lambda _ledger: staff.manager)

    floor = open_floor().sign_in("Supervisor 1")
    until(lambda: floor.window.workspace.menu.item(0).text() == "Needs attention  1")
    floor.open_row("Restored from a backup")
    floor.sees("The backup lacks 1 hand and 2 entries", "were kept for: Supervisor 2.")
    floor.type("Note", "The disk failed.")
    floor.submit("Sign as reviewed")
    floor.stops_seeing("Restored from a backup")
    assert (office_log(ledger)[0].actor, office_log(ledger)[0].payload.note) == ("Supervisor 1", "The disk failed.")


def test_the_erase_form_stays_open_while_a_reader_keeps_a_copy(ledger, floor):
    floor.open_case(
        open_dispute(ledger, floor_of(ledger), played(ledger).id, Complaint("Short"), Patron("Zebedee Quill"))
    )
    floor.press("✓  Hear it")
    floor.press("Erase the patron's details…")
    with ledger.reading() as reader:
        reader.exec_driver_sql("SELECT count(*) FROM patrons")
        floor.press("Erase them")
        floor.sees("a copy is still in the database's files")
    floor.submit("Erase them")
    floor.sees("Erased")
