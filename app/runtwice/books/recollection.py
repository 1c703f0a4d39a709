"""What somebody remembers of a hand, and how near a hand comes to it."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from itertools import islice
from typing import NamedTuple

from runtwice.core.cards import DECK, RANKS, Card
from runtwice.core.games import MOST_SEATS, Game, game_name
from runtwice.core.language import _
from runtwice.core.money import Cents
from runtwice.core.ranking import Category
from runtwice.formats.stored.hand import StoredHand
from runtwice.formats.stored.result import StoredResult

_SHORTEST_MISSPELT, _LONG_NAME = 3, 7  # in letters. A long name may have two of them wrong
_MOST_SPELLINGS = 10
# How far a hand is from one thing remembered: under 1 if it fits, and from these on if it does not.
_NEAR, _WRONG = 2, 20


class Doubt(StrEnum):
    """Why a hand is only a near match."""

    SPELLING = "spelling"
    NAME = "name"
    AMOUNT = "amount"
    UNCOUNTED = "uncounted"
    CARDS = "cards"
    NO_CARDS = "no-cards"
    BOARD_PAIR = "board-pair"  # the seat held one card of the pair, and the other was on a board
    SEAT = "seat"
    GAME = "game"
    TIME = "time"


_CARD_BITS = {str(card): 1 << place for place, card in enumerate(DECK)}
# A hand's traits are the bits of one number, which the search table's indexes hold. A change needs a migration.
_SEATS = {seat: 1 << (seat - 1) for seat in range(1, MOST_SEATS + 1)}
_POCKET_PAIRS = {rank: 1 << (10 + place) for place, rank in enumerate(RANKS)}
_BOARD_PAIRS = {rank: 1 << (23 + place) for place, rank in enumerate(RANKS)}  # one in the hand, and one on a board
_BIG_CARDS = {ranks: 1 << (36 + place) for place, ranks in enumerate(("AK", "AQ", "AJ", "KQ"))}
_WON_WITH = {category: 1 << (40 + category) for category in Category}
_OMAHA, _NOT_OMAHA = 1 << 49, 1 << 50
NO_CARDS = 1 << 51  # a seat that was in at the end has none entered


def card_bits(cards: Iterable[object]) -> int:
    return sum(map(_CARD_BITS.__getitem__, set(map(str, cards))))


class Trait(NamedTuple):
    """Something that a hand has or lacks."""

    name: str
    bit: int
    doubt: Doubt  # the doubt that a hand raises by lacking it
    near: int = 0  # any of these bits will nearly do


def seat_trait(seat: int) -> Trait:
    return Trait(_("seat {seat}").format(seat=seat), _SEATS[seat], Doubt.SEAT)


def holding_trait(ranks: str) -> Trait:
    """Two of a seat's own cards: a pair such as `KK`, or one of `AK`, `AQ`, `AJ` and `KQ`."""
    name = _("a seat with {cards}").format(cards="-".join(ranks).replace("T", "10"))
    if ranks in _BIG_CARDS:
        return Trait(name, _BIG_CARDS[ranks], Doubt.CARDS, NO_CARDS)
    return Trait(name, _POCKET_PAIRS[ranks[0]], Doubt.CARDS, NO_CARDS | _BOARD_PAIRS[ranks[0]])


def winning_trait(category: Category) -> Trait:
    name = _("won with: {hand}").format(hand=category.name.lower().replace("_", " "))
    return Trait(name, _WON_WITH[category], Doubt.CARDS, NO_CARDS)


def game_trait(game: Game) -> Trait:
    """Any game in which two cards must play, or any in which they need not."""
    return Trait(game_name(game), _game_bit(game), Doubt.GAME)


def _game_bit(game: Game) -> int:
    return _OMAHA if game.is_omaha else _NOT_OMAHA


def traits_of(hand: StoredHand, result: StoredResult | None, seats: Iterable[int]) -> int:
    bits = {_game_bit(hand.game), *(_SEATS[seat] for seat in seats)}
    boards = " ".join([hand.board, *hand.boards, *(run.cards for run in hand.runs)])
    for seat in hand.seats:
        ranks = [card[0] for card in seat.cards.split()]
        bits |= {_POCKET_PAIRS[rank] for rank in ranks if ranks.count(rank) > 1}
        bits |= {_BOARD_PAIRS[rank] for rank in ranks if rank in boards}
        bits |= {bit for two, bit in _BIG_CARDS.items() if set(two) <= set(ranks)}
        if not (ranks or seat.folded):
            bits.add(NO_CARDS)
    if result:
        bits |= {_WON_WITH[category] for category in result.winning_categories}
    return sum(bits)


class RoughTime(NamedTuple):
    """The time in which a hand fits, and how far outside that it still comes near."""

    since: datetime
    until: datetime
    margin: timedelta
    is_a_moment: bool = False  # so the nearer to the middle, the better
    repeats: timedelta | None = None  # the same time on an earlier day is near too

    @property
    def middle(self) -> datetime:
        return self.since + (self.until - self.since) / 2

    def distance(self, played_at: datetime) -> float:
        leeway, off = self.middle - self.since, played_at - self.middle
        if self.since <= played_at < self.until:
            return 0.9 * abs(off) / leeway if self.is_a_moment else 0
        turns = round(off / self.repeats) if self.repeats else 0
        share = abs(off - turns * (self.repeats or timedelta())) / (leeway + self.margin)
        return _NEAR + share + min(abs(turns), 5) if share <= 1 else _WRONG


class Facts(NamedTuple):
    """What a recollection is held against."""

    played_at: datetime
    names: str  # every name that the hand has had, each run together
    words: Sequence[str]  # the words of its people's names
    amounts: Collection[Cents]
    total: Cents | None
    cards: int
    traits: int

    def amount_nearest(self, about: Cents | None) -> Cents | None:
        return None if about is None else min(self.amounts, key=lambda each: abs(each - about), default=None)


@dataclass(frozen=True, slots=True, kw_only=True)
class Recollection:
    """The things that a person may remember a little wrongly. A hand that fits them all is a full match."""

    names: tuple[str, ...] = ()  # parts of names, each run together
    about: Cents | None = None
    cards: tuple[Card, ...] = ()
    traits: tuple[Trait, ...] = ()
    when: RoughTime | None = None

    def nearness(self, hand: Facts) -> tuple[float, tuple[Doubt, ...]]:
        """How far the hand is from what is remembered, and each way in which it is not a full match."""
        each = list(self._distances(hand))
        doubts = dict.fromkeys(doubt for distance, doubt in each if distance >= _NEAR)
        return sum(distance for distance, _doubt in each), tuple(doubts)

    def _distances(self, hand: Facts) -> Iterator[tuple[float, Doubt]]:
        unentered = (_NEAR + 1, Doubt.NO_CARDS) if hand.traits & NO_CARDS else None
        yield from (_name_distance(name, hand) for name in self.names)
        if self.about is not None:
            yield _amount_distance(self.about, hand)
        if card_bits(self.cards) & ~hand.cards:
            yield unentered or (_WRONG, Doubt.CARDS)
        for trait in (each for each in self.traits if not each.bit & hand.traits):
            if trait.near & hand.traits & ~NO_CARDS:
                yield _NEAR, Doubt.BOARD_PAIR
            else:
                yield unentered if unentered and trait.near else (_WRONG, trait.doubt)
        if self.when:
            yield self.when.distance(hand.played_at), Doubt.TIME


def within_a_tenth(amount: Cents) -> tuple[Cents, Cents]:
    return amount - amount // 10, amount + amount // 10


def within_a_quarter(amount: Cents) -> tuple[Cents, Cents]:
    return amount - amount // 4, amount + amount // 4


def _amount_distance(about: Cents, hand: Facts) -> tuple[float, Doubt]:
    nearest = hand.amount_nearest(about)
    if nearest is not None and (off := abs(nearest - about)) <= about // 10:
        # People remember the size of the whole pot better than that of a part.
        return 8 * off / max(about, 1) + (0 if nearest == hand.total else 0.05), Doubt.AMOUNT
    if nearest is not None and off <= about // 4:
        return _NEAR + 4 * off / about, Doubt.AMOUNT
    return (_NEAR + 1, Doubt.UNCOUNTED) if hand.total is None else (_WRONG, Doubt.AMOUNT)


def _name_distance(name: str, hand: Facts) -> tuple[float, Doubt]:
    if name in hand.names:
        return 0 if name in hand.words else 0.5, Doubt.NAME
    if near := Spellings(hand.words).like(name):
        return _NEAR + min(near.values()), Doubt.SPELLING
    return _WRONG, Doubt.NAME


class Spellings:
    """Some words of names. One such as smith-jones or o'neil is also known by its ends, and without its punctuation."""

    def __init__(self, words: Sequence[str]) -> None:
        punctuated = [word for word in words if not word.isalpha()]
        self._words, self._spellings = list(words), list(words)
        for left_out in (r"[^\w\n]", r"[^\w\n].*", r"(?m)^.*[^\w\n]") if punctuated else ():
            self._words += punctuated
            self._spellings += re.sub(left_out, "", "\n".join(punctuated)).split("\n")  # a ledger has thousands

    def like(self, name: str) -> dict[str, int]:
        """The few words nearest to a name, each with its number of letters wrong, missing, added or swapped."""
        from rapidfuzz import process  # only a search needs it
        from rapidfuzz.distance import OSA, JaroWinkler

        if len(name) < _SHORTEST_MISSPELT or not name.isalpha():
            return {}
        most = 1 if len(name) < _LONG_NAME else 2
        found = process.extract(name, self._spellings, scorer=OSA.distance, score_cutoff=most, limit=None)
        nearest: dict[str, int] = {}
        for _spelling, wrong, place in sorted(found, key=lambda each: (each[1], JaroWinkler.distance(name, each[0]))):
            nearest.setdefault(self._words[place], int(wrong))
        return dict(islice(nearest.items(), _MOST_SPELLINGS))
