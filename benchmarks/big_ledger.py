"""Builds the large ledgers that scale.py and reading.py measure.

Recording a million hands one by one takes hours. So a pool of hands is settled for real, and each is entered many
times, with an id, a number and a time of its own, on the chains of 100 tables. The result passes `verify`.
"""

from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path
from random import Random

from msgspec.structs import replace

from runtwice.books.entry import GENESIS, Entry, digest_of, seal
from runtwice.books.payloads import Settled
from runtwice.books.statement import hand_fields
from runtwice.core.settlement import settle
from runtwice.formats.stored.result import StoredResult
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store import chain
from runtwice.services.sample_hands import sample_hand

TABLES = 100
POOL = 20_000
FIRST_HAND = datetime(2024, 1, 1, tzinfo=UTC)
BETWEEN_HANDS = timedelta(minutes=1)


def build(path: Path, hands: int) -> None:
    unfinished = path.with_suffix(".unfinished")
    unfinished.unlink(missing_ok=True)
    bodies = _bodies(hands)
    with open_ledger(unfinished) as ledger:
        for _batch in range(0, hands, 50_000):
            with ledger.writing() as tx:
                chain.receive(tx, islice(bodies, 50_000))
    unfinished.rename(path)


def _bodies(hands: int):
    chance = Random(7)
    pool = [sample_hand(chance, TABLES) for _ in range(min(hands, POOL))]
    pool = [(hand_fields(hand), StoredResult.of(settle(hand))) for hand in pool]
    heads = {}
    for count in range(1, hands + 1):
        stated, result = chance.choice(pool)
        code = f"T{int(stated['hand'].table.split()[-1]):03}"
        sequence, previous = heads.get(code, (0, GENESIS))
        hand_id, entry_id = (f"{chance.getrandbits(128):032x}" for _ in range(2))
        time = FIRST_HAND + count * BETWEEN_HANDS
        hand = replace(stated["hand"], id=hand_id, played_at=time.isoformat())
        place = f"{code}-{0:012}", sequence + 1, previous, entry_id
        about = Settled.kind, 1, hand_id, f"{code}-{sequence + 1}", 1, None, hand.dealer, time
        body = seal(Entry(*place, *about, Settled(**stated | {"hand": hand}, result=result)))
        heads[code] = sequence + 1, digest_of(body)
        yield body
