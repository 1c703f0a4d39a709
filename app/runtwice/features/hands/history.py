"""Each entry in words: a hand's history, and the room's log."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import takewhile
from typing import assert_never

from runtwice.books import payloads
from runtwice.books.debts import Debt, stored_amounts
from runtwice.books.disputes import disputes_in
from runtwice.books.entry import Entry
from runtwice.books.record import HandRecord
from runtwice.books.settings import stored_plan
from runtwice.core.hand import Hand
from runtwice.core.incidents import Incident, IncidentKind
from runtwice.core.language import seats_named, sentence
from runtwice.core.money import Cents, spoken
from runtwice.core.pots import pot_name
from runtwice.features.backups.words import restore_in_words
from runtwice.features.disputes.words import filing_in_words
from runtwice.features.hands.explanation import shares_in_words
from runtwice.features.hands.words import incident_in_words
from runtwice.features.room.words import plan_in_words
from runtwice.formats.stored.hand import StoredHand
from runtwice.formats.stored.values import cents
from runtwice.output.terms import debt_state_name, party_name, proof_name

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
    if isinstance(said, payloads.StatesHand) and said.withdrawn:
        sentences.append(f"Entered and then changed: {'; '.join(said.withdrawn)}.")
    return " ".join(filter(None, sentences))


def _about_hand(record: HandRecord, entry: Entry, payload: payloads.HandPayload) -> list[str]:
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
        case payloads.Correction():
            owed = (f"{debt_in_words(hand, debt)}." for debt in record.debts_by_entry[entry.id])
            conflict = "This ends a conflict." if payload.sets_aside else ""
            corrected = "Put right by the dealer" if payload.by_dealer else "Corrected"
            holds = [chips_to(hand, stored_amounts(amounts), "for") for amounts in (payload.held_for or {}).values()]
            still_held = f"Held: {', '.join(holds)}." if holds else ""
            signed = [conflict, _second(payload.second), _reason(payload.reason)]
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
        case payloads.DisputeOpened():
            over = f" over {spoken(amount, hand.currency)}" if (amount := cents(payload.amount)) else ""
            return [f"Dispute opened{over}: {payload.summary}"]
        case payloads.DisputeAdvanced():
            held, cite = spoken(cents(payload.held or "0"), hand.currency), payload.cite and f" under {payload.cite}"
            steps = {"held": f"{held} of the pot held.", "ruled": f"Ruled{cite}.", "final": f"Made final{cite}."}
            kept = "The chips stay held." if payload.keeps_held else _released(record, entry)
            if payload.stage is payloads.DisputeStage.HELD and kept:
                return [kept, f"{held} stays held." if cents(payload.held or "0") else "", payload.note]
            return [kept, steps.get(payload.stage, "Appealed."), _hold_source(record, payload), payload.note]
        case payloads.Released():
            return [_released(record, entry) or "Released, but nothing was held by then.", payload.note]
        case payloads.DisputeFiled():
            earlier = disputes_in(takewhile(lambda each: each.id != entry.id, record.entries), ())
            before = next((each.filing for each in earlier if each.id == payload.dispute), None)
            return [filing_in_words(before or payloads.DisputeFiled(payload.dispute), payload)]
        case payloads.PlayerNamed():
            return [f"Seat {payload.seat} was named as {payload.name}."]
        case payloads.Erasure():
            return ["The patron's details were erased."]
        case payloads.DebtMarked():
            debts = record.debts_by_entry.get(payload.correction)  # the correction may not have synced yet
            debt = debt_in_words(hand, debts[payload.debt - 1]) if debts else "A debt"
            part = f"{spoken(cents(payload.amount), hand.currency)} of it " if payload.amount else ""
            return [f"{debt}: {part}{debt_state_name(payload.state)}.", _second(payload.second), payload.note]
    assert_never(payload)


def _hold_source(record: HandRecord, step: payloads.DisputeAdvanced) -> str:
    if step.pot:
        result = record.current.payload.result
        return f"This takes in chips from the {pot_name(step.pot, max(step.pot, len(result.pots) if result else 0))}."
    return f"This takes in chips from seat {step.seat}." if step.seat else ""


def _released(record: HandRecord, entry: Entry) -> str:
    given = [chips_to(record.hand, each.to) for each in record.custody.releases if each.entry.id == entry.id]
    return f"Released: {', '.join(given)}." if given else ""


def chips_to(
    hand: Hand | StoredHand, amounts: Mapping[int, Cents] | Mapping[int | None, Cents], word: str = "to"
) -> str:
    """Amounts by seat, such as `$60 to seat 1, $70 to seat 2`."""
    ordered = sorted(amounts.items(), key=lambda each: each[0] or 0)
    return ", ".join(f"{spoken(amount, hand.currency)} {word} {party_name(seat)}" for seat, amount in ordered if amount)


def _second(name: str) -> str:
    return name and f"Second signature: {name}."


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
    return f"Asked: “{question}” {sentence(answers)}." if question else f"{sentence(answers or 'agreed')}."


def _payouts(payload: payloads.Settled | payloads.Counted | payloads.Correction) -> str:
    if pots := [pot.read() for pot in payload.result.shares]:
        return "; ".join(shares_in_words(pot, len(pots)) for pot in reversed(pots))
    return chips_to(payload.hand, payload.result.pushes)


def _approval(payload: payloads.StatesHand) -> str:
    if not (floor := payload.hand.floor) or not payload.approval:
        return ""
    ruled = "ruled on the first board alone" if floor.first_board else "approved"
    ruled = "ruled that the deck is fouled" if payload.hand.called_off else ruled
    return f"{floor.by} {ruled} ({proof_name(payload.approval)})" + (f": {floor.reason}" if floor.reason else ".")


def debt_in_words(hand: Hand | StoredHand, debt: Debt) -> str:
    debtor, creditor = party_name(debt.debtor), party_name(debt.creditor)
    amount = spoken(debt.amount, hand.currency)
    # With no currency sign, "owes seat 1 60" would run two numbers together.
    return sentence(f"{debtor} owes {creditor} {amount}" if hand.currency else f"{debtor} owes {amount} to {creditor}")


def lapsing(hand: Hand | StoredHand, debts: Iterable[Debt]) -> str:
    """Says which of these debts a void cancels. It is empty if none is outstanding."""
    owed = "; ".join(debt_in_words(hand, replace(debt, amount=debt.outstanding)) for debt in debts if debt.outstanding)
    return f"Outstanding debts lapse: {owed}." if owed else ""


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
