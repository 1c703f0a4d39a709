"""A made-up table, whose entries give the sample ledger a past. No real station can date an entry."""

import uuid
from datetime import datetime

from runtwice.books.entry import GENESIS, Entry, digest_of, seal
from runtwice.books.payloads import KnownPayload, Settled
from runtwice.books.statement import hand_fields
from runtwice.core.hand import Hand
from runtwice.core.language import in_english
from runtwice.core.settlement import settle
from runtwice.formats.stored.result import StoredResult
from runtwice.ledger.store import stations


class SampleTable:
    """It writes a chain of its own, for a ledger to receive."""

    def __init__(self) -> None:
        self._station, self._sequence, self._previous, self._hands = stations.new_station(), 0, GENESIS, 0

    def settled(self, hand: Hand) -> bytes:
        """Entered as it was played."""
        assert hand.played_at
        with in_english():
            paid = Settled(**hand_fields(hand), result=StoredResult.of(settle(hand)))
        return self.entry(paid, hand.dealer, hand.played_at, hand.id)

    def entry(self, payload: KnownPayload, actor: str, time: datetime, hand_id: str | None = None) -> bytes:
        self._sequence += 1
        self._hands += bool(hand_id)
        entry = Entry(
            station=self._station,
            sequence=self._sequence,
            previous=self._previous,
            id=uuid.uuid4().hex,
            kind=payload.kind,
            version=payload.version,
            hand_id=hand_id,
            number=hand_id and f"{stations.code_of(self._station)}-{self._hands}",
            revision=1,
            supersedes=None,
            actor=actor,
            time=time,
            payload=payload,
        )
        self._previous = digest_of(body := seal(entry))
        return body
