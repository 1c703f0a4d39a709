from dataclasses import replace
from datetime import UTC, datetime

import pytest

from runtwice.books.disputes import Complaint
from runtwice.books.listing import Player, Search
from runtwice.books.proposal import what_if
from runtwice.core.cards import read_cards
from runtwice.features.backups.verifying import verify_ledger
from runtwice.features.corrections.actions import post_correction
from runtwice.features.debts.actions import name_player
from runtwice.features.disputes.actions import open_dispute
from runtwice.features.hands.lookup import count_hands, find_hand, list_hands
from runtwice.features.hands.recording import park_hand, record_hand
from tests.support.commands import answer, answers, run
from tests.support.hands import all_in, declared, two_pots, uncounted
from tests.support.people import FLOOR
from tests.support.records import void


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
        ({"about": 118_19}, "cb"),
        ({"about": 288_88}, "cb"),
        ({"about": 288_89}, ""),
        ({"about": 909_10}, "a"),
        ({"about": 909_09}, ""),
        ({"like": "mil"}, "a"),
        ({"like": "050"}, "b"),
        ({"like": "table 12"}, "b"),
        ({"like": "tab"}, ""),
        ({"like": "%"}, ""),
        ({"like": "mil", "about": 130_00}, ""),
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


@pytest.mark.parametrize("wanted", [Search(), Search(player="A"), Search(like="a"), Search(about=250_00)])
def test_pages_neither_skip_nor_repeat_hands_of_the_same_moment(ledger, wanted):
    ids = [record_hand(ledger, two_pots(played_at=at(20))).id for _ in range(7)]
    seen = []
    while page := list_hands(ledger, wanted, limit=3, after=seen[-1] if seen else None):
        seen += page
    assert [listing.id for listing in seen] == ids[::-1]


def with_names(*names, **keys):
    hand = two_pots(**keys)
    return replace(
        hand,
        seats=tuple(replace(s, name=name) for s, name in zip(hand.seats, names, strict=False))
        + hand.seats[len(names) :],
    )


def test_any_part_of_a_name_finds_it_whatever_its_accents_and_punctuation(ledger):
    record_hand(ledger, with_names("Anne-Marie O’Neil", "王小明", "José de Vries", dealer="임수정 Sæther"))
    found = ["ann", "MARIE", "annemarie", "anne marie", "Neil, Anne", "oneil", "o'ne", "O. Neil", "王", "小", "小明"]
    found += ["jose", "OSÉ", "devries", "de-vries", "수", "saeth", "vries - anne"]
    missed = ["anna", "明小", "이", "_", "%", "anne lee", "neiljose"]
    assert [typed for typed in found + missed if count_hands(ledger, Search(like=typed))] == found


def test_every_name_that_a_hand_has_had_still_finds_it(ledger):
    record = record_hand(ledger, with_names("Olga", table="Table 7", dealer="Dmitri"))
    corrected = with_names("Nina", table="Table 9", dealer="Boris", id=record.id, played_at=record.hand.played_at)
    post_correction(ledger, FLOOR, what_if(record, corrected), "Misheard.")
    for name in ("Petra", "Quinn"):
        name_player(ledger, FLOOR, record.id, 2, name)
    names = {"player": ["Olga", "Nina", "Petra", "Quinn"], "dealer": ["Dmitri", "Boris"], "table": ["7", "9"]}
    for field, name in ((key, name) for key in names for name in names[key]):
        assert count_hands(ledger, Search(**{field: name})) == count_hands(ledger, Search(like=name[:3])) == 1, name
    assert [each.name for each in list_hands(ledger)[0].players] == ["Nina", "Quinn", "C"]
    assert verify_ledger(ledger).ok


def test_a_hand_keeps_its_total_and_its_runs_when_it_is_void_or_parked(ledger):
    hand = declared(500, 800, winners=[[[1]], [[2]]], deductions=[{"amount": 5}])
    record_hand(ledger, hand)
    void(ledger, record_hand(ledger, hand))
    park_hand(ledger, hand)
    park_hand(ledger, replace(hand, runs=hand.runs[:1]))
    void(ledger, park_hand(ledger, replace(hand, runs=())))
    assert [(each.total, each.runs) for each in list_hands(ledger)] == [(1_000_00, 2)] * 5
    assert count_hands(ledger, Search(amount=1_000_00)) == 5


def test_a_line_says_who_won_once_the_hand_is_paid(ledger):
    record_hand(ledger, uncounted())
    void(ledger, record_hand(ledger, uncounted()))
    assert [each.players for each in list_hands(ledger)] == [
        (Player(3, "", False), Player(7, "", False)),
        (Player(3, "", True), Player(7, "", True)),
    ]


def test_verify_misses_no_name_that_a_search_would(ledger):
    record_hand(ledger, with_names("Olga"))
    with ledger.writing() as tx:
        tx.exec_driver_sql("DELETE FROM known_names WHERE name = 'olga'")
    assert [(each.code, each.where) for each in verify_ledger(ledger).faults] == [("search-table", "name olga")]


def test_the_commands_take_a_part_of_a_name_and_about_an_amount(ledger, tmp_path):
    db = "--db", ledger.location
    record_hand(ledger, with_names("Zoë Smith-Jones", id="wanted"))
    record_hand(ledger, declared(500, 500, winners=[[[1]], [[1]]]))
    line = answer("list", "--like", "jones", "--about", "$250", *db)
    assert (line["id"], line["winners"]) == ("wanted", [1, 2, 3])
    assert line["players"][0] == {"seat": 1, "name": "Zoë Smith-Jones", "won": True}
    assert answers("list", "--player", "jones", *db) == []
    assert "Seat 1 won against seat 2" in run("list", "--about", "1,050", *db).output
    assert answer("export", "--like", "zoe", "--format", "csv", "--out", tmp_path / "zoe.csv", *db)["hands"] == 1
    assert "This filter is empty" in run("list", "--like", " ", *db).output
