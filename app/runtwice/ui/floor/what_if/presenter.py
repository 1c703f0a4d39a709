"""What if: the three ways to pay a hand again, and what would come of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple

from runtwice.books.debts import Debt, DebtState
from runtwice.books.proposal import Proposal, what_if, what_if_awarded, what_if_pushed
from runtwice.books.record import HandRecord
from runtwice.core.hand import Hand
from runtwice.core.language import _, sentence
from runtwice.core.money import Cents
from runtwice.core.problems import RunTwiceError
from runtwice.services.corrections import post_correction
from runtwice.ui.floor.hand.forms import debt_states
from runtwice.ui.floor.hand.sections import verdict
from runtwice.ui.floor.session import Session
from runtwice.ui.floor.what_if.hand_form import hand_fields
from runtwice.ui.floor.what_if.hand_reader import HandReader
from runtwice.ui.kit.form import Answers, Ask, Field, Form, amount_field, explained, suggested
from runtwice.ui.kit.notes import Note
from runtwice.wording.history import debt_in_words
from runtwice.wording.summary import no_debt_without_a_count, share_changes
from runtwice.wording.terms import dotted, run_in_words, seat_label, seat_name
from runtwice.wording.tone import Tone


class WhatIfMode(Enum):
    """The floor can change the hand, award amounts, or say what was really pushed."""

    CHANGE = auto()
    AWARD = auto()
    PUSHED = auto()


class ComparisonRow(NamedTuple):
    """This row gives one seat's old and new payout."""

    seat: str
    before: str
    after: str
    change: str


@dataclass(frozen=True, slots=True)
class WhatIfResult:
    """This result says what the answers so far would pay."""

    note: Note
    lines: tuple[ComparisonRow, ...] = ()  # the first holds the headings
    debts: tuple[str, ...] = ()
    proposal: Proposal | None = None  # None: there is nothing to post

    @property
    def owing(self) -> bool:
        return bool(self.proposal and self.proposal.debts)


class WhatIf:
    """This presenter gives the what-if page its fields, and what comes of their answers."""

    def __init__(self, session: Session, record: HandRecord) -> None:
        self._session, self._record = session, record
        self.paid = record.counts
        words = _("What if: hand {number}") if self.paid else _("Finish hand {number}")
        self.title = words.format(number=record.number)
        self.action = _("Post the correction") if self.paid else _("Settle the hand")

    def modes(self) -> Iterator[tuple[WhatIfMode, str, str]]:
        """Each with its name and what it is for."""
        yield WhatIfMode.CHANGE, _("Change the hand"), ""
        hand = self._record.hand
        words = _("Name each seat's share of the pots, whatever the cards say. Returns and deductions stand.")
        if hand.fouled and hand.middle:
            words = _("The deck was fouled. Name what each seat takes back, apart from a bet that nobody matched.")
        elif not hand.counted:
            return  # the other ways name amounts
        yield WhatIfMode.AWARD, _("Award amounts"), words
        if self.paid:
            words = _("The entry is right, but the chips went elsewhere. Give all that each seat got, with returns.")
            yield WhatIfMode.PUSHED, _("Really pushed"), words

    def fields(self, mode: WhatIfMode, answers: Answers) -> list[Field]:
        record, hand = self._record, self._record.hand
        if mode is WhatIfMode.CHANGE:
            return hand_fields(hand, answers, paid=self.paid)
        amounts = record.really_pushed if mode is WhatIfMode.PUSHED else record.paid.won if record.paid else {}
        seats = sorted({*amounts, *(() if mode is WhatIfMode.PUSHED else (seat.seat for seat in hand.seats))})
        return [amount_field(str(seat), seat_name(hand, seat), amounts.get(seat) or None, "0") for seat in seats]

    def outcome(self, mode: WhatIfMode, answers: Answers) -> WhatIfResult:
        record, hand = self._record, self._record.hand
        try:
            if mode is WhatIfMode.CHANGE:
                hand = HandReader(hand, answers, paid=self.paid).hand(self._session.signer.name)
                proposal = what_if(record, hand)
            else:
                amounts = {int(seat): answers.amount(seat) or 0 for seat in answers}
                proposal = (what_if_awarded if mode is WhatIfMode.AWARD else what_if_pushed)(record, amounts)
        except RunTwiceError as error:
            return WhatIfResult(_stopped(error, hand, self.fields(mode, answers)))

        lines = tuple(self._side_by_side(mode, proposal) if proposal.hand.counted else self._shares(proposal))
        if (proposal.hand, proposal.result, proposal.pushed) == (record.hand, record.decided, record.really_pushed):
            return WhatIfResult(Note(_("As it stands"), _("Change something to see what it would pay.")), lines)
        debts = tuple(debt_in_words(proposal.hand, debt) for debt in proposal.debts)
        no_debt = _("Nobody owes anything") if proposal.hand.counted else no_debt_without_a_count()
        nobody = (no_debt,) if self.paid else ()
        return WhatIfResult(verdict(proposal.hand, proposal.result), lines, debts or nobody, proposal)

    def posting(self, proposal: Proposal) -> Form:
        def post(answers: Answers) -> HandRecord:
            states = {place: DebtState(answers[f"debt {place}"]) for place in range(1, len(proposal.debts) + 1)}
            return post_correction(self._session.ledger, self._session.signer, proposal, answers["reason"], states)

        def debt_field(place: int, debt: Debt) -> Field:
            return Field(f"debt {place}", debt_in_words(proposal.hand, debt), Ask.CHOICE, debt.state, debt_states())

        usual = [_("As ruled."), _("The camera shows it."), _("It was entered wrongly."), _("The players agree.")]
        usual += [dotted(own.cite, own.text) for own in proposal.hand.rules.own_rules]
        intro = (
            _("A new entry in the name of {name} reverses the old one, which stays in the history.")
            if self.paid
            else _("The hand is settled in the name of {name}. Then have the chips pushed.")
        )
        fields = [
            suggested("reason", _("Reason"), usual),
            *(debt_field(*each) for each in enumerate(proposal.debts, 1)),
        ]
        return Form(self.action, fields, self.action, post, intro.format(name=self._session.signer.name))

    def _shares(self, proposal: Proposal) -> Iterator[ComparisonRow]:
        yield ComparisonRow("", *((_("Stands"), _("What if")) if self.paid else ("", _("To push"))), "")
        for pot, changes in groupby(share_changes(self._record.decided, proposal.result), lambda each: each.pot):
            if pot:
                yield ComparisonRow(sentence(pot), "", "", "")
            for each in changes:
                yield ComparisonRow(seat_label(each.seat), each.before if self.paid else "", each.after, "")

    def _side_by_side(self, mode: WhatIfMode, proposal: Proposal) -> Iterator[ComparisonRow]:
        hand, after = proposal.hand, proposal.after
        before = proposal.pushed if mode is WhatIfMode.PUSHED else proposal.before

        def line(name: str, old: Cents, new: Cents) -> ComparisonRow:
            if not self.paid:
                return ComparisonRow(name, "", hand.money(new), "")
            change = f"{'+' if new > old else '−'}{hand.money(abs(new - old))}" if new != old else "–"
            return ComparisonRow(name, hand.money(old), hand.money(new), change)

        if not self.paid:
            yield ComparisonRow("", "", _("To push"), "")
        else:
            yield ComparisonRow(
                "",
                *((_("Pushed"), _("Due")) if mode is WhatIfMode.PUSHED else (_("Stands"), _("What if"))),
                _("Change"),
            )
        live = {seat.seat for seat in hand.live}
        for seat in sorted({*before, *after}):
            if before.get(seat) or after.get(seat) or seat in live:
                yield line(seat_label(seat), before.get(seat, 0), after.get(seat, 0))
        old, new = (
            sum(pot.deducted for pot in each.pots) if each else 0 for each in (self._record.paid, proposal.result)
        )
        if old or new:
            yield line(_("House"), old, new)


def _stopped(error: RunTwiceError, hand: Hand, fields: list[Field]) -> Note:
    if error.code != "not-payable":
        return Note(_("It cannot be paid yet"), _in_table_talk(explained(error, fields), hand), tone=Tone.BAD)
    reasons = "\n".join(problem.message for problem in error.problems if problem.code != error.code)
    advice = _("Change the hand, or approve it. Approving cannot stand in for a missing answer.")
    return Note(_("The verdict stops it"), reasons, advice, tone=Tone.BAD)


def _in_table_talk(words: str, hand: Hand) -> str:
    """An error may name a place as a hand file would: `seats[2].cards`, `runs[1]`."""

    def seat(found: re.Match[str]) -> str:
        return _("the hand of seat {seat}").format(seat=hand.seats[int(found[1]) - 1].seat)

    words = re.sub(r"seats\[(\d+)\]\.cards", seat, words)
    return re.sub(r"runs\[(\d+)\]", lambda found: run_in_words(hand, int(found[1])), words)
