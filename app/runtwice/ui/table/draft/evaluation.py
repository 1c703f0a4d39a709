"""All that follows from a draft: the hand, its verdict, and the one thing that is needed next."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import cached_property

from runtwice.core.cards import Card
from runtwice.core.drop import drop_over_the_rule, run_fee, suggested_drop
from runtwice.core.drop_rules import RAKE_AGAIN
from runtwice.core.eligibility import Terms, one_burn, stub_needed, stub_size, terms_of
from runtwice.core.games import DERAILMENT
from runtwice.core.hand import Deduction, DeductionKind, Hand, MiddlePot, Run, Seat
from runtwice.core.money import Cents
from runtwice.core.pots import count_pots
from runtwice.core.problems import Problem, RunTwiceError
from runtwice.core.result import Result, Verdict
from runtwice.core.settlement import check, settle
from runtwice.ui.felt.model import Slot, shared_rows, slots_of
from runtwice.ui.table.draft.count import pots_in_the_middle
from runtwice.ui.table.draft.floor import hold_problem, open_incident
from runtwice.ui.table.draft.model import ChipCount, Draft, SeatGroups
from runtwice.ui.table.draft.players import agreement_of, is_all_in, levels, may_be_asked, seats_from
from runtwice.ui.table.draft.showdown import Deciding, WinnerWanted, declared_run, next_empty


class Need(Enum):
    """The one thing that a hand needs next."""

    SEATS = auto()  # more seats, or the street, which says that every seat has been tapped
    STREET = auto()  # of a double board
    INCIDENT = auto()
    FIX = auto()  # of something that does not add up
    REFUSED = auto()  # to run it once, or to call the floor
    STAKES = auto()
    POT_SIZE = auto()
    DEALT_IN = auto()  # how many, for the size of the stub
    CONSENT = auto()
    FLOOR = auto()
    SHORT_HANDED = auto()  # how many were dealt in, for the cap on the rake
    RAKE = auto()
    HIGH_DROP = auto()  # the dealer's word that a drop over the rule is meant
    CARDS = auto()
    LOWEST_RIVER = auto()
    WINNER = auto()
    COUNT = auto()
    BETS = auto()  # to give back, after a fouled deck
    BUTTON = auto()
    RECORDING = auto()


_NEEDS_OF_PAYING = {"button-needed": Need.BUTTON, "count-needed": Need.COUNT, "award-needed": Need.BETS}


class Evaluation:
    """Builds a draft's hand, and asks `check` and `settle` about it. It divides no money itself."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.problem: Problem | None = None
        self.result: Result | None = None
        self.question: WinnerWanted | None = None
        self.deciding: Deciding = []
        self.hand = seated_hand(draft)
        # Before deductions. With no count, they have only their seats.
        self.pots = count_pots(self.hand).pots if len(self.hand.live) > 1 else ()
        self.big_enough = max(self.hand.pot_at_least, sum(pot.amount for pot in self.pots)) >= self.hand.min_pot

        agreement, boards = agreement_of(draft, self.pots)
        self.hand = replace(self.hand, agreement=agreement, runs=(Run(),) * boards)
        self.repeats = self.hand.runs_of_each_board(boards)
        self._add_approval()
        self.incident = open_incident(draft, self.hand)
        self.suggested = self._drop_for(self.hand)
        if not self.hand.fouled:
            deductions = _deductions(draft, self.hand, self.suggested, self._runs_paid_for)
            self.hand = replace(self.hand, deductions=deductions)

        self.slots = slots_of(self.hand, self.boards, draft.live[::-1]) if draft.street or draft.bomb_pot else ()
        self.cards: dict[Slot, Card] = {slot: card for slot, card in draft.cards if slot in self.slots}
        self.hand = with_cards(self.hand, self.slots, self.cards)
        if self.pots and self._ask_core(paying=False) and self.slots and not self.hand.fouled:
            self._add_winners()
        self.need = self._need_of_seats() or self._need_of_verdict() or self._need_of_showdown()

    def reused_for(self, draft: Draft) -> "Evaluation":
        """Evaluates a draft with the same entries as this one's. If the hand is the same too, this is updated."""
        binding, was = draft.kept.binding, self.draft
        # A new binding only fixes the answers that are there, but it may also vouch for the size of the pot.
        is_same_hand = binding == was.kept.binding or (binding and binding.pot_at_least <= self.hand.pot_at_least)
        if not is_same_hand or (draft.began, draft.approval) != (was.began, was.approval):
            return Evaluation(draft)
        self.draft = draft
        return self

    @cached_property
    def terms(self) -> Terms:
        return terms_of(self.hand, self.pots)

    @property
    def boards(self) -> int:
        return 1 if self.hand.first_board_only else len(self.hand.runs)

    @property
    def grouping(self) -> SeatGroups:
        """The seats of each contested pot."""
        return tuple(pot.seats for pot in self.pots if pot.contested)

    @cached_property
    def as_it_stands(self) -> Hand:
        """The hand with every card so far, even of a board or a seat that is only partly entered."""
        return with_cards(self.hand, self.slots, self.cards, partly=True)

    @property
    def cursor(self) -> Slot | None:
        """Where the next card goes, if cards are being entered."""
        if self.draft.focus:
            return None
        if self.draft.cursor in self.slots:
            return self.draft.cursor
        return next_empty(self.draft, self.slots) if self.need is Need.CARDS else None

    @property
    def all_answered(self) -> bool:
        """Whether everyone has said yes, a no has left nothing to ask, or it is to be run once."""
        if not self.hand.agreement:
            return self.draft.consent.once and may_be_asked(self.draft) and self.need is not Need.SEATS
        return bool(self.pots and self.draft.consent.answers) and (self.repeats == 1 or not self.terms.silent)

    @property
    def drop_over(self) -> Cents:
        """How much more is being dropped than the rule set explains."""
        over = drop_over_the_rule(self.hand, self.result) if self.result and self.hand.deductions else {}
        return sum(amount for amount in over.values() if amount > 0)

    @property
    def reasons(self) -> tuple[str, ...]:
        return tuple(reason.code for reason in self.result.reasons) if self.result else ()

    @property
    def may_be_approved(self) -> bool:
        """Whether the floor can approve now. It waits for the answers, which would withdraw an earlier approval."""
        reasons = self.result.reasons if self.result else ()
        return self.need is Need.FLOOR and all(each.verdict is not Verdict.NEEDS_INFORMATION for each in reasons)

    @property
    def suggested_total(self) -> Cents:
        return sum(each.amount for each in self.suggested)

    @property
    def _runs_paid_for(self) -> int:
        return 1 if self.hand.first_board_only else self.repeats

    def _burns_depend_on_players(self) -> bool:
        possible = range(len(self.hand.seats), self.draft.setup.seats + 1)
        return len({one_burn(replace(self.hand, dealt_in=each), self.boards) for each in possible}) > 1

    def _drop_is_unseen(self) -> bool:
        """Whether the rules suggest a drop that the dealer has neither accepted nor typed over."""
        typed = {
            DeductionKind.RAKE: self.draft.rake,
            DeductionKind.JACKPOT: self.draft.jackpot,
            DeductionKind.RUN_FEE: self.draft.run_fee,
        }
        return self.suggested_total != self.draft.drop_seen and any(typed[each.kind] is None for each in self.suggested)

    def _drop_for(self, hand: Hand) -> tuple[Deduction, ...]:
        return () if hand.fouled else suggested_drop(hand, self.pots, self._runs_paid_for)

    def _add_approval(self) -> None:
        """Puts the floor's approval on the hand, unless there is an objection that the floor never saw."""
        approval = self.draft.approval
        if approval and self.pots and approval.of == approved_terms(self.hand):
            self._ask_core(paying=False)
            if approval.ruling.first_board or self.hand.fouled or set(self.reasons) <= set(approval.reasons):
                self.hand = replace(self.hand, floor=approval.ruling)

    def _add_winners(self) -> None:
        """Adds each board's winners to the hand once all are named, since a part might seem to defy the cards."""
        whole, wanted = list(self.hand.runs), []
        for number in self.hand.runs_with_winners(self.boards):
            pots = self.terms.covered if number > 1 else self.pots
            run, question = declared_run(self.draft, self.hand, number, pots, self.deciding)
            if question:
                wanted.append(question)
            else:
                whole[number - 1] = run
        self.question = min(wanted, key=lambda each: each.turn, default=None)
        if tuple(whole) != self.hand.runs:
            self.hand = replace(self.hand, runs=tuple(whole))
            self._ask_core(paying=False)

    def _ask_core(self, *, paying: bool) -> bool:
        """Settles the hand, or only checks it. Keeps the result or the problem, and says whether all is well."""
        try:
            self.result = settle(self.hand) if paying else check(self.hand)
        except RunTwiceError as error:
            self.problem = error.problems[0]
            self.result = self.result if paying else None
        return self.problem is None

    def _need_of_seats(self) -> Need | None:
        if len(self.hand.live) < 2 or not self.slots:
            return Need.SEATS
        if not (self.draft.street or self.hand.never_run_again):
            return Need.STREET
        return Need.INCIDENT if self.incident else Need.FIX if self.problem else None

    def _need_of_verdict(self) -> Need | None:
        assert self.result
        stopped = not self.result.payable
        if stopped and self.result.verdict is Verdict.REFUSED and not self.draft.kept.called:
            return Need.REFUSED
        full_table = replace(self.hand, dealt_in=self.draft.setup.seats)
        cap_unknown = self.draft.dealt_in is None and self._drop_for(full_table) != self.suggested
        if self.hand.agreement and self._runs_paid_for > 1 and not self.hand.fouled:
            if "stakes-unknown" in self.reasons:
                return Need.STAKES
            if "pot-unknown" in self.reasons:
                return Need.POT_SIZE
            may_be_short = stub_size(full_table) < stub_needed(full_table, self.boards)
            if self.draft.dealt_in is None and (may_be_short or self._burns_depend_on_players()):
                return Need.DEALT_IN
            if self.terms.silent and not self.draft.kept.binding:
                fee_unknown = cap_unknown and self.hand.table_rules.run_fee == RAKE_AGAIN  # the question states it
                return Need.SHORT_HANDED if fee_unknown else Need.CONSENT
        if stopped:
            return Need.FLOOR
        if cap_unknown and self.draft.rake is None:
            return Need.SHORT_HANDED
        if self.hand.counted and self._drop_is_unseen():  # with no count, the push states the schedule instead
            return Need.RAKE
        return Need.HIGH_DROP if self.drop_over > self.draft.drop_meant else None

    def _need_of_showdown(self) -> Need:
        if not (self.hand.yet_to_call or self.hand.fouled):
            contested = sum(not seat.mucked for seat in self.hand.live) > 1
            if contested and not self.draft.declaring and len(self.cards) < len(self.slots):
                return Need.CARDS
            if self.hand.drops_a_board and not self.hand.dropped_board:
                return Need.LOWEST_RIVER
            if self.question:
                return Need.WINNER
        checked, held = self.result, self.draft.kept.held
        if self._ask_core(paying=True):
            if not (held and self.result and (problem := hold_problem(self.hand, self.result, held))):
                return Need.RECORDING
            self.result, self.problem = checked, problem
        return _NEEDS_OF_PAYING.get(self.problem.code if self.problem else "", Need.FIX)


def seated_hand(draft: Draft) -> Hand:
    """The table's set-up with the seats and their money, before anyone is asked anything."""
    seats, middle, binding = _seats(draft), _middle(draft), draft.kept.binding
    by_eye = draft.setup.hand.min_pot if draft.big_enough else 0
    return replace(
        draft.setup.hand,
        unit=draft.setup.hand.table_rules.unit or draft.setup.hand.unit,  # the room's rule outweighs the set-up
        id=draft.id,
        played_at=draft.began,
        dealer=draft.dealer,
        note=draft.note,
        seats=seats,
        middle=middle,
        pot_at_least=max(binding.pot_at_least if binding else 0, by_eye),
        deductions=(Deduction(draft.dropped, taken=True),) if draft.dropped and middle else (),
        street=draft.street,
        incidents=draft.incidents,
        layout=draft.layout,
        lowest_river=draft.lowest_river if draft.layout == DERAILMENT else None,
        dealt_in=draft.dealt_in and max(draft.dealt_in, len(seats)),
        button=draft.button,
        action_pending=draft.action_pending,
        check_down=draft.check_down,
    )


def _seats(draft: Draft) -> tuple[Seat, ...]:
    count, live, names = draft.count or ChipCount(), draft.live, {**draft.setup.names, **draft.names}
    paid_in = {seat for amounts in (count.bets, count.dead) for seat in amounts if amounts[seat]}
    return tuple(
        Seat(
            seat,
            names.get(seat, ""),
            count.bets.get(seat, 0),
            count.dead.get(seat, 0),
            all_in=seat in live and is_all_in(draft, seat, draft.count),
            folded=seat not in live,
            mucked=seat in draft.mucked,
        )
        for seat in sorted({*live, *paid_in})
    )


def _middle(draft: Draft) -> tuple[MiddlePot, ...]:
    if count := draft.count:
        counted = enumerate(zip(count.middle, pots_in_the_middle(draft, count), strict=False))
        return tuple(MiddlePot(amount, seats if place else None) for place, (amount, seats) in counted if amount)
    groups = levels(draft)
    sides = (seats_from(groups, place) for place in range(1, len(groups)))
    return (MiddlePot(), *(MiddlePot(None, seats) for seats in sides if len(seats) > 1)) if groups else ()


def _deductions(draft: Draft, hand: Hand, suggested: Sequence[Deduction], repeats: int) -> tuple[Deduction, ...]:
    """The drop: what the dealer typed, and for each other kind, what the rule set suggests."""

    def of_kind(kind: DeductionKind, typed: Cents | None) -> list[Deduction]:
        return [each for each in suggested if each.kind is kind] if typed is None else [Deduction(typed, kind)]

    rake = [*hand.deductions, *of_kind(DeductionKind.RAKE, draft.rake)]
    fee = run_fee(hand, rake) * (repeats - 1) if draft.run_fee is None else draft.run_fee
    rest = *of_kind(DeductionKind.JACKPOT, draft.jackpot), Deduction(fee, DeductionKind.RUN_FEE)
    return tuple(each for each in (*rake, *rest, Deduction(draft.time, DeductionKind.TIME)) if each.amount)


def approved_terms(hand: Hand) -> str:
    """All that an approval rests on. If this changes, the approval is withdrawn. Amounts are no part of it."""
    facts = hand.street, hand.layout, hand.dealt_in, hand.action_pending, hand.check_down
    return repr(([seat.seat for seat in hand.live], hand.agreement, len(hand.runs), hand.game, hand.blinds, facts))


def with_cards(hand: Hand, slots: Sequence[Slot], cards: Mapping[Slot, Card], *, partly: bool = False) -> Hand:
    """The hand with its cards. A hand or a board that is only partly entered is left out, unless `partly`."""

    def cards_of(seat: int, run: int, *, out: bool = False) -> tuple[Card, ...]:
        own = [slot for slot in slots if (slot.seat, slot.run) == (seat, run)]
        own = own if seat else [slot for slot in own if (slot.place < hand.cards_out) == out]
        found = tuple(cards[slot] for slot in own if slot in cards)
        return found if partly or len(found) == len(own) else ()

    if not cards:
        return hand
    shared = tuple(cards_of(0, row, out=True) for row in shared_rows(hand))
    return replace(
        hand,
        board=() if hand.several_boards else shared[0],
        boards=shared if hand.several_boards and (any if partly else all)(shared) else (),
        seats=tuple(replace(seat, cards=cards_of(seat.seat, 0)) for seat in hand.seats),
        runs=tuple(Run(cards_of(0, number), run.high, run.low) for number, run in enumerate(hand.runs, 1)),
    )
