"""A table that is upgraded in mid-hand goes on with the set-up and the draft that an earlier release saved."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from runtwice.cli.windows import floor_at_table
from runtwice.core.cards import read_cards
from runtwice.formats.input.table_file import read_table_file
from runtwice.ui.kit.widgets.app import make_app
from runtwice.ui.table.draft.evaluation import Evaluation
from runtwice.ui.table.start import table_window
from runtwice.ui.table.storage import stored_draft
from tests.support.table import Dealer, wait_until
from tests.support.table_keys import EXAMPLES, stored, won

TABLE_FILE = Path(__file__).with_name("table.toml")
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

RELEASED_AGREED = "1 4 0 Return 2 1 1 0 Return 3 = Return f y y y "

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
def upgraded_after(releases, qtbot, tmp_path):
    """Types these keys at a released table, and then opens today's with no set-up file."""
    (table_file := tmp_path / "table.toml").write_text(TABLE, encoding="utf-8")
    dealers = []

    def upgraded(keys, version="0.1.0"):
        releases(version).python(
            "-c", PLAY if version == "0.1.0" else PLAY_0_2_0, tmp_path / "ledger.db", table_file, keys
        )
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
    assert "Riverside" in dealer.reads("set-up-table") and "€5/€10 no-limit hold'em" in dealer.reads("game")


def test_a_hand_left_between_two_answers_keeps_its_amounts_and_the_first_yes(upgraded_after):
    dealer = upgraded_after(RELEASED_AGREED.removesuffix("y y "))
    hand = dealer.table.screen.hand
    assert {seat.seat: seat.put_in for seat in hand.seats} == {1: 40_00, 2: 110_00, 3: 110_00}
    assert hand.seat(2).name == "Bo"
    assert hand.agreement.yes == (1,)
    assert "Run all the pots twice?" in dealer.reads("question")


def test_a_hand_left_among_its_cards_is_finished_and_recorded(upgraded_after, ledger):
    dealer = upgraded_after(RELEASED_AGREED + "9 s j s k h 7 s 8 s k c ")
    assert dealer.table.screen.hand.board == read_cards("9s Js Kh")
    dealer.type("a d 2 s 4 d q h q c q d j h Return")
    (record,) = stored(ledger)
    assert (record.hand.table, record.hand.dealer, record.hand.rules.name) == ("Table 3", "Åsa 李", "riverside")
    assert record.hand.seat(1).cards == read_cards("7s 8s")
    assert won(record.current.result) == {1: 60, 2: 70, 3: 130}


# Each draft as the release saved it, with the pots and the payouts that it showed.
SAVE_EACH = """
import json, sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from runtwice.ui.table.start import table_window
from runtwice.ui.table.storage import write_draft

app = QApplication([])
for number, keys in enumerate(sys.argv[3:]):
    table = table_window(f"{sys.argv[1]}/{number}.db", Path(sys.argv[2])).presenter
    for key in keys.split():
        table.key(key)
    result = table.screen.result
    shown = [[[pot.amount, pot.seats] for pot in result.pots], sorted(result.won.items())]
    print(json.dumps([write_draft(table.draft), shown]))
"""
FINISHED = [
    RELEASED_AGREED + "w 1 2 3",
    RELEASED_AGREED + "w 2 3 r 5 Return",
    "1 4 0 a 2 1 1 0 a 3 2 0 0 c 4 6 0 f m 3 0 Return t y y y w 1 2 3",
    "1 a 2 a 3 c m 1 2 0 + 1 4 0 Return f 1 2 y y y w 1 2 3",
    "1 a 2 7 0 a 3 = c t 1 2 0 Return 1 y y y w 1 3 2",
    "1 4 0 d 5 Return a 2 = a f y n w 2",
    "1 4 0 a 2 1 1 0 a 3 = a b w 1 2 3",
    "2 5 5 a 5 = a t y y w t 2 5 Return 2 3",
    "1 4 0 a 2 1 1 0 a 3 = a f n y y",
    "1 4 0 a 2 1 1 0 a 3 = a x 3 t y y y w 3 3 2",
]


def test_every_kind_of_draft_shows_the_figures_that_it_showed(release, tmp_path):
    saved = release.python("-c", SAVE_EACH, tmp_path, TABLE_FILE, *FINISHED).stdout.splitlines()
    assert len(saved) == len(FINISHED)
    for document, shown in map(json.loads, saved):
        # A rake at a table that pays time is questioned now, and the dealer says that it is meant.
        result = Evaluation(replace(stored_draft(document), drop_meant=5_00)).result
        now = [[[pot.amount, pot.seats] for pot in result.pots], sorted(result.won.items())]
        assert json.loads(json.dumps(now)) == shown


def test_amounts_that_were_half_entered_are_gone_through_again(upgraded_after):
    dealer = upgraded_after("1 4 0 Return 2 1 1")
    assert not dealer.table.screen.hand.counted and "€40" in dealer.reads("seat-1")
    assert dealer.type("F2 1 1 0 Return Return").table.screen.result.returned == {2: 70_00}


# 0.2.0's own presenter, started as its window starts it.
PLAY_0_2_0 = """
import sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from runtwice.ui.table.events import KeyPress
from runtwice.ui.table.start import table_window

app = QApplication([])
window = table_window(sys.argv[1], Path(sys.argv[2]), None)
for key in sys.argv[3].split():
    window.presenter.handle(KeyPress(key, key if len(key) == 1 else ""))
window.close()
"""


def test_a_hand_that_0_2_0_left_after_its_agreement_is_finished_and_recorded(upgraded_after, tmp_path):
    dealer = upgraded_after("2 6 f y a 2", "0.2.0")
    assert dealer.table.setup == read_table_file(tmp_path / "table.toml")
    dealer.type("6 Return")
    (record,) = stored(dealer.table.client.ledger)
    assert [(each.run, each.seat) for each in record.decided.shares[0].awards] == [(1, 2), (2, 6)]
    assert record.agreement.hand.agreement.yes == (2, 6)
