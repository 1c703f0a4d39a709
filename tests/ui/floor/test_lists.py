from datetime import UTC, datetime, timedelta

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from runtwice.books.disputes import Complaint
from runtwice.books.listing import STATUS_FILTERS
from runtwice.books.settings import Settings
from runtwice.features.demo import make_demo
from runtwice.features.disputes.actions import open_dispute
from runtwice.features.hands import rows as hands
from runtwice.features.hands import search
from runtwice.features.hands.lookup import count_hands
from runtwice.features.hands.recording import call_floor, flag_hand, record_hand
from runtwice.output.form import Answers
from tests.support.floor import played, until
from tests.support.hands import all_in, declared, two_pots, uncounted
from tests.support.histories import GG_THREE_RUNS, STARS_SIDE_POT
from tests.support.people import floor_of


def numbers(floor):
    return [row.detail.split(" · ")[0] for row in floor.hands]


def lists(floor, *records):
    until(lambda: numbers(floor) == [each.number for each in records], lambda: floor.rows)


def test_an_old_floor_call_stays_on_top_of_any_number_of_newer_flags(ledger, floor, monkeypatch):
    monkeypatch.setattr(hands, "MOST_OF_A_KIND", 2)
    call = call_floor(ledger, two_pots())
    flags = [flag_hand(ledger, played(ledger).id) for _ in range(3)]
    played(ledger)
    lists(floor, call, flags[2], flags[1])
    floor.sees("The latest 3 of 4.")
    assert floor.window.workspace.menu.item(0).text() == "Needs attention  4"


def test_every_filter_finds_its_hand(ledger, floor):
    old = played(ledger, played_at=datetime.now(UTC) - timedelta(hours=3))
    new = played(ledger, declared(500, 500, winners=[[[1]], [[2]]], table="Table 3", dealer="Dealer 0500"))
    open_dispute(ledger, floor_of(ledger), new.id, Complaint("Short-paid."))
    floor.go("Search")
    floor.press("Filters")
    for enter, name, words, found in [
        (floor.type, "Table", "12", old),
        (floor.type, "Dealer", "0500", new),
        (floor.type, "Player", "b", old),
        (floor.type, "Hand number", new.number.lower(), new),
        (floor.type, "Exact amount", "$130", old),
        (floor.type, "Total from", "261", new),
        (floor.type, "Total up to", "260", old),
        (floor.type, "Rule set", "house", new),
        (floor.set_cards, "Cards seen", "Qh 7s", old),
        (floor.choose, "Status", "Disputed", new),
        (floor.choose, "When", "Last hour", new),
        (floor.choose, "When", "Between", new),
    ]:
        floor.press("Clear")
        lists(floor, new, old)
        enter(name, words)
        lists(floor, found)
    floor.sees("1 hand")
    floor.type("Exact amount", "12,34,5")
    floor.sees("Exact amount: ")
    assert floor.rows == []


def test_the_box_takes_what_people_remember_and_says_how_it_read_it(ledger, floor):
    seats = [seat | {"name": name} for seat, name in zip(all_in(500, 500), ["María López", "王小明"], strict=True)]
    old = played(ledger)
    new = played(ledger, declared(seats=seats, winners=[[[1]], [[1]]], table="Table 3"))
    floor.go("Search")
    floor.sees("María López won against 王小明", "A, B and C won")
    for words, found, said in [
        ("lope 1,100 t3", [new], "a name like “lope” · a pot, bet or win of 990 to 1,210 · table 3"),
        ("Qh 12", [old], "Q♥ · table 12"),
        ("小", [new], "a name like “小”"),
        ("lopes Qh", [new], "a name like “lopes” · Q♥"),
        (old.number.lower(), [old], f"hand {old.number}"),
    ]:
        floor.type("Search for", words)
        floor.sees(f"Looking for: {said}")
        lists(floor, *found)
    floor.press("Filters")
    floor.choose("Status", "Disputed")
    floor.press("Filters")
    floor.sees("filtered by status", "0 hands")
    floor.type("Search for", "500 600")
    floor.sees("Give one amount.")


def test_every_status_of_the_list_command_is_on_offer():
    status = next(field for field in search.filters(Settings(), datetime.now(UTC)) if field.key == "status")
    assert set(status.choices) == {"", *STATUS_FILTERS}


@pytest.mark.parametrize(
    ("answers", "since", "until_"),
    [
        ({"when": "today"}, "2026-03-07T14:00", "2026-03-08T13:00"),
        ({"when": "yesterday"}, "2026-03-06T14:00", "2026-03-07T14:00"),
        (
            {"when": "between", "since": "2026-03-08T01:00", "until": "2026-03-08T03:00"},
            "2026-03-08T09:00",
            "2026-03-08T10:01",
        ),
    ],
)
def test_times_are_the_rooms_across_a_clock_change(answers, since, until_):
    now = datetime(2026, 3, 8, 12, tzinfo=UTC)
    wanted = search.wanted_by(Answers(answers), Settings(time_zone="America/Los_Angeles"), now)
    assert (wanted.since, wanted.until) == tuple(datetime.fromisoformat(f"{each}Z") for each in (since, until_))


def test_the_list_loads_as_it_scrolls_and_keeps_its_place(ledger, floor):
    hand = two_pots()
    records = [played(ledger, hand) for _ in range(2 * search.PAGE + 5)][::-1]
    floor.go("Search")
    lists(floor, *records[: search.PAGE])
    floor.sees("125 hands")
    view = floor.page.list
    until(lambda: QTest.keyClick(view, Qt.Key.Key_End) or len(view.rows) == len(records))
    lists(floor, *records)

    QTest.keyClick(view, Qt.Key.Key_End)
    place = view.verticalScrollBar().value()
    QTest.keyClick(view, Qt.Key.Key_Return)
    floor.sees(f"Hand {records[-1].number}")
    floor.press("← Back")
    until(lambda: not floor.page.loading)
    assert (len(view.rows), view.verticalScrollBar().value()) == (len(records), place)


def test_a_search_is_exported_and_so_is_the_ledger(ledger, floor, tmp_path):
    played(ledger, table="Table 1")
    wanted = played(ledger, table="Table 2")
    floor.go("Search")
    floor.type("Search for", "table 2")
    floor.press("Export these…")
    floor.choose("Format", "PHH")
    floor.submit("Choose the file…")
    floor.name_file(tmp_path / "found")
    floor.sees("Wrote 1 hand")
    floor.submit("OK")
    assert wanted.number in (tmp_path / "found.phhs").read_text(encoding="utf-8")

    floor.go("Settings")
    floor.press("Export the ledger…")
    floor.submit("Choose the file…")
    floor.name_file(tmp_path / "all.csv")
    floor.sees("Wrote 2 hands")


def test_a_cancelled_export_leaves_no_file(ledger, floor, tmp_path, slowed):
    played(ledger)
    (folder := tmp_path / "out").mkdir()
    floor.go("Settings")
    floor.press("Export the ledger…")
    floor.submit("Choose the file…")
    with slowed():
        floor.name_file(folder / "all.csv")
        floor.sees("Export the whole ledger")
        floor.submit("Cancel")
    floor.wait_for_workers()
    assert list(folder.iterdir()) == [] and not floor.dialogs


def test_a_backup_that_is_cancelled_too_late_says_that_it_was_made(ledger, floor, tmp_path, slowed):
    played(ledger)
    floor.go("Settings")
    floor.press("Back up…")
    with slowed():
        floor.name_file(tmp_path / "late.db")
        floor.sees("Backing up the ledger")
        floor.submit("Cancel")
    floor.sees("✓ Backed up", "late.db can be restored")


def test_another_rooms_history_is_listed_and_shown_but_not_stored(ledger, floor, tmp_path):
    short_paid = GG_THREE_RUNS.replace("Bob collected $658.33", "Bob collected $658.30")
    razz = STARS_SIDE_POT.replace("#7001", "#7003").replace("Hold'em No Limit", "Razz Limit")
    (tmp_path / "hands.txt").write_text(razz + STARS_SIDE_POT + short_paid, encoding="utf-8")
    floor.go("Audit a history")
    floor.press("Open a history…")
    floor.name_file(tmp_path / "hands.txt")
    floor.sees("Paid differently: 1. Matching: 1. Not judged: 1.")
    assert "Paid differently" in floor.rows[0]

    floor.open_row("Not judged")
    floor.sees("Razz games are not judged")
    floor.submit("OK")
    floor.open_row("Paid differently")
    floor.sees("read only", "$0.03 short")
    assert not floor.has("Correct…") and count_hands(ledger) == 0


def test_a_file_that_is_no_history_is_refused(floor, tmp_path):
    (tmp_path / "notes.txt").write_text("Order more chips.", encoding="utf-8")
    floor.go("Audit a history")
    floor.press("Open a history…")
    floor.name_file(tmp_path / "notes.txt")
    until(floor.page.trouble.isVisible)
    assert floor.has("notes.txt") and floor.rows == []


def test_a_search_names_the_game_with_its_boards(ledger, floor):
    boards = {"double_board": True, "split": "best-hand", "agreement": None, "street": None}
    record_hand(ledger, uncounted(game="omaha-5-hilo", runs=[{"high": [[3]], "low": []}, {}], **boards))
    floor.go("Search")
    floor.sees("Ultimate Big O")


def test_each_row_that_needs_attention_says_why(ledger, open_floor):
    make_demo(ledger, 30)
    floor = open_floor().sign_in()
    flag_hand(ledger, played(ledger).id, note="Seat 2 saw the burn card")
    flag_hand(ledger, played(ledger).id, dealer="Dealer 0417")
    floor.sees("Seat 2 saw the burn card.", "Dealer 0417 asks you to look at it.", " is held.", " had it paid: ")
    assert all(row.detail.partition(" · ")[2] for row in floor.hands)
    floor.go("Search")
    floor.sees("Seat 2 saw the burn card.")


def test_near_matches_say_why_and_are_exported_as_listed(ledger, floor, tmp_path):
    counted, not_counted = played(ledger), played(ledger, uncounted())
    played(ledger, declared(500, 500, winners=[[[1]], [[2]]]))
    floor.go("Find a hand")
    floor.type("Search for", "about 260 just now")
    lists(floor, counted, not_counted)
    floor.sees("1 hand and 1 near match", "Near: not counted", "a pot, bet or win of 234 to 286 · played around ")
    floor.press("Export these…")
    floor.submit("Choose the file…")
    floor.name_file(tmp_path / "found.csv")
    floor.sees("Wrote 2 hands")
    floor.submit("OK")
    floor.type("Search for", "about 132")
    floor.sees("a bet, win or side pot of $130")


def test_the_latest_hands_are_shown_first_and_then_the_whole_ledger_is_searched(ledger, floor, monkeypatch):
    monkeypatch.setattr("runtwice.ledger.store.search.NEAR_AMONG", 1)
    old, _other, not_counted = (
        played(ledger),
        played(ledger, declared(9, 9, winners=[[[1]], [[2]]])),
        played(ledger, uncounted()),
    )
    wanted = search.wanted_by(Answers(words="about 260"), Settings(), datetime.now(UTC))
    first = search.find(floor.page.session, wanted, quickly=True)
    assert ([row.key for row in first.rows], first.is_final) == ([not_counted.id], False)
    floor.go("Search")
    floor.type("Search for", "about 260")
    lists(floor, old, not_counted)
    floor.sees("1 hand and 1 near match")
