from datetime import UTC, datetime

import pytest

from runtwice.books.disputes import Complaint
from runtwice.books.listing import Search
from runtwice.core.cards import read_cards
from runtwice.services.disputes import open_dispute
from runtwice.services.hands import count_hands, find_hand, list_hands
from runtwice.services.recording import park_hand, record_hand
from tests.support.hands import all_in, declared, two_pots
from tests.support.people import FLOOR


def at(hour):
    return datetime(2026, 6, 1, hour, tzinfo=UTC)


@pytest.fixture
def three_hands(ledger):
    seats = all_in(500, 500)
    seats[0]["name"] = "Émile 100%_'; DROP"
    record_hand(ledger, two_pots(id="b", table="Table 12", dealer="Dealer 0417", played_at=at(21)), ["Dealer 0500"])
    record_hand(ledger, declared(seats=seats, winners=[[[1]], [[2]]], id="a", table="Table 1", played_at=at(20)))
    park_hand(ledger, two_pots(id="c", table="Table 1", runs=["2s"], played_at="2026-06-01T15:00-07:00"))
    open_dispute(ledger, FLOOR, "a", Complaint("Short-paid"))


@pytest.mark.usefixtures("three_hands")
@pytest.mark.parametrize(
    ("filters", "found"),
    [
        ({}, "cba"),
        ({"since": at(21)}, "cb"),
        ({"until": at(21)}, "a"),
        ({"table": "1"}, "ca"),
        ({"table": "table 12"}, "b"),
        ({"dealer": "0500"}, "b"),
        ({"player": "éMILE"}, "a"),
        ({"player": "100%_';"}, "a"),
        ({"player": "%"}, ""),
        ({"amount": 130_00}, "b"),
        ({"least": 261_00}, "a"),
        ({"most": 260_00}, "cb"),
        ({"cards": read_cards("2s 9s")}, "cb"),
        ({"cards": read_cards("2s Qh")}, "b"),
        ({"rules": "WSOP-2026"}, "cb"),
        ({"statuses": ("disputed",)}, "a"),
        ({"statuses": ("attention",)}, "ca"),
        ({"statuses": ("attention", "settled"), "table": "1", "until": at(23)}, "a"),
        ({"number": "b"}, "b"),
        ({"number": "b", "table": "1"}, ""),
    ],
)
def test_each_filter_finds_its_hands_newest_first(ledger, filters, found):
    assert "".join(listing.id for listing in list_hands(ledger, Search(**filters))) == found
    assert count_hands(ledger, Search(**filters)) == len(found)


@pytest.mark.parametrize(
    ("name", "typed", "found"),
    [
        ("José Muñoz", "jose munoz", 1),
        ("Jose", "JOSÉ", 1),
        ("Đặng Nguyễn", "dang nguyen", 1),
        ("Søren Łukasz", "soren lukasz", 1),
        ("İpek Yıldız", "ipek yildiz", 1),
        ("O’Neil", "o'neil", 1),
        ("ﾊﾞﾝ", "バン", 1),
        ("バン", "ハン", 0),
    ],
)
def test_a_name_is_found_from_a_keyboard_with_no_accents(ledger, name, typed, found):
    record_hand(ledger, two_pots(dealer=name))
    assert count_hands(ledger, Search(dealer=typed)) == found


def test_a_number_is_found_as_it_is_said(ledger):
    record = record_hand(ledger, two_pots())
    assert find_hand(ledger, record.number.lower().replace("-", " ")).id == record.id


@pytest.mark.parametrize("wanted", [Search(), Search(player="A")])
def test_pages_neither_skip_nor_repeat_hands_of_the_same_moment(ledger, wanted):
    ids = [record_hand(ledger, two_pots(played_at=at(20))).id for _ in range(7)]
    seen = []
    while page := list_hands(ledger, wanted, limit=3, after=seen[-1] if seen else None):
        seen += page
    assert [listing.id for listing in seen] == ids[::-1]
