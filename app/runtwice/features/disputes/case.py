"""A dispute as one case: hear it, hold the chips, decide, hand over. It says what each step asks and offers."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property, partial
from typing import NamedTuple

from runtwice.books.custody import by_seat
from runtwice.books.debts import DebtState
from runtwice.books.disputes import Dispute, DisputeStep, Duty, Patron
from runtwice.books.entry import name_as_signed
from runtwice.books.holding import free_to_hold
from runtwice.books.payloads import DisputeOpened, DisputeStage
from runtwice.books.proposal import Proposal, as_it_stands
from runtwice.books.record import Concern, HandRecord, Status
from runtwice.core.language import N_, _
from runtwice.core.problems import RunTwiceError
from runtwice.core.result import Result
from runtwice.core.rule_settings import Topic
from runtwice.features.corrections.commands import count_form, debt_fields, debt_states
from runtwice.features.corrections.hand_form import FIRST_BOARD
from runtwice.features.corrections.what_if import WhatIf, WhatIfMode, WhatIfResult
from runtwice.features.corrections.words import ComparisonRow, changes_proposed, compared
from runtwice.features.debts.commands import debt_notes
from runtwice.features.debts.words import debt_in_words, over_the_limit
from runtwice.features.disputes import forms
from runtwice.features.disputes.actions import Ruling, decide, dispute_of, most_pressing, patron_details, refuse_to_hear
from runtwice.features.disputes.erasing import erase_form
from runtwice.features.disputes.words import (
    case_name,
    citable_rules,
    countdowns,
    decision_name,
    filed_in_a_line,
    handed,
    standing,
    still_to_do,
    whose,
)
from runtwice.features.session import Session, second_person, second_person_fields
from runtwice.features.staff.controls import HandAction
from runtwice.output.form import Answers, Ask, Field, Form, Remark, choice
from runtwice.output.notes import Note, NoteAction
from runtwice.output.terms import concern_name, counted_amount, debt_state_name, dotted, seat_label, status_name
from runtwice.output.text import Tone

_OTHER_RULE = "other"


class Step(Enum):
    """The steps of a case, in order."""

    HEAR = N_("Hear it")
    HOLD = N_("Hold the chips")
    DECIDE = N_("Decide")
    HAND_OVER = N_("Hand over")


class Remedy(Enum):
    """What a decision can do about the payout."""

    STANDS = auto()
    AS_ENTERED = auto()  # for a hand that is not paid yet
    FIRST_BOARD = auto()
    CORRECT = auto()  # on a page of its own
    WITHDRAWN = auto()


class Chosen(NamedTuple):
    """The remedy that a supervisor has picked, with what it would pay if it changes that."""

    remedy: Remedy
    tried: WhatIfResult | None = None

    @property
    def correction(self) -> Proposal | None:
        return self.tried.proposal if self.tried else None


class Submit(NamedTuple):
    """A button that acts on the step's answers. It gives the hand, or a form that has to be answered first."""

    act: Callable[[Answers], HandRecord | Form]


class Prompt(NamedTuple):
    """What one step shows. A button leads to a `Submit`, a `Step`, a `Remedy`, a form, a printout, or nowhere yet."""

    notes: Sequence[Note] = ()
    remedies: Mapping[Remedy, str] = {}
    fields: Sequence[Field] = ()
    remark: Callable[[Answers], Remark] = lambda _answers: Remark()
    buttons: Sequence[NoteAction] = ()
    chosen: Remedy | None = None


def _asking(form: Form, notes: Sequence[Note], buttons: Sequence[NoteAction]) -> Prompt:
    return Prompt(notes, fields=form.fields, remark=form.remark_on, buttons=buttons)


def _submit_button(form: Form) -> NoteAction:
    return NoteAction(form.action, Submit(form.submit), leading=True)


@dataclass(frozen=True)
class Case:
    """A dispute and its hand, as one person may work on it."""

    session: Session
    record: HandRecord
    dispute: Dispute
    patron: Patron | None
    barred: str  # why this person may not decide it

    @property
    def title(self) -> str:
        return dotted(_("Case {name}").format(name=case_name(self.record, self.dispute)), standing(self.dispute))

    @property
    def next_step(self) -> Step:
        if not self.dispute.is_open:
            return Step.HAND_OVER
        return Step.HOLD if len(self.dispute.steps) == 1 and self._can_hold else Step.DECIDE

    @property
    def done(self) -> set[Step]:
        dispute = self.dispute
        steps = {
            Step.HEAR: True,
            Step.HOLD: any(step.held for step in dispute.steps),
            Step.DECIDE: not dispute.is_open,
            Step.HAND_OVER: not (dispute.is_open or dispute.held),
        }
        return {step for step, is_done in steps.items() if is_done}

    @property
    def within_reach(self) -> set[Step]:
        dispute = self.dispute
        steps = {Step.HOLD: dispute.is_open, Step.HAND_OVER: dispute.held or not dispute.is_open}
        return {step for step in Step if steps.get(step, True)}

    def prompt(self, step: Step, chosen: Chosen | None) -> Prompt:
        match step:
            case Step.HEAR:
                return Prompt([self._complaint_in_full()], buttons=[self._next_button()])
            case Step.HOLD:
                return self._hold()
            case Step.DECIDE if self.dispute.is_open:
                return self._decide(chosen)
            case Step.HAND_OVER if self.dispute.held:
                return self._end_the_conflict() if self.record.is_in_conflict else self._hand_over()
        return Prompt([self._so_far(), *self._ruling(), *self._releases()], buttons=list(self._after_a_ruling()))

    def choose(self, remedy: Remedy) -> Chosen:
        return Chosen(remedy, self._ready_made.get(remedy))

    def beside(self, chosen: Chosen | None) -> tuple[Sequence[ComparisonRow], list[Note]]:
        """Who gets what, by the chosen remedy or else as the hand stands. A countdown comes before the other notes."""
        lines, notes = (chosen.tried.lines, chosen.tried.notes) if chosen and chosen.tried else self._as_it_stands()
        to_do = self._to_do()
        return lines, [to_do, *notes] if to_do.heading else [*notes, to_do]

    def _as_it_stands(self) -> tuple[Sequence[ComparisonRow], Sequence[Note]]:
        record, dispute = self.record, self.dispute
        held = _("{amount} is held").format(amount=record.hand.money(dispute.held)) if dispute.held else ""
        if self.record.is_in_conflict:  # either change's figures would pass for the answer
            return [], [Note(held, _("Who is due what depends on which change stands."), tone=Tone.WARN)]
        lines, notes = payouts_of(record, record.payout_before(dispute))
        if held:
            notes.append(Note(held, whose(record, dispute), tone=Tone.WARN))
        return lines, [*notes, *debt_notes(self.session, record)]

    def _complaint(self) -> Note:
        complaint, money = self.dispute.complaint, self.record.hand.money
        who = self.patron.name if self.patron else "", seat_label(complaint.seat) if complaint.seat else ""
        claim = _("{amount} in dispute").format(amount=money(complaint.amount)) if complaint.amount else ""
        return Note(text=f"“{complaint.summary}”", detail=dotted(*who, claim))

    def _complaint_in_full(self) -> Note:
        session, dispute, patron = self.session, self.dispute, self.patron
        complaint, opening = dispute.complaint, dispute.steps[0]
        unknown = _("Erased") if dispute.erased else _("Not kept on this computer") if dispute.patron_digest else ""
        facts = {
            _("Patron"): patron.name if patron else unknown,
            _("Contact"): patron.contact if patron else "",
            _("It happened"): session.when(complaint.occurred_at) if complaint.occurred_at else "",
            _("Staff involved"): complaint.staff,
            _("Witnesses"): complaint.witnesses,
            _("Tried so far"): complaint.attempts,
            _("Heard"): self._signed(opening),
        }
        actions = [NoteAction(_("Print the case file…"), forms.case_file(session, self.record, dispute))]
        if dispute.is_open:  # it is the patron's proof of the complaint, and of any hold
            actions.append(NoteAction(_("Print a letter…"), forms.letter(session, self.record, dispute)))
        if session.is_manager:
            erase = _("Erase again…") if dispute.erased else _("Erase the patron's details…")
            actions.append(NoteAction(erase, erase_form(session, self.record, dispute, patron)))
        return replace(self._complaint(), facts=[fact for fact in facts.items() if fact[1]], actions=actions)

    def _next_button(self) -> NoteAction:
        return NoteAction(_("Next: {step}").format(step=_(self.next_step.value)), self.next_step, leading=True)

    @property
    def _can_hold(self) -> bool:
        return self.record.status in (Status.NO_HAND, Status.UNCOUNTED) or (
            self.record.hand.counted and not self.record.has_no_pot and free_to_hold(self.record) > 0
        )

    def _hold(self) -> Prompt:
        session, record, dispute = self.session, self.record, self.dispute
        onward = NoteAction(_("Hold no more") if dispute.held else _("Hold nothing"), Step.DECIDE)
        if not self._can_hold:
            why = _("There is nothing more to hold.") if dispute.held else _("This hand has no pot that can be held.")
            if not record.hand.counted and not record.has_no_pot:
                why = _("Nothing can be held until the pot is counted. At the table, tap Call floor and Hold chips.")
            return Prompt([self._complaint(), Note(text=why)], buttons=[self._next_button()])
        is_uncounted = record.status is Status.UNCOUNTED
        form = count_form(session, record) if is_uncounted else forms.hold_form(session, record, dispute)
        intro = _("Nobody counted this pot. Count it before you hold or correct it.") if is_uncounted else ""
        notes = [self._complaint(), Note(text=f"{intro} {form.intro}".strip())]
        return _asking(form, notes, [onward, _submit_button(form)])

    @cached_property
    def _ready_made(self) -> dict[Remedy, WhatIfResult]:
        """The corrections that need no typing, of those that would pay this hand and change something."""
        hand, answers = self.record.hand, {}
        if not self.record.counts:
            answers[Remedy.AS_ENTERED] = Answers()
        if len(hand.runs) > 1 and not hand.first_board_only:
            answers[Remedy.FIRST_BOARD] = Answers(floor=FIRST_BOARD)
        what_if = WhatIf(self.session, self.record)
        tried = {remedy: what_if.outcome(WhatIfMode.CHANGE, each) for remedy, each in answers.items()}
        return {remedy: each for remedy, each in tried.items() if each.proposal}

    def _remedies(self) -> dict[Remedy, str]:
        words = {Remedy.AS_ENTERED: _("Pay as entered"), Remedy.FIRST_BOARD: _("First board only")}
        ready_made = {remedy: words[remedy] for remedy in self._ready_made}
        if self.record.has_no_pot:
            remedies = {Remedy.STANDS: _("Rule on it")}
        elif self.record.counts:
            remedies = {Remedy.STANDS: _("The payout stands"), **ready_made, Remedy.CORRECT: _("Correct…")}
        else:
            remedies = {**ready_made, Remedy.CORRECT: _("Finish the hand…"), Remedy.STANDS: _("Leave it unpaid")}
        return remedies | {Remedy.WITHDRAWN: _("Withdrawn")}

    def _decide(self, chosen: Chosen | None) -> Prompt:
        notes = [self._so_far()]
        if self.barred:
            advice = _("The case waits for them under Needs attention.")
            return Prompt([*notes, Note(_("Somebody else must decide"), self.barred, advice, tone=Tone.WARN)])
        if self.record.is_in_conflict:
            return self._end_the_conflict()
        if chosen is None and self.record.has_no_pot:
            chosen = Chosen(Remedy.STANDS)
        if chosen is None:
            return Prompt(notes, self._remedies(), buttons=[NoteAction(_("Sign the decision"), None, leading=True)])
        decision = _Decision(self, chosen)
        return Prompt(notes, self._remedies(), decision.fields(), decision.remark, decision.buttons(), chosen.remedy)

    def _end_the_conflict(self) -> Prompt:
        advice = _("The hand was changed in two places. First choose which stands, on its page.")
        notes = [self._so_far(), Note(concern_name(Concern.CONFLICT), advice, tone=Tone.BAD)]
        return Prompt(notes, buttons=[NoteAction(_("Open the hand"), self.record.id, leading=True)])

    def _hand_over(self) -> Prompt:
        """Handing over leads only once the payout has been decided, since a wrong seat may never give chips back."""
        record, ruling = self.record, self.dispute.ruling
        form = forms.release_form(self.session, record, self.dispute)
        notes, release = list(self._ruling()), _submit_button(form)
        if ruling is None:
            notes.append(Note(_("Not decided yet"), _("Hand over only chips that nobody disputes."), tone=Tone.WARN))
            buttons = [replace(release, leading=False), self._next_button()]
        elif record.counts and not (ruling.outcome or self.dispute.corrected):
            advice = _("The ruling did not change it. If it should, correct it before you hand anything over.")
            notes.append(Note(_("The payout is still as it was"), advice, tone=Tone.WARN))
            correct = NoteAction(_("Correct…"), Remedy.CORRECT, leading=True)
            buttons = [*self._after_a_ruling(leading=False), replace(release, leading=False), correct]
        else:
            buttons = [*self._after_a_ruling(leading=False), release]
        return _asking(form, [*notes, *self._releases()], buttons)

    def _after_a_ruling(self, *, leading: bool = True) -> Iterator[NoteAction]:
        session, record, dispute = self.session, self.record, self.dispute
        if DisputeStage.APPEALED in dispute.next_stages:
            yield NoteAction(_("Enter an appeal…"), forms.appeal_form(session, record, dispute))
        yield NoteAction(_("Print the letter…"), forms.letter(session, record, dispute), leading)

    def _so_far(self) -> Note:
        """The complaint, and each decision that has since been appealed."""
        earlier = self.dispute.decisions if self.dispute.is_open else self.dispute.decisions[:-1]
        name = partial(decision_name, self.record, self.dispute)
        return replace(
            self._complaint(), facts=[(name(each), dotted(each.note, each.cite, each.by)) for each in earlier]
        )

    def _ruling(self) -> Iterator[Note]:
        if step := self.dispute.ruling:
            yield Note(decision_name(self.record, self.dispute, step), step.note, dotted(step.cite, self._signed(step)))

    def _releases(self) -> Iterator[Note]:
        for release in self.record.custody.releases:
            if release.dispute == self.dispute.id:
                receipt = NoteAction(_("Print the receipt…"), forms.receipt(self.session, self.record, release))
                signed = dotted(self.session.when(release.entry.time), release.entry.by)
                words = _("Released: {amounts}.").format(amounts=handed(self.record, release.to))
                yield Note(text=words, detail=signed, actions=[receipt])

    def _to_do(self) -> Note:
        """The countdowns, and what the register has. It is red while anything is overdue or unreported."""
        session, record, dispute = self.session, self.record, self.dispute
        clocks, settings = countdowns(dispute, session.settings), session.settings
        actions = [NoteAction(_("Report and video…"), forms.filing_form(session, record, dispute))]
        if Duty.ACKNOWLEDGE in clocks:
            actions.insert(0, NoteAction(_("Acknowledge…"), forms.acknowledge_form(session, record, dispute)))
        late = [words for words, tone in still_to_do(dispute, settings) if tone is Tone.BAD]
        threshold = dispute.threshold if dispute.unreported else None
        return Note(
            "\n".join(dict.fromkeys([*late, *(words for words, _tone in clocks.values())])),
            forms.to_report(threshold, record.hand.currency) if threshold else "",
            filed_in_a_line(dispute, settings),
            tone=Tone.BAD if late else Tone.PLAIN,
            actions=actions,
        )

    def _signed(self, step: DisputeStep) -> str:
        return dotted(self.session.when(step.time), name_as_signed(step.by, step.unsigned))


class _Decision:
    """The rest of a decision, once its remedy is chosen: what was found, the rule, the debts and the held chips."""

    def __init__(self, case: Case, chosen: Chosen) -> None:
        self._session, self._record, self._dispute = case.session, case.record, case.dispute
        self._correction, self._is_withdrawn = chosen.correction, chosen.remedy is Remedy.WITHDRAWN
        self._rules = citable_rules(case.record.hand)

    def fields(self) -> list[Field]:
        if self._is_withdrawn:
            return [Field("note", _("What the patron said"), hint=_("Optional"), span=2)]
        correction, told = self._correction, _("The letter tells the patron this, so name seats and not people.")
        rules = {"": _("None")} | {key: dotted(*rule) for key, rule in self._rules.items()}
        on_one_board = correction and correction.hand.first_board_only and not self._record.hand.first_board_only
        rules[_OTHER_RULE], rule = _("Another rule"), Topic.FIRST_BOARD if on_one_board else ""
        return [
            Field("note", _("What you found"), Ask.PARAGRAPH, hint=told, span=2),
            choice("rule", _("Under the rule"), rules, rule, span=2),
            Field("cite", _("Its number"), span=2, when=("rule", _OTHER_RULE)),
            *([] if self._dispute.complaint.seat else [forms.seat_field(self._record)]),
            *(debt_fields(correction) if correction else ()),
        ]

    def remark(self, answers: Answers) -> Remark:
        """Says beside the buttons who would get the held chips, and whether a second person must sign."""
        record, correction = self._record, self._correction
        held = correction.held if correction else record.custody.held
        to = by_seat(each for each in held if each.dispute == self._dispute.id) if correction or record.counts else {}
        goes = _("Handing over gives {amounts}.").format(amounts=handed(record, to)) if to else ""
        second = _("A second person must sign for this correction.") if self._over_the_limit(answers) else ""
        return Remark(f"{goes} {second}".strip(), Tone.WARN if second else Tone.PLAIN)

    def _over_the_limit(self, answers: Answers) -> str:
        if (correction := self._correction) is None:
            return ""
        size = correction.size(self._record, debt_states(correction, answers))
        return over_the_limit(self._session.controls, size, correction.hand.currency)

    def buttons(self) -> list[NoteAction]:
        sign, held = Submit(partial(self._sign, False)), self._record.hand.money(self._dispute.held)
        if not self._dispute.held or self._record.has_no_pot:  # with no pot, the next step asks whose they are
            return [NoteAction(_("Sign the decision"), sign, leading=True)]
        is_paid = self._record.counts or self._correction
        words = _("Sign, and hand over {held}") if is_paid else _("Sign, and put {held} back in the pot")
        return [
            NoteAction(_("Sign, and keep the chips held"), sign),
            NoteAction(words.format(held=held), Submit(partial(self._sign, True)), leading=True),
        ]

    def _sign(self, hands_over: bool, answers: Answers) -> HandRecord | Form:
        """Calls for a second person only when nothing else stands in the way."""
        session, correction = self._session, self._correction
        cite, rule = self._rules.get(answers["rule"], (answers["cite"] if answers["rule"] else "", ""))
        debts = debt_states(correction, answers) if correction else {}
        seat = int(answers["seat"]) if answers["seat"] else None
        ruling = Ruling(answers["note"], cite, rule, correction, debts, hands_over, self._is_withdrawn, seat)
        signed = partial(decide, session.ledger, session.signer, self._record, ruling, dispute_id=self._dispute.id)
        try:
            return signed()
        except RunTwiceError as error:
            if error.code != "second-needed" or correction is None:
                raise
        intro = [self._over_the_limit(answers), f"“{ruling.finding.strip()}”", *self._signed_for(correction, debts)]
        return Form(
            _("Second signature"),
            second_person_fields(session),
            _("Sign the decision"),
            lambda second: signed(second_person(session, second)),
            "\n".join(intro),
        )

    def _signed_for(self, correction: Proposal, debts: Mapping[int, DebtState]) -> Iterator[str]:
        changes = changes_proposed(self._record, correction, self._session.settings)
        yield from (f"{each.what}: {each.old_and_new}" for each in changes if each.field != "held")
        for number, debt in enumerate(correction.debts, 1):
            yield f"{debt_in_words(correction.hand, debt)}: {debt_state_name(debts[number])}"


def read_case(session: Session, hand: str, dispute_id: str) -> Case:
    """Reads one of a hand's cases. With no `dispute_id`, it reads the most pressing."""
    with session.ledger.reading() as tx:
        action, barred = HandAction(tx, session.signer, hand, DisputeOpened.signing), ""
        dispute = dispute_of(action.record, dispute_id) if dispute_id else most_pressing(action.record)
        try:
            refuse_to_hear(action, dispute)
        except RunTwiceError as error:
            barred = error.problems[0].message
    return Case(session, action.record, dispute, patron_details(session.ledger, session.signer, dispute.id), barred)


def hearing(session: Session, record: HandRecord | None) -> Prompt:
    """The first step of a new case, on a hand or on none."""
    form = forms.complaint_form(session, record)
    return _asking(form, [], [_submit_button(form)])


def payouts_of(record: HandRecord, was: Result | None = None) -> tuple[list[ComparisonRow], list[Note]]:
    """What each seat is due, beside what it `was` due before a correction. Where nothing is paid, a note says why."""
    if record.decided:
        return list(compared(record.names, record.hand, was, record.decided, _("At first"), _("Due"))), []
    if record.has_no_pot:
        return [], [Note(status_name(record.status), _("There is no payout to correct."))]
    total = counted_amount(record.hand.total if record.hand.counted else None, record.hand.currency)
    return [], [Note(status_name(record.status), _("Nothing has been paid."), figure=total)]


def chips_to_move(before: HandRecord, after: HandRecord) -> str:
    """What to do with chips now, because of what has just been signed."""
    release = after.custody.release_since(before.entries)
    said = [_("Hand over {amounts}.").format(amounts=handed(after, release.to))] if release else []
    if after.paid and not before.counts:
        rest = +(Counter[int | None](as_it_stands(after).handed) - Counter(release.to if release else {}))
        said += [_("Have the dealer push {amounts}.").format(amounts=handed(after, rest))] if rest else []
    return " ".join(said)
