"""What must hold after every step. Each compares what the ledgers hold now with what they held before it."""

from collections import Counter

from runtwice.books import payloads
from runtwice.books.entry import base_of
from runtwice.books.record import Concern, pushes
from runtwice.books.staff import ApprovalProof
from runtwice.features.backups.verifying import verify_ledger
from runtwice.features.exports.actions import Format, export
from runtwice.features.room.health import Level
from runtwice.features.staff.actions import list_staff
from runtwice.ledger.store.heads import station_of
from tests.simulation.contents import contents_of, read


def no_hand_is_lost(room, computer):
    """Only a restore takes anything out of a ledger. It keeps all of that in a file, and says how many hands."""
    now, replaced = computer.now, [contents for _restored, contents in computer.restores]
    if gone := computer.before.digests - now.digests:
        assert replaced and gone <= replaced[-1].digests, f"{len(gone)} entries are gone."
        left, reported = replaced[-1].hands.keys() - now.hands.keys(), computer.restores[-1][0].hands_left
        assert reported >= len(left), f"A restore left {sorted(left)} behind, and reported {reported}."
    for hand_id in computer.acknowledged:
        is_kept = any(is_paid(hand_id, each) or _is_withdrawn(hand_id, each) for each in (now, *replaced))
        assert is_kept, f"{hand_id} was acknowledged, and is lost."
    standing = {hand_id: record.status for hand_id, record in now.hands.items()}
    listed = {hand_id: row.status for hand_id, row in now.listed.items()}
    assert listed == standing, "Searches and totals do not see the hands as the entries have them."


def is_paid(hand_id, contents):
    """It may have been voided since."""
    return hand_id in contents.listed and bool(contents.hands[hand_id].payments)


def _is_withdrawn(hand_id, contents):
    return any(each.hand_id == hand_id for each in contents.no_effect.values())


def only_a_supervisor_takes_an_effect_away(room, computer):
    """A table drops an entry only once the room has it with no effect, and somebody has signed for that."""
    there = room.podium.before if _was_restored(room.podium) else room.podium.now  # one step syncs and then restores
    signed_for = {each.about for each in there.payloads(payloads.Resolution)}
    for digest in () if _was_restored(computer) else computer.before.accepted.keys() & computer.now.no_effect.keys():
        assert digest in there.no_effect, "An entry has lost its effect, though the room gives it one."
        assert digest in signed_for or digest in there.inbox, "An entry has lost its effect with no signature."


def _was_restored(computer):
    return bool(computer.before.rows.keys() - computer.now.rows.keys())


def no_ruling_is_forged(room, computer):
    assert room.forged.isdisjoint(computer.now.rows), "An entry that a table passed off as a ruling was taken in."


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
    if _was_restored(computer):
        return
    for hand_id, was in computer.before.hands.items():
        if any(entry.digest in computer.now.no_effect for entry in was.entries):
            continue  # which is checked above too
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
    is_copied = len(room.tables) > 2 or any(each.restores for each in room.computers)
    follows = any(each.hand_id == entry.hand_id and each.id != entry.id for each in room.podium.now.no_effect.values())
    by_a_copy = is_copied and any(words in aside.why for words in ("not on the staff", "paid this hand already"))
    return entry.hand_id in room.mutated.values() or follows or by_a_copy or aside.digest in room.given_up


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
    if not synced.unchecked:
        _both_have_the_same_state(table, here, there)
    if not there.inbox:  # asking the room would take it in
        assert list_staff(table.ledger) == list_staff(room.podium.ledger), f"{table.name} has other staff."


def _both_have_the_same_state(table, here, there):
    """Each of the table's hands has the same entries on both sides, and so the same status and the same money."""

    def states(contents, wanted):
        return {
            hand_id.partition("@")[0]: ([each.digest for each in record.entries], tuple(contents.listed[hand_id])[1:])
            for hand_id, record in contents.hands.items()
            if wanted(record)
        }

    ours = states(here, lambda _record: True)
    theirs = states(there, lambda record: there.owners.get(base_of(record.entries[0].station)) == table.table)
    differing = {
        each: (ours.get(each), theirs.get(each)) for each in ours | theirs if ours.get(each) != theirs.get(each)
    }
    assert not differing, f"{table.name} is said to be in step, but it and the room differ: {differing}"


def ok_has_evidence(contents, health):
    """A monitor is told of all that waits in the inbox or for a supervisor."""
    raised = {alert.check: alert.level for alert in health.alerts}
    waiting = {row.held for row in contents.inbox.values()} - {"left-out"}
    assert None not in waiting or raised.get("inbox") is Level.CRITICAL, "Nothing is said of an old entry in the inbox."
    assert not waiting - {None} or "unsent" in raised, "Nothing is said of entries that wait."
    if any(record.call and not record.call.answer for record in contents.hands.values()):
        assert "floor calls" in raised, "Nothing is said of a call that waits."


def verifies_and_exports(room, computer):
    """Nothing here damages a file, so every ledger must verify."""
    found = verify_ledger(computer.ledger)
    is_stuck = computer is room.podium and any(not row.held for row in contents_of(computer.ledger).inbox.values())
    faults = [each for each in found.faults if each.code != "not-taken-in" or not room.disk_is_full]
    assert not faults, f"It does not verify: {faults[0].message}"
    assert not (is_stuck and found.ok), "It is called whole, though its inbox cannot be taken in."
    for kind in (Format.JSON, room.pick([Format.CSV, Format.CSV, Format.PHH, Format.OHH])):
        exported = export(computer.ledger, kind, room.folder / "export")
        assert exported.hands + len(exported.left_out) == found.hands, f"The {kind} export lacks hands."


def every_hand_has_reached_the_room(room):
    """At the end, when all is mended. Only a hand that a restore reported leaving behind may be missing."""
    for computer in room.computers:
        for hand_id in computer.acknowledged:
            if is_paid(hand_id, computer.now):
                assert is_paid(hand_id, room.podium.now), f"{hand_id} of {computer.name} never reached the room."


OF_EACH_LEDGER = (
    no_hand_is_lost,
    only_a_supervisor_takes_an_effect_away,
    no_ruling_is_forged,
    no_hand_is_doubled,
    no_payout_changes_unsigned,
    nothing_is_set_aside_without_cause,
)
