"""Finding a hand by what people remember: how the words are read, and the order of what they find."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from random import Random

import pytest

from runtwice.books.disputes import Complaint, Patron
from runtwice.books.listing import Search
from runtwice.books.settings import Settings
from runtwice.core.problems import RunTwiceError
from runtwice.features.disputes.actions import open_dispute
from runtwice.features.disputes.erasing import erase_patron
from runtwice.features.hands.lookup import each_match
from runtwice.features.hands.recording import record_hand
from runtwice.features.hands.search import understood
from runtwice.features.hands.search_box import remembering
from runtwice.features.staff.settings import room_settings
from runtwice.ledger.store import search
from tests.support.commands import answers, run
from tests.support.evening import EVENING, all_in_for, play_an_evening
from tests.support.hands import two_pots
from tests.support.people import floor_of

VEGAS = Settings(time_zone="America/Los_Angeles")
NOW = datetime(2026, 6, 3, 6, 30, tzinfo=UTC)  # 23:30 on Tuesday 2 June in Las Vegas


def read(typed, now=NOW):
    return remembering(Search(), typed, VEGAS, now)


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("  ", ""),
        ("O'Neil, anne-marie", "a name like “oneil” and “annemarie”"),
        ("about $60 at table 112", "a pot, bet or win of 54 to 66 · table 112"),
        ("$60 7", "a pot, bet or win of 54 to 66 · table 7"),
        ("~ 50.00", "a pot, bet or win of 45 to 55"),
        ("2.5K", "a pot, bet or win of 2,250 to 2,750"),
        ("2,500ish", "a pot, bet or win of 2,250 to 2,750"),
        ("AsKd 10♥ ash", "a name like “ash” · A♠ K♦ 10♥"),
        ("the King of hearts", "K♥"),
        ('"Ad" "12" "kings"', "a name like “ad”, “12” and “kings”"),
        ("0417", "a name like “0417”"),
        ("dealer 417 player a", "a name like “a” · dealer 417"),
        ("k7fq-12", "hand K7FQ-12"),
        ("K7FQ 12", "hand K7FQ-12"),
        ("hand my-id", "hand my-id"),
        ("table", "a name like “table”"),
        ("An", "a name like “an”"),
        ("King Kingsley Jack", "a name like “king”, “kingsley” and “jack”"),
        ("pocket Kings against AA", "a seat with K-K · a seat with A-A"),
        ("sixes v tens, deuces", "a seat with 6-6 · a seat with 10-10 · a seat with 2-2"),
        ("the hand with ace-king in seat two", "seat 2 · a seat with A-K"),
        ("seats 2 and 5", "seat 2 · seat 5"),
        ("the 9 seat had a boat in PLO", "seat 9 · won with: full house · Omaha"),
        ("seat 2 10:30pm", "seat 2 · played around 2026-06-02 22:30"),
        (
            "kings about 2500 an hour ago",
            "a seat with K-K · a pot, bet or win of 2,250 to 2,750 · played around 2026-06-02 22:30",
        ),
    ],
)
def test_the_words_are_told_apart(typed, said):
    assert understood(read(typed), VEGAS) == said


@pytest.mark.parametrize(
    ("typed", "middle"),
    [
        ("about half an hour ago", "06-02 23:00"),
        ("an hour and a half ago", "06-02 22:00"),
        ("20min ago", "06-02 23:10"),
        ("a couple of hours ago", "06-02 21:30"),
        ("around 10.30 p.m.", "06-02 22:30"),
        ("at 10.30", "06-02 22:30"),
        ("10:30", "06-02 22:30"),
        ("10:30 this morning", "06-02 10:30"),
        ("09:15", "06-02 09:15"),
        ("11:45pm", "06-02 23:45"),
        ("11:59pm", "06-01 23:59"),
        ("2am", "06-02 02:00"),
        ("9 o'clock last night", "06-01 21:00"),
        ("yesterday 10pm", "06-01 22:00"),
        ("Friday at midnight", "05-30 00:00"),
        ("2 days ago 3pm", "05-31 15:00"),
        ("2026-03-08 3:30pm", "03-08 15:30"),
        ("yesterday afternoon", "06-01 15:00"),
        ("tonight", "06-03 00:00"),
        ("in the last hour", "06-02 23:00"),
    ],
)
def test_a_time_is_read_by_the_rooms_clock(typed, middle):
    remembered = read(typed).remembered
    assert f"{VEGAS.local(remembered.when.middle):%m-%d %H:%M}" == middle and not remembered.names


def test_after_midnight_today_and_yesterday_cover_both_of_their_meanings():
    two_am = NOW + timedelta(hours=2.5)
    assert understood(read("today", two_am), VEGAS) == "played from 2026-06-02 00:00 to 2026-06-04 06:00"
    assert understood(read("yesterday", two_am), VEGAS) == "played from 2026-06-01 00:00 to 2026-06-03 06:00"


@pytest.mark.parametrize(
    ("typed", "error"),
    [
        ("500 600", "Give one amount"),
        ("seat 11", "A seat is from 1 to 10"),
        ("10pm an hour ago", "Give one time"),
        ("25:61", "is not a time of day"),
        ("0001-01-01", "date"),
    ],
)
def test_what_makes_no_sense_is_refused_with_the_reason(typed, error):
    with pytest.raises(RunTwiceError, match=error):
        read(typed)


def test_any_words_give_hands_or_a_plain_error(ledger):
    record_hand(ledger, two_pots())
    words = [
        "seat",
        "seats",
        "0",
        "2",
        "999",
        "10:30",
        "99:99",
        "pm",
        "am",
        "ago",
        "an",
        "hour",
        "hours",
        "weeks",
        "and",
        "a",
        "half",
        "last",
        "night",
        "about",
        "~",
        "kings",
        "ſeat",
        "KİNGS",
        "٣",
        "²",
        "of",
        "hearts",
        "king",
        "table",
        '"',
        "%",
        "_",
        "-",
        "$",
        "1e9",
        "9999999999999",
        "k",
        "yesterday",
        "2026-13-45",
        "hand",
        "#",
        "friday",
        "ish",
        "\\",
    ]
    chance = Random(1)
    for _ in range(400):
        with suppress(RunTwiceError):
            wanted = read(" ".join(chance.choices(words, k=chance.randint(1, 5))), datetime.now(UTC))
            with each_match(ledger, wanted, 5) as matches:
                assert len(list(matches)) <= 1


def found(ledger, typed, *filters):
    lines = answers("list", "--find", typed, *filters, "--db", ledger.location)
    return [" ".join([each["id"], *each["near"]]) for each in lines]


def test_the_hands_that_fit_come_first_and_then_those_that_come_near(ledger):
    play_an_evening(ledger)
    assert {typed: found(ledger, typed) for typed in EVENING} == EVENING
    assert found(ledger, "ann")[-1] == "tiny"  # a whole name comes before a part of one
    assert found(ledger, "kings", "--about", "3000") == ["larger"]
    assert found(ledger, "kings", "--limit", "1") == ["tiny"]
    shown = run("list", "--find", "gonzalze", "--db", ledger.location).output
    assert "Looking for: a name like “gonzalze”" in shown and "another spelling" in " ".join(shown.split())
    assert "This filter is empty" in run("list", "--find", " ", "--db", ledger.location).output


def test_a_time_of_day_also_finds_that_time_on_earlier_days(ledger):
    clock = f"{room_settings(ledger).local(datetime.now(UTC) - timedelta(hours=3)):%I:%M%p}"
    for hand_id, minutes in {"near": 190, "it": 180, "last-week": 180 + 7 * 24 * 60, "noon": 900, "late": 130}.items():
        all_in_for(ledger, hand_id, 100, minutes)
    assert found(ledger, f"seat 2 {clock}") == ["it", "near", "late time", "last-week time"]


def test_a_misspelt_name_is_found_however_old_its_hand(ledger, monkeypatch):
    monkeypatch.setattr(search, "NEAR_AMONG", 2)
    play_an_evening(ledger)
    all_in_for(ledger, "old", 100, 10**6, names=("Wojciech", "Bo"))
    assert found(ledger, "wojceich") == ["old spelling"]


def test_an_erased_patron_is_found_by_no_spelling(ledger):
    play_an_evening(ledger)
    all_in_for(ledger, "erased", 100, 10, names=("Wojciech Brzeziński", "Bo"))
    open_dispute(ledger, floor_of(ledger), "erased", Complaint("Short-paid.", seat=2), Patron("Wojciech Brzeziński"))
    assert found(ledger, "brzezinsky") == ["erased spelling"]
    erase_patron(ledger, floor_of(ledger), "erased")
    assert [found(ledger, typed) for typed in ("wojciech", "brzezinsky", "brzez")] == [[], [], []]
    with ledger.reading() as tx:
        assert not tx.exec_driver_sql("SELECT name FROM known_names WHERE name LIKE '%brze%'").all()
