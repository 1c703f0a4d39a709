"""What if: the three ways to pay a hand again, and what would come of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from runtwice.books.debts import Debt, DebtState
from runtwice.books.proposal import Proposal, what_if, what_if_awarded, what_if_pushed
from runtwice.books.record import HandRecord
from runtwice.core.hand import Hand
from runtwice.core.language import _
from runtwice.core.money import Cents
from runtwice.core.problems import RunTwiceError
from runtwice.services.corrections import post_correction
from runtwice.ui.floor.desk import Desk
from runtwice.ui.floor.hand.forms import debt_states
from runtwice.ui.floor.hand.story import verdict
from runtwice.ui.floor.parts.form import Answers, Ask, Field, Form, amount_field, explained, suggested
from runtwice.ui.floor.parts.notes import Note
from runtwice.ui.floor.what_if.hand_form import hand_fields
from runtwice.ui.floor.what_if.reading import Reading
from runtwice.wording.history import debt_in_words
from runtwice.wording.terms import seat_name


class Way(Enum):
    CHANGE = auto()
    AWARD = auto()
    PUSHED = auto()


class Line(NamedTuple):
    seat: str
    before: str
    after: str
    change: str


@dataclass(frozen=True, slots=True)
class Outcome:
    note: Note
    lines: tuple[Line, ...] = ()  # the first holds the headings
    debts: tuple[str, ...] = ()
    proposal: Proposal | None = None  # None: there is nothing to post

    @property
    def owing(self) -> bool:
        return bool(self.proposal and self.proposal.debts)


class WhatIf:
    def __init__(self, desk: Desk, record: HandRecord) -> None:
        self._desk, self._record = desk, record
        self.paid = record.paid is not None
        words = _("What if: hand {number}") if self.paid else _("Finish hand {number}")
        self.title = words.format(number=record.number)
        self.action = _("Post the correction") if self.paid else _("Settle the hand")

    def ways(self) -> Iterator[tuple[Way, str, str]]:
        """Each with its name and what it is for."""
        yield Way.CHANGE, _("Change the hand"), ""
        words = _("Name each seat's share of the pots, whatever the cards say. Returns and deductions stand.")
        yield Way.AWARD, _("Award amounts"), words
        if self.paid:
            words = _("The entry is right, but the chips went elsewhere. Give all that each seat got, with returns.")
            yield Way.PUSHED, _("Really pushed"), words

    def fields(self, way: Way, answers: Answers) -> list[Field]:
        record, hand = self._record, self._record.hand
        if way is Way.CHANGE:
            return hand_fields(hand, answers, paid=self.paid)
        amounts = record.really_pushed if way is Way.PUSHED else record.paid.won if record.paid else {}
        seats = sorted({*amounts, *(() if way is Way.PUSHED else (seat.seat for seat in hand.seats))})
        return [amount_field(str(seat), seat_name(hand, seat), amounts.get(seat) or None, "0") for seat in seats]

    def outcome(self, way: Way, answers: Answers) -> Outcome:
        record, hand = self._record, self._record.hand
        try:
            if way is Way.CHANGE:
                hand = Reading(hand, answers, paid=self.paid).hand(self._desk.badge.name)
                proposal = what_if(record, hand)
            else:
                amounts = {int(seat): answers.amount(seat) or 0 for seat in answers}
                proposal = (what_if_awarded if way is Way.AWARD else what_if_pushed)(record, amounts)
        except RunTwiceError as error:
            return Outcome(_stopped(error, hand, self.fields(way, answers)))

        lines = tuple(self._side_by_side(way, proposal))
        if (proposal.hand, proposal.result, proposal.pushed) == (record.hand, record.paid, record.really_pushed):
            return Outcome(Note(_("As it stands"), _("Change something to see what it would pay.")), lines)
        debts = tuple(debt_in_words(proposal.hand, debt) for debt in proposal.debts)
        nobody = (_("Nobody owes anything"),) if self.paid else ()
        return Outcome(verdict(proposal.hand, proposal.result), lines, debts or nobody, proposal)

    def posting(self, proposal: Proposal) -> Form:
        def post(answers: Answers) -> HandRecord:
            states = {place: DebtState(answers[f"debt {place}"]) for place in range(1, len(proposal.debts) + 1)}
            return post_correction(self._desk.ledger, self._desk.badge, proposal, answers["reason"], states)

        def debt_field(place: int, debt: Debt) -> Field:
            return Field(f"debt {place}", debt_in_words(proposal.hand, debt), Ask.CHOICE, debt.state, debt_states())

        usual = [_("As ruled."), _("The camera shows it."), _("It was entered wrongly."), _("The players agree.")]
        intro = (
            _("A new entry in the name of {name} reverses the old one, which stays in the history.")
            if self.paid
            else _("The hand is settled in the name of {name}. Then have the chips pushed.")
        )
        fields = [
            suggested("reason", _("Reason"), usual),
            *(debt_field(*each) for each in enumerate(proposal.debts, 1)),
        ]
        return Form(self.action, fields, self.action, post, intro.format(name=self._desk.badge.name))

    def _side_by_side(self, way: Way, proposal: Proposal) -> Iterator[Line]:
        hand, after = proposal.hand, proposal.after
        before = proposal.pushed if way is Way.PUSHED else proposal.before

        def line(name: str, old: Cents, new: Cents) -> Line:
            if not self.paid:
                return Line(name, "", hand.money(new), "")
            change = f"{'+' if new > old else '−'}{hand.money(abs(new - old))}" if new != old else "–"
            return Line(name, hand.money(old), hand.money(new), change)

        if not self.paid:
            yield Line("", "", _("To push"), "")
        else:
            yield Line(
                "", *((_("Pushed"), _("Due")) if way is Way.PUSHED else (_("Stands"), _("What if"))), _("Change")
            )
        live = {seat.seat for seat in hand.live}
        for seat in sorted({*before, *after}):
            if before.get(seat) or after.get(seat) or seat in live:
                yield line(_("Seat {seat}").format(seat=seat), before.get(seat, 0), after.get(seat, 0))
        old, new = (
            sum(pot.deducted for pot in each.pots) if each else 0 for each in (self._record.paid, proposal.result)
        )
        if old or new:
            yield line(_("House"), old, new)


def _stopped(error: RunTwiceError, hand: Hand, fields: list[Field]) -> Note:
    if error.code != "not-payable":
        return Note(_("It cannot be paid yet"), _in_table_talk(explained(error, fields), hand), tone="bad")
    reasons = "\n".join(problem.message for problem in error.problems if problem.code != error.code)
    advice = _("Change the hand, or give the floor's word. Approving cannot stand in for a missing answer.")
    return Note(_("The verdict stops it"), reasons, advice, tone="bad")


def _in_table_talk(words: str, hand: Hand) -> str:
    """An error may name a place as a hand file would: `seats[2].cards`, `runs[1]`."""

    def seat(found: re.Match[str]) -> str:
        return _("the hand of seat {seat}").format(seat=hand.seats[int(found[1]) - 1].seat)

    words = re.sub(r"seats\[(\d+)\]\.cards", seat, words)
    return re.sub(r"runs\[(\d+)\]", lambda found: _("board {run}").format(run=found[1]), words)
