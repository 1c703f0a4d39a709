"""Exporting one hand, a search or the whole ledger, and importing a whole ledger's export."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import BinaryIO, NamedTuple

from runtwice.background import Progress, StepCounter, unwatched
from runtwice.books.journal import Period, Posted
from runtwice.books.listing import Search
from runtwice.books.payloads import SampleMark
from runtwice.books.record import HandRecord
from runtwice.books.settings import LedgerInfo
from runtwice.books.staff import Role, Signer, Signing
from runtwice.core.language import _, in_english, ngettext
from runtwice.core.problems import Problem, RunTwiceError
from runtwice.features.close.figures import occurrences
from runtwice.features.close.journal import exceptional, with_reasons
from runtwice.features.close.report import OCCURRENCES, POSTINGS, posting_lines
from runtwice.features.debts.book import debts_of
from runtwice.features.debts.report import DEBTS, Aged
from runtwice.features.disputes.report import DISPUTES, Registered
from runtwice.features.exports.accounting_csv import awards_grid, write_csv
from runtwice.features.exports.anonymous import Pseudonyms
from runtwice.features.exports.histories import write_ohh, write_phh
from runtwice.features.exports.json_lines import Scope, checked_chain, write_json
from runtwice.features.hands.lookup import hand_called
from runtwice.features.staff.access import require
from runtwice.features.staff.settings import ledger_info
from runtwice.ledger.store import calendars, chain, journal, stations
from runtwice.ledger.store import search as finding
from runtwice.ledger.store.database import Ledger, Transaction
from runtwice.ledger.store.heads import count_entries
from runtwice.ledger.store.receiving import Source, receive
from runtwice.output.form import Form, choice, tick
from runtwice.output.report import Grid
from runtwice.output.spreadsheets import workbook_in
from runtwice.output.terms import sample_warning
from runtwice.saving import saving

_MOST_NAMED = 6


class Format(StrEnum):
    """A kind of export."""

    JSON = "json"
    CSV = "csv"
    XLSX = "xlsx"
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
            Format.XLSX: _("Workbook, for Excel or LibreOffice"),
            Format.PDF: _("PDF, a page a hand"),
            Format.PHH: _("PHH, for replay tools"),
            Format.OHH: _("Open Hand History, for trackers"),
        }[self]


def format_of(path: Path) -> Format:
    endings = {ending: each for each in Format for ending in (each.suffix, f".{each}")}
    if (found := endings.get(path.suffix.lower())) is None:
        raise RunTwiceError(
            "bad-value", f"Give --format, or end the file's name in one of: {' '.join(endings)}", "format"
        )
    return found


@dataclass(frozen=True, slots=True)
class Exported:
    """What an export wrote, and what it left out."""

    path: Path
    hands: int
    left_out: tuple[Problem, ...]  # `where` is the hand's number
    signature: Path | None = None

    @property
    def summary(self) -> str:
        wrote = ngettext("Wrote {hands} hand to {path}.", "Wrote {hands:,} hands to {path}.", self.hands)
        left_out = " " + _("Left out: {count:,}.").format(count=len(self.left_out)) if self.left_out else ""
        signed = " " + _("Its signature is {path}.").format(path=self.signature) if self.signature else ""
        return wrote.format(hands=self.hands, path=self.path) + left_out + signed


def export(
    ledger: Ledger,
    format: Format,
    out: Path,
    *,
    hand: str | None = None,
    search: Search | None = None,
    anonymise: bool = False,
    sign: bool = False,
    progress: Progress = unwatched,
) -> Exported:
    """Writes hands to a file, oldest first, from one view of the ledger. `hand` is an id or a number."""
    room, search = ledger_info(ledger), search or Search()
    # The keys come before the ledger is read, since making a first key writes an entry.
    if sign:
        from runtwice.features.exports.certificates import sign_file, signing_key  # cryptography is slow to load

        key = signing_key(ledger)
    if format is Format.PDF:
        from runtwice.features.exports.printing import for_paper, stationery  # and so is reportlab
        from runtwice.features.hands.sheets import write_hands

        room, pdf_key = stationery(ledger)
    with ledger.reading() as tx, saving(out) as file:
        if hand is not None:
            search = replace(search, number=hand_called(tx, hand).id)
        is_whole = search == Search()
        scope = Scope.ANONYMISED if anonymise else Scope.LEDGER if is_whole else Scope.PARTIAL
        with_chain = format is Format.JSON and scope is Scope.LEDGER
        hands = finding.count(tx, search)
        steps = StepCounter(hands + (count_entries(tx) if with_chain else 0), progress)
        records = steps.through(finding.every_record(tx, search))
        if anonymise:
            records = map(Pseudonyms().record, records)
            room = replace(room, settings=replace(room.settings, room="", check_page=""), logo=b"")
        left_out: list[Problem] = []
        match format:
            case Format.JSON:
                whole = (steps.through(chain.bodies(tx)), chain.table_stations(tx)) if with_chain else ((), ())
                with in_english():  # an import holds each line against its entries
                    write_json(file, records, room, scope, *whole)
            case Format.PDF:
                write_hands(file, map(for_paper, records), room, pdf_key.nameless() if anonymise else pdf_key)
            case Format.CSV:
                write_csv(file, _noting_unpaid(records, left_out), room.settings)
            case Format.XLSX:
                _write_workbook(file, _noting_unpaid(records, left_out), room, tx, is_whole, with_names=not anonymise)
            case Format.PHH:
                left_out = write_phh(file, records, room)
            case Format.OHH:
                left_out = write_ohh(file, records, room)
    return Exported(out, hands - len(left_out), tuple(left_out), sign_file(out, key) if sign else None)


def _noting_unpaid(records: Iterable[HandRecord], left_out: list[Problem]) -> Iterator[HandRecord]:
    for record in records:
        if record.original is None:
            left_out.append(Problem("left-out", "It was not paid.", record.number))
        yield record


def _write_workbook(
    out: BinaryIO, records: Iterable[HandRecord], room: LedgerInfo, tx: Transaction, is_whole: bool, with_names: bool
) -> None:
    """Every sheet is of these hands, whenever its entries were made. The records come anonymised, if at all."""
    settings, hands = room.settings, set[str]()

    def of_these(posted: Iterable[Posted]) -> Iterable[Posted]:
        return posted if is_whole else (each for each in posted if each.entry.hand_id in hands)

    def add(*some: HandRecord) -> None:
        book.add(awards_grid(some, settings))
        book.add(POSTINGS.grid((), settings))  # so that its sheet comes second
        debts = (Aged(debt, settings) for each in some for debt in debts_of(each))
        book.add(DEBTS.grid(debts, settings))
        disputes = (Registered(each, *line, settings) for each in some for line in enumerate(each.disputes, 1))
        book.add(DISPUTES.grid(disputes, settings))

    with workbook_in(out) as book:
        add()  # begins the sheets, in case there is no hand
        for record in records:
            add(record)
            if not is_whole:
                hands.add(record.id)
        postings = posting_lines(with_reasons(tx, of_these(journal.within(tx, Period()))))
        book.add(POSTINGS.grid(postings, settings, with_names=with_names))
        found = occurrences(of_these(exceptional(tx, Period())), of_these(journal.entered_twice(tx, Period())))
        book.add(OCCURRENCES.grid(reversed(found), settings, with_names=with_names))
        if room.sample:
            book.add(Grid(_("Sample"), [sample_warning()], ()))


@dataclass(frozen=True, slots=True)
class Imported:
    """How many entries an import found, and how many of them were new."""

    entries: int
    added: int
    set_aside: int = 0  # of those added: they are kept, and have no effect

    @property
    def summary(self) -> str:
        words = _("Entries added: {added:,}. Already here: {there:,}.")
        if self.set_aside:
            words += " " + _("Set aside, with no effect: {set_aside:,}. They are under Needs attention.")
        return words.format(added=self.added, there=self.entries - self.added, set_aside=self.set_aside)


def import_ledger(ledger: Ledger, path: Path, by: Signer | None = None, *, progress: Progress = unwatched) -> Imported:
    """Takes in a whole export, or none of it. It takes a manager, since an export can bring staff with it."""
    # Read through once before anything is locked, so that a damaged file holds up no table.
    with checked_chain(path) as exported, ledger.writing() as tx:
        refusal = _refusal(tx, by, sample=SampleMark.kind in exported.kinds)
        if not count_entries(tx):  # so that the copy has the same gaming days
            calendars.take_zone(tx, str(exported.heading.get("time_zone")))
        stations.add_imported_tables(tx, exported.table_stations)
        source = Source(
            in_order=False, excuses_all=exported.excuses_all, excused=exported.excused, no_effect=exported.no_effect
        )
        entries = exported.kinds.total()
        while True:
            with tx.begin_nested() as attempt:
                received = receive(tx, StepCounter(entries, progress).through(exported.bodies()), source)
                if received.added and refusal:
                    raise refusal
                if not received.unmet:
                    if stations.is_room(tx):
                        stations.claim_ruling_chains(tx, exported.room_stations)
                        stations.claim_stations_of_copies(tx, exported.table_stations)
                    return Imported(entries, received.added, received.set_aside)
                # Some built on entries that never came. They are stored by now, so only a new start can set them aside.
                attempt.rollback()
            source = replace(source, refused={**source.refused, **received.unmet})


def _refusal(tx: Transaction, by: Signer | None, *, sample: bool) -> RunTwiceError | None:
    """Why nothing may be added, going by the ledger before the import. An import that adds nothing is allowed."""
    if count_entries(tx) and sample != bool(chain.room_entries(tx, SampleMark)):
        return RunTwiceError("sample-ledger", "A sample ledger and a real one cannot be mixed. Import into a new file.")
    try:
        require(tx, by, Signing(Role.MANAGER, "import a ledger"))
    except RunTwiceError as error:
        return error
    return None


class ExportOptions(NamedTuple):
    """The answers to the export form."""

    format: Format
    anonymise: bool
    sign: bool


def export_form(wanted: Search, number: str = "") -> Form:
    title = _("Export the whole ledger") if wanted == Search() else _("Export the hands found")
    return Form(
        _("Export hand {number}").format(number=number) if number else title,
        [
            choice("format", _("Format"), {each: each.label for each in Format}, Format.CSV),
            tick("anonymise", _("Leave out people's names")),
            tick("sign", _("Write a signature beside it")),
        ],
        _("Choose the file…"),
        lambda answers: ExportOptions(Format(answers["format"]), bool(answers["anonymise"]), bool(answers["sign"])),
        for_auditors=True,
    )


def outcome(exported: Exported) -> str:
    """The summary, and then the first few hands that were left out."""
    more = ["…"] if len(exported.left_out) > _MOST_NAMED else []
    return "\n".join([exported.summary, *map(str, exported.left_out[:_MOST_NAMED]), *more])
