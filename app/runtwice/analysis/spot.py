"""The all-in as it stood at the agreement: what was known, what was still to come, and what it was for."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from runtwice.core.cards import Card
from runtwice.core.eligibility import Terms, terms_of
from runtwice.core.games import FULL_BOARD, Game, Split, game_name
from runtwice.core.hand import Hand
from runtwice.core.language import _, ngettext
from runtwice.core.problems import Problem, RunTwiceError, refuse
from runtwice.core.result import Pot
from runtwice.core.settlement import check


@dataclass(frozen=True, slots=True)
class Spot:
    """An all-in as it stood at the agreement: the cards, the pots and the terms."""

    game: Game
    board: tuple[Card, ...]
    holes: Mapping[int, tuple[Card, ...]]  # of the seats in a contested pot, a seat that later mucked among them
    unseen: tuple[Card, ...]
    pots: tuple[Pot, ...]
    terms: Terms
    runs: int
    main_follows_side: bool
    trips_beat_straight: bool = False

    @property
    def to_come(self) -> int:
        return FULL_BOARD - len(self.board)

    @property
    def left_to_chance(self) -> bool:
        return bool(self.holes and self.to_come)

    def contested_by(self, seat: int) -> list[Pot]:
        return [pot for pot in self.pots if pot.contested and seat in pot.seats]

    def may_follow(self, pot: Pot) -> bool:
        """Whether a pot that was not agreed on is run again if the short stack wins none of it on the first board."""
        covered = self.terms.covered
        return self.main_follows_side and bool(covered) and pot.number < covered[0].number

    def need_cards_for(self, runs: int) -> None:
        if (needed := runs * self.to_come) > len(self.unseen):
            message = ngettext(
                "A board would take {needed} more cards, and only {left} are unseen.",
                "{runs} boards would take {needed} more cards, and only {left} are unseen.",
                runs,
            )
            raise RunTwiceError("deck-exhausted", message.format(runs=runs, needed=needed, left=len(self.unseen)))


def spot_of(hand: Hand) -> Spot:
    """The hand as it stood at the agreement: the runs' cards are unseen again, and nobody has mucked yet."""
    # With no money entered, or none counted, the cards still have odds.
    checked = check(hand)
    refuse(_no_odds(hand))
    pots = checked.pots or tuple(Pot(pot.number, 0, pot.seats) for pot in checked.shares)
    pots = pots or (Pot(1, 0, tuple(sorted(seat.seat for seat in hand.live))),)
    terms = terms_of(hand, pots)
    contenders = pots[0].seats if pots[0].contested else ()
    if contenders:
        refuse(_cards_missing(hand, contenders))
    seen = {*hand.board, *(card for seat in hand.seats for card in seat.cards)}
    spot = Spot(
        game=hand.game,
        board=hand.board,
        holes={seat: hand.seat(seat).cards for seat in contenders},
        unseen=tuple(card for card in hand.game.deck if card not in seen),
        pots=pots,
        terms=terms,
        runs=1 if hand.first_board_only else terms.runs,
        main_follows_side=hand.table_rules.main_follows_side,
        trips_beat_straight=hand.table_rules.trips_beat_straight,
    )
    spot.need_cards_for(1)
    return spot


def _no_odds(hand: Hand) -> Iterator[Problem]:
    if hand.fouled:
        yield Problem("no-odds", _("A fouled deck has no odds, since its cards are not known."), "incidents")
    elif hand.game.play.low and hand.game.play.low.deuce_to_seven:
        message = _("The odds do not cover {game}, in which a flush spoils a low.")
        yield Problem("no-odds", message.format(game=hand.game.label), "game")
    elif hand.layout.split is not Split.EACH_BOARD:
        message = _("The odds do not cover {game}, in which the boards are not won one by one.")
        yield Problem("no-odds", message.format(game=game_name(hand.game, hand.layout)), "split")
    elif hand.several_boards and hand.cards_out:
        message = _("The odds of a {boards} are counted only for an all-in before any board card is out.")
        yield Problem("no-odds", message.format(boards=hand.layout.label), "boards")


def _cards_missing(hand: Hand, contenders: tuple[int, ...]) -> Iterator[Problem]:
    if len(hand.board) != hand.cards_out:
        message = _("The betting closed {when}, so the odds need the cards that were on the board.")
        yield Problem("cards-needed", message.format(when=hand.closed_on.when), "board")
    for place, seat in enumerate(hand.seats, 1):
        if seat.seat in contenders and not seat.cards:
            mucked = _("Seat {seat} mucked, but was live at the agreement, so the odds need its cards.")
            message = mucked if seat.mucked else _("The odds need the cards of seat {seat}.")
            yield Problem("cards-needed", message.format(seat=seat.seat), f"seats[{place}].cards")
