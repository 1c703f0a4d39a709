"""Any run of recordings, disputes, corrections and voids, against a model that only counts chips."""

import shutil
import tempfile
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import Bundle, RuleBasedStateMachine, invariant, rule

from runtwice.books.debts import DebtState
from runtwice.books.disputes import NEXT_STAGES, Complaint, Patron
from runtwice.books.proposal import what_if, what_if_awarded, what_if_pushed
from runtwice.books.statement import pushes
from runtwice.core.hand import Deduction
from runtwice.core.money import divide
from runtwice.core.problems import RunTwiceError
from runtwice.ledger.opening import open_ledger
from runtwice.services.corrections import post_correction, settle_debt, void_hand
from runtwice.services.disputes import advance_dispute, open_dispute
from runtwice.services.hands import find_hand
from runtwice.services.recording import record_hand
from runtwice.services.shift import shift_report
from runtwice.services.verification import verify_ledger
from tests.support.hands import awkward_hands
from tests.support.people import FLOOR

EVER = datetime(2000, 1, 1, tzinfo=UTC), datetime(3000, 1, 1, tzinfo=UTC)
chances = st.randoms(use_true_random=True)


def shared_out(total, hand, chance):
    seats = chance.sample([seat.seat for seat in hand.seats], 2)
    return dict(zip(seats, divide(total, 2, chance.randint(1, 5000)), strict=True))


class Books(RuleBasedStateMachine):
    hands = Bundle("hands")

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.ledger = open_ledger(self.folder / "ledger.db")
        self.due = {}  # by hand: what each seat should have been pushed
        self.pushed = {}  # by hand: what it was
        self.collected = {}  # by hand: chips that changed hands afterwards
        self.raked = {}

    def teardown(self):
        self.ledger.close()
        shutil.rmtree(self.folder)

    @rule(target=hands, hand=awkward_hands())
    def record(self, hand):
        record = record_hand(self.ledger, hand)
        self.due[record.id] = self.pushed[record.id] = pushes(record.paid)
        self.collected[record.id] = Counter()
        self.raked[record.id] = hand.deductions[0].amount
        return record.id

    @rule(name=hands, chance=chances)
    def dispute(self, name, chance):
        disputes = find_hand(self.ledger, name).disputes
        if disputes and (stages := NEXT_STAGES[disputes[-1].stage]):
            with suppress(RunTwiceError):  # the rake may have left nothing to hold
                advance_dispute(self.ledger, FLOOR, name, chance.choice(stages), "So ruled")
        else:
            open_dispute(self.ledger, FLOOR, name, Complaint("Short-paid"), Patron("Patron A"))

    @rule(name=hands, chance=chances, how=st.sampled_from(["cards", "rake", "award", "pushed"]))
    def correct(self, name, chance, how):
        record = find_hand(self.ledger, name)
        if name not in self.due:
            return
        hand, pushed = record.hand, self.pushed[name]
        if how == "award":
            proposal = what_if_awarded(record, shared_out(sum(record.paid.won.values()), hand, chance))
        elif how == "pushed":
            pushed = shared_out(sum(pushed.values()), hand, chance)
            proposal = what_if_pushed(record, pushed)
        elif how == "rake":
            proposal = what_if(record, replace(hand, deductions=(Deduction(self.raked[name] // 2),)))
        else:
            proposal = what_if(record, replace(hand, runs=hand.runs[::-1], button=chance.randint(1, 10)))
        try:
            post_correction(self.ledger, FLOOR, proposal, "Put right")
        except RunTwiceError as error:
            assert error.code == "no-change"
        self.due[name], self.pushed[name] = proposal.after, pushed
        self.raked[name] = proposal.hand.deductions[0].amount

    @rule(name=hands)
    def collect(self, name):
        record = find_hand(self.ledger, name)
        for number, debt in enumerate(record.debts, 1):
            if debt.state is DebtState.OUTSTANDING:
                settle_debt(self.ledger, FLOOR, record, number, DebtState.COLLECTED)
                self.collected[name].update({debt.debtor: -debt.amount, debt.creditor: debt.amount})
                return

    @rule(name=hands, really=st.integers(0, 2))
    def void(self, name, really):
        if name in self.due and really == 2:
            void_hand(self.ledger, FLOOR, replace(FLOOR, name="Manager 1"), find_hand(self.ledger, name), "In error")
            del self.due[name], self.raked[name]

    @invariant()
    def paying_the_outstanding_debts_would_leave_every_seat_with_its_due(self):
        for name, due in self.due.items():
            holds = Counter(self.pushed[name])
            holds.update(self.collected[name])
            for debt in find_hand(self.ledger, name).debts:
                if debt.state is DebtState.OUTSTANDING:
                    holds.update({debt.debtor: -debt.amount, debt.creditor: debt.amount})
            assert {seat: holds[seat] for seat in due} == due

    @invariant()
    def the_totals_are_the_corrected_figures_and_the_ledger_verifies(self):
        totals = shift_report(self.ledger, since=EVER[0], until=EVER[1]).totals
        assert sum(total.hands for total in totals) == len(self.due)
        assert sum(total.deducted for total in totals) == sum(self.raked.values())
        assert verify_ledger(self.ledger).faults == ()


TestBooks = Books.TestCase
TestBooks.settings = settings(max_examples=20, stateful_step_count=25)
