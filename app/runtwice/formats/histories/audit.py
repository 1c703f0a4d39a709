"""Settles each hand of another room's history, and says where the operator paid differently."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from runtwice.core.hand import Hand
from runtwice.core.money import Cents, decimal
from runtwice.core.problems import Problem, RunTwiceError
from runtwice.core.result import Result
from runtwice.core.settlement import settle
from runtwice.formats.histories.files import HandText, hand_texts
from runtwice.formats.histories.rebuild import rebuild
from runtwice.formats.histories.transcript import Transcript
from runtwice.formats.input.fields import Document
from runtwice.formats.stored.hand import write_hand
from runtwice.formats.stored.result import write_result

REASONS = {
    "no-showdown": "no showdown",
    "cash-out": "cashed out",
    "other-game": "another game",
    "cut-off": "cut off",
    "cancelled": "cancelled",
    "cards-hidden": "cards not shown",
    "unreadable": "unreadable",
}
_CARDS_HIDDEN = Problem("cards-hidden", "A pot went to a hand that the history does not show.")


@dataclass(frozen=True, slots=True)
class Difference:
    """A seat that took more or less from the table than was due, an uncalled bet included."""

    seat: int
    name: str
    paid: Cents
    due: Cents

    @property
    def over(self) -> Cents:
        return self.paid - self.due


@dataclass(frozen=True, slots=True, kw_only=True)
class Audit:
    """One hand of a history, with what was paid and what was due, or why it was not judged."""

    site: str
    id: str
    file: str
    line: int
    skipped: Problem | None = None
    hand: Hand | None = None
    result: Result | None = None
    differences: tuple[Difference, ...] = ()
    note: str = ""

    @property
    def matches(self) -> bool | None:
        return None if self.skipped else not self.differences

    @property
    def summary(self) -> str:
        if self.skipped:
            return f"Not judged. {self.skipped.message}"
        return " ".join(self.explained()) or "Paid as RunTwice would pay it."

    def explained(self) -> list[str]:
        if (hand := self.hand) is None:
            return []
        return [
            f"Seat {each.seat} ({each.name}) was paid {hand.money(each.paid)}, not {hand.money(each.due)}: "
            f"{hand.money(abs(each.over))} {'over' if each.over > 0 else 'short'}."
            for each in self.differences
        ]


def audit_file(path: Path) -> Iterator[Audit]:
    """Every hand in the file, in its order. Only a file that holds no history at all is an error."""
    for name, hand_text in hand_texts(path):
        audit = Audit(site=hand_text.site, id=hand_text.id, file=name, line=hand_text.line)
        try:
            yield _judged(audit, hand_text)
        except RunTwiceError as error:
            yield replace(audit, skipped=_why_not(error.problems[0]))


def _why_not(problem: Problem) -> Problem:
    if problem.code == "winner-needed":
        return _CARDS_HIDDEN
    return Problem(problem.code if problem.code in REASONS else "unreadable", problem.message)


def _judged(audit: Audit, hand_text: HandText) -> Audit:
    transcript = hand_text.read()
    hand = rebuild(transcript, hand_text.site, hand_text.id)
    result = settle(hand)
    differences = tuple(_differences(transcript, hand, result))
    if any(each.over > 0 and _paid_unseen(transcript, hand, each.seat) for each in differences):
        return replace(audit, skipped=_CARDS_HIDDEN)
    note = _note(hand, result, differences) if differences else ""
    return replace(audit, hand=hand, result=result, differences=differences, note=note)


def _differences(transcript: Transcript, hand: Hand, result: Result) -> Iterator[Difference]:
    players = sorted(transcript.players.values(), key=lambda player: player.seat)
    paid = Counter({player.seat: player.returned for player in players})
    if not paid.total() and transcript.total not in (None, hand.total):
        paid.update(result.returned)  # old histories leave an uncalled bet out of the pot without a word
    for _run, seat, amount in transcript.collected:
        paid[seat] += amount
    due = Counter(result.won) + Counter(result.returned)
    names = {seat.seat: seat.name for seat in hand.seats}
    for player in players:
        if paid[player.seat] != due[player.seat]:
            yield Difference(player.seat, names.get(player.seat, ""), paid[player.seat], due[player.seat])


def _paid_unseen(transcript: Transcript, hand: Hand, number: int) -> bool:
    """Its cards are missing from the history, which does not say that it mucked: it may well have won."""
    presumed = any(seat.seat == number and seat.mucked for seat in hand.seats)
    return presumed and not any(player.seat == number and player.mucked for player in transcript.players.values())


def _note(hand: Hand, result: Result, differences: tuple[Difference, ...]) -> str:
    if gap := sum(each.over for each in differences):
        return f"In all, {hand.money(abs(gap))} {'more' if gap > 0 else 'less'} was paid than the pots held after fees."
    odd = sum(sum(division.odd) for pot in result.pots for division in pot.divisions)
    if all(abs(each.over) <= odd for each in differences):
        return "Only odd chips went another way."
    notes = []
    if hand.deductions:
        before_fees = Counter(settle(replace(hand, deductions=())).won) + Counter(result.returned)
        if all(each.paid <= before_fees[each.seat] for each in differences):
            notes.append("Only the fees were shared another way.")
    if len(result.pots) > 1 and any(deduction.pot is None for deduction in hand.deductions):
        notes.append("The history does not tell which pot bore the fees. They were taken from the main pot.")
    return " ".join(notes)


def write_audit(audit: Audit) -> Document:
    written: Document = {
        "site": audit.site,
        "id": audit.id,
        "file": audit.file,
        "line": audit.line,
        "matches": audit.matches,
        "differences": [
            {"seat": d.seat, "name": d.name, "paid": decimal(d.paid), "due": decimal(d.due), "over": decimal(d.over)}
            for d in audit.differences
        ],
    }
    if audit.skipped:
        written["skipped"] = {"code": audit.skipped.code, "message": audit.skipped.message}
    if audit.note:
        written["note"] = audit.note
    if audit.hand and audit.result:
        written |= {"hand": write_hand(audit.hand), "result": write_result(audit.result)}
    return written
