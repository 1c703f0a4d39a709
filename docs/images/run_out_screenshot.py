"""Screenshots of the real Run Out window, reached by real taps. Run from the top of a checkout:

python docs/images/run_out_screenshot.py          the picture in docs/images
python docs/images/run_out_screenshot.py FOLDER   every stage of a game, small and large, dark and light
"""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
sys.path.insert(0, str(Path(__file__).parents[2]))

from PySide6.QtTest import QTest

from runtwice.runout import game_room
from runtwice.runout.game import Phase
from runtwice.runout.net.connection import NetworkScope
from runtwice.runout.screens import table as table_module
from runtwice.runout.screens.window import RunOutWindow
from runtwice.ui.kit import theme
from runtwice.ui.kit.widgets.app import apply_theme, make_app
from tests.runout.players import commit_two, tap, type_into


def stages(window: RunOutWindow, players: int) -> Iterator[str]:
    yield "lobby"
    for field, letter in zip(window.lobby.players[:players], "ABCDEF", strict=False):
        type_into(field, f"Player {letter}")
    tap(window.lobby.go)
    table = window.table
    while True:
        for seat in range(players):
            telling = (table.view.runout, seat) == (2, 1)
            if telling:
                yield "pass"
            tap(table.look)
            if telling:
                tap(table.hand.buttons[1])
                tap(table.hand.buttons[3])
                yield "choose"
            commit_two(table)
        while not table.action.isEnabled():
            QTest.qWait(5)
        if table.view.runout == 2:
            yield "showdown"
        if table.view.phase is Phase.OVER:
            yield "over"
            return
        tap(table.action)


def shoot(players: int, size: tuple[int, int], colours: theme.Theme, paths: dict[str, Path]) -> None:
    apply_theme(colours)
    window = RunOutWindow(NetworkScope.chosen(loopback=True))
    window.resize(*size)
    window.show()
    for stage in stages(window, players):
        if stage in paths:
            QTest.qWait(50)
            window.grab().save(str(paths[stage]))
    window.close()


def main() -> None:
    make_app()
    table_module.REVEAL_MS = 1
    game_room.SystemRandom = lambda: Random(7)  # the same cards every time
    if len(sys.argv) == 1:
        shoot(4, (1280, 800), theme.DARK, {"showdown": Path(__file__).with_name("run-out.png")})
        return
    (folder := Path(sys.argv[1])).mkdir(parents=True, exist_ok=True)
    for players, size, colours in ((4, (1280, 800), theme.DARK), (6, (1024, 600), theme.LIGHT)):
        names = ("lobby", "pass", "choose", "showdown", "over")
        shoot(players, size, colours, {stage: folder / f"{colours.name}-{stage}.png" for stage in names})


if __name__ == "__main__":
    main()
