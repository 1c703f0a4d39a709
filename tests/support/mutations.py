"""Entries of every kind about a hand, and each of them with one field wrong."""

import io
import json
from contextlib import redirect_stdout
from dataclasses import replace

from runtwice.books.debts import DebtState
from runtwice.books.disputes import Complaint
from runtwice.books.journal import journal_entry
from runtwice.books.payloads import DisputeStage
from runtwice.books.proposal import what_if_awarded
from runtwice.books.record import record_of
from runtwice.books.staff import ApprovalProof
from runtwice.features.corrections.actions import count_hand, mark_reviewed, post_correction, put_right, void_hand
from runtwice.features.debts.actions import name_player, settle_debt
from runtwice.features.disputes.actions import advance_dispute, open_dispute, release_held
from runtwice.features.exports.accounting_csv import write_csv
from runtwice.features.exports.anonymous import Pseudonyms
from runtwice.features.exports.histories import write_ohh, write_phh
from runtwice.features.exports.json_lines import Scope, write_json
from runtwice.features.hands import page, recording
from runtwice.features.hands.sheets import hand_sheet
from runtwice.features.hands.terminal import print_record
from runtwice.ledger.store.index import derived_rows
from runtwice.ui.felt.model import FeltMarks, felt_of
from tests.support.hands import bomb_pot, two_pots, uncounted
from tests.support.records import ROOM

GONE = object()
WRONG = {
    bool: [True, False, None],
    int: [0, -1, 1, 2, 3, 9, 100, 10**20, "1", None],
    str: [
        *("", "x", "a\0b", "\x1b[2J", "x" * 200_000, "0" * 64, 7, None),
        *("0.00", "1.00", "-1.00", "999999999999999.00", "1/3", "As", "As As Kd Kd 2c 2c 2c"),
        *("9999-12-31T23:59:59-12:00", "0001-01-01T00:00:00+14:00", "1970-01-01T00:00:01+00:00"),
        *("settled", "void", "low", "tie", "halves", "omaha", "river", "refused", "pin", "stated", "held"),
    ],
    list: [[], [[]], [9], None],
    dict: [{}, {"9": "1.00"}, None],
    type(None): ["x", 1],
}


def mutations(value, path=()):
    """Each is the path of a field, and the whole with that field wrong, doubled or gone."""
    doubled = [value + value[-1:], value[:-1], value[::-1]] if isinstance(value, list) else []
    for wrong in [*WRONG[type(value)], *doubled, GONE] if path else ():
        if wrong != value or type(wrong) is not type(value):
            yield path, wrong
    if isinstance(value, dict | list) and path != ("payload", "rules", "book"):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from mutations(value[key], (*path, key))


def mutated(body, path, wrong):
    whole = part = json.loads(body)
    for key in path[:-1]:
        part = part[key]
    if wrong is GONE:
        del part[path[-1]]
    else:
        part[path[-1]] = wrong
    return json.dumps(whole).encode()


def enter_every_kind(ledger, by, second):
    recording.call_floor(ledger, two_pots(id="argued", check_down=True), "Table talk.")
    hand = recording.approve_hand(ledger, two_pots(id="argued", check_down=True), by, "Only talk.")
    recording.record_hand(ledger, hand)
    mark_reviewed(ledger, second, "argued")
    open_dispute(ledger, by, "argued", Complaint("Short.", 60_00, seat=2))
    record = advance_dispute(ledger, by, "argued", DisputeStage.HELD, pot=2)
    record = post_correction(ledger, by, what_if_awarded(record, {2: 260_00}), "A dead hand.")
    settle_debt(ledger, by, record, 1, DebtState.PAID_BY_HOUSE, amount=10_00)
    name_player(ledger, by, "argued", 2, "Player B")
    void_hand(ledger, by, second, release_held(ledger, by, "argued"), "A misdeal.")

    recording.store_agreement(ledger, uncounted(id="live"))
    record = recording.record_hand(ledger, uncounted(id="live"))
    put_right(ledger, replace(record.hand, runs=record.hand.runs[::-1]), "Dealer 0417")
    count_hand(ledger, "live", [201_00])
    recording.record_hand(ledger, bomb_pot(id="bomb"))
    recording.park_hand(ledger, two_pots(id="parked", runs=["2s 4d", "Qh"], incidents=[{"kind": "stub-dropped"}]))


def show_everywhere(earlier, entry):
    """All that reads a hand but for drawing it, which a test of its own does."""
    if (record := record_of([*earlier, entry])) is None:
        return
    derived_rows(record)
    journal_entry(entry, record_of(earlier), record)
    for each in (record, Pseudonyms().record(record)):
        write_json(io.BytesIO(), [each], ROOM, Scope.PARTIAL, ())
    write_csv(io.BytesIO(), [record], ROOM.settings)
    for write in (write_ohh, write_phh):
        write(io.BytesIO(), [record], ROOM)
    hand, result = record.hand, record.current.result
    felt_of(hand, result, 10, FeltMarks(slots=(), cards={}, names={}))
    page.verdict(hand, result, ApprovalProof.PIN), page.incidents(hand), page.showdowns(hand, result)
    for section in (page.payouts, page.consent_and_rules, page.divisions):
        list(section(hand, result))
    with redirect_stdout(io.StringIO()):
        print_record(record, ROOM.settings)
    hand_sheet(record, ROOM)
