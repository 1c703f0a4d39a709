"""One hand of a PokerNow log."""

import re
import sqlite3  # noqa: TID251 - ours keeps temporary databases in memory
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from decimal import Decimal
from itertools import groupby, pairwise
from typing import NamedTuple

from runtwice.core.cards import Card, read_cards
from runtwice.core.games import MOST_SEATS, Street
from runtwice.core.problems import RunTwiceError
from runtwice.formats.histories.transcript import (
    AMOUNT,
    SeatedPlayer,
    Transcript,
    Winnings,
    amount_of,
    cut_off,
    game_in,
    limit_in,
    other_game,
    unreadable,
)
from runtwice.formats.input.fields import moment, quoted

START = re.compile(r"-- starting hand #(?P<number>\d{1,9})(?: \(id: (?P<id>[\w-]{1,40})\))?(?P<title>.*)")
END = re.compile(r"-- ending hand #(?P<number>\d{1,9})")
STACKS = ("Player stacks:", "Players stacks:")
_DEALER = re.compile(r'\(dealer: "(.*)"\)')
_SEAT = re.compile(rf'#(?P<seat>\d\d?) "(?P<key>(?P<name>.{{0,60}}?) @ [\w-]{{1,30}})" \({AMOUNT}\)')
_BOARD = re.compile(r"(?P<street>flop|turn|river)(?: \((?P<second>second (?:run|board))\))?:(?P<cards>.*)", re.I)
_RETURNED = re.compile(rf'Uncalled bet of {AMOUNT} returned to "(?P<key>.*)"')
_NEW_ID = re.compile(r'The player ".*" changed the ID from (?P<old>[\w-]+) to (?P<new>[\w-]+)')
_POST = re.compile(rf"posts an? (?P<what>[a-z ]{{1,30}}) of {AMOUNT}")
_WAGER = re.compile(rf"(?:calls|bets|raises to) {AMOUNT}")
_COLLECTED = re.compile(rf"collected {AMOUNT} from pot")
_SECOND = re.compile(r"on the second (?:run|board)")
_LIVE_POSTS = ("small blind", "big blind", "missed big blind", "straddle", "bet")
# A bounty is settled between the players, outside the pot.
_NO_MONEY = re.compile(r"\D*$|shows a |(?:paid|collected) \S+ (?:for|from) the ")
_GROUPED = re.compile(r"\d{1,3}(?:[,.'\s]\d{3}){1,5}")
_NUMBER = re.compile(r"\d{1,18}(?:[.,]\d{1,18})?(?:[Ee]\+?\d\d?)?")
_MOVE_WITH_NO_PLACE = """SELECT line FROM log WHERE place IS NULL AND entry GLOB '["-]*'"""
_LARGEST = 10**18


class LogRow(NamedTuple):
    """One row of a PokerNow log."""

    line: int
    entry: str
    at: str
    order: str = ""


def read_pokernow(rows: Sequence[LogRow]) -> Transcript:
    """Reads one hand from its rows, oldest first. Rows after its end, such as cards shown for fun, do not count."""
    start = START.match(rows[0].entry)
    end = next((place for place, row in enumerate(rows) if END.match(row.entry)), 0)
    if not (start and start[0].endswith("--") and rows[end].entry == f"-- ending hand #{start['number']} --"):
        raise cut_off()
    if len({board["second"] for row in rows[:end] if (board := _BOARD.match(row.entry))} - {None}) > 1:
        raise other_game("A double board that is also run twice is not judged.")
    title = start["title"].partition("(dealer:")[0]
    transcript = Transcript(game=game_in(title), limit=limit_in(title))
    with suppress(RunTwiceError):
        transcript.played_at = moment(rows[0].at)
    for row in rows[1:end]:
        _play(transcript, row.entry)
    if not transcript.players:
        raise unreadable("It does not say who sat where, as logs from before July 2020 do not.")
    if (dealer := _DEALER.search(start["title"])) and dealer[1] in transcript.players:
        transcript.button = transcript.players[dealer[1]].seat
    return transcript


def _play(hand: Transcript, entry: str) -> None:
    if entry.startswith('"'):
        if key := max((key for key in hand.players if entry.startswith(f'"{key}" ')), key=len, default=None):
            _move(hand, hand.players[key], entry[len(key) + 3 :])
        elif hand.players and not _NO_MONEY.match(entry.rpartition('" ')[2]):
            raise unreadable(f"{quoted(entry)} is by someone who has no seat.")
    elif board := _BOARD.match(entry):
        hand.deal(2 if board["second"] else 1, Street(board["street"].lower()), _cards(board["cards"]))
        hand.double_board |= board["second"] == "second board"
    elif entry.startswith(STACKS):
        for seat in _SEAT.finditer(entry):
            hand.sit(seat["key"], SeatedPlayer(int(seat["seat"]), seat["name"], amount_of(seat)))
            hand.in_cents |= "." in seat["amount"]
    elif (returned := _RETURNED.fullmatch(entry)) and returned["key"] in hand.players:
        hand.players[returned["key"]].returned += amount_of(returned)
    elif change := _NEW_ID.match(entry):
        for key in [key for key in hand.players if key.endswith(f" @ {change['old']}")]:
            player = hand.players.pop(key)
            hand.players[f"{player.name} @ {change['new']}"] = player


def _move(hand: Transcript, player: SeatedPlayer, words: str) -> None:
    """Plays one move. PokerNow gives every amount as the seat's total for the street, also in a call."""
    player.all_in |= "and go all in" in words
    player.dealt |= words.startswith(("posts ", "collected ")) and not _NO_MONEY.match(words)
    if words in ("folds", "checks"):
        player.folded |= words == "folds"
        hand.act(player)
    elif wager := _WAGER.match(words):
        player.bet_to(amount_of(wager))
        hand.act(player)
    elif post := _POST.match(words):
        _post(hand, player, post)
    elif words.startswith("shows a "):
        player.show(_cards(words.removeprefix("shows a ").rstrip(".")))
    elif collected := _COLLECTED.match(words):
        hand.collected.append(Winnings(2 if _SECOND.search(words) else 1, player.seat, amount_of(collected)))
    elif not _NO_MONEY.match(words):
        raise unreadable(f"{quoted(words)} is not understood.")


def _post(hand: Transcript, player: SeatedPlayer, post: re.Match[str]) -> None:
    what, amount = post["what"], amount_of(post)
    if what == "ante":
        player.ante += amount
    elif what in _LIVE_POSTS:
        player.bet_to(amount)
    else:
        player.dead += amount
    if what == "small blind":
        hand.small_blind = amount
    elif what == "big blind":
        hand.big_blind = amount
    if what in _LIVE_POSTS and hand.button is None:
        hand.button = player.seat - 1 or MOST_SEATS  # where a dead button would be


def _cards(words: str) -> tuple[Card, ...]:
    if "â" in words:  # a spreadsheet opened the log as Windows-1252, and saved the suits that way
        words = words.encode("cp1252", "replace").decode(errors="replace").replace("\ufffd", "♠")
    return read_cards(words)


def in_order(rows: Iterable[LogRow]) -> Iterator[LogRow]:
    """The rows in order of play. Logs that were pasted together stay apart, since their games may overlap."""
    for is_heading, log in groupby(rows, lambda row: row.entry.lower() == "entry"):
        if not is_heading:
            yield from _sorted(log)


def _sorted(rows: Iterable[LogRow]) -> Iterator[LogRow]:
    """Sorts one log by its `order` column, in a temporary database so that memory stays flat."""
    with closing(sqlite3.connect("")) as kept:
        kept.execute("CREATE TABLE log (line, entry, at, place)")
        kept.executemany("INSERT INTO log VALUES (?, ?, ?, ?)", ((*row[:3], _place(row)) for row in rows))
        way = _way_of(place for (place,) in kept.execute("SELECT place FROM log WHERE place NOT NULL ORDER BY line"))
        if way and (unplaced := kept.execute(_MOVE_WITH_NO_PLACE).fetchone()):
            message = f"Its rows were sorted, and line {unplaced[0]} has no number under order. Download the log again."
            raise RunTwiceError("bad-file", message)
        by = f"place {way}, line" if way else "line"
        yield from map(LogRow._make, kept.execute(f"SELECT line, entry, at, '' FROM log ORDER BY {by}"))


def _way_of(places: Iterable[int]) -> str:
    """The SQL direction in which to sort a log, or nothing if it is newest first, as PokerNow writes it."""
    rises, net = False, 0
    for before, after in pairwise(places):
        rises, net = rises or after > before, net + after - before
    return ("DESC" if net < 0 else "ASC") if rises else ""


def _place(row: LogRow) -> int | None:
    """The number under `order`, which a spreadsheet may have grouped or rounded."""
    digits = re.sub(r"\D", "", row.order) if _GROUPED.fullmatch(row.order) else row.order
    return min(int(Decimal(digits.replace(",", "."))), _LARGEST) if _NUMBER.fullmatch(digits) else None
