"""The dispute register, as the rows of a list."""

from itertools import islice
from pathlib import Path
from typing import NamedTuple

import click

from runtwice.books.listing import Listing
from runtwice.books.settings import Settings
from runtwice.core.language import _
from runtwice.features.disputes.actions import RegisterLine, each_line, register_page
from runtwice.features.disputes.words import register_facts, standing, still_to_do
from runtwice.features.hands.record_json import write_register_line
from runtwice.features.ledger_commands import ledger_to_read, out_option, write_out
from runtwice.features.options import db_option, json_option
from runtwice.features.reports.files import of_disputes
from runtwice.features.session import Session
from runtwice.features.staff.settings import is_sample, room_settings
from runtwice.output.form import Remark
from runtwice.output.notes import Row
from runtwice.output.terminal import print_json, print_table, say, warn_if_sample
from runtwice.output.terms import dotted, on_the_clock
from runtwice.output.text import Tone

PAGE = 50
_SCREENFUL = 50


class RegisterRows(NamedTuple):
    """These rows are one page of the register."""

    rows: list[Row]
    last: Listing | None  # None at the end


def register_rows(session: Session, to_do: bool, after: Listing | None = None, most: int = PAGE) -> RegisterRows:
    page = register_page(session.ledger, to_do=to_do, after=after, hands=most)
    return RegisterRows([_row(session, line) for line in page.lines], page.last)


def _row(session: Session, line: RegisterLine) -> Row:
    record, number, dispute = line
    filed, settings, money = dispute.filing, session.settings, record.hand.money
    reported = _("Reported {when}").format(when=session.when(filed.reported_at)) if filed.reported_at else ""
    video = _("Video saved") if filed.video_saved else _("No video")
    if dispute.video_unsaved:
        video = _("Save video by {when}").format(when=session.when(dispute.video_due(settings.video_days)))
    stage = _("{amount} held").format(amount=money(dispute.held)) if dispute.held else standing(dispute)
    hand = record.number if len(record.disputes) == 1 else f"{record.number} ({number})"
    return Row(
        (record.id, dispute.id),
        dotted(hand, record.hand.table, session.when(dispute.happened)),
        dotted(
            _("Over the threshold") if dispute.over_threshold else "",
            reported,
            filed.case_number,
            video,
            filed.camera,
        ),
        money(dispute.complaint.amount) if dispute.complaint.amount else "",
        (
            *(Remark(*each) for each in still_to_do(dispute, settings)),
            Remark(stage, Tone.WARN if dispute.is_open or dispute.held else Tone.PLAIN),
        ),
    )


@click.command("list")
@click.option(
    "--to-do", is_flag=True, help="Only those that are open, hold chips, are unreported or have video to save."
)
@click.option(
    "--limit", type=click.IntRange(0, 10**9), help=f"At most this many. Default: {_SCREENFUL}, or all with --json."
)
@out_option
@db_option
@json_option
def list_disputes(to_do: bool, limit: int | None, out: Path | None, db: str, as_json: bool) -> None:
    """The dispute register, newest first."""
    with ledger_to_read(db, as_json) as ledger:
        if out:
            write_out(ledger, of_disputes(ledger, to_do=to_do), out, as_json)
            return
        settings, lines = room_settings(ledger), each_line(ledger, to_do=to_do)
        if as_json:
            for record, number, dispute in islice(lines, limit):
                print_json(write_register_line(record, number, dispute, settings))
            return
        rows = [_register_row(line, settings) for line in islice(lines, _SCREENFUL if limit is None else limit)]
        more = next(lines, None)
        warn_if_sample(is_sample(ledger))
    if rows:
        print_table([">Hand", "Happened", ">Amount", "Stage", "Reported", "Case", "Camera", "Video by", "Video"], rows)
    if more or not rows:
        say("There are more: raise --limit." if more else "No disputes found.")


def _register_row(line: RegisterLine, settings: Settings) -> list[str]:
    record, number, dispute = line
    money, pressing = record.hand.money, (_("Not reported"), _("Overdue"))
    return [
        record.number if len(record.disputes) == 1 else f"{record.number} ({number})",
        on_the_clock(settings, dispute.happened),
        (money(dispute.complaint.amount) if dispute.complaint.amount else "") + " (over)" * dispute.over_threshold,
        standing(dispute) + (f" ({money(dispute.held)} held)" if dispute.held else ""),
        *(fact.upper() if fact in pressing else fact for fact in register_facts(dispute, settings).values()),
    ]
