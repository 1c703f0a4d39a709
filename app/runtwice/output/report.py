"""What a report is: tables of typed columns. The terminal, JSON, the files and the floor's page all draw on them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from enum import Enum, Flag, auto
from functools import cached_property, partial
from itertools import groupby, islice
from operator import attrgetter
from typing import Any, Generic, Literal, NamedTuple, TypeAlias, TypeVar

from runtwice.books.settings import LedgerInfo, Settings
from runtwice.core.language import N_, _
from runtwice.core.money import decimal, spoken
from runtwice.formats.input.fields import Document
from runtwice.output.form import Remark
from runtwice.output.notes import Chart, Note, Row
from runtwice.output.terms import dotted, on_the_clock
from runtwice.output.text import percent

Cell: TypeAlias = str | int | Decimal | date | datetime | None  # of a spreadsheet. A time is on the room's clock
Found = TypeVar("Found")  # what a report reads from the ledger


class Place(Enum):
    """Where a column stands when the page lists each row on two lines."""

    TITLE = auto()
    DETAIL = auto()
    FIGURE = auto()
    TAG = auto()
    SPREADSHEET = auto()  # there alone, since no screen or sheet of paper is wide enough


class Column:
    """A column of text. Its subclasses are the other types.

    It is in the JSON if it has a `key`, and in every other form if it has a `heading`. Its value is the row's
    attribute `of`, which is the key unless given, or what the function `of` returns. `said` words it for people.
    A list has no headings, so there the words go into `listed`, as in "owes {}".
    """

    is_figure = False

    def __init__(
        self,
        key: str,
        heading: str = "",
        of: str | Callable[[Any], Any] = "",
        place: Place = Place.DETAIL,
        said: Callable[[Any], str] | None = None,
        listed: str = "{}",
    ) -> None:
        self.key, self.heading, self.place, self._said, self.listed = key, heading, place, said, listed
        self.value: Callable[[Any], Any] = of if callable(of) else attrgetter(of or key)

    def json(self, row: Any) -> object:
        return self.value(row)

    def cell(self, row: Any, settings: Settings) -> Cell:
        cell: Cell = self.value(row)
        return cell

    def words(self, row: Any, settings: Settings) -> str:
        return self._said(row) if self._said else self._words(row, settings)

    def _words(self, row: Any, settings: Settings) -> str:
        return str(self.cell(row, settings) or "")


class Person(Column):
    """A name, which an anonymised export leaves out."""


class TypedText(Column):
    """Words that somebody typed. They may name a person, so an anonymised export leaves them out too."""


class HandLink(Column):
    """A hand's number. On the page, a tap on the row opens the hand whose id is the row's `hand_id`."""


class Aside(Column):
    """Words that help a reader, and that a spreadsheet does without."""


class YesNo(Column):
    def cell(self, row: Any, settings: Settings) -> Cell:
        return _("Yes") if self.value(row) else _("No")


class Day(Column):
    def json(self, row: Any) -> object:
        return (value := self.value(row)) and value.isoformat()


class Time(Day):
    def cell(self, row: Any, settings: Settings) -> Cell:
        return settings.local(moment) if (moment := self.value(row)) else None

    def _words(self, row: Any, settings: Settings) -> str:
        return on_the_clock(settings, moment) if (moment := self.value(row)) else ""


class Marks(Aside):
    """Some `Remark`s, which the page shows as tags in their tones."""

    def cell(self, row: Any, settings: Settings) -> Cell:
        return dotted(*(each.words for each in self.value(row)))


class Count(Column):
    is_figure = True

    def _words(self, row: Any, settings: Settings) -> str:
        return "" if (count := self.value(row)) is None else f"{count:,}"


class Tally(Count):
    """A count that is nearly always 0."""


class Share(Count):
    """A part and its whole. A spreadsheet gets the part."""

    def cell(self, row: Any, settings: Settings) -> Cell:
        return int(self.value(row)[0])

    def _words(self, row: Any, settings: Settings) -> str:
        part, whole = self.value(row)
        words = _("{part:,} of {whole:,} ({share})")
        return words.format(part=part, whole=whole, share=percent(part / whole, 0)) if whole else "–"


class Money(Column):
    """Cents, in the row's `currency`."""

    is_figure = True

    def json(self, row: Any) -> object:
        return decimal(self.value(row))

    def cell(self, row: Any, settings: Settings) -> Cell:
        return None if (amount := self.value(row)) is None else Decimal(decimal(amount))

    def _words(self, row: Any, settings: Settings) -> str:
        return "" if (amount := self.value(row)) is None else spoken(amount, row.currency)


class Sums(Column):
    """Cents by currency. Different currencies are never added up, so a spreadsheet gets several as text."""

    is_figure = True

    def json(self, row: Any) -> object:
        return {currency: decimal(amount) for currency, amount in self.value(row).items()}

    def cell(self, row: Any, settings: Settings) -> Cell:
        sums = self.value(row)
        return Decimal(decimal(*sums.values())) if len(sums) == 1 else self._words(row, settings)

    def _words(self, row: Any, settings: Settings) -> str:
        return " + ".join(spoken(amount, currency) for currency, amount in self.value(row).items())


CURRENCY = Column("currency", N_("Currency"), place=Place.SPREADSHEET)


class Look(Enum):
    """How the page and the sheet lay a table out."""

    LIST = auto()  # on the page, each row takes two lines
    GRID = auto()
    FIGURES = auto()  # a few rows for each currency, of which the last is their total


class Shown(Flag):
    """The forms that have a table. One that only restates another is left out of some."""

    PAGE = auto()
    PRINT = auto()  # the terminal and the PDF
    SPREADSHEET = auto()
    EVERYWHERE = PAGE | PRINT | SPREADSHEET


class Grid(NamedTuple):
    """A table as a spreadsheet has it."""

    name: str
    headings: Sequence[str]
    rows: Iterable[Sequence[Cell]]


def _nothing(_found: object) -> tuple[()]:
    return ()


@dataclass(frozen=True, eq=False)
class Table(Generic[Found]):
    """Rows under typed columns. It is in the JSON if it has a `key`."""

    key: str
    title: str
    rows: Callable[[Found], Iterable[Any]]
    columns: Sequence[Column]
    look: Look = Look.LIST
    shown: Shown = Shown.EVERYWHERE
    if_empty: str = N_("There were none.")  # with no words, an empty table is left out
    totals: Callable[[Found], Sequence[Any]] = _nothing  # rows, one for each currency
    under: Callable[[Found], Iterable[str]] = _nothing  # sentences that go with it
    opens: Callable[[Any, LedgerInfo], object] | None = None  # what a tap on a row shows, if not its hand
    more_json: Callable[[Any], Document] | None = None  # a row's keys that are no column

    @cached_property
    def for_people(self) -> list[Column]:
        return [each for each in self.columns if each.heading and each.place is not Place.SPREADSHEET]

    @property
    def for_a_screen(self) -> list[Column]:
        """With the tallies in one column, so that the table fits a terminal of 80 and the smallest window."""
        tallies = [each for each in self.for_people if isinstance(each, Tally)]
        of_note = [Column("", N_("Of note"), partial(tallies_in_words, tallies))] if tallies else []
        return [*(each for each in self.for_people if each not in tallies), *of_note]

    @cached_property
    def _keys(self) -> list[tuple[str, Callable[[Any], object]]]:
        """Each JSON key with what gives its value. A plain column's is read directly, which is quicker."""
        return [
            (each.key, each.value if type(each).json is Column.json else each.json) for each in self.columns if each.key
        ]

    def json(self, row: Any) -> Document:
        keys = {key: of(row) for key, of in self._keys}
        return keys | self.more_json(row) if self.more_json else keys

    def grid(self, rows: Iterable[Any], settings: Settings, *, with_names: bool = True) -> Grid:
        columns = [each for each in self.columns if each.heading and not isinstance(each, Aside)]
        withheld = () if with_names else (Person, TypedText)
        cells = ([None if isinstance(each, withheld) else each.cell(row, settings) for each in columns] for row in rows)
        return Grid(_(self.title), [_(each.heading) for each in columns], cells)

    def by_currency(self, rows: Iterable[Any], settings: Settings) -> Iterator[list[list[str]]]:
        """For `Look.FIGURES`: the headings and the rows in words, for each currency."""
        columns = self.for_people
        for _currency, own in groupby(rows, attrgetter("currency")):
            yield [["", *(_(each.heading) for each in columns[1:])], *(in_words(columns, r, settings) for r in own)]

    def on_two_lines(self, row: Any, settings: Settings, key: object) -> Row:
        said: dict[Place, list[str]] = {place: [] for place in Place}
        marks: list[Remark] = []
        for each in self.for_people:
            if isinstance(each, Marks):
                marks += each.value(row)
            elif words := each.words(row, settings):
                said[each.place].append(_(each.listed).format(words))
        title, detail, figure = (dotted(*said[place]) for place in (Place.TITLE, Place.DETAIL, Place.FIGURE))
        return Row(key, title, detail, figure, (*marks, *map(Remark, said[Place.TAG])))


def in_words(columns: Iterable[Column], row: Any, settings: Settings) -> list[str]:
    return [each.words(row, settings) for each in columns]


def tallies_in_words(tallies: Iterable[Column], row: Any) -> str:
    return ", ".join(f"{_(each.heading).lower()}: {count:,}" for each in tallies if (count := each.value(row)))


class Signing(NamedTuple):
    """What makes a report a sheet to sign and file. Its QR code states all but the roles."""

    kind: Literal["close", "shift"]
    number: str
    heads: Mapping[str, str]
    digest: str
    roles: Sequence[str]  # of those who sign the paper
    totals: dict[str, dict[str, str]]  # by currency, under the names that `features/exports/proofs.py` words
    period: tuple[datetime, datetime] | None = None  # of a report whose totals may yet change


class Overview(NamedTuple):
    """Headline figures and charts, with which the page opens."""

    tiles: Sequence[Note]
    charts: Mapping[str, Sequence[Chart]]  # under their headings


@dataclass(frozen=True, eq=False, kw_only=True)
class Layout(Generic[Found]):
    """How what was found is laid out. A `Report` adds how it is asked for and read."""

    title: str
    tables: Sequence[Table[Found]]
    main: int = 0  # the table that a spreadsheet starts with, and that a limit cuts short
    period: Callable[[Found], str] = lambda _found: ""
    summary: Callable[[Found], Iterable[str | Remark]] = _nothing  # above the tables
    notes: Callable[[Found], Iterable[str]] = _nothing  # below them
    document: Callable[[Found], Document] | None = None  # JSON beside the tables. With none, each row is a line
    signing: Callable[[Found], Signing | None] | None = None
    overview: Callable[[Found], Overview | None] = lambda _found: None


@dataclass
class Drawn:
    """A report that has been read, ready for any form. Its rows may be read from the ledger as they are taken."""

    layout: Layout[Any]
    found: Any
    room: LedgerInfo
    limit: int | None = None
    is_cut_short: bool = False  # known once the main table's rows have been taken

    @property
    def title(self) -> str:
        return _(self.layout.title)

    @property
    def period(self) -> str:
        return self.layout.period(self.found)

    @property
    def summary(self) -> list[Remark]:
        return [each if isinstance(each, Remark) else Remark(each) for each in self.layout.summary(self.found) if each]

    @property
    def main(self) -> Table[Any]:
        return self.layout.tables[self.layout.main]

    def tables(self, form: Shown) -> list[Table[Any]]:
        return [each for each in self.layout.tables if form in each.shown]

    def rows(self, table: Table[Any]) -> Iterator[Any]:
        rows = iter(table.rows(self.found))
        yield from islice(rows, self.limit if table is self.main else None)
        self.is_cut_short |= next(rows, None) is not None

    def grids(self) -> list[Grid]:
        tables = sorted(self.tables(Shown.SPREADSHEET), key=lambda table: table is not self.main)
        return [table.grid(self.rows(table), self.room.settings) for table in tables]
