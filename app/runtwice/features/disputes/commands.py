"""`dispute`, and the commands under it."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import click

from runtwice.books.disputes import Complaint, Patron
from runtwice.books.payloads import DisputeStage
from runtwice.books.record import HandRecord
from runtwice.books.settings import Settings
from runtwice.books.staff import Signer
from runtwice.core.money import Cents
from runtwice.core.problems import RunTwiceError
from runtwice.features.disputes.actions import (
    Ruling,
    advance_dispute,
    decide,
    file_dispute,
    open_dispute,
    open_without_a_hand,
    release_held,
)
from runtwice.features.disputes.erasing import also_done, erase_patron, still_to_erase, what_stays
from runtwice.features.disputes.report import list_disputes
from runtwice.features.disputes.words import held_and_whose
from runtwice.features.hands.record_json import write_record
from runtwice.features.hands.terminal import last_change, read_time
from runtwice.features.ledger_commands import (
    Output,
    changed,
    command,
    note_option,
    only_given,
    pdf_option,
    seat_amounts_option,
    wrote,
)
from runtwice.features.options import Audience, about
from runtwice.features.staff.settings import room_settings
from runtwice.formats.input.amounts import read_amount
from runtwice.formats.input.fields import Reader, text
from runtwice.formats.input.hand_file import seat_number
from runtwice.ledger.opening import open_to_read
from runtwice.ledger.store.database import Ledger
from runtwice.output.text import one_line
from runtwice.saving import saving

_which = click.option("--dispute", "dispute_id", metavar="N", help="Which of the hand's disputes, if it has several.")
_cite = click.option("--cite", default="", help="The rule that it rests on.")
_release = click.option(
    "--release/--keep-held",
    default=False,
    help="Hand the held chips to those whose they are as the hand stands, or keep them held. Default: keep them.",
)
_AMOUNT_AND_SEAT: dict[str, Reader[Any]] = {"amount": read_amount, "seat": seat_number}
_COMPLAINT = dict.fromkeys(("summary", "staff", "witnesses", "attempts"), text) | _AMOUNT_AND_SEAT
_SUPERVISOR, _MANAGER = '--by "Supervisor 1"', '--by "Manager 1"'


@about(Audience.SUPERVISORS, "list --to-do")
@click.group()
def dispute_command() -> None:
    """Open a dispute over a hand, and take it to the final word."""


@command(dispute_command, f'K7FQ-12 --summary "Never agreed" --patron "Player C" {_SUPERVISOR}', reads=_COMPLAINT)
@click.argument("hand", required=False)
@click.option("--no-hand", is_flag=True, help="In place of HAND: the complaint is about nothing that was recorded.")
@click.option("--table", default="", help="With --no-hand, where it happened.")
@click.option("--summary", required=True, help="What the patron says happened.")
@click.option("--amount", help="The amount in dispute.")
@click.option("--seat", help="The patron's seat.")
@click.option("--occurred-at", metavar="TIME", help="By the room's clocks. Default: when the hand was played.")
@click.option("--patron", default="", help="The patron's name. Kept outside the chain.")
@click.option("--contact", default="", help="How to reach the patron. Kept outside the chain.")
@click.option("--staff", help="The staff involved.")
@click.option("--witnesses")
@click.option("--attempts", help="What was tried to resolve it.")
def open_(
    ledger: Ledger, by: Signer, hand: str | None, no_hand: bool, table: str, occurred_at: str | None, **said: Any
) -> HandRecord:
    """Write down a patron's complaint about HAND."""
    if no_hand == bool(hand) or (hand and table):
        raise RunTwiceError("bad-value", "Give the hand's number, or else --no-hand and any --table.", "hand")
    if occurred_at is not None:
        said["occurred_at"] = read_time(room_settings(ledger), occurred_at, "occurred_at")[0]
    patron = Patron(said.pop("patron"), said.pop("contact"))
    if hand:
        return open_dispute(ledger, by, hand, Complaint(**only_given(said)), patron)
    return open_without_a_hand(ledger, by, Complaint(**only_given(said)), patron, table)


@command(dispute_command, f"K7FQ-12 --pot 1 {_SUPERVISOR}", reads=_AMOUNT_AND_SEAT)
@click.option("--amount", help="Default: all of it.")
@click.option("--pot", type=click.IntRange(1), metavar="N", help="From this pot. 1 is the main pot.")
@click.option("--seat", help="From what this seat won.")
@note_option
@_which
def hold(ledger: Ledger, by: Signer, record: HandRecord, amount: Cents | None, **step: Any) -> Output:
    """Hold chips while deciding. With --pot or --seat it adds to the hold, and --amount alone is the whole hold."""
    return _step(record, advance_dispute(ledger, by, record.id, DisputeStage.HELD, held=amount, **step))


@command(dispute_command, f'K7FQ-12 --note "Both boards stand" {_SUPERVISOR}')
@_cite
@_release
@note_option
@_which
def rule(ledger: Ledger, by: Signer, record: HandRecord, **step: Any) -> Output:
    """Rule, with --note. To move money, use `correct` as well."""
    return _step(record, advance_dispute(ledger, by, record.id, DisputeStage.RULED, **step))


@command(dispute_command, f'K7FQ-12 --note "Asks for the manager" {_SUPERVISOR}')
@note_option
@_which
def appeal(ledger: Ledger, by: Signer, record: HandRecord, **step: Any) -> Output:
    """Enter an appeal against the ruling, with --note."""
    return _step(record, advance_dispute(ledger, by, record.id, DisputeStage.APPEALED, **step))


@command(dispute_command, f'K7FQ-12 --note "The ruling stands" {_MANAGER}')
@_cite
@_release
@note_option
@_which
def close(ledger: Ledger, by: Signer, record: HandRecord, **step: Any) -> Output:
    """Make the ruling final. The patron can still appeal it once, and a manager then has the last word."""
    return _step(record, advance_dispute(ledger, by, record.id, DisputeStage.FINAL, **step))


@command(dispute_command, f"K7FQ-12 --release {_SUPERVISOR}")
@_release
@note_option
@_which
def withdraw(
    ledger: Ledger, by: Signer, record: HandRecord, note: str, release: bool, dispute_id: str | None
) -> Output:
    """Record that the patron has withdrawn the complaint, or the appeal."""
    ruling = Ruling(note, hands_over=release and not record.has_no_pot, withdrawn=True)
    return _step(record, decide(ledger, by, record, ruling, dispute_id=dispute_id))


def _step(before: HandRecord, after: HandRecord, receipt: Path | None = None) -> Output:
    """Says what the step did, what is still held, and how to get the receipt for any chips that it released."""
    lines = [held_and_whose(after, dispute) for dispute in after.disputes if dispute.held]
    if receipt:
        lines.append(f"Wrote the receipt to {receipt}.")
    elif after.custody.release_since(before.entries):
        lines.append(f"To print the receipt: runtwice dispute receipt {after.number} --out FILE")
    return changed(after, *lines)


@command(dispute_command, f"K7FQ-12 --to 1=60 {_SUPERVISOR}")
@seat_amounts_option("--to", help="Who gets how much. Default: all of it, to those whose it is as the hand stands.")
@click.option("--receipt", "out", type=click.Path(path_type=Path), help="Write the receipt to this PDF file.")
@note_option
@_which
def release(
    ledger: Ledger, by: Signer, record: HandRecord, to: dict[int, Cents], out: Path | None, **step: Any
) -> Output:
    """Hand held chips over, wholly or in part."""
    if out is None:
        return _step(record, release_held(ledger, by, record.id, to or None, **step))
    from runtwice.features.exports.printing import write_receipt  # reportlab is slow to load

    with saving(out) as file:  # first, so that nothing is released if the file cannot be made
        after = release_held(ledger, by, record.id, to or None, **step)
        write_receipt(ledger, record.id, after.custody.releases[-1].entry.id, file)
    return _step(record, after, out)


@command(dispute_command, f"K7FQ-12 --out letter.pdf {_SUPERVISOR}", by_help="Who asks, once there is a manager.")
@pdf_option
@_which
def letter(ledger: Ledger, by: Signer | None, hand: str, dispute_id: str | None, out: Path) -> Output:
    """Print the letter to the patron: the decision, or until there is one, that the room has the complaint."""
    from runtwice.features.exports.printing import print_letter

    print_letter(ledger, hand, dispute_id, out, by)
    return wrote("letter", out)


@command(dispute_command, "K7FQ-12 --out receipt.pdf", opens=open_to_read)
@click.option("--release", "which", metavar="N", help="Which of the hand's releases, from 1. Default: the last.")
@pdf_option
def receipt(ledger: Ledger, hand: str, which: str | None, out: Path) -> Output:
    """Print the receipt for held chips that were released."""
    from runtwice.features.exports.printing import print_receipt

    print_receipt(ledger, hand, which, out)
    return wrote("receipt", out)


@command(dispute_command, f"K7FQ-12 --reported now --video saved {_SUPERVISOR}")
@click.option("--reported", metavar="TIME", help="When it was reported, by the room's clocks; or `now`, or `no`.")
@click.option("--case", "case_number", metavar="NUMBER", help="The case number that it was given.")
@click.option("--camera", help="The camera reference.")
@click.option("--video", type=click.Choice(["saved", "unsaved", "none"]), help="`none`: it is gone, or is not needed.")
@click.option("--acknowledged/--not-acknowledged", default=None, help="The patron was told that the room has it.")
@_which
def file_(ledger: Ledger, by: Signer, hand: str, reported: str | None, video: str | None, **typed: Any) -> HandRecord:
    """Put an acknowledgement, a report or the video in the register. What is not given stays as it was."""
    changes = only_given(typed)
    if reported is not None:
        changes["reported_at"] = _reported_at(room_settings(ledger), reported)
    if video:
        changes |= {"video_saved": video == "saved", "no_video": video == "none"}
    return file_dispute(ledger, by, hand, **changes)


def _reported_at(settings: Settings, typed: str) -> datetime | None:
    if typed in ("now", "no"):
        return datetime.now(UTC).replace(microsecond=0) if typed == "now" else None
    start, end = read_time(settings, typed, "reported")
    if start != end:
        raise RunTwiceError("bad-value", "Give the time of day too, as 2026-06-01T21:30.", "reported")
    return start


@command(dispute_command, f"K7FQ-12 {_MANAGER}")
@_which
@click.option("--seat", type=click.IntRange(1), help="The patron's seat, if the complaint gives none.")
@click.option("--this-hand-only", is_flag=True, help="Leave the same name on other hands.")
def erase(
    ledger: Ledger, by: Signer, record: HandRecord, dispute_id: str | None, seat: int | None, this_hand_only: bool
) -> Output:
    """Erase a patron: their details, their name on every hand, and all that was typed about the case.

    JSON: the hand, with `gone`, `also_erased_on` and `kept_on`.
    """
    erased = erase_patron(ledger, by, record.id, dispute_id, seat=seat, everywhere=not this_hand_only)
    for words in [*still_to_erase(erased), what_stays(ledger.is_room)]:
        click.echo(one_line(words), err=True)
    done = {"gone": erased.is_gone, "also_erased_on": erased.elsewhere, "kept_on": erased.left}
    return Output(write_record(erased.record) | done, *last_change(erased.record), *also_done(erased))


dispute_command.add_command(list_disputes)
