"""Uses a bundle as a room would, on a ledger of its own. A module or file that was left out shows here."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from installer.shell import SetupError, Word, say

PATIENCE = 180
BAD_INPUT = 2
PAYOUTS = ["60.00", "70.00", "130.00"]
# Run on a virtual screen: starts the program that it is given, and waits for its window.
# A search fails when any window closes under it, so it is tried again.
_SEE_WINDOW = """
"$@" &
timeout 120 sh -c 'until xdotool search --onlyvisible --class RunTwice; do sleep 0.5; done' && sleep 1
seen=$?
kill $! && exit $seen
"""


@dataclass(frozen=True)
class Trial:
    program: Sequence[Word]
    home: Path

    def run(self, *arguments: Word, under: Sequence[Word] = (), status: int = 0) -> str:
        folders = dict.fromkeys(("XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME"), str(self.home))
        done = subprocess.run(
            [*under, *self.program, *arguments],
            env=os.environ | folders | {"RUNTWICE_DB": str(self.home / "ledger.db"), "RUNTWICE_NEW_PIN": "738291"},
            cwd=self.home,
            input="",
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=PATIENCE,
        )
        asked = " ".join(map(str, ("runtwice", *arguments)))
        _expect(
            done.returncode == status, f"`{asked}` ended with status {done.returncode}.\n{done.stdout}{done.stderr}"
        )
        return done.stdout

    def ask(self, *arguments: Word) -> Any:
        return json.loads(self.run(*arguments, "--json"))


def try_out(folder: Path, runner: Sequence[Word] = ()) -> None:
    """Tries a bundle. `runner` is the command that runs a program made for another system, such as Wine."""
    say("Trying the bundle.")
    program = next(file for file in (folder / "runtwice.exe", folder / "runtwice") if file.exists())
    with tempfile.TemporaryDirectory() as home:
        shutil.copytree(folder / "examples", home, dirs_exist_ok=True)
        trial = Trial([*runner, program], Path(home))
        _try_commands(trial)
        _try_ledger(trial)
        _try_documents(trial)
        _try_driver(trial)
        if sys.platform == "linux" and not runner:
            _try_on_virtual_screen(trial)
        else:
            trial.run("doctor", "--name-screen")  # starts Qt, and no more


def _try_commands(trial: Trial) -> None:
    _expect("settle" in trial.run("--help"), "it lists no commands.")  # this imports every one of them
    _expect("[agreement]" in trial.run("example"), "it has no example.")
    _expect("9♠ J♠ K♥" in trial.run("settle", "two-pots.toml"), "it does not print the board.")
    _expect(len(trial.ask("odds", "two-pots.toml")["seats"]) == len(PAYOUTS), "it gives no odds.")
    hand = (trial.home / "two-pots.toml").read_text(encoding="utf-8").replace('"A"', '"José"')
    (trial.home / "windows.toml").write_text(hand, encoding="utf-16")  # Notepad's "Unicode"
    _expect("José" in trial.run("settle", "windows.toml"), "it misreads UTF-16.")


def _try_ledger(trial: Trial) -> None:
    stored = trial.ask("show", trial.ask("record", "two-pots.toml")["id"])
    _expect([seat["won"] for seat in stored["seats"]] == PAYOUTS, f"it read back {stored['seats']}.")
    _expect(trial.ask("verify")["hands"] == 1, "its ledger does not hold the one hand.")
    trial.run("backup", "--out", "backup.db")  # a SQLite without the WAL-reset fix would have refused all of this
    (trial.home / "stick").mkdir()
    trial.run("backup", "--second-place", "stick")
    trial.run("staff", "first-manager", "Manager 1")  # hashes a PIN, in compiled code


def _try_documents(trial: Trial) -> None:
    for kind, sign in {"pdf": b"/FontFile2", "csv": b"70.00", "json": b"130.00", "phh": b"70.00"}.items():
        trial.run("export", "--format", kind, "--out", f"export.{kind}")
        _expect(sign in (trial.home / f"export.{kind}").read_bytes(), f"its {kind} export lacks {sign.decode()}.")
    trial.run("export", "--out", "export.xlsx", "--sign")
    trial.run("certificate", "--out", "room.pem")
    for signed in ("export.pdf", "export.xlsx"):
        _expect(trial.ask("verify-file", signed, "--certificate", "room.pem")["ok"], f"its {signed} is not signed.")


def _try_driver(trial: Trial) -> None:
    """Checks that the PostgreSQL driver was bundled: it must get as far as finding no server in our folder."""
    no_server = f"postgresql:///room?host={quote(str(trial.home))}"
    answer = trial.run("list", "--db", no_server, "--json", status=BAD_INPUT)
    _expect("room-unreachable" in answer, f"its PostgreSQL driver did not load: {answer}")


def _try_on_virtual_screen(trial: Trial) -> None:
    screen = (
        "xvfb-run",
        "--auto-servernum",
        "--server-args=-noreset -screen 0 1280x800x24",
        "env",
        "QT_QPA_PLATFORM=xcb",
    )
    trial.run("doctor", under=screen)
    for window in ((), ("floor",), ("podium",), ("play",), ("--kiosk",)):
        trial.run(*window, under=(*screen, "sh", "-c", _SEE_WINDOW, "sh"))
    logged = "".join(file.read_text(encoding="utf-8") for file in trial.home.rglob("*.log"))
    _expect("Traceback" not in logged, f"a window logged a fault.\n{logged}")


def _expect(holds: bool, fault: str) -> None:
    if not holds:
        raise SetupError(f"The bundle is faulty: {fault}")
