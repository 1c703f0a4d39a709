"""The page on which a phone checks paper. Each code is read by `zbarimg` from the printed sheet."""

import json
from datetime import timedelta
from pathlib import Path

import pytest
from jwt.utils import base64url_decode, base64url_encode

from runtwice.books.record import HandRecord
from runtwice.features.exports.certificates import certificates_of, present_fingerprint, signing_key
from runtwice.features.exports.proofs import check, stated, title_of
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.recording import record_hand
from runtwice.ledger.opening import open_ledger
from runtwice.output.signing.tokens import Claims, code_for, token_for
from tests.support.books import work_a_day
from tests.support.commands import answer, run
from tests.support.hands import EXAMPLES, two_pots
from tests.support.phone import ADDRESS, switched_on
from tests.support.records import pages
from tests.support.room import copy_by_hand
from tests.support.sheets import scanned, tool

pytestmark = pytest.mark.slow
BY = "--by", "Manager 1"


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    with switched_on(tmp_path_factory.mktemp("chromium")) as phone:
        yield phone


@pytest.fixture
def phone(chromium, tmp_path, monkeypatch, ledger):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RUNTWICE_DB", ledger.location)
    answer("settings", "--room-name", "The Annex", "--time-zone", "America/Los_Angeles", *BY)
    answer("settings", "--check-page", ADDRESS.removeprefix("https://"), *BY)
    chromium.requests.clear()
    yield chromium
    assert chromium.complaints == [] and set(chromium.requests) <= {ADDRESS}


def publish(phone, *more):
    answer("certificate", "--page", "check.html", *more)
    phone.page = Path("check.html").read_bytes()


def slip_of(ledger, **keys):
    number = record_hand(ledger, two_pots(**{"currency": "$"} | keys)).number
    answer("slip", number, 2, "--out", "slip.pdf", "--db", ledger.location)
    return scanned(Path("slip.pdf"))


def changed(code, part, **changes):
    """The code with other keys in its header, which is part 0, or in its claims."""
    parts = code.partition("#")[2].split(".")
    parts[part] = base64url_encode(json.dumps(json.loads(base64url_decode(parts[part])) | changes).encode()).decode()
    return f"{ADDRESS}#{'.'.join(parts)}"


def test_the_code_on_a_slip_opens_the_page_and_is_genuine(phone, ledger, clock):
    code = slip_of(ledger)
    publish(phone)
    said = phone.open(code)
    assert "✓ Genuine" in said and "The Annex signed this code on 1 June 2026 at 00:00" in said
    assert ("Paid", ["$60 to seat 1", "$70 to seat 2", "$130 to seat 3"]) in phone.facts
    assert "What this page cannot know" in said and present_fingerprint(ledger) in said
    assert phone.requests == [ADDRESS] and ADDRESS in pages(Path("slip.pdf"))[0]
    assert phone.run("document.documentElement.scrollWidth") == 360
    assert answer("verify-file", code)["in_ledger"] == ["as-signed"]


def test_what_the_room_did_not_sign_is_refused_and_shows_no_figures(phone, ledger):
    code = slip_of(ledger)
    publish(phone)
    with open_ledger("other.db") as other:
        anothers = f"{ADDRESS}#{slip_of(other)}"
    unsigned = changed(code, 0, alg="none").rpartition(".")[0] + "."
    spare_bit = code[:-1] + chr(ord(code[-1]) + 1)
    for forged, words in (
        (changed(code, 1, paid={"1": "60.00", "2": "700.00", "3": "130.00"}), "✗ Not genuine"),
        (anothers, "✗ Not from this room's keys"),
        (changed(anothers, 0, kid=signing_key(ledger).id), "✗ Not genuine"),
        (unsigned, "✗ Not genuine"),
        (changed(code, 0, alg="HS256"), "✗ Not genuine"),
        (spare_bit, "✗ Not a valid code"),
        (code[:150], "✗ Not a valid code"),
        (f"{ADDRESS}#bnVsbA.e30.", "✗ Not a valid code"),
    ):
        assert "✓ Genuine" in phone.open(code)
        phone.run(
            f"new Promise((done) => {{ onhashchange = done; location.href = {json.dumps(forged)}; }}).then(() => 0)"
        )
        assert words in phone.text and "Genuine" not in phone.text and "$" not in phone.text
        assert not check(forged, certificates_of(ledger)).ok


def test_a_name_such_as_script_stays_text(phone, ledger):
    name = "</script><script>alert(1)</script><!-- & $& $room"
    answer("settings", "--room-name", name, *BY)
    code = slip_of(ledger, currency="<img/>")
    publish(phone)
    assert (
        phone.open(code).count(name) == 2 and "<img/>70 to seat 2" in phone.text and name in phone.run("document.title")
    )
    token = token_for(Claims("hand", "<script>alert(1)</script>$&"), signing_key(ledger))
    assert "Hand <script>alert(1)</script>$&" in phone.paste(token)
    assert phone.run("document.querySelectorAll('script, img').length") == 2


def test_the_page_says_of_every_kind_of_paper_what_the_podium_does(phone, ledger, clock):
    work_a_day(ledger, clock)
    owing, kept, shares = (find_hand(ledger, each) for each in ("owing", "kept", "uncounted"))
    kept = HandRecord(kept.entries[:-1])  # before the last of its chips were released
    about_hands = [code_for(owing, each) for each in (None, *owing.custody.payments[:1])]
    about_hands += [code_for(kept, kept.disputes[0]), code_for(kept, kept.custody.releases[0]), code_for(shares)]
    codes = [token_for(each, signing_key(ledger)) for each in about_hands]
    for command in (
        ("close", "show", "--pdf"),
        ("shift", "--pdf"),
        ("slip", "owing", 1, "--out"),
        ("dispute", "letter", "kept", *BY, "--out"),
        ("dispute", "receipt", "kept", "--out"),
        ("receipt", "owing", "--out"),
    ):
        answer(*command, "sheet.pdf")
        codes.append(scanned(Path("sheet.pdf")))
    publish(phone)
    phone.open(ADDRESS)
    seen = []
    for code in codes:
        (claims,) = check(code, certificates_of(ledger)).proof.claims
        assert title_of(claims) in phone.paste(code) and phone.facts == stated(claims)
        seen += phone.facts
    for fact in (
        ("Debt paid by the house", ["$30 from seat 2 to seat 1"]),
        ("Still owed", ["$16 from seat 2 to seat 1"]),
        ("Held", ["$30 for seat 2"]),
        ("Released", ["$20 to seat 2"]),
        ("Out of the pots", ["$600"]),
        ("Held chips handed over", ["$50"]),
    ):
        assert fact in seen


def test_an_earlier_key_counts_and_a_lost_one_is_never_called_genuine(phone, ledger, clock):
    earlier = slip_of(ledger)
    answer("certificate", "--replace")
    before = slip_of(ledger)
    copy_by_hand(ledger, Path("stolen.db"))
    publish(phone)
    assert "phone page" not in run("certificate").output
    clock.shift(timedelta(hours=1))
    assert "A key is new or lost since" in run("certificate", "--replace", "--lost").output
    clock.shift(timedelta(hours=1))
    with open_ledger("stolen.db") as stolen:
        after = slip_of(stolen)
    assert "its key is newer than this page" in phone.open(newest := slip_of(ledger))

    publish(phone)
    assert "✓ Genuine" in phone.open(earlier) and "✓ Genuine" in phone.open(newest)
    assert "Cannot be confirmed here" in phone.open(before) and "lost on 1 June 2026 at 01:00" in phone.text
    assert "✗ Not genuine" in phone.open(after) and phone.facts == []


@pytest.mark.parametrize("kind", [("rsa:2048",), ("ec", "-pkeyopt", "ec_paramgen_curve:P-384")])
def test_the_casinos_own_key_checks(phone, ledger, kind):
    tool("openssl", "req", "-x509", "-newkey", *kind, "-nodes", "-subj", "/CN=Card room 1", "-keyout", "k", "-out", "c")
    publish(phone, "--load", "k", "--load", "c")
    assert "✓ Genuine" in phone.open(slip_of(ledger))


def test_a_code_that_0_2_0_printed_is_genuine_when_it_is_pasted(phone, releases):
    old, db = releases("0.2.0"), ("--db", "old.db")
    number = old.answer("record", EXAMPLES / "heads-up-uncounted.toml", *db)["number"]
    old.answer("slip", number, 3, "--out", "old.pdf", *db)
    publish(phone, *db)
    assert "Check a paper" in phone.open(ADDRESS)
    assert "✓ Genuine" in phone.paste(code := scanned(Path("old.pdf"))) and "1/2 of pot 1 to seat 3" in phone.text
    assert answer("verify-file", code, *db)["in_ledger"] == ["as-signed"]


def test_an_anonymised_sheet_has_no_address(phone, ledger):
    record_hand(ledger, two_pots())
    answer("export", "--anonymise", "--out", "nameless.pdf")
    assert scanned(Path("nameless.pdf")).startswith("ey") and "room.example" not in pages(Path("nameless.pdf"))[0]
