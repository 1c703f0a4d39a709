"""What must hold after every step. Each compares what the ledgers hold now with what they held before it."""

from collections import Counter

from runtwice.books import payloads
from runtwice.books.entry import base_of, envelope_of
from runtwice.books.record import Concern, pushes
from runtwice.books.staff import ApprovalProof
from runtwice.features.backups.verifying import verify_ledger
from runtwice.features.exports.actions import Format, export
from runtwice.features.staff.actions import list_staff
from runtwice.ledger.store.heads import station_of
from tests.simulation.contents import read


def no_hand_is_lost(room, computer):
    """Only a restore takes anything out of a ledger. It keeps all of that in a file, and says how many hands."""
    now, replaced = computer.now, [contents for _restored, contents in computer.restores]
    if gone := computer.before.digests - now.digests:
        assert replaced and gone <= replaced[-1].digests, f"{len(gone)} entries are gone."
        left, reported = replaced[-1].hands.keys() - now.hands.keys(), computer.restores[-1][0].hands_left
        assert reported >= len(left), f"A restore left {sorted(left)} behind, and reported {reported}."
    for hand_id in computer.acknowledged:
        assert any(is_paid(hand_id, each) for each in (now, *replaced)), f"{hand_id} was acknowledged, and is lost."
    standing = {hand_id: record.status for hand_id, record in now.hands.items()}
    assert now.listed == standing, "Searches and totals do not see the hands as the entries have them."


def is_paid(hand_id, contents):
    """It may have been voided since."""
    return hand_id in contents.listed and bool(contents.hands[hand_id].payments)


def no_hand_is_doubled(room, computer):
    """Each hand that is dealt has an id of its own. A second listing would go by `ID@NUMBER`."""
    dealt = Counter(
        hand_id.partition("@")[0]
        for hand_id, record in computer.now.hands.items()
        if record.counts and not any(entry.digest in room.mutated for entry in record.entries)
    )
    for hand_id, times in dealt.items():
        assert times == 1, f"{hand_id} counts {times} times."


def no_payout_changes_unsigned(room, computer):
    """But for its count, or for a dealer's slip that is flagged. A restore is not a change: it is checked above."""
    if computer.before.rows.keys() - computer.now.rows.keys():
        return
    for hand_id, was in computer.before.hands.items():
        record = computer.now.hands[hand_id]
        if was.payments and payouts(record) != payouts(was):
            assert _may_change(room, was, record), f"{hand_id} paid {payouts(was)}, and now pays {payouts(record)}."


def payouts(record):
    """Chips for a hand that is counted, shares for one that is not, and None for a void."""
    return pushes(record.paid) if record.paid else record.decided and record.decided.pots


def _may_change(room, was, record):
    def is_signed(statement):
        by_pin = getattr(statement.payload, "signed", None) is ApprovalProof.PIN
        return by_pin and statement.entry.actor in room.supervisors

    known = {each.entry.id for each in was.lineage(was.current)}
    since = [each for each in record.lineage(record.current) if each.entry.id not in known]
    if any(map(is_signed, since)):
        return True
    if was.current.entry.id not in (each.entry.id for each in record.lineage(record.current)):
        # Two places each changed it while they were apart. One counts until a supervisor chooses.
        return Concern.CONFLICT in record.concerns
    is_flagged = Concern.FLAGGED in record.concerns or since[-1].entry not in record.unseen
    return all(
        isinstance(each.payload, payloads.Counted) or (getattr(each.payload, "by_dealer", False) and is_flagged)
        for each in since
    )


def nothing_is_set_aside_without_cause(room, computer):
    for aside in computer.now.payloads(payloads.SetAside):
        row = computer.now.rows.get(aside.digest)
        if row and aside.digest not in computer.before.rows and aside.digest not in room.mutated:
            entry = read(row.body)
            assert _has_cause(room, entry, aside), f"A {entry.kind} entry of {entry.hand_id} was set aside: {aside.why}"


def _has_cause(room, entry, aside):
    """The room takes the copies of a table for one, in what they heard and paid. Nothing builds on a fork left out."""
    podium = room.podium.now
    is_copied = len(room.tables) > 2 or any(each.restores for each in room.computers)
    refused = (envelope_of(row.body) for digest, row in podium.rows.items() if digest not in podium.accepted)
    left_out = (envelope_of(row.body) for row in podium.inbox.values() if row.held == "left-out")
    follows = any(each.hand_id == entry.hand_id and each.id != entry.id for each in (*refused, *left_out))
    by_a_copy = is_copied and any(words in aside.why for words in ("not on the staff", "paid this hand already"))
    return entry.hand_id in room.mutated.values() or follows or by_a_copy


def in_step_is_true(room):
    """Each side has all that it should. Once the room has checked what was sent, it has also accepted it."""
    if room.said_in_step is None:
        return
    table, synced = room.said_in_step
    here, there = table.now, room.podium.now
    office = {each for computer in room.computers for each in computer.offices}  # a restore disowns the later ones
    own = [digest for digest, row in here.rows.items() if base_of(station_of(row.station)) not in office]
    assert there.digests >= set(own), f"{table.name} is said to be in step, but the room lacks entries of it."
    waiting = [there.inbox[digest] for digest in own if digest not in there.rows]
    assert all(row.held == "left-out" or (synced.unchecked and not row.held) for row in waiting), (
        f"{table.name} is said to be in step, but entries of it wait in the room."
    )
    signed_for = {each.about for each in there.payloads(payloads.Resolution)}
    refused = {digest for digest in own if digest in there.rows and digest not in there.accepted}
    assert refused <= signed_for, f"{table.name} is said to be in step, but the room has set entries of it aside."
    for hand_id, record in here.hands.items():
        if all(entry.digest in there.accepted for entry in record.entries) and not waiting:
            theirs = there.hands[there.rows[record.entries[0].digest].hand_id]
            assert [each.digest for each in theirs.entries] == [each.digest for each in record.entries], (
                f"{table.name} is said to be in step, but lacks entries of {hand_id}."
            )
    if not there.inbox:  # asking the room would take it in
        assert list_staff(table.ledger) == list_staff(room.podium.ledger), f"{table.name} has other staff."


def verifies_and_exports(room, computer):
    """Nothing here damages a file, so every ledger must verify."""
    found = verify_ledger(computer.ledger)
    assert found.ok, f"It does not verify: {found.faults[0].message}"
    for kind in (Format.JSON, room.pick([Format.CSV, Format.CSV, Format.PHH, Format.OHH])):
        exported = export(computer.ledger, kind, room.folder / "export")
        assert exported.hands + len(exported.left_out) == found.hands, f"The {kind} export lacks hands."


def every_hand_has_reached_the_room(room):
    """At the end, when all is mended. Only a hand that a restore reported leaving behind may be missing."""
    for computer in room.computers:
        for hand_id in computer.acknowledged:
            if is_paid(hand_id, computer.now):
                assert is_paid(hand_id, room.podium.now), f"{hand_id} of {computer.name} never reached the room."


OF_EACH_LEDGER = no_hand_is_lost, no_hand_is_doubled, no_payout_changes_unsigned, nothing_is_set_aside_without_cause
