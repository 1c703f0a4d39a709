"""Every command's JSON and every export, on a fixed sample, against what they were.

The sample is an export of entries alone, so that it still imports when a hand is worded differently.
After a change that is meant, run this with RUNTWICE_SNAPSHOTS=write and read the difference in git.
"""

import json
import lzma
import os
import re
import shlex
import shutil
from pathlib import Path

import openpyxl
import pytest
import time_machine

from tests.support.commands import run
from tests.support.postgres import Server, need_postgres
from tests.support.records import pages
from tests.support.table_keys import EXAMPLES

HERE = Path(__file__).parent
BY = "--by Ana"
REPORTS = ("journal", "exceptions", "debts", "dispute list", "room-report", "pairs")
SCRIPTS = {
    "files": [
        *(f"{command} two-pots.toml" for command in ("check", "settle", "odds")),
        "settle heads-up-uncounted.toml",
        "rules list",
        "rules show house",
        "audit history.txt",
    ],
    "hands": ["list --limit 100", "show plain", "show shares", "show taken", "odds plain"],
    "books": ["shift", "journal", "exceptions", "close preview", "close list", "close show"],
    "reports": ["debts", "dispute list", "dispute list --to-do --limit 1", "room-report", "pairs --limit 5"],
    "office": ["settings", "staff log", "verify", "review-entries", "review-restore"],
    "exports": [f"export --out all.{kind}" for kind in ("jsonl", "csv", "xlsx")],
    "hand-exports": [
        *(f"export --since 2026-06-01T06:59 --out some.{kind}" for kind in ("ohh", "phhs", "pdf")),
        "export --disputed --anonymise --out nameless.jsonl",
    ],
    "report-files": [f"{report} --out report.{kind}" for report in REPORTS for kind in ("csv", "xlsx")],
    "sheets": [
        *(f"{report} --out report.pdf" for report in REPORTS),
        "shift --pdf shift.pdf",
        "close show --pdf close.pdf",
        "slip plain 2 --out slip.pdf",
        "placard house --out placard.pdf",
    ],
    "changes": [
        "record two-pots.toml",
        "count shares 300",
        f"dispute open plain --summary Short --amount 60 --patron Zed {BY}",
        f"dispute hold plain --amount 20 {BY}",
        f"dispute file plain --reported now --case 7 {BY}",
        f"dispute rule plain --note Upheld {BY}",
        f"dispute appeal plain --note Asked {BY}",
        f"dispute close plain --note Stands {BY}",
        "correct plain --first-board --what-if",
        f"correct plain --first-board --reason Ruled {BY}",
        f"dispute release plain {BY}",
        "dispute receipt plain --out receipt.pdf",
        f"debt plain 1 paid-by-house {BY}",
        f"name plain 1 Quill {BY}",
        f"review plain {BY}",
        f"dispute erase plain {BY}",
        f"void fees --reason Twice --second Bo {BY}",
        f"close shift --incoming Bo --early {BY}",
        f"rules save riverside-rules.toml {BY}",
        f"settings --video-days 30 {BY}",
    ],
    "upkeep": [
        "certificate --out room.pem",
        "export plain --out hand.csv --sign",
        "verify-file hand.csv --certificate room.pem",
        "backup --out copy.db",
        "restore copy.db --db other.db",
        "rebuild",
        "import sample.jsonl --db third.db",
        "demo --hands 11 --db demo.db",
    ],
    "staff": [
        "staff first-manager Ana --db new.db",
        *(f"staff {change} {BY} --db new.db" for change in ("add Bo dealer", "role Bo supervisor", "pin Bo")),
        *(f"staff {change} {BY} --db new.db" for change in ("signs-at Bo podium", "remove Bo")),
        "staff list --db new.db",
    ],
    "room": [
        "room setup",
        "room invite One",
        "room enrol Two --db table.db",
        f"room set-table Two --game '2/5 no-limit holdem' --rules heads-up {BY}",
        "record two-pots.toml --db table.db",
        "sync --db table.db",
        *(f"room {command}" for command in ("tables", "conflicts", "status", "retire Two")),
    ],
}
# What is drawn at random in each run, or names this computer.
CHANCE = re.compile(
    r"(?<![0-9a-f])[0-9a-f]{12,}|\b[2-9A-Z]{4}-[0-9a-f]+\b|(?<=\"code\": \")[^\"]+|postgresql://[^\s\"]+"
    r"|(?:[0-9A-F]{2,4}[ :\n]){7,}[0-9A-F]{2,4}|(?<=\"clock_ahead\": )[-\d.]+|(?<=\"last_contact\": \")[^\"]+"
    r"|room_[0-9a-f]{8}|(?<=\"expires\": \")[^\"]+|(?<=\"codes\": \[)[^\]]+"
    r"|RunTwice \d+\.\d+\.\d+|(?<=\"version\": \")\d+\.\d+\.\d+"
)


def contents(path):
    if path.suffix == ".pdf":
        return "\n".join(pages(path))
    if path.suffix == ".xlsx":
        sheets = openpyxl.load_workbook(path).worksheets
        return "\n".join(json.dumps([each.title, *row], default=str) for each in sheets for row in each.values)
    lines = path.read_text(encoding="utf-8").splitlines()
    return "\n".join(line for line in lines if not re.match(r'\{"type": ?"entry"', line))  # those are the sample itself


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    shutil.copytree(EXAMPLES, folder, dirs_exist_ok=True)
    shutil.copy(HERE.parent / "formats/histories/samples/fee-per-winner.txt", folder / "history.txt")
    (folder / "sample.jsonl").write_bytes(lzma.decompress((HERE / "sample.jsonl.xz").read_bytes()))
    with time_machine.travel("2026-06-01T07:10Z", tick=False):
        assert run("import", folder / "sample.jsonl", "--db", folder / "ledger.db").exit_code == 0
    return folder


@pytest.mark.parametrize("name", SCRIPTS)
def test_nothing_has_changed_unnoticed(name, sample, tmp_path, monkeypatch, clock, request):
    monkeypatch.chdir(shutil.copytree(sample, tmp_path, dirs_exist_ok=True))
    for key, value in {"RUNTWICE_DB": "ledger.db", "RUNTWICE_PIN": "8305", "RUNTWICE_NEW_PIN": "8305"}.items():
        monkeypatch.setenv(key, value)
    if name == "room":
        need_postgres()
        request.addfinalizer((server := Server("fsync=off").__enter__()).stop)
        monkeypatch.setenv("RUNTWICE_ROOM", server.url())
    clock.move_to("2026-06-01T07:20Z")
    said = []
    for command in SCRIPTS[name]:
        done = run(*shlex.split(command), "--json")
        assert done.exit_code in (0, 1) or command == "room status", done.output
        lines = done.stdout.splitlines()
        said += [f"$ runtwice {command}", *(json.dumps(json.loads(line), sort_keys=True) for line in lines)]
        if written := re.search(r"--(?:out|pdf) (\S+\.(?:jsonl|csv|xlsx|ohh|phhs|pdf))", command):
            said.append(contents(Path(written[1])))
    now = CHANCE.sub("…", "\n".join(said).replace(str(tmp_path), ".")) + "\n"
    if os.environ.get("RUNTWICE_SNAPSHOTS") == "write":
        (HERE / f"{name}.txt").write_text(now, encoding="utf-8")
    assert now.splitlines() == (HERE / f"{name}.txt").read_text(encoding="utf-8").splitlines()
