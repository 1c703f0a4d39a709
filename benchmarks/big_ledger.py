"""Builds the large ledgers that scale.py and reading.py measure. Run: python benchmarks/big_ledger.py FILE HANDS

Recording a million hands one by one takes hours. So a pool of hands is settled for real, and each is entered many
times, with an id, a number, a time and players of its own, on the chains of 100 tables. The same goes for a pool of
troubles, which the services write. The last hand is played as the build begins, and the result passes `verify`.
"""

import shutil
import sys
import tempfile
from collections import Counter
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path
from random import Random

import msgspec
from msgspec import structs

from runtwice.books.debts import DebtState
from runtwice.books.disputes import Complaint
from runtwice.books.entry import GENESIS, Entry, digest_of, seal
from runtwice.books.payloads import DisputeStage, Settled, StatesHand
from runtwice.books.proposal import what_if_pushed
from runtwice.books.record import hand_fields
from runtwice.books.staff import Role, Signer
from runtwice.core.games import Game, Limit, Street
from runtwice.core.hand import MiddlePot, Run, Seat
from runtwice.core.settlement import settle
from runtwice.features.corrections.actions import mark_reviewed, post_correction, void_hand
from runtwice.features.debts.actions import settle_debt
from runtwice.features.demo import sample_hand
from runtwice.features.disputes.actions import advance_dispute, hold_at_the_table, open_dispute
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.recording import approve_hand, new_hand_id, record_hand
from runtwice.formats.stored.result import StoredResult
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store import schema
from runtwice.ledger.store.connections import sqlite3
from runtwice.ledger.store.receiving import receive

TABLES = 100
POOL = 20_000
NAMES = 100_000
UNCOUNTED = 0.1  # of the plain hands, which then have no cards either
BETWEEN_HANDS = timedelta(minutes=1)

_FLOOR = [Signer(f"Supervisor {number}", Role.SUPERVISOR, None) for number in range(1, 7)]
_FIRST_NAMES = "José Maria Wei Anne-Marie John Nguyễn Søren Priya Omar Dmitri Li Chloé Sam Yuki Tom 王 Ana Kwame"
_SYLLABLES = "an ber cho dal ez fi gar ham in jo ko lin mar no o’ pe qui ros son ta ul vic wal xi ya zu 明 -lee"


def _override(ledger, by, hand):
    record_hand(ledger, approve_hand(ledger, replace(hand, check_down=True), by, "It was only table talk."))
    mark_reviewed(ledger, _FLOOR[0], hand.id)


def _void(ledger, by, hand):
    void_hand(ledger, by, _FLOOR[0], record_hand(ledger, hand), "Entered twice.")


def _open_debt(ledger, by, hand):
    record = record_hand(ledger, hand)
    pushed = record.really_pushed
    short = max(pushed, key=pushed.get)
    pushed[short] -= hand.blinds[1] * 2
    pushed[next(seat.seat for seat in hand.live if seat.seat != short)] += hand.blinds[1] * 2
    return post_correction(ledger, by, what_if_pushed(record, pushed), "A stack was pushed to the wrong seat.")


def _settled_debt(how):
    return lambda ledger, by, hand: settle_debt(ledger, by, _open_debt(ledger, by, hand), 1, how, "As agreed.")


def _dispute(ledger, by, hand):
    open_dispute(ledger, by, record_hand(ledger, hand).id, Complaint("Says he was short-paid.", hand.live[0].put_in))
    advance_dispute(ledger, by, hand.id, DisputeStage.RULED, "Paid as the rule says.")
    advance_dispute(ledger, by, hand.id, DisputeStage.FINAL)


def _held(ledger, by, hand):
    hold_at_the_table(ledger, by, record_hand(ledger, hand).id, "Waiting for the camera.")


# How many hands in a million have each.
_TROUBLES = {
    _override: 5000,
    _dispute: 2000,
    _settled_debt(DebtState.COLLECTED): 2000,
    _void: 1000,
    _settled_debt(DebtState.PAID_BY_HOUSE): 500,
    _settled_debt(DebtState.WRITTEN_OFF): 200,
    _open_debt: 100,
    _held: 10,
}


def build(path: Path, hands: int) -> None:
    unfinished = path.with_suffix(".unfinished")
    unfinished.unlink(missing_ok=True)
    bodies = _bodies(hands)
    with open_ledger(unfinished) as ledger:
        for _batch in range(0, hands, 50_000):
            with ledger.writing() as tx:
                tx.exec_driver_sql("PRAGMA cache_size = -1500000")
                receive(tx, (body for hand in islice(bodies, 50_000) for body in hand))
    unfinished.rename(path)


def grow(small: Path, path: Path, hands: int) -> None:
    """Repeats a ledger's untroubled hands further and further back in time, in its search tables alone.

    That is ten times quicker than building. The result serves only to time searches, and does not pass `verify`.
    """
    shutil.copyfile(small, unfinished := path.with_suffix(".unfinished"))
    with closing(sqlite3.connect(unfinished)) as db:
        db.executescript(
            """PRAGMA journal_mode = OFF; PRAGMA cache_size = -3000000; PRAGMA temp_store = MEMORY;
            CREATE TEMP TABLE plain AS SELECT * FROM hands WHERE concerns = '' AND disputes = 0;
            CREATE TEMP TABLE its_tags AS SELECT * FROM tags WHERE +key IN (SELECT key FROM plain);"""
        )
        recorded, span = db.execute("SELECT count(*), max(played_at) - min(played_at) + 1 FROM hands").fetchone()
        copy, lacking, columns = 0, hands - recorded, schema.hands.c.keys()
        while lacking:
            copy += 1
            moved = {"key": f"key + {copy * recorded}", "played_at": f"played_at - {copy * span}"}
            moved |= {"id": f"id || '-{copy}'", "number": f"number || '{copy:02}'"}
            repeated = f"SELECT {', '.join(moved.get(each, each) for each in columns)} FROM plain LIMIT {lacking}"
            lacking -= db.execute(f"INSERT INTO hands ({', '.join(columns)}) {repeated}").rowcount
            tags = f"SELECT tag, {moved['played_at']}, {moved['key']} FROM its_tags"
            db.execute(f"INSERT INTO tags {tags} WHERE {moved['key']} <= (SELECT max(key) FROM hands)")
        db.commit()
        db.execute("PRAGMA journal_mode = WAL")
    unfinished.rename(path)


def _plain_hand(chance):
    hand = replace(sample_hand(chance, TABLES), played_at=datetime.now(UTC))
    if chance.random() < UNCOUNTED:
        live = [Seat(each.seat, each.name, all_in=True) for each in hand.live]
        runs = tuple(Run(high=((chance.choice(live).seat,),)) for _ in hand.runs)
        no_figures = {"middle": (MiddlePot(None),), "deductions": (), "board": (), "street": Street.FLOP}
        hand = replace(hand, game=Game.HOLDEM, limit=Limit.NO_LIMIT, seats=tuple(live), runs=runs, **no_figures)
    settled = Settled(**hand_fields(hand), result=StoredResult.of(settle(hand)))
    return [Entry("", 0, "", "", Settled.kind, 1, "", "", 1, None, hand.dealer, hand.played_at, settled)]


def _troubled_hands(chance, trouble):
    with tempfile.TemporaryDirectory() as folder, open_ledger(Path(folder, "troubles.db")) as ledger:
        for _ in range(40):
            while len((hand := sample_hand(chance, TABLES)).runs) == 1:
                pass
            hand = replace(hand, id=new_hand_id(), played_at=datetime.now(UTC))
            trouble(ledger, chance.choice(_FLOOR[1:]), hand)
            yield find_hand(ledger, hand.id).entries


def _names(chance):
    names = {}
    while len(names) < NAMES:
        surname = "".join(chance.choices(_SYLLABLES.split(), k=chance.choice([2, 3, 3]))).strip("-’").title()
        names[f"{chance.choice(_FIRST_NAMES.split())} {surname}"] = None
    return list(names)


def _bodies(hands: int):
    """The entries of each hand in turn."""
    chance, start = Random(7), datetime.now(UTC) - hands * BETWEEN_HANDS
    plain = [_plain_hand(chance) for _ in range(min(hands, POOL))]
    pools = [plain, *(list(_troubled_hands(chance, trouble)) for trouble in _TROUBLES)]
    shares = [1_000_000 - sum(_TROUBLES.values()), *_TROUBLES.values()]
    names, heads, numbers = _names(chance), {}, Counter()
    for count, pool in enumerate(chance.choices(pools, shares, k=hands), 1):
        pattern, time = chance.choice(pool), start + count * BETWEEN_HANDS
        first = pattern[0].payload.hand
        code = f"T{int(first.table.split()[-1]):03}"
        numbers[code] += 1
        ids = {old: f"{chance.getrandbits(128):032x}" for old in [None, *(entry.id for entry in pattern)]}
        # A few are regulars, and most come now and then.
        players = {seat.seat: names[int(NAMES * chance.random() ** 3)] for seat in first.seats if seat.name}
        bodies = []
        for step, entry in enumerate(pattern):
            station = f"{code}-{0:012}"
            sequence, previous = heads.get(station, (0, GENESIS))
            place = station, sequence + 1, previous, ids[entry.id], entry.kind, entry.version, ids[None]
            about = f"{code}-{numbers[code]}", entry.revision, entry.supersedes and ids[entry.supersedes], entry.actor
            payload = _restated(entry.payload, ids, time, players)
            bodies.append(seal(Entry(*place, *about, time + timedelta(seconds=step), payload)))
            heads[station] = sequence + 1, digest_of(bodies[-1])
        yield bodies


def _restated(payload, ids, time, players):
    if isinstance(payload, StatesHand):
        seats = tuple(structs.replace(seat, name=players.get(seat.seat, "")) for seat in payload.hand.seats)
        hand = structs.replace(payload.hand, id=ids[None], played_at=time.isoformat(), seats=seats)
        return structs.replace(payload, hand=hand)
    fields = msgspec.structs.asdict(payload)
    changed = {name: ids[fields[name]] for name in ("dispute", "correction") if name in fields}
    return structs.replace(payload, **changed, **({"occurred_at": time.isoformat()} if "occurred_at" in fields else {}))


if __name__ == "__main__":
    build(Path(sys.argv[1]), int(sys.argv[2]))
