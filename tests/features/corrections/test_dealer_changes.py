"""The count, and a slip put right: the two changes that need no PIN."""

from dataclasses import replace
from datetime import timedelta

import pytest

from runtwice.books.debts import Debt
from runtwice.books.disputes import Complaint
from runtwice.books.listing import Search
from runtwice.books.proposal import what_if, what_if_pushed
from runtwice.books.record import Concern
from runtwice.features.close.shift import shift_report
from runtwice.features.corrections import actions as dealer_changes
from runtwice.features.corrections.actions import count_hand, post_correction, put_right
from runtwice.features.disputes.actions import open_dispute
from runtwice.features.hands.history import in_words
from runtwice.features.hands.lookup import find_hand, list_hands
from runtwice.features.hands.recording import record_hand, store_agreement
from tests.support.hands import two_pots, uncounted, uncounted_side_pot
from tests.support.people import FLOOR
from tests.support.records import void
from tests.support.room import heads_of, refused

SCOOP = [{"high": [[7]]}] * 2
RAKE = [{"amount": 5}]


def figures(ledger):
    (total,) = shift_report(ledger).totals
    return total.hands, total.uncounted, total.money, total.deducted


class TestCount:
    def test_it_settles_the_hand_with_no_pin_and_works_once(self, ledger, staff):
        record_hand(ledger, uncounted_side_pot(id="hand"))
        record = count_hand(ledger, "hand", [301_00, 100_00], by="Dealer 0417")
        assert (record.status, record.concerns, record.debts) == ("settled", (), ())
        assert record.paid.won == record.really_pushed == {1: 151_00, 2: 50_00, 3: 200_00}
        with refused("not-uncounted"):
            count_hand(ledger, "hand", [1_00, 1_00])
        assert find_hand(ledger, "hand").entries == record.entries and heads_of(ledger)

    def test_the_drop_counts_once_before_and_after(self, ledger):
        record_hand(ledger, uncounted(id="hand", deductions=RAKE))
        assert figures(ledger) == (1, 1, 0, 5_00)
        count_hand(ledger, "hand", [200_00])
        assert figures(ledger) == (1, 0, 200_00, 5_00)

    def test_a_search_by_total_finds_the_hand_only_afterwards(self, ledger):
        record_hand(ledger, uncounted(id="hand"))
        assert (list_hands(ledger)[0].total, list_hands(ledger, Search(most=500_00))) == (None, [])
        count_hand(ledger, "hand", [200_00])
        assert [each.total for each in list_hands(ledger, Search(most=500_00))] == [200_00]

    def test_one_below_what_the_dealer_saw_keeps_the_verdict_and_comes_up_for_review(self, ledger):
        record_hand(ledger, uncounted(id="hand", rules={"min_pot": 500}, pot_at_least=500))
        record = count_hand(ledger, "hand", [480_00])
        assert (record.paid.verdict, record.concerns) == ("allowed", (Concern.FLAGGED,))

    def test_no_other_hand_can_be_counted(self, ledger):
        store_agreement(ledger, uncounted(id="agreed"))
        record_hand(ledger, two_pots(id="counted"))
        void(ledger, record_hand(ledger, uncounted(id="void")))
        for name in ("agreed", "counted", "void"):
            with refused("not-uncounted"):
                count_hand(ledger, name, [1_00])

    def test_a_retried_record_changes_nothing_afterwards(self, ledger):
        record_hand(ledger, uncounted(id="hand"))
        assert count_hand(ledger, "hand", [2_00]).entries == record_hand(ledger, uncounted(id="hand")).entries

    def test_a_hand_whose_winners_were_corrected_stays_uncounted_until_then(self, ledger):
        record = record_hand(ledger, uncounted(id="hand"))
        with refused("count-needed"):
            what_if(record, uncounted(middle=[{"amount": 200}]))
        record = post_correction(ledger, FLOOR, what_if(record, uncounted(runs=SCOOP)), "On camera.")
        assert (record.status, record.debts) == ("uncounted", ())
        record = count_hand(ledger, "hand", [200_00])
        assert (record.status, record.paid.won) == ("settled", {7: 200_00})
        assert what_if_pushed(record, {3: 100_00, 7: 100_00}).debts == (Debt(3, 7, 100_00),) and heads_of(ledger)

    def test_a_later_correction_owes_from_the_counted_figures(self, ledger):
        record_hand(ledger, uncounted(id="hand"))
        record = count_hand(ledger, "hand", [200_00])
        proposal = what_if(record, replace(record.hand, runs=uncounted(runs=SCOOP).runs))
        assert post_correction(ledger, FLOOR, proposal, "On camera.").debts == (Debt(3, 7, 100_00),)
        assert heads_of(ledger)


class TestPutRight:
    @pytest.fixture(autouse=True)
    def recorded(self, ledger):
        store_agreement(ledger, hand := uncounted(id="hand", middle=[{"amount": 200}]))
        return record_hand(ledger, hand)

    @pytest.fixture
    def right(self):
        return uncounted(id="hand", middle=[{"amount": 200}], runs=SCOOP)

    def test_it_is_the_dealers_correction_with_no_debt_and_comes_up_for_review(self, ledger, staff, right):
        record = put_right(ledger, right, "Dealer 0417")
        assert (record.status, record.paid.won, record.debts) == ("corrected", {7: 200_00}, ())
        assert (record.current.entry.actor, record.concerns) == ("Dealer 0417", (Concern.FLAGGED,))
        assert in_words(record, record.current.entry).startswith("Put right by the dealer: $200 to seat 7.")
        assert heads_of(ledger)

    def test_it_works_once_and_a_retry_changes_nothing(self, ledger, right):
        assert put_right(ledger, right, "Dealer 0417").entries == put_right(ledger, right, "Dealer 0417").entries
        with refused("not-allowed"):
            put_right(ledger, replace(right, note="Again"), "Dealer 0417")

    def test_it_is_bound_by_the_agreement(self, ledger):
        once = uncounted(id="hand", middle=[{"amount": 200}], runs=SCOOP[:1], agreement=None)
        with refused("agreement-bound"):
            put_right(ledger, once, "Dealer 0417")

    def test_it_cannot_bring_a_ruling_of_its_own(self, ledger, recorded):
        ruled = uncounted(id="hand", middle=[{"amount": 200}], floor={"by": "Anybody", "first_board": True})
        assert put_right(ledger, ruled, "Dealer 0417").entries == recorded.entries

    def test_it_is_too_late_after_a_while(self, ledger, right, monkeypatch):
        monkeypatch.setattr(dealer_changes, "LONGEST_TO_PUT_RIGHT", timedelta())
        with refused("not-allowed"):
            put_right(ledger, right, "Dealer 0417")

    def test_or_once_there_is_a_dispute(self, ledger, right):
        open_dispute(ledger, FLOOR, "hand", Complaint("Short."))
        with refused("not-allowed"):
            put_right(ledger, right, "Dealer 0417")

    def test_taking_a_count_away_keeps_the_drop_in_the_totals(self, ledger):
        put_right(ledger, uncounted(id="hand", deductions=RAKE), "Dealer 0417")
        assert figures(ledger) == (1, 1, 0, 5_00) and heads_of(ledger)
