"""The dispute register. It has no patron's details."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from runtwice.books.disputes import Dispute
from runtwice.books.listing import DISPUTE_TO_DO, DISPUTED, Search
from runtwice.books.record import HandRecord
from runtwice.books.settings import Settings
from runtwice.core.language import N_, _
from runtwice.features.disputes.words import case_name, standing, still_to_do, video_state, video_to_save
from runtwice.features.hands.record_json import write_dispute
from runtwice.features.reporting import Filter, Report
from runtwice.formats.input.fields import Document
from runtwice.ledger.store import chain, search
from runtwice.ledger.store.database import Ledger
from runtwice.output.form import Remark
from runtwice.output.report import CURRENCY, Aside, Column, HandLink, Marks, Money, Place, Table, Time, YesNo
from runtwice.output.text import Tone

_HANDS_AT_ONCE = 50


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
        dispute, held = self.dispute, self.dispute.held
        stage = _("{amount} held").format(amount=self.record.hand.money(held)) if held else standing(dispute)
        return [
            *still_to_do(dispute, self.settings),
            Remark(stage, Tone.WARN if dispute.is_open or held else Tone.PLAIN),
        ]

    def json(self) -> Document:
        record, number, dispute, settings = self
        return {
            "hand": record.id,
            "number": record.number,
            "dispute": number,
            "table": record.hand.table,
            **write_dispute(record, dispute),
            "currency": self.currency,
            "unreported": dispute.unreported,
            "due": {duty.name.lower(): due and due.isoformat() for duty, due in dispute.duties(settings).items()},
            "video_due": dispute.video_due(settings.video_days).isoformat(),
            "video_overdue": dispute.video_overdue(settings.video_days, datetime.now(UTC)),
            "to_do": dispute.needs_something,
        }


def read_register(ledger: Ledger, settings: Settings, *, to_do: bool = False) -> Iterator[Registered]:
    """Every dispute, or those with something `to_do`, the latest hand first. It reads hands as they are needed."""
    wanted, after = Search(statuses=(DISPUTE_TO_DO if to_do else DISPUTED,)), None
    while True:
        with ledger.reading() as tx:
            hands = search.page(tx, wanted, _HANDS_AT_ONCE, after)
            records = {record.id: record for record in chain.hand_records(tx, [hand.id for hand in hands])}
        for record in (records[hand.id] for hand in hands):
            for number, dispute in reversed(list(enumerate(record.disputes, 1))):
                if dispute.needs_something or not to_do:
                    yield Registered(record, number, dispute, settings)
        if len(hands) < _HANDS_AT_ONCE:
            return
        after = hands[-1]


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
    more_json=Registered.json,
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
    read=lambda asked: read_register(asked.ledger, asked.settings, to_do=asked.filtered),
    tables=[DISPUTES],
)
list_disputes = REGISTER_REPORT.command("list")
