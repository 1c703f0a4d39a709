"""Writes a ledger of the present schema, and what it should read as.

Run: python -m tests.features.room.released.make
"""

import json
import sqlite3  # noqa: TID251 - only this one dumps, and it reads a copy
import tempfile
from contextlib import closing
from dataclasses import replace
from datetime import time
from pathlib import Path

from runtwice.books.debts import DebtState
from runtwice.books.disputes import Complaint, Patron
from runtwice.books.payloads import DisputeStage
from runtwice.books.settings import Settings, Shift
from runtwice.books.staff import Role
from runtwice.features.close.actions import close_shift, draw_up_close, shifts_to_close
from runtwice.features.corrections.actions import count_hand, void_hand
from runtwice.features.debts.actions import name_player, settle_debt
from runtwice.features.disputes.actions import advance_dispute, hold_at_the_table, open_dispute, release_held
from runtwice.features.hands import recording
from runtwice.features.hands.lookup import each_record
from runtwice.features.hands.record_json import write_record
from runtwice.features.rules.actions import save_rules
from runtwice.features.staff.actions import add_person
from runtwice.features.staff.settings import room_settings, save_settings
from runtwice.formats.input.rule_file import find_rules
from runtwice.ledger.backup.copies import keep_copy
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store.schema import REVISION
from tests.support.hands import two_pots, uncounted
from tests.support.people import take_on_staff
from tests.support.room import award, heads_of, play

KEPT = ("id", "number", "status", "concerns", "seats", "debts")


def fill(ledger):
    staff = take_on_staff(ledger)
    floor = staff.supervisor
    save_settings(ledger, staff.manager, Settings(room="The Annex", time_zone="America/Los_Angeles"))
    save_rules(ledger, staff.manager, find_rules({"extends": "wsop-2026", "name": "annex"}))
    recording.park_hand(ledger, two_pots(id="parked"), "A card was exposed.")
    recording.record_hand(ledger, recording.approve_hand(ledger, two_pots(id="disputed"), floor, "Agreed."))
    record = open_dispute(ledger, floor, "disputed", Complaint("Misread.", 60_00), Patron("Player A"))
    advance_dispute(ledger, staff.other_supervisor, "disputed", DisputeStage.RULED, "Upheld.")
    settle_debt(ledger, floor, award(ledger, "disputed", 2, floor), 1, DebtState.COLLECTED)
    void_hand(ledger, floor, staff.dealer, play(ledger, "void"), "Entered twice.")
    recording.store_agreement(ledger, uncounted(id="agreed"))
    recording.record_hand(ledger, uncounted(id="uncounted"))
    recording.store_agreement(ledger, uncounted(id="counted"))
    recording.record_hand(ledger, uncounted(id="counted"))
    count_hand(ledger, "counted", [1_125_00])
    _after_the_push(ledger, staff)
    return record.disputes[0].id


def _after_the_push(ledger, staff):
    floor = staff.supervisor
    add_person(ledger, staff.manager, "Auditor 1", Role.AUDITOR, "5557")
    shifts = Shift("Day", time(6)), Shift("Night", time(18))
    save_settings(ledger, staff.manager, replace(room_settings(ledger), shifts=shifts, second_over=1_000_00))
    play(ledger, "held", "owed")
    hold_at_the_table(ledger, floor, "held", "The camera will tell.")
    release_held(ledger, floor, "held", {1: 20_00})
    settle_debt(ledger, floor, award(ledger, "owed", 2, floor), 1, DebtState.COLLECTED, amount=10_00)
    name_player(ledger, floor, "owed", 2, "José O’Neil")
    close_shift(ledger, floor, staff.other_supervisor, draw_up_close(ledger, shifts_to_close(ledger)[0]))


def main():
    dump = Path(__file__).with_name(f"{REVISION}.sql")
    if dump.exists():
        raise SystemExit(f"{dump.name} is there already, and must stay as it was released.")
    with tempfile.TemporaryDirectory() as folder, open_ledger(f"{folder}/ledger.db") as ledger:
        expected = {"dispute": fill(ledger), "heads": heads_of(ledger)}
        records = list(map(write_record, each_record(ledger)))
        expected["hands"] = [{key: record.get(key) for key in KEPT} for record in records]
        with closing(sqlite3.connect(keep_copy(ledger, "dump"))) as connection:
            dump.write_text("\n".join([*connection.iterdump(), ""]), encoding="utf-8")
        expected["next_number"] = play(ledger, "new").number
    dump.with_suffix(".json").write_text(json.dumps(expected, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
