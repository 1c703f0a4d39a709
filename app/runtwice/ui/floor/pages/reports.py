"""The room report and who runs it together, each over a period that its reader picks."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QLineEdit, QStackedWidget, QWidget

from runtwice.analysis.patterns import Pair, RoomReport, RunCounts
from runtwice.background import Progress, unwatched
from runtwice.books.listing import Search
from runtwice.core.language import _
from runtwice.features.reports import files
from runtwice.features.reports.patterns import (
    OverPeriod,
    charts,
    hand_headings,
    hand_row,
    headlines,
    matching,
    pair_headings,
    pair_named,
    pair_row,
    pairs_notes,
    room_notes,
    room_report,
    uncounted_hands,
    who_runs_together,
)
from runtwice.features.session import Session
from runtwice.ledger.store.database import Ledger
from runtwice.output.notes import Note
from runtwice.output.report import Report
from runtwice.output.terms import dotted, period_in_words
from runtwice.ui.floor.pages.page import Page, title_bar
from runtwice.ui.floor.widgets.charts import BarChart
from runtwice.ui.floor.widgets.figures import PeriodPicker
from runtwice.ui.kit.widgets.basics import OneLine, Scrolling, button, column, holding, label, panel, paragraph, row
from runtwice.ui.kit.widgets.lists import ItemTable
from runtwice.ui.kit.widgets.tasks import LoadingPanel

_T = TypeVar("_T")


class PeriodPage(Page, Generic[_T]):
    """This page works out a report for the chosen period, and its subclass draws it."""

    def __init__(
        self, session: Session, title: str, report: Callable[[Ledger, Search, Progress], OverPeriod[_T]]
    ) -> None:
        super().__init__(session)
        self._report, self.picker = report, PeriodPicker(session.settings)
        self.picker.changed.connect(self.refresh)
        self.body = LoadingPanel(_("Reading the hands…"), self._with_period)
        self.lay_out(title_bar(title, self.picker, self.print_button(title, self._to_print)), self.body)

    def draw(self, report: OverPeriod[_T]) -> QWidget:
        raise NotImplementedError

    def on_paper(self, report: OverPeriod[_T]) -> Report:
        raise NotImplementedError

    def refresh(self) -> None:
        self.body.start(self._reading())

    def _reading(self) -> Callable[[Progress], OverPeriod[_T]]:
        wanted = self.picker.period.search(self.session.settings, datetime.now(UTC))
        return partial(self._report, self.session.ledger, wanted)

    def _to_print(self) -> Callable[[], Report]:
        read = self._reading()
        return lambda: self.on_paper(read(unwatched))

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.body.cancel()

    def _with_period(self, report: OverPeriod[_T]) -> QWidget:
        period = period_in_words(report.settings, report.since, report.until)
        return holding(label(dotted(period, uncounted_hands(report.uncounted)), "muted"), self.draw(report))


class RoomReportPage(PeriodPage[RoomReport]):
    """This page charts how often the room runs it more than once."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Room report"), room_report)

    def on_paper(self, report: OverPeriod[RoomReport]) -> Report:
        return files.of_the_room(report)

    def draw(self, report: OverPeriod[RoomReport]) -> QWidget:
        found = report.found
        notes = label("\n".join(room_notes(found)), "muted", wrap=True)
        if not found.room.hands:
            return holding(label(_("No hand was paid in this period."), "heading"), notes, None)
        tiles = row(*map(_tile, headlines(found.room)), spacing=12)
        sections = _section(_("By table"), found.tables), _section(_("By stakes"), found.stakes)
        return Scrolling(holding(tiles, *sections, notes, None))


def _tile(headline: Note) -> QWidget:
    parts = (label(headline.heading, "caption"), label(headline.figure, "amount"), paragraph(headline.detail, "muted"))
    return panel(column(*parts, None, spacing=2))


def _section(heading: str, lines: Sequence[RunCounts]) -> QWidget:
    return panel(column(label(heading, "heading"), *map(BarChart, charts(lines)), None, spacing=16))


class PairsPage(PeriodPage[list[Pair]]):
    """This page reports who runs it together."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, _("Who runs it together"), who_runs_together)
        self._away_at_a_hand = False

    def on_paper(self, report: OverPeriod[list[Pair]]) -> Report:
        return files.of_pairs(report)

    def draw(self, report: OverPeriod[list[Pair]]) -> QWidget:
        notes = label(" ".join(pairs_notes()), "muted", wrap=True)
        if not report.found:
            return holding(label(_("Nobody ran it more than once in this period."), "heading"), notes, None)
        return holding(PairsAndHands(report, self._open), notes)

    def refresh(self) -> None:
        """Coming back from one of a pair's hands, the reader finds the page as it was left."""
        if not self._away_at_a_hand:
            super().refresh()
        self._away_at_a_hand = False

    def _open(self, hand_id: str) -> None:
        self._away_at_a_hand = True
        self.hand_chosen.emit(hand_id)


class PairsAndHands(QStackedWidget):
    """This widget shows the pairs, or else the hands of the one that was chosen."""

    def __init__(self, report: OverPeriod[list[Pair]], open_hand: Callable[[str], None]) -> None:
        super().__init__()
        self.finder = QLineEdit(placeholderText=_("Find a name, a seat or a table"))
        self.finder.setAccessibleName(self.finder.placeholderText())
        self.pairs = ItemTable(_("Pairs"), pair_headings(), pair_row, figures_from=1)
        self.hands = ItemTable(_("Their hands"), hand_headings(), partial(hand_row, report.settings), figures_from=3)
        self._whose = OneLine(role="heading")
        self.addWidget(holding(self.finder, self.pairs))
        self.addWidget(holding(row(button(_("← All pairs"), self._back), self._whose, None, spacing=12), self.hands))

        self.finder.textChanged.connect(lambda typed: self.pairs.show_rows(matching(report.found, typed)))
        self.pairs.chosen.connect(self._show_hands)
        self.hands.chosen.connect(lambda hand: open_hand(hand.id))
        self.pairs.show_rows(report.found)

    def _show_hands(self, pair: Pair) -> None:
        self._whose.setText(pair_named(pair))
        self.hands.show_rows(pair.hands)
        self.setCurrentIndex(1)
        self.hands.setFocus()

    def _back(self) -> None:
        self.setCurrentIndex(0)
        self.pairs.setFocus()
