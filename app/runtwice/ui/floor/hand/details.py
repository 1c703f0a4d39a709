"""A hand in the ledger as the floor sees it: what it still needs, and its history."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from runtwice.books.disputes import Dispute, Patron
from runtwice.books.entry import Entry
from runtwice.books.payloads import Flag, Unpaid, Void
from runtwice.books.record import Concern, HandRecord, Status
from runtwice.books.statement import Statement
from runtwice.core.language import _
from runtwice.features.session import Session
from runtwice.output.notes import Note, NoteAction, Printout, Section
from runtwice.output.terms import concern_name, dotted, status_name
from runtwice.output.text import Tone
from runtwice.services.disputes import patron_details
from runtwice.services.hands import find_hand
from runtwice.services.printing import print_hand
from runtwice.ui.floor.hand.debts import debt_note
from runtwice.ui.floor.hand.forms import count_form, debts_again_form, keep_form, review_form, void_form
from runtwice.ui.floor.hand.holds import release_form
from runtwice.ui.floor.hand.sections import verdict
from runtwice.wording.changes import changes_made
from runtwice.wording.debts import overlap_in_words
from runtwice.wording.history import in_words
from runtwice.wording.holds import whose


@dataclass(frozen=True, slots=True)
class HandDetails:
    """These details are a hand's record and its patrons, with what the floor can do about it."""

    session: Session
    record: HandRecord
    patrons: dict[str, Patron | None]  # by dispute

    @property
    def can_be_changed(self) -> bool:
        return self.record.status is not Status.VOID and len(self.record.rivals) < 2

    @property
    def can_be_voided(self) -> bool:
        return self.record.status is not Status.VOID or len(self.record.rivals) > 1

    @property
    def subtitle(self) -> str:
        hand = self.record.hand
        dealers = ", ".join(filter(None, [*self.record.current.earlier_dealers, hand.dealer]))
        when = self.session.when(hand.played_at or self.record.entries[0].time)
        return dotted(hand.table, when, hand.game_label, dealers)

    @property
    def printout(self) -> Printout:
        write = partial(print_hand, self.session.ledger, self.record.id)
        return Printout(_("Print the hand"), f"hand-{self.record.number}", write)

    def notes(self, shown: Statement) -> list[Note]:
        """What is said above the payouts of this version of the hand."""
        notes = list(self._needs()) if shown is self.record.current else [self._looking_back(shown)]
        return notes if isinstance(shown.payload, Void) else [*notes, verdict(shown.hand, shown.result, shown.approval)]

    def history(self) -> list[Section]:
        stated = {each.entry.id: each for each in self.record.statements if each is not self.record.current}
        notes = [
            Note(
                text=self._told(entry),
                detail=dotted(self._signed(entry), _("digest {digest}").format(digest=entry.digest[:12])),
                facts=self._changes(entry),
                actions=[NoteAction(_("See it as it was then"), stated[entry.id])] if entry.id in stated else [],
            )
            for entry in self.record.entries
        ]
        remark = [Note(text=self.record.hand.note)] if self.record.hand.note else []
        return [Section(_("Every entry, from the first"), notes), Section(_("The dealer's note"), remark)]

    def _needs(self) -> Iterator[Note]:
        """Whatever keeps it on the list of what needs attention, each with the way to deal with it."""
        record, concerns = self.record, self.record.concerns
        if record.status is Status.VOID:
            yield Note(
                status_name(Status.VOID), self._told(record.current.entry), _("It counts in no total."), tone=Tone.BAD
            )
        elif record.status is Status.AGREED:
            advice = _("If the table has gone on to another hand, finish this one or void it.")
            yield Note(concern_name(Concern.UNFINISHED), _("No result has been recorded."), advice, tone=Tone.WARN)
        elif record.status is Status.UNCOUNTED and self.can_be_changed:
            count = [NoteAction(_("Count…"), count_form(self.session, record))]
            yield Note(status_name(record.status), detail=_("Each pot was pushed in shares."), actions=count)
        elif isinstance(record.current.payload, Unpaid):
            title = status_name(record.status)
            yield Note(title, record.current.payload.note, _("Nothing has been paid."), tone=Tone.BAD)
        if Concern.CONFLICT in concerns:
            yield Note(
                concern_name(Concern.CONFLICT), _("It was changed in two places. Choose which stands."), tone=Tone.BAD
            )
            yield from map(self._rival, record.rivals)
        yield from (self._held(dispute) for dispute in record.disputes if dispute.held)
        if any(dispute.is_open and not dispute.held for dispute in record.disputes):
            yield Note(concern_name(Concern.OPEN_DISPUTE), tone=Tone.WARN)
        review = [NoteAction(_("Mark reviewed"), review_form(self.session, record))]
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
            yield self._overlap(*review)
        yield from (debt_note(self.session, record, number) for number in range(1, len(record.debts) + 1))

    def _looking_back(self, shown: Statement) -> Note:
        back = NoteAction(_("See how it stands now"), self.record.current, leading=True)
        return Note(_("Not the version that stands"), detail=self._signed(shown.entry), tone=Tone.WARN, actions=[back])

    def _rival(self, rival: Statement) -> Note:
        keep = keep_form(self.session, self.record, rival) if rival.result else void_form(self.session, self.record)
        actions = [NoteAction(_("Keep this"), keep, leading=True), NoteAction(_("See it"), rival)]
        entry = rival.entry
        return Note(text=self._told(entry), detail=self._signed(entry), facts=self._changes(entry), actions=actions)

    def _held(self, dispute: Dispute) -> Note:
        held = _("{amount} is held").format(amount=self.record.hand.money(dispute.held))
        release = NoteAction(_("Release…"), release_form(self.session, self.record, dispute))
        return Note(held, whose(self.record, dispute), tone=Tone.WARN, actions=[release])

    def _overlap(self, review: NoteAction) -> Note:
        advice = _("Work the debts out again, or if the debt is right, mark it reviewed.")
        actions = [review]
        if self.can_be_changed and self.record.counts:
            actions.insert(0, NoteAction(_("Work them out…"), debts_again_form(self.session, self.record)))
        return Note(concern_name(Concern.OVERLAP), overlap_in_words(), advice, tone=Tone.BAD, actions=actions)

    def _changes(self, entry: Entry) -> list[tuple[str, str]]:
        return [(each.what, each.old_and_new) for each in changes_made(self.record, entry, self.session.settings)]

    def _told(self, entry: Entry) -> str:
        return in_words(self.record, entry)

    def _signed(self, entry: Entry) -> str:
        return dotted(self.session.when(entry.time), entry.by)


def read_details(session: Session, name: str) -> HandDetails:
    record = find_hand(session.ledger, name)
    return HandDetails(
        session, record, {each.id: patron_details(session.ledger, session.signer, each.id) for each in record.disputes}
    )
