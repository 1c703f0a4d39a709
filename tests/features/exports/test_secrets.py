"""Keys and passwords stay on their computer, and all that RunTwice makes is private."""

import re
import shutil
import stat
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from PIL import Image

from runtwice.paths import secrets_folder
from tests.support.commands import answer, run, run_apart
from tests.support.hands import EXAMPLES
from tests.support.records import pages
from tests.support.sheets import scanned, tool

HAND = EXAMPLES / "two-pots.toml"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RUNTWICE_DB", str(tmp_path / "books" / "ledger.db"))


@pytest.fixture
def signed():
    """A ledger that has printed a hand, and given out its certificate."""
    answer("settings", "--room-name", "Casino Example", "--by", "Manager 1")
    answer("record", HAND)
    answer("export", "--out", "hand.pdf")
    return answer("certificate", "--out", "room.pem")["fingerprint"]


def is_genuine(file, certificate="room.pem"):
    return run("verify-file", file, "--certificate", certificate, env={"RUNTWICE_DB": None}).exit_code == 0


@pytest.mark.parametrize("way", ["backup", "copy of its folder"])
def test_a_copy_cannot_print_a_genuine_hand(signed, tmp_path, way):
    if way == "backup":
        answer("backup", "--out", copy := "backup.db")
    else:
        copy = shutil.copytree("books", "copied") + "/ledger.db"
    answer("export", answer("record", HAND, "--db", copy)["id"], "--out", "invented.pdf", "--sign", "--db", copy)
    assert is_genuine("hand.pdf")
    assert not is_genuine("invented.pdf") and not is_genuine(scanned(tmp_path / "invented.pdf"))


def test_a_ledger_restored_on_another_computer_gets_a_new_key_and_the_old_sheets_still_check(
    signed, monkeypatch, tmp_path
):
    answer("backup", "--out", "backup.db")
    shutil.rmtree("books")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "another computer"))
    answer("restore", "backup.db")
    answer("export", "--out", "new.pdf")
    assert answer("certificate", "--out", "new.pem")["fingerprint"] != signed
    assert is_genuine("hand.pdf", "new.pem") and is_genuine("new.pdf", "new.pem") and not is_genuine("new.pdf")
    # The first computer was stolen, so its key is lost too, though this one never had it.
    assert [bool(each["lost"]) for each in answer("certificate", "--replace", "--lost")["certificates"]] == [0, 1, 1]


def test_a_ledger_restored_in_its_own_place_keeps_its_key(signed):
    answer("backup", "--out", "backup.db")
    shutil.rmtree("books")
    answer("restore", "backup.db")
    assert answer("certificate")["fingerprint"] == signed


def test_a_private_key_is_in_the_safe_and_nowhere_else(signed, tmp_path):
    answer("certificate", "--replace")
    answer("backup")
    answer("rebuild")
    for name in ("all.jsonl", "all.csv", "all.phhs", "all.ohh"):
        answer("export", "--out", name, "--sign")
    files = [each for folder in (tmp_path, secrets_folder().parents[1]) for each in folder.rglob("*") if each.is_file()]
    [only] = [each for each in files if b"PRIVATE KEY" in each.read_bytes()]
    assert only.parents[1] == secrets_folder()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes.")
def test_every_file_and_folder_is_private(tmp_path):
    for command in (("record", HAND), ("export", "--out", "hand.pdf", "--sign"), ("backup",)):
        assert run_apart(*command, umask=0).returncode == 0
    made = [*tmp_path.rglob("*"), secrets_folder(), *secrets_folder().rglob("*")]
    assert len(made) >= 9 and {each for each in made if stat.S_IMODE(each.stat().st_mode) & 0o077} == set()


def test_our_certificate_is_for_documents_only_and_pdfsig_still_trusts_it(signed):
    purposes = tool("openssl", "x509", "-purpose", "-noout", "-in", "room.pem").splitlines()
    assert [each.endswith("No") for each in purposes if re.match("SSL|S/MIME|Netscape|Code", each)][:10] == [True] * 10
    assert (
        int(tool("openssl", "x509", "-enddate", "-noout", "-in", "room.pem").split()[-2]) <= datetime.now(UTC).year + 11
    )
    Path("nss").mkdir()
    tool("certutil", "-N", "-d", "nss", "--empty-password")
    tool("certutil", "-A", "-d", "nss", "-n", "room", "-t", "CT,C,C", "-i", "room.pem")
    assert "Certificate is Trusted" in tool("pdfsig", "-nssdir", "nss", "hand.pdf")


@pytest.mark.parametrize(
    ("extension", "days_later", "why"),
    [
        ("keyUsage=digitalSignature", 400, "It expired on"),
        ("extendedKeyUsage=serverAuth,clientAuth", 0, "other purposes"),
        ("keyUsage=keyEncipherment", 0, "does not allow signatures"),
    ],
)
def test_a_certificate_that_readers_would_reject_is_not_loaded(signed, time_machine, extension, days_later, why):
    made = "-newkey", "rsa:2048", "-nodes", "-days", "365", "-subj", "/CN=Own", "-keyout", "k", "-out", "c"
    tool("openssl", "req", "-x509", *made, "-addext", extension)
    time_machine.move_to(datetime.now(UTC) + timedelta(days=days_later, seconds=5))
    done = run("certificate", "--load", "k", "--load", "c")
    assert done.exit_code == 2 and why in done.output
    assert answer("certificate")["fingerprint"] == signed


def test_there_is_a_warning_before_the_certificate_expires_and_a_new_key_after(signed, time_machine):
    answer("staff", "first-manager", "Manager 1", input="7391\n")
    assert "expires" not in run("certificate").stderr
    time_machine.move_to(datetime.now(UTC) + timedelta(days=3653 - 30))
    assert "The signing certificate expires on" in run("certificate").stderr
    assert not answer("doctor", status=1)["checks"]["signing"]["ok"]
    time_machine.shift(timedelta(days=31))
    assert answer("certificate", "--out", "later.pem")["fingerprint"] != signed and is_genuine("hand.pdf", "later.pem")


def test_an_anonymised_pdf_names_nobody_and_is_still_genuine(signed):
    answer("export", "--out", "nameless.pdf", "--anonymise")
    name = b"Casino Example".hex().encode()
    assert name in Path("hand.pdf").read_bytes().lower() and name not in Path("nameless.pdf").read_bytes().lower()
    assert "Casino" not in tool("pdfsig", "-nocert", "nameless.pdf") + " ".join(pages(Path("nameless.pdf")))
    assert is_genuine("nameless.pdf")


@pytest.mark.parametrize("padding", [bytes(20_000_000), b" " * 20_000_000 + b"\n%%EOF\n"], ids=["zeros", "with an end"])
@pytest.mark.parametrize("where", ["after", "within"])
def test_a_padded_pdf_is_refused_without_being_parsed(signed, monkeypatch, padding, where):
    whole = Path("hand.pdf").read_bytes()
    cut = len(whole) if where == "after" else whole.rindex(b"startxref")
    Path("padded.pdf").write_bytes(whole[:cut] + padding + whole[cut:])
    monkeypatch.setattr("runtwice.output.signing.pdfs.PdfFileReader", lambda _file: pytest.fail("It was parsed."))
    assert (
        "Something was added" in answer("verify-file", "padded.pdf", "--certificate", "room.pem", status=1)["message"]
    )


def test_a_small_logo_of_very_many_pixels_is_refused_without_being_unpacked(monkeypatch):
    Image.new("1", (13_000, 13_000)).save("huge.png")
    monkeypatch.setattr(Image.Image, "convert", lambda *_arguments: pytest.fail("It was unpacked."))
    done = run("settings", "--logo", "huge.png", "--by", "Manager 1")
    assert done.exit_code == 2 and "at most 25,000,000 pixels" in done.output


@pytest.mark.parametrize("start", [b"", b"\n" * 2_000_000, b"entry,at,order\n", b"PokerStars Hand #1: \n"], ids=len)
def test_a_huge_file_with_no_hand_is_refused_after_its_first_megabyte(start):
    with Path("huge.txt").open("wb") as file:
        file.write(start or b"text " * 20_000)
        file.write(b"text " * 20_000)
        file.truncate(3_000_000_000)
    done = run("audit", "huge.txt")
    assert done.exit_code == 2 and "over 1 MB with no hand" in done.output
