"""Settles each hand of another room's history, and says where the operator paid differently."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from runtwice.core.cards import Card
from runtwice.core.drop import is_unusual
from runtwice.core.games import FULL_BOARD, MOST_SEATS, STREET_WITH, Layout
from runtwice.core.hand import Agreement, Deduction, FloorRuling, Hand, MiddlePot, Run, Seat
from runtwice.core.money import Cents, decimal, spoken
from runtwice.core.pots import count_pots, uncalled_bet
from runtwice.core.problems import Problem, RunTwiceError
from runtwice.core.result import Result
from runtwice.core.settlement import check, settle
from runtwice.formats.histories.files import hand_texts
from runtwice.formats.histories.transcript import SeatedPlayer, Transcript, other_game, unreadable
from runtwice.formats.input.fields import Document, printable
from runtwice.formats.input.rule_file import built_in
from runtwice.formats.stored.hand import write_hand
from runtwice.formats.stored.result import write_result

REASONS = {
    "no-showdown": "no showdown",
    "cash-out": "cashed out",
    "other-game": "another game",
    "cut-off": "cut off",
    "cancelled": "cancelled",
    "cards-hidden": "cards not shown",
    "unreadable": "unreadable",
}
_CARDS_HIDDEN = Problem("cards-hidden", "A pot went to a hand that the history does not show.")


@dataclass(frozen=True, slots=True)
class Difference:
    """A seat that took more or less from the table than was due, an uncalled bet included."""

    seat: int
    name: str
    paid: Cents
    due: Cents

    @property
    def over(self) -> Cents:
        return self.paid - self.due


@dataclass(frozen=True, slots=True, kw_only=True)
class Audit:
    """One hand of a history, with what was paid and what was due, or why it was not judged."""

    site: str
    id: str
    file: str
    line: int
    skipped: Problem | None = None
    hand: Hand | None = None
    result: Result | None = None
    differences: tuple[Difference, ...] = ()
    note: str = ""
    high_fees: str = ""  # in words, if the site took more than any usual rake

    @property
    def matches(self) -> bool | None:
        return None if self.skipped else not (self.differences or self.high_fees)

    @property
    def is_suspect(self) -> bool:
        """Whether a hand that was not judged needs a look all the same: it makes no sense, or its fees do not."""
        return self.skipped is not None and (self.skipped.code == "unreadable" or bool(self.high_fees))

    @property
    def summary(self) -> str:
        if self.skipped:
            return f"Not judged. {self.skipped.message} {self.high_fees}".strip()
        return " ".join(self.explained()) or "Paid as RunTwice would pay it."

    def explained(self) -> list[str]:
        if (hand := self.hand) is None:
            return []
        seats = [
            f"Seat {each.seat} ({each.name}) was paid {hand.money(each.paid)}, not {hand.money(each.due)}: "
            f"{hand.money(abs(each.over))} {'over' if each.over > 0 else 'short'}."
            for each in self.differences
        ]
        return [self.high_fees, *seats] if self.high_fees else seats


def audit_file(path: Path) -> Iterator[Audit]:
    """Every hand in the file, in its order. Only a file that holds no history at all is an error."""
    for name, hand_text in hand_texts(path):
        audit = Audit(site=hand_text.site, id=hand_text.id, file=name, line=hand_text.line)
        try:
            transcript = hand_text.read()
            audit = replace(audit, high_fees=_high_fees(transcript))
            yield _judged(audit, transcript)
        except RunTwiceError as error:
            yield replace(audit, skipped=_why_not(error.problems[0]))


def _why_not(problem: Problem) -> Problem:
    if problem.code == "winner-needed":
        return _CARDS_HIDDEN
    return Problem(problem.code if problem.code in REASONS else "unreadable", problem.message)


def _high_fees(transcript: Transcript) -> str:
    """Words for fees that no usual rake explains, or nothing. A site's own schedule is not known here."""
    fees, pot = sum(transcript.fees.values()), transcript.total or 0
    if not is_unusual(fees, pot, transcript.big_blind, transcript.chip):
        return ""
    taken, out_of = (spoken(amount, printable(transcript.currency)) for amount in (fees, pot))
    return f"The site took {taken} from a pot of {out_of}, which is far more than a usual rake."


def _judged(audit: Audit, transcript: Transcript) -> Audit:
    hand = _rebuilt(transcript, audit.site, audit.id)
    result = settle(hand)
    differences = tuple(_differences(transcript, hand, result))
    if any(each.over > 0 and _paid_unseen(transcript, hand, each.seat) for each in differences):
        return replace(audit, skipped=_CARDS_HIDDEN)
    note = _note(hand, result, differences) if differences else ""
    return replace(audit, hand=hand, result=result, differences=differences, note=note)


def _differences(transcript: Transcript, hand: Hand, result: Result) -> Iterator[Difference]:
    players = sorted(transcript.players.values(), key=lambda player: player.seat)
    paid = Counter({player.seat: player.returned for player in players})
    if not paid.total() and transcript.total not in (None, hand.total):
        paid.update(result.returned)  # old histories leave an uncalled bet out of the pot without a word
    for _run, seat, amount in transcript.collected:
        paid[seat] += amount
    due = Counter(result.won) + Counter(result.returned)
    names = {seat.seat: seat.name for seat in hand.seats}
    for player in players:
        if paid[player.seat] != due[player.seat]:
            yield Difference(player.seat, names.get(player.seat, ""), paid[player.seat], due[player.seat])


def _paid_unseen(transcript: Transcript, hand: Hand, number: int) -> bool:
    """Whether a seat's cards are missing from a history that does not say it mucked. It may well have won."""
    presumed = any(seat.seat == number and seat.mucked for seat in hand.seats)
    return presumed and not any(player.seat == number and player.mucked for player in transcript.players.values())


def _note(hand: Hand, result: Result, differences: tuple[Difference, ...]) -> str:
    if gap := sum(each.over for each in differences):
        return f"In all, {hand.money(abs(gap))} {'more' if gap > 0 else 'less'} was paid than the pots held after fees."
    odd = sum(sum(division.odd) for pot in result.pots for division in pot.divisions)
    if all(abs(each.over) <= odd for each in differences):
        return "Only odd chips went another way."
    notes = []
    if hand.deductions:
        before_fees = Counter(settle(replace(hand, deductions=())).won) + Counter(result.returned)
        if all(each.paid <= before_fees[each.seat] for each in differences):
            notes.append("Only the fees were shared another way.")
    if len(result.pots) > 1 and any(deduction.pot is None for deduction in hand.deductions):
        notes.append("The history does not tell which pot bore the fees. They were taken from the main pot.")
    return " ".join(notes)


def write_audit(audit: Audit) -> Document:
    written: Document = {
        "site": audit.site,
        "id": audit.id,
        "file": audit.file,
        "line": audit.line,
        "matches": audit.matches,
        "differences": [
            {"seat": d.seat, "name": d.name, "paid": decimal(d.paid), "due": decimal(d.due), "over": decimal(d.over)}
            for d in audit.differences
        ],
    }
    if audit.skipped:
        written["skipped"] = {"code": audit.skipped.code, "message": audit.skipped.message}
    if audit.high_fees:
        written["high_fees"] = audit.high_fees
    if audit.note:
        written["note"] = audit.note
    if audit.hand and audit.result:
        written |= {"hand": write_hand(audit.hand), "result": write_result(audit.result)}
    return written


def _rebuilt(transcript: Transcript, site: str, number: str) -> Hand:
    players = _dealt_in(transcript)
    if not (live := sum(not player.folded for player in players)):
        raise unreadable("No seat that stayed in the hand could be read.")
    seats = tuple(_seats(transcript, players))
    # With no showdown no payout is judged, so all that matters is money that went missing.
    if live > 1 or sum(seat.put_in + seat.dead for seat in seats) - _returned(transcript) > (transcript.total or 0):
        _refuse_another_total(transcript, seats)
    if live == 1:
        raise RunTwiceError("no-showdown", "Everyone else folded, so there was no showdown.")
    board, runs = _boards(transcript)
    if transcript.double_board and len(transcript.boards) > 2:
        raise other_game("Betting on more than two boards is not judged.")
    agreed = len(runs) > 1 and not transcript.double_board
    hand = Hand(
        rules=built_in("pokerstars-online") if site == "PokerStars" else built_in(),
        game=transcript.game,
        limit=transcript.limit,
        kind=transcript.kind,
        blinds=tuple(sorted(filter(None, (transcript.small_blind, transcript.big_blind)))),
        unit=transcript.chip,
        currency=printable(transcript.currency),
        button=transcript.button if (transcript.button or 0) <= MOST_SEATS else None,
        dealt_in=len(players),
        board=board,
        runs=runs,
        layout=Layout.of(transcript.double_board),
        seats=seats,
        middle=(MiddlePot(transcript.added),) if transcript.added else (),
        agreement=Agreement(len(runs), tuple(seat.seat for seat in seats if not seat.folded)) if agreed else None,
        id=number,
        played_at=transcript.played_at,
        table=printable(transcript.table),
        note=f"From a {site} history.",
    )
    if not check(hand).payable:
        # The boards were dealt, whatever a rule would say, and the question is how they were paid.
        hand = replace(hand, floor=FloorRuling(site, "The history shows that it was dealt this way."))
    return replace(hand, deductions=tuple(_deductions(transcript, hand)))


def _dealt_in(transcript: Transcript) -> list[SeatedPlayer]:
    """The players dealt in. One who posted, had chips left and never answered the bet counts as folded."""
    players = [player for player in transcript.players.values() if player.dealt]
    bet = max((player.bets - player.returned for player in players), default=0)

    def left(player: SeatedPlayer) -> bool:
        has_chips = not player.all_in and player.bets + player.ante + player.dead < player.stack
        return has_chips and player.bets < bet and not (player.acted or player.cards)

    return [replace(player, folded=True) if left(player) else player for player in players]


def _refuse_another_total(transcript: Transcript, seats: tuple[Seat, ...]) -> None:
    """The bets must make the stated pot. That may hold an uncalled bet, or lack all of it or the part above an ante."""
    middle = (MiddlePot(transcript.added),)
    hand = Hand(rules=built_in(), currency=printable(transcript.currency), seats=seats, middle=middle)
    uncalled = sum(uncalled_bet(hand).values()) if len(seats) > 1 else hand.total
    returned = (0, uncalled, _returned(transcript))
    if transcript.total is not None and hand.total - transcript.total not in returned:
        stated = hand.money(transcript.total)
        raise unreadable(f"The bets add up to {hand.money(hand.total)}, but the pot is given as {stated}.")


def _returned(transcript: Transcript) -> Cents:
    return sum(player.returned for player in transcript.players.values())


def _boards(transcript: Transcript) -> tuple[tuple[Card, ...], tuple[Run, ...]]:
    """The cards that were out when the betting closed, and each run's own."""
    boards = [transcript.boards.get(run, ()) for run in range(1, max(transcript.boards, default=1) + 1)]
    if any(len(board) != FULL_BOARD for board in boards):
        raise unreadable("It went to a showdown, but a board does not have five cards.")
    shared = transcript.cards_out_at_last_action
    if len(boards) > 1:
        shared = sum(len(set(cards)) == 1 for cards in zip(*boards, strict=True))
    if shared not in STREET_WITH:
        raise other_game("Boards that share a part of the flop are not judged.")
    return boards[0][:shared], tuple(Run(board[shared:]) for board in boards if board[shared:])


def _seats(transcript: Transcript, players: Sequence[SeatedPlayer]) -> Iterator[Seat]:
    # Antes match one another only if everyone posts one. A big-blind ante is dead money.
    antes_match = all(player.ante for player in players)
    tabled = {player.seat for player in players if len(player.cards) >= transcript.game.hole_cards}
    for player in players:
        put_in = player.bets + (player.ante if antes_match else 0)
        spent = player.bets + player.ante + player.dead
        hidden = not player.folded and player.seat not in tabled
        if spent or not player.folded:
            yield Seat(
                seat=player.seat,
                name=printable(player.name),
                put_in=put_in,
                dead=spent - put_in,
                all_in=not player.folded and (player.all_in or spent >= player.stack),
                folded=player.folded,
                mucked=hidden and (player.mucked or bool(tabled)),  # PokerNow does not log a muck
                cards=() if hidden or player.folded else player.cards,
            )


def _deductions(transcript: Transcript, hand: Hand) -> Iterator[Deduction]:
    """Each fee from the pot that bore it. Where the history does not tell, from the main pot first."""
    fees = {kind: amount for kind, amount in transcript.fees.items() if amount}
    borne = _borne_by_each_pot(transcript, hand) if fees else []
    for kind, left in fees.items():
        if not borne:
            yield Deduction(left, kind)
        for place, room in enumerate(borne):
            if amount := min(left, room):
                borne[place] -= amount
                left -= amount
                yield Deduction(amount, kind, place + 1)


def _borne_by_each_pot(transcript: Transcript, hand: Hand) -> list[Cents]:
    counted = [pot.amount for pot in count_pots(hand).pots]
    fees = sum(transcript.fees.values())
    if len(counted) == 1:
        return [fees] if fees <= counted[0] else []
    left = transcript.pots or _collected_from_each_pot(transcript, hand)
    borne = [before - after for before, after in zip(counted, left, strict=False)]
    return borne if len(left) == len(counted) and min(borne, default=0) >= 0 and sum(borne) == fees else []


def _collected_from_each_pot(transcript: Transcript, hand: Hand) -> list[Cents]:
    """What each pot paid out. GGPoker names no pots, but gives each of a seat's awards a line, main pot first."""
    lines = defaultdict(list)
    for run, seat, amount in reversed(transcript.collected):
        lines[run, seat].append(amount)
    pots = settle(hand).pots
    try:
        return [sum(lines[award.run, award.seat].pop() for award in pot.awards) for pot in pots]
    except IndexError:
        return []
