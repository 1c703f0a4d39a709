"""A hand on one page, and a player's slip for receipt paper."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import chain
from typing import BinaryIO

from reportlab.lib.enums import TA_RIGHT
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.platypus import Flowable, Spacer

from runtwice.books.debts import Debt
from runtwice.books.entry import Entry
from runtwice.books.proposal import as_shown
from runtwice.books.record import HandRecord, Status
from runtwice.books.settings import LedgerInfo
from runtwice.core.hand import Hand
from runtwice.core.language import _, listed, sentence
from runtwice.core.result import Result
from runtwice.features.corrections.words import told
from runtwice.features.debts.words import (
    debt_headline,
    overlap_in_words,
    paid_and_left,
    two_places_in_words,
    what_is_held,
    who_they_are,
)
from runtwice.features.hands.explanation import arithmetic, pot_arithmetic
from runtwice.features.hands.players import ENGLISH, Row, slip_of
from runtwice.features.hands.words import (
    SeatSummary,
    board_summaries,
    deduction_summaries,
    incident_in_words,
    jackpot_in_words,
    remedy_in_words,
    seat_summaries,
    verdict_summary,
)
from runtwice.output.pdf.paper import Sheet, write_pdf
from runtwice.output.pdf.parts import (
    ALERT,
    BODY,
    INK,
    LEAD,
    SMALL,
    STRONG,
    Cell,
    DrawnCards,
    facts,
    grid,
    heading,
    letterhead,
    masthead,
    table,
    text,
    when,
)
from runtwice.output.signing import tokens
from runtwice.output.signing.keys import SigningKey
from runtwice.output.terms import dotted, edition, run_number, runs_of_each_board, sample_warning
from runtwice.output.text import Tone

_IN_TWO_COLUMNS = range(15, 120)  # lines. More would go on to another page, where columns lose their order
_STEP = ParagraphStyle("step", BODY, leftIndent=8, firstLineIndent=-8)
_POT = ParagraphStyle("pot", STRONG, spaceBefore=2)
_RULED_ABOVE = ("LINEABOVE", (0, 0), (-1, 0), 0.6, INK), ("TOPPADDING", (0, 0), (-1, 0), 5)


def write_hands(out: BinaryIO, records: Iterable[HandRecord], room: LedgerInfo, key: SigningKey) -> None:
    title = _("Hand records")
    sheets = (hand_sheet(record, room) for record in records)
    first = next(sheets, None) or Sheet(title, lambda: [*masthead(title, "", room), text(_("No hands were found."))])
    write_pdf(out, title, chain([first], sheets), key)


def hand_sheet(record: HandRecord, room: LedgerInfo) -> Sheet:
    name = _("Hand {number}").format(number=record.number)
    roles = _("Dealer"), _("Supervisor"), _("Player")
    return Sheet(name, lambda: _parts(record, room), room.settings, 55, tokens.code_for(record), roles)


def _parts(record: HandRecord, room: LedgerInfo) -> list[Flowable]:
    hand, result = as_shown(record, record.current)
    uncounted = record.status is Status.UNCOUNTED
    return [
        *masthead(_("Hand record"), record.number, room),
        *(text(words, ALERT) for words in _alerts(record)),
        *([text(_("Not counted: each pot was pushed in shares."), STRONG)] if uncounted else []),
        _particulars(record, room),
        *([text(_("Note: {note}").format(note=hand.note))] if hand.note else []),
        *(_verdict(record, result) if result else ()),
        *_incidents(hand),
        *_seats(hand, record.decided),
        *_boards(hand, record.decided),
        *(_division(hand, result) if result else ()),
        *history(record, room),
    ]


def _alerts(record: HandRecord) -> Iterator[str]:
    if record.status is Status.VOID:
        yield _("Void: this hand counts in no total.")
    elif record.status is Status.CORRECTED or (record.status is Status.UNCOUNTED and record.corrections):
        yield _("Corrected: these figures stand. The first ones are in the history.")
    elif not record.counts:
        yield _("Not paid: this is the hand as it stood.")
    if record.is_in_conflict:
        yield _("It was changed in two places, and a supervisor has still to say which stands.")
    if record.moved_in_two_places:
        yield two_places_in_words()
    if record.held:
        yield what_is_held(record)
    if record.custody.overlap:
        yield overlap_in_words()


def _particulars(record: HandRecord, room: LedgerInfo) -> Flowable:
    hand = record.hand
    return facts(
        {
            _("Played"): room_time(room, hand.played_at),
            _("Table"): hand.table,
            _("Dealer"): listed(filter(None, [*record.current.earlier_dealers, hand.dealer])),
            _("Game"): sentence(hand.game_label) + (_(", time-raked") if hand.time_raked else ""),
            _("Rules"): edition(hand.rules),
            _("Smallest chip"): hand.money(hand.chip) if hand.counted or hand.unit else "",
        },
        across=3,
    )


def _verdict(record: HandRecord, result: Result) -> Iterator[Flowable]:
    verdict = verdict_summary(record.hand, result, record.current.approval)
    yield heading(_("Verdict: {verdict}").format(verdict=result.verdict.replace("-", " ")))
    yield text(verdict.headline, LEAD)
    yield from map(text, filter(None, [verdict.question, *verdict.grounds, verdict.approval]))
    yield from (text(_("Warning: {warning}").format(warning=each.message)) for each in result.warnings)


def _incidents(hand: Hand) -> Iterator[Flowable]:
    if hand.incidents:
        yield heading(_("What went wrong"))
    for incident in hand.incidents:
        yield text(incident_in_words(hand, incident))
        yield text(remedy_in_words(hand, incident), SMALL)


def _seats(hand: Hand, paid: Result | None) -> Iterator[Flowable]:
    def row(each: SeatSummary) -> list[Cell]:
        cards = DrawnCards(hand.seat(each.seat).cards, min(0.9, 4.4 / hand.game.hole_cards))
        said = (each.state, each.answer, each.put_in, each.returned, each.won, each.net)
        return [each.who, cards, *(words or "–" for words in said)]

    columns = {_("Seat"): 12, _("Cards"): 12.5, _("State"): 5.3, _("Agreed"): 4}
    columns |= {f">{name}": 5.6 for name in (_("Put in"), _("Returned"), _("Won"), _("Net"))}
    yield heading(_("Seats"))
    yield table(columns, map(row, seat_summaries(hand, paid)))
    notes = []
    if hand.button:
        notes.append(_("The button was on seat {seat}.").format(seat=hand.button))
    if counted := [hand.money(pot.amount) for pot in hand.middle if pot.amount is not None]:
        words = _("Already in the middle, beside what stood in front of the seats: {pots}.")
        notes.append(words.format(pots=listed(counted)))
    if not hand.counted:
        notes.append(_("The rest of the middle was not counted.") if counted else _("The middle was not counted."))
    if hand.pot_at_least:
        words = _("By the dealer's eye, the pot was at least {amount}.")
        notes.append(words.format(amount=hand.money(hand.pot_at_least)))
    notes += [f"{kind}, {amount}." for kind, amount in deduction_summaries(hand)]
    if notes:
        yield grid([[text(" ".join(notes))]], [1])


def _boards(hand: Hand, paid: Result | None) -> Iterator[Flowable]:
    shared = len(hand.shared_by(1)) if len(hand.runs) > hand.boards_at_once else 0
    rows: list[list[Cell]] = [
        [run_number(hand, run), DrawnCards(cards, 1.3, shared) if cards else _("The cards were not entered."), winners]
        for run, cards, winners in board_summaries(hand, paid)
    ]
    yield heading(_("Boards"))
    cards_heading = _("Cards (the shaded ones are shared)") if shared else _("Cards")
    named = 8 if runs_of_each_board(hand) > 1 else 3.6
    yield table({_("Board"): named, cards_heading: 21, _("Won by"): 34.6 - named}, rows)
    if jackpot := jackpot_in_words(hand):
        yield grid([[text(jackpot)]], [1])


def _division(hand: Hand, result: Result) -> Iterator[Flowable]:
    openings = {next(pot_arithmetic(hand, result, pot)) for pot in result.each_pot}
    lines = [text(words, _POT if words in openings else _STEP) for words in arithmetic(hand, result)]
    yield heading(_("Division") if result.decided else _("Pots"))
    if len(lines) not in _IN_TWO_COLUMNS:
        yield from lines
    else:
        half = (len(lines) + 1) // 2
        yield grid([[lines[:half], lines[half:]]], [1, 1])


def history(record: HandRecord, room: LedgerInfo) -> Iterator[Flowable]:
    """Every entry, the debts that stand, and the digest by which the page can be checked against the ledger."""
    rows = ([room_time(room, each.time), each.by, told(record, each, room.settings)] for each in record.entries)
    yield heading(_("History and rulings"))
    yield table({_("When"): 15.5, _("Who"): 10, _("What"): 29}, rows)
    notes = [text(_debt(record, debt)) for debt in record.debts]
    notes.append(text(_("Hand id: {id}").format(id=record.id), SMALL))
    if (last := record.entries[-1]).digest:
        notes += chain_digest(last)
    yield grid([[notes]], [1], ("TOPPADDING", (0, 0), (-1, -1), 5))


def room_time(room: LedgerInfo, moment: datetime | None) -> str:
    return when(room.settings.local(moment)) if moment else ""


def chain_digest(entry: Entry) -> list[Flowable]:
    return [text(_("Chain digest (SHA-256) of {place}:").format(place=entry.place), SMALL), text(entry.digest)]


def which_hand(record: HandRecord, room: LedgerInfo) -> dict[str, str]:
    """The facts with which a receipt names its hand."""
    hand = record.hand
    return {_("Hand"): record.number, _("Table"): hand.table, _("Played"): room_time(room, hand.played_at)}


def _debt(record: HandRecord, debt: Debt) -> str:
    state = paid_and_left(debt, record.hand.currency)
    return f"{debt_headline(record.hand, debt)}: {state}. {who_they_are(record, debt)}".strip()


def slip(record: HandRecord, seat: int, room: LedgerInfo, language: str = ENGLISH) -> Sheet:
    name = _("Hand {number}, seat {seat}").format(number=record.number, seat=seat)
    parts = list(_slip_parts(record, seat, room, language))
    return Sheet(name, lambda: parts, room.settings, claims=tokens.code_for(record, seat), roll=80 * mm)


def _slip_parts(record: HandRecord, seat: int, room: LedgerInfo, language: str) -> Iterator[Flowable]:
    hand, (head, *panels) = record.hand, slip_of(record, seat, language)
    yield from letterhead(room)
    if room.sample:
        yield text(sample_warning(), ALERT)
    yield from _slip_words(head.title, LEAD)
    if name := record.names.get(seat):
        yield text(name, STRONG)
    yield text(dotted(hand.table, room_time(room, hand.played_at)))
    yield text(dotted(sentence(hand.game_label), edition(hand.rules)))
    for title, rows in panels:
        yield Spacer(0, 5)
        yield _slip_row(title, LEAD, *_RULED_ABOVE)
        yield from _slip_cards(title, 1.6)
        for row in rows:
            yield _slip_row(row, BODY if row.tone is Tone.PLAIN else STRONG)
            yield from _slip_cards(row, 1.1)
            if row.rule and row.rule.text:
                yield text(f"{row.rule.cite}: {row.rule.text}", SMALL)
    yield Spacer(0, 6)


def _slip_words(row: Row, style: ParagraphStyle) -> list[Flowable]:
    return [text(row.cited, style), *([text(row.translation)] if row.translation else [])]


def _slip_row(row: Row, style: ParagraphStyle, *lines: object) -> Flowable:
    """The words, with any figure at their right, in a column that is wide enough to keep it whole."""
    if not row.figure:
        return grid([[_slip_words(row, style)]], [1], *lines)
    figure = text(row.figure, ParagraphStyle("figure", style, alignment=TA_RIGHT))
    return grid([[_slip_words(row, style), figure]], [max(8, 26 - len(row.figure)), len(row.figure) + 2], *lines)


def _slip_cards(row: Row, scale: float) -> list[Flowable]:
    """Six hole cards would be wider than the roll at the largest scale."""
    return [grid([[DrawnCards(row.cards, min(scale, 8 / len(row.cards)))]], [1])] if row.cards else []
