"""Each entry in words: a hand's history, and the room's log. Disputes and debts word their own entries."""

from collections import Counter
from fractions import Fraction
from typing import assert_never

from runtwice.books import payloads
from runtwice.books.debts import stored_amounts
from runtwice.books.entry import Entry
from runtwice.books.record import HandRecord
from runtwice.books.second_thoughts import second_thoughts
from runtwice.books.settings import stored_plan
from runtwice.core.incidents import Incident, IncidentKind
from runtwice.core.language import listed, seats_named, sentence
from runtwice.core.money import spoken
from runtwice.core.result import shares_by_seat
from runtwice.features.backups.words import restore_in_words
from runtwice.features.debts.words import debt_entry_in_words, debt_in_words, lapsing, second_in_words
from runtwice.features.disputes.words import chips_to, dispute_entry_in_words
from runtwice.features.hands.explanation import shares_in_words
from runtwice.features.hands.words import incident_in_words
from runtwice.features.room.words import plan_in_words
from runtwice.output.terms import proof_name

_REOPENED = {
    payloads.AgreementChange.SLIP: "The agreement was changed: the dealer undid it at once, as a slip.",
    payloads.AgreementChange.STATED: "The agreement was changed: the dealer said that no card was out and all agreed.",
    payloads.AgreementChange.SIGNED: "The agreement was changed, on the floor's signature.",
}


def in_words(record: HandRecord, entry: Entry) -> str:
    """A line of the hand's history."""
    if not isinstance(said := entry.payload, payloads.HandPayload):
        return office_entry_in_words(entry)
    sentences = [*_about_hand(record, entry, said), _incidents(record, entry)]
    if isinstance(said, payloads.StatesHand):
        if said.withdrawn:
            sentences.append(f"Entered and then changed: {'; '.join(said.withdrawn)}.")
        sentences += _results_shown(said)
    return " ".join(filter(None, sentences))


def _results_shown(said: payloads.StatesHand) -> list[str]:
    """Each change to a result that the table had shown, old beside new. An unpaid hand tells its last result too."""

    def due(shown: payloads.Showing) -> str:
        if shown.amounts is not None:
            amounts = stored_amounts(shown.amounts).items()
            return listed(f"{spoken(amount, said.hand.currency)} to seat {seat}" for seat, amount in amounts)
        return shares_in_words([{seat: Fraction(pot[seat]) for seat in pot} for pot in shown.shares])

    sentences = [
        f"The table showed {due(old)}. {new.dealer or 'The dealer'} changed that to {due(new)}."
        for old, new, _needs_review in second_thoughts(said.shown)
    ]
    if said.shown and not sentences and isinstance(said, payloads.Unpaid):
        return [f"The table had shown {due(said.shown[-1])}."]
    return sentences


def _about_hand(record: HandRecord, entry: Entry, payload: payloads.HandPayload) -> list[str]:
    if isinstance(payload, payloads.DisputePayload):
        return dispute_entry_in_words(record, entry, payload)
    if isinstance(payload, payloads.DebtPayload):
        return debt_entry_in_words(record, payload)
    hand = record.current.payload.hand
    match payload:
        case payloads.Settled():
            settled = "Settled" if payload.hand.counted else "Settled with no count"
            return [f"{settled}: {_payouts(payload)}.", _approval(payload), _reason(payload.reason)]
        case payloads.Counted():
            return [f"Counted: {_payouts(payload)}."]
        case payloads.Agreed():
            return [_REOPENED[payload.reopened] if payload.reopened else _answers(payload), _reason(payload.note)]
        case payloads.FloorCall():
            return ["Floor called.", payload.note]
        case payloads.Approved():
            where = "Given at the podium." if payload.at_podium else ""
            return [_ruling(record, entry) or _approval(payload), where, payload.note]
        case payloads.Parked():
            return ["Parked, unpaid.", payload.note]
        case payloads.Abandoned():
            return ["Abandoned.", payload.note]
        case payloads.NoHand():
            return ["No hand is recorded for this complaint."]
        case payloads.Correction():
            owed = (f"{debt_in_words(hand, debt)}." for debt in record.debts_by_entry[entry.id])
            conflict = "This ends a conflict." if payload.sets_aside else ""
            corrected = "Put right by the dealer" if payload.by_dealer else "Corrected"
            holds = [chips_to(hand, stored_amounts(amounts), "for") for amounts in (payload.held_for or {}).values()]
            still_held = f"Held: {', '.join(holds)}." if holds else ""
            signed = [conflict, second_in_words(payload.second), _reason(payload.reason)]
            return [f"{corrected}: {_payouts(payload)}.", *owed, still_held, *signed]
        case payloads.Void():
            lapsed = lapsing(hand, record.debts_by_entry.get(entry.supersedes or "", ()))
            return [f"Voided, with {payload.second} as the second signature.", lapsed, _reason(payload.reason)]
        case payloads.Flag():
            return ["Floor called." if payload.calls else "Flagged for the floor.", payload.note]
        case payloads.CallAnswered():
            reply = "on my way" if payload.reply is payloads.CallReply.ON_MY_WAY else "not approved"
            return [f"Answered from the podium: {reply}.", payload.note]
        case payloads.Review():
            return ["Reviewed.", payload.note]
    assert_never(payload)


def _ruling(record: HandRecord, entry: Entry) -> str:
    """The ruling on an incident that this entry is the first to state, if there is one."""
    earlier: set[Incident] = set()
    for each in record.statements:
        ruled = [incident for incident in each.hand.incidents if incident.ruling]
        if each.entry.id == entry.id:
            return " ".join(incident_in_words(each.hand, incident) for incident in ruled if incident not in earlier)
        earlier.update(ruled)
    return ""


def _incidents(record: HandRecord, entry: Entry) -> str:
    """Names the incidents that this entry is the first to state."""
    earlier: Counter[IncidentKind] = Counter()
    for each in record.statements:
        kinds = Counter(incident.kind for incident in each.payload.hand.incidents)
        if each.entry.id == entry.id and (new := kinds - earlier):
            return f"Went wrong: {'; '.join(kind.label().lower() for kind in new.elements())}."
        earlier |= kinds
    return ""


def _reason(reason: str) -> str:
    return reason and f"Reason: {reason}"


def _answers(payload: payloads.Agreed) -> str:
    agreement, question = payload.hand.agreement, payload.result.question if payload.result else ""
    said = {"yes": agreement.yes, "no": agreement.no} if agreement else {}
    answers = "; ".join(f"{seats_named(seats)} said {word}" for word, seats in said.items() if seats)
    return f"Asked: “{question}” {sentence(answers)}." if question else f"{sentence(answers or 'it is run once')}."


def _payouts(payload: payloads.Settled | payloads.Counted | payloads.Correction) -> str:
    if pots := [shares_by_seat(pot.read()) for pot in payload.result.shares]:
        return shares_in_words(pots)
    return chips_to(payload.hand, payload.result.pushes)


def _approval(payload: payloads.StatesHand) -> str:
    if not (floor := payload.hand.floor) or not payload.approval:
        return ""
    ruled = "ruled on the first board alone" if floor.first_board else "approved"
    ruled = "ruled that the deck is fouled" if payload.hand.called_off else ruled
    return f"{floor.by} {ruled} ({proof_name(payload.approval)})" + (f": {floor.reason}" if floor.reason else ".")


def office_entry_in_words(entry: Entry) -> str:
    """A line of the room's log, for an entry that is about no hand."""
    payload = entry.payload
    assert not isinstance(payload, payloads.HandPayload)
    match payload:
        case payloads.StaffChange():
            return f"{payload.name} ({payload.role}): {payload.change}."
        case payloads.SignIn():
            return "Signed in."
        case payloads.ShiftClosed():
            shift = f"the shift {payload.close.shift} of " if payload.close.shift else ""
            return f"Closed {shift}{payload.close.day}, and handed over to {payload.incoming}."
        case payloads.Arrival():
            count = len(payload.entries)
            late = "1 entry came after its" if count == 1 else f"{count:,} entries came after their"
            return f"{late} day was closed. Posted on {payload.day}."
        case payloads.WrongPin():
            return "A wrong PIN was tried."
        case payloads.HouseRules():
            return f"Saved version {payload.rule_set.version} of the rule set {payload.rule_set.name}."
        case payloads.TableRules():
            before = f" from {payload.old}" if payload.old else ""
            return f"Changed the rule set of {payload.table or 'the table'}{before} to {payload.new}."
        case payloads.TablePlanned():
            return f"Set up {payload.table}: {plan_in_words(stored_plan(payload))}."
        case payloads.SettingsChange():
            return "Changed the settings."
        case payloads.Restored():
            return " ".join(restore_in_words(payload, most=0))
        case payloads.RestoreReviewed():
            return f"Reviewed a restore. {payload.note}".strip()
        case payloads.SampleMark():
            return "Marked the ledger as a sample."
        case payloads.Enrolment():
            return f"{payload.table}: {payload.change}{', and lost' if payload.lost else ''}."
        case payloads.KeyCertified() if payload.table:
            return f"Vouched for a signing key of {payload.table}."
        case payloads.KeyCertified():
            return f"Certified a signing key.{' The one before it is lost.' if payload.earlier_lost else ''}"
        case payloads.LogoSet():
            return "Changed the logo." if payload.png else "Took the logo off."
        case payloads.SetAside():
            return f"Set aside entry {payload.sequence} of station {payload.station}. {payload.why}"
        case payloads.Excused():
            place = f"Entry {payload.sequence} of station {payload.station}"
            return f"{place} keeps its effect, but would not be accepted today. {payload.why}"
        case payloads.StaffSeen():
            return "A table took in a change of staff."
        case payloads.HandAlias():
            return f"Filed a hand as {payload.alias}, since another has its id."
        case payloads.Resolution():
            outcome = "counted" if payload.counted else "left out"
            return f"Resolved conflict {payload.about[:12]}: {outcome}. {_reason(payload.reason)}"
    assert_never(payload)
