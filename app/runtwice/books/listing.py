"""A hand as one line of a list, and the words that it can be found by."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from string import punctuation
from typing import NamedTuple

from runtwice.books.record import Concern, HandRecord, Status
from runtwice.core.cards import DECK, Card
from runtwice.core.games import Game
from runtwice.core.money import Cents
from runtwice.formats.stored.result import cents

# What a search can ask for beside a status or a concern.
ATTENTION, DISPUTED, OVERRIDDEN = "attention", "disputed", "overridden"
STATUS_FILTERS = tuple(dict.fromkeys([*map(str, Status), ATTENTION, DISPUTED, OVERRIDDEN, *map(str, Concern)]))

_CARD_BITS = {str(card): 1 << place for place, card in enumerate(DECK)}
_MOST_WORDS = 8
_LONGEST_WORD = 60
# Only the accents of Latin, Greek and Cyrillic: in other scripts a mark makes another letter.
_AS_ON_A_KEYBOARD = dict.fromkeys(range(0x300, 0x370), "") | {ord(a): b for a, b in zip("’đøłı", "'doli", strict=True)}


class Listing(NamedTuple):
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
    total: Cents  # the pots before deductions; for a hand not paid, all the money on the table
    deducted: Cents
    held: Cents
    overridden: bool
    disputes: int
    corrections: int
    cards: int  # one bit for each card seen


@dataclass(frozen=True, slots=True, kw_only=True)
class Search:
    """Every filter that is given must hold. Names match by whole words, whatever their case and accents."""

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


def listing_of(record: HandRecord) -> tuple[Listing, set[str]]:
    """Read straight from the payload, since `verify` does this for every hand that there is."""
    payload = record.current.entry.payload
    hand, result = payload["hand"], payload.get("result", {})
    seats, pots = hand.get("seats", []), result.get("pots", [])
    staked = [cents(seat["put_in"]) for seat in seats]
    deducted = sum(cents(pot["deducted"]) for pot in pots)
    if record.counts:
        total = deducted + sum(cents(pot["amount"]) for pot in pots)
    else:
        extras = [seat.get("dead", "0") for seat in seats] + [pot["amount"] for pot in hand.get("middle", ())]
        total = sum(staked) + sum(map(cents, extras))
    seen = " ".join([hand.get("board", ""), *(each.get("cards", "") for each in (*seats, *hand.get("runs", ())))])

    listing = Listing(
        id=record.id,
        number=record.number,
        played_at=datetime.fromisoformat(hand["played_at"]),
        table=hand.get("table", ""),
        dealer=hand.get("dealer", ""),
        game=Game(hand["game"]),
        rules=hand["rules"],
        currency=hand.get("currency", ""),
        status=record.status,
        concerns=record.concerns,
        runs=result.get("runs", 1),
        total=total,
        deducted=deducted if record.counts else 0,
        held=record.held,
        overridden=record.overridden,
        disputes=len(record.disputes),
        corrections=len(record.corrections),
        cards=card_bits(seen.split()),
    )
    marks = {ATTENTION: listing.concerns, DISPUTED: listing.disputes, OVERRIDDEN: listing.overridden}
    statuses = [listing.status, *listing.concerns, *(mark for mark, holds in marks.items() if holds)]
    # A player who disputes a hand remembers what he was paid, so amounts since corrected find it too.
    won = [seat["won"] for each in record.statements for seat in each.entry.payload.get("result", {}).get("seats", ())]
    amounts = {total, *staked, *(cents(pot["amount"]) for pot in pots), *map(cents, won)} - {0}
    dealers = [listing.dealer, *payload.get("earlier_dealers", ())]
    players = [seat.get("name", "") for seat in seats]
    return listing, _tags([listing.table], dealers, players, listing.rules, statuses, amounts)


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


def _words(name: str) -> list[str]:
    """`Smith,` is found as `smith`, `José` as `jose`, and a tablet's `O’Neil` as a keyboard's `o'neil`."""
    words = unicodedata.normalize("NFKD", name).casefold().translate(_AS_ON_A_KEYBOARD).split()[:_MOST_WORDS]
    return [word.strip(punctuation) or word for word in words]
