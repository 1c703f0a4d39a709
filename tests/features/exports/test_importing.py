import json
from contextlib import suppress
from hashlib import sha256
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from runtwice.books.listing import Search
from runtwice.core.problems import RunTwiceError
from runtwice.features.backups.verifying import verify_ledger
from runtwice.features.exports.actions import Format, Imported, export, import_ledger
from runtwice.features.hands.lookup import count_hands, each_record
from runtwice.features.hands.record_json import write_record
from runtwice.features.hands.recording import record_hand
from runtwice.features.staff.actions import list_staff, make_first_manager
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store import chain
from runtwice.ledger.store.receiving import receive
from tests.support.hands import two_pots
from tests.support.records import cancel_at_the_second_step, dispute, first_board, stories, tell


def bodies(ledger):
    with ledger.reading() as tx:
        return list(chain.bodies(tx))


@pytest.fixture
def source(tmp_path):
    with open_ledger(tmp_path / "source.db") as opened:
        first_board(opened, dispute(opened, record_hand(opened, two_pots(dealer="Åsa 李"))))
        record_hand(opened, two_pots())
        yield opened


@pytest.fixture
def exported(source, tmp_path):
    return export(source, Format.JSON, tmp_path / "export.jsonl").path


def test_a_ledger_round_trips(tmp_path):
    fresh, path = count(), tmp_path / "export.jsonl"

    @settings(max_examples=15)
    @given(stories)
    def check(story):
        with open_ledger(tmp_path / f"{next(fresh)}.db") as old, open_ledger(tmp_path / f"{next(fresh)}.db") as new:
            tell(old, story)
            export(old, Format.JSON, path)
            import_ledger(new, path)
            assert bodies(new) == bodies(old)
            assert list(map(write_record, each_record(new))) == list(map(write_record, each_record(old)))
            assert verify_ledger(new) == verify_ledger(old)
            assert verify_ledger(new).ok

    check()


def test_only_what_is_missing_is_added(ledger, source, exported):
    assert import_ledger(ledger, exported) == Imported(entries=5, added=5)
    assert import_ledger(ledger, exported) == import_ledger(source, exported) == Imported(entries=5, added=0)
    record_hand(source, two_pots())
    record_hand(ledger, two_pots())
    assert import_ledger(ledger, export(source, Format.JSON, exported).path) == Imported(entries=6, added=1)
    checked = verify_ledger(ledger)
    assert (checked.ok, checked.hands, len(checked.heads)) == (True, 4, 2)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: "\n".join(json.dumps(json.loads(line), sort_keys=True) for line in text.splitlines()).encode(),
    ],
    ids=["windows", "utf-16", "respelt"],
)
def test_an_export_that_was_saved_again(ledger, source, exported, save):
    exported.write_bytes(save(exported.read_text(encoding="utf-8")))
    import_ledger(ledger, exported)
    assert bodies(ledger) == bodies(source)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda lines: lines[:-1], "cut off"),
        (lambda lines: [*lines[:-2], lines[-2][:50]], "Line 8 is damaged"),
        (lambda lines: [*lines[:-2], lines[-1]], "changed"),
        (lambda lines: [lines[0], lines[1].replace("120.00", "920.00"), *lines[2:]], "changed"),
        (lambda lines: [*lines[:-2], lines[-2].replace("130.00", "930.00"), lines[-1]], "changed"),
        (lambda lines: lines + lines, "changed"),
        (lambda lines: lines[1:], "not a JSON export"),
        (lambda lines: ["[" * 100_000], "not a JSON export"),
        (lambda lines: [], "not a JSON export"),
        (lambda lines: [lines[0].replace('"version":1', '"version":2'), *lines[1:]], "newer"),
    ],
)
def test_damage_is_noticed_and_nothing_is_added(ledger, exported, damage, cause):
    exported.write_text("\n".join(damage(exported.read_text(encoding="utf-8").splitlines())), encoding="utf-8")
    with pytest.raises(RunTwiceError, match=cause):
        import_ledger(ledger, exported)
    assert not bodies(ledger)


def test_whatever_the_bytes_it_is_the_same_ledger_or_a_clear_error(ledger, source, exported):
    whole, wanted = exported.read_bytes(), bodies(source)

    @settings(max_examples=200)
    @given(
        st.integers(0, len(whole)), st.integers(0, 3), st.binary(max_size=4) | st.sampled_from([b"1e999", b"\\ud800"])
    )
    def check(start, length, patch):
        exported.write_bytes(whole[:start] + patch + whole[start + length :])
        with suppress(RunTwiceError):
            import_ledger(ledger, exported)
        assert bodies(ledger) in ([], wanted)

    check()


@pytest.mark.parametrize(("old", "new"), [(b'"won":"130.00"', b'"won":"930.00"'), (b'"max_runs":3', b'"max_runs":[]')])
def test_an_entry_that_was_set_aside_stays_so_and_holds_up_no_other(ledger, source, exported, old, new):
    *sound, last = bodies(source)
    with open_ledger(exported.with_name("between.db")) as between:
        with between.writing() as tx:
            receive(tx, [*sound, last.replace(old, new)])
        export(between, Format.JSON, exported)
    assert import_ledger(ledger, exported) == Imported(entries=6, added=6)
    assert count_hands(ledger) == 1 and last.replace(old, new) in bodies(ledger) and verify_ledger(ledger).ok


@pytest.mark.parametrize(
    ("which", "kind"), [({"search": Search(least=0)}, "A partial"), ({"anonymise": True}, "An anonymised")]
)
def test_an_export_without_the_chain_is_refused(ledger, source, exported, which, kind):
    export(source, Format.JSON, exported, **which)
    with pytest.raises(RunTwiceError, match=f"{kind} export carries no chain"):
        import_ledger(ledger, exported)


def test_cancelling_adds_nothing(ledger, exported):
    with pytest.raises(KeyboardInterrupt):
        import_ledger(ledger, exported, progress=cancel_at_the_second_step)
    assert not bodies(ledger)


def test_where_there_are_staff_it_takes_a_manager(ledger, staff, exported):
    for by in (None, staff.supervisor):
        with pytest.raises(RunTwiceError, match="manager"):
            import_ledger(ledger, exported, by)
    assert count_hands(ledger) == 0
    assert import_ledger(ledger, exported, staff.manager).added == 5


def test_staff_come_with_it_and_do_not_stop_a_repeat(ledger, source, exported):
    make_first_manager(source, "Manager 1", "1117")
    record_hand(source, two_pots())
    export(source, Format.JSON, exported)
    assert [import_ledger(ledger, exported).added for _ in range(2)] == [7, 0]
    assert list_staff(ledger) == list_staff(source)


@pytest.mark.parametrize(
    "edit",
    [
        lambda line: line.replace(b'"130.00"', b'"131.00"'),
        lambda line: line.replace(b'"settled"', b'"void"'),
        lambda line: line * 2,
        lambda _line: b"",
    ],
    ids=["an amount", "the status", "twice", "left out"],
)
def test_a_hands_line_must_follow_from_its_entries(ledger, exported, edit):
    *lines, _end = exported.read_bytes().splitlines(keepends=True)
    last = max(place for place, line in enumerate(lines) if json.loads(line)["type"] == "hand")
    body = b"".join([*lines[:last], edit(lines[last]), *lines[last + 1 :]])
    exported.write_bytes(body + json.dumps({"type": "end", "sha256": sha256(body).hexdigest()}).encode() + b"\n")
    with pytest.raises(RunTwiceError, match="line"):
        import_ledger(ledger, exported)
    assert not count_hands(ledger, Search())
