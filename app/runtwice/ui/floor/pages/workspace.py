"""One person's pages: five places, the pages of each, and on top whatever was opened from one."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeAlias

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QStackedWidget, QWidget

from runtwice.core.language import _
from runtwice.features.close.report import EXCEPTIONS_REPORT, JOURNAL_REPORT, SHIFT_REPORT
from runtwice.features.debts.report import DEBTS_REPORT
from runtwice.features.disputes.report import REGISTER_REPORT
from runtwice.features.reporting import Report, every_report
from runtwice.features.session import Session
from runtwice.ui.floor.pages.hand import AuditPage, HandPage
from runtwice.ui.floor.pages.hands import AttentionPage, SearchPage
from runtwice.ui.floor.pages.office import SettingsPage, SignedRecordsPage, StaffPage
from runtwice.ui.floor.pages.page import Page
from runtwice.ui.floor.pages.reports import ClosePage, ReportPage
from runtwice.ui.floor.pages.room import PodiumPage, TablesPage
from runtwice.ui.floor.pages.rules import RulesPage
from runtwice.ui.kit.widgets.basics import button, column, fill, holding, row, sharing

_Pages: TypeAlias = dict[str, Callable[[Session], Page]]  # by their titles
_MENU_WIDTH, _MENU_ROW = 204, 56


@dataclass(frozen=True, slots=True)
class FloorPlace:
    """One item of the menu. It opens on the first of its pages."""

    title: str
    pages: _Pages
    seldom_used: _Pages = field(default_factory=dict)  # behind one button


def _places(session: Session) -> list[FloorPlace]:
    """A report that is given no place here is among the books' other reports."""
    reports: _Pages = {_(each.title): partial(ReportPage, each) for each in every_report()}

    def placed(*wanted: Report[Any]) -> _Pages:
        return {_(each.title): reports.pop(_(each.title)) for each in wanted}

    podium: _Pages = {_("Podium"): PodiumPage} if session.ledger.is_room else {}
    tables: _Pages = {_("Tables"): TablesPage} if session.ledger.is_room else {}
    cases = placed(REGISTER_REPORT, DEBTS_REPORT)
    books = {_("Close the shift"): ClosePage, **placed(SHIFT_REPORT, JOURNAL_REPORT, EXCEPTIONS_REPORT)}
    return [
        FloorPlace(_("Needs attention"), {**podium, _("Needs attention"): AttentionPage}),
        FloorPlace(_("Find a hand"), {_("Search"): SearchPage, _("Signed records"): SignedRecordsPage}),
        FloorPlace(_("Cases"), cases),
        FloorPlace(_("The books"), books, {**reports, _("Audit a history"): AuditPage}),
        FloorPlace(
            _("Set-up"), {_("Settings"): SettingsPage, _("Staff"): StaffPage, _("House rules"): RulesPage, **tables}
        ),
    ]


class _PlaceView(QWidget):
    """A place's pages, under a row of buttons that turn to them. Each is made when it is first wanted."""

    def __init__(self, place: FloorPlace, make: Callable[[Callable[[Session], Page]], Page]) -> None:
        super().__init__()
        self.place, self._make = place, make
        self._made: dict[str, Page] = {}
        self._pages = QStackedWidget()
        self.buttons = {title: button(title, partial(self._chosen, title), "page") for title in place.pages}
        self._others = button(_("Other reports…"), self._offer_others, "page")
        top = holding(row(*self.buttons.values(), None, self._others, spacing=6))
        fill(self, sharing(column(top, self._pages, spacing=10), 0, 1))
        self._others.setVisible(bool(place.seldom_used))
        top.setVisible(len(place.pages) > 1)
        self._title = next(iter(place.pages))

    @property
    def page(self) -> Page:
        if self._title not in self._made:
            self._made[self._title] = self._make((self.place.pages | self.place.seldom_used)[self._title])
            self._pages.addWidget(self._made[self._title])
        return self._made[self._title]

    def turn_to(self, title: str = "") -> None:
        """With no title, it shows the page that it was last on."""
        self._title = title or self._title
        self._pages.setCurrentWidget(self.page)
        for own, each in self.buttons.items():
            each.setChecked(own == self._title)
        self._others.setChecked(self._title in self.place.seldom_used)

    def _chosen(self, title: str) -> None:
        self.turn_to(title)
        self.page.first_focus.setFocus()

    def _offer_others(self) -> None:
        self.turn_to()  # the tap has toggled the button
        menu = QMenu(self)
        menu.aboutToHide.connect(menu.deleteLater)
        for title in self.place.seldom_used:
            menu.addAction(title, partial(self._chosen, title))
        menu.popup(self._others.mapToGlobal(self._others.rect().bottomRight() - QPoint(menu.sizeHint().width(), 0)))


class Workspace(QStackedWidget):
    """The pages of whoever is signed in."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.places = session, _places(session)
        self._views = [_PlaceView(place, lambda make: self._wired(make(session))) for place in self.places]
        self._covering: list[Page] = []
        self._stack = QStackedWidget()
        self.menu = QListWidget()
        self.menu.setObjectName("places")
        self.menu.setAccessibleName(_("Places"))
        self.menu.setFixedWidth(_MENU_WIDTH)
        self.menu.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for view in self._views:
            self._stack.addWidget(view)
            QListWidgetItem(view.place.title, self.menu).setSizeHint(QSize(0, _MENU_ROW))
        self.addWidget(fill(QWidget(), row(self.menu, self._stack, spacing=14)))
        self.menu.currentRowChanged.connect(self._turn_to)
        self.menu.clicked.connect(lambda: self.focus_page(afresh=True))  # so that a name can be typed at once
        self.menu.setCurrentRow(0)
        QShortcut(QKeySequence.StandardKey.Find, self, self._find)

    @property
    def page(self) -> Page:
        """The page that is in view."""
        return self._covering[-1] if self._covering else self._views[self.menu.currentRow()].page

    def keep_up(self) -> None:
        title, waiting = self.places[0].title, self.session.room.waiting
        counted = f"{title}  {waiting:,}" if waiting else title
        self.menu.item(0).setText(counted)
        self._views[0].buttons[title].setText(counted)
        if self.isVisible():
            self.page.keep_up()

    def open_hand(self, name: str) -> None:
        self._cover(HandPage(self.session, name))

    def focus_page(self, *, afresh: bool = False) -> None:
        """Puts the keyboard back where it was on the page, or else on its first control."""
        first = self.page.first_focus
        (first if afresh else self.page.focusWidget() or first).setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._covering:
            self.page.leave()
        else:
            super().keyPressEvent(event)

    def _turn_to(self, place: int) -> None:
        in_menu = self.menu.hasFocus()
        self._views[place].turn_to()
        self._stack.setCurrentIndex(place)
        if in_menu:
            self.menu.setFocus()

    def _find(self) -> None:
        if not self._covering:
            self._go_to(_("Search"))

    def _go_to(self, title: str) -> None:
        place = next(at for at, each in enumerate(self.places) if title in each.pages)
        self._views[place].turn_to(title)
        self.menu.setCurrentRow(place)
        self.focus_page(afresh=True)

    def _wired(self, page: Page) -> Page:
        page.hand_chosen.connect(self.open_hand)
        page.opened.connect(self._cover)
        page.turned_to.connect(self._go_to)
        page.left.connect(self._uncover)
        if isinstance(page, SearchPage):
            page.scanned.connect(self._check_code)
        return page

    def _check_code(self, code: str) -> None:
        self._go_to(_("Signed records"))
        if isinstance(page := self.page, SignedRecordsPage):
            page.check(code)

    def _cover(self, page: Page) -> None:
        self._covering.append(page)
        self.setCurrentIndex(self.addWidget(self._wired(page)))
        self.focus_page(afresh=True)

    def _uncover(self) -> None:
        if self._covering:
            page = self._covering.pop()
            self.removeWidget(page)
            page.deleteLater()
            self.setCurrentIndex(self.count() - 1)
            self.focus_page()
