"""What the odds panel shows. No Qt."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from runtwice.analysis.odds import PotOdds
from runtwice.analysis.outs import Outs
from runtwice.analysis.swings import Swing
from runtwice.core.cards import Card
from runtwice.core.hand import Hand
from runtwice.core.language import _, ngettext, sentence, times
from runtwice.output.terms import dotted, seat_name
from runtwice.output.text import percent
from runtwice.services.odds import HandOdds
from runtwice.ui.floor.reports.chart import Bar, Chart, Segment, Series
from runtwice.wording.odds import how_sure, outs_in_words, pot_title

_ROOM_FOR_WORDS = 0.15  # a thinner part of a bar has its figure written beside it


@dataclass(frozen=True, slots=True)
class ChanceLine:
    """This line gives one seat's equity and outs in one pot."""

    who: str
    cards: tuple[Card, ...]
    equity: str
    standing: str  # said of a seat that has no outs
    outs: tuple[tuple[str, tuple[Card, ...]], ...]  # each kind, with its caption


@dataclass(frozen=True, slots=True)
class PotLines:
    """These lines give the chances of every seat in one pot."""

    title: str
    lines: tuple[ChanceLine, ...]


@dataclass(frozen=True, slots=True)
class Comparison:
    """A comparison sets one run against several, in two charts."""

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


def comparison(hand: Hand, compared: Sequence[Mapping[int, Swing]]) -> Comparison:
    swings = [(seat, each[seat]) for seat in compared[0] for each in compared]
    widest = max(swing.spread for _seat, swing in swings) or 1
    runs = ((Series.GREY, sentence(times(1))), (Series.BLUE, sentence(times(swings[-1][1].runs))))
    taken = tuple(_taken_bar(seat, swing) for seat, swing in swings)
    spreads = tuple(_spread_bar(hand, seat, swing, widest) for seat, swing in swings)
    return Comparison(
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
