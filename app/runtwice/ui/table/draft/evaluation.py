"""All that follows from a draft: the hand, its verdict, and the one thing that is needed next."""

from dataclasses import replace
from enum import Enum, auto
from functools import cached_property

from runtwice.core.cards import Card
from runtwice.core.deductions import suggested_rake
from runtwice.core.hand import Hand, Run
from runtwice.core.language import _
from runtwice.core.money import Cents
from runtwice.core.problems import Problem, RunTwiceError
from runtwice.core.result import Pot, Result, Verdict
from runtwice.core.settlement import check, settle
from runtwice.core.stub import stub_needed, stub_size
from runtwice.core.terms import Terms, terms_of
from runtwice.ui.felt.slots import Slot, slots_of
from runtwice.ui.table.draft.cards import next_empty
from runtwice.ui.table.draft.consent import agreement_of, stakes_of
from runtwice.ui.table.draft.hands import approved_terms, counted_hand, deductions_of, with_cards
from runtwice.ui.table.draft.model import Call, Consent, Draft
from runtwice.ui.table.draft.money import bare_all_ins
from runtwice.ui.table.draft.winners import declared_run


class Need(Enum):
    """The hand needs one of these next."""

    STATUS = auto()
    SEATS = auto()  # more seats, or the street that says they are all in
    MIDDLE = auto()
    REACH = auto()
    FIX = auto()
    REFUSED = auto()  # it was refused
    DEALT_IN = auto()
    CONSENT = auto()
    RAKE = auto()
    FLOOR = auto()
    CARDS = auto()
    WINNER = auto()
    BUTTON = auto()
    RECORDING = auto()


class Evaluation:
    """An evaluation builds a draft's hand and asks `check` and `settle`. It divides no money itself."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.problem: Problem | None = None
        self.result: Result | None = None
        self.question: Call | None = None  # the winner that is still to name

        self.hand = counted_hand(draft)
        self.pots: tuple[Pot, ...] = ()  # before deductions
        if len(self.hand.live) > 1 and self._ask_core(paying=False) and self.result:
            self.pots = self.result.pots
        self.suggested_rake: Cents = sum(each.amount for each in suggested_rake(self.hand, self.pots))

        self._add_terms()
        self.slots = slots_of(self.hand, self.boards) if draft.street or draft.double_board else ()
        self.cards: dict[Slot, Card] = {slot: card for slot, card in draft.cards if slot in self.slots}
        self._add_showdown()
        if self.pots:
            self._ask_core(paying=False)
        self.need = self._need_of_money() or self._need_of_verdict() or self._need_of_showdown()

    @cached_property
    def terms(self) -> Terms:
        return terms_of(self.hand, self.pots)

    @property
    def boards(self) -> int:
        return 1 if self.hand.first_board_only else len(self.hand.runs)

    @property
    def as_it_stands(self) -> Hand:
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
    def unplaced(self) -> list[int]:
        """All-in seats with nothing in front, which have yet to be given their pots in the middle."""
        return [seat for seat in bare_all_ins(self.draft) if seat not in dict(self.draft.reach)]

    @property
    def rake_unseen(self) -> bool:
        return self.draft.rake is None and self.suggested_rake not in (0, self.draft.rake_seen)

    @property
    def may_be_approved(self) -> bool:
        """An approval given before the answers are in would only be withdrawn by them."""
        return self.need is Need.FLOOR and all(
            reason.verdict is not Verdict.NEEDS_INFORMATION for reason in (self.result.reasons if self.result else ())
        )

    def tidied(self) -> Draft:
        """Drops for good the consent and the approval that no longer fit, once the dealer has stopped editing."""
        draft = self.draft
        if draft.focus:
            return draft
        if draft.consent.stakes not in (None, stakes_of(draft, self.pots)):
            notice = _("The pots or the runs changed, so ask everyone again.") if draft.consent.answers else ""
            draft = replace(draft, consent=Consent(), notice=notice)
        if draft.approval and not self.hand.floor:
            draft = replace(draft, approval=None, notice=_("The hand changed, so the floor's approval is withdrawn."))
        return draft

    def _add_terms(self) -> None:
        agreement, boards = agreement_of(self.draft, self.pots)
        deductions = deductions_of(self.draft, self.hand, self.pots)
        self.hand = replace(self.hand, agreement=agreement, runs=(Run(),) * boards, deductions=deductions)
        if (approval := self.draft.approval) and approval.of == approved_terms(self.hand):
            self.hand = replace(self.hand, floor=approval.ruling)

    def _add_showdown(self) -> None:
        runs = list(self.hand.runs)
        for number in range(1, self.boards + 1):
            pots = self.pots if number == 1 else self.terms.covered
            runs[number - 1], question = declared_run(self.draft, self.hand, number, pots)
            self.question = self.question or question
        self.hand = with_cards(replace(self.hand, runs=tuple(runs)), self.slots, self.cards)

    def _ask_core(self, *, paying: bool) -> bool:
        try:
            self.result = settle(self.hand) if paying else check(self.hand)
        except RunTwiceError as error:
            self.problem = error.problems[0]
            self.result = self.result if paying else None
        return self.problem is None

    def _need_of_money(self) -> Need | None:
        draft = self.draft
        if draft.unasked:
            return Need.STATUS
        if len(self.hand.live) < 2 or not (draft.street or draft.double_board):
            return Need.SEATS
        if bare_all_ins(draft) and not self.hand.middle:
            return Need.MIDDLE
        if self.unplaced:
            return Need.REACH
        if self.problem:
            return Need.FIX
        return None if self.pots else Need.SEATS

    def _need_of_verdict(self) -> Need | None:
        assert self.result
        stopped = not self.result.payable
        if stopped and self.result.verdict is Verdict.REFUSED and not self.draft.called:
            return Need.REFUSED
        if self.hand.agreement and self.boards > 1:
            full_table = replace(self.hand, dealt_in=self.draft.setup.seats)
            if self.draft.dealt_in is None and stub_size(full_table) < stub_needed(full_table, self.boards):
                return Need.DEALT_IN
            if self.terms.silent:
                return Need.CONSENT
        if self.rake_unseen:
            return Need.RAKE
        return Need.FLOOR if stopped else None

    def _need_of_showdown(self) -> Need:
        if not self.hand.yet_to_call:
            contested = sum(not seat.mucked for seat in self.hand.live) > 1
            if contested and not self.draft.declaring and len(self.cards) < len(self.slots):
                return Need.CARDS
            if self.question:
                return Need.WINNER
        if self._ask_core(paying=True):
            return Need.RECORDING
        return Need.BUTTON if self.problem and self.problem.code == "button-needed" else Need.FIX
