"""`runtwice play` in a process of its own, with a robot tapping the screen. It reports in lines of JSON.

python -m tests.runout.robot PORT host|join|rejoin NAME [CODE [RUNOUT_TO_FREEZE_AT]]
"""

import json
import os
import sys
import traceback

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from runtwice.cli.main import runtwice
from runtwice.core.cards import write_cards
from runtwice.runout.game import Phase
from runtwice.runout.net import connection
from runtwice.runout.screens import table as table_module
from runtwice.runout.screens.lobby import LobbyMode
from runtwice.runout.screens.window import RunOutWindow
from runtwice.ui.kit.widgets.app import make_app
from tests.runout.players import PATIENCE, commit_two, fill_in, tap


def report(**facts):
    print(json.dumps(facts), flush=True)


def play(role, name, code="", freeze_at="0"):
    """Yields whenever it has to wait."""
    (window,) = [each for each in QApplication.topLevelWidgets() if isinstance(each, RunOutWindow)]
    if role == "rejoin":
        tap(window.lobby.rejoin)
    else:
        fill_in(window, LobbyMode[role.upper()], name, code)
    while not (table := window.table):
        assert window.session, window.lobby.notice.text()
        yield
    report(code=window.session.code, hand=write_cards(table.view.hand))
    away, acted_at = set(), None
    while (view := table.view).phase is not Phase.OVER:
        away |= {player.name for player in view.players if not player.present}
        if view.runout == int(freeze_at) > 0:
            report(hand=write_cards(view.hand))
            return
        if view.step != acted_at and len(view.players) == 3 and (view.choosing or table.action.isEnabled()):
            acted_at = view.step
            commit_two(table) if view.choosing else tap(table.action)
        yield
    report(scores={player.name: player.score for player in view.players}, away=sorted(away))
    if role == "host":
        sys.stdin.readline()
    else:
        while window.table:
            yield
        report(told=window.lobby.notice.text())
    window.close()


def main(port, *how):
    table_module.REVEAL_MS = 10
    connection.ASKS = connection.SILENT_BEATS = 120  # the other processes may be starved on a busy machine
    app, moves = make_app(), play(*how)

    def move():
        try:
            next(moves, None)
        except Exception:
            traceback.print_exc()
            os._exit(1)

    QTimer(app, interval=10, timeout=move).start()
    QTimer.singleShot(3 * PATIENCE * 1000, lambda: os._exit(1))
    runtwice(["play", "--loopback", "--port", port])


if __name__ == "__main__":
    main(*sys.argv[1:])
