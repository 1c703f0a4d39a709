"""Any run of hands, holds, corrections, payments, voids and closes, against a model that only counts chips."""

import shutil
import tempfile
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
from pathlib import Path

import time_machine
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import Bundle, RuleBasedStateMachine, initialize, invariant, rule

from runtwice.books.debts import HOUSE, DebtState
from runtwice.books.disputes import Complaint, Patron
from runtwice.books.holding import held_for
from runtwice.books.payloads import DisputeStage
from runtwice.books.proposal import what_if, what_if_awarded, what_if_pushed
from runtwice.books.record import pushes
from runtwice.books.settings import Settings, Shift
from runtwice.core.hand import Deduction
from runtwice.core.money import divide
from runtwice.core.problems import RunTwiceError
from runtwice.features.backups.verifying import verify_ledger
from runtwice.features.close.actions import close_shift, draw_up_close, past_closes, shifts_to_close
from runtwice.features.close.journal import each_posted
from runtwice.features.close.shift import shift_report
from runtwice.features.corrections.actions import count_hand, post_correction, void_hand
from runtwice.features.debts.actions import settle_debt
from runtwice.features.disputes.actions import advance_dispute, open_dispute, release_held
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.recording import record_hand
from runtwice.features.staff.settings import save_settings
from runtwice.formats.stored.values import cents
from runtwice.ledger.opening import open_ledger
from tests.support.hands import awkward_hands, uncounted
from tests.support.people import FLOOR

EVER = datetime(2000, 1, 1, tzinfo=UTC), datetime(3000, 1, 1, tzinfo=UTC)
OTHER = replace(FLOOR, name="Manager 1")
SHIFTS = Shift("Day", time(6)), Shift("Swing", time(14)), Shift("Grave", time(22))
chances = st.randoms(use_true_random=True)


def shared_out(total, hand, chance):
    seats = chance.sample([seat.seat for seat in hand.seats], 2)
    return dict(zip(seats, divide(total, 2, chance.randint(1, 5000)), strict=True))


def unless(codes, do, *arguments, **keywords):
    try:
        return do(*arguments, **keywords)
    except RunTwiceError as error:
        assert error.code in codes.split(), error
        return None


class Books(RuleBasedStateMachine):
    hands = Bundle("hands")

    def __init__(self):
        super().__init__()
        self.travel = time_machine.travel(datetime(2026, 3, 6, 12, tzinfo=UTC))
        self.clock = self.travel.start()
        self.folder = Path(tempfile.mkdtemp())
        self.ledger = open_ledger(self.folder / "ledger.db")
        self.due = {}  # by hand: what each seat should have been pushed
        self.raked = {}  # by hand, counted or not
        self.forgiven = set()  # the hands on which a seat was let off
        self.journal = []

    def teardown(self):
        self.ledger.close()
        self.travel.stop()
        shutil.rmtree(self.folder)

    @initialize(target=hands, hand=awkward_hands())
    def open_the_room(self, hand):
        save_settings(self.ledger, FLOOR, Settings(time_zone="UTC", shifts=SHIFTS))
        return self.record(hand)

    @rule(target=hands, hand=awkward_hands())
    def record(self, hand):
        record = record_hand(self.ledger, hand)
        self.due[record.id], self.raked[record.id] = pushes(record.paid), hand.deductions[0].amount
        return record.id

    @rule(target=hands)
    def record_with_no_count(self):
        record = record_hand(self.ledger, uncounted(deductions=[{"amount": 4}]))
        self.raked[record.id] = 4_00
        return record.id

    @rule(name=hands, chips=st.integers(1, 999))
    def count(self, name, chips):
        if record := unless("not-uncounted", count_hand, self.ledger, name, [chips * 100]):
            self.due[name] = pushes(record.paid)

    @rule(name=hands, chance=chances)
    def dispute(self, name, chance):
        disputes = find_hand(self.ledger, name).disputes
        if disputes and (stages := set(disputes[-1].next_stages) - {DisputeStage.HELD}):
            which = {"release": chance.random() < 0.5, "dispute_id": disputes[-1].id}
            advance_dispute(self.ledger, FLOOR, name, chance.choice(sorted(stages)), "So ruled", **which)
        else:
            open_dispute(self.ledger, FLOOR, name, Complaint("Short-paid"), Patron("Patron A"))

    @rule(name=hands, chance=chances)
    def hold(self, name, chance):
        record = find_hand(self.ledger, name)
        if not record.disputes or DisputeStage.HELD not in record.disputes[-1].next_stages:
            record = open_dispute(self.ledger, FLOOR, name, Complaint("Short-paid"))
        amount, seat = chance.randint(1, record.hand.total // 2 + 1), chance.choice(record.hand.live).seat
        what = chance.choice([{}, {"pot": 1}, {"held": amount}, {"seat": seat}]) | {
            "dispute_id": record.disputes[-1].id
        }
        held = unless(
            "bad-value count-needed void", advance_dispute, self.ledger, FLOOR, name, DisputeStage.HELD, **what
        )
        assert record.hand.counted or not held

    @rule(name=hands, chance=chances)
    def release(self, name, chance):
        record = find_hand(self.ledger, name)
        for dispute in record.disputes:
            if due := held_for(record, dispute):
                seat = chance.choice(list(due))
                to = chance.choice([None, {seat: chance.randint(1, due[seat])}])
                after = release_held(self.ledger, FLOOR, name, to, dispute_id=dispute.id)
                assert after.custody.releases[-1].to == (to or due)
                return

    @rule(name=hands, chance=chances, how=st.sampled_from(["cards", "rake", "award", "award", "pushed"]))
    def correct(self, name, chance, how):
        record = find_hand(self.ledger, name)
        if name not in self.due:
            return
        hand = record.hand
        if how == "award":
            proposal = what_if_awarded(record, shared_out(sum(record.paid.won.values()), hand, chance))
        elif how == "pushed" and not record.held:
            proposal = what_if_pushed(record, shared_out(sum(record.really_pushed.values()), hand, chance))
        elif how == "rake" and not hand.middle:
            proposal = what_if(record, replace(hand, deductions=(Deduction(self.raked[name] // 2),)))
        else:
            proposal = what_if(record, replace(hand, runs=hand.runs[::-1], button=chance.randint(1, 10)))
        unless("no-change", post_correction, self.ledger, FLOOR, proposal, "Put right")
        self.due[name], self.raked[name] = proposal.after, proposal.hand.deductions[0].amount

    @rule(name=hands, chance=chances, how=st.sampled_from([*list(DebtState)[1:], DebtState.COLLECTED]))
    def pay(self, name, chance, how):
        record = find_hand(self.ledger, name)
        for number, debt in enumerate(record.debts, 1):
            if debt.outstanding:
                amount = chance.choice([None, chance.randint(1, debt.outstanding)])
                after = settle_debt(self.ledger, FLOOR, record, number, how, "Agreed", amount=amount)
                assert after.owed == record.owed - (amount or debt.outstanding)
                if how is DebtState.WRITTEN_OFF or (how is DebtState.PAID_BY_HOUSE and debt.debtor != HOUSE):
                    self.forgiven.add(name)
                return

    @rule(name=hands, really=st.integers(0, 2))
    def void(self, name, really):
        if name in self.raked and really == 2:
            void_hand(self.ledger, FLOOR, OTHER, find_hand(self.ledger, name), "In error")
            self.due.pop(name, None)
            del self.raked[name]

    @rule(hours=st.sampled_from([-9, 1, 5, 30]), close=st.booleans())
    def time_passes(self, hours, close):
        self.clock.shift(timedelta(hours=hours))
        for shift in shifts_to_close(self.ledger)[:close]:
            close_shift(self.ledger, FLOOR, OTHER, draw_up_close(self.ledger, shift))

    @rule(hour=st.integers(0, 23), zone=st.sampled_from(["UTC", "Asia/Tokyo", "America/Los_Angeles"]))
    def move_the_start_of_the_day(self, hour, zone):
        save_settings(self.ledger, FLOOR, Settings(time_zone=zone, day_starts=time(hour), shifts=SHIFTS))

    def balances(self, name):
        found = Counter()
        for each in self.journal:
            for account, seat, _currency, amount in each.entry.postings if each.entry.hand_id == name else ():
                found[account, seat] += amount
                found[account] += amount
        return found

    @invariant()
    def the_journal_only_grows_and_accounts_for_every_chip(self):
        with each_posted(self.ledger) as posted:
            so_far, self.journal = self.journal, list(posted)
        assert self.journal[: len(so_far)] == so_far
        for each in self.journal[len(so_far) :]:
            assert sum(posting.amount for posting in each.entry.postings) == 0
            closes = [signed.close for signed in past_closes(self.ledger)]
            assert all(each.day >= close.open_day for close in closes)
        for name in {each.entry.hand_id for each in self.journal}:
            record, has = find_hand(self.ledger, name), self.balances(name)
            assert (has["held"], has["owed"], has["rake"]) == (record.held, record.owed, self.raked.get(name, 0))
            if name in self.due and name not in self.forgiven:
                self.each_seat_has_its_due_once_and_only_once(record, has)

    def each_seat_has_its_due_once_and_only_once(self, record, has):
        for seat, due in self.due[record.id].items():
            won = due - record.paid.returned.get(seat, 0)
            assert has["seat", seat] + has["held", seat] + has["owed", seat] == won
            assert has["held", seat] >= 0 and has["owed", seat] >= 0
        assert has["house"] + has["held", None] + has["owed", None] == 0

    @invariant()
    def nothing_held_is_also_owed(self):
        for name in self.due:
            record = find_hand(self.ledger, name)
            assert "overlap" not in record.concerns

    @invariant()
    def each_close_starts_where_the_last_ended(self):
        for signed in past_closes(self.ledger):
            for figures in signed.close.figures:
                assert sum(map(cents, figures.played.values())) == sum(map(cents, figures.adjusted.values())) == 0
            assert not any(balance.unexplained for balance in signed.close.balances)

    @invariant()
    def the_totals_are_the_corrected_figures_and_the_ledger_verifies(self):
        totals = shift_report(self.ledger, since=EVER[0], until=EVER[1]).totals
        assert sum(total.hands for total in totals) == len(self.raked)
        assert sum(total.deducted for total in totals) == sum(self.raked.values())
        assert verify_ledger(self.ledger).faults == ()


TestBooks = Books.TestCase
TestBooks.settings = settings(
    max_examples=25, stateful_step_count=40, phases=[Phase.generate]
)  # shrinking takes minutes
