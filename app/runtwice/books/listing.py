"""A hand as one line of a list, and the words that it can be found by."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from string import punctuation
from typing import NamedTuple

from runtwice.books.record import Concern, HandRecord, Status
from runtwice.core.cards import DECK, Card
from runtwice.core.games import Game
from runtwice.core.money import Cents
from runtwice.formats.stored.values import cents, moment_of

# What a search can ask for beside a status or a concern.
ATTENTION, DISPUTED, OVERRIDDEN = "attention", "disputed", "overridden"
OVER_THE_CAP = "rake-over-cap"  # the warning of that name, by which the shift report finds its hands
STATUS_FILTERS = tuple(dict.fromkeys([*map(str, Status), ATTENTION, DISPUTED, OVERRIDDEN, *map(str, Concern)]))

# An agreed hand is being dealt for this long. After that, a search finds it as unfinished and as needing attention.
TIME_TO_DEAL = timedelta(minutes=5)

_CARD_BITS = {str(card): 1 << place for place, card in enumerate(DECK)}
_MOST_WORDS = 8
_LONGEST_WORD = 60
# Only the accents of Latin, Greek and Cyrillic: in other scripts a mark makes another letter.
_AS_ON_A_KEYBOARD = dict.fromkeys(range(0x300, 0x370), "") | {ord(a): b for a, b in zip("’đøłı", "'doli", strict=True)}


class Listing(NamedTuple):
    """A hand as one line of a list."""

    id: str
    number: str
    played_at: datetime
    table: str
    dealer: str
    game: Game
    rules: str
    currency: str
    status: Status
    concerns: tuple[Concern, ...]
    runs: int
    total: Cents | None  # the pots before deductions; for a hand not paid, all the money. None if not counted
    deducted: Cents
    held: Cents
    overridden: bool
    disputes: int
    corrections: int
    cards: int  # one bit for each card seen


@dataclass(frozen=True, slots=True, kw_only=True)
class Search:
    """The filters of a search, all of which must hold. Names match by whole words, whatever their case and accents."""

    since: datetime | None = None
    until: datetime | None = None  # not included
    table: str = ""
    dealer: str = ""
    player: str = ""
    number: str = ""  # or the hand's id
    amount: Cents | None = None  # the total, a pot, or what a seat put in or won
    least: Cents | None = None  # of the total
    most: Cents | None = None
    cards: tuple[Card, ...] = ()
    rules: str = ""
    statuses: tuple[str, ...] = ()  # of STATUS_FILTERS

    @property
    def tags(self) -> set[str]:
        amounts = [] if self.amount is None else [self.amount]
        return _tags([self.table], [self.dealer], [self.player], self.rules, self.statuses, amounts)


def card_bits(cards: Iterable[object]) -> int:
    return sum({_CARD_BITS[str(card)] for card in cards})


def listing_of(record: HandRecord) -> Listing:
    hand, result = record.current.payload.hand, record.current.payload.result
    pots = result.pots if result and record.counts and not hand.called_off else ()
    deducted = sum(cents(pot.deducted) for pot in pots)
    total = deducted + sum(cents(pot.amount) for pot in pots) if record.counts else hand.total
    always_counted = hand.counted and (record.original or record.current).payload.hand.counted
    if record.counts and not (always_counted or hand.called_off):
        # Its drop was stated and not subtracted, and a count does not undo that.
        deducted += sum(cents(each.amount) for each in hand.deductions if each.taken or not hand.counted)
    seen = [hand.board, *hand.boards, *(seat.cards for seat in hand.seats), *(run.cards for run in hand.runs)]
    seen += [f"{each.cards} {each.ruling.replaced if each.ruling else ''}" for each in hand.incidents]
    return Listing(
        id=record.id,
        number=record.number,
        played_at=moment_of(hand.played_at),
        table=hand.table,
        dealer=hand.dealer,
        game=hand.game,
        rules=hand.rules,
        currency=hand.currency,
        status=record.status,
        concerns=record.concerns,
        runs=result.runs if result else 1,
        total=total if hand.counted else None,
        deducted=deducted,
        held=record.held,
        overridden=record.overridden,
        disputes=len(record.disputes),
        corrections=len(record.corrections),
        cards=card_bits(" ".join(seen).split()),
    )


def tags_of(record: HandRecord, listing: Listing) -> set[str]:
    payload = record.current.payload
    marks = {ATTENTION: listing.concerns, DISPUTED: listing.disputes, OVERRIDDEN: listing.overridden}
    statuses = [listing.status, *listing.concerns, *(mark for mark, holds in marks.items() if holds)]
    if record.counts and payload.result:
        statuses += [each.code for each in payload.result.warnings if each.code == OVER_THE_CAP]
    amounts = [seat.put_in for seat in payload.hand.seats]
    amounts += [pot.amount for pot in payload.result.pots] if payload.result else []
    # A player who disputes a hand remembers what he was paid, so amounts since corrected find it too.
    amounts += [seat.won for each in record.statements if each.payload.result for seat in each.payload.result.seats]
    dealers, players = [listing.dealer, *payload.earlier_dealers], [seat.name for seat in payload.hand.seats]
    return _tags(
        [listing.table], dealers, players, listing.rules, statuses, {listing.total or 0, *map(cents, amounts)} - {0}
    )


def _tags(
    tables: list[str],
    dealers: list[str],
    players: list[str],
    rules: str,
    statuses: Iterable[str],
    amounts: Iterable[Cents],
) -> set[str]:
    tags = {f"s:{status}" for status in statuses} | {f"a:{amount}" for amount in amounts}
    if rules:
        tags.add(f"r:{rules.casefold()[:_LONGEST_WORD]}")
    for mark, names in (("t", tables), ("d", dealers), ("p", players)):
        tags.update(f"{mark}:{word[:_LONGEST_WORD]}" for name in names for word in _words(name))
    return tags


@lru_cache(maxsize=4096)
def _words(name: str) -> list[str]:
    """`Smith,` is found as `smith`, `José` as `jose`, and a tablet's `O’Neil` as a keyboard's `o'neil`."""
    words = unicodedata.normalize("NFKD", name).casefold().translate(_AS_ON_A_KEYBOARD).split()[:_MOST_WORDS]
    return [word.strip(punctuation) or word for word in words]
