"""The dispute register: which disputes were reported, and whether their video is saved."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import NamedTuple, TypedDict, Unpack

from msgspec.structs import replace

from runtwice.books.disputes import Dispute
from runtwice.books.listing import DISPUTE_TO_DO, DISPUTED, Listing, Search
from runtwice.books.record import HandRecord
from runtwice.books.staff import Role, Signer
from runtwice.core.problems import RunTwiceError
from runtwice.features.hands.lookup import hand_called
from runtwice.features.hands.recording import add_to
from runtwice.features.typed_input import typed
from runtwice.ledger.store import chain, search
from runtwice.ledger.store.database import Ledger
from runtwice.services.access import require
from runtwice.services.disputes import dispute_of
from runtwice.services.settings import settings_in_force

_CLOCKS_DIFFER = timedelta(minutes=5)


class RegisterLine(NamedTuple):
    """One dispute in the register."""

    record: HandRecord
    number: int  # on its hand, from 1
    dispute: Dispute


class RegisterPage(NamedTuple):
    """Some lines of the register."""

    lines: list[RegisterLine]
    last: Listing | None  # the `after` of the next page, unless this is the end


class Filing(TypedDict, total=False):
    """The details that are to change."""

    reported_at: datetime | None
    case_number: str
    camera: str
    video_saved: bool
    no_video: bool


def register_page(
    ledger: Ledger, *, to_do: bool = False, after: Listing | None = None, hands: int = 50
) -> RegisterPage:
    """The disputes of so many hands, the latest hand first. With `to_do`, only those that need something."""
    with ledger.reading() as tx:
        found = search.page(tx, Search(statuses=(DISPUTE_TO_DO if to_do else DISPUTED,)), hands, after)
        records = {record.id: record for record in chain.hand_records(tx, [each.id for each in found])}
    lines = [
        RegisterLine(records[hand.id], number, dispute)
        for hand in found
        for number, dispute in reversed(list(enumerate(records[hand.id].disputes, 1)))
        if dispute.needs_something or not to_do
    ]
    return RegisterPage(lines, found[-1] if len(found) == hands else None)


def each_line(ledger: Ledger, *, to_do: bool = False) -> Iterator[RegisterLine]:
    """The whole register, read as it is needed."""
    page = register_page(ledger, to_do=to_do)
    yield from page.lines
    while page.last:
        page = register_page(ledger, to_do=to_do, after=page.last)
        yield from page.lines


def file_dispute(
    ledger: Ledger, by: Signer, hand: str, dispute_id: str | None = None, **changes: Unpack[Filing]
) -> HandRecord:
    """Whatever is not given stays as it was. It may be done at any stage."""
    with ledger.writing() as tx:
        require(tx, by, Role.SUPERVISOR, "file a dispute's details")
        record = hand_called(tx, hand)
        dispute = dispute_of(record, dispute_id)
        filed = replace(dispute.filing, **changes)
        filed = replace(
            filed, case_number=typed(filed.case_number, "case_number"), camera=typed(filed.camera, "camera")
        )
        if reported_at := changes.get("reported_at"):
            _refuse_unlikely(dispute, reported_at)
            local = settings_in_force(tx).local(reported_at)  # so that the history can tell it by the room's clocks
            filed = replace(filed, reported_at=local)
        if filed == dispute.filing:
            raise RunTwiceError("no-change", "This changes nothing.")
        if filed.video_saved and filed.no_video:
            raise RunTwiceError("bad-value", "The video is either saved, or there is none to save.", "video")
        return add_to(tx, record, filed, by.name)


def _refuse_unlikely(dispute: Dispute, reported_at: datetime) -> None:
    if reported_at < dispute.happened - _CLOCKS_DIFFER or reported_at > datetime.now(UTC) + _CLOCKS_DIFFER:
        raise RunTwiceError("bad-value", "It must be after what is disputed, and not in the future.", "reported_at")
