"""A dispute's case file, the letter to its patron, and the receipt for held chips."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime

from reportlab.platypus import Flowable

from runtwice.books.custody import Release, by_seat
from runtwice.books.debts import Debt, DebtState
from runtwice.books.disputes import Dispute, DisputeStep, Duty, Patron
from runtwice.books.entry import name_as_signed
from runtwice.books.payloads import DisputeAdvanced, DisputeOutcome, DisputeStage, Released
from runtwice.books.record import HandRecord, Status, pushes
from runtwice.books.settings import LedgerInfo
from runtwice.core.language import _, listed, sentence
from runtwice.core.money import Cents
from runtwice.core.result import Result
from runtwice.features.corrections.words import ComparisonRow, compared
from runtwice.features.disputes.words import (
    case_name,
    citable_rules,
    decision_name,
    receiver,
    register_facts,
    standing,
    topics_cited,
    whose,
)
from runtwice.features.hands.players import boards_told
from runtwice.features.hands.sheets import chain_digest, history, room_time, which_hand
from runtwice.features.rules.words import rule_book
from runtwice.output.pdf.paper import Sheet
from runtwice.output.pdf.parts import (
    ALERT,
    SMALL,
    STRONG,
    Cell,
    DrawnCards,
    facts,
    grid,
    heading,
    masthead,
    signatures,
    table,
    text,
)
from runtwice.output.signing import tokens
from runtwice.output.terms import dotted, edition, party_name, seat_label, stage_name


def dispute_sheet(record: HandRecord, dispute: Dispute, patron: Patron | None, room: LedgerInfo) -> Sheet:
    name = _("Dispute {id}").format(id=dispute.id)
    return Sheet(name, lambda: _parts(record, dispute, patron, room), room.settings, smallest_print=80)


def _parts(record: HandRecord, dispute: Dispute, patron: Patron | None, room: LedgerInfo) -> list[Flowable]:
    return [
        *masthead(_("Dispute"), case_name(record, dispute), room),
        *([text(_("It has reached the room's threshold for reporting."), ALERT)] if dispute.over_threshold else []),
        _particulars(record, dispute, room),
        *([text(whose(record, dispute))] if dispute.held else []),
        *_patron(dispute, patron),
        *_complaint(dispute),
        *_action_taken(record, dispute, room),
        heading(_("Report and video")),
        facts(register_facts(dispute, room.settings), across=5),
        *history(record, room),
        signatures(_("Patron"), _("Supervisor"), _("Manager")),
    ]


def _particulars(record: HandRecord, dispute: Dispute, room: LedgerInfo) -> Flowable:
    hand, complaint = record.hand, dispute.complaint
    return facts(
        {
            _("Happened"): room_time(room, complaint.occurred_at),
            _("Table"): hand.table,
            _("Dealer"): hand.dealer,
            _("Amount in dispute"): hand.money(complaint.amount) if complaint.amount or hand.counted else "",
            _("Held"): hand.money(dispute.held) if dispute.held else "",
            _("Stage"): standing(dispute),
        },
        across=3,
    )


def _patron(dispute: Dispute, patron: Patron | None) -> Iterator[Flowable]:
    given = patron or Patron()
    yield heading(_("Patron"))
    yield facts({_("Name"): given.name, _("Contact"): given.contact, _("Seat"): str(dispute.complaint.seat or "")}, 3)
    if dispute.erased:
        yield text(_("The patron's details were erased."), SMALL)
    elif dispute.patron_digest and patron is None:
        yield text(_("The patron's details are kept only at the station where they were given."), SMALL)


def _complaint(dispute: Dispute) -> Iterator[Flowable]:
    complaint = dispute.complaint
    yield heading(_("Complaint"))
    yield facts({_("Summary"): complaint.summary, _("Attempts to resolve it"): complaint.attempts}, 1)
    yield facts({_("Staff involved"): complaint.staff, _("Witnesses"): complaint.witnesses}, 3)


def _action_taken(record: HandRecord, dispute: Dispute, room: LedgerInfo) -> Iterator[Flowable]:
    def caption(step: DisputeStep) -> str:
        name = decision_name(record, dispute, step) if step.outcome else stage_name(step.stage)
        return dotted(name, room_time(room, step.time), name_as_signed(step.by, step.unsigned))

    decisions = {
        caption(step): " ".join(filter(None, [step.note, step.cite and f"({step.cite})"]))
        for step in dispute.steps
        if step.stage in (DisputeStage.RULED, DisputeStage.APPEALED, DisputeStage.FINAL)
    }
    yield heading(_("Action taken"))
    yield facts(decisions, 1) if decisions else text(_("There is no ruling yet."))


def letter(record: HandRecord, dispute: Dispute, patron: Patron | None, room: LedgerInfo) -> Sheet:
    """Tells the patron the decision, or until then, that the room has the complaint. It names no other player."""
    name, stated = _("Letter {name}").format(name=case_name(record, dispute)), tokens.code_for(record, dispute)
    parts = _Letter(record, dispute, patron or Patron(), room).parts
    return Sheet(name, parts, room.settings, 80, stated, [_("For the room")], largest_print=125)


class _Letter:
    def __init__(self, record: HandRecord, dispute: Dispute, patron: Patron, room: LedgerInfo) -> None:
        self._record, self._dispute, self._patron, self._room = record, dispute, patron, room
        self._seat, self._money = dispute.complaint.seat, record.hand.money

    def parts(self) -> Iterator[Flowable]:
        dispute = self._dispute
        title = _("Your appeal") if dispute.appeal else _("Your complaint")
        title = _("Our decision") if dispute.ruling and not dispute.is_withdrawn else title
        yield from masthead(title, case_name(self._record, dispute), self._room)
        addressee = self._patron.name or self._record.names.get(self._seat or 0), self._patron.contact
        yield from map(text, filter(None, addressee))
        sections = {
            _("What you complained of"): self._complaint(),
            _("What we found"): self._findings(),
            _("The rule"): self._rule(),
            _("The money"): self._payouts(),
            _("If you do not agree") if dispute.ruling else _("What happens next"): self._next(),
            _("Where you may go next"): iter([self._room.settings.appeal_to]),
        }
        for name, said in sections.items():
            if paragraphs := [text(each) if isinstance(each, str) else each for each in said if each]:
                yield heading(name)
                yield grid([[each] for each in paragraphs], [1])

    def _complaint(self) -> Iterator[Cell]:
        complaint, hand = self._dispute.complaint, self._record.hand
        words = _("On {opened} you complained about hand {number}, which was played on {played}.")
        if self._record.status is Status.NO_HAND:
            words = _("On {opened} you complained about what happened on {played}.")
        opened, played = self._on(self._dispute.steps[0].time), self._on(hand.played_at or self._dispute.happened)
        about = words.format(opened=opened, number=self._record.number, played=played)
        if place := self._place(hand.table):
            about += " " + _("Your place was {place}.").format(place=place)
        yield about
        yield _("We wrote down: “{summary}”").format(summary=complaint.summary)
        if complaint.amount:
            yield _("The amount in dispute was {amount}.").format(amount=self._money(complaint.amount))

    def _place(self, table: str) -> str:
        named = _("table {table}").format(table=table) if table.isdigit() else table
        return ", ".join(filter(None, [named, party_name(self._seat) if self._seat else ""]))

    def _findings(self) -> Iterator[Cell]:
        for step in self._dispute.decisions:
            if step.stage is DisputeStage.APPEALED:
                yield _("You appealed on {day}: “{note}”").format(day=self._on(step.time), note=step.note)
                continue
            yield text(decision_name(self._record, self._dispute, step), STRONG)
            yield step.note
            yield text(dotted(self._on(step.time), name_as_signed(step.by, step.unsigned)), SMALL)
        if self._dispute.ruling and not self._dispute.is_withdrawn:
            yield from self._cards()

    def _cards(self) -> Iterator[Cell]:
        """Who won each board and with what, which is why the patron got what they did."""
        hand, result = self._record.hand, self._record.decided
        own = next((each for each in hand.seats if each.seat == self._seat), None)
        boards = list(boards_told(hand, result, own.seat if own else None)) if result else []
        rows: list[list[Cell]] = [[_("Your cards"), DrawnCards(own.cards), ""]] if own and own.cards else []
        rows += [
            [title.words, DrawnCards(title.cards), "\n".join(each.words for each in told)] for title, told in boards
        ]
        if boards:
            yield table({_("The hand"): 7, " ": 16, _("Who won"): 25}, rows)

    def _rule(self) -> Iterator[Cell]:
        hand, dispute, cited = self._record.hand, self._dispute, None
        for step in dispute.decisions:
            if step.cite:
                cited = step
            elif step.outcome is DisputeOutcome.CORRECTED:  # it overturns the rule that went before, too
                cited = None
        if dispute.is_open or (dispute.is_withdrawn and not cited):
            return
        if cited:
            under_that_number = (words for cite, words in citable_rules(hand).values() if cite == cited.cite)
            words = cited.rule or " ".join(dict.fromkeys(under_that_number))
            yield f"{cited.cite}: {words}" if words else _("We went by {cite}.").format(cite=cited.cite)
        elif self._record.decided:  # the ruling names none, so these are the rules by which the hand was paid
            topics, book = topics_cited(hand, self._record.decided), rule_book(hand.table_rules, hand.currency)
            yield from (f"{cite}: {words}" for topic, (cite, words) in book.items() if topic in topics)
        yield _("The rules in force were {rules}. You may ask to see them.").format(rules=edition(hand.rules))

    def _payouts(self) -> Iterator[Cell]:
        record, was = self._record, self._record.payout_before(self._dispute)
        if record.decided:
            yield self._own_payout(was)
            yield _payout_table(compared({}, record.hand, was, record.decided, _("At first"), _("Due")), self._seat)
        elif record.status is Status.VOID:
            yield _("The hand is void.")
        elif record.status is not Status.NO_HAND:
            yield _("The pot has not been paid out.")
        yield from self._held()
        yield from (self._debt(debt) for debt in record.debts if self._seat in (None, debt.debtor, debt.creditor))

    def _own_payout(self, was: Result | None) -> str:
        if not (self._seat and self._record.paid):
            return "" if self._record.paid else _("Nobody counted the pot, so these are shares of it.")
        due = pushes(self._record.paid).get(self._seat, 0)
        more = due - pushes(was).get(self._seat, 0) if was else 0
        words = _("You are due {due} from this hand.")
        if more > 0:
            words = _("You are due {due} from this hand, which is {change} more than at first.")
        elif more < 0:
            words = _("You are due {due} from this hand, which is {change} less than at first.")
        return words.format(due=self._money(due), change=self._money(abs(more)))

    def _held(self) -> Iterator[str]:
        custody, dispute = self._record.custody, self._dispute
        for release in (each for each in custody.releases if each.dispute == dispute.id):
            words = _("On {day} we released chips that we had held: {amounts}.")
            amounts = self._to_each(release.to, _("{amount} to {party}"))
            yield words.format(day=self._on(release.entry.time), amounts=amounts)
        if dispute.held:
            yield _("We hold {amount} of this hand's chips.").format(amount=self._money(dispute.held))
            if dispute.ruling and self._record.counts:
                claims = self._to_each(by_seat(custody.held_in(dispute.id)), _("{amount} for {party}"))
                yield _("Of that, we keep {claims}. Ask a supervisor for yours.").format(claims=claims)

    def _debt(self, debt: Debt) -> str:
        parties = {"debtor": self._party(debt.debtor), "creditor": self._party(debt.creditor)}
        owed = _("{debtor} had to pay {amount} to {creditor}.").format(amount=self._money(debt.amount), **parties)
        written_off = debt.part(DebtState.WRITTEN_OFF)
        parts = {
            _("{amount} has been paid"): debt.amount - debt.outstanding - written_off,
            _("{amount} was written off"): written_off,
            _("{amount} is still owed"): debt.outstanding,
        }
        since = listed(words.format(amount=self._money(amount)) for words, amount in parts.items() if amount)
        return f"{sentence(owed)} {since}."

    def _next(self) -> Iterator[str]:
        dispute, settings = self._dispute, self._room.settings
        name = case_name(self._record, dispute)
        if dispute.is_open:
            due = dispute.duties(settings)[Duty.DECIDE]
            yield _("A manager will decide your appeal.") if dispute.appeal else _("We are looking into it.")
            yield _("We are to decide by {day}.").format(day=self._on(due)) if due else ""
            yield _("When you ask about it, give the number {name}.").format(name=name)
        elif dispute.appeal_decided:
            yield _("You have had your appeal, so this is the room's last word.")
        else:
            words = _("You may appeal, once. Tell any supervisor, and give the number {name}. A manager then decides.")
            yield _("If you did not withdraw, or have changed your mind, tell us.") if dispute.is_withdrawn else ""
            yield words.format(name=name)

    def _to_each(self, amounts: Mapping[int | None, Cents], words: str) -> str:
        ordered = sorted(amounts, key=lambda seat: (seat != self._seat, seat or 0))
        return listed(words.format(amount=self._money(amounts[seat]), party=self._party(seat)) for seat in ordered)

    def _party(self, seat: int | None) -> str:
        return _("you") if seat and seat == self._seat else party_name(seat)

    def _on(self, moment: datetime) -> str:
        local = self._room.settings.local(moment)
        return f"{local.day} {local:%B %Y at %H:%M}"


def _payout_table(lines: Iterable[ComparisonRow], own_seat: int | None) -> Flowable:
    """The columns that have a heading, with the patron's own row marked."""
    names, *rows = lines
    used = [place for place, name in enumerate(names) if name]
    own = {seat_label(own_seat): _("{seat} (you)").format(seat=seat_label(own_seat))} if own_seat else {}
    cells = ([own.get(row.seat, row.seat), *(row[place] for place in used)] for row in rows)
    return table({_("Seat"): 2} | {f">{names[place]}": 1 for place in used}, cells)


def receipt(record: HandRecord, release: Release, room: LedgerInfo) -> Sheet:
    number = f"{record.number} / {record.custody.releases.index(release) + 1}"
    name = _("Receipt {number}").format(number=number)
    stated, roles = tokens.code_for(record, release), (_("Supervisor"), _("Witness"))
    return Sheet(name, lambda: _receipt_parts(record, release, number, room), room.settings, 80, stated, roles)


def _receipt_parts(record: HandRecord, release: Release, number: str, room: LedgerInfo) -> list[Flowable]:
    hand, entry = record.hand, release.entry
    seats = sorted(release.to, key=lambda seat: seat or 0)
    note = entry.payload.note if isinstance(entry.payload, Released | DisputeAdvanced) else ""
    particulars = which_hand(record, room) | {
        _("Dispute"): str([each.id for each in record.disputes].index(release.dispute) + 1),
        _("Released by"): entry.by,
        _("Released"): room_time(room, entry.time),
    }
    return [
        *masthead(_("Receipt for chips"), number, room),
        facts(particulars, across=3),
        *([facts({_("Note"): note}, across=1)] if note else []),
        heading(_("Held chips handed over")),
        table(
            {_("To"): 4, f">{_('Amount')}": 1},
            ([receiver(record, seat), hand.money(release.to[seat])] for seat in seats),
            [[_("In all"), hand.money(sum(release.to.values()))]],
        ),
        text(_("Still held for this dispute after that: {amount}.").format(amount=hand.money(release.left))),
        heading(_("Signatures")),
        *(
            signatures(_("{seat}, for {amount}").format(seat=seat_label(seat), amount=hand.money(release.to[seat])))
            for seat in seats
            if seat
        ),
        heading(_("In the ledger")),
        *chain_digest(entry),
    ]
