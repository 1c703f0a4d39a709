"""What tests of a room do again and again."""

import shutil
import time
from contextlib import closing
from dataclasses import replace

import msgspec
import pytest

from runtwice.books.entry import digest_of
from runtwice.books.proposal import what_if_awarded
from runtwice.core.problems import RunTwiceError
from runtwice.features.backups.verifying import verify_ledger
from runtwice.features.corrections.actions import post_correction
from runtwice.features.hands.lookup import find_hand, list_hands
from runtwice.features.hands.recording import record_hand
from runtwice.formats.stored.values import plain
from runtwice.ledger.store import stations
from runtwice.ledger.store.connections import sqlite3
from runtwice.ledger.store.heads import head
from runtwice.ledger.store.private import safe_at
from runtwice.ledger.store.schema import entries
from tests.support.hands import two_pots
from tests.support.people import FLOOR


def refused(code):
    return pytest.raises(RunTwiceError, check=lambda error: error.code == code)


def play(ledger, *ids):
    """Records a hand under each id, and returns the last."""
    return [record_hand(ledger, replace(two_pots(), id=hand_id)) for hand_id in ids][-1]


def award(ledger, hand_id, seat, by=FLOOR):
    """A correction that gives one seat every pot."""
    record = find_hand(ledger, hand_id)
    everything = sum(pot.amount for pot in record.paid.pots)
    return post_correction(ledger, by, what_if_awarded(record, {seat: everything}), "Seen on camera")


def ids_in(ledger):
    return sorted(listing.id for listing in list_hands(ledger, limit=100_000))


def heads_of(ledger):
    """Of a ledger that verifies."""
    found = verify_ledger(ledger)
    assert found.faults == ()
    return found.heads


def agree(table, room):
    """Whether the room has the last entry of each of the table's chains, as the last of one of its own."""
    return set(heads_of(table).values()) <= set(heads_of(room).values())


def copy_by_hand(ledger, path):
    """As when a disk is cloned: the copy does not know that it is one."""
    with closing(sqlite3.connect(ledger.location)) as original, closing(sqlite3.connect(path)) as copy:
        original.backup(copy)
    if ledger.safe.folder.exists():
        shutil.copytree(ledger.safe.folder, safe_at(path).folder, dirs_exist_ok=True)


def write_anything(ledger, like, **changes):
    """Puts a well-linked entry on the chain with none of the product's checks, as a faulty version might."""
    with ledger.writing() as tx:
        station = stations.this_station(tx)
        sequence, previous = head(tx, station)
        place = {"station": station, "sequence": sequence + 1, "previous": previous, "id": f"{station}-{sequence}"}
        body = msgspec.json.encode(plain(msgspec.structs.replace(like, digest="")) | place | changes)
        row = {"station": station, "sequence": sequence + 1, "id": place["id"], "kind": "unchecked", "body": body}
        tx.execute(entries.insert(), row | {"digest": digest_of(body)})
    return body


def until(condition, pause=0.02):
    """What the condition gave, once that is something."""
    give_up = time.monotonic() + 40
    while not (found := condition()):
        assert time.monotonic() < give_up, "Waited in vain."
        time.sleep(pause)
    return found
