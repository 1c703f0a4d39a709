"""Counting, reviewing, voiding and correcting a hand: each command, and the floor's form beside it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

import click

from runtwice.books.debts import DebtState, write_amounts
from runtwice.books.proposal import (
    Proposal,
    what_if,
    what_if_awarded,
    what_if_kept,
    what_if_paid_the_same,
    what_if_pushed,
)
from runtwice.books.record import HandRecord, Statement, Status
from runtwice.books.settings import Settings
from runtwice.books.staff import Signer
from runtwice.core.hand import FloorRuling, Hand
from runtwice.core.language import _, sentence
from runtwice.core.money import Cents
from runtwice.core.problems import RunTwiceError
from runtwice.features.corrections.actions import count_hand, mark_reviewed, post_correction, void_hand
from runtwice.features.corrections.count_form import form_to_count
from runtwice.features.corrections.words import beside_the_payouts, changes_proposed, told
from runtwice.features.debts.words import debt_in_words, debts_after, held_after, lapsing, over_the_limit
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.record_json import write_debt
from runtwice.features.hands.settling import hands_in
from runtwice.features.hands.words import share_changes
from runtwice.features.ledger_commands import (
    Output,
    command,
    note_option,
    reason_option,
    seat_amounts_option,
    second_option,
    signed,
    signed_second,
)
from runtwice.features.options import Audience, db_option
from runtwice.features.session import Session, limit_remark, second_over_the_limit, second_person, second_person_fields
from runtwice.features.staff.actions import list_staff
from runtwice.features.staff.settings import room_settings
from runtwice.formats.input.amounts import read_amount
from runtwice.formats.input.fields import Document, list_of, quoted
from runtwice.formats.input.hand_file import seat_number
from runtwice.formats.stored.result import write_result
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store.database import Ledger
from runtwice.output.form import Answers, Field, Form, Remark, choice, heading, suggested
from runtwice.output.notes import NoteAction
from runtwice.output.terminal import print_table, say_lines
from runtwice.output.terms import debt_state_name


def hand_actions(session: Session, record: HandRecord) -> Iterator[NoteAction]:
    if record.status is not Status.VOID or record.is_in_conflict:
        yield NoteAction(_("Void the hand…"), void_form(session, record))


@command(Audience.DEALERS, "K7FQ-13 260", reads={"amounts": list_of(read_amount), "button": seat_number})
@click.argument("amounts", nargs=-1, required=True, metavar="AMOUNT...")
@click.option("--button", metavar="SEAT", help="Where the button was, if a tie leaves an odd chip.")
@click.option("--by", default="", metavar="NAME", help="Who counted, for the record. It needs no PIN.")
def count_command(ledger: Ledger, hand: str, amounts: tuple[Cents, ...], button: int | None, by: str) -> HandRecord:
    """Give an uncounted HAND its amounts, once: each pot that has none, after the drop, in the order entered."""
    return count_hand(ledger, hand, amounts, button, by)


def count_form(session: Session, record: HandRecord) -> Form:
    return form_to_count(
        record.hand, record.number, partial(count_hand, session.ledger, record.id, by=session.signer.name)
    )


@command(Audience.SUPERVISORS, 'K7FQ-14 --note "Saw the video" --by "Supervisor 1"')
@note_option
def review_command(ledger: Ledger, by: Signer, hand: str, note: str) -> HandRecord:
    """Mark HAND as seen: its override, its flag, the house's money, or chips that were moved in two places."""
    return mark_reviewed(ledger, by, hand, note)


def review_form(session: Session, record: HandRecord) -> Form:
    return Form(
        _("Review hand {number}").format(number=record.number),
        [Field("note", _("Note"), hint=_("Optional"))],
        _("Mark reviewed"),
        lambda answers: mark_reviewed(session.ledger, session.signer, record.id, answers["note"]),
        _("It will no longer come up for review."),
    )


@command(Audience.SUPERVISORS, 'K7FQ-12 --reason "Entered twice" --by "Supervisor 1" --second "Manager 1"')
@reason_option
def void_command(ledger: Ledger, by: Signer, second: Signer, record: HandRecord, reason: str) -> HandRecord:
    """Take HAND out of every total. It stays visible, and keeps its number."""
    return void_hand(ledger, by, second, record, reason)


def void_form(session: Session, record: HandRecord) -> Form:
    def void(answers: Answers) -> HandRecord:
        return void_hand(session.ledger, session.signer, second_person(session, answers), record, answers["reason"])

    effect = _("It comes out of every total, but keeps its number and history. No chips move. A void cannot be undone.")
    return Form(
        _("Void hand {number}").format(number=record.number),
        [
            suggested("reason", _("Reason"), [_("Entered twice."), _("Entered in error."), _("A misdeal.")]),
            *second_person_fields(session),
        ],
        _("Void the hand"),
        void,
        f"{effect}\n\n{lapsing(record.hand, record.debts)}".strip(),
        grave=True,
    )


@command(Audience.SUPERVISORS, "K7FQ-12 --first-board --what-if")
@click.argument("file", required=False, type=click.Path(path_type=Path, allow_dash=True, readable=False))
@click.option("--first-board", is_flag=True, help="Pay every pot on the first board.")
@seat_amounts_option("--award", "awards", help="Name each seat's share of the pots.")
@seat_amounts_option("--pushed", help="What each seat was really pushed.")
@click.option("--keep", metavar="ENTRY", help="End a conflict in favour of this entry.")
@click.option("--debts-again", is_flag=True, help="Change no payout, and work the debts out again.")
@click.option("--what-if", "only_look", is_flag=True, help="Show what would change, and post nothing.")
@click.option("--reason", default="", help="Why, for the record.")
@click.option("--by", default="", metavar="NAME", help="Who signs. Their PIN is asked for, or read from $RUNTWICE_PIN.")
@second_option
@db_option
def correct_command(
    hand: str,
    file: Path | None,
    first_board: bool,
    awards: dict[int, Cents],
    pushed: dict[int, Cents],
    keep: str | None,
    debts_again: bool,
    only_look: bool,
    reason: str,
    by: str,
    second: str,
    db: str,
    as_json: bool,
) -> Output | HandRecord:
    """Correct HAND, or finish one that was never paid. FILE is the hand as it should have been entered.

    Its `id`, if any, must be this hand's, and its `rules` are not used.

    JSON with --what-if: {before, pushed, after, debts, changes, second_needed}, of which the first three are by seat.
    `pushed` is also divided into what was `handed` over and what is `held_for` each seat.
    """
    if sum(map(bool, (file or first_board, awards, pushed, keep, debts_again))) != 1:
        raise RunTwiceError(
            "bad-value", "Give one of: a file or --first-board, --award, --pushed, --keep, --debts-again."
        )
    if not only_look and not (by and reason):
        raise RunTwiceError("bad-value", "Give --by and --reason to post it, or --what-if only to look.")
    with open_ledger(db) as ledger:
        record, settings = find_hand(ledger, hand), room_settings(ledger).as_they_bind(by, list_staff(ledger))
        if awards:
            proposal = what_if_awarded(record, awards)
        elif pushed:
            proposal = what_if_pushed(record, pushed)
        elif keep:
            proposal = what_if_kept(record, keep)
        elif debts_again:
            proposal = what_if_paid_the_same(record, record.hand)
        else:
            new = _from_file(record, file, db) if file else record.hand
            if first_board:
                new = replace(new, floor=FloorRuling(by or "The floor", reason, first_board=True))
            proposal = what_if(record, new)
        if not as_json:
            _print_proposal(record, proposal, settings)
        if only_look:
            return Output(_write_proposal(record, proposal, settings))
        return post_correction(ledger, signed(ledger, by), proposal, reason, second=signed_second(ledger, second))


# A file that corrects a card need not say again where the hand was dealt.
_CARRIED_OVER = ("table", "dealer", "currency", "note")


def _from_file(record: HandRecord, file: Path, db: str) -> Hand:
    given, *more = (hand for _line, hand in islice(hands_in(file, db), 2))
    if isinstance(given, RunTwiceError):
        raise given
    if more:
        raise RunTwiceError("bad-file", "It holds more than one hand, and a correction is of one.")
    if given.id not in ("", record.id, record.number):
        message = f"The file is of hand {quoted(given.id)}, but hand {record.number} has the id {quoted(record.id)}."
        raise RunTwiceError("bad-value", message, "id")
    # Only a fouled deck moves money, so only that has to be said again.
    kept = tuple(each for each in record.hand.incidents if not each.fouls_the_deck)
    given = replace(given, incidents=given.incidents or kept)
    return replace(given, **{key: getattr(given, key) or getattr(record.hand, key) for key in _CARRIED_OVER})


def _write_proposal(record: HandRecord, proposal: Proposal, settings: Settings) -> Document:
    counted = proposal.hand.counted
    columns = {"before": proposal.before, "pushed": proposal.pushed, "after": proposal.after}
    columns |= {"handed": proposal.handed, "held_for": proposal.held_for}
    return {
        "id": record.id,
        **{name: write_amounts(column) if counted else None for name, column in columns.items()},
        "debts": list(map(write_debt, proposal.debts)),
        "counted": counted,
        **({} if counted else {"shares": write_result(proposal.result)["shares"]}),
        "changes": [each._asdict() for each in changes_proposed(record, proposal, settings)],
        "second_needed": settings.needs_second(proposal.size(record)),
    }


def _print_proposal(record: HandRecord, proposal: Proposal, settings: Settings) -> None:
    if changes := beside_the_payouts(changes_proposed(record, proposal, settings)):
        print_table(["Change", "As it stands", "Corrected"], ((each.what, each.before, each.after) for each in changes))
    if proposal.hand.counted:
        _print_amounts(proposal)
    else:
        shares = ((each.whose, each.before, each.after) for each in share_changes(record.decided, proposal.result))
        print_table(["Share", ">As it stands", ">Corrected"], shares)
    debts = (f"{words}." for words in debts_after(record, proposal))
    limit = over_the_limit(settings, proposal.size(record), proposal.hand.currency)
    say_lines(["", *filter(None, [held_after(record, proposal), *debts, limit])])


def _print_amounts(proposal: Proposal) -> None:
    where = {">Handed over": proposal.handed, ">Held for it": proposal.held_for}
    columns = {">As it stands": proposal.before} | (where if proposal.held_for else {">Pushed": proposal.pushed})
    columns[">Corrected"] = proposal.after
    seats = sorted({*proposal.before, *proposal.pushed, *proposal.after})
    rows = ((seat, *(proposal.hand.money(column.get(seat, 0)) for column in columns.values())) for seat in seats)
    print_table(["Seat", *columns], rows)


def debt_fields(proposal: Proposal) -> Iterator[Field]:
    """Asks what became of each debt that the correction makes."""
    states = {state: sentence(debt_state_name(state)) for state in DebtState if state is not DebtState.WRITTEN_OFF}
    for number, debt in enumerate(proposal.debts, 1):
        yield choice(f"debt {number}", debt_in_words(proposal.hand, debt), states, debt.state)


def debt_states(proposal: Proposal, answers: Answers) -> dict[int, DebtState]:
    return {number: DebtState(answers[f"debt {number}"]) for number in range(1, len(proposal.debts) + 1)}


def correction_form(
    session: Session, record: HandRecord, proposal: Proposal, title: str, action: str, intro: str, reasons: list[str]
) -> Form:
    """Asks for a reason, what became of each debt, and a second person over the room's limit, and then posts."""

    def post(answers: Answers) -> HandRecord:
        states = debt_states(proposal, answers)
        second = second_over_the_limit(session, answers, proposal.size(record, states))
        return post_correction(session.ledger, session.signer, proposal, answers["reason"], states, second)

    def remark(answers: Answers) -> Remark:
        return limit_remark(session, proposal.size(record, debt_states(proposal, answers)), proposal.hand.currency)

    fields = [suggested("reason", _("Reason"), reasons, span=2), *debt_fields(proposal)]
    all_by_the_house = dict.fromkeys(range(1, len(proposal.debts) + 1), DebtState.PAID_BY_HOUSE)
    if session.controls.needs_second(proposal.size(record, all_by_the_house)):
        fields += [heading(_("Second signature")), *second_person_fields(session)]
    return Form(title, fields, action, post, intro, remark, columns=2 if len(fields) > 2 else 1)


def keep_form(session: Session, record: HandRecord, rival: Statement) -> Form:
    proposal = what_if_kept(record, rival.entry.id)
    set_aside = _("The other is set aside, and stays in the history.")
    intro = f"{told(record, rival.entry, session.settings)}\n\n{set_aside} {_what_follows(record, proposal)}"
    reasons = [_("The camera bears it out."), _("The manager decided.")]
    return correction_form(session, record, proposal, _("Let this one stand"), _("Keep it"), intro, reasons)


def debts_again_form(session: Session, record: HandRecord) -> Form:
    proposal = what_if_paid_the_same(record, record.hand)
    intro = f"{_('No payout changes.')} {_what_follows(record, proposal)}"
    title, reasons = _("Work the debts out again"), [_("The chips were held."), _("A payment was missed.")]
    return correction_form(session, record, proposal, title, _("Post the correction"), intro, reasons)


def _what_follows(record: HandRecord, proposal: Proposal) -> str:
    return " ".join([held_after(record, proposal), *(f"{words}." for words in debts_after(record, proposal))]).strip()
