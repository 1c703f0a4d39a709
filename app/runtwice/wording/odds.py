"""The odds in words, the same at a terminal and in the floor view."""

from collections.abc import Iterator, Mapping
from math import ceil

from runtwice.analysis.odds import Odds
from runtwice.analysis.outs import Outs
from runtwice.analysis.spot import Spot
from runtwice.analysis.swings import Swing
from runtwice.core.cards import pretty_cards
from runtwice.core.games import Game
from runtwice.core.hand import Hand
from runtwice.core.language import _, seats_named, sentence, times
from runtwice.core.pots import pot_name
from runtwice.core.result import Pot, Result
from runtwice.features.hands.explanation import pot_if_several, seat_in_pot, share_or_none, shares_by_seat
from runtwice.output.terms import counted_amount, seat_name
from runtwice.output.text import percent


def payout_table(hand: Hand, odds: Odds, paid: Result | None) -> list[list[str]]:
    """The headings, then what each seat could expect beside what it got."""
    if not hand.counted:
        return _share_table(odds, paid)
    table = [[_("Seat"), _("Expected"), *([_("Got"), _("Difference")] if paid else [])]]
    for seat in sorted({*odds.pots[0].equity, *(paid.won if paid else ())}):
        expected = round(odds.expected(seat))
        table.append([seat_name(hand, seat), hand.money(expected)])
        if paid:
            won = paid.won.get(seat, 0)
            table[-1] += [hand.money(won), ("+" if won > expected else "") + hand.money(won - expected)]
    return table


def _share_table(odds: Odds, paid: Result | None) -> list[list[str]]:
    """With no amounts, one pot cannot be weighed against another, so each has its own lines."""
    table = [[_("Seat"), _("Expected share"), *([_("Got")] if paid else [])]]
    got = {pot.number: shares_by_seat(pot) for pot in paid.shares} if paid else {}
    for each in odds.pots:
        for seat, equity in each.equity.items():
            table.append([seat_in_pot(seat, pot_if_several(each.pot.number, len(odds.pots))), percent(equity, 2)])
            if paid:
                table[-1].append(share_or_none(got[each.pot.number].get(seat)))
    return table


def pot_title(hand: Hand, odds: Odds, pot: Pot) -> tuple[str, str]:
    """Its name, and its amount."""
    amount = counted_amount(pot.amount if hand.counted else None, hand.currency)
    return sentence(pot_name(pot.number, len(odds.pots))), amount


def outs_in_words(outs: Outs) -> str:
    """`2 to win: K♠ K♦; 1 to share: 9♣`."""
    kinds = ((_("{count} to win: {cards}"), outs.to_win), (_("{count} to share: {cards}"), outs.to_share))
    found = [words.format(count=len(cards), cards=pretty_cards(cards)) for words, cards in kinds if cards]
    return "; ".join(found) or (_("Ahead") if outs.ahead else _("No outs"))


def how_counted(hand: Hand, spot: Spot, odds: Odds) -> str:
    if not spot.holes:
        return _("Nobody contested the pot, so the cards made no difference.")
    if not spot.to_come:
        return _("The river was out, so nothing was left to chance.")
    if hand.double_board and not (hand.street or hand.boards):
        words = _("A double-board hand does not say when betting closed, so this counts all {boards:,} whole boards.")
    else:
        words = _("Betting closed {when}. All {boards:,} boards that could come were counted.")
    return words.format(when=hand.closed_on.when, boards=odds.boards)


def caveats(hand: Hand, spot: Spot) -> Iterator[str]:
    """Whatever in this hand a reader might expect to be counted otherwise."""
    if known := [seat.seat for seat in hand.seats if seat.cards and seat.folded]:
        yield _("The folded cards of {seats} are known, so they could not come.").format(seats=seats_named(known))
    if mucked := [seat.seat for seat in hand.seats if seat.mucked and seat.seat in spot.holes]:
        yield sentence(_("{seats} mucked later, and still had a chance here.").format(seats=seats_named(mucked)))
    if hand.game is Game.SHORT_DECK and spot.trips_beat_straight:
        yield _("By the rule set, three of a kind beats a straight.")
    if hand.yet_to_call:
        yield _("The bet has not been matched, so these are the odds for the pots as they stand.")
    if spot.runs > 1 and any(map(spot.may_follow, spot.pots)):
        yield _("If the short stack loses, the main pot is run again too. The figures allow for that.")


def runs_named(runs: int) -> str:
    return sentence(_("run {times}").format(times=times(runs)))


def how_sure(hand: Hand, swings: Mapping[int, Swing]) -> str:
    """Whether these swings were counted or sampled, and if sampled, how far out they may be."""
    swing = next(iter(swings.values()))
    samplings = [each.sampling for each in swings.values() if each.sampling]
    if not samplings:
        return _("{runs}: exact, over all {deals:,} deals.").format(runs=runs_named(swing.runs), deals=swing.deals)
    words = _(
        "{runs}: sampled, over {deals:,} deals (seed {seed}). With 95% confidence, "
        "a share is within {points:.2f} of a percentage point"
    )
    words += _(", and a spread within {cents}.") if hand.counted else "."
    return words.format(
        runs=runs_named(swing.runs),
        deals=swing.deals,
        seed=samplings[0].seed,
        points=samplings[0].share_error * 100,
        cents=hand.money(ceil(max(each.spread_error for each in samplings))),
    )
