"""A small ledger whose reports can be worked out on paper. Every hand is on the flop, in dollars."""

from dataclasses import replace
from datetime import time

from runtwice.books.proposal import what_if, what_if_awarded
from runtwice.books.settings import Settings
from runtwice.books.staff import Role, Signer
from runtwice.core.hand import FloorRuling, Run
from runtwice.features.corrections.actions import post_correction, void_hand
from runtwice.features.hands.recording import park_hand, record_hand
from runtwice.features.staff.settings import save_settings
from tests.support.hands import declared
from tests.support.people import FLOOR

MANAGER = Signer("Manager 1", Role.MANAGER, None)
ONE, TWO, THREE = [[1], [2], [3]], [[2], [3], [1]], [[3], [2], [1]]


def seat(number, put_in, name="", **keys):
    return {"seat": number, "put_in": put_in, "name": name, "all_in": not keys} | keys


def played(name, when, table, seats, *winners, **keys):
    live = {each["seat"] for each in seats if not each.get("folded")}
    orders = [[tied for tied in order if set(tied) <= live] for order in winners]
    blinds = [5, 10] if table.endswith("10") else [1, 2]
    usual = {"id": name, "played_at": f"2026-06-{when}:00Z", "table": table, "blinds": blinds, "currency": "$"}
    return declared(seats=seats, winners=orders, **usual | keys)


def fill(ledger):
    save_settings(ledger, MANAGER, Settings(time_zone="UTC", day_starts=time(6)))

    def record(*hand, **keys):
        return record_hand(ledger, played(*hand, **keys))

    def correct(entered, **changes):
        post_correction(ledger, FLOOR, what_if(entered, replace(entered.hand, **changes)), "Seen on camera.")

    named = [seat(1, 100, "Player A"), seat(2, 100, "Player B"), seat(3, 30, "Player C", folded=True, dead=2)]
    record("split", "01T20", "Table 2", named, ONE, TWO)
    record("scooped", "01T21", "Table 2", named, ONE, ONE)
    record("once", "01T22", "Table 2", named, TWO)
    correct(record("corrected", "01T23", "Table 2", named, ONE, ONE), runs=(Run(high=((2,),)), Run(high=((1,),))))
    void_hand(ledger, FLOOR, MANAGER, record("void", "02T00", "Table 2", named, ONE, TWO), "Entered twice.")
    correct(record("first-board", "02T01", "Table 2", named, ONE, TWO), floor=FloorRuling(FLOOR.name, "", True))
    by_amounts = what_if_awarded(record("awarded", "02T02", "Table 2", named, ONE, TWO), {1: 200_00, 2: 32_00})
    post_correction(ledger, FLOOR, by_amounts, "The floor named the amounts.")
    park_hand(ledger, played("parked", "02T03", "Table 2", named, ONE, TWO))

    # The next day the same two change seats and table, and only one of them is all-in.
    moved = [seat(1, 50, "player  b"), seat(2, 50, "PLAYER A", all_in=False)]
    record("middle", "02T20", "Table 10", moved, ONE, TWO, TWO, middle=[{"amount": 80}])

    # No names. The folded 60 is 40 in the main pot and 20 in the side pot.
    unnamed = [seat(1, 40), seat(2, 100), seat(3, 100), seat(4, 60, folded=True)]
    record("side-pot", "02T21", "Table 10", unnamed, ONE, THREE)
    record("tied", "03T05", "table 10", unnamed[1:3], [[2, 3]], [[2, 3]])
    record("next-shift", "03T06", "Table 10", unnamed[1:3], TWO, THREE)
    record("bomb-pot", "03T07", "Table 10", unnamed[1:3], TWO, THREE, double_board=True, street=None, agreement=None)
