"""Screenshots of the real floor window on a sample ledger, reached by real clicks. Run from the top of a checkout:

python docs/images/floor_screenshots.py          the pictures in docs/images
python docs/images/floor_screenshots.py FOLDER   every view, in both themes and at two sizes
"""

import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
sys.path.insert(0, str(Path(__file__).parents[2]))

from PySide6.QtGui import QColor, QPainter

from runtwice.features.demo import make_demo
from runtwice.features.hands.recording import call_floor
from runtwice.features.room.joining import enrol_table, set_up_room
from runtwice.features.room.sync import sync_table
from runtwice.ledger.opening import open_ledger
from runtwice.ui.kit import theme
from runtwice.ui.kit.widgets.app import apply_theme, make_app
from tests.support.floor import Floor
from tests.support.hands import two_pots
from tests.support.people import take_on_staff
from tests.support.postgres import Server

SMALLEST, USUAL = (1024, 600), (1366, 768)
FOR_THE_DOCS = {"attention": "floor-attention", "search": "floor-search", "case": "floor-case", "close": "floor-close"}


def tour(floor: Floor) -> Iterator[str]:
    """Stops at each view, and gives its name."""
    yield "sign-in"
    floor.sign_in("Manager 1").sees("Pot held")
    yield "attention"
    floor.open_row("Override to review")
    floor.sees("Mark reviewed")
    yield "hand"
    for tab in ("Consent and rules", "Divisions", "History", "Odds"):
        floor.tab(tab)
        yield tab.split()[0].lower()
    floor.press("Open a dispute…")
    floor.type("amount", "675")
    yield "hearing"
    floor.press("← Back")
    floor.submit("Discard it")
    floor.press("More…")
    floor.pick_from_menu("Void the hand…")
    yield "void"
    floor.press("Cancel")
    floor.press("Correct…")
    floor.choose("floor", "first board")
    yield "correct"
    floor.press("Post the correction…")
    yield "correction"
    floor.press("Cancel")
    floor.press("← Back")
    floor.press("← Back")

    floor.open_row("Pot held")
    floor.press("First board only")
    floor.type("note", "The camera shows no clear answer from this seat.")
    yield "case"
    floor.press("← Back")
    floor.submit("Discard it")
    floor.open_row("Floor call")
    floor.sees("Finish the hand…")
    yield "floor-call"
    floor.press("← Back")

    floor.go("Search")
    floor.type("Search for", "about 2000 an hour ago")
    floor.sees("Looking for", "near match")
    yield "search"

    for page in (
        "Dispute register",
        "Debt book",
        "Signed records",
        "Day's report",
        "Close the shift",
        "Journal",
        "Exceptions",
        "Audit a history",
        "Staff",
        "Settings",
        "House rules",
    ):
        floor.go(page)
        yield page.split()[0].lower()
    floor.press("Start from these…")
    yield "rules-editor"


def shoot(size: tuple[int, int], colours: theme.Theme, paths: dict[str, Path] | Path) -> None:
    """Of the views that `paths` names, or of all into one folder."""
    apply_theme(colours)
    with tempfile.TemporaryDirectory() as folder, open_ledger(Path(folder, "sample.db")) as ledger:
        make_demo(ledger, 80)
        take_on_staff(ledger)
        floor = Floor(ledger, size)
        for place, view in enumerate(tour(floor), 1):
            path = (
                paths.get(view)
                if isinstance(paths, dict)
                else paths / f"{size[0]}-{colours.name}-{place:02}-{view}.png"
            )
            if path:
                save(floor, path)
        floor.window.close()
        floor.wait_for_workers()


def shoot_podium(path: Path) -> None:
    with Server() as server, set_up_room(server.url()) as room, tempfile.TemporaryDirectory() as folder:
        manager = take_on_staff(room).manager
        for number in range(1, 13):
            with open_ledger(Path(folder, f"{number}.db")) as table:
                enrol_table(room, manager, table, name := f"Table {number}")
                if number in (4, 9):
                    call_floor(table, two_pots(table=name, currency="$", dealer="Dealer 0417", check_down=True))
                sync_table(table)
        floor = Floor(room, USUAL).sign_in()
        floor.open_row("Table 4")
        floor.submit("On my way")
        floor.sees("is on the way")
        save(floor, path)
        floor.window.close()
        floor.wait_for_workers()


def save(floor: Floor, path: Path) -> None:
    for _ in range(3):  # a page that has loaded may then ask for more
        floor.wait_for_workers()
    picture = floor.window.grab()
    for dialog in floor.dialogs:
        with QPainter(picture) as painter:
            painter.fillRect(picture.rect(), QColor(0, 0, 0, 120))
            painter.drawPixmap(picture.rect().center() - dialog.rect().center(), dialog.grab())
    picture.save(str(path))


def main() -> None:
    make_app()
    if len(sys.argv) == 1:
        shoot(USUAL, theme.DARK, {view: Path(__file__).with_name(f"{name}.png") for view, name in FOR_THE_DOCS.items()})
        shoot_podium(Path(__file__).with_name("floor-podium.png"))
        return
    (folder := Path(sys.argv[1])).mkdir(parents=True, exist_ok=True)
    for size in (SMALLEST, USUAL):
        for colours in theme.THEMES.values():
            shoot(size, colours, folder)


if __name__ == "__main__":
    main()
