"""The odds of one hand beside what it paid, in words for a terminal and for the floor's panel."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import ceil

from runtwice.analysis.odds import Odds, Outs, PotOdds, Swing, count_odds, count_swings
from runtwice.analysis.shares import Runouts
from runtwice.analysis.spot import Spot, spot_of
from runtwice.background import Progress, unwatched
from runtwice.core.cards import Card, pretty_cards
from runtwice.core.hand import Hand
from runtwice.core.language import _, ngettext, seats_named, sentence, times
from runtwice.core.pots import pot_name
from runtwice.core.result import Pot, Result, shares_by_seat
from runtwice.features.hands.explanation import pot_if_several, seat_in_pot, share_or_none
from runtwice.output.notes import Bar, Chart, Segment, Series
from runtwice.output.terms import counted_amount, dotted, seat_name
from runtwice.output.text import percent

_ROOM_FOR_WORDS = 0.15  # a thinner part of a bar has its figure written beside it


@dataclass(frozen=True, slots=True)
class HandOdds:
    """A hand's odds at the agreement, beside what it paid."""

    hand: Hand
    odds: Odds
    runs: int  # as agreed
    left_to_chance: bool
    paid: Result | None  # in amounts, or in shares
    notes: tuple[str, ...]


def hand_odds(hand: Hand, result: Result | None, progress: Progress = unwatched) -> HandOdds:
    """Counts a hand's odds, whatever its verdict: one that may not be run twice has odds like any other."""
    spot = spot_of(hand)
    odds = count_odds(Runouts(spot), progress)
    notes = (how_counted(hand, spot, odds), *caveats(hand, spot))
    return HandOdds(hand, odds, spot.runs, spot.left_to_chance, result if result and result.decided else None, notes)


def compare_runs(hand: Hand, runs: int, progress: Progress = unwatched) -> tuple[Mapping[int, Swing], ...]:
    """Each seat's swings over one run, and then over so many. Empty where nothing was left to chance."""
    spot = spot_of(hand)
    if not spot.left_to_chance:
        return ()
    dealer = Runouts(spot)
    return count_swings(dealer, 1), count_swings(dealer, runs, progress)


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
    """The pot's name, and its amount."""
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
    if hand.several_boards and not (hand.street or hand.boards):
        words = _("The hand does not say when betting closed, so this counts all {boards:,} whole boards.")
    else:
        words = _("Betting closed {when}. All {boards:,} boards that could come were counted.")
    return words.format(when=hand.closed_on.when, boards=odds.boards)


def caveats(hand: Hand, spot: Spot) -> Iterator[str]:
    """Whatever in this hand a reader might expect to be counted otherwise."""
    if known := [seat.seat for seat in hand.seats if seat.cards and seat.folded]:
        yield _("The folded cards of {seats} are known, so they could not come.").format(seats=seats_named(known))
    if mucked := [seat.seat for seat in hand.seats if seat.mucked and seat.seat in spot.holes]:
        yield sentence(_("{seats} mucked later, and still had a chance here.").format(seats=seats_named(mucked)))
    if hand.game.play.short_deck and spot.trips_beat_straight:
        yield _("By the rule set, three of a kind beats a straight.")
    if hand.game.play.discards:
        yield _("Only the cards that were kept are known, so the discards count as cards that could come.")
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


@dataclass(frozen=True, slots=True)
class ChanceLine:
    """One seat's equity and outs in one pot."""

    who: str
    cards: tuple[Card, ...]
    equity: str
    standing: str  # said of a seat that has no outs
    outs: tuple[tuple[str, tuple[Card, ...]], ...]  # each kind, with its caption


@dataclass(frozen=True, slots=True)
class PotLines:
    """The chances of every seat in one pot."""

    title: str
    lines: tuple[ChanceLine, ...]


@dataclass(frozen=True, slots=True)
class RunsCompared:
    """One run set against several, in two charts."""

    taken: Chart
    spread: Chart | None  # None with no count
    notes: tuple[str, ...]


def pot_lines(found: HandOdds) -> list[PotLines]:
    return [
        PotLines(
            dotted(*pot_title(found.hand, found.odds, each.pot)),
            tuple(_chance_line(found.hand, each, seat) for seat in each.equity),
        )
        for each in found.odds.pots
    ]


def _chance_line(hand: Hand, pot: PotOdds, seat: int) -> ChanceLine:
    outs = pot.outs.get(seat)
    captioned = tuple(_captioned(outs)) if outs else ()
    standing = outs_in_words(outs) if outs and not captioned else ""
    return ChanceLine(seat_name(hand, seat), hand.seat(seat).cards, percent(pot.equity[seat], 2), standing, captioned)


def _captioned(outs: Outs) -> Iterator[tuple[str, tuple[Card, ...]]]:
    if count := len(outs.to_win):
        yield ngettext("{count} out to win", "{count} outs to win", count).format(count=count), outs.to_win
    if count := len(outs.to_share):
        yield ngettext("{count} out to share", "{count} outs to share", count).format(count=count), outs.to_share


def runs_to_offer(agreed: int) -> list[int]:
    return sorted({2, 3, max(2, agreed)})


def comparison(hand: Hand, compared: Sequence[Mapping[int, Swing]]) -> RunsCompared:
    swings = [(seat, each[seat]) for seat in compared[0] for each in compared]
    widest = max(swing.spread for _seat, swing in swings) or 1
    runs = ((Series.GREY, sentence(times(1))), (Series.BLUE, sentence(times(swings[-1][1].runs))))
    taken = tuple(_taken_bar(seat, swing) for seat, swing in swings)
    spreads = tuple(_spread_bar(hand, seat, swing, widest) for seat, swing in swings)
    return RunsCompared(
        Chart(_("How often a seat takes all, some or none"), taken, _outcomes()),
        Chart(_("Spread of the payout"), spreads, runs) if hand.counted else None,
        (
            _("The spread is the standard deviation of what a seat is paid. The runs come from one deck.")
            if hand.counted
            else _("With no count, the payout has no spread to show. The runs come from one deck."),
            *(how_sure(hand, each) for each in compared),
        ),
    )


def _outcomes() -> tuple[tuple[Series, str], ...]:
    return (Series.BLUE, _("All")), (Series.AMBER, _("Some")), (Series.GREY, _("None"))


def _taken_bar(seat: int, swing: Swing) -> Bar:
    segments, beside = [], []
    for (series, outcome), deals in zip(_outcomes(), (swing.all, swing.some, swing.none), strict=True):
        share = deals / swing.deals
        words = _about(swing) + percent(share)
        segments.append(Segment(series, share, words if share >= _ROOM_FOR_WORDS else ""))
        if 0 < share < _ROOM_FOR_WORDS:
            beside.append(f"{outcome} {words}")
    return Bar(_bar_name(seat, swing), tuple(segments), ", ".join(beside), starts_group=swing.runs == 1)


def _spread_bar(hand: Hand, seat: int, swing: Swing, widest: float) -> Bar:
    segment = Segment(Series.GREY if swing.runs == 1 else Series.BLUE, swing.spread / widest)
    figure = _about(swing) + hand.money(round(swing.spread))
    return Bar(_bar_name(seat, swing), (segment,), figure, starts_group=swing.runs == 1)


def _bar_name(seat: int, swing: Swing) -> str:
    return _("Seat {seat}, {times}").format(seat=seat, times=times(swing.runs))


def _about(swing: Swing) -> str:
    return "≈" if swing.sampling else ""
