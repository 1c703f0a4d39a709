"""All that can happen in the room. Each step is done at one computer, through the product's own services."""

import json
import shutil
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from runtwice.books.debts import DebtState
from runtwice.books.disputes import Complaint, Patron
from runtwice.books.entry import GENESIS, digest_of
from runtwice.books.payloads import CallReply, DisputeStage
from runtwice.books.proposal import what_if, what_if_awarded, what_if_kept, what_if_paid_the_same
from runtwice.books.record import Concern, Status
from runtwice.books.staff import Role, Signer
from runtwice.core.problems import RunTwiceError
from runtwice.features.backups.actions import back_up
from runtwice.features.backups.restores import restore, restores_to_review, review_restore
from runtwice.features.close.actions import close_shift, draw_up_close, shifts_to_close
from runtwice.features.corrections.actions import count_hand, mark_reviewed, post_correction, put_right, void_hand
from runtwice.features.debts.actions import settle_debt
from runtwice.features.disputes.actions import advance_dispute, hold_at_the_table, open_dispute, release_held
from runtwice.features.exports.actions import Format, export, import_ledger
from runtwice.features.hands import recording
from runtwice.features.room import calls, podium
from runtwice.features.room.health import room_health
from runtwice.features.room.maintenance import beat
from runtwice.features.room.sync import _own_room, sync_table
from runtwice.features.staff import actions as staff
from runtwice.features.staff.actions import add_person, change_role, list_staff, remove_person
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store import stations
from runtwice.ledger.store.database import passing_over
from runtwice.ledger.sync.client import connect_to_room
from tests.simulation.contents import contents_of
from tests.simulation.invariants import ok_has_evidence
from tests.simulation.mishaps import at_some_call, would_write
from tests.simulation.premises import PIN
from tests.simulation.room import FORKS, TO_SIGN_FOR, NothingToDo
from tests.support import hands
from tests.support.mutations import mutated, mutations
from tests.support.room import copy_by_hand

MOST_TABLES = 4
TABLE, PODIUM, ANYWHERE = "table", "podium", "anywhere"

_HANDS = [
    *(hands.two_pots(), hands.bomb_pot(), hands.uncounted(), hands.uncounted_side_pot()),
    *(hands.declared(50, 50, winners=([[1]], [[2]])), hands.declared(20, 75, 75, winners=([[1], [2]], [[3]]))),
]
_CLOCK_ERRORS = [timedelta(hours=hours) for hours in (0, 0, 0, -1, 1, -30, 72, 24 * 3650)]
# What a service may answer when a screen is out of date, or a hand is not as the step supposed.
_STALE = "changed-meanwhile conflict void not-found not-allowed no-pin second-needed own-ruling"
_SHUT_OUT = "room-refused not-enrolled"  # since a clone was enrolled in its place, or it is a copy with no password


class Step(NamedTuple):
    do: Callable
    weight: float
    where: str
    refusals: list  # the error codes that it may end in. Any other is a finding
    can_be_killed: bool

    @property
    def name(self):
        return self.do.__name__.replace("_", " ")

    def may_end_in(self, room, error):
        return error.code in self.refusals or (error.code == "disk-full" and room.disk_is_full)


STEPS = []


def step(weight, where, refusals="", *, can_be_killed=True):
    def listed(do):
        STEPS.append(Step(do, weight, where, refusals.split(), can_be_killed))
        return do

    return listed


# Dealers.


def _new_hand(room):
    return replace(room.pick(_HANDS), id=room.new_name("hand"))


def _with_other_winners(hand):
    has_cards = any(run.cards for run in hand.runs)
    return replace(hand, runs=hand.runs[::-1] if has_cards else hand.runs[:1] * len(hand.runs))


def _record(here, hand):
    here.last_tried = hand
    stored = recording.record_hand(here.ledger, hand)
    here.acknowledged.append(stored.id)
    return stored


@step(12, TABLE)
def record(room, here):
    hand = _new_hand(room)
    if room.chance.random() < 0.3:
        recording.store_agreement(here.ledger, hand)
    stored = _record(here, hand)
    assert datetime.now(UTC).year > 1970 or Concern.FLAGGED in stored.concerns, "A dead clock was not flagged."


@step(1, PODIUM)
def record_at_the_podium(room, here):
    _record(here, _new_hand(room))


@step(2, TABLE, "id-taken")
def record_again(room, here):
    """As after a double tap, a kill or a restore."""
    _record(here, room.pick(filter(None, [here.last_tried])))


@step(3, TABLE)
def leave_unpaid(room, here):
    room.pick([recording.store_agreement, recording.call_floor, recording.park_hand])(here.ledger, _new_hand(room))


@step(4, TABLE, "id-taken not-payable")
def finish(room, here):
    hand = room.hand_at(here, lambda record: not record.payments and not _is_mutated(room, record)).hand
    _record(here, room.pick([hand, _with_other_winners(hand)]))


@step(3, ANYWHERE, f"{_STALE} not-uncounted")
def count(room, here):
    found = room.hand_at(here, lambda record: record.status is Status.UNCOUNTED)
    count_hand(here.ledger, found.id, [room.chance.randint(20, 400) * 100 for _ in found.hand.middle])


@step(3, TABLE, _STALE)
def put_a_slip_right(room, here):
    """A mutated hand may carry rules under which it is rightly refused."""
    hand = room.hand_at(here, lambda each: len(each.payments) == 1 and each.counts and not _is_mutated(room, each)).hand
    put_right(here.ledger, _with_other_winners(hand), "Dealer 1")


# Supervisors.


@step(7, ANYWHERE, f"{_STALE} no-change")
def correct(room, here):
    """It also finishes a hand that was never paid, and ends a conflict."""
    found = room.hand_at(here, lambda record: record.status is not Status.VOID)
    if len(found.rivals) > 1:
        proposal = what_if_kept(found, room.pick(found.rivals).entry.id)
    elif found.paid:
        proposal = what_if_awarded(found, {room.pick(found.hand.live).seat: sum(found.paid.won.values())})
    else:
        proposal = what_if(found, _with_other_winners(found.hand))
    post_correction(here.ledger, room.signer(here), proposal, "Seen on camera.")


@step(2, ANYWHERE, _STALE)
def void(room, here):
    found, by = room.hand_at(here), room.signer(here)
    void_hand(here.ledger, by, room.signer(here, Role.DEALER, other_than=by), found, "A misdeal.")


@step(1, ANYWHERE, _STALE)
def review(room, here):
    found = room.hand_at(here, lambda record: Concern.FLAGGED in record.concerns)
    mark_reviewed(here.ledger, room.signer(here), found.id)


@step(3, ANYWHERE, "not-allowed no-pin second-needed own-ruling")
def see_to_two_places(room, here):
    """Doing as the hand's page says must always end it."""
    found = room.hand_at(here, lambda record: record.moved_in_two_places and not record.is_in_conflict)
    if found.correction_missed_a_move:
        proposal = what_if_paid_the_same(found, found.hand)
        found = post_correction(here.ledger, room.signer(here), proposal, "A payment was missed.")
    if found.moved_in_two_places:
        assert not mark_reviewed(here.ledger, room.signer(here), found.id).moved_in_two_places


@step(3, ANYWHERE, f"{_STALE} bad-value")
def hold(room, here):
    found = room.hand_at(here, lambda record: record.hand.counted and record.status is not Status.VOID)
    amount = room.pick([None, 10_00])
    hold_at_the_table(here.ledger, room.signer(here), found.id, "Short-paid.", amount=amount)


@step(3, ANYWHERE, f"{_STALE} bad-value")
def release(room, here):
    found = room.hand_at(here, lambda record: record.held)
    dispute = room.pick(each for each in found.disputes if each.held)
    release_held(here.ledger, room.signer(here), found.id, dispute_id=dispute.id)


@step(2, ANYWHERE, f"{_STALE} wrong-stage")
def dispute(room, here):
    found, by = room.hand_at(here), room.signer(here)
    if going_on := [each for each in found.disputes if each.is_open]:
        advance_dispute(here.ledger, by, found.id, DisputeStage.RULED, "It stands.", dispute_id=going_on[0].id)
    else:
        open_dispute(here.ledger, by, found.id, Complaint("Misread."), Patron("Patron A"))


@step(3, ANYWHERE, f"{_STALE} bad-value")
def settle_a_debt(room, here):
    found = room.hand_at(here, lambda record: record.owed)
    number = room.pick(number for number, debt in enumerate(found.debts, 1) if debt.outstanding)
    how, amount = room.pick(list(DebtState)[1:]), room.pick([None, 1_00])
    settle_debt(here.ledger, room.signer(here), found, number, how, "Agreed.", amount=amount)


@step(2, PODIUM)
def close_a_shift(room, here):
    close, by = draw_up_close(here.ledger, room.pick(shifts_to_close(here.ledger))), room.signer(here)
    close_shift(here.ledger, by, room.signer(here, other_than=by), close)


@step(3, PODIUM)
def change_the_staff(room, here):
    manager = room.signer(here, Role.MANAGER)
    others = [each.name for each in staff.list_staff(here.ledger) if each.role is not Role.MANAGER]
    match room.pick(["add", "remove", "move"]):
        case "add":
            room.supervisors.add(name := room.new_name("Supervisor"))
            add_person(here.ledger, manager, name, Role.SUPERVISOR, PIN)
        case "remove":
            remove_person(here.ledger, manager, room.pick(others))
        case "move":
            name, role = room.pick(others), room.pick([Role.DEALER, Role.SUPERVISOR, Role.AUDITOR])
            room.supervisors |= {name} if role is Role.SUPERVISOR else set()
            change_role(here.ledger, manager, name, role)


@step(3, PODIUM, f"{_STALE} id-taken")
def answer_a_call(room, here):
    waiting = room.pick(calls.open_calls(here.ledger)[0])
    try:
        _answer(room, here, waiting)
    except RunTwiceError as error:  # a call rings ahead of its chain, which may be held up
        lacking = {entry.digest for entry in waiting.record.entries} - contents_of(here.ledger).rows.keys()
        if error.code != "not-arrived" or not lacking:
            raise
        return error.code


def _answer(room, here, waiting):
    if waiting.has_later_runs and room.chance.random() < 0.5:
        calls.approve_call(here.ledger, room.signer(here), waiting, "The stub was mucked.", first_board=True)
    else:
        calls.answer_call(here.ledger, room.signer(here), waiting, room.pick(CallReply), "Run it once.")


@step(4, PODIUM)
def look_at_the_podium(room, here):
    podium.look(here.ledger)


@step(4, PODIUM)
def resolve_a_conflict(room, here):
    conflict = room.pick(each for each in podium.look(here.ledger).conflicts if each.kind in (*FORKS, *TO_SIGN_FOR))
    room.resolve(conflict, count=room.chance.random() < 0.7)
    return conflict.kind


@step(3, PODIUM)
def review_a_restore(room, here):
    entry = room.pick(restores_to_review(here.ledger)).entry
    review_restore(here.ledger, room.reviewer_of(entry), entry.id)


@step(2, PODIUM, can_be_killed=False)
def ask_for_the_status(room, here):
    """A monitor looks, two minutes on. The podium has been open meanwhile, or off."""
    room.time += timedelta(minutes=2)
    room.go_to(here)
    if is_on := room.chance.random() < 0.5:
        podium.look(here.ledger)
        with passing_over(["disk-full"] if room.disk_is_full else []):
            beat(here.ledger)
            assert all(row.held for row in contents_of(here.ledger).inbox.values()), "The podium gave no alarm."
    before = contents_of(here.ledger)
    health = room_health(here.ledger, timedelta(minutes=5), timedelta(hours=26))
    assert contents_of(here.ledger) == before, "Asking for the status changed the room."
    assert is_on or any(alert.check == "podium" for alert in health.alerts), "Nothing is said of a podium that is off."
    ok_has_evidence(before, health)


# The network.


@step(16, TABLE, _SHUT_OUT)
def sync(room, here):
    """Half of the time the podium is open, and takes in what is sent as it comes."""
    synced = sync_table(here.ledger)
    if synced.unchecked and room.chance.random() < 0.5:
        room.go_to(room.podium)
        podium.look(room.podium.ledger)
        room.go_to(here)
        synced = sync_table(here.ledger)
    room.said_in_step = (here, synced) if synced.in_step else None


@step(4, TABLE, f"{_SHUT_OUT} room-unreachable")
def sync_on_a_link_that_drops(room, here):
    with at_some_call(room.chance, lambda connection: connection.close()):
        synced = sync_table(here.ledger)
    room.said_in_step = (here, synced) if synced.in_step else None


@step(2, TABLE, _SHUT_OUT, can_be_killed=False)
def sync_while_others_work(room, here):
    """What it says is not checked, since that may be out of date as it is said."""

    def work(_connection):
        other = room.pick(each for each in STEPS if each.do in (record, correct, change_the_staff, look_at_the_podium))
        there = here if other.where == TABLE else room.podium
        room.go_to(there)
        try:
            other.do(room, there)
        except (NothingToDo, RunTwiceError) as error:
            assert isinstance(error, NothingToDo) or other.may_end_in(room, error), error
        room.go_to(here)

    with at_some_call(room.chance, work):
        sync_table(here.ledger)


@step(
    5,
    TABLE,
    f"{_SHUT_OUT} {_STALE} no-change bad-value not-payable not-yours bad-entry ledger-error",
    can_be_killed=False,
)
def send_a_mutated_entry(room, here):
    """One that the table has, or would write next, with one field wrong. It goes on a chain of its own."""
    if room.chance.random() < 0.3:
        body = room.pick(row.body for row in here.now.rows.values() if row.hand_id)
    else:
        action = room.pick([leave_unpaid, _pay, count, put_a_slip_right, correct, correct, void, hold, settle_a_debt])
        body = room.pick(filter(None, [would_write(here.ledger, lambda: action(room, here))]))
    station = stations.new_station()
    if as_a_ruling := room.chance.random() < 0.2:
        station = room.pick(sorted(room.podium.now.offices))[:4] + station[4:]
    entry = json.loads(body) | {"station": station, "sequence": 1, "previous": GENESIS, "id": room.new_name("entry")}
    ways = list(mutations(entry))
    # Most fields lie deep in the hand, but those near the top decide the most.
    path, wrong = room.chance.choices(ways, [3.0 ** -len(path) for path, _wrong in ways])[0]
    body = mutated(json.dumps(entry), path, wrong)
    room.mutated[digest_of(body)] = entry["hand_id"]
    room.forged.update([digest_of(body)] if as_a_ruling else ())
    with connect_to_room(_own_room(here.ledger)) as link:
        link.send(station, [body], [None])
    return f"{entry['kind']} of {entry['hand_id']}, {'.'.join(map(str, path))} = {wrong!r:.30}".partition(" at 0x")[0]


def _pay(room, here):
    recording.record_hand(here.ledger, _new_hand(room))


def _is_mutated(room, record):
    return any(entry.digest in room.mutated for entry in record.entries)


# Files and clocks.


@step(1, TABLE, can_be_killed=False)
def clone(room, here):
    """The disk is copied to another computer, or a backup is, by hand."""
    if len(room.tables) == MOST_TABLES:
        raise NothingToDo
    name = room.new_name("clone")
    path = room.folder / f"{name}.db"
    if here.backups and room.chance.random() < 0.3:
        shutil.copy(room.pick(here.backups), path)
    else:
        copy_by_hand(here.ledger, path)
    room.add_table(f"{name} of {here.table}", here.table, open_ledger(path))


@step(1.5, ANYWHERE)
def make_a_backup(room, here):
    if len(here.backups) == 2:
        raise NothingToDo
    _backed_up(room, here)


def _backed_up(room, here):
    backup = back_up(here.ledger, room.folder / f"{room.new_name('backup')}.db")
    assert backup.restores and not backup.faults, backup.faults
    here.backups.append(backup.path)
    return backup.path


def _manager(ledger):
    return next(Signer(each.name, each.role, each.id) for each in list_staff(ledger) if each.role is Role.MANAGER)


@step(3, TABLE)
def restore_a_table(room, here):
    backup = room.pick(here.backups)
    here.ledger.close()
    restore(backup, here.location, _manager)
    here.start_again()


@step(2, PODIUM)
def restore_the_room(room, here):
    restore(room.pick(here.backups), here.location, _manager)


@step(2, TABLE, f"{_SHUT_OUT} {_STALE} bad-value count-needed", can_be_killed=False)
def lose_a_ruling(room, here):
    """Single steps seldom fall so: a backup, a ruling that the table builds on, and a restore of the room."""
    found = room.hand_at(here, lambda record: record.paid and len(record.rivals) == 1 and not _is_mutated(room, record))
    sync_table(here.ledger)
    room.go_to(room.podium)
    backup = room.pick(room.podium.backups or [_backed_up(room, room.podium)])
    by, amount = room.signer(room.podium), room.pick([None, 10_00])
    hold_at_the_table(room.podium.ledger, by, found.id, "Short-paid.", amount=amount)
    room.go_to(here)
    sync_table(here.ledger)
    release_held(here.ledger, room.signer(here), found.id)
    room.go_to(room.podium)
    restore(backup, room.podium.location, _manager)


@step(0.7, TABLE)
def enrol_again(room, here):
    room.enrol(here)


@step(1.5, ANYWHERE, "fork no-pin")
def import_an_export(room, here):
    """Of what a restore replaced here. The room also takes any table's, as when a table's file turns up."""
    replaced = [restored.kept for restored, _contents in here.restores]
    source = room.pick(replaced + ([] if here.table else room.tables))
    path = room.folder / "import.jsonl"
    if source in replaced:
        with open_ledger(source) as ledger:
            export(ledger, Format.JSON, path)
            exported = contents_of(ledger)
    else:
        export(source.ledger, Format.JSON, path)
        exported = source.now
    import_ledger(here.ledger, path, room.signer(here, Role.MANAGER))
    assert exported.rows.keys() <= contents_of(here.ledger).rows.keys(), "The import left entries out."
    return "of what was replaced" if source in replaced else f"of {source.name}"


@step(2, ANYWHERE, can_be_killed=False)
def set_the_clock(room, here):
    dead_battery = datetime(1970, 1, 1, 0, 1, tzinfo=UTC) - room.time
    here.clock_error = room.pick([*_CLOCK_ERRORS, dead_battery])
    return f"to {room.time + here.clock_error:%Y-%m-%d %H:%M}"


@step(1, PODIUM, can_be_killed=False)
def fill_the_servers_disk(room, here):
    room.fill_the_disk(*room.pick([["entries"], ["entries", "inbox"]]))


@step(11, PODIUM, can_be_killed=False)
def free_the_servers_disk(room, here):
    if not room.disk_is_full:
        raise NothingToDo
    room.fill_the_disk()


@step(2, PODIUM, can_be_killed=False)
def hours_pass(room, here):
    room.time += timedelta(hours=room.pick([1, 5, 9, 20]))
