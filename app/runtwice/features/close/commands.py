"""Closing a shift and reading past closes: each command, and the floor's form beside them."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import click

from runtwice.books.close import Balance, Close
from runtwice.books.settings import WorkedShift
from runtwice.books.staff import Role, Signer
from runtwice.core.language import _
from runtwice.core.money import Cents
from runtwice.core.problems import RunTwiceError
from runtwice.features.close import words
from runtwice.features.close.actions import close_shift, draw_up_close, find_close, past_closes, shifts_to_close
from runtwice.features.close.figures import SignedClose, as_counted, is_early
from runtwice.features.close.report import drawn_close
from runtwice.features.ledger_commands import command, note_option, signed, warn_if_empty
from runtwice.features.options import Audience, about
from runtwice.features.reporting import also_pdf_option, show_report
from runtwice.features.session import Session, second_person, second_person_fields
from runtwice.features.staff.access import sign_in
from runtwice.features.staff.settings import ledger_info
from runtwice.formats.input.amounts import one_currency, read_amount
from runtwice.formats.stored.values import cents
from runtwice.ledger.opening import open_to_read
from runtwice.ledger.store.database import Ledger
from runtwice.output.form import Answers, Ask, Field, Form, Remark, amount_field
from runtwice.output.notes import Row
from runtwice.output.terminal import print_json, print_table
from runtwice.output.terms import dotted, on_the_clock
from runtwice.output.text import Tone

_which = click.option(
    "--shift",
    "which",
    type=click.Choice(["ended", "current"], case_sensitive=False),
    help="The shift that last ended, or the one under way. Default: the one whose end is nearer.",
)
_MOST_PAST = 100


@about(Audience.SUPERVISORS, "preview")
@click.group()
def close_command() -> None:
    """Close a shift, hand over to the next, and read past closes."""


@command(close_command, "--shift current", opens=open_to_read)
@_which
def preview(ledger: Ledger, which: str | None, as_json: bool) -> None:
    """Show what would be signed, and store nothing."""
    warn_if_empty(ledger, as_json)
    show_report(ledger, drawn_close(ledger_info(ledger), _drawn_up(ledger, which)), as_json)


@command(close_command, '--by "Supervisor 1" --incoming "Supervisor 2" --counted 192')
@_which
@click.option(
    "--incoming", required=True, metavar="NAME", help="Who takes over. PIN: asked for, or $RUNTWICE_SECOND_PIN."
)
@click.option("--early", is_flag=True, help="Close it although it has more than half an hour to run.")
@click.option(
    "--counted",
    multiple=True,
    metavar="AMOUNT",
    help="The held chips, as counted. Where several currencies are held, give each with its sign, as $120.",
)
@note_option
def shift(
    ledger: Ledger,
    by: Signer,
    which: str | None,
    incoming: str,
    early: bool,
    counted: Sequence[str],
    note: str,
    as_json: bool,
) -> None:
    """Close the shift. Both supervisors sign, and it cannot be undone."""
    room, seen = ledger_info(ledger), _drawn_up(ledger, which)
    if is_early(seen, datetime.now(UTC)) and not early:  # or running it twice would close the next shift too
        ends = on_the_clock(room.settings, seen.ends)
        raise RunTwiceError("too-early", f"{words.shift_name(seen)} runs until {ends}. To close it now, add --early.")
    count = _by_currency(seen, counted)
    done = close_shift(ledger, by, signed(ledger, incoming, "RUNTWICE_SECOND_PIN"), seen, note, count)
    show_report(ledger, drawn_close(room, done), as_json)


def _by_currency(close: Close, typed: Sequence[str]) -> dict[str, Cents]:
    """Reads each count. One with no sign is in the only currency that is held."""
    every = [each.currency for each in close.held] or [""]
    held = [each.currency for each in close.held if cents(each.handed_over)] or every
    counted: dict[str, Cents] = {}
    for amount in typed:
        its_own = sorted((each for each in every if each and each in amount), key=len)[-1:] or held
        if len(its_own) > 1 or its_own[0] in counted:
            message = f"Give one count for each currency, with its sign: {', '.join(filter(None, held))}."
            raise RunTwiceError("bad-value", message if len(held) > 1 else "Give one count.", "counted")
        with one_currency(its_own[0]):
            counted[its_own[0]] = Answers(counted=amount).read("counted", read_amount)
    return counted


@command(close_command, "--limit 5", opens=open_to_read)
@click.option("--limit", type=click.IntRange(1, 1_000_000), default=50, show_default=True)
def list_(ledger: Ledger, limit: int, as_json: bool) -> None:
    """List past closes, the latest first."""
    warn_if_empty(ledger, as_json)
    room, closes = ledger_info(ledger), past_closes(ledger, limit)
    if as_json:
        for each in closes:
            print_json(drawn_close(room, each).found.document() | {"sample": room.sample})
    else:
        rows = ([c.close.number, words.shift_name(c.close), words.signed_in_words(room.settings, c)] for c in closes)
        print_table([">Close", "Shift", "Signed"], rows)


@command(close_command, "--pdf close.pdf", opens=open_to_read)
@click.argument("number", type=int, required=False)
@also_pdf_option
def show(ledger: Ledger, number: int | None, pdf: Path | None, as_json: bool) -> None:
    """Show the close with this NUMBER, or the latest."""
    warn_if_empty(ledger, as_json)
    show_report(ledger, drawn_close(ledger_info(ledger), find_close(ledger, number)), as_json, pdf=pdf)


def _drawn_up(ledger: Ledger, which: str | None) -> Close:
    now = datetime.now(UTC)
    for each in shifts_to_close(ledger):
        if which in (None, "ended" if each.ends <= now else "current"):
            return draw_up_close(ledger, each)
    raise RunTwiceError("already-closed", "That shift is already closed. To see it, run: runtwice close show")


class ToClose(NamedTuple):
    """The shifts that can be closed now, by their ends, and the close of the chosen one."""

    shifts: dict[str, str]
    close: Close | None


def read_to_close(session: Session, chosen: str) -> ToClose:
    shifts = {each.ends.isoformat(): each for each in shifts_to_close(session.ledger)}
    shift = shifts.get(chosen) or next(iter(shifts.values()), None)
    offered = {key: _offered(each) for key, each in shifts.items()}
    return ToClose(offered, shift and draw_up_close(session.ledger, shift))


def _offered(shift: WorkedShift) -> str:
    return dotted(words.shift_name(shift), _("ended") if shift.ends <= datetime.now(UTC) else _("under way"))


def past_rows(session: Session) -> list[Row]:
    return [
        Row(each, words.close_title(each.close), words.signed_in_words(session.settings, each))
        for each in past_closes(session.ledger, _MOST_PAST)
    ]


def close_form(session: Session, close: Close) -> Form:
    to_count = {f"counted {each.currency}".strip(): each for each in close.held}

    def count(answers: Answers) -> dict[str, Cents]:
        amounts = {each.currency: answers.amount(key) for key, each in to_count.items()}
        return {currency: amount for currency, amount in amounts.items() if amount is not None}

    def remark(answers: Answers) -> Remark:
        if differences := words.differences_in_words(as_counted(close, count(answers))):
            return Remark(f"{differences} {_('Count again, or say in the note what you know.')}", Tone.BAD)
        return Remark(_("✓ The count agrees with the books."), Tone.GOOD) if count(answers) else Remark()

    def sign(answers: Answers) -> SignedClose:
        for key, each in to_count.items():
            if cents(each.handed_over) and answers.amount(key) is None:
                raise RunTwiceError("bad-value", _("Count the held chips together, and enter what you find."), key)
        outgoing, incoming = _signed_in_again(session, answers["own_pin"]), second_person(session, answers)
        return close_shift(session.ledger, outgoing, incoming, close, answers["note"], count(answers))

    warnings = list(words.close_warnings(session.settings, close, datetime.now(UTC)))
    return Form(
        _("Close {shift}").format(shift=words.shift_name(close)),
        [
            *(_count_field(key, each, len(to_count)) for key, each in to_count.items()),
            Field("note", _("Note"), hint=_("A difference needs one"), span=1 if len(to_count) % 2 else 2),
            Field("own_pin", _("{name}'s PIN").format(name=session.signer.name), Ask.PIN, span=2),
            *second_person_fields(session, _("Incoming supervisor"), Role.SUPERVISOR),
        ],
        _("Close the shift"),
        sign,
        "\n".join([words.to_hand_over(close), *warnings, _("A close cannot be undone.")]),
        remark,
        columns=2,
        grave=True,
        intro_tone=Tone.WARN if warnings else Tone.PLAIN,
    )


def _count_field(key: str, held: Balance, currencies: int) -> Field:
    caption = dotted(_("Held chips, as counted"), held.currency if currencies > 1 else "")
    return amount_field(key, caption, hint="" if cents(held.handed_over) else _("None should be held"))


def _signed_in_again(session: Session, pin: str) -> Signer:
    """The view may have been left open, so being signed in is not a signature."""
    try:
        return sign_in(session.ledger, session.signer.name, pin)
    except RunTwiceError as error:
        raise RunTwiceError(error.code, error.problems[0].message, "own_pin") from None
