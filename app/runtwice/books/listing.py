"""A hand as one line of a list, and the words that it can be found by."""

import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from string import punctuation
from typing import NamedTuple

from runtwice.books.payloads import Erasure, MoneyPayload, PlayerNamed, Void
from runtwice.books.recollection import Facts, Recollection, card_bits, traits_of
from runtwice.books.record import Concern, HandRecord, Statement, Status
from runtwice.core.cards import Card
from runtwice.core.games import game_key
from runtwice.core.money import Cents
from runtwice.core.pots import uncalled_bet
from runtwice.formats.stored.values import cents, moment_of

# What a search can ask for beside a status or a concern.
ATTENTION, DISPUTED, OVERRIDDEN = "attention", "disputed", "overridden"
OVER_THE_CAP = "rake-over-cap"  # the warning of that name, by which the shift report finds its hands
DISPUTE_TO_DO = "dispute-to-do"  # by which the dispute register finds those that need something
ERASED = "erased"  # by which a ledger finds its erasures
_LONGEST_WORD = 60
_MOST_WORDS = 8
_LONGEST_NAME = 200
# Only the accents of Latin, Greek and Cyrillic: in other scripts a mark makes another letter.
_AS_ON_A_KEYBOARD = dict.fromkeys(range(0x300, 0x370), "") | {ord(a): b for a, b in zip("’đøłı", "'doli", strict=True)}
_SPELT_OUT = str.maketrans({"æ": "ae", "œ": "oe", "þ": "th", "ð": "d", "ħ": "h", "ʻ": "", "ʼ": ""})
STATUS_FILTERS = tuple(dict.fromkeys([*map(str, Status), ATTENTION, DISPUTED, OVERRIDDEN, *map(str, Concern)]))
NAME_TAG = "n:"  # and then one of a listing's `names`
AMOUNT_TAG = "a:"
WORD_TAGS = "d:", "p:"  # and then a word of a dealer's name, or of a player's
# An agreed hand is being dealt for this long. After that, a search finds it as unfinished and as needing attention.
TIME_TO_DEAL = timedelta(minutes=5)
_TABLE = "table"
_NOTHING_REMEMBERED = Recollection()


class Player(NamedTuple):
    """A seat that was in at the end, or that has a name."""

    seat: int
    name: str
    won: bool


class Listing(NamedTuple):
    """A hand as one line of a list."""

    id: str
    number: str
    played_at: datetime
    table: str
    dealer: str
    game: str  # its `game_key`, which has its boards too
    rules: str
    currency: str
    status: Status
    concerns: tuple[Concern, ...]
    runs: int
    total: Cents | None  # the pots before deductions. None if not counted
    deducted: Cents
    held: Cents
    overridden: bool
    disputes: int
    corrections: int
    cards: int  # one bit for each card seen
    traits: int  # and one for each `Trait`
    players: tuple[Player, ...]
    names: str  # every name of a person or a table that the hand has ever had, each `run_together`


@dataclass(frozen=True, slots=True, kw_only=True)
class Search:
    """The filters of a search, all of which must hold. Names match whatever their case and accents."""

    since: datetime | None = None
    until: datetime | None = None  # not included
    like: str = ""  # parts of the names of players, dealers or tables. The next three take whole words
    table: str = ""
    dealer: str = ""
    player: str = ""
    number: str = ""  # or the hand's id
    amount: Cents | None = None  # the total, a pot, or what a seat put in or won
    about: Cents | None = None  # any of those, within a tenth
    least: Cents | None = None  # of the total
    most: Cents | None = None
    cards: tuple[Card, ...] = ()
    rules: str = ""
    statuses: tuple[str, ...] = ()  # of STATUS_FILTERS
    ids: tuple[str, ...] = ()
    remembered: Recollection = _NOTHING_REMEMBERED  # only a ranked search also gives the hands that come near it

    @property
    def tags(self) -> set[str]:
        amounts = [] if self.amount is None else [self.amount]
        return _tags([self.table], [self.dealer], [self.player], self.rules, self.statuses, amounts)


def listing_of(record: HandRecord) -> Listing:
    hand = record.current.payload.hand
    deducted = sum(cents(each.amount) for each in hand.drop) if record.counts else 0
    seen = [hand.board, *hand.boards, *(seat.cards for seat in hand.seats), *(run.cards for run in hand.runs)]
    seen += [f"{each.cards} {each.ruling.replaced if each.ruling else ''}" for each in hand.incidents]
    standing, players = _before_any_void(record), _players(record)
    return Listing(
        id=record.id,
        number=record.number,
        played_at=moment_of(hand.played_at),
        table=hand.table,
        dealer=hand.dealer,
        game=game_key(hand.game, hand.layout),
        rules=hand.rules,
        currency=hand.currency,
        status=record.status,
        concerns=record.concerns,
        runs=_runs(standing),
        total=_total(standing) if hand.counted else None,
        deducted=deducted,
        held=record.held,
        overridden=record.overridden,
        disputes=len(record.disputes),
        corrections=len(record.corrections),
        cards=card_bits(" ".join(seen).split()),
        traits=traits_of(hand, standing.payload.result, (each.seat for each in players)),
        players=players,
        names=_names_run_together(record),
    )


def _before_any_void(record: HandRecord) -> Statement:
    """The statement that stood before a void. A void takes a hand out of the totals, but not its own figures."""
    by_id = {each.entry.id: each for each in record.statements}
    standing = by_id.pop(record.current.entry.id)
    while isinstance(standing.payload, Void) and standing.entry.supersedes in by_id:
        standing = by_id.pop(standing.entry.supersedes)
    return standing


def _total(statement: Statement) -> Cents:
    """The pots before deductions. An uncalled bet is in no pot, whether the hand is paid or not."""
    hand, result = statement.payload.hand, statement.payload.result
    if result and isinstance(statement.payload, MoneyPayload):
        return 0 if hand.called_off else sum(cents(pot.amount) + cents(pot.deducted) for pot in result.pots)
    return hand.total - (sum(uncalled_bet(statement.hand).values()) if len(hand.seats) > 1 else 0)


def _runs(statement: Statement) -> int:
    hand, result = statement.payload.hand, statement.payload.result
    if result:
        return result.runs
    agreed = hand.agreement.runs if hand.agreement and not hand.agreement.no else None
    return max(agreed * hand.layout.boards if agreed else 1, len(hand.runs))


def _players(record: HandRecord) -> tuple[Player, ...]:
    hand, result, names = record.current.payload.hand, record.current.payload.result, record.names
    winners = set()
    if result and record.counts:
        winners = {each.seat for each in result.seats if cents(each.won)}
        winners |= {award.seat for pot in result.shares for award in pot.awards}
    seats = sorted({each.seat for each in hand.seats if not each.folded} | set(names) | winners)
    return tuple(Player(seat, names.get(seat, ""), seat in winners) for seat in seats)


def _every_name(record: HandRecord) -> tuple[set[str], set[str], set[str]]:
    """Every table, dealer and player that a hand has named. People go on remembering a name that was corrected."""
    stated = [each.payload for each in record.statements]
    dealers = {name for each in stated for name in (each.hand.dealer, *each.earlier_dealers)}
    players = {seat.name for each in stated for seat in each.hand.seats}
    players |= {entry.payload.name for entry in record.entries if isinstance(entry.payload, PlayerNamed)}
    return {each.hand.table for each in stated}, dealers, players


def _names_run_together(record: HandRecord) -> str:
    tables, dealers, players = _every_name(record)
    # Else a player called Le or Ta would be found in every hand.
    names = {run_together(name).removeprefix(_TABLE) for name in tables} | set(map(run_together, dealers | players))
    return " ".join(sorted(names - {""}))


def tags_of(record: HandRecord, listing: Listing) -> set[str]:
    payload = _before_any_void(record).payload
    marks = {ATTENTION: listing.concerns, DISPUTED: listing.disputes, OVERRIDDEN: listing.overridden}
    marks[DISPUTE_TO_DO] = any(dispute.needs_something for dispute in record.disputes)
    marks[ERASED] = any(isinstance(entry.payload, Erasure) for entry in record.entries)
    statuses = [listing.status, *listing.concerns, *(mark for mark, holds in marks.items() if holds)]
    if record.counts and payload.result:
        statuses += [each.code for each in payload.result.warnings if each.code == OVER_THE_CAP]
    amounts = [seat.put_in for seat in payload.hand.seats]
    amounts += [pot.amount for pot in payload.result.pots] if payload.result else []
    # A player who disputes a hand remembers what he was paid, so amounts since corrected find it too.
    amounts += [seat.won for each in record.statements if each.payload.result for seat in each.payload.result.seats]
    tags = _tags(*_every_name(record), listing.rules, statuses, {listing.total or 0, *map(cents, amounts)} - {0})
    return tags | {NAME_TAG + name for name in listing.names.split()}


@lru_cache(maxsize=4096)
def amount_tag(amount: Cents) -> str:
    """An amount's tag. The number of digits comes first, so that tags sort as their amounts do."""
    return f"{AMOUNT_TAG}{len(str(amount)):02}:{amount}"


def facts_of(listing: Listing, tags: Collection[str]) -> Facts:
    words = [tag[2:] for tag in tags if tag.startswith(WORD_TAGS)]
    amounts = [int(tag.rpartition(":")[2]) for tag in tags if tag.startswith(AMOUNT_TAG)]
    return Facts(listing.played_at, listing.names, words, amounts, listing.total, listing.cards, listing.traits)


def _tags(
    tables: Iterable[str],
    dealers: Iterable[str],
    players: Iterable[str],
    rules: str,
    statuses: Iterable[str],
    amounts: Iterable[Cents],
) -> set[str]:
    tags = {f"s:{status}" for status in statuses} | set(map(amount_tag, amounts))
    if rules:
        tags.add(f"r:{rules.casefold()[:_LONGEST_WORD]}")
    for mark, names in (("t", tables), ("d", dealers), ("p", players)):
        for name in names:
            tags.update(_word_tags(mark, name))
    return tags


@lru_cache(maxsize=4096)
def _word_tags(mark: str, name: str) -> list[str]:
    return [f"{mark}:{word}" for word in _whole_words(name)]


def _plain(name: str) -> str:
    return unicodedata.normalize("NFKD", name).casefold().translate(_AS_ON_A_KEYBOARD)


def _whole_words(name: str) -> list[str]:
    """`Smith,` is found as `smith`, `José` as `jose`, and a tablet's `O’Neil` as a keyboard's `o'neil`."""
    return [(word.strip(punctuation) or word)[:_LONGEST_WORD] for word in _plain(name).split()[:_MOST_WORDS]]


@lru_cache(maxsize=4096)
def run_together(name: str) -> str:
    """`Anne-Marie O’Neil` is `annemarieoneil`. A name that is all punctuation keeps it."""
    return (_letters(name) or "".join(name.split()))[:_LONGEST_NAME]


def parts_of_names(typed: str) -> tuple[str, ...]:
    """The words typed, each to be found somewhere in a name that was `run_together`."""
    words = [word for word in typed.split() if _letters(word)] or typed.split()
    parts = tuple(dict.fromkeys(map(run_together, words)))[:_MOST_WORDS]
    return tuple(part for part in parts if part != _TABLE) or parts


def _letters(name: str) -> str:
    # Put together again, or one Korean syllable would be found in another.
    composed = unicodedata.normalize("NFC", _plain(name)).translate(_SPELT_OUT)
    return "".join(filter(_is_part_of_a_name, composed))


@lru_cache(maxsize=4096)
def _is_part_of_a_name(character: str) -> bool:
    return unicodedata.category(character).startswith(("L", "N", "M", "So"))
