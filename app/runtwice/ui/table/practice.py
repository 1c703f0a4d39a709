"""Practice on the table's own screen. `check` and `settle` mark each answer, and nothing here can reach a ledger."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from random import Random
from typing import NamedTuple

from runtwice.books.record import Status
from runtwice.core.awards import Showdown
from runtwice.core.hand import Hand
from runtwice.core.language import _, ngettext, seats_named, sentence, times
from runtwice.core.pots import pot_name
from runtwice.core.ranking import with_kicker
from runtwice.core.result import AnyPot, Award, Half, Pot, Share, Step, Verdict
from runtwice.core.settlement import check, settle
from runtwice.features.hands.explanation import division_in_words, dropped_in_words, grounds, pot_if_several
from runtwice.features.hands.words import incident_in_words
from runtwice.formats.input.table_file import TableSetup
from runtwice.output.notes import Announcement
from runtwice.output.terms import dotted, run_in_words
from runtwice.output.text import Tone
from runtwice.ui.felt.model import FeltMarks, cards_in, felt_of, slots_of
from runtwice.ui.table.draft.evaluation import Evaluation, Need
from runtwice.ui.table.draft.model import Draft, DraftField, Edit, Focus, answer_with
from runtwice.ui.table.draft.restore import draft_of
from runtwice.ui.table.hand_in_play import Clock
from runtwice.ui.table.practice_hands import MISDEALS, Course, Lesson, practice_hand
from runtwice.ui.table.steps.amounts import with_pad
from runtwice.ui.table.steps.flow import needed
from runtwice.ui.table.steps.prompt import ENTER, Action, Choice, ChoiceRow, Command, Prompt, Request
from runtwice.ui.table.view.overlays import OverlayKind, steps_overlay
from runtwice.ui.table.view.parts import Heading, Line, ListItem, RecordedHand, TextLine
from runtwice.ui.table.view.push import Push, Turn, winners_list
from runtwice.ui.table.view.push_list import pot_list
from runtwice.ui.table.view.screen import Screen, draft_screen, stored_screen

_AMOUNT = Focus(DraftField.RAKE)  # the pad types into the draft, and a practice hand has no rake of its own


class Mark(NamedTuple):
    """Whether an answer was right, and why the right one is."""

    is_right: bool
    why: str


class Practice:
    """One hand after another. Each is a list of questions, and then its push."""

    def __init__(self, table: TableSetup, clock: Clock, random: Random) -> None:
        self._table, self._clock, self._random = table, clock, random
        self._course = Course(random)
        self._hands_right = self._hands_marked = 0
        self._deal()

    def _deal(self) -> None:
        self.lesson = self._course.next_lesson()
        self.hand = practice_hand(self.lesson, self._table, self._random)
        self.marks: list[Mark] = []
        self._began = self._ended = self._clock()
        self._turn: Turn | None = None
        self._shows_steps, self._notice = False, ""
        dealt = self.hand.dealt
        self._setup = TableSetup(replace(dealt, seats=(), runs=(), board=(), middle=()), self._table.seats)
        self._at_showdown = replace(draft_of(dealt, self._setup), cards=(), rake=0, jackpot=0, run_fee=0)
        self._draft = Draft(setup=self._setup, id="") if self.lesson is Lesson.TAPS else self._at_showdown
        self._questions = list(self._questions_of_hand())

    def _questions_of_hand(self) -> Iterator[Callable[[], Screen]]:
        if self.lesson is Lesson.TAPS:
            yield from (partial(self._teach_tap, *tap) for tap in self._taps())
        elif not self.hand.dealt.several_boards:
            yield self._ask_verdict
        if self.hand.misdeal:
            yield partial(self._ask_remedy, self._remedies())
        yield self._ask_winners
        for pot in reversed(self.hand.result.pots):
            winners = sorted({award.seat for award in pot.awards})
            for seat in winners[:-1] or winners:  # the last of several winners has the rest, so is not asked about
                yield partial(self._ask_amount, pot, seat)

    def act(self, action: Action) -> None:
        self._notice = ""
        match action:
            case Request(Command.ANSWER, about):
                self._answered(about)
            case Request(Command.RECORD):
                self._deal()
            case Request(Command.TURN, about):
                self._turn = about
            case Request(Command.OVERLAY, about):
                self._shows_steps = about is OverlayKind.STEPS
            case Request(Command.HINT, about):
                self._notice = about
            case Request():
                pass
            case _:
                self._edit(action)

    def _edit(self, change: Edit) -> None:
        self._draft = change(self._draft)
        if self._questions[0] == self._ask_winners:
            if (now := Evaluation(self._draft)).need is Need.RECORDING and now.result:
                self._answered(Mark(_winners(now.hand) == _winners(self.hand.dealt), self._winners_in_words()))
        elif self.lesson is Lesson.TAPS:
            self._questions.pop(0)

    def _answered(self, mark: Mark) -> None:
        self.marks.append(mark)
        self._questions.pop(0)
        self._draft, self._ended = self._at_showdown, self._clock()
        if not self._questions and self.lesson is not Lesson.TAPS:
            self._hands_marked += 1
            if all(each.is_right for each in self.marks):
                self._hands_right += 1
            else:
                self._course.missed(self.lesson)

    @property
    def screen(self) -> Screen:
        screen = self._questions[0]() if self._questions else self._show_the_push()
        dealt, title = self.hand.dealt, _("Practice: nothing is recorded")
        score = _("{right} of {hands} hands right").format(right=self._hands_right, hands=self._hands_marked)
        progress = dotted(_(self.lesson.value), score if self._hands_marked else "")
        header = (
            Choice("set-up-table", title, None, tone=Tone.ALERT, chosen=True, detail=progress),
            Choice("game", sentence(dealt.game_label), None, chosen=True, detail=dealt.rules.title),
            Choice("skip", _("Skip this hand"), Request(Command.RECORD), ("k",)),
            Choice("leave-practice", _("Leave practice"), Request(Command.PRACTISE), ("q",), Tone.ALERT),
        )
        felt = replace(screen.felt, is_practice=True)
        return replace(screen, header=header, felt=felt, notice=self._notice, facts=(), for_players=None)

    def _asking(self, prompt: Prompt, lines: Sequence[Line], hand: Hand, *, shows_runs: bool = True) -> Screen:
        """A question under a hand whose cards are face up."""
        cards = {slot: card for slot, card in cards_in(hand).items() if shows_runs or not slot.run}
        marks = FeltMarks(slots=slots_of(hand, len(hand.runs)), cards=cards, asked=prompt.seats)
        felt = felt_of(hand, check(hand), self._table.seats, marks)
        return Screen(
            hand=hand, result=None, felt=felt, prompt=prompt, banner=self._banner, lines=tuple(lines), main=()
        )

    @property
    def _banner(self) -> Announcement:
        if not self.marks:
            return Announcement(_(self.lesson.value), _("Answer as you would at the table."), Tone.ASKING)
        is_right, why = self.marks[-1]
        return Announcement(_("✓ Right") if is_right else _("✗ Wrong"), why, Tone.GOOD if is_right else Tone.BAD)

    def _taps(self) -> list[tuple[str, str]]:
        """The name of each button that leads to the showdown, and what to say of it."""
        short, caller = (seat.seat for seat in sorted(self.hand.dealt.seats, key=lambda seat: not seat.all_in))
        return [
            (f"seat-{short}", _("Seat {seat} is all-in. Tap seat {seat} on the felt.").format(seat=short)),
            (f"seat-{caller}", _("Seat {seat} calls. Tap seat {seat}.").format(seat=caller)),
            ("flop", _("The flop was out when the betting closed. Tap Flop.")),
            ("all-agree", _("Ask them the question on the screen. Both say yes, so tap All agree.")),
        ]

    def _teach_tap(self, name: str, words: str) -> Screen:
        """The real screen, on which only the button of this name does anything."""
        screen, hint = draft_screen(Evaluation(self._draft), None), Request(Command.HINT, words)

        def guided(row: ChoiceRow) -> ChoiceRow:
            return tuple(each if each.name == name or not each.action else replace(each, action=hint) for each in row)

        prompt = replace(screen.prompt, rows=tuple(map(guided, screen.prompt.rows)), aside=(), keys=())
        lines = Heading(_("Your first hand")), TextLine(words, Tone.ASKING)
        return replace(screen, prompt=prompt, spots=guided(screen.spots), lines=lines, main=())

    def _ask_verdict(self) -> Screen:
        hand = self.hand.asked
        result, said = check(hand), hand.agreement
        assert said and said.runs
        labels = {
            Verdict.ALLOWED: _("Yes, deal"),
            Verdict.REFUSED: _("No, run it once"),
            Verdict.NEEDS_FLOOR: _("Call the floor"),
        }
        floor = [_("This time the floor says to run it once.")] if result.verdict is Verdict.NEEDS_FLOOR else []
        why = " ".join([f"{labels[result.verdict]}.", *grounds(hand, result), *floor])
        answers = tuple(
            _answer(f"verdict-{verdict}", label, Mark(verdict is result.verdict, why), key)
            for (verdict, label), key in zip(labels.items(), "ynf", strict=True)
        )
        facts = [
            _("The betting closed {when}.").format(when=hand.closed_on.when),
            _("They had agreed to check it down.") if hand.check_down else "",
            _("You ask: “{question}”").format(question=result.question),
            sentence(_("{seats} said yes.").format(seats=seats_named(said.yes))),
            sentence(_("{seats} said no.").format(seats=seats_named(said.no))) if said.no else "",
        ]
        lines: list[Line] = [Heading(_("What has happened")), *(TextLine(each) for each in facts if each)]
        question = _("May the side pot be run {times}?") if said.pots else _("May it be run {times}?")
        prompt = Prompt(question.format(times=times(said.runs)), rows=(answers,))
        return self._asking(prompt, lines, hand, shows_runs=False)

    def _remedies(self) -> list[str]:
        """The room's remedy for the misdeal, shuffled with its remedy for another and with doing nothing."""
        misdeal, rules = self.hand.misdeal, self.hand.dealt.table_rules
        assert misdeal
        kinds = misdeal.kind, self._random.choice([each for each in MISDEALS if each is not misdeal.kind])
        remedies = dict.fromkeys(rules.remedy(kind, misdeal.street).text for kind in kinds)
        texts = [*remedies, _("Say nothing, and deal on.")]
        return self._random.sample(texts, len(texts))

    def _ask_remedy(self, texts: Sequence[str]) -> Screen:
        hand, misdeal = self.hand.dealt, self.hand.misdeal
        assert misdeal
        right, letters = hand.table_rules.remedy(misdeal.kind, misdeal.street), dict(zip(texts, "ABC", strict=False))
        why = _("It is {letter}: {text} ({cite})").format(letter=letters[right.text], text=right.text, cite=right.cite)
        answers = tuple(
            _answer(f"remedy-{key}", key, Mark(text == right.text, why), key.lower()) for text, key in letters.items()
        )
        prompt = Prompt(incident_in_words(hand, misdeal), _("Which of the list is this room's remedy?"), (answers,))
        return self._asking(prompt, [TextLine(text, key=key) for text, key in letters.items()], hand, shows_runs=False)

    def _ask_winners(self) -> Screen:
        """The table's own questions, about a hand whose cards it has not been given."""
        again = Choice("winners-again", _("Start again"), partial(answer_with, calls=(), lowest_river=None), ("z",))
        prompt = replace(needed(Evaluation(self._draft)), aside=(again,) if self._draft.calls else ())
        lines: list[Line] = list(pot_list(self.hand.dealt, check(self.hand.dealt)))
        if self.lesson is Lesson.TAPS:
            words = _("{winners} Tap the button that says so.").format(winners=self._winners_in_words())
            lines = [Heading(_("Your first hand")), TextLine(words, Tone.ASKING)]
        return self._asking(prompt, lines, self.hand.dealt)

    def _winners_in_words(self) -> str:
        hand, pots = self.hand.dealt, _to_the_cent(self.hand.dealt)
        told = [dropped_in_words(hand)] if hand.dropped_board else []
        for pot in reversed(pots):
            for run in dict.fromkeys(won.run for won in pot.awards):
                where = [pot_if_several(pot.number, len(pots)), run_in_words(hand, run) if hand.runs[1:] else ""]
                who = sentence("; ".join(_winner_in_words(hand, pot, won) for won in pot.awards if won.run == run))
                told.append(sentence(f"{', '.join(filter(None, where))}: {who}." if any(where) else f"{who}."))
        return " ".join(told)

    def _ask_amount(self, pot: Pot, seat: int) -> Screen:
        hand, typed = self.hand.dealt, self._draft.rake or 0
        parts = [won.amount for won in pot.awards if won.seat == seat]
        runs = {1} if hand.best_hand_wins else {won.run for won in pot.awards if won.seat == seat}
        due, name = sum(parts), pot_name(pot.number, len(self.hand.result.pots))
        words = _("Seat {seat} gets {amount} of the {pot}, which is {parts}.")
        words = words if parts[1:] else _("Seat {seat} gets {amount} of the {pot}.")
        why = words.format(seat=seat, amount=hand.money(due), pot=name, parts=" + ".join(map(hand.money, parts)))
        why += "" if typed == due else " " + _("You said {amount}.").format(amount=hand.money(typed))
        odd = (each for each in pot.divisions if any(each.odd) and (each.step is Step.BOARDS or each.run in runs))
        why = " ".join([why, *(division_in_words(hand, each) for each in odd)])
        answer = Request(Command.ANSWER, Mark(typed == due, why)) if typed else None
        done = Choice("done", _("Push it"), answer, (ENTER,), Tone.PRIMARY)
        question = _("The {pot} is {amount}. How much goes to seat {seat}?")
        question = question.format(pot=name, amount=hand.money(pot.amount), seat=seat)
        hint = _("The smallest chip is {chip}, and seat {button} has the button.")
        hint = hint if any(each.step is Step.TIE for each in pot.divisions) else _("The smallest chip is {chip}.")
        hint = hint.format(chip=hand.money(hand.chip), button=hand.button)
        prompt = with_pad(Evaluation(self._draft), Prompt(question, hint, ((done,),), seats=(seat,)), _AMOUNT, typed)
        none_lit = Push(Turn(pot.number, award=-1), "", pot=pot)
        winners = winners_list(hand, self.hand.result, none_lit, [])
        lines = [replace(line, action=None) for line in winners if isinstance(line, ListItem)]
        return self._asking(prompt, lines, hand)

    def _show_the_push(self) -> Screen:
        hand, result = self.hand.dealt, self.hand.result
        stored = RecordedHand(hand, result, "", Status.SETTLED)
        screen = stored_screen(stored, self._setup, self._turn, (), looking_back=False)
        wrong = [each for each in self.marks if not each.is_right]
        seconds = round((self._ended - self._began).total_seconds())
        taken = ngettext("It took {seconds} second.", "It took {seconds} seconds.", seconds).format(seconds=seconds)
        headline = _("✗ {wrong} of {asked} wrong").format(wrong=len(wrong), asked=len(self.marks))
        banner = Announcement(headline, taken, Tone.BAD) if wrong else Announcement(_("✓ All right"), taken, Tone.GOOD)
        label, lines = _("Next hand"), [TextLine(each.why, Tone.BAD) for each in wrong]
        if self.lesson is Lesson.TAPS:
            label = _("Record hand")
            words = _("Push as the screen says, and tap Record hand. Here that only deals the next.")
            lines.append(TextLine(words, Tone.ASKING))
        steps = steps_overlay(hand, result, screen.push.turn.pot) if self._shows_steps and screen.push else None
        return replace(
            screen,
            prompt=replace(screen.prompt, hint=""),
            banner=banner,
            lines=(*lines, *screen.lines),
            main=(Choice("record", label, Request(Command.RECORD), (ENTER,), Tone.PRIMARY),),
            spots=(),
            overlay=steps,
        )


def _answer(name: str, label: str, mark: Mark, key: str) -> Choice:
    return Choice(name, label, Request(Command.ANSWER, mark), (key,), Tone.ASKING)


def _to_the_cent(hand: Hand) -> Sequence[AnyPot]:
    """The pots with all their winners. In whole chips, a small pot does not go round."""
    return settle(replace(hand, unit=1)).each_pot


def _winners(hand: Hand) -> list[set[tuple[int, Half | None, int]]]:
    """Who wins each pot, by board and half. Where the best hand wins, the dealer is not asked on which board."""
    pots = _to_the_cent(hand)
    return [{(0 if hand.best_hand_wins else won.run, won.half, won.seat) for won in pot.awards} for pot in pots]


def _winner_in_words(hand: Hand, pot: AnyPot, won: Award | Share) -> str:
    showdown = Showdown(hand, won.run)
    shown = (showdown.shown(seat, won.half) for seat in pot.seats)
    rivals = [five for name, five, _category in shown if name == won.hand]
    return f"{seats_named([won.seat])} ({with_kicker(won.hand, won.cards, rivals)})"
