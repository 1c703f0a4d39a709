"""The ledger is read at every station, so a table's language never enters it."""

from dataclasses import replace
from gettext import NullTranslations

import pytest

from runtwice.books.proposal import what_if, what_if_awarded, what_if_pushed
from runtwice.core import language
from runtwice.core.hand import FloorRuling
from runtwice.features.corrections.actions import post_correction
from runtwice.features.hands.recording import NotPayable, approve_hand, call_floor, record_hand
from runtwice.ledger.store import chain
from tests.support.commands import answer
from tests.support.hands import all_in, declared, two_pots
from tests.support.people import FLOOR
from tests.support.room import refused


class Marking(NullTranslations):
    def gettext(self, message):
        return f"¡{message}"

    def ngettext(self, one, many, count):
        return self.gettext(super().ngettext(one, many, count))


@pytest.fixture
def translated(monkeypatch):
    monkeypatch.setattr(language, "_catalogue", Marking())


def test_no_translated_word_is_stored(ledger, translated):
    refused_hand = two_pots(id="hand", check_down=True, deductions=[{"amount": 20}])
    call_floor(ledger, refused_hand)
    record = record_hand(ledger, approve_hand(ledger, refused_hand, FLOOR, "Table talk"))
    for propose in (
        lambda record: what_if_pushed(record, {1: 240_00}),
        lambda record: what_if(record, replace(record.hand, floor=FloorRuling("Supervisor 1", first_board=True))),
        lambda record: what_if_awarded(record, {2: 240_00}),
    ):
        record = post_correction(ledger, FLOOR, propose(record), "On camera")
    seats = [
        seat | {"cards": cards} for seat, cards in zip(all_in(50, 50), ["As 2s Td Tc", "Kh Kd Qc Qd"], strict=True)
    ]
    hilo = declared(seats=seats, game="omaha-hilo", board="3h 4h 8c", runs=["Ks 9d", "Jh 9c"])
    assert "¡8-4-3-2-A low" in [award.hand for award in record_hand(ledger, hilo).paid.pots[0].awards]
    with ledger.reading() as tx:
        assert not [body for body in chain.bodies(tx) if "¡".encode() in body]


def test_the_category_and_ranks_are_stored_and_each_reader_names_the_hand(ledger, monkeypatch):
    with monkeypatch.context() as at_the_table:
        at_the_table.setattr(language, "_catalogue", Marking())
        record = record_hand(ledger, two_pots(id="hand"))
        assert record.paid.pots[0].awards[0].hand == "¡jack-high flush"
        with refused("no-change"):
            post_correction(ledger, FLOOR, what_if(record, record.hand), "Nothing")
    stored = record.current.payload.result.pots[0].awards[0]
    assert (stored.category, stored.ranks) == ("flush", (11, 9, 8, 7, 2))
    assert answer("show", "hand", "--db", ledger.location)["pots"][0]["awards"][0]["hand"] == "jack-high flush"


def test_a_refusal_is_still_in_the_dealers_language(ledger, translated):
    with pytest.raises(NotPayable, match="¡You can't agree"):
        record_hand(ledger, two_pots(check_down=True))
