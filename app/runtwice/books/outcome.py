"""What the room report and the pairs need of a paid hand. It is derived as the hand is stored, from what was paid."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator
from datetime import datetime
from functools import lru_cache
from typing import TypeAlias

import msgspec

from runtwice.books.record import HandRecord
from runtwice.core.games import Game, Limit
from runtwice.core.money import Cents
from runtwice.core.result import Step
from runtwice.formats.stored.hand import StoredHand
from runtwice.formats.stored.result import StoredPot, StoredResult, StoredUncountedPot
from runtwice.formats.stored.values import cents, moment_of

_AnyPot: TypeAlias = StoredPot | StoredUncountedPot


class PotRunAgain(msgspec.Struct, frozen=True, array_like=True):
    """A pot that was paid on more than one board because the players agreed to it."""

    seats: frozenset[int]
    winners: frozenset[int]
    folded: Cents  # what folded seats left in it, before deductions


class Outcome(msgspec.Struct, frozen=True, array_like=True):
    """One paid hand, for the reports. A change to it needs a migration that has the outcomes derived again."""

    id: str
    number: str
    played_at: datetime
    table: str
    station: str
    game: Game
    limit: Limit
    blinds: tuple[Cents, ...]  # less any straddle
    currency: str
    counted_middle: bool
    uncounted: bool
    players: tuple[tuple[int, str], ...]  # the seats that were in at the end, each with a name if that tells it apart
    runs: int
    pots: tuple[PotRunAgain, ...]
    runners: frozenset[int]  # the seats that agreed
    split: bool  # some pot's boards had different winners
    all_in_seats: int  # how many of the runners were all-in
    kept_chips: int  # of those, how many were saved by a later board


def outcome_of(record: HandRecord) -> Outcome | None:
    hand, paid = record.current.payload.hand, record.current.payload.result
    if not (record.counts and paid):
        return None
    pots: list[tuple[_AnyPot, Cents]] = [*folded_money(hand, paid), *((pot, 0) for pot in paid.shares)]
    again = [(pot, folded) for pot, folded in pots if _was_run_again(hand, pot)]
    repeats = max(1, paid.runs // hand.layout.boards)
    boards = [range(first, first + repeats) for first in range(1, paid.runs + 1, repeats)]  # each with its runs
    # The short stack is in a pot that followed the side pot, but did not run it.
    runners = frozenset(next((pot.seats for pot, _folded in again if not pot.followed_side_pot), ()))
    all_in = {seat.seat for seat in hand.seats if seat.all_in} & runners
    names = Counter(as_one_name(seat.name) for seat in hand.seats)
    return Outcome(
        id=record.id,
        number=record.number,
        played_at=moment_of(hand.played_at),
        table=hand.table,
        station=record.entries[0].station,
        game=hand.game,
        limit=hand.limit,
        blinds=tuple(map(cents, hand.blinds[:2])),
        currency=hand.currency,
        counted_middle=bool(hand.middle),
        uncounted=not hand.counted,
        players=tuple((s.seat, s.name if names[as_one_name(s.name)] == 1 else "") for s in hand.seats if not s.folded),
        runs=repeats if again else paid.runs,
        pots=tuple(PotRunAgain(frozenset(pot.seats), _winners(pot), folded) for pot, folded in again),
        runners=runners,
        split=any(_was_split(pot, runs) for pot, _folded in again for runs in boards),
        all_in_seats=len(all_in),
        kept_chips=len(all_in & saved_by_a_later_board(paid, [runs[0] for runs in boards])),
    )


def _was_run_again(hand: StoredHand, pot: _AnyPot) -> bool:
    if isinstance(pot, StoredUncountedPot):
        return any(award.run > hand.layout.boards for award in pot.awards)
    # Several boards divide a pot in any case. A division among one board's runs names the first of them.
    return any(each.step is Step.BOARDS and (each.run or hand.layout.boards == 1) for each in pot.divisions)


def _was_split(pot: _AnyPot, runs: range) -> bool:
    return len({_winners(pot, award.run) for award in pot.awards if award.run in runs}) > 1


def _winners(pot: _AnyPot, run: int | None = None) -> frozenset[int]:
    return frozenset(award.seat for award in pot.awards if run in (None, award.run))


def saved_by_a_later_board(paid: StoredResult, first_runs: Collection[int] = (1,)) -> set[int]:
    """The seats that won nothing on the first board, and something on another."""
    pots: tuple[_AnyPot, ...] = paid.shares or paid.pots
    awards = [award for pot in pots if len(pot.seats) > 1 for award in pot.awards]
    return {award.seat for award in awards} - {award.seat for award in awards if award.run in first_runs}


def folded_money(hand: StoredHand, paid: StoredResult) -> Iterator[tuple[StoredPot, Cents]]:
    """Each pot, with what folded seats left in it. What they put into a counted middle is not known."""
    matched = Counter({seat.seat: cents(seat.put_in) for seat in hand.seats})
    matched.subtract({each.seat: cents(each.returned) for each in paid.seats})
    folded = [(cents(seat.dead or "0"), matched[seat.seat]) for seat in hand.seats if seat.folded]
    in_earlier_pots = 0
    for pot in paid.pots:
        level = min((matched[seat] for seat in pot.seats), default=0)
        so_far = sum(dead + (put_in if pot is paid.pots[-1] else min(put_in, level)) for dead, put_in in folded)
        yield pot, so_far - in_earlier_pots
        in_earlier_pots = so_far


@lru_cache(maxsize=4096)
def as_one_name(name: str) -> str:
    """`Table 1` and `table  1` are the same."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
