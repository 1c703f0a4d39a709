"""Exporting one hand, a search or the whole ledger."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import BinaryIO

from runtwice.books.listing import Search
from runtwice.books.record import HandRecord
from runtwice.books.settings import LedgerInfo
from runtwice.core.language import _, ngettext
from runtwice.core.problems import Problem
from runtwice.exports.accounting_csv import write_csv
from runtwice.exports.anonymous import Pseudonyms
from runtwice.exports.json_lines import Scope, write_json
from runtwice.exports.ohh import write_ohh
from runtwice.exports.phh import write_phh
from runtwice.ledger.store import chain
from runtwice.ledger.store import search as finding
from runtwice.ledger.store.database import Ledger
from runtwice.ledger.store.heads import count_entries
from runtwice.progress import Progress, StepCounter, unwatched
from runtwice.saving import saving
from runtwice.services.hands import hand_called
from runtwice.services.settings import ledger_info


class Format(StrEnum):
    """A kind of export."""

    JSON = "json"
    CSV = "csv"
    PDF = "pdf"
    PHH = "phh"
    OHH = "ohh"

    @property
    def suffix(self) -> str:
        return {Format.JSON: ".jsonl", Format.PHH: ".phhs"}.get(self, f".{self}")

    @property
    def label(self) -> str:
        return {
            Format.JSON: _("JSON, for programs or another ledger"),
            Format.CSV: _("CSV, for accounting"),
            Format.PDF: _("PDF, a page a hand"),
            Format.PHH: _("PHH, for replay tools"),
            Format.OHH: _("Open Hand History, for trackers"),
        }[self]


@dataclass(frozen=True, slots=True)
class Exported:
    """What an export wrote, and what it left out."""

    path: Path
    hands: int
    left_out: tuple[Problem, ...]  # `where` is the hand's number

    @property
    def summary(self) -> str:
        wrote = ngettext("Wrote {hands} hand to {path}.", "Wrote {hands:,} hands to {path}.", self.hands)
        left_out = " " + _("Left out: {count:,}.").format(count=len(self.left_out)) if self.left_out else ""
        return wrote.format(hands=self.hands, path=self.path) + left_out


def export(
    ledger: Ledger,
    format: Format,
    out: Path,
    *,
    hand: str | None = None,
    search: Search | None = None,
    anonymise: bool = False,
    progress: Progress = unwatched,
) -> Exported:
    """Oldest first, from one view of the ledger and in flat memory. `hand` is an id or a number."""
    room, search = ledger_info(ledger), search or Search()
    with ledger.reading() as tx, saving(out) as file:
        if hand is not None:
            search = replace(search, number=hand_called(tx, hand).id)
        scope = Scope.ANONYMISED if anonymise else Scope.LEDGER if search == Search() else Scope.PARTIAL
        with_chain = format is Format.JSON and scope is Scope.LEDGER
        hands = finding.count(tx, search)
        steps = StepCounter(hands + (count_entries(tx) if with_chain else 0), progress)
        records = steps.through(finding.every_record(tx, search))
        if anonymise:
            records, room = map(Pseudonyms().record, records), replace(room, settings=replace(room.settings, room=""))
        left_out = []
        if format is Format.JSON:
            whole = (steps.through(chain.bodies(tx)), chain.table_stations(tx)) if with_chain else ((), ())
            write_json(file, records, room, scope, *whole)
        else:
            left_out = _WRITERS[format](file, records, room)
    return Exported(out, hands - len(left_out), tuple(left_out))


def _write_pdf(out: BinaryIO, records: Iterable[HandRecord], room: LedgerInfo) -> list[Problem]:
    from runtwice.pdf.hand_sheet import write_hands  # reportlab is slow to load

    write_hands(out, records, room)
    return []


_WRITERS = {Format.CSV: write_csv, Format.PDF: _write_pdf, Format.PHH: write_phh, Format.OHH: write_ohh}
