"""A room with three shifts and a drop, and a day in it that can be worked out on paper. It goes with `clock`."""

from dataclasses import replace
from datetime import time, timedelta
from pathlib import Path

from runtwice.books.debts import DebtState
from runtwice.books.payloads import AgreementChange
from runtwice.books.proposal import what_if_awarded
from runtwice.books.settings import Settings, Shift
from runtwice.features.close.actions import close_shift, draw_up_close, shifts_to_close
from runtwice.features.close.journal import each_posted
from runtwice.features.corrections.actions import post_correction, void_hand
from runtwice.features.debts.actions import settle_debt
from runtwice.features.disputes.actions import hold_at_the_table, release_held
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.recording import approve_hand, record_hand, reopen_agreement, store_agreement
from runtwice.features.staff.settings import save_settings
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store import chain
from runtwice.ledger.store.receiving import receive
from tests.support.commands import answers
from tests.support.hands import declared, uncounted
from tests.support.people import FLOOR, floor_of

HOURS = Settings(time_zone="UTC", shifts=(Shift("Day", time(6)), Shift("Swing", time(14)), Shift("Grave", time(22))))
INCOMING = replace(FLOOR, name="Supervisor 2")
RULES = {"rake": {"percent": 10, "cap": 5}, "jackpot": {"steps": [{"from": 20, "amount": 1}]}, "run_fee": 2}


def drop(rake=5, jackpot=1, run_fee=2, time=0):
    kinds = {"rake": rake, "jackpot": jackpot, "run-fee": run_fee, "time": time}
    return [{"kind": kind, "amount": amount} for kind, amount in kinds.items() if amount]


def chopped(name, each=100, **keys):
    """Seats 1 and 2 win a board each. By default that is $96, of $200 less the rule's drop of $8."""
    usual = {"id": name, "rules": RULES, "deductions": drop(), "currency": "$", "table": "Table 1", "dealer": "Ana"}
    return declared(each, each, winners=[[[1]], [[2]]], **usual | keys)


def all_to_seat_1(ledger, name, by=None):
    record = find_hand(ledger, name)
    return post_correction(
        ledger, by or floor_of(ledger), what_if_awarded(record, {1: sum(record.paid.won.values())}), "On camera."
    )


def pay(ledger, name, how, dollars=None, by=None):
    return settle_debt(
        ledger, by or floor_of(ledger), find_hand(ledger, name), 1, how, "Agreed.", amount=dollars and dollars * 100
    )


def void(ledger, name, by=FLOOR, second=INCOMING):
    return void_hand(ledger, by, second, find_hand(ledger, name), "In error.")


def close(ledger, by=None, incoming=INCOMING):
    """The likelier shift."""
    return close_shift(
        ledger, by or floor_of(ledger), incoming, draw_up_close(ledger, shifts_to_close(ledger)[0])
    ).close


def postings(db, *period):
    """What `runtwice journal` prints: the day, the account, the seat and the amount."""
    lines = answers("journal", "--db", getattr(db, "location", db), *period)
    return [(each["day"], each["account"], each["seat"], each["amount"]) for each in lines]


def work_a_day(ledger, clock):
    """The day shift is closed. The swing shift has had one of each trouble, and ended ten minutes ago."""

    def play(hand, minutes=15):
        clock.shift(timedelta(minutes=minutes))
        return record_hand(ledger, hand)

    save_settings(ledger, floor_of(ledger), HOURS)
    for name in ("old", "owing", "kept"):
        play(chopped(name))
    all_to_seat_1(ledger, "owing")
    hold_at_the_table(ledger, floor_of(ledger), "kept", "Short-paid.", amount=50_00)

    with open_ledger(Path(ledger.location).with_name("out-of-touch.db")) as table:
        clock.move_to("2026-06-01T13:55Z")
        record_hand(table, chopped("late", table="Table 2"))
        clock.move_to("2026-06-01T14:00Z")
        close(ledger)
        with table.reading() as theirs, ledger.writing() as ours:
            receive(ours, chain.bodies(theirs))

    play(chopped("plain", 150, deductions=drop(time=6)))
    play(chopped("twice", 150, deductions=drop(time=6)), minutes=2)
    void(ledger, "twice")
    play(uncounted(id="uncounted", deductions=drop(4, 0, 0), dealer="Ben"))
    play(chopped("over", deductions=drop(rake=9), dealer="Ben"))
    clock.shift(timedelta(minutes=15))
    play(approve_hand(ledger, chopped("override"), INCOMING, "No clear yes.", first_board=True), minutes=0)
    play(chopped("incident", incidents=[{"kind": "missed-burn"}], dealer="Ben"))
    clock.shift(timedelta(minutes=15))
    store_agreement(ledger, chopped("changed"))
    reopen_agreement(ledger, chopped("changed"), AgreementChange.SIGNED, FLOOR, "Misheard.")
    play(chopped("changed"))

    all_to_seat_1(ledger, "changed")
    void(ledger, "old")
    for how, dollars in ((DebtState.COLLECTED, 40), (DebtState.PAID_BY_HOUSE, 30), (DebtState.WRITTEN_OFF, 10)):
        pay(ledger, "owing", how, dollars)
    release_held(ledger, floor_of(ledger), "kept", {2: 20_00})
    hold_at_the_table(ledger, floor_of(ledger), "incident", "The burn was missed.")
    clock.move_to("2026-06-01T22:05Z")
    release_held(ledger, floor_of(ledger), "kept")
    clock.move_to("2026-06-01T22:10Z")


def posted(ledger):
    with each_posted(ledger) as found:
        return list(found)
