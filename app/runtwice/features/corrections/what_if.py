"""The three ways to correct a hand, and what would come of each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from runtwice.books.proposal import (
    Proposal,
    as_it_stands,
    what_if,
    what_if_awarded,
    what_if_paid_the_same,
    what_if_pushed,
)
from runtwice.books.record import HandRecord
from runtwice.books.staff import Role
from runtwice.core.hand import Hand
from runtwice.core.language import _, sentence
from runtwice.core.problems import RunTwiceError
from runtwice.features.corrections.commands import correction_form
from runtwice.features.corrections.hand_form import EVERY_SEAT, HandReader, form_fields
from runtwice.features.corrections.words import ComparisonRow, beside_the_payouts, changes_proposed, compared
from runtwice.features.debts.words import debts_after, held_after
from runtwice.features.disputes.words import receiver
from runtwice.features.hands.page import verdict
from runtwice.features.session import Session
from runtwice.output.form import (
    Answers,
    Field,
    Form,
    amount_field,
    explained,
    first_answers,
    heading,
    moment_field,
    suggested,
)
from runtwice.output.notes import Note
from runtwice.output.terms import dotted, party_name, run_in_words
from runtwice.output.text import Tone


class WhatIfMode(Enum):
    """The three ways to pay again: change the hand, award amounts, or say what was really pushed."""

    CHANGE = auto()
    AWARD = auto()
    PUSHED = auto()


@dataclass(frozen=True, slots=True)
class WhatIfResult:
    """What the answers so far would pay."""

    note: Note
    lines: tuple[ComparisonRow, ...] = ()  # the first holds the headings
    notes: tuple[Note, ...] = ()  # on the held chips, the debts and the changes
    proposal: Proposal | None = None  # None: there is nothing to post


class WhatIf:
    """Gives the page for a correction its fields, and works out what comes of their answers."""

    def __init__(self, session: Session, record: HandRecord) -> None:
        self._session, self._record = session, record
        self.paid = record.counts
        words = _("Correct hand {number}") if self.paid else _("Finish hand {number}")
        self.title = words.format(number=record.number)
        self.action = _("Post the correction") if self.paid else _("Settle the hand")

    def modes(self) -> Iterator[tuple[WhatIfMode, str, str]]:
        """The modes that suit this hand, each with its name and what it is for."""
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
            held = _("Leave out the chips that are held.") if self._record.held else ""
            yield WhatIfMode.PUSHED, _("Really pushed"), f"{words} {held}".strip()

    def fields(self, mode: WhatIfMode, answers: Answers) -> list[Field]:
        record, hand = self._record, self._record.hand
        if mode is WhatIfMode.CHANGE:
            return [*form_fields(hand, answers, paid=self.paid), *_particulars(self._session, hand)]
        if mode is WhatIfMode.PUSHED:
            amounts = as_it_stands(record).handed
            seats = sorted(amounts) + [seat for seat in EVERY_SEAT if seat not in amounts]
        else:
            amounts = record.paid.won if record.paid else {}
            seats = sorted(seat.seat for seat in hand.seats)
        fields = [amount_field(str(seat), receiver(record, seat), amounts.get(seat) or None, "0") for seat in seats]
        if mode is WhatIfMode.PUSHED:
            fields.insert(len(amounts), heading(_("Seats that were not in the hand")))
        return fields

    def outcome(self, mode: WhatIfMode, answers: Answers) -> WhatIfResult:
        record, hand = self._record, self._record.hand
        try:
            if mode is WhatIfMode.CHANGE:
                hand = HandReader(hand, answers, paid=self.paid).hand(self._session.signer.name)
                proposal = self._changed(hand, answers)
            else:
                amounts = {int(seat): answers.amount(seat) or 0 for seat in answers}
                proposal = (what_if_awarded if mode is WhatIfMode.AWARD else what_if_pushed)(record, amounts)
        except RunTwiceError as error:
            return WhatIfResult(_stopped(error, hand, self.fields(mode, answers)))

        lines = tuple(self._compared(mode, proposal))
        held = tuple(self._held(proposal))
        if proposal.changes_nothing(record):
            return WhatIfResult(Note(_("As it stands"), _("Change something to see what it would pay.")), lines, held)
        debts = "\n".join(debts_after(record, proposal))
        owed = [Note(debts, tone=Tone.WARN)] if proposal.debts else [Note(text=f"{debts}.")] if debts else []
        notes = *held, *owed, *self._changes(proposal)
        return WhatIfResult(verdict(proposal.hand, proposal.result), lines, notes, proposal)

    def posting(self, proposal: Proposal) -> Form:
        usual = [_("As ruled."), _("The camera shows it."), _("It was entered wrongly."), _("The players agree.")]
        usual += [dotted(own.cite, own.text) for own in proposal.hand.rules.own_rules]
        intro = (
            _("A new entry in the name of {name} reverses the old one, which stays in the history.")
            if self.paid
            else _("The hand is settled in the name of {name}. Then have the chips pushed.")
        ).format(name=self._session.signer.name)
        # On a small screen, the page may have had these out of sight.
        changes = (f"{what}: {how}." for note in self._changes(proposal) for what, how in note.facts if self.paid)
        intro = " ".join(filter(None, [intro, *changes, held_after(self._record, proposal)]))
        return correction_form(self._session, self._record, proposal, self.action, self.action, intro, usual)

    def _changed(self, hand: Hand, answers: Answers) -> Proposal:
        """The proposal for a changed hand. A change of particulars alone keeps any amounts that the floor named."""
        record, whole = self._record, _with_particulars(self._session, hand, answers)
        same_cards = self.paid and hand == record.hand and (whole != hand or record.has_doubtful_debts)
        return what_if_paid_the_same(record, whole) if same_cards else what_if(record, whole)

    def _held(self, proposal: Proposal) -> Iterator[Note]:
        money, handed, held_for = proposal.hand.money, proposal.handed, proposal.held_for
        if not held_for:
            return
        columns = {_("{} pushed already") if self.paid else _("{} to push"): handed, _("{} held for it"): held_for}
        facts = []
        for seat in sorted({*filter(handed.get, handed), *held_for}):
            amounts = (words.format(money(column[seat])) for words, column in columns.items() if column.get(seat))
            facts.append((sentence(party_name(seat)), ", ".join(amounts)))
        held = _("{amount} is held").format(amount=money(self._record.held))
        yield Note(held, "" if self.paid else _("Do not push what is held."), tone=Tone.WARN, facts=facts)

    def _changes(self, proposal: Proposal) -> Iterator[Note]:
        if changes := beside_the_payouts(changes_proposed(self._record, proposal, self._session.settings)):
            yield Note(_("What changes"), facts=[(each.what, each.old_and_new) for each in changes])

    def _compared(self, mode: WhatIfMode, proposal: Proposal) -> Iterator[ComparisonRow]:
        record, hand, result = self._record, proposal.hand, proposal.result
        if mode is WhatIfMode.PUSHED:
            return compared(record.names, hand, record.decided, result, _("Pushed"), _("Due"), proposal.pushed)
        new_name = _("Corrected") if self.paid else _("To push")
        return compared(record.names, hand, record.decided, result, _("Stands"), new_name)


def _stopped(error: RunTwiceError, hand: Hand, fields: list[Field]) -> Note:
    if error.code != "not-payable":
        return Note(_("It cannot be paid yet"), _in_table_talk(explained(error, fields), hand), tone=Tone.BAD)
    reasons = "\n".join(problem.message for problem in error.problems if problem.code != error.code)
    advice = _("Change the hand, or approve it. Approving cannot stand in for a missing answer.")
    return Note(_("The verdict stops it"), reasons, advice, tone=Tone.BAD)


def _in_table_talk(words: str, hand: Hand) -> str:
    """Replaces a hand file's places in an error, such as `seats[2].cards`, with words that the floor uses."""

    def seat(found: re.Match[str]) -> str:
        return _("the hand of seat {seat}").format(seat=hand.seats[int(found[1]) - 1].seat)

    words = re.sub(r"seats\[(\d+)\]\.cards", seat, words)
    return re.sub(r"runs\[(\d+)\]", lambda found: run_in_words(hand, int(found[1])), words)


def _particulars(session: Session, hand: Hand) -> Iterator[Field]:
    yield heading(_("When and where"))
    if hand.played_at:
        yield moment_field("played_at", _("Played"), session.settings.local(hand.played_at), span=2)
    yield Field("table", _("Table"), value=hand.table, span=2)
    yield suggested("dealer", _("Dealer"), session.room.names(Role.DEALER), hand.dealer, span=2)
    yield Field("note", _("The dealer's note"), value=" ".join(hand.note.split()), span=2)


def _with_particulars(session: Session, hand: Hand, answers: Answers) -> Hand:
    """The hand with its time, table, dealer and note from the form. An untouched field keeps its exact value."""
    was = first_answers(_particulars(session, hand))
    touched = {key: answers[key].strip() for key in was if answers.get(key, was[key]) != was[key]}
    if "played_at" in touched:
        hand = replace(hand, played_at=session.settings.on_the_clock(answers.moment("played_at")))
    return replace(
        hand,
        table=touched.get("table", hand.table),
        dealer=touched.get("dealer", hand.dealer),
        note=touched.get("note", hand.note),
    )
