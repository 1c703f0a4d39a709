"""From a stored hand back to a draft: one that was parked, or whose last inputs a kill cut off."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from runtwice.core.games import ONE_BOARD
from runtwice.core.hand import DeductionKind, FloorRuling, Hand, MiddlePot, Seat
from runtwice.core.incidents import Decision
from runtwice.core.result import Half
from runtwice.formats.input.table_file import TableSetup
from runtwice.ui.felt.model import cards_in
from runtwice.ui.table.draft.evaluation import Evaluation, approved_terms
from runtwice.ui.table.draft.floor import ruled
from runtwice.ui.table.draft.model import Answer, Approval, ChipCount, Consent, DeclaredWinners, Draft, answer_with
from runtwice.ui.table.draft.players import seats_from


def draft_of(hand: Hand, table: TableSetup) -> Draft:
    """The draft of a stored hand, under that hand's own rules and game."""
    kept = {key: getattr(hand, key) for key in ("rules", "game", "limit", "kind", "blinds", "time_raked", "unit")}
    kept["layout"] = hand.layout if hand.layout == table.hand.layout else ONE_BOARD
    seats = max([table.seats, *(seat.seat for seat in hand.seats)])
    setup = TableSetup(replace(table.hand, **kept), seats, table.names)

    def taken(kind: DeductionKind, already: bool = False) -> int:
        return sum(each.amount for each in hand.deductions if (each.kind, each.taken) == (kind, already))

    last_is_open = hand.incidents and not hand.incidents[-1].ruling
    draft = Draft(
        setup=setup,
        id=hand.id,
        began=hand.played_at,
        note=hand.note,
        street=hand.street or (hand.closed_on if hand.shared_by(1) else None),
        big_enough=hand.pot_at_least >= hand.min_pot > 0,
        dealt_in=hand.dealt_in,
        button=hand.button,
        action_pending=hand.action_pending,
        check_down=hand.check_down,
        cards=tuple(cards_in(hand).items()),
        calls=tuple(_calls(hand)),
        lowest_river=hand.lowest_river,
        rake=taken(DeductionKind.RAKE) if hand.deductions else None,
        dropped=taken(DeductionKind.RAKE, already=True),
        jackpot=taken(DeductionKind.JACKPOT) if hand.deductions else None,
        run_fee=taken(DeductionKind.RUN_FEE) if hand.deductions else None,
        incidents=hand.incidents,
        dealt_with=len(hand.incidents) - 1 if last_is_open else len(hand.incidents),
        time=taken(DeductionKind.TIME),
    )
    return with_answers(with_seats(draft, hand.seats, hand.middle), hand)


def with_seats(draft: Draft, seats: Sequence[Seat], middle: Sequence[MiddlePot]) -> Draft:
    def depth(seat: Seat) -> tuple[int, int, bool]:
        return seat.put_in, sum(pot.seats is None or seat.seat in pot.seats for pot in middle), not seat.all_in

    live = sorted((seat for seat in seats if not seat.folded), key=depth)
    stacks = tuple(tuple(seat.seat for seat in equal) for _depth, equal in groupby(live, depth))
    everyone = seats_from(stacks, 0)
    amounts = tuple(
        sum(pot.amount or 0 for pot in middle if tuple(sorted(pot.seats or everyone)) == seats_from(stacks, place))
        for place in range(len(stacks))
    )
    bets, dead = {seat.seat: seat.put_in for seat in seats}, {seat.seat: seat.dead for seat in seats if seat.dead}
    counted = all(pot.amount is not None for pot in middle) and any([*bets.values(), *dead.values(), *amounts])
    return replace(
        draft,
        stacks=stacks,
        all_in={seat.seat: seat.all_in for seat in live},
        names={seat.seat: seat.name for seat in seats if seat.name},
        mucked=tuple(seat.seat for seat in live if seat.mucked),
        count=ChipCount(bets, dead, amounts) if counted else None,
    )


def with_answers(draft: Draft, hand: Hand) -> Draft:
    draft = replace(draft, bomb_pot=hand.layout if hand.several_boards else None, dealt_anyway=False)
    if (said := hand.agreement) is None:
        return replace(draft, consent=Consent(once=len(hand.runs) == hand.boards_at_once))
    first = min(said.pots or [1])
    answers = *(Answer(seat, True, first) for seat in said.yes), *(Answer(seat, False, 1) for seat in said.no)
    return replace(draft, runs=said.runs or len(hand.runs), consent=Consent(answers, first))


def _calls(hand: Hand) -> Iterator[DeclaredWinners]:
    for number, run in enumerate(hand.runs, 1):
        lows = () if run.low is None else (*run.low, ())
        for half, order in ((Half.HIGH, run.high), (Half.LOW, lows)):
            for place, tied in enumerate(order):
                better = {seat for earlier in order[:place] for seat in earlier}
                among = tuple(seat.seat for seat in hand.live if seat.seat not in better)
                yield DeclaredWinners(number, half, among, tied)


def approval_of(now: Evaluation, ruling: FloorRuling) -> Approval:
    return Approval(ruling, approved_terms(now.hand), now.reasons)


def with_ruling(draft: Draft, decision: Decision, by: str, reason: str) -> Draft:
    """The draft with the floor's ruling on its open incident."""
    draft = ruled(draft, decision, by, reason)
    if decision.changes_who_is_paid:
        floor = FloorRuling(by, reason, decision is Decision.FIRST_BOARD)
        return replace(draft, approval=approval_of(Evaluation(draft), floor))
    return draft


def put_to_the_floor(hand: Hand) -> object:
    """All that the podium decides on, for comparing. Amounts and cards are not part of it."""
    return approved_terms(hand), [(each.kind, each.run, each.street) for each in hand.incidents]


def as_signed(now: Evaluation, signed_for: Hand) -> Draft | None:
    """The draft with the podium's ruling, or None if the hand is no longer the one that the podium saw."""
    if put_to_the_floor(now.as_it_stands) != put_to_the_floor(signed_for):
        return None
    if now.incident and (ruling := signed_for.incidents[-1].ruling):
        return with_ruling(now.draft, ruling.decision, ruling.by, ruling.reason)
    return answer_with(now.draft, approval=approval_of(now, signed_for.floor)) if signed_for.floor else None
