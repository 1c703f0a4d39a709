"""What if: a hand paid another way, beside how it stands, with who would owe whom."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import starmap

from runtwice.books.custody import Custody, HeldChips, by_seat, met_from_held
from runtwice.books.debts import HOUSE, Debt, debts_between, nets, refuse_unknown_debts, staked_as
from runtwice.books.exceptions import chips_moved
from runtwice.books.record import HandRecord, Status
from runtwice.books.statement import pushes
from runtwice.core.games import FULL_BOARD, STREET_WITH
from runtwice.core.hand import FloorRuling, Hand, MiddlePot
from runtwice.core.language import in_english
from runtwice.core.money import Cents
from runtwice.core.pots import count_pots
from runtwice.core.problems import Problem, RunTwiceError, refuse
from runtwice.core.result import Result, Verdict
from runtwice.core.settlement import misdealt_chips, refuse_uncounted, settle, settle_by_ruling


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

    def size(self, record: HandRecord) -> Cents:
        """Against the room's limit. It is measured from the table too, so that small steps cannot add up unseen."""
        if not (self.before and self.hand.counted):
            return 0
        first = next((each.result for each in record.payments if each.result and each.result.paid), None)
        moved = [
            (self.before, self.after),
            (pushes(first) if first else {}, self.after),
            (record.really_pushed, self.pushed),
        ]
        return max(sum(debt.amount for debt in self.debts), *starmap(chips_moved, moved))

    def is_stale(self, record: HandRecord) -> bool:
        standing = {each.entry.id for each in record.rivals or [record.current]}
        return standing != set(self.replaces) or _seen(record) != self.builds_on

    @property
    def held_for(self) -> dict[int, Cents]:
        return {seat: amount for seat, amount in by_seat(self.held).items() if seat is not None}

    @property
    def handed(self) -> dict[int, Cents]:
        """What really went to each seat, less what is held for it."""
        return {seat: amount - self.held_for.get(seat, 0) for seat, amount in self.pushed.items()}


def what_if(record: HandRecord, hand: Hand) -> Proposal:
    """The hand with a card, an amount, a consent or an approval changed, under the rules of its day."""
    hand = replace(hand, id=record.id, rules=record.hand.rules, played_at=hand.played_at or record.hand.played_at)
    if record.counts and hand.counted != record.hand.counted:
        message = "A correction keeps a hand counted or uncounted. Count it first, and then correct it."
        raise RunTwiceError("count-needed", message, "middle")
    with in_english():
        result = settle(hand)
    if not result.decided:
        result = settle(hand)  # its reasons are for the screen, and not for the ledger
        remedy = "Give what is missing" if _lacks_information(result) else "Override the verdict"
        advice = Problem("not-payable", f"It cannot be paid like this. {remedy}, or rule on the first board.")
        refuse([advice, *(Problem(each.code, f"{each.message} ({each.cite})") for each in result.reasons)])
    return _proposal(record, hand, result, record.really_pushed)


def _lacks_information(result: Result) -> bool:
    return any(reason.verdict is Verdict.NEEDS_INFORMATION for reason in result.reasons)


def what_if_awarded(record: HandRecord, awards: Mapping[int, Cents]) -> Proposal:
    """The floor names each seat's share of the pots."""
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
    counted = sum(pot.amount or 0 for pot in hand.middle)
    agreement = hand.agreement and replace(hand.agreement, pots=None)  # the pots that it named are now one
    return replace(hand, middle=(MiddlePot(max(counted, named - from_seats)),), agreement=agreement)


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


def what_if_kept(record: HandRecord, entry_id: str) -> Proposal:
    """Ends a conflict in favour of one of the rival entries. To keep a void, void the hand again."""
    kept = next((each for each in record.rivals if each.entry.id == entry_id), None)
    if kept is None or kept.result is None or len(record.rivals) < 2:
        raise RunTwiceError("not-found", f"Hand {record.number} has no such payouts in conflict.")
    others = tuple(each.entry.id for each in record.rivals if each is not kept)
    before = pushes(record.paid) if record.paid else {}
    proposal = Proposal(
        record.id, (entry_id, *others), kept.hand, kept.result, before, record.pushed_by(kept), _seen(record)
    )
    return _with_debts(record, record.custody_under(kept), proposal)


def _proposal(record: HandRecord, hand: Hand, result: Result, pushed: Mapping[int, Cents]) -> Proposal:
    if len(record.rivals) > 1:
        raise RunTwiceError("conflict", f"Hand {record.number} was changed in two places. First choose which stands.")
    if record.status is Status.VOID:
        raise RunTwiceError("void", f"Hand {record.number} is void, and cannot be changed.")
    proposal = Proposal(record.id, (record.current.entry.id,), hand, result, {}, pushes(result), _seen(record))
    if record.paid is None:
        return proposal
    return _with_debts(record, record.custody, replace(proposal, before=pushes(record.paid), pushed=pushed))


def _seen(record: HandRecord) -> object:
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
    if any(len(board) != hand.closed_on.cards_out for board in hand.boards):
        hand = replace(hand, boards=())
    if len(hand.board) not in STREET_WITH or (hand.board and len(hand.board) != hand.closed_on.cards_out):
        hand = replace(hand, board=())
    needed = FULL_BOARD - hand.closed_on.cards_out
    return replace(
        hand,
        seats=tuple(
            seat if len(seat.cards) == hand.game.hole_cards else replace(seat, cards=()) for seat in hand.seats
        ),
        runs=tuple(run if len(run.cards) == needed else replace(run, cards=()) for run in hand.runs),
    )
