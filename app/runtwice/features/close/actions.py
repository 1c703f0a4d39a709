"""Closing a shift, and handing over to the next."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta
from itertools import islice

from runtwice.books.close import Close, HandedOver
from runtwice.books.entry import Entry
from runtwice.books.journal import Period, Posted, figures_of, line_of
from runtwice.books.listing import Search
from runtwice.books.payloads import ShiftClosed
from runtwice.books.record import Concern
from runtwice.books.settings import WorkedShift
from runtwice.books.staff import Signer
from runtwice.core.money import Cents
from runtwice.core.problems import RunTwiceError
from runtwice.features.close.figures import SignedClose, as_counted, balances, close_lines, handed_over
from runtwice.features.close.journal import restores_posted, with_reasons
from runtwice.features.close.words import differences_in_words
from runtwice.features.room.podium import is_silent
from runtwice.features.staff.access import approval_by, signed_for
from runtwice.features.staff.controls import countersigned
from runtwice.features.staff.settings import settings_in_force
from runtwice.features.typed_input import typed
from runtwice.ledger.store import calendars, chain, clock, journal, search
from runtwice.ledger.store.database import Ledger, Transaction
from runtwice.ledger.store.heads import head_digests
from runtwice.ledger.sync import roster

_MOST_NAMED = 50  # unfinished hands of each kind


def shifts_to_close(ledger: Ledger) -> list[WorkedShift]:
    """The shift that last ended and the one under way, unless they are closed. The likelier to close is first."""
    with ledger.reading() as tx:
        return _shifts_to_close(tx)


def _shifts_to_close(tx: Transaction) -> list[WorkedShift]:
    settings, now, last = settings_in_force(tx), datetime.now(UTC), _last_close(tx)
    present = settings.shift_at(now)
    ended = settings.shift_at(present.starts - timedelta(microseconds=1))
    shifts = [each for each in (ended, present) if not last or each.ends > last[1].ends]
    was_worked = any(each.at < ended.ends for each in _not_closed(tx, ended))
    return shifts if was_worked and now - ended.ends < present.ends - now else shifts[::-1]


def draw_up_close(ledger: Ledger, shift: WorkedShift) -> Close:
    """What would be signed, if that shift were closed now."""
    with ledger.reading() as tx:
        return _drawn_up(tx, shift)


def close_shift(
    ledger: Ledger,
    by: Signer,
    incoming: Signer,
    seen: Close,
    note: str = "",
    counted: Mapping[str, Cents] | None = None,
) -> SignedClose:
    """Two supervisors sign for the hand-over as it was `seen`. Hands that came in since are in the figures too.

    `counted` is the held chips, by currency. If they differ from the books, the note must say what is known of it.
    """
    with signed_for(ledger, by, ShiftClosed.signing) as tx:
        taking_over = countersigned(tx, by, incoming, "a close", ShiftClosed.signing)
        shift = next((each for each in _shifts_to_close(tx) if each.ends == seen.ends), None)
        if shift is None:
            raise RunTwiceError("already-closed", "That shift is closed, or a later one has ended. Look again.")
        clock.post_today(tx)
        close = _drawn_up(tx, shift)
        if close.handed_over != seen.handed_over:
            raise RunTwiceError("changed-meanwhile", "What is to be handed over has just changed. Look at it again.")
        close, note = as_counted(close, counted or {}), typed(note, "note")
        if (differences := differences_in_words(close)) and not note:
            raise RunTwiceError("bad-value", f"{differences} Count again, or say in a note what you know.", "note")
        signed = ShiftClosed(close, taking_over, approval_by(by), note)
        return SignedClose(chain.append(tx, signed, by.name), signed)


def past_closes(ledger: Ledger, most: int | None = None) -> list[SignedClose]:
    """The closes that were signed, the latest first."""
    with ledger.reading() as tx:
        closes = [each.entry for each in islice(calendars.latest(tx, ShiftClosed), most)]
        return list(map(_signed, chain.as_shown(tx, closes)))


def find_close(ledger: Ledger, number: int | None = None) -> SignedClose:
    """The close with this number, or by default the latest."""
    with ledger.reading() as tx:
        closes = (_signed(each.entry) for each in calendars.latest(tx, ShiftClosed))
        if found := next((each for each in closes if number in (None, each.close.number)), None):
            return _signed(*chain.as_shown(tx, [found.entry]))
    raise RunTwiceError("not-found", "No shift has been closed." if number is None else f"There is no close {number}.")


def _signed(entry: Entry) -> SignedClose:
    assert isinstance(entry.payload, ShiftClosed)
    return SignedClose(entry, entry.payload)


def _last_close(tx: Transaction) -> tuple[int, Close] | None:
    """The latest close, after its position in the ledger."""
    last = calendars.last_close(tx)
    return (last.position, _signed(last.entry).close) if last else None


def _not_closed(tx: Transaction, shift: WorkedShift) -> Iterator[Posted]:
    return journal.not_closed(tx, _last_close(tx), (shift.day, shift.starts))


def _drawn_up(tx: Transaction, shift: WorkedShift) -> Close:
    """A close takes in every shift since the last close, so that no posting falls between two closes."""
    settings, posted = settings_in_force(tx), list(_not_closed(tx, shift))
    placed = calendars.last_close(tx)
    last = _signed(placed.entry).close if placed else None
    late_before = min(last.ends, placed.entry.time) if placed and last else None
    covered = list(with_reasons(tx, (each for each in posted if each.at < shift.ends)))
    figures = figures_of(each.entry for each in covered)
    later = figures_of(each.entry for each in posted if each.at >= shift.ends)
    days = [each.day for each in covered] or [shift.day]
    twice = {each.position for each in journal.entered_twice(tx, Period(min(days), max(days)))}
    still_open = _to_hand_over(tx)
    # Every restore since the last close is listed, whatever its time: it changes these figures, and can reopen a shift.
    restores = restores_posted(tx, lambda each: each.position > (placed.position if placed else 0))
    open_day = max(settings.day_of(shift.ends), last.open_day if last else shift.day)
    return Close(
        number=last.number + 1 if last else 1,
        day=shift.day,
        shift=shift.name,
        since=last.ends if last else shift.starts,
        starts=shift.starts,
        ends=shift.ends,
        open_day=open_day,
        open_from=settings.gaming_day(open_day)[0],
        figures=figures,
        balances=tuple(balances(last, figures, later, still_open)),
        lines=(*close_lines(covered, twice, late_before), *map(line_of, restores)),
        handed_over=still_open,
        silent_tables=_silent_tables(tx),
        unfinished=_unfinished(tx),
        heads=head_digests(tx),
    )


def _to_hand_over(tx: Transaction) -> tuple[HandedOver, ...]:
    found = {
        record.id: handed_over(record)
        for concern in (Concern.HELD, Concern.OPEN_DISPUTE, Concern.UNREPORTED, Concern.DEBT)
        for record in search.every_record(tx, Search(statuses=(concern,)))
    }
    return tuple(found.values())


def _silent_tables(tx: Transaction) -> tuple[str, ...]:
    """The tables that are out of touch, and so may have hands that the room has not seen."""
    in_use = (table for table in roster.all_tables(tx) if not table.retired)
    return tuple(table.name for table in in_use if is_silent(table) or table.runs_another_version)


def _unfinished(tx: Transaction) -> tuple[str, ...]:
    return tuple(
        hand.number
        for concern in (Concern.FLOOR_CALL, Concern.PARKED, Concern.UNFINISHED)
        for hand in search.page(tx, Search(statuses=(concern,)), _MOST_NAMED)
    )
