from datetime import timedelta

from runtwice.features.exports.certificates import certificates_of, present_fingerprint, replace_key
from runtwice.features.exports.printing import print_hand
from runtwice.features.exports.proofs import InLedger, check
from runtwice.features.room.calls import open_calls
from runtwice.features.room.joining import retire_table
from runtwice.features.room.sync import sync_table
from tests.support.room import play


def test_the_rooms_certificate_vouches_for_a_tables_sheet(room, table, tmp_path):
    play(table, "a")
    print_hand(table, "a", early := tmp_path / "early.pdf")
    assert check(early, certificates_of(room)).proof.refusal
    sync_table(table)
    checked = check(early, certificates_of(room), room)
    assert checked.ok and checked.in_ledger == [InLedger.AS_SIGNED] and "Table 1" in checked.proof.signer
    assert checked.proof.fingerprint == present_fingerprint(room)

    sync_table(table)
    print_hand(table, "a", later := tmp_path / "later.pdf")
    assert check(later, certificates_of(room)[:1]).ok
    replace_key(room, None)
    assert check(later, certificates_of(room)).proof.fingerprint == present_fingerprint(room)


def test_a_lost_tables_key_is_marked_from_then_on(room, table, tmp_path, clock):
    play(table, "a")
    print_hand(table, "a", before := tmp_path / "before.pdf")
    sync_table(table)
    retire_table(room, None, "Table 1", lost=True)
    clock.move_to(open_calls(room)[1] + timedelta(minutes=1))  # the loss is dated by the server
    print_hand(table, "a", after := tmp_path / "after.pdf")
    assert (early := check(before, certificates_of(room))).ok and early.proof.lost_since
    assert "reported lost" in check(after, certificates_of(room)).proof.refusal
