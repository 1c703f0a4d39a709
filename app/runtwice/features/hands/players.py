"""A hand in a player's words, for the players' view and the slip. It holds no odds, notes, names or staff matters."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from gettext import GNUTranslations
from io import BytesIO
from typing import NamedTuple

from runtwice.books.custody import Custody, HeldChips, by_seat
from runtwice.books.debts import paid_on
from runtwice.books.disputes import DisputeStep
from runtwice.books.payloads import DisputeOutcome
from runtwice.books.record import PAID, HandRecord, Status, pushes
from runtwice.core.awards import Showdown
from runtwice.core.cards import Card
from runtwice.core.drop import fee_in_words
from runtwice.core.eligibility import terms_of
from runtwice.core.games import FULL_BOARD
from runtwice.core.hand import Agreement, DeductionKind, Hand
from runtwice.core.incidents import Incident
from runtwice.core.language import N_, _, in_english, in_language, listed, seats_named, sentence, times
from runtwice.core.pots import pot_name
from runtwice.core.ranking import best_low, high_name, low_name, shape
from runtwice.core.result import AnyPot, Award, Half, Pot, Result, Share, Step, UncountedPot, Verdict, shares_by_seat
from runtwice.core.rule_settings import Rule, Topic
from runtwice.formats.stored.result import StoredResult
from runtwice.output.terms import deduction_name, dotted, run_in_words, run_name, seat_label
from runtwice.output.text import Tone
from runtwice.paths import bundled

ENGLISH = "en"
LANGUAGES = {ENGLISH: "English", "es": "Español", "fr": "Français", "de": "Deutsch", "zh": "中文"}

_MOST_POTS_APART = 3  # with more, the view says less of each pot, so that its print stays large. The slip says it all

# A reason's own message is for the dealer, and is stored in English.
_AGAINST = {
    "tournament": N_("A tournament hand is dealt only once."),
    "game-not-covered": N_("The room does not offer it in this game."),
    "too-many-runs": N_("The room does not deal so many boards."),
    "too-many-players": N_("Too many players are still in the hand."),
    "pot-too-small": N_("The pot is under the room's minimum."),
    "street-not-covered": N_("The room does not offer it on this street."),
    "river-dealt": N_("The river had already been dealt."),
    "no-all-in": N_("Nobody is all-in."),
    "betting-open": N_("The betting is not over."),
    "check-down": N_("The players agreed to check it down."),
    "deck-exhausted": N_("The deck has too few cards for so many boards."),
    "short-stub": N_("Too few cards are left to deal it with the usual burns."),
    "partial-agreement": N_("The agreement does not cover every pot."),
}


class HandShown(NamedTuple):
    """What the players are told about. The result is the one on the staff's screen, and is never worked out again."""

    hand: Hand
    result: Result | None
    held: tuple[HeldChips, ...] = ()
    status: Status | None = None  # None until the hand is stored
    number: str = ""
    rulings: tuple[DisputeStep, ...] = ()  # on complaints


class Row(NamedTuple):
    """One thing that the players are told, with the figure or the cards that go with it."""

    words: str
    figure: str = ""
    seats: tuple[int, ...] = ()  # whose colours it takes
    cards: tuple[Card, ...] = ()
    tone: Tone = Tone.PLAIN
    rule: Rule | None = None
    minor: bool = False  # it is set lighter, as a reason is under what it explains
    translation: str = ""

    @property
    def cited(self) -> str:
        return f"{self.words} ({self.rule.cite})" if self.rule else self.words


class Panel(NamedTuple):
    """Some rows under a title."""

    title: Row
    rows: tuple[Row, ...] = ()

    def beside(self, other: "Panel") -> "Panel":
        """This panel, with the words of the same panel in another language as its translation."""
        pairs = zip((self.title, *self.rows), (other.title, *other.rows), strict=True)
        title, *rows = (row._replace(translation="" if row == twin else twin.words) for row, twin in pairs)
        return Panel(title, tuple(rows))


class Account(NamedTuple):
    """All that the players are told about a hand."""

    top: Panel  # the headline, and the notices under it
    middle: tuple[Panel, ...] = ()  # the pots before the cards, and the boards afterwards
    seats: tuple[Panel, ...] = ()


def shown_of(record: HandRecord) -> HandShown:
    """A recorded hand as it now stands."""
    rulings = tuple(each.ruling for each in record.disputes if each.ruling and not each.is_withdrawn)
    status = Status.CORRECTED if record.counts and record.corrections else record.status  # also if it is uncounted
    return HandShown(record.hand, record.current.result, tuple(record.custody.held), status, record.number, rulings)


def account_of(shown: HandShown | None, language: str = ENGLISH) -> Account:
    """The players' view of a hand, or of a table that has none."""
    return _in_two_languages(lambda: _account(shown), language)


def slip_of(record: HandRecord, seat: int, language: str = ENGLISH) -> list[Panel]:
    """A title, and then the same account for one seat, with how its own hand fared on each board."""
    slip = _in_two_languages(lambda: _slip(record, seat), language)
    return [slip.top, *slip.middle]


def _in_two_languages(tell: Callable[[], Account], language: str) -> Account:
    with in_english():
        english = tell()
    if language == ENGLISH:
        return english
    with in_language(catalogue_of(language)):
        other = tell()
    middle, seats = map(Panel.beside, english.middle, other.middle), map(Panel.beside, english.seats, other.seats)
    return Account(english.top.beside(other.top), tuple(middle), tuple(seats))


@cache
def catalogue_of(language: str) -> GNUTranslations:
    import polib  # a table starts without it

    return GNUTranslations(BytesIO(polib.pofile(bundled("resources") / "languages" / f"{language}.po").to_binary()))


def _account(shown: HandShown | None) -> Account:
    if shown is None:
        return Account(Panel(Row(_("All-ins and their payouts are shown here"))))
    hand, result = shown.hand, shown.result
    headline = _headline(shown)
    if shown.number:
        headline = headline._replace(words=dotted(headline.words, _("Hand {number}").format(number=shown.number)))
    top = Panel(headline, tuple(dict.fromkeys(_notices(shown))))
    if paid := _paid(shown):
        brief = len(paid.each_pot) > _MOST_POTS_APART
        seats = tuple(_winnings(shown, paid, seat, brief=brief) for seat in _seats_told(hand, paid))
        return Account(top, tuple(boards_told(hand, paid, brief=brief)), seats)
    if result is None or hand.fouled or shown.status in (Status.VOID, Status.ABANDONED):
        return Account(top)
    pots = () if _is_refused(result) else tuple(_pot(hand, result, pot) for pot in result.each_pot)
    return Account(top, pots, tuple(_answers(hand, result)))


def _is_refused(result: Result) -> bool:
    return result.verdict is Verdict.REFUSED and not result.payable


def _is_on_offer(hand: Hand, result: Result) -> bool:
    """Whether the players are asked, or have agreed, to run it again, and it is still to be decided."""
    is_off = result.decided or hand.fouled or hand.first_board_only or _is_refused(result)
    return result.runs > hand.boards_at_once and not is_off


def _paid(shown: HandShown) -> Result | None:
    return shown.result if shown.result and shown.result.decided and shown.status in (None, *PAID) else None


def _seats_told(hand: Hand, paid: Result) -> list[int]:
    """The live seats, and any other that gets something."""
    return sorted({*(seat.seat for seat in hand.live), *paid.won, *paid.returned})


def _headline(shown: HandShown) -> Row:
    hand, result = shown.hand, shown.result
    if shown.status is Status.VOID:
        return Row(_("The floor voided this hand"), tone=Tone.BAD)
    if shown.status is Status.ABANDONED:
        return Row(_("This hand was abandoned"), tone=Tone.BAD)
    if result is None or shown.status in (Status.PARKED, Status.FLOOR_CALL) or (hand.fouled and not hand.floor):
        return Row(_("Waiting for the floor"), tone=Tone.WARN)
    if result.by_ruling:
        return Row(_("The floor named the amounts"), tone=Tone.WARN)
    if hand.fouled:
        return Row(_("Fouled deck: every bet goes back"), tone=Tone.WARN)
    if hand.first_board_only:
        return Row(_("First board only"), tone=Tone.WARN)
    offer = sentence(_offer(hand, result))
    if result.decided:
        return Row(_("Result: {offer}").format(offer=offer))
    if result.payable:
        is_run_again = result.runs > hand.boards_at_once
        return Row(_("Agreed: {offer}").format(offer=offer), tone=Tone.GOOD) if is_run_again else Row(offer)
    if _is_refused(result):
        return Row(_("Not allowed: {offer}").format(offer=offer), tone=Tone.BAD)
    if result.verdict is Verdict.NEEDS_FLOOR:
        return Row(_("The floor must decide: {offer}?").format(offer=offer), tone=Tone.WARN)
    return Row(_("{offer}?").format(offer=offer), tone=Tone.ASKING)


def _offer(hand: Hand, result: Result) -> str:
    """How the hand is dealt, as in `run it twice` or `double board`."""
    repeats = hand.runs_of_each_board(result.runs)
    if hand.several_boards:
        return _("run each board {times}").format(times=times(repeats)) if repeats > 1 else hand.layout.label
    if repeats > 1 and terms_of(hand, result.each_pot).uncovered:
        return _("run the side pot {times}").format(times=times(repeats))
    return _("run it {times}").format(times=times(repeats))


def _notices(shown: HandShown) -> Iterator[Row]:
    hand, result = shown.hand, shown.result
    if shown.held:
        words = _("The floor holds {amount} of this hand's chips.")
        yield Row(words.format(amount=hand.money(sum(each.amount for each in shown.held))), tone=Tone.WARN)
    yield from map(_ruling, shown.rulings)
    if shown.status is Status.CORRECTED:
        yield Row(_("This hand was corrected. These are its figures now."), tone=Tone.WARN)
    if result is None or shown.status in (Status.VOID, Status.ABANDONED):
        return
    yield from (_incident(hand, incident) for incident in hand.incidents)
    if not (result.by_ruling or hand.fouled):
        yield from _grounds(hand, result)
    if _is_on_offer(hand, result):
        yield Row(_fee(hand, result))
    if drop := hand.dropped_by_kind:
        kinds = listed(f"{deduction_name(kind)} {hand.money(amount)}" for kind, amount in drop.items())
        yield Row(_("The house takes: {amounts}.").format(amounts=kinds), minor=True)
    yield from _odd_chips(result)


def _ruling(step: DisputeStep) -> Row:
    words = _("The floor ruled on a complaint about this hand.")
    if step.outcome is DisputeOutcome.STANDS:
        words = _("The floor heard a complaint, and let the payout stand.")
    return Row(words, tone=Tone.WARN, rule=Rule(step.cite, step.rule) if step.cite else None)


def _incident(hand: Hand, incident: Incident) -> Row:
    what = incident.kind.label() + (f" ({run_in_words(hand, incident.run)})" if incident.run else "")
    words = _("{what}. The floor ruled: {ruling}.") if incident.ruling else _("{what}.")
    remedy = hand.table_rules.remedy(incident.kind, incident.street)
    ruling = incident.ruling and incident.ruling.decision.label()
    return Row(words.format(what=what, ruling=ruling), tone=Tone.WARN, rule=Rule(remedy.cite, remedy.text))


def _grounds(hand: Hand, result: Result) -> Iterator[Row]:
    """What stood against running it again, and what the floor said to that."""
    rules = hand.table_rules
    if refusing := terms_of(hand, result.each_pot).refusing:
        words = _("Everyone in the pot must agree, and there was a no from {seats}.")
        yield Row(words.format(seats=seats_named(refusing)), tone=Tone.WARN, rule=Rule(rules.cite(Topic.CONSENT)))
    for reason in result.reasons:
        if reason.code in _AGAINST:
            yield Row(_(_AGAINST[reason.code]), tone=Tone.WARN, rule=Rule(reason.cite))
    if hand.first_board_only:
        words = _("The floor ruled that only the first board counts.")
        yield Row(words, tone=Tone.WARN, rule=rules.book[Topic.FIRST_BOARD])
    elif hand.floor and result.payable:
        yield Row(_("The floor allowed it to be dealt this way."), tone=Tone.WARN)


def _fee(hand: Hand, result: Result) -> str:
    if fee := sum(each.amount for each in hand.deductions if each.kind is DeductionKind.RUN_FEE):
        return _("Running it again costs {amount} from the pot.").format(amount=hand.money(fee))
    return fee_in_words(hand, result.pots) or _("There is no fee for running it again.")


def _odd_chips(result: Result) -> Iterator[Row]:
    """Why two equal shares can differ by a chip."""
    for division in (each for pot in result.pots for each in pot.divisions if any(each.odd)):
        words = {
            Step.BOARDS: _("An odd chip goes with the earlier board."),
            Step.HALVES: _("An odd chip goes to the high hand."),
            Step.TIE: _("In a tie, odd chips go round from the button."),
        }
        yield Row(words[division.step], rule=Rule(division.cite), minor=True)


def _pot(hand: Hand, result: Result, pot: AnyPot) -> Panel:
    """A pot before the cards: who can win it, and on which boards."""
    amount = hand.money(pot.amount) if isinstance(pot, Pot) else ""
    title = Row(sentence(pot_name(pot.number, len(result.each_pot))), amount, pot.seats)
    return Panel(title, (Row(_how_dealt(hand, result, pot)), Row(sentence(seats_named(pot.seats)), minor=True)))


def _how_dealt(hand: Hand, result: Result, pot: AnyPot) -> str:
    terms = terms_of(hand, result.each_pot)
    if not pot.contested:
        return _("Nobody else is in it")
    if hand.best_hand_wins:
        return _("The best hand on any board wins")
    if result.runs == 1 or hand.first_board_only:
        return _("One board")
    if terms.covers(pot):
        return _("Split equally between {count} boards").format(count=result.runs - hand.drops_a_board)
    if hand.table_rules.main_follows_side and (short := set(pot.seats) - set(terms.runners)):
        words = _("The first board alone, or {count} boards if that one is lost by {seats}")
        return words.format(count=result.runs, seats=seats_named(short))
    return _("The first board alone")


def _answers(hand: Hand, result: Result) -> Iterator[Panel]:
    said = hand.agreement or Agreement()
    asked = terms_of(hand, result.each_pot).runners if _is_on_offer(hand, result) else ()
    answers = dict.fromkeys(asked, (_("No answer"), "?", Tone.PLAIN))
    answers |= dict.fromkeys(said.yes, (_("Said yes"), "✓", Tone.GOOD))
    answers |= dict.fromkeys(said.no, (_("Said no"), "✗", Tone.BAD))
    for seat, (words, sign, tone) in sorted(answers.items()):
        yield Panel(Row(seat_label(seat), sign, (seat,), tone=tone), (Row(words, tone=tone),))


def _wins_on(hand: Hand, pot: AnyPot, run: int) -> list[Award | Share]:
    """A pot's awards on one board. Where the best hand wins, all the boards count as the first."""
    return [won for won in pot.awards if pot.contested and run == (1 if hand.best_hand_wins else won.run)]


def boards_told(hand: Hand, paid: Result, reader: int | None = None, *, brief: bool = False) -> Iterator[Panel]:
    """Each board with its winners. With a `reader`, it also says how that seat fared."""
    if paid.by_ruling or hand.fouled:  # no board decided it
        return

    def showdown(run: int) -> tuple[Row, ...]:
        return *_winners(hand, paid, run, brief=brief), *(_fared(hand, paid, run, reader) if reader else ())

    for run, cards in enumerate(hand.full_boards, 1):
        title = Row(run_name(hand, run), cards=cards)
        if run == hand.dropped_board:
            yield Panel(title, (Row(_("It has the lowest river, so it does not count."), tone=Tone.WARN),))
        elif hand.first_board_only and run > 1:
            yield Panel(title, (Row(_("By the floor's ruling, it does not count."), tone=Tone.WARN),))
        elif not hand.best_hand_wins:
            yield Panel(title, showdown(run))
        elif cards:
            yield Panel(title)
    if hand.best_hand_wins:
        yield Panel(Row(_("The best hand on any board wins")), showdown(1))


def _winners(hand: Hand, paid: Result, run: int, *, brief: bool) -> Iterator[Row]:
    """Each winning hand on a board, once, with its pots if it did not win in them all."""
    pots_won: dict[tuple[Half | None, tuple[Card, ...], tuple[int, ...]], list[int]] = {}
    pots = [pot for pot in paid.each_pot if _wins_on(hand, pot, run)]
    for pot in pots:
        wins = _wins_on(hand, pot, run)
        if brief and not any(won.cards for won in wins):  # the winners were only named, so they are listed together
            wins = [won for each in pots for won in _wins_on(hand, each, run) if not won.cards]
        tied: dict[tuple[Half | None, tuple[Card, ...]], set[int]] = {}
        for won in wins:
            tied.setdefault((None if won.cards and won.half is Half.HIGH else won.half, won.cards), set()).add(won.seat)
            if won.half is None and (low := _low_of(hand, run, won.seat)):  # a scoop is won with two hands
                tied.setdefault((Half.LOW, low), set()).add(won.seat)
        for (half, cards), seats in tied.items():
            pots_won.setdefault((half, cards, tuple(sorted(seats))), []).append(pot.number)
    for (half, cards, winners), numbers in sorted(pots_won.items(), key=lambda each: each[0][0] is Half.LOW):
        which = _pots_named(numbers, len(paid.each_pot)) if len(numbers) < len(pots) else ""
        name = _hand_name(hand, half, cards) or _best(half, tied=False)
        yield Row(sentence(dotted(seats_named(winners), name, which)), seats=winners, cards=cards)


def _low_of(hand: Hand, run: int, seat: int) -> tuple[Card, ...]:
    """A seat's best low on a board. It is empty if there is none, or if the cards were not entered."""
    own = hand.seat(seat)
    if not (hand.game.is_hilo and own.cards) or own.mucked:
        return ()
    boards = hand.full_boards if hand.best_hand_wins else [hand.full_boards[run - 1]]
    lows = [low for board in boards if len(board) == FULL_BOARD and (low := best_low(hand.game, own.cards, board))]
    return max(lows).cards if lows else ()


def _best(half: Half | None, *, tied: bool) -> str:
    if tied:
        return {None: _("tied for best hand"), Half.HIGH: _("tied for high"), Half.LOW: _("tied for low")}[half]
    return {None: _("best hand"), Half.HIGH: _("best high"), Half.LOW: _("best low")}[half]


def _hand_name(hand: Hand, half: Half | None, cards: Sequence[Card]) -> str:
    """Named from the cards, since an award's own name is in the language of whoever settled it."""
    if not cards:
        return ""
    return low_name(cards) if half is Half.LOW else high_name(*shape(hand.game, cards))


def _pots_named(numbers: Sequence[int], pots: int) -> str:
    names = [pot_name(number, pots) for number in numbers]
    if names[2:] and numbers[-1] - numbers[0] == len(numbers) - 1:
        return _("{first} to {last}").format(first=names[0], last=names[-1])
    return listed(names)


def _winnings(shown: HandShown, paid: Result, seat: int, *, brief: bool = False) -> Panel:
    """What a seat gets, pot by pot, and why. Shares of different pots are never added up."""
    hand, rows = shown.hand, list[Row]()
    pots = [pot for pot in paid.each_pot if any(won.seat == seat for won in pot.awards)]
    for part, explained in _parts_won(hand, paid, pots, seat, brief=brief):
        reason = Row(_why_won(hand, paid, explained, seat), minor=True)
        if rows and rows[-1] == reason:  # it is said once, under all the pots that it explains
            rows.pop()
        rows += [part, reason]
    if not (pots or hand.fouled):
        rows.append(Row(_why_lost(hand, paid, seat), minor=True))
    if back := paid.returned.get(seat, 0):
        rows.append(Row(_("Bet given back") if hand.fouled else _("Unmatched bet, given back"), hand.money(back)))
    figures = [row.figure for row in rows if row.figure]
    if paid.counted:
        total = hand.money(pushes(paid).get(seat, 0))
    else:
        total = "" if figures[1:] else figures[0] if figures else "–"
    if not figures[1:]:  # the title has the one figure, and the only pot needs no naming
        named = rows[1:] if pots and len(paid.pots) == 1 else rows
        rows = [row._replace(figure="") for row in named]
    if held := by_seat(held_with_seats(shown.held, paid)).get(seat):
        rows.append(Row(_("Of this, the floor holds"), hand.money(held), tone=Tone.WARN))
    return Panel(Row(seat_label(seat), total, (seat,)), tuple(rows))


def _parts_won(
    hand: Hand, paid: Result, pots: Sequence[AnyPot], seat: int, *, brief: bool
) -> Iterator[tuple[Row, Sequence[AnyPot]]]:
    """Each figure that a seat won, with the pots that it is from. In brief, counted pots make one figure."""
    for some in [pots] if brief and pots and paid.counted else [[pot] for pot in pots]:
        names = _pots_named([pot.number for pot in some], len(paid.each_pot))
        if isinstance(first := some[0], UncountedPot):
            yield Row(_("Of the {pot}").format(pot=names), _as_figure(shares_by_seat(first)[seat])), some
        else:
            amount = sum(pot.won_by(seat) for pot in some if isinstance(pot, Pot))
            yield Row(sentence(names), hand.money(amount)), some


def _as_figure(share: Fraction) -> str:
    return "100%" if share == 1 else str(share)


def held_with_seats(held: Sequence[HeldChips], paid: Result) -> Sequence[HeldChips]:
    """Held chips, each with the seat that it is held for. Until the hand is recorded, the ledger names no seats."""
    if any(each.seat is None for each in held):
        return Custody.once_pushed(held, StoredResult.of(paid))
    return held


def _why_won(hand: Hand, paid: Result, pots: Sequence[AnyPot], seat: int) -> str:
    if paid.by_ruling:
        return _("Awarded by the floor")
    if not (rivals := {other for pot in pots for other in pot.seats} - {seat}):
        return _("Nobody else is in it")
    if all(hand.seat(other).mucked for other in rivals) and not hand.seat(seat).mucked:
        return _("Every other hand was mucked")
    runs_by_how: dict[str, list[int]] = {}
    for run in range(1, paid.runs + 1):
        hows = (how for pot in pots for how in _how_won(hand, _wins_on(hand, pot, run), run, seat))
        if how := listed(dict.fromkeys(hows)):
            runs_by_how.setdefault(how, []).append(run)
    return sentence(dotted(*(_on_boards(hand, how, runs) for how, runs in runs_by_how.items())))


def _how_won(hand: Hand, wins: Sequence[Award | Share], run: int, seat: int) -> Iterator[str]:
    """Words for each of these wins that is the seat's, such as `tied for low`."""
    named_lows = hand.runs[run - 1].low if wins and hand.runs else None
    for half in (won.half for won in wins if won.seat == seat):
        tied = sum(won.half is half for won in wins) > 1
        if half or not hand.game.is_hilo:
            yield _best(half, tied=tied)
        elif _low_of(hand, run, seat) or any(seat in each for each in named_lows or ()):
            yield _("tied for high and low") if tied else _("best high and low")
        else:
            yield _("{won} (no low)").format(won=_best(Half.HIGH, tied=tied))


def _on_boards(hand: Hand, what: str, runs: Sequence[int]) -> str:
    if hand.best_hand_wins or len(hand.full_boards) == 1:
        return what
    boards = _("every board") if len(runs) == len(hand.full_boards) else listed(run_in_words(hand, n) for n in runs)
    return _("{what} on {boards}").format(what=what, boards=boards)


def _why_lost(hand: Hand, paid: Result, seat: int) -> str:
    if paid.by_ruling:
        return _("The floor awarded nothing")
    if hand.seat(seat).folded or hand.seat(seat).mucked:
        return _("Folded") if hand.seat(seat).folded else _("Mucked")
    runs = [run for run in range(1, paid.runs + 1) if _wins_in_reach(hand, paid, run, seat)]
    return sentence(_on_boards(hand, _("lost"), runs)) if runs else _("Nothing was left to win")


def _wins_in_reach(hand: Hand, paid: Result, run: int, seat: int) -> list[Award | Share]:
    """The awards on a board, of the pots that this seat could win."""
    return [won for pot in paid.each_pot if seat in pot.seats for won in _wins_on(hand, pot, run)]


def _fared(hand: Hand, paid: Result, run: int, seat: int) -> Iterator[Row]:
    """What a seat held on a board, and what came of it."""
    if hand.seat(seat).folded or hand.seat(seat).mucked:
        return
    showdown, wins = Showdown(hand, run), _wins_in_reach(hand, paid, run, seat)
    high, low = (_hand_name(hand, half, showdown.shown(seat, half)[1]) for half in Half)
    if high:
        yield Row(_("You had: {hand}").format(hand=dotted(high, low or (_("no low") if hand.game.is_hilo else ""))))
    others = {won.seat for won in wins} - {seat}
    if not wins:
        yield Row(_("This board decided no pot that you were in."), tone=Tone.WARN)
    elif not others:
        yield Row(_("You won."), tone=Tone.GOOD)
    elif any(won.seat == seat for won in wins):
        yield Row(_("You won a part, and the rest went to {seats}.").format(seats=seats_named(others)), tone=Tone.GOOD)
    else:
        yield Row(_("You lost to {seats}.").format(seats=seats_named(others)), tone=Tone.BAD)


def _slip(record: HandRecord, seat: int) -> Account:
    title = dotted(_("Hand {number}").format(number=record.number), seat_label(seat))
    return Account(Panel(Row(title)), tuple(_slip_panels(record, seat)))


def _slip_panels(record: HandRecord, seat: int) -> Iterator[Panel]:
    shown = shown_of(record)._replace(number="")
    hand, paid = shown.hand, _paid(shown)
    yield _account(shown).top
    if paid:
        own = _winnings(shown, paid, seat)
        yield Panel(own.title._replace(words=_("Your share")), (*own.rows, *_still_open(record, paid, seat)))
    if cards := hand.seat(seat).cards:
        yield Panel(Row(_("Your cards"), cards=cards))
    if paid and not (paid.by_ruling or hand.fouled):
        yield from boards_told(hand, paid, seat)
    else:
        yield from (Panel(Row(run_name(hand, n), cards=cards)) for n, cards in enumerate(hand.full_boards, 1) if cards)
    if answers := tuple(_who_agreed(hand.agreement or Agreement())):
        yield Panel(Row(_("The agreement")), answers)
    if paid:
        yield Panel(Row(_("Each seat's share")), tuple(_each_seat(hand, paid)))


def _who_agreed(said: Agreement) -> Iterator[Row]:
    for words, seats in ((_("Said yes: {seats}"), said.yes), (_("Said no: {seats}"), said.no)):
        if seats:
            yield Row(words.format(seats=seats_named(seats)))


def _each_seat(hand: Hand, paid: Result) -> Iterator[Row]:
    """Each seat's total, or in an uncounted hand, its share of each pot."""
    for seat in _seats_told(hand, paid):
        if paid.counted:
            yield Row(seat_label(seat), hand.money(pushes(paid).get(seat, 0)))
        for pot in paid.shares:
            if share := shares_by_seat(pot).get(seat):
                yield Row(dotted(seat_label(seat), pot_name(pot.number, len(paid.shares))), _as_figure(share))


def _still_open(record: HandRecord, paid: Result, seat: int) -> Iterator[Row]:
    """What a correction left to be put right."""
    money, pushed = record.hand.money, record.really_pushed.get(seat, 0)
    if paid.counted and record.debts and pushed != pushes(paid).get(seat, 0):
        yield Row(_("Paid to you at the table"), money(pushed))
    if since := paid_on(record.debts)[seat]:
        yield Row(_("Paid to you since") if since > 0 else _("You have paid back"), money(abs(since)))
    if owed := sum(each.outstanding for each in record.debts if each.creditor == seat):
        yield Row(_("You are still owed"), money(owed), tone=Tone.WARN)
    if owing := sum(each.outstanding for each in record.debts if each.debtor == seat):
        yield Row(_("You still owe"), money(owing), tone=Tone.WARN)
