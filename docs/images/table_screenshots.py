"""Screenshots of the real table window, reached by real keys. Run from the top of a checkout:

python docs/images/table_screenshots.py                   the pictures in docs/images
python docs/images/table_screenshots.py FOLDER [STATE...] every state, or those named, at four sizes
"""

import os
import sys
import tempfile
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
sys.path.insert(0, str(Path(__file__).parents[2]))

from PySide6.QtGui import QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from runtwice.ledger.opening import open_ledger
from runtwice.ui.felt.window import PlayersView
from runtwice.ui.kit import theme
from runtwice.ui.kit.widgets.app import apply_theme, make_app
from tests.support.people import alone_on_the_staff
from tests.support.players import SHOWN
from tests.support.table import Dealer
from tests.support.table_scenes import SCENES, play

SIZES = ((1024, 600), (1280, 800), (800, 1280), (1920, 1080))
FOR_THE_DOCS = {
    "table": "heads-up",
    "table-consent": "consent",
    "table-cut": "hi-lo",
    "table-building": "building",
}


def shoot(scene: str, paths: dict[tuple[int, int], Path], colours: theme.Theme = theme.DARK) -> None:
    apply_theme(colours)
    for size, path in paths.items():
        with tempfile.TemporaryDirectory() as folder:
            with open_ledger(Path(folder, "ledger.db")) as ledger:
                alone_on_the_staff(ledger)  # some scenes need a signature
            dealer = play(Dealer.at(Path(folder), size, **SCENES[scene][0]), scene)
            QTest.qWait(50)
            picture = dealer.window.grab()
            if form := dealer.form:
                with QPainter(picture) as painter:
                    painter.drawPixmap(picture.rect().center() - form.rect().center(), form.grab())
            picture.save(str(path))
            dealer.leave()


def shoot_players(name: str, hand: str, language: str) -> None:
    (window := QWidget()).resize(*SIZES[1])
    PlayersView(window, SHOWN[hand](), language)
    window.grab().save(str(Path(__file__).with_name(f"{name}.png")))


def main() -> None:
    make_app()
    if len(sys.argv) > 1:
        (folder := Path(sys.argv[1])).mkdir(parents=True, exist_ok=True)
        for scene in sys.argv[2:] or SCENES:
            shoot(scene, {size: folder / f"{size[0]}-{scene}.png" for size in SIZES})
            shoot(scene, {SIZES[1]: folder / f"light-{scene}.png"}, theme.LIGHT)
        return
    for name, scene in FOR_THE_DOCS.items():
        shoot(scene, {SIZES[1]: Path(__file__).with_name(f"{name}.png")})
    shoot_players("players-result", "hilo", "zh")


if __name__ == "__main__":
    main()
