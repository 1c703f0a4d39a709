"""Hands as the rows of the floor's lists. A hand that needs attention says why."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple, assert_never

from runtwice.books import payloads
from runtwice.books.entry import Entry
from runtwice.books.listing import Listing, Search
from runtwice.books.recollection import Doubt
from runtwice.books.record import PAID, Concern, HandRecord, Status
from runtwice.books.settings import Settings
from runtwice.core.games import game_name, game_with_key
from runtwice.core.language import _, times
from runtwice.core.money import spoken
from runtwice.core.result import Verdict
from runtwice.features.debts.words import debt_headline, overlap_in_words, two_places_in_words
from runtwice.features.disputes.words import why_it_waits
from runtwice.features.hands.history import in_words
from runtwice.features.hands.lookup import list_hands
from runtwice.features.hands.words import who_won
from runtwice.features.session import Session
from runtwice.ledger.store import chain
from runtwice.ledger.store.search import Match
from runtwice.output.form import Remark
from runtwice.output.notes import Row
from runtwice.output.terms import concern_name, counted_amount, dotted, lately, status_name
from runtwice.output.text import Tone

MOST_OF_A_KIND = 50
_MOST_TAGS = 3


class CaseOf(NamedTuple):
    """The key of a row that opens a hand's most pressing dispute."""

    hand: str


def needing_attention(session: Session) -> list[Row]:
    """Lists the hands that need a supervisor. Each concern has its own limit, so old overrides cannot hide a call."""
    found = {
        hand.id: hand
        for concern in Concern
        for hand in list_hands(session.ledger, Search(statuses=(str(concern),)), MOST_OF_A_KIND)
    }
    reasons = _reasons(session, found.values())
    return [replace(_row(session, hand, reasons.get(hand.id, "")), key=_leads_to(hand)) for hand in found.values()]


def _leads_to(hand: Listing) -> str | CaseOf:
    """A dispute opens as its case, unless a dealer is waiting or the hand is in conflict."""
    in_dispute = {Concern.HELD, Concern.OPEN_DISPUTE, Concern.UNREPORTED}.intersection(hand.concerns)
    comes_first = {Concern.FLOOR_CALL, Concern.CONFLICT, Concern.TWO_PLACES}.intersection(hand.concerns)
    return CaseOf(hand.id) if in_dispute and not comes_first else hand.id


def summary(shown: int, waiting: int) -> str:
    if shown >= MOST_OF_A_KIND and waiting > shown:
        words = _("The latest {shown:,} of {waiting:,}. Search by status for the rest.")
        return words.format(shown=shown, waiting=waiting)
    return _("The most pressing first. The list keeps itself up to date.")


def rows_found(session: Session, found: Sequence[Match]) -> list[Row]:
    reasons, rows = _reasons(session, (each.hand for each in found)), []
    for hand, doubts, amount in found:
        detail = dotted(who_won(hand.players), reasons.get(hand.id) or _how_played(hand))
        if amount and amount != hand.total:  # else a pot of 4,000 would seem to have nothing to do with "about 2000"
            part = _("a bet, win or side pot of {amount}").format(amount=spoken(amount, hand.currency))
            detail = dotted(part, detail)
        rows.append(_row(session, hand, detail, doubts))
    return rows


def doubts_in_words(doubts: Iterable[Doubt]) -> str:
    """Why a hand is only a near match."""
    words = {
        Doubt.SPELLING: _("another spelling"),
        Doubt.NAME: _("not that name"),
        Doubt.AMOUNT: _("another amount"),
        Doubt.UNCOUNTED: _("not counted"),
        Doubt.CARDS: _("other cards"),
        Doubt.NO_CARDS: _("cards not entered"),
        Doubt.BOARD_PAIR: _("paired on the board"),
        Doubt.SEAT: _("not that seat"),
        Doubt.GAME: _("another game"),
        Doubt.TIME: _("another time"),
    }
    return ", ".join(words[each] for each in doubts)


def concern_tag(concern: Concern) -> Remark:
    urgent = concern in (Concern.FLOOR_CALL, Concern.PARKED, Concern.CONFLICT, Concern.TWO_PLACES)
    return Remark(concern_name(concern), Tone.BAD if urgent else Tone.WARN)


def _row(session: Session, hand: Listing, detail: str, doubts: Sequence[Doubt] = ()) -> Row:
    title = dotted(hand.table, lately(session.settings, hand.played_at))
    near = [Remark(_("Near: {why}").format(why=doubts_in_words(doubts)), Tone.ASKING)] if doubts else []
    tags = (*near, *_tags(hand))[:_MOST_TAGS]
    total = "" if hand.status is Status.NO_HAND else counted_amount(hand.total, hand.currency)
    return Row(hand.id, title, dotted(hand.number, detail), total, tags)


def _how_played(hand: Listing) -> str:
    runs = _("run {times}").format(times=times(hand.runs)) if hand.status in PAID or hand.runs > 1 else ""
    return dotted(runs, hand.dealer, game_name(*game_with_key(hand.game)))


def _tags(hand: Listing) -> tuple[Remark, ...]:
    """First what needs attention, and then what happened to the hand."""
    past = {
        status_name(hand.status): hand.status in (Status.ABANDONED, Status.NO_HAND, Status.CORRECTED, Status.VOID),
        _("Disputed"): hand.disputes and Concern.OPEN_DISPUTE not in hand.concerns,
        _("Overridden"): hand.overridden and Concern.OVERRIDE not in hand.concerns,
    }
    return (*map(concern_tag, hand.concerns), *(Remark(words) for words, holds in past.items() if holds))


def _reasons(session: Session, hands: Iterable[Listing]) -> dict[str, str]:
    """Why each hand needs attention, by its id. Only those that do are read whole."""
    with session.ledger.reading() as tx:
        records = list(chain.hand_records(tx, [hand.id for hand in hands if hand.concerns]))
    return {
        record.id: _sentences(*(_why(record, concern, session.settings) for concern in record.concerns))
        for record in records
    }


def _why(record: HandRecord, concern: Concern, settings: Settings) -> str:
    hand, stated = record.current.payload.hand, record.current.payload
    match concern:
        case Concern.FLOOR_CALL:
            note = record.call.note if record.call else ""
            return _sentences(note, *_objections(record)) or _("The dealer asks for a supervisor at the table.")
        case Concern.PARKED:
            note = stated.note if isinstance(stated, payloads.Unpaid) else ""
            return _sentences(_("The dealer left the pot for you to pay."), note)
        case Concern.CONFLICT:
            return _("It was changed in two places. Choose which stands.")
        case Concern.TWO_PLACES:
            return two_places_in_words()
        case Concern.HELD:
            return _("{amount} is held.").format(amount=spoken(record.held, hand.currency))
        case Concern.OPEN_DISPUTE | Concern.UNREPORTED:
            return _sentences(*(why_it_waits(record, each, settings) for each in record.disputes))
        case Concern.FLAGGED:
            flags = (each for each in record.unseen if isinstance(each.payload, payloads.Flag | payloads.Correction))
            return _sentences(*(_why_flagged(record, each) for each in flags))
        case Concern.OVERRIDE:
            floor = (record.original or record.current).payload.hand.floor
            ruled = _("{name} had it paid: {reason}").format(name=floor.by, reason=floor.reason) if floor else ""
            return _sentences(ruled, *_objections(record))
        case Concern.HOUSE_MONEY:
            return _sentences(*(f"{each.by}: {in_words(record, each)}" for each in record.house_money_to_review))
        case Concern.OVERLAP:
            return overlap_in_words()
        case Concern.DEBT:
            return _sentences(*(debt_headline(hand, debt) for debt in record.debts if debt.outstanding))
        case Concern.UNFINISHED:
            return _("The players agreed, and no result has been recorded. Ask the dealer.")
    assert_never(concern)


def _why_flagged(record: HandRecord, entry: Entry) -> str:
    if not isinstance(entry.payload, payloads.Flag):
        return in_words(record, entry)
    return entry.payload.note or _("{name} asks you to look at it.").format(name=entry.actor or _("The dealer"))


def _objections(record: HandRecord) -> list[str]:
    """What the rules had against paying the hand, as it first stood."""
    result = (record.original or record.current).result
    return [each.message for each in result.reasons if each.verdict is not Verdict.NEEDS_INFORMATION] if result else []


def _sentences(*said: str) -> str:
    """Joins sentences, each once. It adds the full stop that people leave off a note."""
    return " ".join(f"{each}." if each[-1].isalnum() else each for each in dict.fromkeys(filter(None, said)))
