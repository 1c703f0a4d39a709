"""`dispute`, and the commands under it."""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import click

from runtwice.books.disputes import Complaint, Patron
from runtwice.books.payloads import DisputeStage
from runtwice.books.record import HandRecord
from runtwice.books.settings import Settings
from runtwice.core.money import Cents
from runtwice.core.problems import RunTwiceError
from runtwice.features.disputes.actions import (
    advance_dispute,
    dispute_of,
    erase_patron,
    file_dispute,
    open_dispute,
    patron_details,
    release_held,
)
from runtwice.features.disputes.report import list_disputes
from runtwice.features.disputes.words import beyond_an_erasure, erasure_leaves, held_and_whose, not_yet_gone
from runtwice.features.hands.lookup import find_hand
from runtwice.features.hands.record_json import write_record
from runtwice.features.hands.terminal import read_time, report_change
from runtwice.features.ledger_commands import SeatAmountsCommand, by_option, note_option, seat_amounts_option, signed
from runtwice.features.options import db_option, json_option, with_ledger, with_ledger_to_read
from runtwice.features.staff.settings import room_settings
from runtwice.formats.input import fields
from runtwice.formats.input.amounts import read_amount
from runtwice.formats.input.fields import table, text
from runtwice.formats.input.hand_file import seat_number
from runtwice.ledger.opening import open_ledger
from runtwice.ledger.store.database import Ledger
from runtwice.output.terminal import print_json, report, say
from runtwice.output.text import one_line
from runtwice.saving import saving

_hand = click.argument("hand")
_which = click.option("--dispute", "dispute_id", metavar="N", help="Which of the hand's disputes, if it has several.")
_cite = click.option("--cite", default="", help="The rule that it rests on.")
_release = click.option(
    "--release/--keep-held",
    default=False,
    help="Hand the held chips to those whose they are as the hand stands, or keep them held. Default: keep them.",
)
_read_hold = table({"amount": read_amount, "seat": seat_number})
_complaint = fields.record(
    Complaint,
    dict.fromkeys(("summary", "staff", "witnesses", "attempts"), text) | {"amount": read_amount, "seat": seat_number},
)


@click.group()
def dispute_command() -> None:
    """Open a dispute over a hand, and take it to the final word."""


@dispute_command.command("open")
@_hand
@click.option("--summary", required=True, help="What the patron says happened.")
@click.option("--amount", help="The amount in dispute.")
@click.option("--seat", help="The patron's seat.")
@click.option("--occurred-at", metavar="TIME", help="By the room's clocks. Default: when the hand was played.")
@click.option("--patron", default="", help="The patron's name. Kept outside the chain.")
@click.option("--contact", default="", help="How to reach the patron. Kept outside the chain.")
@click.option("--staff", help="The staff involved.")
@click.option("--witnesses")
@click.option("--attempts", help="What was tried to resolve it.")
@by_option
@db_option
@json_option
def open_(
    hand: str, occurred_at: str | None, patron: str, contact: str, by: str, db: str, as_json: bool, **form: Any
) -> None:
    """Write down a patron's complaint."""
    complaint = _complaint(form)
    with open_ledger(db) as ledger:
        if occurred_at is not None:
            complaint = replace(complaint, occurred_at=read_time(room_settings(ledger), occurred_at, "occurred_at")[0])
        report_change(open_dispute(ledger, signed(ledger, by), hand, complaint, Patron(patron, contact)), as_json)


def _step(name: str, stage: DisputeStage, summary: str, *options: Any) -> None:
    def advance(hand: str, by: str, db: str, as_json: bool, **step: Any) -> None:
        given = _read_hold({key: step.pop(key, None) for key in ("amount", "seat")})
        step |= {"held": given.get("amount"), "seat": given.get("seat")}
        with open_ledger(db) as ledger:
            before = find_hand(ledger, hand)
            _report(before, advance_dispute(ledger, signed(ledger, by), hand, stage, **step), as_json)

    for option in reversed([_hand, *options, note_option, _which, by_option, db_option, json_option]):
        option(advance)
    dispute_command.command(name, help=summary)(advance)


_step(
    "hold",
    DisputeStage.HELD,
    "Hold chips while deciding. With --pot or --seat it adds to the hold, and --amount alone is the whole hold.",
    click.option("--amount", help="Default: all of it."),
    click.option("--pot", type=click.IntRange(1), metavar="N", help="From this pot. 1 is the main pot."),
    click.option("--seat", help="From what this seat won."),
)
_step("rule", DisputeStage.RULED, "Rule, with --note. To move money, use `correct` as well.", _cite, _release)
_step("appeal", DisputeStage.APPEALED, "Enter an appeal against the ruling, with --note.")
_step(
    "close",
    DisputeStage.FINAL,
    "Make the ruling final. The patron can still appeal it once, and a manager then has the last word.",
    _cite,
    _release,
)


def _report(before: HandRecord, after: HandRecord, as_json: bool) -> None:
    report_change(after, as_json)
    if as_json:
        return
    for dispute in after.disputes:
        if dispute.held:
            say(held_and_whose(after, dispute))
    if after.custody.release_since(before.entries):
        say(f"To print the receipt: runtwice dispute receipt {after.number} --out FILE")


@dispute_command.command(cls=SeatAmountsCommand)
@_hand
@seat_amounts_option("--to", help="Who gets how much. Default: all of it, to those whose it is as the hand stands.")
@click.option("--receipt", "out", type=click.Path(path_type=Path), help="Write the receipt to this PDF file.")
@note_option
@_which
@by_option
@with_ledger
def release(
    ledger: Ledger,
    hand: str,
    to: dict[int, Cents],
    out: Path | None,
    note: str,
    dispute_id: str | None,
    by: str,
    as_json: bool,
) -> None:
    """Hand held chips over, wholly or in part."""
    before, signer = find_hand(ledger, hand), signed(ledger, by)
    if out is None:
        _report(before, release_held(ledger, signer, hand, to or None, note, dispute_id), as_json)
        return
    from runtwice.features.exports.printing import write_receipt  # reportlab is slow to load

    with saving(out) as file:  # first, so that nothing is released if the file cannot be made
        record = release_held(ledger, signer, hand, to or None, note, dispute_id)
        write_receipt(ledger, hand, record.custody.releases[-1].entry.id, file)
    _report(record, record, as_json)
    if not as_json:
        say(f"Wrote the receipt to {out}.")


@dispute_command.command()
@_hand
@click.option("--release", "which", metavar="N", help="Which of the hand's releases, from 1. Default: the last.")
@click.option("--out", required=True, type=click.Path(path_type=Path), help="The PDF file to write.")
@with_ledger_to_read
def receipt(ledger: Ledger, hand: str, which: str | None, out: Path, as_json: bool) -> None:
    """Print the receipt for held chips that were released."""
    from runtwice.features.exports.printing import print_receipt

    print_receipt(ledger, hand, which, out)
    report(as_json, {"path": str(out)}, f"Wrote the receipt to {out}.")


@dispute_command.command("file")
@_hand
@click.option("--reported", metavar="TIME", help="When it was reported, by the room's clocks; or `now`, or `no`.")
@click.option("--case", "case_number", metavar="NUMBER", help="The case number that it was given.")
@click.option("--camera", help="The camera reference.")
@click.option("--video", type=click.Choice(["saved", "unsaved", "none"]), help="`none`: it is gone, or is not needed.")
@_which
@by_option
@with_ledger
def file_(
    ledger: Ledger,
    hand: str,
    reported: str | None,
    video: str | None,
    dispute_id: str | None,
    by: str,
    as_json: bool,
    **texts: Any,
) -> None:
    """Put a report or the video in the register. What is not given stays as it was."""
    changes: dict[str, Any] = {key: words for key, words in texts.items() if words is not None}
    if reported is not None:
        changes["reported_at"] = _reported_at(room_settings(ledger), reported)
    if video:
        changes |= {"video_saved": video == "saved", "no_video": video == "none"}
    report_change(file_dispute(ledger, signed(ledger, by), hand, dispute_id, **changes), as_json)


def _reported_at(settings: Settings, typed: str) -> datetime | None:
    if typed in ("now", "no"):
        return datetime.now(UTC).replace(microsecond=0) if typed == "now" else None
    start, end = read_time(settings, typed, "reported")
    if start != end:
        raise RunTwiceError("bad-value", "Give the time of day too, as 2026-06-01T21:30.", "reported")
    return start


@dispute_command.command()
@_hand
@_which
@by_option
@with_ledger
def erase(ledger: Ledger, hand: str, dispute_id: str | None, by: str, as_json: bool) -> None:
    """Erase the patron's personal details. For a manager. A name on a seat stays in the ledger, and sheets mask it."""
    signer, before = signed(ledger, by), find_hand(ledger, hand)
    dispute = dispute_of(before, dispute_id)
    left = list(erasure_leaves(before, dispute, patron_details(ledger, signer, dispute.id)))
    record, is_gone = erase_patron(ledger, signer, hand, dispute.id)
    if as_json:
        print_json(write_record(record) | {"gone": is_gone})
    else:
        report_change(record, as_json)
    for words in [*left, beyond_an_erasure(ledger.is_room), *([] if is_gone else [not_yet_gone()])]:
        click.echo(one_line(words), err=True)


dispute_command.add_command(list_disputes)
