from runtwice.books.payloads import SampleMark
from runtwice.features.hands.history import office_entry_in_words
from runtwice.features.room.podium import look, resolve
from runtwice.features.room.sync import sync_table
from runtwice.ledger.store import chain
from tests.support.people import FLOOR, office_log


def test_the_log_tells_who_was_enrolled_and_how_a_conflict_was_resolved(room, table):
    with table.writing() as tx:
        chain.append(tx, SampleMark(), "")
    sync_table(table)
    (conflict,) = look(room).conflicts
    resolve(room, FLOOR, conflict.id, "Seen", count=False)

    resolved, set_aside, enrolled = map(office_entry_in_words, office_log(room))
    assert resolved == f"Resolved conflict {conflict.id}: left out. Reason: Seen"
    assert set_aside.startswith("Set aside entry 1 of station") and enrolled.endswith(": enrolled.")
