"""A hand and its result in words. The terminal, the table, the floor view and the sheet each lay this out."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from runtwice.books.staff import ApprovalProof
from runtwice.core.cards import Card, pretty_cards
from runtwice.core.drop_rules import JackpotBoard
from runtwice.core.hand import Agreement, DeductionKind, Hand
from runtwice.core.incidents import Incident, IncidentRuling
from runtwice.core.language import _, listed, seats_named, sentence
from runtwice.core.pots import pot_name
from runtwice.core.result import AnyPot, Award, Half, Pot, Result, Share, Verdict, shares_by_seat
from runtwice.features.hands.explanation import (
    board_won_on,
    brief_share,
    every_bet_returned,
    grounds,
    headline,
    pot_if_several,
    seat_in_pot,
    share_name,
    share_or_none,
)
from runtwice.output.terms import (
    counted_amount,
    deduction_name,
    dotted,
    half_name,
    proof_name,
    run_in_words,
    run_name,
    seat_name,
    seat_state,
    street_name,
)
from runtwice.output.text import Tone

if TYPE_CHECKING:
    from runtwice.books.listing import Player  # `settle` starts without the ledger's entries


class VerdictSummary(NamedTuple):
    """What may be done, and why."""

    headline: str
    tone: Tone
    grounds: list[str]
    question: str  # empty if nothing was asked
    approval: str  # who approved it, and how we know

    @property
    def marked_headline(self) -> str:
        return {Tone.GOOD: "✓ ", Tone.BAD: "✗ ", Tone.WARN: "⚠ "}.get(self.tone, "") + self.headline


class PushSummary(NamedTuple):
    """An amount that goes to one seat, or its share of an uncounted pot."""

    to: str
    amount: str
    why: str
    award: Award | Share | None = None  # None for a return or a total


class PotSummary(NamedTuple):
    """One pot, and once it is paid, its pushes."""

    pot: AnyPot
    name: str  # in lower case
    seats: str
    amount: str
    pushes: list[PushSummary]


class SeatSummary(NamedTuple):
    """One seat's part in the hand. An amount that is not known is empty."""

    seat: int
    who: str
    state: str
    answer: str
    put_in: str  # with any dead money
    returned: str
    won: str
    net: str


class ShareChange(NamedTuple):
    """One seat's share of one uncounted pot, as it stands and as it would be."""

    pot: str  # in lower case; empty where there is only one
    seat: int
    before: str
    after: str

    @property
    def whose(self) -> str:
        return seat_in_pot(self.seat, self.pot)


class BoardSummary(NamedTuple):
    """One board in full, and who won on it."""

    run: int
    cards: tuple[Card, ...]
    winners: str


def verdict_summary(hand: Hand, result: Result, proof: ApprovalProof | None = None) -> VerdictSummary:
    if result.payable:
        as_asked = result.verdict is Verdict.ALLOWED and not (result.by_ruling or hand.first_board_only)
        tone = Tone.GOOD if as_asked else Tone.WARN
    else:
        tone = {Verdict.REFUSED: Tone.BAD, Verdict.NEEDS_INFORMATION: Tone.ASKING}.get(result.verdict, Tone.WARN)
    question = result.question and _("The players were asked: “{question}”").format(question=result.question)
    approval = ""
    if hand.floor and proof:
        approval = _("Approved by {by} ({how}).").format(by=hand.floor.by, how=proof_name(proof))
    return VerdictSummary(headline(hand, result), tone, list(grounds(hand, result)), question, approval)


def return_summaries(hand: Hand, result: Result) -> list[PushSummary]:
    why = _("The deck was fouled") if every_bet_returned(hand, result) else _("Nobody matched it")
    return [PushSummary(seat_name(hand, seat), hand.money(amount), why) for seat, amount in result.returned.items()]


def pot_summaries(hand: Hand, result: Result) -> list[PotSummary]:
    """The pots in the order of pushing, with the last side pot first."""

    def push(pot: AnyPot, won: Award | Share) -> PushSummary:
        amount = hand.money(won.amount) if isinstance(won, Award) else sentence(share_name(won.share))
        return PushSummary(seat_name(hand, won.seat), amount, _won_with(hand, result, pot, won), won)

    return [
        PotSummary(
            pot,
            pot_name(pot.number, len(result.each_pot)),
            sentence(seats_named(pot.seats)),
            pot_amount(hand, pot),
            [push(pot, award) for award in pot.awards],
        )
        for pot in reversed(result.each_pot)
    ]


def pot_amount(hand: Hand, pot: AnyPot) -> str:
    return counted_amount(pot.amount if isinstance(pot, Pot) else None, hand.currency)


def _won_with(hand: Hand, result: Result, pot: AnyPot, award: Award | Share) -> str:
    if result.by_ruling:
        return _("Named by the floor")
    if not pot.contested:
        return _("Nobody else is in it")
    board = run_name(hand, award.run) if result.runs > 1 and board_won_on(hand, award) else ""
    half = half_name(award.half) if award.half and not (award.half is Half.LOW and award.hand) else ""  # a low says so
    return sentence(dotted(board, half, award.hand))


def total_summaries(hand: Hand, result: Result) -> dict[int, PushSummary]:
    """All that goes to each seat."""
    totals = {}
    for each in result.seats:
        who, (share, of_what) = seat_name(hand, each.seat), _share_of_all(result, each.seat)
        back = _("with {amount} given back") if each.won or share else _("given back")
        back = back.format(amount=hand.money(each.returned)) if each.returned else ""
        if share:
            totals[each.seat] = PushSummary(who, share, ", ".join(filter(None, [of_what, back])))
        elif total := each.won + each.returned:
            totals[each.seat] = PushSummary(who, hand.money(total), back)
    return totals


def _share_of_all(result: Result, seat: int) -> tuple[str, str]:
    """A seat's shares in two parts, such as `Half` and `of the main pot`. Different pots are not added up."""
    pots = len(result.shares)
    won = {
        pot_name(pot.number, pots): share for pot in reversed(result.shares) if (share := shares_by_seat(pot).get(seat))
    }
    if len(shares := set(won.values())) == 1:
        of_what = _("of every pot") if len(won) == pots > 1 else _("of the {pots}").format(pots=listed(won))
        return sentence(share_name(shares.pop())), of_what
    each = (_("{share} of the {pot}").format(share=share_name(share), pot=pot) for pot, share in won.items())
    return shares_in_brief(result, seat), listed(each) if won else ""


def shares_in_brief(result: Result, seat: int) -> str:
    """A seat's share of each of several uncounted pots, as in `Half side, 1/4 main`."""

    def pot(number: int) -> str:
        return _("main") if number == 1 else _("side {}").format(number - 1) if result.shares[2:] else _("side")

    won = ((shares_by_seat(each).get(seat), each.number) for each in reversed(result.shares))
    return sentence(", ".join(f"{brief_share(share)} {pot(number)}" for share, number in won if share))


def share_changes(before: Result | None, after: Result) -> list[ShareChange]:
    """Each seat's share of each pot, before and after a correction. Pots are matched by their numbers."""
    old, new = (
        {(pot.number, seat): shares_by_seat(pot).get(seat) for pot in pots for seat in pot.seats}
        for pots in (before.shares if before else (), after.shares)
    )
    pots = max((pot for pot, _seat in old | new), default=0)
    return [
        ShareChange(pot_if_several(pot, pots), seat, *(share_or_none(each.get((pot, seat))) for each in (old, new)))
        for pot, seat in sorted(old | new)
    ]


def deduction_summaries(hand: Hand) -> list[tuple[str, str]]:
    """Each kind of drop, with its amount."""
    amounts: Counter[tuple[DeductionKind, bool]] = Counter()
    for each in hand.dropped:
        amounts[each.kind, each.taken] += each.amount
    words = {True: _("Already dropped: {kind}"), False: _("Drop: {kind}")}
    return [(words[taken].format(kind=deduction_name(kind)), hand.money(n)) for (kind, taken), n in amounts.items()]


def drop_by_kind(hand: Hand) -> list[tuple[str, str]]:
    """The drop kind by kind, to go beside its total. It is empty where the drop is all rake."""
    return deduction_summaries(hand) if any(each.kind is not DeductionKind.RAKE for each in hand.dropped) else []


def seat_summaries(hand: Hand, result: Result | None) -> list[SeatSummary]:
    agreement = hand.agreement or Agreement()
    answers = dict.fromkeys(agreement.yes, _("Yes")) | dict.fromkeys(agreement.no, _("No"))
    paid = {each.seat: (each.returned, each.won, each.net) for each in result.seats} if result and result.paid else {}
    summaries = []
    for seat in sorted(hand.seats, key=lambda seat: seat.seat):
        dead = _(" + {dead} dead").format(dead=hand.money(seat.dead)) if seat.dead else ""
        returned, won, net = ("" if each is None else hand.money(each) for each in paid.get(seat.seat, (None,) * 3))
        if result and not result.counted and result.decided:
            back = result.returned.get(seat.seat)
            returned, won = hand.money(back) if back else "", _share_of_all(result, seat.seat)[0]
        put_in = hand.money(seat.put_in) + dead if seat.put_in or dead or not hand.middle else ""
        who, answer = seat_name(hand, seat.seat), answers.get(seat.seat, "")
        summaries.append(SeatSummary(seat.seat, who, seat_state(seat), answer, put_in, returned, won, net))
    return summaries


def board_summaries(hand: Hand, result: Result | None) -> list[BoardSummary]:
    pots = result.each_pot if result and not result.by_ruling else ()  # a ruling's one pot was won on no board

    def winners(run: int) -> str:
        if run == hand.dropped_board:
            return _("Out: it has the lowest river")
        named = (
            seats_named([award.seat])
            + (f" ({said})" if (said := award.hand or (award.half and half_name(award.half))) else "")
            for pot in pots
            for award in pot.awards
            if pot.contested and board_won_on(hand, award) == run
        )
        return sentence("; ".join(dict.fromkeys(named)))

    return [BoardSummary(run, cards, winners(run)) for run, cards in enumerate(hand.full_boards, 1)]


def suggested_in_words(hand: Hand, result: Result) -> str:
    """The drop that the rule set asks for, or nothing if it asks for none."""
    amounts: Counter[DeductionKind] = Counter()
    for each in result.suggested:
        amounts[each.kind] += each.amount
    kinds = listed(f"{deduction_name(kind)} {hand.money(amount)}" for kind, amount in amounts.items())
    return _("The rule set's drop: {kinds}.").format(kinds=kinds) if amounts else ""


def jackpot_in_words(hand: Hand) -> str:
    """Which board counts for a jackpot. Empty with one board, with no jackpot, or if the hand was called off."""
    jackpot = hand.table_rules.jackpot
    if hand.called_off or not (hand.several_boards or len(hand.runs) > 1):
        return ""
    if hand.several_boards and not jackpot.bomb_pots:
        boards = _("double-board") if hand.double_board else _("triple-board")
        return _("By the rule set, a {boards} bomb pot cannot win the jackpot.").format(boards=boards)
    run_again = len(hand.runs) > hand.boards_at_once
    if jackpot.board is None or not run_again:
        has_one = jackpot.steps or jackpot.board or any(each.kind is DeductionKind.JACKPOT for each in hand.deductions)
        return _("The rule set does not say which board counts for a jackpot.") if has_one else ""
    return {
        JackpotBoard.FIRST: _("By the rule set, only {board} counts for a jackpot."),
        JackpotBoard.EVERY: _("By the rule set, every board counts for a jackpot."),
        JackpotBoard.NONE: _("By the rule set, no board counts for a jackpot in a hand that is run again."),
    }[jackpot.board].format(board=run_in_words(hand, 1))


def incident_in_words(hand: Hand, incident: Incident) -> str:
    """An incident as in `A card was exposed (board 2, turn): K♠.`, followed by its note and its ruling."""
    where = [
        run_in_words(hand, incident.run) if incident.run else "",
        street_name(incident.street).lower() if incident.street else "",
    ]
    what = incident.kind.label() + (f" ({', '.join(filter(None, where))})" if any(where) else "")
    parts = (
        f"{what}: {pretty_cards(incident.cards)}." if incident.cards else f"{what}.",
        _("Note: “{note}”").format(note=incident.note) if incident.note else "",
        _ruling_in_words(incident.ruling) if incident.ruling else "",
    )
    return " ".join(filter(None, parts))


def _ruling_in_words(ruling: IncidentRuling) -> str:
    parts = (
        _("{by} ruled: {decision}.").format(by=ruling.by, decision=ruling.decision.label().lower()),
        _("First dealt: {cards}.").format(cards=pretty_cards(ruling.replaced)) if ruling.replaced else "",
        _("Reason: {reason}").format(reason=ruling.reason) if ruling.reason else "",
    )
    return " ".join(filter(None, parts))


def remedy_in_words(hand: Hand, incident: Incident) -> str:
    remedy = hand.table_rules.remedy(incident.kind, incident.street)
    return _("The room's remedy: {text} ({cite})").format(text=remedy.text, cite=remedy.cite)


def who_won(players: Sequence["Player"]) -> str:
    """A line such as `Ana won against Bo and seat 7`. For an unpaid hand, it only lists the players."""
    winners, others = _named(each for each in players if each.won), _named(each for each in players if not each.won)
    if winners and others:
        words = _("{winners} won against {others}").format(winners=winners, others=others)
    else:
        words = _("{winners} won").format(winners=winners) if winners else others
    first = next((each for each in players if each.won or not winners), None)
    return words if first is None or first.name else sentence(words)


def _named(players: Iterable["Player"]) -> str:
    return listed(each.name or _("seat {seat}").format(seat=each.seat) for each in players)
