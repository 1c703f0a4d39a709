from contextlib import closing
from dataclasses import replace

import pytest

from runtwice.books.admission import Admission
from runtwice.books.disputes import Complaint, Patron
from runtwice.books.entry import digest_of
from runtwice.core.problems import RunTwiceError
from runtwice.core.settlement import settle
from runtwice.features.backups.verifying import paid_differently, verify_ledger
from runtwice.features.disputes.actions import open_dispute
from runtwice.features.hands.recording import record_hand
from runtwice.ledger.store import chain
from runtwice.ledger.store.connections import sqlite3
from tests.support.hands import two_pots
from tests.support.people import FLOOR
from tests.support.records import payment

PAID_MORE = """CAST(replace(CAST(body AS TEXT), '"130.00"', '"930.00"') AS BLOB)"""
RENAMED = """CAST(replace(CAST(body AS TEXT), '"name":"C"', '"name":"Z"') AS BLOB)"""


@pytest.fixture
def tamper(ledger):
    """Four hands, and the means of someone who can write the file."""
    for number in range(1, 5):
        record_hand(ledger, two_pots(id=f"hand-{number}"))

    def run(*statements):
        with closing(sqlite3.connect(ledger.location, isolation_level=None)) as connection:
            connection.create_function("sha256", 1, digest_of)
            triggers = connection.execute("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'").fetchall()
            for statement in (*(f"DROP TRIGGER {name}" for name, _ in triggers), *statements, *dict(triggers).values()):
                connection.execute(statement)

    return run


@pytest.mark.parametrize(
    ("statements", "code", "named"),
    [
        ([f"UPDATE entries SET body = {PAID_MORE} WHERE sequence = 2"], "entry-changed", "entry 2 "),
        (["UPDATE entries SET body = 'text' WHERE sequence = 4"], "entry-changed", "entry 4 "),
        (["UPDATE entries SET kind = 'void' WHERE sequence = 3"], "entry-changed", "entry 3 "),
        (
            [f"UPDATE entries SET body = {RENAMED}, digest = sha256({RENAMED}) WHERE sequence = 2"],
            "chain-broken",
            "entry 2:",
        ),
        (["DELETE FROM entries WHERE sequence = 1"], "entry-removed", "entry 1 "),
        (["DELETE FROM entries WHERE sequence = 3"], "entry-removed", "entry 3 "),
        (["DELETE FROM entries WHERE sequence = 4"], "entry-removed", "hand-4"),
        (
            [f"UPDATE entries SET sequence = {new} WHERE sequence = {old}" for old, new in ((2, 9), (3, 2), (9, 3))],
            "entry-reordered",
            "entry 2 ",
        ),
        (["UPDATE hands SET total = 1 WHERE id = 'hand-2'"], "search-table", "-2:"),
        (["DELETE FROM outcomes WHERE key = 2"], "search-table", "-2:"),
        (["UPDATE outcomes SET body = (SELECT body FROM outcomes WHERE key = 1) WHERE key = 2"], "search-table", "-2:"),
        (["DELETE FROM hands WHERE id = 'hand-2'"], "search-table", "hand-2"),
        (["DELETE FROM tags WHERE key = 3 AND tag = 'p:a'"], "search-table", "-3:"),
    ],
)
def test_verify_names_what_was_tampered_with(ledger, tamper, statements, code, named):
    assert verify_ledger(ledger).ok
    tamper(*statements)
    first = verify_ledger(ledger).faults[0]
    assert first.code == code and named in str(first)
    in_the_chain = named.startswith("entry")
    assert verify_ledger(ledger, quick=True).faults[:1] == ((first,) if in_the_chain else ())


def test_only_a_head_kept_elsewhere_shows_a_cleanly_cut_tail(ledger, tamper):
    (head,) = verify_ledger(ledger).heads.values()
    record_hand(ledger, two_pots(id="hand-5"))
    assert verify_ledger(ledger, [head, head[:12].upper()]).ok

    tamper(
        "DELETE FROM entries WHERE sequence > 3",
        "DELETE FROM journal WHERE position > 3",
        *(f"DELETE FROM {t} WHERE key > 3" for t in ("hands", "tags", "outcomes")),
    )
    assert verify_ledger(ledger).ok
    assert [fault.code for fault in verify_ledger(ledger, [head]).faults] == ["head-missing"]


def test_a_patrons_details_cannot_be_swapped(ledger, tamper):
    open_dispute(ledger, FLOOR, "hand-1", Complaint("Short-paid"), Patron("Patron A"))
    tamper("UPDATE patrons SET details = replace(details, 'Patron A', 'Patron B')")
    assert [fault.code for fault in verify_ledger(ledger).faults] == ["patron-changed"]


def store(ledger, hand, result):
    with ledger.writing() as tx:
        chain.append(tx, payment(hand, result), "", hand.id)


def test_a_sound_chain_with_a_cent_missing_does_not_balance(ledger, monkeypatch):
    hand = two_pots(id="short", played_at="2026-06-01T20:00Z")
    result = settle(hand)
    short = replace(result, seats=(replace(result.seats[0], won=59_99), *result.seats[1:]))
    with pytest.raises(RunTwiceError, match="cannot be stored"):
        store(ledger, hand, short)
    with monkeypatch.context() as faulty_version:
        faulty_version.setattr(Admission, "objection", lambda *_arguments: None)
        store(ledger, hand, short)
    assert [fault.code for fault in verify_ledger(ledger).faults] == ["unbalanced"]


def test_a_hand_that_today_would_be_paid_differently_is_listed_and_condemns_nothing(ledger):
    record_hand(ledger, two_pots())
    store(ledger, two_pots(id="old", played_at="2026-06-01T20:00Z"), settle(two_pots(runs=["2s 4d", "3s 3d"])))
    assert verify_ledger(ledger).ok
    ((record, how),) = paid_differently(ledger)
    assert record.id == "old" and "seat 3 would get 130, not 0" in how
