"""The checks on an entry, with no room: any bytes give an entry or a reason, and what passes can be shown."""

import io
import json
from random import Random

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runtwice.books.admission import Ground
from runtwice.books.entry import digest_of, unseal
from runtwice.core.problems import RunTwiceError
from runtwice.features.backups.verifying import verify_ledger
from runtwice.features.close.shift import shift_report
from runtwice.features.exports.actions import Format, export, import_ledger
from runtwice.features.exports.json_lines import Scope, write_json
from runtwice.features.hands.lookup import count_hands, find_hand
from runtwice.features.hands.recording import flag_hand, record_hand
from runtwice.features.room.podium import entries_to_sign_for
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store import chain
from tests.support.commands import answer, answers, run
from tests.support.hands import two_pots, uncounted
from tests.support.mutations import enter_every_kind, mutated, mutations, show_everywhere
from tests.support.people import take_on_staff
from tests.support.records import ROOM


@pytest.fixture(scope="module")
def every_kind(tmp_path_factory):
    """The entries of a ledger with staff, and a way to ask about one in the place of the entry at some index."""
    with open_ledger(tmp_path_factory.mktemp("kinds") / "ledger.db") as ledger:
        staff = take_on_staff(ledger)
        enter_every_kind(ledger, staff.supervisor, staff.other_supervisor)
        with ledger.reading() as tx:
            bodies, admission = list(chain.bodies(tx)), chain.admission(tx, has_forks=False)
            written = list(map(unseal, bodies))

            def ask(body, place):
                entry = unseal(body)
                earlier = [each for each in written[:place] if each.hand_id and each.hand_id == entry.hand_id]
                return entry, earlier, admission.objection(entry, body, earlier)

            yield bodies, ask


def test_all_that_the_services_write_passes(every_kind):
    bodies, ask = every_kind
    assert [ask(body, place)[2] for place, body in enumerate(bodies)] == [None] * len(bodies)


def test_an_entry_with_any_field_wrong_is_objected_to_or_can_be_shown(every_kind):
    bodies, ask = every_kind
    cases = [(place, *each) for place, body in enumerate(bodies) for each in mutations(json.loads(body))]
    outcomes = set()
    for place, path, wrong in Random(16).sample([each for each in cases if each[1][1:2] != ("rules",)], 600):
        try:
            entry, earlier, objection = ask(mutated(bodies[place], path, wrong), place)
        except RunTwiceError:
            outcomes.add("unreadable")
            continue
        outcomes.add(objection and objection.ground)
        if objection is None and entry.hand_id:
            show_everywhere(earlier, entry)
    assert outcomes >= {None, "unreadable", Ground.UNSOUND, Ground.UNBALANCED, Ground.INCOMPLETE}


def test_any_bytes_give_an_entry_or_a_reason(every_kind):
    bodies, ask = every_kind
    nasty = st.sampled_from([b"1e999", b"\\ud800", b"[" * 50_000, b'"' * 50_001, b"\\" * 50_001, b"9" * 50_000])

    @settings(max_examples=400)
    @given(st.integers(0, len(bodies) - 1), st.floats(0, 1), st.integers(0, 9), st.binary(max_size=6) | nasty)
    def check(place, share, length, patch):
        start = int(share * len(bodies[place]))
        try:
            objection = ask(bodies[place][:start] + patch + bodies[place][start + length :], place)[2]
        except RunTwiceError as error:
            assert 0 < len(str(error)) < 500
        else:
            assert objection is None or 0 < len(objection.words) < 500

    check()


def find(bodies, kind, which=0):
    return [place for place, body in enumerate(bodies) if json.loads(body)["kind"] == kind][which]


@pytest.mark.parametrize(
    ("kind", "field", "wrong", "words"),
    [
        ("settled", "revision", 0, "revision"),
        ("settled", "time", "9999-06-01T00:00:00Z", "year 9999"),
        ("settled", "payload.hand.played_at", "9999-06-01T00:00:00+00:00", "year 9999"),
        ("settled", "actor", "x" * 200_000, "over 10,000 characters"),
        ("settled", "actor", "\x1b[2J", "cannot be shown"),
        ("settled", "id", "0" * 64, "id"),
        ("settled", "payload.result.pots.0.seats", [1, 2, 3, 9], "names a seat"),
        ("settled", "payload.hand.floor.by", "Supervisor 2", "approval by PIN"),
        ("settled", "payload.hand.deductions", [{"amount": "5.00", "kind": "rake"}], "not the drop"),
        ("counted", "payload.hand.dealer", "Dealer 9", "cannot take the place"),
        ("correction", "actor", "Dealer 0417", "not on the staff as a supervisor"),
        ("correction", "payload.signed", "stated", "no PIN"),
        ("correction", "payload.by_dealer", True, "cannot take the place"),
        ("correction", "supersedes", None, "place of nothing"),
        ("void", "payload.second", "supervisor  1", "not another person's"),
        ("void", "payload.second", "Nobody", "not on the staff"),
        ("review", "actor", "Nobody", "not on the staff"),
        ("debt", "payload.debt", 9, "does not have"),
        ("release", "payload.dispute", "elsewhere", "does not have"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_each_question_has_its_answer(every_kind, kind, field, wrong, words):
    bodies, ask = every_kind
    place, path = find(bodies, kind), [int(key) if key.isdigit() else key for key in field.split(".")]
    assert words in ask(mutated(bodies[place], path, wrong), place)[2].words


def test_a_hand_that_was_agreed_is_not_paid_on_other_answers(every_kind):
    bodies, ask = every_kind
    place = find(bodies, "settled", 1)
    body = mutated(bodies[place], ("payload", "hand", "agreement", "yes"), [3])
    assert "breaks the hand's agreement" in ask(body, place)[2].words


def sealed(path, bodies):
    out = io.BytesIO()
    write_json(out, [], ROOM, Scope.LEDGER, bodies)
    path.write_bytes(out.getvalue())
    return path


def relinked(bodies):
    """As whoever changed one would have had to leave its chain."""
    last = {}
    for body in map(json.loads, bodies):
        linked = msgspec.json.encode(body | {"previous": last.get(body["station"], body["previous"])})
        last[body["station"]] = digest_of(linked)
        yield linked


def test_an_import_sets_aside_what_builds_on_nothing_and_a_person_signs_for_it(every_kind, ledger, tmp_path):
    bodies = list(every_kind[0])
    place = find(bodies, "void")
    bodies[place] = mutated(bodies[place], ("supersedes",), "never-written")
    imported = import_ledger(ledger, sealed(tmp_path / "export.jsonl", relinked(bodies)))

    assert (imported.added, imported.set_aside, count_hands(ledger)) == (len(bodies), 1, 4)
    record = find_hand(ledger, "argued")
    assert record.status == "corrected" and "A void entry was set aside" in record.entries[-1].payload.note
    assert verify_ledger(ledger).ok and len(entries_to_sign_for(ledger)) == 1

    db = "--db", ledger.location
    assert "Entries that wait for a supervisor: 1" in run("verify", *db).stdout
    answer("staff", "first-manager", "Manager 1", *db, input="8051\n")
    signed = answer("review-entries", "--by", "Manager 1", "--reason", "Seen.", *db, input="8051\n")
    assert (signed["kind"], signed["reviewed"], answers("review-entries", *db)) == ("no-effect", True, [])


def test_an_import_takes_chains_in_any_order(every_kind, ledger, tmp_path):
    """A table has the room's chains one after the other, and its export keeps that order."""
    by_chain = sorted(every_kind[0], key=lambda body: not json.loads(body)["station"].startswith("ext:"))
    staff_first = sorted(by_chain, key=lambda body: json.loads(body)["kind"] != "staff")
    assert import_ledger(ledger, sealed(tmp_path / "export.jsonl", staff_first)).set_aside == 0
    assert find_hand(ledger, "argued").status == "void" and verify_ledger(ledger).faults == ()


def test_two_ledgers_with_other_hands_under_one_id_each_count_both(ledger, tmp_path):
    def hand_over(source, target):
        import_ledger(target, export(source, Format.JSON, tmp_path / "export.jsonl").path)

    with open_ledger(tmp_path / "other.db") as other:
        ours, theirs = record_hand(ledger, two_pots(id="1")), record_hand(other, uncounted(id="1"))
        flag_hand(other, "1", note="Theirs.")
        hand_over(other, ledger)
        hand_over(ledger, other)
        for each in (ledger, other):
            assert sum(total.hands for total in shift_report(each).totals) == 2 and verify_ledger(each).ok
            assert [find_hand(each, hand.number).status for hand in (ours, theirs)] == ["settled", "uncounted"]
    assert find_hand(ledger, ours.number).entries == ours.entries
    assert "same id as hand" in find_hand(ledger, theirs.number).entries[-1].payload.note
