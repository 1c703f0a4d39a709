"""From a transcript to the `Hand` that a dealer would have entered."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from runtwice.core.cards import Card
from runtwice.core.games import FULL_BOARD, MOST_SEATS, STREET_WITH
from runtwice.core.hand import Agreement, Deduction, FloorRuling, Hand, MiddlePot, Run, Seat
from runtwice.core.money import Cents
from runtwice.core.pots import count_pots, uncalled_bet
from runtwice.core.problems import RunTwiceError
from runtwice.core.settlement import check, settle
from runtwice.formats.histories.transcript import SeatedPlayer, Transcript, unreadable
from runtwice.formats.input.fields import printable
from runtwice.formats.input.rule_file import built_in


def rebuild(transcript: Transcript, site: str, number: str) -> Hand:
    players = _dealt_in(transcript)
    if not (live := sum(not player.folded for player in players)):
        raise unreadable("No seat that stayed in the hand could be read.")
    if live == 1:
        raise RunTwiceError("no-showdown", "Everyone else folded, so there was no showdown.")
    board, runs = _boards(transcript)
    seats = tuple(_seats(transcript, players))
    agreed = len(runs) > 1 and not transcript.double_board
    hand = Hand(
        rules=built_in("pokerstars-online") if site == "PokerStars" else built_in(),
        game=transcript.game,
        limit=transcript.limit,
        kind=transcript.kind,
        blinds=tuple(sorted(filter(None, (transcript.small_blind, transcript.big_blind)))),
        unit=1 if transcript.in_cents else 100,
        currency=printable(transcript.currency),
        button=transcript.button if (transcript.button or 0) <= MOST_SEATS else None,
        dealt_in=len(players),
        board=board,
        runs=runs,
        double_board=transcript.double_board,
        seats=seats,
        middle=(MiddlePot(transcript.added),) if transcript.added else (),
        agreement=Agreement(len(runs), tuple(seat.seat for seat in seats if not seat.folded)) if agreed else None,
        id=number,
        played_at=transcript.played_at,
        table=printable(transcript.table),
        note=f"From a {site} history.",
    )
    _refuse_if_misread(transcript, hand)
    if not check(hand).payable:
        # The boards were dealt, whatever a rule would say, and the question is how they were paid.
        hand = replace(hand, floor=FloorRuling(site, "The history shows that it was dealt this way."))
    return replace(hand, deductions=tuple(_deductions(transcript, hand)))


def _dealt_in(transcript: Transcript) -> list[SeatedPlayer]:
    """A seat that posted, and was silent when the bet came to it with chips left, is out as if it had folded."""
    players = [player for player in transcript.players.values() if player.dealt]
    bet = max((player.bets - player.returned for player in players), default=0)

    def left(player: SeatedPlayer) -> bool:
        has_chips = not player.all_in and player.bets + player.ante + player.dead < player.stack
        return has_chips and player.bets < bet and not (player.acted or player.cards)

    return [replace(player, folded=True) if left(player) else player for player in players]


def _refuse_if_misread(transcript: Transcript, hand: Hand) -> None:
    """A site may leave an uncalled bet in its total, or take out all of it, or only the part that was no ante."""
    returned = (0, sum(uncalled_bet(hand).values()), sum(player.returned for player in transcript.players.values()))
    if transcript.total is not None and hand.total - transcript.total not in returned:
        stated = hand.money(transcript.total)
        raise unreadable(f"The bets add up to {hand.money(hand.total)}, but the pot is given as {stated}.")


def _boards(transcript: Transcript) -> tuple[tuple[Card, ...], tuple[Run, ...]]:
    """The cards that were out when the betting closed, and each run's own."""
    boards = [transcript.boards.get(run, ()) for run in range(1, max(transcript.boards, default=1) + 1)]
    if any(len(board) != FULL_BOARD for board in boards):
        raise unreadable("It went to a showdown, but a board does not have five cards.")
    shared = transcript.cards_out_at_last_action
    if len(boards) > 1:
        shared = sum(len(set(cards)) == 1 for cards in zip(*boards, strict=True))
    if shared not in STREET_WITH:
        raise RunTwiceError("other-game", "Boards that share a part of the flop are not judged.")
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
    """GGPoker names no pots, but gives a line to each of a seat's awards, the main pot's first."""
    lines = defaultdict(list)
    for run, seat, amount in reversed(transcript.collected):
        lines[run, seat].append(amount)
    pots = settle(hand).pots
    try:
        return [sum(lines[award.run, award.seat].pop() for award in pot.awards) for pot in pots]
    except IndexError:
        return []
