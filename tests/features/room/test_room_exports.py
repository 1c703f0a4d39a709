import re
from dataclasses import replace

from runtwice.features.backups.verifying import verify_ledger
from runtwice.features.exports.actions import Format, export, import_ledger
from runtwice.features.exports.certificates import (
    certificates_of,
    present_fingerprint,
    replace_key,
    signing_key,
    write_certificates,
)
from runtwice.features.exports.check_page import write_check_page
from runtwice.features.exports.printing import Stationery, print_dispute, print_hand
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.recording import record_hand
from runtwice.features.hands.sheets import hand_sheet
from runtwice.features.room.maintenance import Maintenance, Pace
from runtwice.features.room.sync import sync_table
from runtwice.output.signing.keys import new_key, table_of
from tests.support.commands import answer
from tests.support.hands import EXAMPLES, two_pots
from tests.support.people import FLOOR
from tests.support.records import PATRON, ROOM, dispute, pages
from tests.support.room import play, refused, until
from tests.support.sheets import tool


def test_a_rooms_ledger_imports_prints_and_exports(room, opened, tmp_path):
    old, copy, path = opened("old"), opened("copy"), tmp_path / "export"
    record = record_hand(old, two_pots())
    assert import_ledger(room, export(old, Format.JSON, path).path).added == 1

    print_dispute(room, dispute(room, record).disputes[0].id, path, FLOOR)
    assert PATRON.name in pages(path)[0]
    assert [export(room, kind, path).hands for kind in reversed(Format)] == [1] * len(Format)

    import_ledger(copy, path)
    assert verify_ledger(copy) == verify_ledger(room)


def test_pdfsig_trusts_a_tables_first_sheet_and_an_earlier_keys_by_the_docs_steps(room, table, tmp_path, monkeypatch):
    def sheet(ledger, name):
        print_hand(ledger, play(ledger, name).id, tmp_path / f"{name}.pdf")
        sync_table(table)

    monkeypatch.chdir(tmp_path)
    sheet(room, "earlier-key")
    sheet(table, "tables-first")
    sheet(table, "tables-second")
    replace_key(room, None)
    sheet(room, "lost-key")
    replace_key(room, None, lost=True)
    sheet(room, "hand")
    write_certificates(room, tmp_path / "room.pem")
    manual = (EXAMPLES.parent / "docs" / "security.md").read_text("utf-8")
    assert "Certificate is Trusted" in tool("sh", "-ec", re.search(r"(?s)```sh\n(mkdir nss.*?)```", manual)[1])
    assert "Certificate is Trusted" not in tool("pdfsig", "-nssdir", "nss", "lost-key.pdf")
    for name in ("earlier-key", "tables-first", "tables-second"):
        assert "Certificate is Trusted" in tool("pdfsig", "-nssdir", "nss", f"{name}.pdf"), name
        found = answer("verify-file", f"{name}.pdf", "--certificate", "room.pem")
        assert found["fingerprint"] == present_fingerprint(room)

    stranger = new_key("Anybody")  # the table's own certificate is in the file, and must vouch for nobody
    vouched = replace(stranger, certificate=signing_key(table).vouch_for(stranger.certificate))
    Stationery(ROOM, vouched).save(tmp_path / "forged.pdf", hand_sheet(find_hand(table, "tables-first"), ROOM))
    assert not answer("verify-file", "forged.pdf", "--certificate", "room.pem", status=1)["genuine"]


def test_the_page_for_phones_has_a_tables_key_and_is_not_written_at_a_table(room, table, tmp_path):
    key = signing_key(table)
    sync_table(table)
    write_check_page(room, page := tmp_path / "check.html")
    assert re.search(rf'"id": "{key.id}",[^}}]*"table": "Table 1"', page.read_text("utf-8"))
    with refused("not-allowed"):
        write_check_page(table, page)


def test_an_open_table_has_its_key_before_it_first_prints(room, table):
    maintenance = Maintenance(table, Pace(poll=0.02, first_key=0))
    maintenance.start()
    try:
        until(lambda: "Table 1" in map(table_of, certificates_of(room)))
    finally:
        maintenance.stop()
