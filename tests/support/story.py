"""A hand's entries, written one after another with no ledger behind them. Amounts are in dollars."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from runtwice.books import payloads
from runtwice.books.debts import HOUSE, DebtState, StoredDebt, write_amounts
from runtwice.books.entry import GENESIS, Entry, seal, unseal
from runtwice.books.payloads import DisputeStage
from runtwice.books.postings import balances
from runtwice.books.proposal import what_if_awarded
from runtwice.books.record import HandRecord, hand_fields
from runtwice.books.staff import ApprovalProof
from runtwice.core.money import decimal
from runtwice.core.settlement import check, settle
from runtwice.formats.stored.result import StoredResult
from tests.support.hands import declared

PLAYED_AT = datetime(2026, 6, 1, 21, 30, tzinfo=UTC)
PIN = ApprovalProof.PIN


def chop(each=100, **keys):
    """Seats 1 and 2 put in the same, and win a board each."""
    return declared(each, each, winners=[[[1]], [[2]]], **keys)


def in_cents(amounts):
    return {seat: dollars * 100 for seat, dollars in amounts.items()}


def entry(payload, by="", *, station="T1", sequence=1, **envelope):
    """As it would read back from a ledger."""
    usual = {"id": f"{station}-{sequence}", "hand_id": None, "number": None, "revision": sequence, "supersedes": None}
    usual |= {"time": PLAYED_AT + timedelta(minutes=sequence), "kind": payload.kind, "version": payload.version}
    place = {"station": station, "sequence": sequence, "previous": GENESIS}
    return unseal(seal(Entry(**place, **usual | envelope, actor=by, payload=payload)))


def _party(seat):
    return {None: "the pot", HOUSE: "the house"}.get(seat, f"seat {seat}")


def debt_in_words(debt):
    return f"{_party(debt.debtor)} owes {_party(debt.creditor)} {debt.outstanding / 100:g}"


class Story:
    """Each step adds an entry and returns the story. Sue signs, unless `by` names somebody else."""

    def __init__(self, hand=None):
        self.hand, self.entries = replace(hand or chop(), id="h1", played_at=PLAYED_AT), []

    def add(self, payload, by="Sue", **envelope):
        revision = max((each.revision for each in self.entries), default=0) + 1
        usual = {"hand_id": "h1", "number": "T1-1", "sequence": len(self.entries) + 1, "revision": revision}
        self.entries.append(entry(payload, by, **usual | envelope))
        return self

    def state(self, kind, hand=None, by="Dee", approval=None, **fields):
        """An entry that states the hand unpaid."""
        hand = replace(hand or self.hand, id="h1", played_at=PLAYED_AT)
        return self.add(kind(**hand_fields(hand, approval), result=StoredResult.of(check(hand)), **fields), by)

    def settle(self, hand=None, by="Dee", approval=None, station="T1", **fields):
        hand = replace(hand or self.hand, id="h1", played_at=PLAYED_AT)
        paid = payloads.Settled(**hand_fields(hand, approval), result=StoredResult.of(settle(hand)), **fields)
        return self.add(paid, by, station=station)

    def award(self, amounts, by="Sue", **fields):
        return self.correct(what_if_awarded(self.record, in_cents(amounts)), by, **fields)

    def correct(self, proposal, by="Sue", **fields):
        usual = {
            "result": StoredResult.of(proposal.result),
            "pushed": write_amounts(proposal.pushed),
            "debts": tuple(map(StoredDebt.of, proposal.debts)),
            "held_for": {self.dispute.id: write_amounts(proposal.held_for)} if proposal.held_for else None,
        }
        return self._reverse(payloads.Correction, proposal.hand, by, usual | fields)

    def void(self, by="Sue", second="Sam", **fields):
        return self._reverse(payloads.Void, self.record.hand, by, {"second": second} | fields)

    def _reverse(self, kind, hand, by, fields):
        old = self.record.current
        usual = {"reason": "On camera.", "signed": PIN, "reverses": write_amounts(old.payload.result.pushes)}
        return self.add(kind(**hand_fields(hand) | usual | fields), by, supersedes=old.entry.id)

    def mark(self, state, dollars=None, by="Sue", debt=1, **envelope):
        amount = dollars and decimal(dollars * 100)
        marked = payloads.DebtMarked(self.record.current.entry.id, debt, DebtState(state), "", amount)
        return self.add(marked, by, **envelope)

    def complain(self, by="Sue", **fields):
        usual = dict.fromkeys(("staff", "witnesses", "attempts", "patron_digest"), "")
        usual |= {"summary": "Short-paid.", "amount": "50.00", "occurred_at": PLAYED_AT.isoformat(), "seat": None}
        return self.add(payloads.DisputeOpened("open", **usual | {"over_threshold": False} | fields), by)

    def hold(self, in_all, **source):
        """It opens a dispute if there is none."""
        if not self.record.disputes:
            self.complain()
        held = decimal(in_all * 100)
        return self.add(payloads.DisputeAdvanced(self.dispute.id, DisputeStage.HELD, "", "", held, **source))

    def step(self, stage, by="Sue", keeps_held=False, **envelope):
        step = payloads.DisputeAdvanced(self.dispute.id, DisputeStage(stage), "", "", keeps_held=keeps_held)
        return self.add(step, by, **envelope)

    def release(self, to, **envelope):
        return self.add(payloads.Released(self.dispute.id, write_amounts(in_cents(to))), **envelope)

    @property
    def record(self):
        return HandRecord(self.entries)

    @property
    def dispute(self):
        return self.record.disputes[-1]

    @property
    def debts(self):
        return [debt_in_words(debt) for debt in self.record.debts if debt.outstanding]

    @property
    def held(self):
        """For whom the held chips are."""
        found = {}
        for chips in self.record.custody.held:
            found[_party(chips.seat)] = found.get(_party(chips.seat), 0) + chips.amount / 100
        return found

    @property
    def books(self):
        """Each account that is not at nought, such as `{"pot": -200, "seat 1": 200}`."""
        found = balances(self.record).items()
        return {f"{account} {seat or ''}".strip(): cents / 100 for (account, seat), cents in found if cents}


def paid(hand=None):
    return Story(hand).settle()
