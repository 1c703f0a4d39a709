"""What the floor reads on a hand's page: its verdict, payouts and consent, what it still needs, and its history."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial

from runtwice.books.disputes import Dispute
from runtwice.books.entry import Entry
from runtwice.books.payloads import Flag, NoHand, Unpaid, Void
from runtwice.books.record import Concern, HandRecord, Statement, Status
from runtwice.books.staff import ApprovalProof
from runtwice.core.hand import Agreement, Hand
from runtwice.core.language import _, sentence
from runtwice.core.pots import pot_name
from runtwice.core.result import AnyPot, Award, Result, Share
from runtwice.core.rule_settings import Topic
from runtwice.features import offered
from runtwice.features.corrections.commands import count_form, debts_again_form, keep_form, review_form, void_form
from runtwice.features.corrections.words import changes_made
from runtwice.features.debts.commands import debt_notes
from runtwice.features.debts.words import overlap_in_words, two_places_in_words
from runtwice.features.disputes.words import held_and_whose, receiver, standing, topics_cited, why_it_waits
from runtwice.features.exports.printing import print_hand, print_slip
from runtwice.features.hands.explanation import every_bet_returned, pot_arithmetic
from runtwice.features.hands.history import in_words
from runtwice.features.hands.players import ENGLISH, LANGUAGES
from runtwice.features.hands.words import (
    deduction_summaries,
    drop_by_kind,
    incident_in_words,
    jackpot_in_words,
    pot_amount,
    pot_summaries,
    remedy_in_words,
    total_summaries,
    verdict_summary,
)
from runtwice.features.rules.words import rule_book
from runtwice.features.session import Session
from runtwice.output.form import Answers, Form, choice
from runtwice.output.notes import Note, NoteAction, Printout, Section
from runtwice.output.terms import (
    concern_name,
    counted_amount,
    dotted,
    edition,
    seat_label,
    seat_name,
    seat_state,
    status_name,
)
from runtwice.output.text import Tone


def verdict(hand: Hand, result: Result | None, approval: ApprovalProof | None = None) -> Note:
    if result is None:
        return Note(_("No verdict"), _("The hand had not got far enough for one."))
    said = verdict_summary(hand, result, approval)
    return Note(said.marked_headline, " ".join(said.grounds), said.approval, tone=said.tone)


def incidents(hand: Hand) -> Section:
    told = ((incident_in_words(hand, each), remedy_in_words(hand, each)) for each in hand.incidents)
    return Section(_("What went wrong"), [Note(text=what, detail=remedy, tone=Tone.WARN) for what, remedy in told])


def jackpot(hand: Hand) -> Section:
    words = jackpot_in_words(hand)
    return Section(_("Jackpot"), [Note(text=words)] if words else [])


def payouts(hand: Hand, result: Result | None) -> Iterator[Section]:
    """Each seat's total comes before the pots, because that is what a player remembers."""
    if result is None:
        return
    pots = pot_summaries(hand, result)
    if not result.decided:
        yield Section(_("Not paid"), [Note(sentence(pot.name), detail=pot.seats, figure=pot.amount) for pot in pots])
        return
    totals = [Note(total.to, detail=total.why, figure=total.amount) for total in total_summaries(hand, result).values()]
    yield Section(_("Total to each seat"), totals)
    for pot in pots:
        pushes = [Note(text=each.to, detail=each.why, figure=each.amount) for each in pot.pushes]
        yield Section(pot.name, pushes, pot.amount)
    if deducted := sum(pot.deducted for pot in result.pots):
        kinds = [Note(text=kind, figure=amount) for kind, amount in drop_by_kind(hand)]
        yield Section(_("The house"), [Note(text=_("Deducted"), figure=hand.money(deducted)), *kinds])
    elif not result.counted:
        yield Section(_("The house"), [Note(text=kind, figure=amount) for kind, amount in deduction_summaries(hand)])


def verdict_and_payouts(hand: Hand, result: Result | None, notes: Sequence[Note]) -> list[Section]:
    return [Section("", notes), incidents(hand), *payouts(hand, result), jackpot(hand)]


def showdowns(hand: Hand, result: Result | None) -> dict[str, Award | Share]:
    """Each winning hand that the table can light up, from the main pot on."""
    pots = pot_summaries(hand, result) if result and not result.by_ruling else []
    pushes = [push for pot in reversed(pots) if pot.pot.contested for push in pot.pushes]
    return {dotted(seat_label(push.award.seat), push.why): push.award for push in pushes if push.award}


def consent_and_rules(hand: Hand, result: Result | None) -> Iterator[Section]:
    if result and not result.by_ruling and _was_asked(hand, result):
        asked = [Note(_("“{question}”").format(question=result.question))] if result.question else []
        pots = [_consent(hand, result, pot) for pot in result.each_pot if pot.contested]
        yield Section(_("Who agreed to which pot"), asked + pots)
    book = rule_book(hand.table_rules, hand.currency)
    cited = topics_cited(hand, result) if result else set()
    rules = {topic: Note(cite, text) for topic, (cite, text) in book.items()}
    yield Section(_("Cited in this hand"), [rules[topic] for topic in Topic if topic in cited])
    others = [book[topic] for topic in Topic if topic not in cited]
    source = Note(edition(hand.rules), detail=hand.rules.source, facts=others)
    yield Section(_("The other rules of that day"), [source])


def _was_asked(hand: Hand, result: Result) -> bool:
    return bool(result.question if hand.several_boards else hand.agreement or result.runs > 1)


def _consent(hand: Hand, result: Result, pot: AnyPot) -> Note:
    name, agreement = sentence(pot_name(pot.number, len(result.each_pot))), hand.agreement or Agreement()
    if agreement.pots is not None and pot.number not in agreement.pots:
        return Note(name, _("Not part of the agreement."), figure=pot_amount(hand, pot))
    groups = {
        _("✓ Yes"): [seat for seat in pot.seats if seat in agreement.yes],
        _("✗ No"): [seat for seat in pot.seats if seat in agreement.no],
        _("No answer"): [seat for seat in pot.seats if seat not in agreement.yes + agreement.no],
    }
    facts = [(said, ", ".join(seat_name(hand, seat) for seat in seats)) for said, seats in groups.items() if seats]
    return Note(name, figure=pot_amount(hand, pot), facts=facts)


def divisions(hand: Hand, result: Result | None) -> Iterator[Section]:
    stakes = [(seat_label(seat.seat), _stake(hand, seat.seat, result)) for seat in hand.seats]
    stakes += [(_("In the middle"), counted_amount(pot.amount, hand.currency)) for pot in hand.middle]
    if hand.pot_at_least:
        stakes.append((_("By the dealer's eye"), _("at least {amount}").format(amount=hand.money(hand.pot_at_least))))
    total = counted_amount(hand.total if hand.counted else None, hand.currency)
    yield Section(_("On the table"), [Note(facts=stakes)] if stakes else [], total)
    if result is None:
        return
    yield Section("", [Note(text=warning.message, tone=Tone.WARN) for warning in result.warnings])
    for pot in pot_summaries(hand, result):
        steps = Note(text="\n".join(pot_arithmetic(hand, result, pot.pot)))
        hands = [Note(text=each.to, detail=each.why, cards=each.award.cards) for each in pot.pushes if each.award]
        yield Section(pot.name, [steps, *(each for each in hands if each.cards and pot.pot.contested)], pot.amount)


def _stake(hand: Hand, number: int, result: Result | None) -> str:
    seat, back = hand.seat(number), result.returned.get(number) if result else 0
    fouled = result and every_bet_returned(hand, result)
    why = _("{amount} goes back") if fouled else _("{amount} unmatched, so it goes back")
    return dotted(
        seat.name,
        _("put in {amount}").format(amount=hand.money(seat.put_in)) if seat.put_in or not hand.middle else "",
        _("{amount} dead").format(amount=hand.money(seat.dead)) if seat.dead else "",
        why.format(amount=hand.money(back)) if back else "",
        seat_state(seat),
    )


@dataclass(frozen=True, slots=True)
class HandDetails:
    """A stored hand as its page shows it, with what the floor can do about it."""

    session: Session
    record: HandRecord

    @property
    def can_be_changed(self) -> bool:
        return not self.record.has_no_pot and len(self.record.rivals) < 2

    @property
    def subtitle(self) -> str:
        hand = self.record.hand
        dealers = ", ".join(filter(None, [*self.record.current.earlier_dealers, hand.dealer]))
        when = self.session.when(hand.played_at or self.record.entries[0].time)
        return dotted(hand.table, when, hand.game_label if self.record.status is not Status.NO_HAND else "", dealers)

    def printouts(self) -> list[NoteAction]:
        write = partial(print_hand, self.session.ledger, self.record.id)
        sheet = NoteAction(_("Print the hand…"), Printout(_("Print the hand"), f"hand-{self.record.number}", write))
        if not self.record.hand.seats:
            return [sheet]
        return [sheet, NoteAction(_("Print a player's slip…"), _slip_form(self.session, self.record))]

    def actions(self) -> list[NoteAction]:
        """What each subject's `hand_actions` offers this person. Those that cannot be undone come last."""
        found = [action for offer in _offers() for action in offer(self.session, self.record)]
        allowed = [each for each in found if not (self.session.reads_only and each.changes_something)]
        return sorted(allowed, key=lambda each: isinstance(each.target, Form) and each.target.grave)

    def notes(self, shown: Statement) -> list[Note]:
        """The notes that go above the payouts, for the version of the hand that is `shown`."""
        notes = list(self._needs()) if shown is self.record.current else [self._looking_back(shown)]
        if not isinstance(shown.payload, Void | NoHand):
            notes.append(verdict(shown.hand, shown.result, shown.approval))
        return notes

    def history(self, *, digests: bool, versions: bool) -> list[Section]:
        """With `versions`, each earlier statement of the hand has a button that shows it."""
        record = self.record
        stated = {each.entry.id: each for each in record.statements if versions and each is not record.current}
        notes = [
            Note(
                text=self._told(entry),
                detail=dotted(self._signed(entry), _("digest {digest}").format(digest=entry.digest) if digests else ""),
                facts=self._changes(entry),
                actions=[NoteAction(_("See it as it was then"), stated[entry.id])] if entry.id in stated else [],
            )
            for entry in record.entries
        ]
        remark = [Note(text=record.hand.note)] if record.hand.note else []
        return [Section(_("Every entry, from the first"), notes), Section(_("The dealer's note"), remark)]

    def _needs(self) -> Iterator[Note]:
        """A note for each reason that the hand needs attention, with the button that deals with it."""
        record, concerns = self.record, self.record.concerns
        if record.status is Status.VOID:
            why = self._told(record.current.entry)
            yield Note(status_name(Status.VOID), why, _("It counts in no total."), tone=Tone.BAD)
        elif record.status is Status.AGREED:
            advice = _("If the table has gone on to another hand, finish this one or void it.")
            yield Note(concern_name(Concern.UNFINISHED), _("No result has been recorded."), advice, tone=Tone.WARN)
        elif record.status is Status.UNCOUNTED and self.can_be_changed:
            count = [NoteAction(_("Count…"), count_form(self.session, record))]
            yield Note(status_name(record.status), detail=_("Each pot was pushed in shares."), actions=count)
        elif isinstance(record.current.payload, Unpaid) and not record.has_no_pot:
            title = status_name(record.status)
            yield Note(title, record.current.payload.note, _("Nothing has been paid."), tone=Tone.BAD)
        if Concern.CONFLICT in concerns:
            advice = _("It was changed in two places. Choose which stands.")
            yield Note(concern_name(Concern.CONFLICT), advice, tone=Tone.BAD)
            yield from map(self._rival, record.rivals)
        review = [NoteAction(_("Mark reviewed"), review_form(self.session, record))]
        if moved := record.moved_in_two_places:
            told = "\n".join([two_places_in_words(), *(dotted(self._signed(each), self._told(each)) for each in moved)])
            advice = _("The figures count each chip once. Find out what was handed over, and then mark it reviewed.")
            actions = review
            if record.correction_missed_a_move:
                advice, actions = _("The correction did not allow for the rest."), self._debts_again()
            yield Note(concern_name(Concern.TWO_PLACES), told, advice, tone=Tone.BAD, actions=actions)
        yield from map(self._case, reversed(record.disputes))
        if Concern.FLAGGED in concerns:
            flags = [(entry, entry.payload.note) for entry in record.unseen if isinstance(entry.payload, Flag)]
            flags = flags or [(record.unseen[-1], self._told(record.unseen[-1]))]
            notes, last = "\n".join(filter(None, (note for _entry, note in flags))), self._signed(flags[-1][0])
            yield Note(concern_name(Concern.FLAGGED), notes, last, tone=Tone.WARN, actions=review)
        elif Concern.OVERRIDE in concerns:
            yield Note(concern_name(Concern.OVERRIDE), tone=Tone.WARN, actions=review)
        if moved := record.house_money_to_review:
            told = "\n".join(map(self._told, moved))
            yield Note(concern_name(Concern.HOUSE_MONEY), told, self._signed(moved[-1]), tone=Tone.WARN, actions=review)
        if Concern.OVERLAP in concerns:
            advice = _("Work the debts out again, or if the debt is right, mark it reviewed.")
            actions = [*self._debts_again(), *review]
            yield Note(concern_name(Concern.OVERLAP), overlap_in_words(), advice, tone=Tone.BAD, actions=actions)
        yield from debt_notes(self.session, record)

    def _case(self, dispute: Dispute) -> Note:
        waits = why_it_waits(self.record, dispute, self.session.settings)
        return Note(
            dotted(_("Dispute"), standing(dispute)),
            waits or f"“{dispute.complaint.summary}”",
            held_and_whose(self.record, dispute) if dispute.held else "",
            tone=Tone.WARN if waits else Tone.PLAIN,
            actions=[NoteAction(_("Open the case"), dispute, leading=bool(waits))],
        )

    def _looking_back(self, shown: Statement) -> Note:
        back = NoteAction(_("See how it stands now"), self.record.current, leading=True)
        return Note(_("Not the version that stands"), detail=self._signed(shown.entry), tone=Tone.WARN, actions=[back])

    def _rival(self, rival: Statement) -> Note:
        keep = keep_form(self.session, self.record, rival) if rival.result else void_form(self.session, self.record)
        actions = [NoteAction(_("Keep this"), keep, leading=True), NoteAction(_("See it"), rival)]
        entry = rival.entry
        return Note(text=self._told(entry), detail=self._signed(entry), facts=self._changes(entry), actions=actions)

    def _debts_again(self) -> list[NoteAction]:
        if self.can_be_changed and self.record.counts:
            return [NoteAction(_("Work the debts out…"), debts_again_form(self.session, self.record))]
        return []

    def _changes(self, entry: Entry) -> list[tuple[str, str]]:
        return [(each.what, each.old_and_new) for each in changes_made(self.record, entry, self.session.settings)]

    def _told(self, entry: Entry) -> str:
        return in_words(self.record, entry)

    def _signed(self, entry: Entry) -> str:
        return dotted(self.session.when(entry.time), entry.by)


@cache
def _offers() -> list[Callable[[Session, HandRecord], Iterable[NoteAction]]]:
    return [offer for _name, offer in offered(lambda name: name == "hand_actions")]


def _slip_form(session: Session, record: HandRecord) -> Form:
    def printout(answers: Answers) -> Printout:
        seat = int(answers["seat"])
        write = partial(print_slip, session.ledger, record.id, seat, language=answers["language"])
        return Printout(title, f"slip-{record.number}-seat-{seat}", write, _("It names no other player."))

    title = _("Print a player's slip")
    seats = {each.seat: receiver(record, each.seat) for each in record.hand.seats}
    whose = choice("seat", _("Whose?"), seats, next(iter(seats)))
    language = choice("language", _("Language, beside the English"), LANGUAGES, ENGLISH)
    return Form(title, [whose, language], _("Go on"), printout, for_auditors=True)
