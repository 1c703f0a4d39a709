"""The agreement binds once it is stored, and whatever gets round it comes up for the floor."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from runtwice.books.listing import ATTENTION, TIME_TO_DEAL, Search
from runtwice.books.payloads import AgreementChange
from runtwice.books.proposal import what_if
from runtwice.books.record import Concern
from runtwice.core.hand import Run
from runtwice.features.corrections.actions import mark_reviewed, post_correction
from runtwice.features.hands.history import in_words
from runtwice.features.hands.lookup import count_hands, find_hand, list_hands
from runtwice.features.hands.recording import (
    abandon_hand,
    approve_hand,
    call_floor,
    flag_hand,
    park_hand,
    record_hand,
    reopen_agreement,
    store_agreement,
)
from tests.support.commands import answer
from tests.support.hands import all_in, declared, uncounted
from tests.support.people import FLOOR
from tests.support.room import heads_of, refused

HAND = uncounted(id="hand")
ONCE = uncounted(id="hand", runs=[{"high": [[3]]}], agreement={"runs": 2, "yes": [7], "no": [3]})


def agree(ledger, hand=HAND):
    return store_agreement(ledger, replace(hand, runs=(Run(),) * len(hand.runs)))


def kinds(record):
    return [entry.kind for entry in record.entries]


def last_words(record):
    return in_words(record, record.entries[-1])


def test_it_is_stored_once_before_the_result_and_the_hand_keeps_its_number(ledger):
    agreed = agree(ledger)
    assert (agreed.status, kinds(agree(ledger))) == ("agreed", ["agreed"])
    assert last_words(agreed) == "Asked: “Run it twice?” Seats 3 and 7 said yes."
    record = record_hand(ledger, HAND)
    assert (record.number, record.status, record.concerns) == (agreed.number, "uncounted", ())
    assert record.hand.played_at == agreed.hand.played_at and heads_of(ledger)


@pytest.mark.parametrize(
    "other",
    [
        ONCE,
        uncounted(id="hand", runs=[{"high": [[3]]}], agreement=None),
        uncounted(id="hand", runs=[{"high": [[3]]}] * 3, agreement={"runs": 3, "yes": [3, 7]}),
        uncounted(id="hand", floor={"by": "Anybody", "first_board": True}),
    ],
)
def test_the_hand_is_not_recorded_on_other_terms(ledger, other):
    agree(ledger)
    with refused("agreement-bound"):
        record_hand(ledger, other)
    assert kinds(find_hand(ledger, "hand")) == ["agreed"]


def test_nor_is_another_agreement_stored_over_it(ledger):
    agree(ledger)
    with refused("agreement-bound"):
        agree(ledger, ONCE)


@pytest.mark.parametrize("detour", [call_floor, park_hand, abandon_hand])
def test_it_binds_through_any_detour(ledger, detour):
    agree(ledger)
    detour(ledger, ONCE)
    with refused("agreement-bound"):
        record_hand(ledger, ONCE)


def test_amounts_may_change(ledger):
    agree(ledger, uncounted(id="hand", unit=5, middle=[{"amount": 1120}]))
    record = record_hand(ledger, uncounted(id="hand", unit=5, middle=[{"amount": 1125}]))
    assert (record.paid.won, record.concerns) == ({3: 565_00, 7: 560_00}, ())


def test_the_floor_signs_for_the_first_board_alone(ledger, staff):
    agree(ledger)
    record = record_hand(ledger, approve_hand(ledger, HAND, staff.supervisor, "No clear yes.", first_board=True))
    assert [(won.seat, won.share) for won in record.decided.shares[0].awards] == [(3, 1)]
    assert record.original.approval == "pin"


class TestOpeningItAgain:
    def test_a_slip_is_stored_once_and_needs_no_review(self, ledger):
        agree(ledger)
        for _retry in range(2):
            reopen_agreement(ledger, HAND, AgreementChange.SLIP)
        agree(ledger, ONCE)
        record = record_hand(ledger, ONCE)
        assert (kinds(record), record.concerns) == (["agreed"] * 3 + ["settled"], ())
        assert "slip" in in_words(record, record.entries[1])

    def test_the_dealers_word_comes_up_for_review(self, ledger):
        agree(ledger)
        reopen_agreement(ledger, HAND, AgreementChange.STATED)
        assert record_hand(ledger, ONCE).concerns == (Concern.FLAGGED,)

    def test_a_signature_is_a_supervisors_with_a_reason(self, ledger, staff):
        agree(ledger)
        with refused("not-allowed"):
            reopen_agreement(ledger, HAND, AgreementChange.SIGNED, staff.dealer, "Misheard.")
        with refused("bad-value"):
            reopen_agreement(ledger, HAND, AgreementChange.SIGNED, staff.supervisor)
        reopen_agreement(ledger, HAND, AgreementChange.SIGNED, staff.supervisor, "Misheard.")
        signed = record_hand(ledger, ONCE).entries[1]
        assert (signed.actor, signed.payload.signed, signed.payload.note) == ("Supervisor 1", "pin", "Misheard.")

    def test_not_once_the_hand_is_recorded(self, ledger):
        agree(ledger)
        record_hand(ledger, HAND)
        with refused("id-taken"):
            reopen_agreement(ledger, HAND, AgreementChange.SLIP)


class TestACountThatRegroupsThePots:
    WINNERS = ([[1], [2], [3]], [[3], [2], [1]])

    def test_is_an_exception(self, ledger):
        agree(ledger, declared(40, 110, 110, winners=self.WINNERS, id="hand"))
        record = record_hand(ledger, declared(110, 40, 110, winners=self.WINNERS, id="hand"))
        assert record.concerns == ()
        assert [each["kind"] for each in answer("exceptions", "--db", ledger.location)["exceptions"]] == ["regrouped"]

    def test_needs_a_signature_under_an_agreement_on_side_pots_alone(self, ledger):
        keys = {"id": "hand", "rules": "pokerstars-live", "agreement": {"runs": 2, "yes": [1, 2, 3], "pots": [2]}}
        agree(ledger, declared(40, 110, 110, winners=self.WINNERS, **keys))
        regrouped = declared(winners=self.WINNERS, seats=all_in(110, 40, 110), **keys)
        with refused("agreement-bound"):
            record_hand(ledger, regrouped)
        assert record_hand(ledger, approve_hand(ledger, regrouped, FLOOR, "Counted again.")).status == "settled"


def test_what_was_entered_and_changed_stays_in_the_history(ledger):
    record = record_hand(ledger, HAND, withdrawn=["As at seat 7"])
    assert "Entered and then changed: As at seat 7." in in_words(record, record.entries[0])


class TestAHandLeftAgreed:
    @pytest.mark.parametrize("status", [ATTENTION, Concern.UNFINISHED])
    def test_needs_attention_only_once_there_was_time_to_deal_it(self, ledger, status):
        agree(ledger)
        agree(ledger, replace(HAND, id="left", played_at=datetime.now(UTC) - TIME_TO_DEAL - timedelta(seconds=1)))
        assert [each.id for each in list_hands(ledger, Search(statuses=(status,)))] == ["left"]
        assert [count_hands(ledger, Search(statuses=(each,))) for each in (status, "agreed")] == [1, 2]

    def test_but_at_once_if_it_is_flagged(self, ledger):
        flag_hand(ledger, agree(ledger).id)
        assert count_hands(ledger, Search(statuses=(ATTENTION,))) == 1

    def test_is_finished_by_the_floor(self, ledger):
        record = post_correction(ledger, FLOOR, what_if(agree(ledger), HAND), "From the camera.")
        assert (record.status, record.concerns) == ("uncounted", ()) and heads_of(ledger)

    def test_comes_up_for_review_if_it_is_abandoned(self, ledger):
        agree(ledger)
        for _retry in range(2):
            record = abandon_hand(ledger, HAND)
        assert (kinds(record), record.concerns) == (["agreed", "abandoned", "flag"], (Concern.FLAGGED,))


class TestAFloorCall:
    def test_stays_open_while_the_players_answer(self, ledger):
        call_floor(ledger, replace(HAND, agreement=None, runs=()))
        assert agree(ledger).concerns == (Concern.FLOOR_CALL,)

    @pytest.mark.parametrize("close", [record_hand, abandon_hand])
    def test_that_nobody_answered_needs_attention_until_it_is_reviewed(self, ledger, close):
        call_floor(ledger, HAND, "A card flashed.")
        assert "The floor was called" in last_words(close(ledger, HAND))
        assert count_hands(ledger, Search(statuses=(ATTENTION,))) == 1
        assert mark_reviewed(ledger, FLOOR, "hand").concerns == ()

    def test_that_was_signed_for_does_not(self, ledger):
        call_floor(ledger, HAND)
        assert record_hand(ledger, approve_hand(ledger, HAND, FLOOR, "Play on.")).concerns == ()

    def test_after_a_signature_needs_an_answer_of_its_own(self, ledger):
        approved = approve_hand(ledger, HAND, FLOOR, "Play on.")
        call_floor(ledger, approved)
        assert record_hand(ledger, approved).concerns == (Concern.FLAGGED,)
