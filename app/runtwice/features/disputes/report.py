"""The dispute register. It has no patron's details."""

from collections.abc import Iterable
from typing import NamedTuple

from runtwice.books.disputes import Dispute
from runtwice.books.record import HandRecord
from runtwice.books.settings import Settings
from runtwice.core.language import N_, _
from runtwice.features.disputes.actions import each_line
from runtwice.features.disputes.words import case_name, standing, still_to_do, video_state, video_to_save
from runtwice.features.hands.record_json import write_register_line
from runtwice.features.reporting import Filter, Report
from runtwice.output.form import Remark
from runtwice.output.report import CURRENCY, Aside, Column, HandLink, Marks, Money, Place, Table, Time, YesNo
from runtwice.output.text import Tone


class Registered(NamedTuple):
    """One dispute of the register, with the settings that say when its video must be saved."""

    record: HandRecord
    number: int  # on its hand, from 1
    dispute: Dispute
    settings: Settings

    @property
    def currency(self) -> str:
        return self.record.hand.currency

    def named(self) -> str:
        return case_name(self.record, self.dispute)

    def claimed(self) -> str:
        return self.record.hand.money(amount) if (amount := self.dispute.complaint.amount) else ""

    def needs(self) -> list[Remark]:
        """What is still to be done, and then how the dispute stands."""
        dispute = self.dispute
        stage = (
            _("{amount} held").format(amount=self.record.hand.money(dispute.held))
            if dispute.held
            else standing(dispute)
        )
        to_do = (Remark(*each) for each in still_to_do(dispute, self.settings))
        return [*to_do, Remark(stage, Tone.WARN if dispute.is_open or dispute.held else Tone.PLAIN)]


DISPUTES: Table[Iterable[Registered]] = Table(
    "disputes",
    N_("Disputes"),
    iter,
    [
        HandLink("", N_("Hand"), "record.number", Place.TITLE, Registered.named),
        Aside("", N_("Table"), "record.hand.table", Place.TITLE),
        Time("", N_("Happened"), "dispute.happened", Place.TITLE),
        Column("", N_("Stage"), lambda row: standing(row.dispute), Place.SPREADSHEET),
        CURRENCY,
        Money("", N_("Amount"), "dispute.complaint.amount", Place.FIGURE, Registered.claimed),
        Money("", N_("Held"), "dispute.held", Place.SPREADSHEET),
        YesNo(
            "",
            N_("Over the threshold"),
            "dispute.over_threshold",
            said=lambda row: _("Yes") if row.dispute.over_threshold else "",
            listed=N_("Over the threshold"),
        ),
        Time("", N_("Reported"), "dispute.filing.reported_at", listed=N_("Reported {}")),
        Column("", N_("Case"), "dispute.filing.case_number"),
        Aside("", N_("Video"), lambda row: video_to_save(row.dispute, row.settings)),
        Column("", N_("Camera"), "dispute.filing.camera"),
        Column("", N_("Video"), lambda row: video_state(row.dispute, row.settings), Place.SPREADSHEET),
        Marks("", N_("Stands"), Registered.needs),
        Column("", N_("Summary"), "dispute.complaint.summary", Place.SPREADSHEET),
    ],
    if_empty=N_("No disputes found."),
    opens=lambda row, _room: row,
    more_json=lambda row: write_register_line(*row),
)

REGISTER_REPORT = Report[Iterable[Registered]](
    title=N_("Dispute register"),
    help="""The dispute register, newest first.

    In JSON, each line is a dispute of export.schema.json, with {hand, number, dispute, table, currency, unreported,
    due, video_due, video_overdue, to_do}. `due` has its deadlines.""",
    example="--to-do",
    audience=None,
    filter=Filter(
        "--to-do",
        "Only those that are open, hold chips, are unreported or have video to save.",
        N_("Every dispute"),
        N_("Only those that need something"),
    ),
    screenful=50,
    read=lambda asked: (Registered(*line, asked.settings) for line in each_line(asked.ledger, to_do=asked.filtered)),
    tables=[DISPUTES],
)
list_disputes = REGISTER_REPORT.command("list")
