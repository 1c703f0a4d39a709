"""A proposal: a hand paid another way, beside how it stands, with who would owe whom."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from runtwice.books import payloads
from runtwice.books.controls import ANY_AMOUNT, correction_size, given_up
from runtwice.books.custody import Custody, HeldChips, by_seat, met_from_held
from runtwice.books.debts import HOUSE, Debt, DebtState, debts_between, nets, refuse_unknown_debts, staked_as
from runtwice.books.entry import Entry
from runtwice.books.record import HandRecord, Statement, Status, pushes
from runtwice.core.games import FULL_BOARD
from runtwice.core.hand import FloorRuling, Hand, MiddlePot
from runtwice.core.language import in_english
from runtwice.core.money import Cents
from runtwice.core.pots import count_pots
from runtwice.core.problems import Problem, RunTwiceError, refuse
from runtwice.core.result import Result, Verdict, shares_by_seat
from runtwice.core.settlement import misdealt_chips, refuse_uncounted, settle, settle_by_ruling
from runtwice.formats.stored.result import StoredResult


class HandFigures(NamedTuple):
    """A hand, what it pays, and where its chips are."""

    hand: Hand
    result: Result | None = None  # None: it is not paid
    pushed: Mapping[int, Cents] = {}  # with the chips that are held for each seat
    held: Iterable[HeldChips] = ()

    @property
    def held_for(self) -> dict[int, Cents]:
        return {seat: amount for seat, amount in by_seat(self.held).items() if seat is not None}

    @property
    def handed(self) -> dict[int, Cents]:
        """What really went to each seat, less what is held for it."""
        return {seat: amount - self.held_for.get(seat, 0) for seat, amount in self.pushed.items()}


def as_it_stands(record: HandRecord) -> HandFigures:
    return HandFigures(record.hand, record.decided, record.really_pushed, record.custody.held)


def either_side(record: HandRecord, entry: Entry) -> tuple[HandFigures, HandFigures] | None:
    """The hand before and after a correction, or the floor's finish of it. None for any other entry."""
    if not (isinstance(said := entry.payload, payloads.Settled | payloads.Correction) and said.reason):
        return None
    replaced = {entry.supersedes, *(said.sets_aside if isinstance(said, payloads.Correction) else ())}
    old = next((each for each in record.statements if each.entry.id in replaced), None)
    if old is None:
        return None  # it has not synced yet
    new = next(each for each in record.statements if each.entry is entry)
    place = record.entries.index(entry)

    def version(statement: Statement, entries: Iterable[Entry]) -> HandFigures:
        if statement not in record.payments or statement.result is None:
            return HandFigures(statement.hand)
        custody = Custody(entries, [each.entry.id for each in record.lineage(statement)], record.views)
        return HandFigures(statement.hand, statement.result, record.pushed_by(statement), custody.held)

    return version(old, record.entries[:place]), version(new, record.entries[: place + 1])


def as_asked(record: HandRecord, result: Result) -> Result:
    """The result with the question that the players really heard, which no correction can change."""
    first = record.original
    at_the_table = first and isinstance(first.payload, payloads.Settled) and not first.payload.reason
    unpaid = [] if at_the_table else [each for each in record.statements if each not in record.payments]
    for each in filter(None, (record.agreement, *reversed(unpaid), first)):
        if (said := each.payload.result) and (said.question or each is first):
            return replace(result, question=said.question)
    return result


def as_shown(record: HandRecord, statement: Statement) -> tuple[Hand, Result | None]:
    """A version of the hand to show: with the question that was asked and, if it stands, the names learnt since."""
    hand, result = statement.hand, statement.result
    if statement is record.current:
        names = record.names
        hand = replace(hand, seats=tuple(replace(seat, name=names.get(seat.seat, seat.name)) for seat in hand.seats))
    return hand, as_asked(record, result) if result and statement in record.payments else result


@dataclass(frozen=True, slots=True)
class Proposal:
    """A hand paid another way, which a supervisor may post as a correction."""

    hand_id: str
    replaces: tuple[str, ...]  # the entries that stood when it was made, the one that it builds on first
    hand: Hand
    result: Result
    before: Mapping[int, Cents]  # each seat's push as it stands; empty for a hand that is not paid, or not counted
    pushed: Mapping[int, Cents]  # what really went to each seat at the table, with the chips that are held for it
    builds_on: object  # the debts and the holds when it was made
    debts: tuple[Debt, ...] = ()
    held: tuple[HeldChips, ...] = ()  # whose the held chips would be

    @property
    def after(self) -> dict[int, Cents]:
        return pushes(self.result)

    @property
    def version(self) -> HandFigures:
        return HandFigures(self.hand, self.result, self.pushed, self.held)

    @property
    def held_for(self) -> dict[int, Cents]:
        return self.version.held_for

    @property
    def handed(self) -> dict[int, Cents]:
        return self.version.handed

    def debts_marked(self, states: Mapping[int, DebtState]) -> list[Debt]:
        """The debts in these `states`, which go by each debt's number from 1."""
        return [replace(debt, state=states.get(number, debt.state)) for number, debt in enumerate(self.debts, 1)]

    def size(self, record: HandRecord, states: Mapping[int, DebtState] | None = None) -> Cents:
        """The amount that counts against the room's limit, if it is posted with its debts in these `states`."""
        was, now = record.decided, self.result
        if was and not now.counted and [*map(shares_by_seat, was.shares)] != [*map(shares_by_seat, now.shares)]:
            return ANY_AMOUNT
        by_the_house = given_up(record, self.debts, self.debts_marked(states or {}))
        return max(correction_size(record, self.hand, self.after, self.pushed), by_the_house)

    def changes_nothing(self, record: HandRecord) -> bool:
        """Whether the hand would stand as it does. To work out again debts that are in doubt is a change."""
        if record.decided is None or record.is_in_conflict or record.has_doubtful_debts:
            return False
        standing = record.hand, as_asked(record, record.decided), record.really_pushed
        return (self.hand, self.result, self.pushed) == standing

    def is_stale(self, record: HandRecord) -> bool:
        """Whether the hand, its debts or its holds have changed since this was proposed."""
        standing = {each.entry.id for each in record.rivals or [record.current]}
        return standing != set(self.replaces) or _debts_and_holds(record) != self.builds_on


def what_if(record: HandRecord, hand: Hand) -> Proposal:
    """Proposes the hand with a card, an amount, a consent or an approval changed, under the rules of its day."""
    hand = replace(hand, id=record.id, rules=record.hand.rules, played_at=hand.played_at or record.hand.played_at)
    if record.counts and hand.counted != record.hand.counted:
        message = "A correction keeps a hand counted or uncounted. Count it first, and then correct it."
        raise RunTwiceError("count-needed", message, "middle")
    with in_english():
        result = settle(hand)
    if not result.decided:
        result = settle(hand)  # its reasons are for the screen, and not for the ledger
        lacks_information = any(reason.verdict is Verdict.NEEDS_INFORMATION for reason in result.reasons)
        remedy = "Give what is missing" if lacks_information else "Override the verdict"
        advice = Problem("not-payable", f"It cannot be paid like this. {remedy}, or rule on the first board.")
        refuse([advice, *(Problem(each.code, f"{each.message} ({each.cite})") for each in result.reasons)])
    return _proposal(record, hand, result, record.really_pushed)


def what_if_awarded(record: HandRecord, awards: Mapping[int, Cents]) -> Proposal:
    """Proposes that the pots go to the seats in the amounts that the floor names."""
    hand = without_half_dealt_cards(record.hand)
    if hand.fouled and hand.middle:
        hand = _called_off(hand, sum(awards.values()))
    with in_english():
        result = settle_by_ruling(hand, awards)
    return _proposal(record, hand, result, record.really_pushed)


def _called_off(hand: Hand, named: Cents) -> Hand:
    """Naming the amounts is the ruling on a fouled deck, so nothing is deducted. It also serves as a count."""
    hand = replace(hand, floor=hand.floor or FloorRuling("The floor"))
    if hand.counted:
        return hand
    from_seats = sum(pot.amount for pot in count_pots(replace(hand, middle=())).pots)
    agreement = hand.agreement and replace(hand.agreement, pots=None)  # the pots that it named are now one
    return replace(hand, middle=(MiddlePot(max(hand.in_the_middle, named - from_seats)),), agreement=agreement)


def what_if_pushed(record: HandRecord, pushed: Mapping[int, Cents]) -> Proposal:
    """The entry is right, but this is what each seat was really pushed at the table, returns included.

    Chips can be pushed to a seat that was not in the hand.
    """
    refuse_uncounted(record.hand, "Count the hand before you say what was really pushed.")
    if record.paid is None or record.at_the_table is None:
        raise RunTwiceError("not-paid", f"Hand {record.number} has no payouts to compare with.")
    total, with_held = sum(record.really_pushed.values()), Counter(pushed)
    with_held.update({seat: amount for seat, amount in by_seat(record.custody.held).items() if seat})
    if with_held.total() == total:  # the amounts leave out what is held
        pushed = with_held
    refuse(misdealt_chips(record.at_the_table.hand, pushed, total, "pushed"))
    seats = sorted({*record.really_pushed, *filter(pushed.get, pushed)})
    return _proposal(record, record.hand, record.paid, {seat: pushed.get(seat, 0) for seat in seats})


def what_if_paid_the_same(record: HandRecord, hand: Hand) -> Proposal:
    """The payouts stand, also where the floor named them, and the debts are worked out again.

    The `hand` may have another time, table, dealer or note.
    """
    if record.decided is None:
        raise RunTwiceError("not-paid", f"Hand {record.number} has no payouts, and so no debts.")
    return _proposal(record, hand, record.decided, record.really_pushed)


def what_if_kept(record: HandRecord, entry_id: str) -> Proposal:
    """Ends a conflict in favour of one of the rival entries. To keep a void, void the hand again."""
    kept = next((each for each in record.rivals if each.entry.id == entry_id), None)
    if kept is None or kept.result is None or len(record.rivals) < 2:
        raise RunTwiceError("not-found", f"Hand {record.number} has no such payouts in conflict.")
    others = tuple(each.entry.id for each in record.rivals if each is not kept)
    before = pushes(record.paid) if record.paid else {}
    result, pushed = as_asked(record, kept.result), record.pushed_by(kept)
    proposal = Proposal(record.id, (entry_id, *others), kept.hand, result, before, pushed, _debts_and_holds(record))
    return _with_debts(record, record.custody_under(kept), proposal)


def refuse_conflict(record: HandRecord) -> None:
    if record.is_in_conflict:
        raise RunTwiceError("conflict", f"Hand {record.number} was changed in two places. First choose which stands.")


def refuse_to_pay_out(record: HandRecord) -> None:
    """No chips are handed over while it is unclear whose they are, or whether they have been already."""
    refuse_conflict(record)
    if record.moved_in_two_places:
        raise RunTwiceError("conflict", f"Chips on hand {record.number} were moved in two places. See to that first.")


def _proposal(record: HandRecord, hand: Hand, result: Result, pushed: Mapping[int, Cents]) -> Proposal:
    refuse_conflict(record)
    if record.status is Status.VOID:
        raise RunTwiceError("void", f"Hand {record.number} is void, and cannot be changed.")
    if record.status is Status.NO_HAND:
        raise RunTwiceError("not-paid", f"{record.number} is a dispute with no hand, so it has no payout to correct.")
    result = as_asked(record, result)
    proposal = Proposal(
        record.id, (record.current.entry.id,), hand, result, {}, pushes(result), _debts_and_holds(record)
    )
    if record.paid is None:
        return replace(proposal, held=tuple(Custody.once_pushed(record.custody.held, StoredResult.of(result))))
    return _with_debts(record, record.custody, replace(proposal, before=pushes(record.paid), pushed=pushed))


def _debts_and_holds(record: HandRecord) -> object:
    return record.debts_by_entry, record.custody.held


def _with_debts(record: HandRecord, custody: Custody, proposal: Proposal) -> Proposal:
    """A debt is only for chips that really went to the wrong party, and not for those that are held."""
    hand = proposal.hand
    if not hand.counted:
        return proposal  # nobody knows how much went astray
    entered = (record.at_the_table or record.current).hand
    refuse_unknown_debts(entered, hand)
    moved = nets(staked_as(entered, hand), proposal.pushed)
    debts = debts_between(nets(hand, proposal.after), moved, custody.every_debt)
    left, held, from_held = met_from_held(debts, custody.held)
    seats = sorted({*proposal.pushed, *from_held} - {HOUSE})
    pushed = {seat: proposal.pushed.get(seat, 0) + from_held[seat] for seat in seats}
    return replace(proposal, pushed=pushed, debts=tuple(left), held=tuple(held))


def without_half_dealt_cards(hand: Hand) -> Hand:
    """A hand that stopped in mid-deal, less the cards of any hand or board that is incomplete."""
    if hand.fouled:
        return hand  # its cards are the evidence, and are not checked
    if any(len(board) != hand.cards_out for board in hand.boards):
        hand = replace(hand, boards=())
    if len(hand.board) != hand.cards_out:
        hand = replace(hand, board=())
    needed = FULL_BOARD - hand.cards_out
    seats = (seat if len(seat.cards) == hand.game.hole_cards else replace(seat, cards=()) for seat in hand.seats)
    runs = (run if len(run.cards) == needed else replace(run, cards=()) for run in hand.runs)
    return replace(hand, seats=tuple(seats), runs=tuple(runs))
