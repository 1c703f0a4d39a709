from runtwice.features.backups.verifying import verify_ledger
from runtwice.features.exports.actions import Format, export, import_ledger
from runtwice.features.exports.printing import print_dispute
from runtwice.features.hands.recording import record_hand
from tests.support.hands import two_pots
from tests.support.people import FLOOR
from tests.support.records import PATRON, dispute, pages


def test_a_rooms_ledger_imports_prints_and_exports(room, opened, tmp_path):
    old, copy, path = opened("old"), opened("copy"), tmp_path / "export"
    record = record_hand(old, two_pots())
    assert import_ledger(room, export(old, Format.JSON, path).path).added == 1

    print_dispute(room, dispute(room, record).disputes[0].id, path, FLOOR)
    assert PATRON.name in pages(path)[0]
    assert [export(room, kind, path).hands for kind in reversed(Format)] == [1] * len(Format)

    import_ledger(copy, path)
    assert verify_ledger(copy) == verify_ledger(room)
