import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.runout.players import PATIENCE

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture
def start(scope, tmp_path):
    """Each name has a data folder of its own, as on a machine of its own."""
    started = []

    def start(role, name, *more):
        home = {key: str(tmp_path / name) for key in ("XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA")}
        command = [sys.executable, "-m", "tests.runout.robot", str(scope.port), role, name, *more]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        started.append(subprocess.Popen(command, cwd=CHECKOUT, env=os.environ | home, text=True, **pipes))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


def hear(process):
    return json.loads(process.stdout.readline())


def test_three_processes_play_a_game_through_a_kill_and_a_rejoin(start, tmp_path):
    a = start("host", "A")
    code = hear(a)["code"]
    b, c = start("join", "B", code), start("join", "C", code, "3")
    hear(b), hear(c)
    hand = hear(c)["hand"]
    c.kill()
    c.wait()
    c = start("rejoin", "C")
    assert hear(c) == {"code": code, "hand": hand} and len(hand.split()) == 6

    endings = [hear(process) for process in (a, b, c)]
    assert endings[0]["scores"] == endings[1]["scores"] == endings[2]["scores"]
    assert max(endings[0]["scores"].values()) == 5
    assert endings[0]["away"] == endings[1]["away"] == ["C"]

    a.stdin.close()
    assert hear(b) == hear(c) == {"told": "The host has left, so the game is over."}
    assert [process.wait(PATIENCE) for process in (a, b, c)] == [0, 0, 0]
    assert not list(tmp_path.rglob("*.db"))


def test_the_game_loads_no_ledger_and_its_rules_and_protocol_load_no_qt():
    check = """
import sys
import runtwice.runout.net.protocol, runtwice.runout.net.tickets, runtwice.runout.screens.words
assert "PySide6" not in sys.modules
import runtwice.runout.screens.window
assert not {"sqlalchemy", "runtwice.ledger", "runtwice.features"} & set(sys.modules)
import runtwice.cli.windows
assert not {"sqlalchemy", "runtwice.ledger"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", check], check=True)
