"""May it be run more than once? Every reason against, in words that a dealer can say."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from runtwice.core.drop import fee_in_words
from runtwice.core.games import FULL_BOARD, Kind, Street
from runtwice.core.hand import Agreement, Hand
from runtwice.core.incidents import IncidentKind
from runtwice.core.language import _, listed, ngettext, seats_named, sentence, times
from runtwice.core.pots import no_such_pot, pot_name
from runtwice.core.result import AnyPot, Pot, Reason, Verdict
from runtwice.core.rule_set import SidePotsAlone
from runtwice.core.rule_settings import Rule, Topic

_WORST_FIRST = list(Verdict)
_GROUNDS = {
    "tournament": (Verdict.REFUSED, Topic.CASH),
    "game-not-covered": (Verdict.REFUSED, Topic.GAMES),
    "too-many-runs": (Verdict.REFUSED, Topic.RUNS),
    "too-many-players": (Verdict.REFUSED, Topic.PLAYERS),
    "pot-too-small": (Verdict.REFUSED, Topic.POT_SIZE),
    "street-not-covered": (Verdict.REFUSED, Topic.STREETS),
    "river-dealt": (Verdict.REFUSED, Topic.STREETS),
    "no-all-in": (Verdict.REFUSED, Topic.ALL_IN),
    "betting-open": (Verdict.REFUSED, Topic.ALL_IN),
    "check-down": (Verdict.REFUSED, Topic.CHECK_DOWN),
    "consent-refused": (Verdict.REFUSED, Topic.CONSENT),
    "deck-exhausted": (Verdict.REFUSED, Topic.STUB),
    "partial-agreement": (Verdict.REFUSED, Topic.SIDE_POTS),
    "consent-missing": (Verdict.NEEDS_INFORMATION, Topic.CONSENT),
    "pot-unknown": (Verdict.NEEDS_INFORMATION, Topic.POT_SIZE),
    "stakes-unknown": (Verdict.NEEDS_INFORMATION, Topic.GAMES),
    "short-stub": (Verdict.NEEDS_FLOOR, Topic.STUB),
}


@dataclass(frozen=True, slots=True)
class Terms:
    """The runs and pots that were put to the players, and who has not said yes."""

    runs: int  # the boards to be dealt
    repeats: int  # how often it is run: a double board has two boards each time
    covered: tuple[AnyPot, ...]  # contested pots only, like `uncovered`: the others need no consent
    uncovered: tuple[AnyPot, ...]
    refusing: tuple[int, ...]
    silent: tuple[int, ...]

    def covers(self, pot: AnyPot) -> bool:
        return any(each.number == pot.number for each in self.covered)

    @property
    def runners(self) -> tuple[int, ...]:
        """The seats in a covered pot. Pots nest, so the first holds them all."""
        return self.covered[0].seats if self.covered else ()


def terms_of(hand: Hand, pots: Sequence[AnyPot]) -> Terms:
    agreement = hand.agreement or Agreement()
    for number in agreement.pots or ():
        if number > len(pots):
            raise no_such_pot(number, len(pots), "agreement.pots")

    contested = [pot for pot in pots if pot.contested]
    every_pot = agreement.pots is None or hand.several_boards
    covered = tuple(pot for pot in contested if every_pot or pot.number in (agreement.pots or ()))
    uncovered = tuple(pot for pot in contested if pot not in covered)
    runners = covered[0].seats if covered else ()
    refusing = tuple(seat for seat in runners if seat in agreement.no)
    silent = tuple(seat for seat in runners if seat not in agreement.yes + agreement.no)

    each_time = hand.boards_at_once
    dealt = len(hand.runs) // each_time
    if hand.several_boards and dealt < 2 and (not hand.agreement or hand.never_run_again):
        repeats = 1
    elif refusing and dealt == 1:
        repeats = 1  # somebody said no, and it was dealt once
    else:
        repeats = agreement.runs or dealt or 1
    return Terms(repeats * each_time, repeats, covered, uncovered, refusing, silent)


def question(hand: Hand, terms: Terms, pots: Sequence[Pot]) -> str:
    """The words put to the players, with any fee. The record keeps them, also after a no."""
    runs = (hand.agreement and hand.agreement.runs) or terms.repeats
    never_offered = hand.never_run_again and terms.repeats == 1
    if runs == 1 or never_offered or not terms.covered:
        return ""
    return f"{_offer(hand, terms, runs, len(pots))} {fee_in_words(hand, pots)}".strip()


def _offer(hand: Hand, terms: Terms, runs: int, pots: int) -> str:
    if hand.double_board:
        return _("Run both boards {times}?").format(times=times(runs))
    if not terms.uncovered:
        return (_("Run all the pots {times}?") if pots > 1 else _("Run it {times}?")).format(times=times(runs))

    def named(some: Sequence[AnyPot]) -> str:
        return listed(pot_name(pot.number, pots) for pot in some)

    words = _("Run the {covered} {times}, with the {others} decided on the first board?")
    short = sorted(set(terms.uncovered[0].seats) - set(terms.runners))
    if hand.table_rules.main_follows_side and short:
        words += " " + _("If the short stack ({short}) loses, the {others} is run {times} too.")
    return words.format(
        covered=named(terms.covered), others=named(terms.uncovered), times=times(runs), short=seats_named(short)
    )


def reasons_against(hand: Hand, pots: Sequence[Pot], terms: Terms) -> tuple[Reason, ...]:
    """Every reason why the hand cannot be run as agreed, the worst first."""
    fouled = [_fouled_deck(hand)] if hand.fouled else []
    # Where several boards are never run again, even asking for that is refused.
    asked = hand.agreement and hand.never_run_again
    if terms.repeats == 1 and not asked:
        return tuple(fouled)
    reasons = [
        *table_reasons(hand),
        *_room_limits(hand, pots, terms),
        *_betting(hand),
        *_consent(hand, terms),
        *_side_pots(hand, terms),
        *_cards(hand, terms),
        *fouled,
    ]
    return tuple(sorted(reasons, key=lambda reason: _WORST_FIRST.index(reason.verdict)))


def may_be_paid(hand: Hand, reasons: Sequence[Reason]) -> bool:
    """Whether the pots may be pushed. The floor can override a rule, but cannot stand in for a missing answer."""
    if not reasons or hand.first_board_only or hand.called_off:
        return True
    return hand.floor is not None and all(reason.verdict is not Verdict.NEEDS_INFORMATION for reason in reasons)


def _reason(hand: Hand, code: str, message: str, verdict: Verdict | None = None, **values: object) -> Reason:
    usual, topic = _GROUNDS[code]
    return Reason(code, verdict or usual, sentence(message.format(**values)), hand.table_rules.cite(topic))


def _fouled_deck(hand: Hand) -> Reason:
    message = _("The deck is fouled, so the floor must rule. Every bet then goes back.")
    return Reason("fouled-deck", Verdict.NEEDS_FLOOR, message, hand.table_rules.remedy(IncidentKind.FOULED_DECK).cite)


def table_reasons(hand: Hand) -> Iterator[Reason]:
    """The reasons that follow from the game and the stakes, whoever is in the hand."""
    if hand.kind is not Kind.CASH:
        yield _reason(hand, "tournament", _("In a tournament the board is only ever dealt once."))
    answers = set(map(hand.is_among, hand.rules.games))  # None where it depends on blinds that were not given
    by_stakes = hand.table_rules.min_pot_big_blinds or None in map(hand.is_among, hand.rules.by_game)
    if hand.never_run_again:
        if hand.double_board:
            yield _reason(hand, "game-not-covered", _("A double-board hand cannot be run again."))
        else:
            yield _reason(hand, "game-not-covered", _("A triple-board hand cannot be run again."))
    elif True in answers and (hand.blinds or not by_stakes):
        return
    elif answers - {False}:
        yield _reason(hand, "stakes-unknown", _("It depends on the stakes, so the blinds are needed."))
    else:
        yield _reason(hand, "game-not-covered", _("We don't offer it in this {game} game."), game=hand.game_label)


def _room_limits(hand: Hand, pots: Sequence[Pot], terms: Terms) -> Iterator[Reason]:
    rules = hand.table_rules
    most = rules.double_board_runs if hand.several_boards and not hand.never_run_again else rules.max_runs
    if most == 1:
        yield _reason(hand, "too-many-runs", _("This room deals one board only."))
    elif most is not None and terms.repeats > most:
        message = _("We can run it {most} at most, not {asked}.")
        yield _reason(hand, "too-many-runs", message, most=times(most), asked=times(terms.repeats))
    if rules.max_players is not None and len(hand.live) > rules.max_players:
        message = _("It is for {most} players at most, and {live} are still in.")
        yield _reason(hand, "too-many-players", message, most=rules.max_players, live=len(hand.live))
    # What the dealer saw stands after a count too, since the boards were dealt on it.
    if (total := max(sum(pot.amount + pot.deducted for pot in pots), hand.pot_at_least)) < hand.min_pot:
        if hand.counted:
            code, message = "pot-too-small", _("The pot must be at least {least}, and it is {total}.")
        else:
            code, message = "pot-unknown", _("The pot must be at least {least}, so I need to know that it is.")
        yield _reason(hand, code, message, least=hand.money(hand.min_pot), total=hand.money(total))
    if hand.closed_on is Street.RIVER:
        yield _reason(hand, "river-dealt", _("The river is out, so there is nothing left to deal again."))
    elif hand.closed_on not in rules.streets:
        yield _reason(hand, "street-not-covered", _("We don't offer it {when}."), when=hand.closed_on.when)


def _betting(hand: Hand) -> Iterator[Reason]:
    with_chips = [seat.seat for seat in hand.live if not seat.all_in]
    if len(with_chips) == len(hand.live):
        yield _reason(hand, "no-all-in", _("Somebody has to be all-in first."))
    if owing := hand.yet_to_call:
        message = ngettext("{seats} has still to call or fold.", "{seats} have still to call or fold.", len(owing))
        yield _reason(hand, "betting-open", message, seats=seats_named(owing))
    elif len(with_chips) > 1:
        message = _("{seats} still have chips, so the betting is not over.")
        yield _reason(hand, "betting-open", message, seats=seats_named(with_chips))
    elif hand.action_pending:
        yield _reason(hand, "betting-open", _("Somebody has still to act."))
    if hand.check_down:
        yield _reason(hand, "check-down", _("You can't agree to stop betting and then run it again."))


def _consent(hand: Hand, terms: Terms) -> Iterator[Reason]:
    if terms.refusing:
        message = _("Everyone in the pot has to agree, and {seats} said no.")
        yield _reason(hand, "consent-refused", message, seats=seats_named(terms.refusing))
    if terms.silent:
        message = _("I still need a yes or a no from {seats}.")
        yield _reason(hand, "consent-missing", message, seats=seats_named(terms.silent))


def _side_pots(hand: Hand, terms: Terms) -> Iterator[Reason]:
    named = hand.agreement.pots if hand.agreement and hand.several_boards and terms.repeats > 1 else None
    if named is not None and any(pot.number not in named for pot in terms.covered):
        yield _reason(hand, "partial-agreement", _("A double board is run again for all the pots, or for none."))
    if not terms.uncovered:
        return
    if terms.covered and terms.covered[0].number < terms.uncovered[-1].number:
        message = _("A pot can only be run again together with every side pot after it.")
        yield _reason(hand, "partial-agreement", message)
    elif hand.table_rules.side_pots_alone is SidePotsAlone.REFUSE:
        yield _reason(hand, "partial-agreement", _("It is all the pots or none: we don't run a side pot by itself."))
    elif hand.table_rules.side_pots_alone is SidePotsAlone.FLOOR:
        message = _("Running a side pot by itself needs the floor's approval.")
        yield _reason(hand, "partial-agreement", message, Verdict.NEEDS_FLOOR)


def _cards(hand: Hand, terms: Terms) -> Iterator[Reason]:
    if (needed := _deck_needed(hand, terms.runs)) > (deck := len(hand.game.deck)):
        message = _("The hands and the boards would take {needed} cards, and the deck has {deck}.")
        yield _reason(hand, "deck-exhausted", message, needed=needed, deck=deck)
    if words := short_stub_in_words(hand, terms.runs):
        yield _reason(hand, "short-stub", "{words}", words=words)


def short_stub_in_words(hand: Hand, runs: int) -> str:
    """The cards that there are, the cards that are needed, and the room's remedy. Empty if the stub is long enough."""
    if (needed := stub_needed(hand, runs)) <= (stub := max(0, stub_size(hand))):
        return ""
    words = _("With burns it takes {needed} cards, and the stub has {stub}. Without burns it takes {bare}. {remedy}")
    remedy = hand.table_rules.book[Topic.STUB].text or _("The floor must say how to deal it.")
    return words.format(needed=needed, stub=stub, bare=needed - _burns(hand, runs), remedy=remedy)


def one_burn(hand: Hand, runs: int) -> Rule | None:
    """The rule that gives each board a single burn, if the room has one for this hand."""
    repeats, dealt_in = hand.runs_of_each_board(runs), hand.dealt_in or len(hand.seats)
    for case in hand.rules.one_burn:
        if repeats > 1 and case.covers(hand.game.cards_dealt, dealt_in, repeats, hand.closed_on):
            return Rule(case.cite or f"{hand.rules.title}: burns", _("Burn only once for each board."))
    return None


def stub_size(hand: Hand) -> int:
    """The deck, less the hole cards dealt, the board and its burns, and the last card where that is never dealt."""
    dealt = (hand.dealt_in or len(hand.seats)) * hand.game.cards_dealt
    out = hand.boards_at_once * hand.cards_out + hand.closed_on.burns_made
    return len(hand.game.deck) - dealt - out - (not hand.table_rules.deal_last_card)


def stub_needed(hand: Hand, runs: int) -> int:
    """The runs' cards and their burns."""
    return runs * (FULL_BOARD - hand.cards_out) + _burns(hand, runs)


def _burns(hand: Hand, runs: int) -> int:
    """A burn comes before each street, and serves all the boards that are dealt side by side."""
    streets = Street.RIVER.burns_made - hand.closed_on.burns_made
    return runs // hand.boards_at_once * (min(1, streets) if one_burn(hand, runs) else streets)


def _deck_needed(hand: Hand, runs: int) -> int:
    """The cards that must be face up at the end. Shuffling in the burns or the muck cannot make them fewer."""
    shared = hand.cards_out
    return len(hand.live) * hand.game.hole_cards + hand.boards_at_once * shared + runs * (FULL_BOARD - shared)
