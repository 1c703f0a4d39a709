"""Builds the large ledgers that scale.py measures.

Recording a million hands one by one takes hours. So a pool of hands is settled for real, and each is entered many
times, with an id, a number and a time of its own, on the chains of 100 tables. The result passes `verify`.
"""

import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path
from random import Random

import msgspec

from runtwice.books.entry import GENESIS, PAYLOAD_VERSION, Entry, EntryKind, digest_of, seal
from runtwice.books.listing import listing_of
from runtwice.books.record import HandRecord
from runtwice.books.statement import state
from runtwice.core.settlement import settle
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store.index import row_of
from runtwice.services.sample_hands import sample_hand

TABLES = 100
POOL = 20_000
FIRST_HAND = datetime(2024, 1, 1, tzinfo=UTC)
BETWEEN_HANDS = timedelta(minutes=1)


def build(path: Path, hands: int) -> None:
    unfinished = path.with_suffix(".unfinished")
    unfinished.unlink(missing_ok=True)
    open_ledger(unfinished).close()
    rows = _rows(hands)
    with closing(sqlite3.connect(unfinished)) as connection:
        connection.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -2000000")
        while batch := list(islice(rows, 10_000)):
            entries, listings, tags = zip(*batch, strict=True)
            connection.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?)", entries)
            connection.executemany(f"INSERT INTO hands VALUES ({', '.join('?' * len(listings[0]))})", listings)
            connection.executemany("INSERT INTO tags VALUES (?, ?, ?)", (tag for some in tags for tag in some))
        connection.commit()
        connection.execute("PRAGMA journal_mode = WAL")
    unfinished.rename(path)


def _rows(hands: int):
    chance = Random(7)
    pool = [_settled(chance) for _ in range(min(hands, POOL))]
    heads = {}
    for key in range(1, hands + 1):
        model, listing, words = chance.choice(pool)
        code = f"T{int(listing.table.split()[-1]):03}"
        station, (sequence, previous) = f"{code}-{0:012}", heads.get(code, (0, GENESIS))
        hand_id, entry_id = (f"{chance.getrandbits(128):032x}" for _ in range(2))
        number, time = f"{code}-{sequence + 1}", FIRST_HAND + key * BETWEEN_HANDS
        payload = model.payload | {
            "hand": model.payload["hand"] | {"id": hand_id, "played_at": time.isoformat()},
            "result": model.payload["result"] | {"id": hand_id},
        }
        place = {"station": station, "sequence": sequence + 1, "previous": previous, "id": entry_id}
        body = seal(msgspec.structs.replace(model, **place, hand_id=hand_id, number=number, time=time, payload=payload))
        digest = digest_of(body)
        heads[code] = sequence + 1, digest
        row = row_of(listing._replace(id=hand_id, number=number, played_at=time))
        entry = key, station, sequence + 1, entry_id, str(model.kind), hand_id, digest, body
        yield entry, (key, *row), [(word, row[2], key) for word in words]


def _settled(chance: Random):
    hand = replace(sample_hand(chance, TABLES), id="model", played_at=FIRST_HAND)
    entry = Entry(
        **dict.fromkeys(("station", "previous", "id", "hand_id", "number"), ""),
        sequence=1,
        kind=EntryKind.SETTLED,
        version=PAYLOAD_VERSION,
        revision=1,
        supersedes=None,
        actor=hand.dealer,
        time=FIRST_HAND,
        payload=msgspec.json.decode(msgspec.json.encode(state(hand, settle(hand)))),
    )
    return entry, *listing_of(HandRecord([entry]))
