"""A table that is upgraded in mid-hand goes on with the set-up and the draft that RunTwice 0.1.0 saved."""

import pytest

from runtwice.cli.windows import floor_at_table
from runtwice.core.cards import read_cards
from runtwice.formats.input.table_file import read_table_file
from runtwice.ui.kit.widgets.app import make_app
from runtwice.ui.table.start import table_window
from tests.support.table import AGREED, EXAMPLES, Dealer, stored, wait_until, won

TABLE = f"""
table = "Table 3"
dealer = "Åsa 李"
rules = "{(EXAMPLES / "riverside-rules.toml").as_posix()}"
blinds = [5, 10]
time_raked = true
unit = 5
currency = "€"
seats = [{{seat = 2, name = "Bo"}}, 6]
"""

# The release's own window, started as its command starts it.
PLAY = """
import sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from runtwice.ui.table.start import table_window
from runtwice.ui.table.steps.prompt import ENTER

app = QApplication([])
table = table_window(sys.argv[1], Path(sys.argv[2])).presenter
for key in sys.argv[3].split():
    table.key(ENTER if key == "Return" else key)
table.storage.flush()
"""


@pytest.fixture
def upgraded_after(release, qtbot, tmp_path):
    """Types these keys at a released table, and then opens today's with no set-up file."""
    (table_file := tmp_path / "table.toml").write_text(TABLE, encoding="utf-8")
    dealers = []

    def upgraded(keys):
        release.python("-c", PLAY, tmp_path / "ledger.db", table_file, keys)
        make_app()
        dealers.append(dealer := Dealer(table_window(str(tmp_path / "ledger.db"), None, floor_at_table)))
        wait_until(lambda: dealer.window.up)
        assert dealer.wait().form is None  # neither the set-up form, nor word of a file that could not be read
        return dealer

    yield upgraded
    for dealer in dealers:
        dealer.leave()


def test_the_set_up_opens_whole(upgraded_after, tmp_path):
    dealer = upgraded_after("")
    assert dealer.table.setup == read_table_file(tmp_path / "table.toml")
    assert "Table 3 · €5/€10 no-limit hold'em · Riverside" in dealer.reads("set-up-table")


def test_a_hand_left_between_two_answers_keeps_its_amounts_and_the_first_yes(upgraded_after):
    dealer = upgraded_after(AGREED.removesuffix("y y "))
    hand = dealer.table.screen.hand
    assert {seat.seat: seat.put_in for seat in hand.seats} == {1: 40_00, 2: 110_00, 3: 110_00}
    assert hand.seat(2).name == "Bo"
    assert hand.agreement.yes == (1,)
    assert "Run all the pots twice?" in dealer.reads("question")


def test_a_hand_left_among_its_cards_is_finished_and_recorded(upgraded_after, ledger):
    dealer = upgraded_after(AGREED + "9 s j s k h 7 s 8 s k c ")
    assert dealer.table.screen.hand.board == read_cards("9s Js Kh")
    dealer.type("a d q d j h 2 s 4 d q h q c Return")
    (record,) = stored(ledger)
    assert (record.hand.table, record.hand.dealer, record.hand.rules.name) == ("Table 3", "Åsa 李", "riverside")
    assert record.hand.seat(1).cards == read_cards("7s 8s")
    assert won(record.current.result) == {1: 60, 2: 70, 3: 130}
