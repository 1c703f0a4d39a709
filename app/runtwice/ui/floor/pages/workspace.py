"""One person's pages: a menu of them, and on top whatever was opened from one."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QListWidget, QStackedWidget, QWidget

from runtwice.core.language import _
from runtwice.features.reporting import every_report
from runtwice.features.session import Session
from runtwice.ui.floor.pages.close import ClosePage
from runtwice.ui.floor.pages.hand import AuditPage, HandPage
from runtwice.ui.floor.pages.hands import AttentionPage, SearchPage
from runtwice.ui.floor.pages.office import SettingsPage, SignedRecordsPage, StaffPage
from runtwice.ui.floor.pages.page import Page
from runtwice.ui.floor.pages.reports import ReportPage
from runtwice.ui.floor.pages.room import PodiumPage, TablesPage
from runtwice.ui.floor.pages.rules import RulesPage
from runtwice.ui.kit.widgets.basics import fill, row, scroll_by_touch


def _menu(session: Session) -> dict[str, Callable[[Session], Page]]:
    """The most used first, since a small screen must scroll to the last. Each report says where it goes."""
    pages: dict[int, tuple[str, Callable[[Session], Page]]] = {
        10: (_("Needs attention"), AttentionPage),
        20: (_("Search"), SearchPage),
        50: (_("Close the shift"), ClosePage),
        90: (_("Signed records"), SignedRecordsPage),
        110: (_("House rules"), RulesPage),
        120: (_("Staff"), StaffPage),
        130: (_("Settings"), SettingsPage),
        170: (_("Audit a history"), AuditPage),
    }
    if session.ledger.is_room:
        pages |= {0: (_("Podium"), PodiumPage), 100: (_("Tables"), TablesPage)}
    for each in every_report():
        assert each.in_menu not in pages
        pages[each.in_menu] = _(each.title), partial(ReportPage, each)
    return dict(pages[place] for place in sorted(pages))


class Workspace(QStackedWidget):
    """The pages of whoever is signed in."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._makers = list(_menu(session).items())
        self._made: dict[int, Page] = {}
        self._covering: list[Page] = []
        self._pages = QStackedWidget()
        self.menu = QListWidget()
        self.menu.setAccessibleName(_("Pages"))
        self.menu.addItems([title for title, _make in self._makers])
        self.menu.setFixedWidth(188)
        self.menu.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.menu.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        scroll_by_touch(self.menu)
        self.addWidget(fill(QWidget(), row(self.menu, self._pages, spacing=14)))
        self.menu.currentRowChanged.connect(self._turn_to)
        self.menu.setCurrentRow(0)
        QShortcut(QKeySequence.StandardKey.Find, self, self._find)

    @property
    def page(self) -> Page:
        """The page that is in view."""
        return self._covering[-1] if self._covering else self._made[self.menu.currentRow()]

    def keep_up(self) -> None:
        place, waiting = self._place_of(AttentionPage), self.session.room.waiting
        title = self._makers[place][0]
        self.menu.item(place).setText(f"{title}  {waiting:,}" if waiting else title)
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

    def _place_of(self, page: type[Page]) -> int:
        return [make for _title, make in self._makers].index(page)

    def _turn_to(self, place: int) -> None:
        if place not in self._made:
            self._made[place] = self._wired(self._makers[place][1](self.session))
            self._pages.addWidget(self._made[place])
        in_menu = self.menu.hasFocus()
        self._pages.setCurrentWidget(self._made[place])
        if in_menu:
            self.menu.setFocus()

    def _find(self) -> None:
        if not self._covering:
            self.menu.setCurrentRow(self._place_of(SearchPage))
            self.focus_page(afresh=True)

    def _wired(self, page: Page) -> Page:
        page.hand_chosen.connect(self.open_hand)
        page.opened.connect(self._cover)
        page.left.connect(self._uncover)
        return page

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
