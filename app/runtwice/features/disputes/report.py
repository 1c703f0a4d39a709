"""The dispute register, as the rows of a list."""

from typing import NamedTuple

from runtwice.books.listing import Listing
from runtwice.core.language import _
from runtwice.features.disputes.actions import RegisterLine, register_page
from runtwice.features.disputes.words import standing, still_to_do
from runtwice.features.session import Session
from runtwice.output.form import Remark
from runtwice.output.notes import Row
from runtwice.output.terms import dotted
from runtwice.output.text import Tone

PAGE = 50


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
