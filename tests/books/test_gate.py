"""What the gate admits: entries that balance, follow from their hand, and are signed by the right people."""

import pytest
from msgspec.structs import replace

from runtwice.books import payloads
from runtwice.books.admission import Admission, Ground
from runtwice.books.entry import RUNTWICE, Placed, seal
from runtwice.books.payloads import Agreed, AgreementChange, Approved, Erasure, Flag, Review, StaffChange, StaffSeen
from runtwice.books.signatures import StaffHistory, is_in_a_persons_name
from runtwice.books.staff import ApprovalProof, Role
from tests.support.hands import SIGNED, declared
from tests.support.story import PIN, Story, chop, entry, paid

STAFF = {"Max": "manager", "Sue": "supervisor", "Sam": "supervisor", "Dee": "dealer", "Aud": "auditor"}
HIRED = [StaffChange(name, name, Role(role), True, "added") for name, role in STAFF.items()]
SUE_REMOVED = StaffChange("Sue", "Sue", Role.SUPERVISOR, False, "removed")


def objection(entries, staff=HIRED, heard=0, tables=("T1",)):
    """To the last entry, in a room whose table has `heard` of so many changes of staff."""
    office = [entry(each, "Max", station="ROOM", sequence=number) for number, each in enumerate(staff, 1)]
    office += [entry(StaffSeen(heard), RUNTWICE)] if heard else []
    history = StaffHistory(map(Placed._make, enumerate(office)), {each: each for each in tables}.get)
    *earlier, last = entries
    return Admission(lambda: history, has_forks=False).objection(last, seal(last), earlier)


def appealed(station="ROOM"):
    return paid().complain().step("ruled").step("appealed", station=station)


def erased(by):
    story = paid().complain()
    return story.add(Erasure(story.dispute.id), by)


SIGNERS = {
    "a flag": (lambda by: paid().add(Flag(""), by), "Max Sue Dee Aud Nobody"),
    "a review": (lambda by: paid().add(Review(""), by), "Max Sue"),
    "an approval": (lambda by: Story(chop(**SIGNED)).state(Approved, by=by, approval=PIN), "Max Sue"),
    "a change of agreement": (lambda by: Story().state(Agreed, by=by, reopened=AgreementChange.SIGNED), "Max Sue"),
    "the floor's finish": (lambda by: Story().settle(by=by, reason="Finished."), "Max Sue"),
    "a correction": (lambda by: paid().award({1: 200}, by), "Max Sue"),
    "a correction's second": (lambda by: paid().award({1: 200}, "Sam", second=by), "Max Sue Dee"),
    "a void": (lambda by: paid().void(by), "Max Sue"),
    "a void's second": (lambda by: paid().void("Sue", by), "Max Dee"),
    "a debt": (lambda by: paid().award({1: 200}).mark("collected", by=by), "Max Sue"),
    "a dispute": (lambda by: paid().complain(by), "Max Sue"),
    "a final word": (lambda by: paid().complain().step("ruled").step("final", by), "Max Sue"),
    "a hold during an appeal": (lambda by: appealed().step("held", by), "Max Sue"),
    "an appeal from the podium": (lambda by: appealed().step("final", by), "Max"),
    "an appeal from the table": (lambda by: appealed("T1").step("final", by), "Max"),
    "a dispute beside an appeal": (lambda by: appealed().complain().step("ruled").step("final", by), "Max Sue"),
    "an erasure": (erased, "Max"),
}


@pytest.mark.parametrize("case", SIGNERS)
def test_who_may_sign_an_entry_from_a_table(case):
    tell, signers = SIGNERS[case]
    assert [by for by in ("Max", "Sue", "Dee", "Aud", "Nobody") if not objection(tell(by).entries)] == signers.split()


@pytest.mark.parametrize(("station", "tables"), [("T1", ["T1"]), ("ROOM", [])])
def test_a_supervisors_decision_of_an_appeal_is_unsound_in_a_room_or_out_of_one(station, tables):
    found = objection(appealed().step("final", station=station).entries, tables=tables)
    assert found == (Ground.UNSOUND, 'It is signed by "Sue", who was not on the staff as a manager.')


def test_a_final_word_that_crossed_the_appeal_needs_no_manager():
    assert objection(appealed().step("final", revision=4).entries) is None
    assert objection(appealed("T1").step("final", station="ROOM").entries, tables=()) is None


@pytest.mark.parametrize(
    ("payload", "signers"),
    [
        (payloads.LogoSet(()), "Max"),
        (payloads.KeyCertified("PEM"), f"Max {RUNTWICE}"),
        (payloads.TableRules("T1", None, "House", "1"), f"Max Sue {RUNTWICE}"),
        (payloads.RestoreReviewed("an id"), "Max Sue"),
        (payloads.Resolution("a digest", "Seen.", counted=False), "Max Sue"),
    ],
)
def test_who_may_sign_for_the_rooms_own_affairs(payload, signers):
    written = [entry(payload, by, station="ROOM", sequence=9) for by in ("Max", "Sue", "Dee", RUNTWICE)]
    assert [each.actor for each in written if not objection([each])] == signers.split()


def test_an_invitation_outlives_whoever_gave_it():
    enrolled = entry(payloads.Enrolment("T1", "enrolled"), "Gone", station="ROOM", sequence=9)
    assert objection([enrolled]) is None and is_in_a_persons_name(enrolled)


def test_a_name_with_no_pin_serves_only_while_there_are_no_staff():
    entries = paid().void(signed=ApprovalProof.STATED).entries
    assert objection(entries, staff=()) is None
    assert objection(entries) == (Ground.UNSOUND, 'It is signed by "Sue" with no PIN, though there are staff.')


@pytest.mark.parametrize(("heard", "ground"), [(0, Ground.DOUBT), (5, Ground.DOUBT), (6, Ground.UNSOUND)])
def test_somebody_who_was_removed_counts_until_the_table_has_heard_of_it(heard, ground):
    assert objection(paid().add(Review("")).entries, [*HIRED, SUE_REMOVED], heard).ground is ground


def overpaid():
    settled = paid().entries[0].payload
    first, second = settled.result.seats
    return Story().add(replace(settled, result=replace(settled.result, seats=(replace(first, won="100.01"), second))))


THRICE = declared(100, 100, winners=[[[1]]] * 3)
FAULTS = {
    "do not add up": (overpaid, Ground.UNBALANCED),
    "does not reverse the figures": (lambda: paid().void(reverses={1: "200.00"}), Ground.UNBALANCED),
    "had already paid": (lambda: paid().settle(), Ground.UNSOUND),
    "breaks the hand's agreement": (lambda: Story().state(Agreed).settle(THRICE), Ground.UNSOUND),
    "takes the place of no other": (lambda: paid().add(Review(""), supersedes="T1-1"), Ground.UNSOUND),
    "cannot take the place of a settled": (lambda: paid().award({1: 200}, by_dealer=True), Ground.UNSOUND),
    "is no dispute": (lambda: paid().add(payloads.Released("T1-1", {})), Ground.UNSOUND),
    "a debt that its correction does not": (lambda: paid().award({1: 200}).mark("collected", debt=2), Ground.UNSOUND),
    "comes after it": (lambda: paid().complain().step("ruled", revision=2), Ground.UNSOUND),
    "far beyond": (lambda: paid().add(Flag(""), revision=5000), Ground.UNSOUND),
    "an entry that the hand does not have": (lambda: paid().add(payloads.Released("absent", {})), Ground.INCOMPLETE),
    "a hand that the ledger does not have": (lambda: Story().add(Flag("")), Ground.INCOMPLETE),
    "more than was on the table": (lambda: paid().hold(201), Ground.INCOMPLETE),
    "claims an approval by PIN": (lambda: Story(chop(**SIGNED)).settle(approval=PIN), Ground.INCOMPLETE),
}


@pytest.mark.parametrize("words", FAULTS)
def test_an_entry_must_balance_and_follow_from_its_hand(words):
    tell, ground = FAULTS[words]
    found = objection(tell().entries)
    assert found.ground is ground and words in found.words


def test_a_second_payment_from_another_station_is_admitted_as_a_conflict():
    story = paid().settle(station="T2")
    assert objection(story.entries) is None and "conflict" in story.record.concerns
