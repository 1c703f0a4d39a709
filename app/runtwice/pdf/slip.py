"""A player's slip, for receipt paper. It prints nothing that was typed about anybody else."""

from collections.abc import Iterator
from dataclasses import replace

from reportlab.lib.units import mm
from reportlab.platypus import Flowable

from runtwice.books.erasure import masked
from runtwice.books.record import HandRecord, Status
from runtwice.books.settings import LedgerInfo
from runtwice.core.hand import Hand
from runtwice.core.language import _, sentence
from runtwice.output.pdf.cards import DrawnCards
from runtwice.output.pdf.paper import Sheet
from runtwice.output.pdf.parts import ALERT, LEAD, STRONG, grid, heading, letterhead, table, text, when
from runtwice.output.signing import tokens
from runtwice.output.terms import dotted, edition, run_name, sample_warning, seat_label, status_name
from runtwice.wording.summary import board_summaries, seat_summaries, total_summaries


def slip(record: HandRecord, seat: int, room: LedgerInfo) -> Sheet:
    name = _("Hand {number}, seat {seat}").format(number=record.number, seat=seat)
    parts = list(_parts(masked(record), seat, room))
    return Sheet(name, lambda: parts, room.settings, claims=tokens.of_hand(record), roll=80 * mm)


def _parts(record: HandRecord, seat: int, room: LedgerInfo) -> Iterator[Flowable]:
    hand = replace(record.hand, seats=tuple(replace(each, name="") for each in record.hand.seats))
    yield from letterhead(room)
    yield from [text(sample_warning(), ALERT)] * room.sample
    yield text(_("Hand {number}").format(number=record.number), LEAD)
    yield text(dotted(seat_label(seat), record.names.get(seat, "")), STRONG)
    yield text(dotted(hand.table, when(room.settings.local(hand.played_at)) if hand.played_at else ""))
    yield text(dotted(sentence(hand.game_label), edition(hand.rules)))
    if record.status is not Status.SETTLED:
        yield text(status_name(record.status), LEAD)
    if cards := hand.seat(seat).cards:
        yield from (heading(_("Your cards")), DrawnCards(cards, 1.3))
    yield from _boards(hand, record)
    pushes = total_summaries(hand, record.decided) if record.decided else {}
    rows = (
        [seat_label(each.seat), each.answer or "–", pushes[each.seat].amount if each.seat in pushes else "–"]
        for each in seat_summaries(hand, record.decided)
        if each.seat == seat or not hand.seat(each.seat).folded
    )
    yield heading(_("The agreement and the payouts"))
    yield table({_("Seat"): 3, _("Agreed"): 3, f">{_('Due')}": 4}, rows)
    yield from (text(words, STRONG) for words in _still_open(record, seat))


def _boards(hand: Hand, record: HandRecord) -> Iterator[Flowable]:
    for run, cards, winners in board_summaries(hand, record.decided):
        yield heading(run_name(hand, run))
        yield from [grid([[DrawnCards(cards, 1.3)]], [1])] * bool(cards)
        yield from [text(winners)] * bool(winners)


def _still_open(record: HandRecord, seat: int) -> Iterator[str]:
    amounts = {
        _("The floor holds {amount} of yours."): sum(each.amount for each in record.custody.held if each.seat == seat),
        _("You are still owed {amount}."): sum(each.outstanding for each in record.debts if each.creditor == seat),
        _("You still owe {amount}."): sum(each.outstanding for each in record.debts if each.debtor == seat),
    }
    return (words.format(amount=record.hand.money(amount)) for words, amount in amounts.items() if amount)
