"""Whether each field of an entry is within its bounds, so that every screen, report and export can show it."""

import re
from collections.abc import Iterator
from datetime import datetime

from runtwice.books import payloads
from runtwice.books.debts import DebtState
from runtwice.books.entry import LONGEST_TEXT, Entry, envelope_of, has_long_text
from runtwice.books.settings import is_zone
from runtwice.core.games import MOST_SEATS
from runtwice.core.language import in_english
from runtwice.core.money import MOST_MONEY
from runtwice.core.result import Step, Verdict
from runtwice.core.validation import faults
from runtwice.formats.input.fields import LONGEST_LIST
from runtwice.formats.stored.hand import StoredHand
from runtwice.formats.stored.result import StoredDivision, StoredPot, StoredResult
from runtwice.formats.stored.values import EARLIEST, LATEST, cents

_LARGEST_ENTRY = 1_000_000  # bytes
_LARGEST_CLOSE = 7_000_000  # which still fits a line of an export
_LAST_REVISION = 1_000_000_000

_NAME = re.compile(r"[^\x00-\x20\x7f-\xa0]{1,40}")  # too short to be a digest, by which an entry set aside is filed
_ESCAPED_CONTROL = re.compile(rb"(?<!\\)(?:\\\\)*+\\(?:[bfr]|u00(?:0[0-8b-fB-F]|[189].|7[fF]))")
_RAW_CONTROL = re.compile(rb"\xc2[\x80-\x9f]")
_PARTIES = range(MOST_SEATS + 1)


def out_of_bounds(entry: Entry, body: bytes) -> Iterator[str]:
    is_a_list = isinstance(entry.payload, payloads.ShiftClosed | payloads.Restored)
    if len(body) > (_LARGEST_CLOSE if is_a_list else _LARGEST_ENTRY):
        yield f"It is {len(body):,} bytes long."
    if has_long_text(body):
        yield f"It has a text of over {LONGEST_TEXT:,} characters."
    if b"\x7f" in body or (b"\\" in body and _ESCAPED_CONTROL.search(body)) or _RAW_CONTROL.search(body):
        yield "It has a character that cannot be shown."
    if not _NAME.fullmatch(entry.id) or bool(entry.hand_id) != bool(_NAME.fullmatch(entry.number or "")):
        yield "Its id or its hand's number is not of the right form."
    if not (1 <= entry.revision <= _LAST_REVISION and entry.version >= 1):
        yield "Its revision or its version is out of range."
    if entry.time in (EARLIEST, LATEST):
        yield from _time_faults(envelope_of(body).time)
    yield from _payload_faults(entry)


def _time_faults(*moments: datetime | None) -> Iterator[str]:
    return (f"It has a time in the year {each.year}." for each in moments if each and not EARLIEST <= each <= LATEST)


def _payload_faults(entry: Entry) -> Iterator[str]:
    match said := entry.payload:
        case payloads.StatesHand():
            yield from _hand_faults(said.hand)
            yield from _misfits(said)
            if isinstance(said, payloads.Correction):
                yield from _debt_faults(said)
        case payloads.DisputeOpened():
            yield from _time_faults(datetime.fromisoformat(said.occurred_at))
        case payloads.DisputeFiled():
            yield from _time_faults(said.reported_at)
        case payloads.DisputeAdvanced() if cents(said.held or "0") > MOST_MONEY * MOST_SEATS:
            yield "The amount that it holds is out of range."
        case payloads.Released() if not all(seat in _PARTIES for seat in said.to):
            yield "It releases chips to a seat that no table has."
        case payloads.SettingsChange():
            yield from _settings_faults(said)
        case payloads.ShiftClosed():
            yield from _time_faults(said.close.since, said.close.ends, said.close.open_from)


def is_sound(statement: payloads.StatementPayload) -> bool:
    """Whether its hand is possible and its result fits it. Only an excused entry can be otherwise."""
    return not any(_misfits(statement))


def _misfits(said: payloads.StatementPayload) -> Iterator[str]:
    if said.result:
        yield from _result_faults(said.hand, said.result, is_paid=isinstance(said, payloads.MoneyPayload))
    if isinstance(said, payloads.Settled | payloads.Counted | payloads.Correction):
        with in_english():
            impossible = next(faults(said.hand.read(said.rule_set)), None)
        if impossible:
            yield f"The hand is impossible. {impossible.message}"


def _hand_faults(hand: StoredHand) -> Iterator[str]:
    yield from _time_faults(datetime.fromisoformat(hand.played_at))
    lists = hand.blinds, hand.runs, hand.boards, hand.middle, hand.deductions, hand.incidents
    if max(map(len, lists)) > LONGEST_LIST or len({seat.seat for seat in hand.seats}) < len(hand.seats):
        yield "Its hand has a list that is too long, or a seat twice."
    if hand.total + sum(cents(each.amount) for each in hand.deductions) > MOST_MONEY * LONGEST_LIST * 3:
        yield "Its amounts are out of range."
    if hand.unit and not cents(hand.unit):
        yield "Its smallest chip is worth nothing."


def _result_faults(hand: StoredHand, result: StoredResult, *, is_paid: bool) -> Iterator[str]:
    seats, pots = {seat.seat for seat in hand.seats}, result.pots or result.shares
    if sorted(each.seat for each in result.seats) != sorted(seats):
        yield "Its payouts are not to the seats of its hand."
    of_the_other_kind = result.shares if hand.counted else result.pots
    if of_the_other_kind or [pot.pot for pot in pots] != list(range(1, len(pots) + 1)):
        yield "Its pots are out of order, or not those of its hand."
    is_decided = result.paid or any(pot.awards for pot in pots)
    if is_decided != is_paid or (is_paid and result.paid != hand.counted):
        yield "Its result does not go with its kind."
    if not result.payable and (is_paid or result.verdict is Verdict.ALLOWED):
        yield "Its verdict contradicts itself."
    runs = range(1, max(1, len(hand.runs)) + 1)
    if is_paid and result.runs != runs[-1] and not (result.by_ruling or hand.floor):
        yield "It is paid on other boards than its hand has."
    for pot in pots:
        if not (pot.seats and seats.issuperset(pot.seats) and {award.seat for award in pot.awards} <= {*pot.seats}):
            yield f"Pot {pot.pot} names a seat that is not in it, or not in the hand."
        steps = pot.divisions if isinstance(pot, StoredPot) else ()
        if any(award.run not in runs for award in pot.awards) or not all(_fits(each, seats, runs) for each in steps):
            yield f"Pot {pot.pot} is divided among boards or seats that the hand does not have."
    dropped = sum(cents(each.amount) for each in hand.deductions if not (each.taken or hand.called_off))
    if is_paid and hand.counted and dropped != sum(cents(pot.deducted) for pot in result.pots):
        yield "What it takes from the pots is not the drop that its hand states."


def _fits(division: StoredDivision, seats: set[int], runs: range) -> bool:
    ways = {Step.TIE: len(division.seats), Step.HALVES: 2}.get(division.step, len(division.shares))
    fits = seats.issuperset(division.seats) and (division.run is None or division.run in runs)
    return fits and 0 < ways == len(division.shares) == len(division.odd) <= LONGEST_LIST


def _debt_faults(correction: payloads.Correction) -> Iterator[str]:
    debts = [each.read() for each in correction.debts]
    parties = [*correction.pushed, *(seat for each in (correction.held_for or {}).values() for seat in each)]
    parties += [party for debt in debts for party in (debt.debtor, debt.creditor)]
    if not all(party in _PARTIES for party in parties) or any(debt.debtor == debt.creditor for debt in debts):
        yield "It names a seat that no table has."
    if len(debts) > LONGEST_LIST or any(debt.parts or debt.state is DebtState.WRITTEN_OFF for debt in debts):
        yield "It has too many debts, or one that is settled in a way that a correction cannot say."


def _settings_faults(settings: payloads.SettingsChange) -> Iterator[str]:
    if settings.time_zone and not is_zone(settings.time_zone):
        yield "Its time zone is not known."
    if not 10 <= settings.lock_after <= 3600 or len(settings.shifts) > LONGEST_LIST:
        yield "A setting is out of range."
