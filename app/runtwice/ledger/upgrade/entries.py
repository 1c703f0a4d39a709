"""The entries that earlier versions accepted, in their ledgers and in their exports."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, select

from runtwice.books.admission import NO_SUCH_HAND, Ground
from runtwice.books.entry import Envelope, base_of
from runtwice.books.payloads import Enrolment, Excused, SetAside
from runtwice.core.problems import RunTwiceError
from runtwice.formats.stored.values import IN_PLACE_OF, Holds
from runtwice.ledger.store import chain, salvage
from runtwice.ledger.store.heads import has_entry
from runtwice.ledger.store.receiving import excuse, excused_in_words, flag
from runtwice.ledger.store.schema import entries
from runtwice.ledger.store.verify import Objected, Recheck

_ASKED_LESS = ("0001", "0002", "0003", "0004")  # the schemas under which an entry had fewer checks to pass
# The keys of an export's line that another version words differently, or works out in another way.
_WORDED = {"text", "changes", "concerns", "held"}


def take_over(tx: Connection, revision: str) -> None:
    """Runs after a migration from `revision`. What was accepted keeps its effect, and what was unread stays so."""
    days, excused = salvage.days_posted(tx), _to_excuse(tx, asked_less=revision in _ASKED_LESS)
    for _hand_id, (entry, digest, objection) in excused:
        excuse(tx, entry, digest, objection.words)
    salvage.derive_again(tx)
    for hand_id, (entry, _digest, objection) in excused:
        with suppress(RunTwiceError):
            flag(tx, hand_id, excused_in_words(entry, objection.words))
    salvage.keep_days(tx, days)


def _to_excuse(tx: Connection, *, asked_less: bool) -> list[tuple[str | None, Objected]]:
    """The entries that passed then and fail today, each with its hand's id."""
    try:
        recheck = Recheck(tx, chain.filing_in_force(tx))
    except RunTwiceError:
        return []  # the ledger is damaged, and `verify` says where
    failing: list[tuple[str | None, Objected]] = [(None, each) for each in recheck.of_the_room()]
    for some in salvage.every_hand(tx):
        for hand_id, bodies in some.items():
            with suppress(RunTwiceError):
                _arrived, found = recheck.of_hand(bodies) if asked_less else recheck.read(bodies)
                failing += [(hand_id, each) for each in found]
    # One that was changed since, or does not balance, is not one that was accepted.
    return [
        (hand_id, each)
        for hand_id, each in failing
        if each.objection.ground is not Ground.UNBALANCED
        and (asked_less or each.objection.ground is Ground.UNREADABLE)
        and has_entry(tx, each.entry.station, each.entry.sequence, each.digest)
    ]


def only_came_early(tx: Connection, failed: SetAside | Excused) -> bool:
    """Whether it is a note whose hand has since come. A room of version 0.1.0 could not take in every hand."""
    if not (isinstance(failed, Excused) and failed.why == NO_SUCH_HAND):
        return False
    its_place = entries.c.station == failed.station, entries.c.sequence == failed.sequence
    return chain.hand_record(tx, tx.scalar(select(entries.c.hand_id).where(*its_place)) or "") is not None


def export_asked_less(heading: dict[str, Any]) -> bool:
    """Whether an export is from a version in which an entry had fewer checks to pass."""
    return heading.get("made_by") in ("RunTwice 0.1.0", "RunTwice 0.2.0")


def export_lists_no_tables(heading: dict[str, Any]) -> bool:
    return heading.get("made_by") == "RunTwice 0.1.0"


def guess_table_stations(exported: Iterable[Envelope]) -> set[str]:
    """The tables' stations, for an export that lists none. The room's own wrote its first entries and enrolments."""
    began: dict[str, datetime] = {}
    office: dict[str, datetime] = {}  # the room's own stations, each with the time of its last entry
    with_hands, has_enrolled = set(), False
    for entry in exported:
        began.setdefault(station := base_of(entry.station), entry.time)
        if entry.hand_id:
            with_hands.add(station)
        elif station in office or not has_enrolled or entry.kind == Enrolment.kind:
            office[station] = entry.time
            has_enrolled |= entry.kind == Enrolment.kind
    if not has_enrolled:
        return set()
    # A room that is restored goes on as a new station, with no hands on it.
    last = max(office.values())
    return {station for station in began.keys() - office.keys() if station in with_hands or began[station] <= last}


def lines_agree(then: Any, now: Any) -> bool:
    """Whether a hand's line in another version's export agrees with today's, in all that both versions write."""
    if isinstance(then, dict) and isinstance(now, dict):
        return all(lines_agree(then[key], now[key]) for key in (then.keys() & now.keys()) - _WORDED)
    if isinstance(then, list) and isinstance(now, list):
        return len(then) == len(now) and all(map(lines_agree, then, now))
    return bool(then == now) or now == IN_PLACE_OF[Holds.TYPED_TEXT]  # an erasure now withholds more
