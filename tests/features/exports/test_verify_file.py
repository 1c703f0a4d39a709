"""Signed records, checked by `verify-file` and by tools that we did not write."""

import base64
import json
from datetime import timedelta

import pytest
from jwcrypto import jwk, jws
from msgspec.structs import replace
from pypdf import PdfWriter
from pypdf.annotations import FreeText

from runtwice.books.debts import DebtState
from runtwice.books.payloads import AgreementChange, DisputeStage
from runtwice.books.record import HandRecord
from runtwice.features.backups.actions import back_up
from runtwice.features.backups.restores import restore
from runtwice.features.debts.actions import settle_debt
from runtwice.features.demo import SampleTable
from runtwice.features.disputes.actions import advance_dispute, hold_at_the_table
from runtwice.features.exports.certificates import certificates_of, present_fingerprint, signing_key
from runtwice.features.exports.printing import print_receipt
from runtwice.features.exports.proofs import check
from runtwice.features.hands.lookup import find_hand, list_hands
from runtwice.features.hands.recording import flag_hand, record_hand, reopen_agreement, store_agreement
from runtwice.formats.stored.hand import StoredAgreement
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store import chain
from runtwice.ledger.store.receiving import receive
from runtwice.output.signing.tokens import Owed, Payment, code_for, token_for
from tests.support.books import work_a_day
from tests.support.commands import answer, run
from tests.support.hands import two_pots, uncounted
from tests.support.people import FLOOR, PINS
from tests.support.records import dispute, first_board, pages, void
from tests.support.room import copy_by_hand
from tests.support.sheets import scanned, tool

NO_LEDGER = {"RUNTWICE_DB": None}


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch, ledger):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RUNTWICE_DB", ledger.location)


@pytest.fixture
def record(ledger):
    return record_hand(ledger, two_pots(currency="$"))


@pytest.fixture
def sheet(record, tmp_path):
    answer("export", record.number, "--out", "hand.pdf")
    answer("certificate", "--out", "room.pem")
    return tmp_path / "hand.pdf"


def checked(what, *more, status=0):
    return answer("verify-file", what, "--certificate", "room.pem", *more, status=status, env=NO_LEDGER)


def standing_of(ledger, claims):
    return check(token_for(claims, signing_key(ledger)), certificates_of(ledger), ledger).in_ledger[0]


def refusal(what):
    found = checked(what, status=1)
    assert not found["ok"] and not found["genuine"] and not found["claims"]
    return found["message"]


@pytest.mark.parametrize("more", [(), ("--certificate", "room.pem")])
def test_the_ledger_in_the_environment_is_used_as_db_is(sheet, ledger, more):
    found = answer("verify-file", sheet, *more)
    assert found["in_ledger"] and found == checked(sheet, "--db", ledger.location)


def test_a_sheet_is_checked_by_the_certificate_alone(sheet, ledger):
    found = checked(sheet)
    assert found["ok"] and found["in_ledger"] == [] and found["fingerprint"] == present_fingerprint(ledger)
    assert "Paid: $60 to seat 1, $70 to seat 2, $130 to seat 3." in found["message"]


def test_a_check_against_a_backup_adds_nothing_to_it_and_gives_no_false_fingerprint(sheet, ledger, tmp_path):
    back_up(ledger, tmp_path / "backup.db")
    found = answer("verify-file", sheet, "--db", "backup.db")
    assert found["in_ledger"] == ["as-signed"] and not found["fingerprint"] and "placard" not in found["message"]
    with open_ledger(tmp_path / "backup.db") as copy:
        assert copy.last_position() == ledger.last_position()
    assert answer("verify-file", sheet)["fingerprint"] == present_fingerprint(ledger)


def test_pdfsig_accepts_a_sheet(sheet):
    said = tool("pdfsig", "-nocert", sheet)
    assert "Signature is Valid" in said and "Total document signed" in said


def test_openssl_accepts_a_csv_until_it_is_changed(sheet, tmp_path):
    answer("export", "--out", "all.csv", "--sign")
    (tmp_path / "key.pem").write_text(tool("openssl", "x509", "-in", "room.pem", "-pubkey", "-noout"))
    command = "openssl", "dgst", "-sha256", "-verify", "key.pem", "-signature", "all.csv.sig", "all.csv"
    assert "Verified OK" in tool(*command) and checked("all.csv")["ok"]
    (csv := tmp_path / "all.csv").write_bytes(csv.read_bytes().replace(b"70.00", b"71.00"))
    tool(*command, status=1)
    assert "Either it was changed" in refusal("all.csv")


def test_a_jose_library_accepts_the_code_on_the_paper(sheet, record, tmp_path):
    token = jws.JWS.from_jose_token(code := scanned(sheet))
    token.verify(jwk.JWK.from_pem((tmp_path / "room.pem").read_bytes()))
    said = json.loads(token.payload)
    assert (said["number"], said["digest"]) == (record.number, record.entries[-1].digest)
    assert said["paid"] == {"1": "60.00", "2": "70.00", "3": "130.00"} and said["agreement"]["yes"] == [1, 2, 3]
    assert checked(code)["ok"]
    assert answer("verify-file", "-", "--certificate", "room.pem", input=f"{code}\r\n")["ok"]


def test_the_code_of_an_uncounted_hand_states_shares(ledger, sheet, tmp_path):
    answer("export", record_hand(ledger, uncounted()).number, "--out", "shares.pdf")
    assert "1/2 of pot" in checked(scanned(tmp_path / "shares.pdf"))["message"]


def test_any_changed_byte_is_refused(sheet):
    whole = sheet.read_bytes()
    signature = whole.rindex(b"/Contents <")
    for place in [*range(0, signature, signature // 25), len(whole) - 3]:
        sheet.write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        assert "NOT genuine" in refusal(sheet)


def test_an_edit_appended_to_a_sheet_is_refused(sheet):
    whole, writer = sheet.read_bytes(), PdfWriter(sheet, incremental=True)
    writer.add_annotation(0, FreeText(text="Seat 1 is owed 9,000", rect=(50, 50, 300, 90)))
    writer.write(sheet)
    assert sheet.read_bytes().startswith(whole)
    assert "NOT genuine" in refusal(sheet)


def test_another_ledgers_key_is_refused(sheet, tmp_path):
    with open_ledger(tmp_path / "other.db") as other:
        record_hand(other, two_pots())
    answer("export", "--db", "other.db", "--out", "other.pdf", "--sign")
    assert "none of these certificates" in refusal("other.pdf")
    assert "not among these certificates" in refusal(scanned(tmp_path / "other.pdf"))


@pytest.mark.parametrize("algorithm", ["none", "HS256"])
def test_a_token_that_chooses_its_own_algorithm_is_refused(sheet, algorithm):
    header, claims, signature = scanned(sheet).split(".")
    changed = json.loads(base64.urlsafe_b64decode(f"{header}==")) | {"alg": algorithm}
    header = base64.urlsafe_b64encode(json.dumps(changed).encode()).decode().rstrip("=")
    assert "NOT genuine" in refusal(f"{header}.{claims}.{'' if algorithm == 'none' else signature}")


def test_the_ledger_says_what_became_of_the_hand(sheet, ledger, record):
    def standing(db=ledger.location, status=0):
        return checked(sheet, "--db", db, status=status)["in_ledger"]

    assert standing() == ["as-signed"]
    corrected = first_board(ledger, record)
    assert standing() == ["corrected"]
    void(ledger, corrected)
    assert standing() == ["void"]
    with open_ledger("other.db") as other:
        record_hand(other, two_pots())
    assert standing("other.db", status=1) == ["missing"]


def test_a_slip_that_says_money_is_owed_is_said_to_be_paid_and_when(ledger, clock, record, tmp_path):
    answer("settings", "--time-zone", "America/Los_Angeles", "--by", "Manager 1")
    corrected = first_board(ledger, record)
    answer("slip", record.number, 2, "--out", slip := tmp_path / "slip.pdf")
    found = answer("verify-file", code := scanned(slip))
    assert found["in_ledger"] == ["as-signed"] and "Still owed: $70 from seat 3 to seat 2, $60 " in found["message"]
    clock.shift(timedelta(minutes=90))
    for number in (1, 2):
        corrected = settle_debt(ledger, FLOOR, corrected, number, DebtState.COLLECTED)
    found = answer("verify-file", code)
    assert found["in_ledger"] == ["corrected"] and found["message"].startswith("Genuine, but out of date.")
    assert [each["time"] for each in found["since"][0]] == ["2026-06-01 01:30"] * 2
    assert "Seat 3 owes seat 2 $70: collected." in found["message"] and "Still owed: nothing." in found["message"]


def test_an_entry_from_another_station_is_news_though_it_sorts_before_the_papers_last(ledger, clock, record, tmp_path):
    with open_ledger(tmp_path / "podium.db") as podium:
        with ledger.reading() as theirs, podium.writing() as ours:
            receive(ours, chain.bodies(theirs))
        hold_at_the_table(podium, FLOOR, record.id, "Short-paid.", amount=50_00)
        clock.shift(timedelta(minutes=1))
        for note in ("One.", "Two."):
            flag_hand(ledger, record.id, note=note)
        answer("export", "--out", "hand.pdf")
        with podium.reading() as theirs, ledger.writing() as ours:
            receive(ours, chain.bodies(theirs))
    found = answer("verify-file", "hand.pdf")
    assert found["in_ledger"] == ["corrected"] and len(found["since"][0]) == 2 and "Held: $50 for" in found["message"]


def test_no_hand_is_too_big_for_its_code(ledger, tmp_path):
    """Nine seats tie every pot on three boards. The longest address and the longest signature go with them."""
    seats = list(range(1, 10))
    keys = {"seats": [{"seat": seat, "all_in": True} for seat in seats], "agreement": {"runs": 3, "yes": seats}}
    keys |= {"middle": [{"seats": seats[first:]} for first in range(8)], "runs": [{"high": [seats]}] * 3}
    record = record_hand(ledger, uncounted(**keys))
    tool("openssl", "req", "-x509", "-newkey", "rsa:4096", "-nodes", "-subj", "/CN=Room", "-keyout", "k", "-out", "c")
    answer("certificate", "--load", "k", "--load", "c")
    answer("settings", "--check-page", "https://room.example/".ljust(200, "a"), "--by", "Manager 1")
    assert answer("export", "--out", "all.pdf")["hands"] == 1
    answer("slip", record.number, 9, "--out", slip := tmp_path / "slip.pdf")
    found = answer("verify-file", scanned(slip, dots=203))  # a receipt printer's
    assert found["in_ledger"] == ["as-signed"] and found["claims"][0]["paid"]["9"].endswith("1/2 of pot 8")

    owed = tuple(Owed(debtor, creditor, "999999999999.99") for debtor in seats for creditor in seats)
    for claims in (replace(code_for(record, 9), owed=owed), replace(code_for(record), currency="€" * 9_000)):
        found = answer("verify-file", token := token_for(claims, signing_key(ledger)))
        assert found["claims"][0]["abridged"] and found["in_ledger"] == ["as-signed"] and len(token) + 201 < 2_953
        assert "In the ledger now." in found["message"] and "1/2 of pot 8 to seat 8" in found["message"]


def test_a_receipt_and_a_close_carry_codes(ledger, clock, tmp_path):
    work_a_day(ledger, clock)
    answer("certificate", "--out", "room.pem")
    print_receipt(ledger, "kept", "1", receipt := tmp_path / "receipt.pdf")
    assert "Released: $20 to seat 2." in checked(scanned(receipt))["message"]
    answer("close", "show", "--db", ledger.location, "--pdf", close := tmp_path / "close.pdf")
    found = checked(scanned(close), "--db", ledger.location)
    assert found["claims"][0]["heads"] and found["in_ledger"] == ["as-signed"]
    assert "Hands: 3. Out of the pots: $600." in found["message"] and "Debts handed over: $96." in found["message"]
    assert any("$30 of it paid by the house" in each["text"] for each in found["since"][0])
    earlier = token_for(replace(check(close, certificates_of(ledger)).proof.claims[0], totals={}), signing_key(ledger))
    assert "In the ledger now. Hands: 3. Out of the pots: $600." in answer("verify-file", earlier)["message"]
    assert present_fingerprint(ledger) in " ".join(pages(close))


def test_a_letter_a_receipt_and_a_days_report_go_out_of_date(ledger, record):
    corrected = first_board(ledger, dispute(ledger, record))
    corrected = settle_debt(ledger, FLOOR, corrected, 1, DebtState.PAID_BY_HOUSE, amount=25_00)
    papers = {
        "letter.pdf": ("dispute", "letter", record.id, "--out"),
        "payment.pdf": ("receipt", record.id, "--out"),
        "report.pdf": ("shift", "--pdf"),
    }
    for name, command in papers.items():
        answer(*command, name)
    found = [answer("verify-file", name) for name in papers]
    assert [each["in_ledger"] for each in found] == [["as-signed"]] * 3
    said = ("Dispute 1: decided.", "Debt paid by the house: $25 from seat 3 to seat 2.", "Hands: 1. Money: $260.")
    assert all(words in each["message"] for words, each in zip(said, found, strict=True))

    advance_dispute(ledger, FLOOR, record.id, DisputeStage.APPEALED, "Says that the deck was short.")
    record_hand(ledger, two_pots(currency="$"))
    found = [answer("verify-file", name) for name in papers]
    assert [each["in_ledger"] for each in found] == [["corrected"]] * 3
    assert "the deck was short" in found[0]["message"] and "now. Hands: 2. Money: $520." in found[2]["message"]


def test_a_slip_is_80_mm_wide_and_names_nobody_else(ledger, sheet, tmp_path):
    record = record_hand(
        ledger,
        two_pots(
            seats=[
                {"seat": seat, "name": name, "put_in": 50, "all_in": True, "cards": cards}
                for seat, name, cards in ((1, "Ann Own", "Ah Ad"), (2, "Bob Other", "2c 2d"))
            ],
            agreement={"runs": 2, "yes": [1, 2]},
        ),
    )
    answer("slip", record.number, 1, "--out", slip := tmp_path / "slip.pdf")
    assert "Ann Own" in pages(slip)[0] and "Bob" not in pages(slip)[0]
    assert "Page size: 226.772 x" in " ".join(tool("pdfinfo", slip).split())
    assert "Bob" not in json.dumps(checked(scanned(slip)))
    assert "seat 9" in run("slip", record.number, 9, "--out", slip).output.lower()


def test_what_an_old_key_signed_still_checks(sheet, ledger):
    old = present_fingerprint(ledger)
    assert answer("certificate", "--replace", "--out", "room.pem")["fingerprint"] != old
    assert checked(sheet)["fingerprint"] == present_fingerprint(ledger)


def test_a_lost_key_counts_only_for_what_it_signed_before(ledger, clock, record, tmp_path):
    answer("export", "--out", "before.pdf")
    copy_by_hand(ledger, tmp_path / "stolen.db")
    clock.shift(timedelta(hours=1))
    answer("certificate", "--replace", "--lost", "--out", "room.pem")
    clock.shift(timedelta(hours=1))
    answer("export", "--db", "stolen.db", "--out", "after.pdf")
    assert "reported lost on 2026-06-01" in checked("before.pdf")["message"]
    assert "it was signed since" in refusal("after.pdf")


@pytest.mark.parametrize("entries", [0, 1])
def test_other_facts_beside_a_true_digest_are_not_in_the_ledger_whatever_key_signed_them(ledger, record, entries):
    others = [
        {"paid": {2: "700.00"}},
        {"paid": {2: "700.00"}, "seat": 2, "abridged": True},
        {"agreement": StoredAgreement(2, (1, 3), (2,))},
        {"currency": "£"},
        {"owed": (Owed(0, 2, "700.00"),)},
        {"sheet": "receipt", "released": {2: "700.00"}},
        {"sheet": "payment", "payment": Payment(3, 2, "700.00", DebtState.COLLECTED)},
        {"sheet": "letter", "dispute": 1, "stage": "final"},
    ]
    forged = [replace(code_for(record), entries=entries, **each) for each in others]
    assert [standing_of(ledger, each) for each in forged] == ["missing"] * len(others)
    first_board(ledger, record)
    assert [standing_of(ledger, each) for each in forged] == ["missing"] * len(others)
    assert standing_of(ledger, replace(code_for(record), entries=entries)) == "corrected"
    assert not answer("verify-file", token_for(forged[0], signing_key(ledger)), status=1)["ok"]


def test_a_code_for_every_paper_at_every_step_of_a_day_is_in_the_ledger(ledger, clock):
    work_a_day(ledger, clock)
    for listed in list_hands(ledger):
        entries = find_hand(ledger, listed.id).entries
        for then in (HandRecord(entries[:end]) for end in range(1, len(entries) + 1)):
            for about in (None, 2, *then.disputes, *then.custody.releases, *then.custody.payments):
                standing = standing_of(ledger, code_for(then, about))
                assert standing == "as-signed" if then.entries == entries else standing != "missing"


def test_a_sheet_of_an_agreement_that_was_then_changed_is_out_of_date(ledger):
    hand = two_pots(id="agreed")
    claims = code_for(store_agreement(ledger, hand))
    reopen_agreement(ledger, hand, AgreementChange.SIGNED, FLOOR, "They asked for three.")
    store_agreement(ledger, two_pots(id="agreed", agreement={"runs": 3, "yes": [1, 2, 3]}, runs=[{}] * 3))
    assert standing_of(ledger, claims) == "corrected"


def test_a_close_with_other_totals_is_not_in_the_ledger(ledger, clock, tmp_path):
    work_a_day(ledger, clock)
    answer("close", "show", "--pdf", close := tmp_path / "close.pdf")
    claims = check(close, certificates_of(ledger)).proof.claims[0]
    of_a_hand = find_hand(ledger, "kept").entries[0].digest
    for other in ({"totals": {"$": {"held-handed-over": "9.00"}}}, {"number": "7"}, {"digest": of_a_hand}):
        assert standing_of(ledger, replace(claims, **other)) == "missing"


def test_the_days_report_of_a_room_with_too_many_tables_to_list_goes_out_of_date(ledger, record, tmp_path):
    with ledger.writing() as tx:
        receive(
            tx,
            [SampleTable().settled(two_pots(id=f"at-{table}", played_at="2026-06-01T07:00:00Z")) for table in range(9)],
        )
    answer("shift", "--pdf", report := tmp_path / "report.pdf")
    found = answer("verify-file", report)
    assert found["claims"][0]["heads_sha256"] and found["in_ledger"] == ["as-signed"]
    void(ledger, record)
    assert answer("verify-file", report)["in_ledger"] == ["corrected"]


def test_only_a_manager_replaces_the_key(sheet, staff, monkeypatch):
    monkeypatch.setenv("RUNTWICE_PIN", PINS["Supervisor 1"])
    for who in ((), ("--by", "Supervisor 1")):
        assert "manager" in run("certificate", "--replace", *who).output


@pytest.mark.parametrize("kind", [("rsa:2048",), ("ec", "-pkeyopt", "ec_paramgen_curve:P-256")])
def test_the_casinos_own_key_signs(sheet, kind, monkeypatch, tmp_path):
    tool("openssl", "req", "-x509", "-newkey", *kind, "-nodes", "-subj", "/CN=Card room 1", "-keyout", "k", "-out", "c")
    tool("openssl", "pkcs12", "-export", "-inkey", "k", "-in", "c", "-passout", "pass:secret", "-out", "own.p12")
    assert "password" in run("certificate", "--load", "own.p12").output
    monkeypatch.setenv("RUNTWICE_KEY_PASSWORD", "secret")
    answer("certificate", "--load", "own.p12", "--out", "room.pem")
    answer("export", "--out", "new.pdf")
    assert answer("verify-file", "new.pdf", "--certificate", "c")["signer"] == "Card room 1"
    assert checked(scanned(tmp_path / "new.pdf"))["ok"] and checked(sheet)["ok"]


def test_no_export_has_the_private_key(sheet, ledger, tmp_path):
    secret = signing_key(ledger).secret.splitlines()[1]
    for name in ("all.jsonl", "all.csv", "all.phhs", "all.ohh"):
        answer("export", "--out", name, "--sign")
        assert secret not in (tmp_path / name).read_text("utf-8")
    assert "PRIVATE" not in (tmp_path / "room.pem").read_text()


def test_a_restore_keeps_a_later_key(ledger, sheet, tmp_path):
    back_up(ledger, tmp_path / "backup.db")
    answer("certificate", "--replace", "--lost")
    before = certificates_of(ledger)
    ledger.close()
    restore(tmp_path / "backup.db", ledger.location)
    with open_ledger(ledger.location) as restored:
        assert [each.public_key() for each in certificates_of(restored)] == [each.public_key() for each in before]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("hand.pdf",), "--certificate"),
        (("nothing.pdf", "--certificate", "room.pem"), "nothing.pdf"),
        (("hand.pdf", "--certificate", "hand.pdf"), "certificate"),
        (("hand.pdf", "--db", "mistyped.db"), "no such ledger"),
    ],
)
def test_a_slip_of_the_hand_is_not_called_a_forgery(sheet, arguments, words):
    done = run("verify-file", *arguments, env=NO_LEDGER)
    assert done.exit_code == 2 and words in done.output
