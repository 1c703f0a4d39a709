import pytest

from runtwice.books.debts import DebtState
from runtwice.books.payloads import DisputeStage
from runtwice.books.proposal import what_if_kept
from runtwice.books.record import Concern, Status
from runtwice.core.problems import RunTwiceError
from runtwice.features.corrections.actions import post_correction
from runtwice.features.debts.actions import settle_debt
from runtwice.features.disputes.actions import advance_dispute, hold_at_the_table, release_held
from runtwice.features.hands.lookup import find_hand
from runtwice.features.room.joining import enrol_table
from runtwice.features.room.podium import ConflictKind, look, resolve
from runtwice.features.room.sync import sync_table
from runtwice.features.staff.settings import is_sample
from runtwice.formats.stored.values import plain
from runtwice.ledger.store import chain
from runtwice.ledger.store.receiving import receive
from runtwice.ledger.sync.client import RoomClient
from tests.support.people import FLOOR, take_on_staff
from tests.support.room import agree, award, copy_by_hand, heads_of, ids_in, play, refused, write_anything


@pytest.fixture
def clone(table, opened, tmp_path):
    play(table, "shared")
    sync_table(table)
    copy_by_hand(table, tmp_path / "clone.db")
    return opened("clone")


@pytest.fixture
def fork(room, table, clone):
    play(table, "trunk-1", "trunk-2", "trunk-3")
    play(clone, "branch-1", "branch-2")
    sync_table(table)
    assert [problem.code for problem in sync_table(clone).problems] == ["fork"]
    (conflict,) = look(room).conflicts
    return conflict


def taken_in_again(room, opened):
    """Another ledger that is given the room's entries, as an import is, files them alike."""
    copy = opened("imported")
    with room.reading() as source, copy.writing() as tx:
        for body in chain.bodies(source):
            receive(tx, [body])
    return heads_of(copy) == heads_of(room) and ids_in(copy) == ids_in(room)


def test_a_fork_is_shown_and_holds_up_no_later_hand(room, clone, fork):
    assert (fork.kind, fork.table, len(fork.waiting), len(fork.counted)) == (ConflictKind.FORK, "Table 1", 2, 3)
    play(clone, "later")
    assert not sync_table(clone).in_step
    assert ids_in(room) == ["later", "shared", "trunk-1", "trunk-2", "trunk-3"]
    assert ids_in(clone) == ["branch-1", "branch-2", "later", "shared"]
    assert heads_of(room) and heads_of(clone)


def test_a_fork_that_is_counted_ends_with_both_sides_everywhere(room, table, clone, fork, opened):
    resolve(room, FLOOR, fork.id, "The tablet was restored from an image", count=True)
    award(room, "branch-2", seat=2)
    assert sync_table(table).in_step and sync_table(clone).in_step

    for ledger in (room, table, clone):
        assert ids_in(ledger) == ["branch-1", "branch-2", "shared", "trunk-1", "trunk-2", "trunk-3"]
        assert find_hand(ledger, "branch-2").status is Status.CORRECTED
    assert agree(table, room) and agree(clone, room)
    assert look(room).conflicts == []
    assert (sync_table(clone).sent, sync_table(clone).received) == (0, 0)
    assert taken_in_again(room, opened)


def test_a_branch_of_a_branch_comes_down_whichever_is_offered_first(room, table, clone, opened, tmp_path, monkeypatch):
    play(table, "trunk")
    play(clone, "branch-1", "branch-2")
    copy_by_hand(clone, tmp_path / "third.db")
    play(clone, "branch-3")
    play(third := opened("third"), "twig")
    sync_table(table)
    for copy in (clone, third):
        sync_table(copy)
        resolve(room, FLOOR, look(room).conflicts[0].id, "Both were dealt", count=True)
    assert ids_in(room) == ["branch-1", "branch-2", "branch-3", "shared", "trunk", "twig"]
    hello = RoomClient.hello

    def twig_first(link):  # a branch is named for a digest, so their order is otherwise chance
        greeting = hello(link)
        greeting.offered.sort(key=lambda offer: b"twig" not in link.fetch(offer[0], 0, 1)[0])
        return greeting

    monkeypatch.setattr(RoomClient, "hello", twig_first)
    assert sync_table(table).in_step
    assert ids_in(table) == ids_in(room)


def test_a_fork_that_is_left_out_is_kept_and_can_still_be_counted(room, clone, fork):
    resolve(room, FLOOR, fork.id, "Practice hands", count=False)
    assert "branch-1" not in ids_in(room)
    assert sync_table(clone).in_step
    (kept,) = look(room).conflicts
    assert (kept.kind, kept.waiting) == (ConflictKind.LEFT_OUT, fork.waiting)
    resolve(room, FLOOR, kept.id, "They were real after all", count=True)
    assert "branch-2" in ids_in(room)


def test_a_fork_is_found_while_both_sides_are_still_in_the_inbox(room, table, clone):
    play(table, "trunk")
    play(clone, "branch")
    sync_table(table), sync_table(clone)
    assert play(clone, "later").number.endswith("-1")
    assert [conflict.kind for conflict in look(room).conflicts] == [ConflictKind.FORK]


def test_a_fork_takes_a_supervisor_and_a_reason(room, fork):
    people = take_on_staff(room)
    for by, reason, why in [(people.dealer, "Why not", "takes a supervisor"), (people.supervisor, " ", "reason")]:
        with pytest.raises(RunTwiceError, match=why):
            resolve(room, by, fork.id, reason, count=True)
    assert look(room).conflicts == [fork]


def test_an_old_copy_that_has_written_nothing_catches_up_and_forks_nothing(room, table, clone):
    play(table, "missed")
    sync_table(table)
    sync_table(clone)
    play(clone, "next")
    assert sync_table(clone).in_step
    assert look(room).conflicts == []
    sync_table(clone)
    assert ids_in(clone) == ids_in(room) == ["missed", "next", "shared"]


def test_a_clone_cannot_take_another_name_with_the_first_tables_hands(room, clone):
    with pytest.raises(RunTwiceError, match="holds the hands of Table 1"):
        enrol_table(room, None, clone, "Table 2")
    assert [each.name for each in look(room).tables] == ["Table 1"]


def test_tables_cloned_from_one_empty_image_are_each_their_own(room, opened, enrolled, tmp_path):
    copy_by_hand(opened("Table 1"), tmp_path / "Table 2.db")
    for name in ("Table 1", "Table 2"):
        table = enrolled(name)
        play(table, name)
        assert sync_table(table).in_step
    assert ids_in(room) == ["Table 1", "Table 2"]


def test_two_corrections_made_apart_are_a_conflict_until_one_is_kept(room, table):
    play(table, "hand")
    sync_table(table)
    award(room, "hand", seat=2)
    at_the_table = award(table, "hand", seat=3)
    sync_table(table)
    assert Concern.CONFLICT in find_hand(table, "hand").concerns
    assert [(each.kind, each.id) for each in look(room).conflicts] == [(ConflictKind.HAND, "hand")]

    kept = what_if_kept(find_hand(room, "hand"), at_the_table.current.entry.id)
    post_correction(room, FLOOR, kept, "The floor saw it")
    sync_table(table)
    assert look(room).conflicts == []
    assert find_hand(table, "hand").paid == find_hand(room, "hand").paid == at_the_table.paid
    assert len(find_hand(table, "hand").corrections) == 3


@pytest.mark.parametrize("held", [True, False])
def test_no_held_chip_is_handed_over_and_no_debt_paid_while_two_corrections_conflict(room, table, held):
    play(table, "hand")
    if held:
        hold_at_the_table(table, FLOOR, "hand", "Misread.")
    sync_table(table)
    award(room, "hand", seat=2), award(table, "hand", seat=3)
    sync_table(table)
    before = find_hand(room, "hand")
    payments = [
        lambda: release_held(room, FLOOR, "hand"),
        lambda: advance_dispute(room, FLOOR, "hand", DisputeStage.RULED, "It stands.", release=True),
    ]
    for pay in payments if held else [lambda: settle_debt(room, FLOOR, before, 1, DebtState.COLLECTED)]:
        with refused("conflict"):
            pay()
    assert find_hand(room, "hand").entries == before.entries


def test_two_tables_that_type_the_same_id_have_two_hands(room, table, enrolled, opened):
    other = enrolled("Table 2")
    first, second = play(table, "hand-1"), play(other, "hand-1")
    sync_table(table), sync_table(other)
    namesake = find_hand(room, second.number)
    assert (namesake.id, namesake.concerns) == (f"hand-1@{second.number}", (Concern.FLAGGED,))

    award(room, second.number, seat=2)
    sync_table(table), sync_table(other)
    award(other, "hand-1", seat=3)
    sync_table(other)
    assert len(find_hand(other, "hand-1").corrections) == len(find_hand(room, second.number).corrections) == 2
    assert find_hand(room, "hand-1").entries == first.entries
    assert agree(table, room) and agree(other, room)
    assert taken_in_again(room, opened)


def unbalanced(payload):
    return payload | {"result": payload["result"] | {"seats": payload["result"]["seats"][:1]}}


FAULTY = {
    "no hand in it": lambda own, _other: {"hand_id": "new", "payload": {"hand": 7}},
    "a cent short": lambda own, _other: {"hand_id": "new", "payload": unbalanced(plain(own.payload))},
    "a NUL in its id": lambda own, _other: {"hand_id": "a\0b"},
    "a NUL in a name": lambda own, _other: {
        "hand_id": "new",
        "payload": plain(own.payload) | {"hand": plain(own.payload.hand) | {"dealer": "a\0b"}},
    },
    "another entry's id": lambda own, other: {"hand_id": "new", "id": other.id},
    "another table's number": lambda own, other: {"hand_id": "new", "number": other.number},
    "another table's hand": lambda own, other: {"hand_id": other.hand_id, "number": other.number, "revision": 2},
    "the room's word": lambda own, other: {"hand_id": None, "kind": "set-aside", "payload": {"digest": "0"}},
    "a sample's mark": lambda own, other: {"hand_id": None, "kind": "sample", "payload": {}},
    "staff with no name": lambda own, other: {"hand_id": None, "kind": "staff", "payload": {}},
}


@pytest.mark.parametrize("fault", FAULTY)
def test_a_faulty_entry_is_kept_with_no_effect_and_jams_nothing(room, table, enrolled, opened, fault):
    other = enrolled("Table 2")
    theirs = play(other, "theirs")
    sync_table(other)
    own = play(table, "before").current.entry
    body = write_anything(table, own, **FAULTY[fault](own, theirs.current.entry))
    play(table, "after")
    sync_table(table)

    assert ids_in(room) == ["after", "before", "theirs"]
    assert find_hand(room, "theirs").entries == theirs.entries
    assert not is_sample(room)
    with room.reading() as tx:
        assert body in list(chain.bodies(tx))
    assert taken_in_again(room, opened)
    (shown,) = look(room).conflicts
    assert (shown.kind, shown.table) == (ConflictKind.NO_EFFECT, "Table 1")
    resolve(room, FLOOR, shown.id, "Seen", count=False)
    assert look(room).conflicts == []


@pytest.mark.parametrize("count", [True, False])
def test_an_entry_that_builds_on_the_waiting_side_of_a_fork_waits_with_it(room, table, opened, tmp_path, count):
    copy_by_hand(table, tmp_path / "clone.db")
    for ledger, hand_id in ((table, "trunk"), (clone := opened("clone"), "branch")):
        play(ledger, hand_id)
        sync_table(ledger)
    award(clone, "branch", seat=2)
    play(clone, "later")
    sync_table(clone)

    (fork,) = look(room).conflicts
    resolve(room, FLOOR, fork.id, "Looked into.", count=count)
    assert ids_in(room) == ["branch"] * count + ["later", "trunk"] and heads_of(room)
    assert [each.kind for each in look(room).conflicts] == ([] if count else ["no-effect", "left-out"])
