"""Whichever index leads a search, on either database, it finds the same hands."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from runtwice.books.listing import Search
from runtwice.features.hands.lookup import count_hands, each_match, each_record, list_hands
from runtwice.features.hands.recording import record_hand
from runtwice.features.hands.search_box import remembering
from runtwice.features.staff.settings import room_settings
from runtwice.ledger.store import search
from tests.support.evening import EVENING, play_an_evening
from tests.support.hands import all_in, declared

START = datetime(2026, 6, 1, tzinfo=UTC)
PLAYED = [("Marek", 45), ("Omar", 50), ("王小明", 500), ("Omar", 500), ("Lee", 50), ("Lee", 500), ("Lee", 500)]
FOUND = {
    Search(like="mar"): "310",
    Search(like="小"): "2",
    Search(like="nobody"): "",
    Search(about=95_00): "410",
    Search(like="mar", about=1_000_00): "3",
    Search(like="mar", table="1"): "31",
    Search(like="mar", least=100_00): "31",
    Search(like="mar", until=START + timedelta(minutes=1)): "10",
}


@pytest.mark.parametrize("database", ["ledger", "room"])
def test_a_likeness_finds_the_same_hands_whether_it_leads_or_not(request, database, monkeypatch):
    ledger = request.getfixturevalue(database)
    for number, (name, stack) in enumerate(PLAYED):
        hand = declared(seats=[all_in(stack)[0] | {"name": name}, all_in(stack, stack)[1]], winners=[[[1]], [[1]]])
        when = START + timedelta(minutes=number // 2)  # two hands at each time
        record_hand(ledger, replace(hand, id=str(number), table=f"Table {number % 2}", played_at=when))
    for sample in (1, 10_000):
        monkeypatch.setattr(search, "_SAMPLE", sample)
        for wanted, found in FOUND.items():
            seen = []
            while page := list_hands(ledger, wanted, limit=2, after=seen[-1] if seen else None):
                seen += page
            assert "".join(each.id for each in seen) == found, wanted
            assert "".join(each.id for each in each_record(ledger, wanted)) == found[::-1]
            assert count_hands(ledger, wanted) == len(found)


def test_a_room_ranks_what_is_remembered_as_a_table_does(room, monkeypatch):
    play_an_evening(room)
    for sample in (1, 10_000):
        monkeypatch.setattr(search, "_SAMPLE", sample)
        for typed, found in EVENING.items():
            with each_match(room, remembering(Search(), typed, room_settings(room), datetime.now(UTC))) as matches:
                assert [" ".join([hand.id, *doubts]) for hand, doubts, _amount in matches] == found, typed
