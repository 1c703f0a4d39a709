from dataclasses import replace

import pytest

from runtwice.core.problems import RunTwiceError
from runtwice.features.corrections.actions import mark_reviewed
from runtwice.features.hands.lookup import count_hands, find_hand
from runtwice.features.hands.recording import (
    NotPayable,
    abandon_hand,
    approve_hand,
    call_floor,
    flag_hand,
    park_hand,
    record_hand,
)
from tests.support.hands import example, two_pots
from tests.support.people import FLOOR


def test_a_settled_hand_keeps_the_hand_the_rules_and_the_result(ledger):
    hand = two_pots(id="one", played_at="2026-06-01T21:30-07:00", deductions=[{"amount": 5}])
    record_hand(ledger, hand, earlier_dealers=["Dealer 0500"])
    record = find_hand(ledger, "one")
    assert record.hand == hand and record.hand.played_at.utcoffset() == hand.played_at.utcoffset()
    assert (record.paid.question, record.current.earlier_dealers) == ("Run all the pots twice?", ("Dealer 0500",))


def test_the_same_hand_again_is_stored_once(ledger):
    first = record_hand(ledger, two_pots(id="one"))
    again = record_hand(ledger, two_pots(id="one", seats=example()["seats"][::-1]))
    assert (again.entries, count_hands(ledger)) == (first.entries, 1)


@pytest.mark.parametrize("changes", [{"button": 1}, {"rules": "house"}, {"kind": "tournament"}])
def test_the_same_id_with_another_hand_is_refused(ledger, changes):
    record_hand(ledger, two_pots(id="one"))
    with pytest.raises(RunTwiceError) as raised:
        record_hand(ledger, two_pots(id="one", **changes))
    assert raised.value.code == "id-taken"


def test_a_refused_hand_is_not_stored_and_uses_no_number(ledger):
    with pytest.raises(NotPayable):
        record_hand(ledger, two_pots(kind="tournament"))
    assert record_hand(ledger, two_pots()).number.endswith("-1")


def test_text_that_could_not_be_read_back_is_never_stored(ledger):
    with pytest.raises(RunTwiceError, match="dealer"):
        record_hand(ledger, replace(two_pots(), dealer="x" * 2001))
    assert count_hands(ledger) == 0


@pytest.mark.parametrize(
    ("store", "status"), [(call_floor, "floor-call"), (park_hand, "parked"), (abandon_hand, "abandoned")]
)
@pytest.mark.parametrize("changes", [{"seats": []}, {"board": "9s", "runs": ["2s"]}])
def test_an_unfinished_hand_is_stored_as_it_stands_and_once(ledger, store, status, changes):
    hand = two_pots(id="one", **changes)
    store(ledger, hand)
    record = store(ledger, hand)
    assert (record.status, record.paid, len(record.entries)) == (status, None, 1)
    assert replace(record.hand, played_at=None) == hand


def test_a_floor_call_is_answered_by_settling_the_hand_under_the_same_number(ledger):
    called = call_floor(ledger, two_pots(id="one", runs=[]))
    settled = record_hand(ledger, two_pots(id="one"))
    assert (called.concerns, settled.concerns, settled.number) == (("floor-call",), ("flagged",), called.number)


class TestApproval:
    def test_one_given_by_pin_is_told_from_one_stated_in_a_file(self, ledger, staff):
        approved = approve_hand(ledger, two_pots(check_down=True), staff.supervisor, "Table talk")
        stated = replace(approved, id="copied")
        assert [record_hand(ledger, hand).original.approval for hand in (approved, stated)] == ["pin", "stated"]

    def test_it_does_not_cover_other_answers(self, ledger, staff):
        approved = approve_hand(ledger, two_pots(check_down=True), staff.supervisor, "Table talk")
        changed = replace(approved, agreement=replace(approved.agreement, yes=(1, 2), no=(3,)))
        assert record_hand(ledger, changed).original.approval == "stated"

    def test_it_outlasts_a_recount(self, ledger, staff):
        approved = approve_hand(ledger, two_pots(check_down=True), staff.supervisor, "Table talk")
        changed = replace(approved, seats=(replace(approved.seats[0], put_in=50_00), *approved.seats[1:]))
        assert record_hand(ledger, changed).original.approval == "pin"

    def test_a_dealer_cannot_give_it(self, ledger, staff):
        with pytest.raises(RunTwiceError, match="takes a supervisor"):
            approve_hand(ledger, two_pots(check_down=True), staff.dealer, "Table talk")

    def test_an_override_or_a_flag_needs_attention_until_it_is_reviewed(self, ledger):
        record = record_hand(ledger, approve_hand(ledger, two_pots(check_down=True), FLOOR, "Table talk"))
        assert record.concerns == ("override",)
        assert mark_reviewed(ledger, FLOOR, record.id).concerns == ()
        assert flag_hand(ledger, record.number, "Dealer 0417").concerns == ("flagged",)
