"""One hand of a PokerStars history, or of a site that writes its histories in the same way, such as GGPoker."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, tzinfo
from zoneinfo import ZoneInfo

from runtwice.core.cards import Card, read_cards
from runtwice.core.games import FULL_BOARD, Kind, Street
from runtwice.core.hand import DeductionKind
from runtwice.core.money import Cents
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

# Under another brand, only a line with a date is a heading: a player may be called anything.
HEADING = re.compile(
    r"(?:(?P<site>Poker[A-Za-z]{0,20}+)[\w. ]{0,30}? |(?=.*\d{4}[/-]\d\d?[/-]\d)(?:(?P<brand>\w[\w.&' -]{0,40}?) )?)"
    r"(?:Hand|Game) #(?P<id>[\w-]{1,40}):(?P<title>.*)"
)
HOLE_CARDS = "*** HOLE CARDS ***"
SUMMARY = re.compile(r"\*\*\* ?SUMMARY ?\*\*\*", re.IGNORECASE)

_RUNS = {None: 1, "FIRST": 1, "SECOND": 2, "THIRD": 3}
_TIME = re.compile(r"(\d{4})/(\d\d?)/(\d\d?)(?: -)? (\d\d?):(\d\d):(\d\d)(?P<eastern> \(?ET)?")
_TABLE = re.compile(r"Table '(?P<name>.*)'(?:.*Seat #(?P<button>\d\d?) is the button)?")
_SEAT = re.compile(rf"Seat (?P<seat>\d\d?): (?P<name>.+) \({AMOUNT} in chips")
_MARK = re.compile(r"\*\*\* (?:(?P<run>FIRST|SECOND|THIRD) )?(?:(?P<street>FLOP|TURN|RIVER)|SHOW ?DOWN) \*\*\*")
_CARDS = re.compile(r"\[([^][]*)\]")
_RETURNED = re.compile(rf"Uncalled bet \({AMOUNT}\) returned to (?P<name>.+)")
_ADDED = re.compile(rf"Cash Drop to Pot ?: total {AMOUNT}")
_POST = re.compile(
    r": (?:posts (?:the )?)?(?P<what>ante|small blind|big blind|small & big blinds|button blind|missed blind|"
    rf"dead blind|straddle) {AMOUNT}"
)
_WAGER = re.compile(rf": (?:calls|bets|(?P<raises>raises (?:\S+ ){{0,3}}to)) {AMOUNT}")
_COLLECTED = re.compile(rf" collected {AMOUNT} from (?:the )?(?:main |side )?pot")
_CASHED_OUT = " cashed out"  # PokerStars then keeps the pot. GGPoker pays it by the cards, and its cash-out apart
_ALL_IN = re.compile(r" and (?:is all-in|has reached the .{0,20}cap)")
_TOTAL = re.compile(rf"Total [Pp]ot ?:? ?{AMOUNT}")
_POT = re.compile(rf"(?:Main|Side) [Pp]ot(?:-\d\d?)?:? {AMOUNT}")
_FEE = re.compile(rf"\| ?(?P<name>[A-Za-z][A-Za-z ]{{0,20}}?) ?:? {AMOUNT}")
_BOARD = re.compile(r"(?:(?P<run>FIRST|SECOND|THIRD) )?Board:? ?\[")
_WON = re.compile(rf"\b(?:won|collected) \({AMOUNT}\)")
_FATE = re.compile(r"(?: \([a-z ]{1,20}\)){0,3} (?P<fate>folded|mucked|showed)(?: \[(?P<cards>[^][]*)\])?")


def site_of(heading: re.Match[str]) -> str:
    if heading["site"] == "Poker":
        return "ClubGG" if heading["id"].startswith("ring_") else "GGPoker"
    return heading["site"] or heading["brand"] or "Unnamed site"


def read_stars(title: str, lines: Sequence[str]) -> Transcript:
    """Reads one hand. `title` is what follows the hand's number, and `lines` are the rest of the hand."""
    stakes = _TIME.split(title)[0]
    transcript = Transcript(
        game=game_in(stakes),
        limit=limit_in(stakes),
        kind=Kind.TOURNAMENT if "Tournament #" in stakes else Kind.CASH,
        played_at=_time_in(title),
    )
    if "Hand cancelled" in lines:
        raise RunTwiceError("cancelled", "The site cancelled the hand.")
    if (summary := next((place for place, line in enumerate(lines) if SUMMARY.match(line)), None)) is None:
        raise cut_off()
    reader = _Reader(transcript)
    for line in _with_boards_named(lines[:summary]):
        reader.play(line)
    reader.sum_up(lines[summary + 1 :])
    return transcript


def _with_boards_named(lines: Sequence[str]) -> Iterator[str]:
    """ClubGG gives a street once for each board, betting and all. This names the boards, and keeps the betting once."""
    opening: list[str] = []
    streets: dict[str, list[list[str]]] = {}  # each time that a street is given: its mark, and the lines under it
    section = opening
    for line in lines:
        if mark := _MARK.match(line):
            streets.setdefault(mark["street"] or "", []).append(section := [])
        section.append(line)
    showdowns = streets.pop("", [])
    marks = [section[0] for sections in streets.values() for section in sections]
    if len(marks) == len(streets) or any(mark.split()[1] in _RUNS for mark in marks):
        yield from lines
        return
    yield from opening
    for street, sections in streets.items():
        yield from _numbered([[mark] for mark in dict.fromkeys(section[0] for section in sections)])
        moves = max((section[1:] for section in sections), key=len)
        if any(Counter(section[1:]) - Counter(moves) for section in sections):
            raise unreadable(f"It gives the {street.lower()} for two boards, with different betting under each.")
        yield from moves
    yield from _numbered(showdowns)


def _numbered(sections: Sequence[Sequence[str]]) -> Iterator[str]:
    """The lines of each section, with FIRST, SECOND or THIRD put into its mark."""
    names = [name for name in _RUNS if name]
    if len(sections) > len(names):
        raise other_game("A hand with more than three boards is not judged.")
    for name, (mark, *rest) in zip(names, sections, strict=False):
        yield from (mark.replace("*** ", f"*** {name} ", 1), *rest)


def _time_in(title: str) -> datetime | None:
    """When the hand was played. PokerStars gives Eastern time last, and a time with no zone is taken as UTC."""
    for found in reversed([*_TIME.finditer(title)]):
        zone: tzinfo = ZoneInfo("America/New_York") if found["eastern"] else UTC
        year, month, day, hour, minute, second = map(int, found.groups()[:6])
        try:
            return datetime(year, month, day, hour, minute, second, tzinfo=zone) if 1970 < year < 9000 else None
        except ValueError:
            continue
    return None


def _board_in(line: str) -> tuple[Card, ...]:
    """The cards on a line, or none if they are garbled: the summary gives each board again."""
    try:
        return read_cards(" ".join(_CARDS.findall(line)))
    except RunTwiceError:
        return ()


class _Reader:
    def __init__(self, transcript: Transcript) -> None:
        self._hand = transcript
        self._names: list[str] = []  # longest first, since one name may begin with another
        self._run = 1

    def play(self, line: str) -> None:
        hand = self._hand
        if any(line.startswith(name) and self._move(hand.players[name], line[len(name) :]) for name in self._names):
            return
        if mark := _MARK.match(line):
            self._run = _RUNS[mark["run"]]
            if mark["street"]:
                hand.deal(self._run, Street(mark["street"].lower()), _board_in(line))
        elif seat := _SEAT.match(line):
            self._sit(seat)
        elif returned := _RETURNED.fullmatch(line):
            if (player := hand.players.get(returned["name"].strip())) is None:
                raise unreadable("A bet is returned to someone who has no seat.")
            player.returned += amount_of(returned)
        elif table := _TABLE.match(line):
            hand.table, hand.button = table["name"], int(table["button"] or 0) or None
        elif added := _ADDED.match(line):
            hand.added += amount_of(added)

    def _sit(self, seat: re.Match[str]) -> None:
        hand, name = self._hand, seat["name"].strip()
        hand.sit(name, SeatedPlayer(int(seat["seat"]), name, amount_of(seat)))
        self._names = sorted(hand.players, key=len, reverse=True)
        hand.currency = seat["before"] or seat["after"] or ""
        hand.in_cents |= bool(hand.currency or amount_of(seat) % 100)

    def _move(self, player: SeatedPlayer, words: str) -> bool:
        """Plays a move, or returns False for chat, a time-out, or the rest of another player's name."""
        words = words.replace(" :", ":", 1) if words.startswith(" :") else words
        if words.startswith((": folds", ": checks")):
            player.folded |= words.startswith(": folds")
            self._hand.act(player)
        elif wager := _WAGER.match(words):
            (player.bet_to if wager["raises"] else player.bet)(amount_of(wager))
            self._hand.act(player)
        elif post := _POST.match(words):
            self._post(player, post["what"], amount_of(post))
        elif words.startswith(": shows ["):
            player.show(read_cards(" ".join(_CARDS.findall(words)[:1])))
        elif words.startswith(": mucks"):
            player.mucked = True
        elif collected := _COLLECTED.match(words):
            self._hand.collected.append(Winnings(self._run, player.seat, amount_of(collected)))
        elif words.startswith(_CASHED_OUT):
            raise RunTwiceError("cash-out", "A player cashed out, so the cards did not decide what was paid.")
        else:
            return False
        player.all_in |= bool(_ALL_IN.search(words))
        return True

    def _post(self, player: SeatedPlayer, what: str, amount: Cents) -> None:
        hand = self._hand
        player.dealt = True
        if what == "ante":
            player.ante += amount
        elif what == "small blind" and not (hand.small_blind or hand.big_blind):
            hand.small_blind = amount
            player.bet(amount)
        elif what in ("big blind", "button blind"):
            hand.big_blind = max(hand.big_blind, amount)
            player.bet(amount)
        elif what == "straddle":
            player.bet_to(amount)
        else:
            # Blinds that were missed: the big one plays, and the small one is dead.
            live = min(amount, hand.big_blind) if what == "small & big blinds" else 0
            player.bet(live)
            player.dead += amount - live

    def sum_up(self, lines: Sequence[str]) -> None:
        self._read_total(lines)
        for place, board in enumerate(filter(None, map(_BOARD.match, lines)), 1):
            self._mend_board(_RUNS[board["run"]] if board["run"] else place, _board_in(board.string))
        won: Counter[int] = Counter()
        for player in self._hand.players.values():
            start = f"Seat {player.seat}: {player.name}"
            for words in (line.removeprefix(start) for line in lines if line.startswith(start)):
                won[player.seat] += sum(map(amount_of, _WON.finditer(words)))
                if fate := _FATE.match(words):
                    player.folded |= fate["fate"] == "folded"
                    player.mucked |= fate["fate"] == "mucked"
                    if fate["fate"] == "showed":
                        player.show(read_cards(fate["cards"] or ""))
        self._add_missing_winnings(won)

    def _read_total(self, lines: Sequence[str]) -> None:
        hand = self._hand
        total = next(filter(None, map(_TOTAL.match, lines[:-1])), None)  # as the last line, it may have lost its rake
        if total is None:
            is_whole = any(line.startswith("Seat ") for line in lines)
            raise unreadable("Its summary does not give the total pot.") if is_whole else cut_off()
        hand.total = amount_of(total)
        hand.pots = list(map(amount_of, _POT.finditer(total.string)))
        for fee in _FEE.finditer(total.string):
            kind = DeductionKind.RAKE if fee["name"] in ("Rake", "Tax") else DeductionKind.JACKPOT
            hand.fees[kind] = hand.fees.get(kind, 0) + amount_of(fee)

    def _mend_board(self, run: int, cards: tuple[Card, ...]) -> None:
        """Completes a board from the summary. There GGPoker leaves out what a later run shares with the first."""
        boards = self._hand.boards
        if len(set(boards.get(run, ()))) != FULL_BOARD:
            boards[run] = boards.get(1, ())[: max(0, FULL_BOARD - len(cards))] + cards if run > 1 else cards

    def _add_missing_winnings(self, won: Counter[int]) -> None:
        """Adds winnings that only the summary gives. A line that states another amount is never overruled."""
        hand, collected = self._hand, Counter[int]()
        for _run, seat, amount in hand.collected:
            collected[seat] += amount
        missing = {seat: gap for seat, gap in (won - collected).items() if not collected[seat] or gap in hand.pots}
        if not collected or collected.total() + sum(missing.values()) + sum(hand.fees.values()) == hand.total:
            hand.collected += [Winnings(1, seat, amount) for seat, amount in missing.items()]
