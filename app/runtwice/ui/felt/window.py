"""The players' view: over the staff's own window, and on a second display where there is one."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import accumulate, pairwise
from math import ceil
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QFont, QGuiApplication, QKeyEvent, QPainter, QScreen
from PySide6.QtWidgets import QAbstractButton, QApplication, QWidget

from runtwice.books.record import HandRecord
from runtwice.core.cards import Card
from runtwice.core.language import _
from runtwice.features.hands.players import ENGLISH, LANGUAGES, Account, HandShown, Panel, Row, account_of, shown_of
from runtwice.output.terms import dotted
from runtwice.output.text import Tone
from runtwice.ui.kit import theme
from runtwice.ui.kit.widgets.basics import button, column, fill, row
from runtwice.ui.kit.widgets.canvas import Picture, drawn
from runtwice.ui.kit.widgets.cards import CARD_SHAPE, card_name, draw_card
from runtwice.ui.kit.widgets.fitting import (
    BOLD,
    LEFT,
    REGULAR,
    SEMIBOLD,
    Ink,
    band,
    draw_box,
    draw_text,
    line_height,
    text_width,
    wrapped,
)
from runtwice.ui.kit.widgets.style import style_sheet

_QUIET = 150  # milliseconds. The second display waits so long, so that the dealer's screen is always painted first
_BACK_KEYS = (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter)
_TURNS: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


class PlayersView(QWidget):
    """Covers a page's whole window until Back is pressed, or until that page is hidden, as by the floor's lock."""

    language_chosen = Signal(str)
    closed = Signal()

    def __init__(self, page: QWidget, shown: HandShown, language: str = ENGLISH) -> None:
        super().__init__(window := page.window())
        self.shown, self.language = shown, language
        self.picture, self.back = Picture(), button(_("Back"), self.close, "primary")
        self.languages = {code: button(name, partial(self._choose, code)) for code, name in LANGUAGES.items()}
        for each in self.languages.values():
            each.setCheckable(True)
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.bar = row(self.back, None, *self.languages.values())
        fill(self, column(self.bar, self.picture, spacing=0), 4)
        self.bar.setContentsMargins(6, 2, 6, 0)
        if (scale := getattr(window, "scale", 1)) != 1:  # a large table window magnifies its buttons
            self.setStyleSheet(style_sheet(theme.current(), scale))
        self.setAutoFillBackground(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        window.installEventFilter(self)
        page.installEventFilter(self)
        self.setGeometry(window.rect())
        self._redraw()
        self.show()
        self.setFocus()

    def follow(self, shown: HandShown) -> None:
        if shown != self.shown:
            self.shown = shown
            self._redraw()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.setGeometry(self.window().rect())
        elif event.type() == QEvent.Type.Hide:
            self.close()
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        codes = list(LANGUAGES)
        if event.key() in _BACK_KEYS and not event.isAutoRepeat():
            self.close()
        elif turn := _TURNS.get(event.key()):
            self._choose(codes[(codes.index(self.language) + turn) % len(codes)])
        else:
            event.ignore()

    def focusNextPrevChild(self, onward: bool) -> bool:
        """Keeps the focus among its own buttons, since those under it cannot be seen."""
        if not self.isVisible():  # it is closing, and Qt is taking the focus out of it
            return super().focusNextPrevChild(onward)
        stops = list(self.findChildren(QAbstractButton))[:: 1 if onward else -1]
        here = next((place for place, each in enumerate(stops) if each.hasFocus()), -1)
        stops[(here + 1) % len(stops)].setFocus(Qt.FocusReason.TabFocusReason)
        return True

    def _choose(self, language: str) -> None:
        self.language = language
        self._redraw()
        self.language_chosen.emit(language)

    def _redraw(self) -> None:
        for code, each in self.languages.items():
            each.setChecked(code == self.language)
        _show_account(self.picture, account_of(self.shown, self.language))


def show_players(page: QWidget, record: HandRecord) -> PlayersView:
    """Covers the page's window with the players' view of a recorded hand."""
    return PlayersView(page, shown_of(record))


class SecondDisplay(QObject):
    """Keeps the players' view on a display that has none of our windows, as displays come and go."""

    def __init__(self, table: QWidget, *, wanted: bool) -> None:
        super().__init__(table)
        self.window: Picture | None = None
        self._table, self.wanted = table, wanted
        self._shown: HandShown | None = None
        self._language = ENGLISH
        self._account: Account | None = None
        self._drawing = QTimer(self, singleShot=True, interval=_QUIET)
        self._drawing.timeout.connect(self._redraw)
        self._placing = QTimer(self, singleShot=True)  # Qt moves the windows off a display after it says that it went
        self._placing.timeout.connect(self.place)
        app = QGuiApplication.instance()
        assert isinstance(app, QGuiApplication)
        app.screenAdded.connect(self._watch)
        app.screenRemoved.connect(self._place_soon)
        table.windowHandle().screenChanged.connect(self._place_soon)
        for screen in app.screens():
            self._watch(screen)

    def follow(self, shown: HandShown | None, language: str) -> None:
        self._shown, self._language = shown, language
        if self.window:
            self._drawing.start()

    def use(self, *, wanted: bool) -> None:
        self.wanted = wanted
        self.place()

    def spare_screen(self) -> QScreen | None:
        """A display with none of our windows. One that mirrors the table's overlaps it, and so is not spare."""
        ours = (each for each in QApplication.topLevelWidgets() if each.isVisible() and each is not self.window)
        taken = [each.screen().geometry() for each in ours]
        real = (each for each in QGuiApplication.screens() if each.geometry().isValid())  # with none, Qt makes one up
        return next((each for each in real if not any(map(each.geometry().intersects, taken))), None)

    def place(self) -> None:
        screen = self.spare_screen() if self.wanted and self._table.isVisible() else None
        if self.window and screen and self.window.geometry() == screen.geometry():
            return
        if self.window:
            self.window.close()
            self.window.deleteLater()
        self.window, self._account = _filling(screen) if screen else None, None
        self._redraw()

    def _watch(self, screen: QScreen) -> None:
        screen.geometryChanged.connect(self._place_soon)
        self._place_soon()

    def _place_soon(self) -> None:
        self._placing.start()

    def _redraw(self) -> None:
        if self.window and (account := account_of(self._shown, self._language)) != self._account:
            self._account = account
            _show_account(self.window, account)


def _filling(screen: QScreen) -> Picture:
    """A window that fills a display, and never takes the keyboard from the dealer."""
    window = Picture()
    window.setWindowTitle(dotted("RunTwice", _("Players' view")))
    window.setWindowFlags(Qt.WindowType.FramelessWindowHint | Qt.WindowType.WindowDoesNotAcceptFocus)
    window.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
    window.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
    window.setScreen(screen)
    window.setGeometry(screen.geometry())
    window.setWindowState(Qt.WindowState.WindowFullScreen)  # `showFullScreen` would activate it
    window.show()
    return window


def _show_account(picture: Picture, account: Account) -> None:
    rows = (each for panel in (account.top, *account.middle, *account.seats) for each in (panel.title, *panel.rows))
    read_out = (dotted(each.cited, each.translation, *map(card_name, each.cards), each.figure) for each in rows)
    picture.show_drawing(drawn("\n".join(read_out), _paint, account))


# The page is set at fixed sizes, on the narrowest width at which it fits the screen's shape, and is then scaled.
_WIDTHS = tuple(round(560 * 1.06**step) for step in range(32))
_GAP, _PAD, _STRIPE, _LEAST_WORDS = 10, 10, 8, 170


class _Size(NamedTuple):
    """How large one kind of row is set."""

    words: int
    weight: QFont.Weight
    figure: int
    card: int = 0  # its height


_HEADLINE, _TITLE = _Size(33, BOLD, 33), _Size(24, BOLD, 38, 64)
_ROW, _MINOR = _Size(20, SEMIBOLD, 24, 46), _Size(20, REGULAR, 20)


class Mark(NamedTuple):
    """One thing on the page: a line of text, a card, a stripe in some seats' colours, or else a panel's background."""

    box: QRectF
    words: str = ""
    pixels: int = 0
    weight: QFont.Weight = REGULAR
    ink: Ink = Tone.PLAIN
    card: Card | None = None
    seats: tuple[int, ...] = ()


class Page(NamedTuple):
    """An account, set out. It is drawn `scale` times as large."""

    marks: list[Mark]
    scale: float


@lru_cache(maxsize=4)
def page_of(account: Account, width: float, height: float) -> Page:
    """Sets an account as large as will fit. Nothing is ever left out: a fuller hand is only set smaller."""

    def fits(across: int) -> bool:
        return _set_page(account, across)[1] * width / across <= height

    across = _WIDTHS[min(bisect_left(_WIDTHS, True, key=fits), len(_WIDTHS) - 1)]
    least = _set_page(account, across)[1]
    scale = min(width / across, height / least)
    return Page(_set_page(account, across, height / scale - least)[0], scale)


def _set_page(account: Account, width: float, spare: float = 0) -> tuple[list[Mark], float]:
    """Gives the marks and their height. The `spare` height is shared out among the rows of panels."""
    with_cards = any(each.cards for panel in account.middle for each in (panel.title, *panel.rows))
    with_reasons = any(each.minor for panel in account.seats for each in panel.rows)
    shelves = [
        *_shelves([account.top], width, width),
        *_shelves(account.middle, width, 400 if with_cards else 270),
        *_shelves(account.seats, width, 290 if with_reasons else 200, by_words=with_reasons),
    ]
    marks, top, more = list[Mark](), float(_GAP), spare / len(shelves)
    for shelf in shelves:
        inner = [(panel, box.adjusted(_PAD, top + _PAD + more / 2, -_PAD, 0)) for panel, box in shelf]
        filled = [_set_panel(panel, box, panel is account.top) for panel, box in inner]
        bottom = max(end for _marks, end in filled) + _PAD + more / 2
        for (panel, box), (own, _end) in zip(shelf, filled, strict=True):
            marks += [Mark(band(box, top, bottom - top), ink=panel.title.tone), *own]
        top = bottom + _GAP
    return marks, top


def _shelves(
    panels: Sequence[Panel], width: float, least: float, *, by_words: bool = False
) -> Iterator[list[tuple[Panel, QRectF]]]:
    """Deals panels into as few rows as give each its least width. `by_words` gives the rest to those that say most."""
    rows = ceil(len(panels) / max(1, width // least))
    for number in range(rows):
        shelf = panels[len(panels) * number // rows : len(panels) * (number + 1) // rows]
        needs = [sum(len(each.words) for each in panel.rows) + 1 if by_words else 1 for panel in shelf]
        left_over = width - _GAP - least * len(shelf)
        edges = list(accumulate((least + left_over * need / sum(needs) for need in needs), initial=_GAP))
        boxes = (QRectF(left, 0, right - left - _GAP, 0) for left, right in pairwise(edges))
        yield list(zip(shelf, boxes, strict=True))


def _set_panel(panel: Panel, box: QRectF, is_top: bool) -> tuple[list[Mark], float]:
    marks, bottom = _set_row(panel.title, _HEADLINE if is_top else _TITLE, box.x(), box.y(), box.width())
    for each in panel.rows:
        more, bottom = _set_row(each, _MINOR if each.minor else _ROW, box.x(), bottom + 5, box.width())
        marks += more
    return marks, bottom


def _set_row(said: Row, size: _Size, left: float, top: float, width: float) -> tuple[list[Mark], float]:
    """Sets the words, with the cards or the figure at their right. Those go under words that they would squeeze."""
    indent = _STRIPE + 8 if said.seats else 0
    aside = list(_aside(said, size))
    wide, tall = (aside[-1].box.right(), aside[-1].box.height()) if aside else (0, 0)
    room = width - indent - wide - _GAP * bool(aside)
    is_beside = room >= min(_LEAST_WORDS, text_width(said.words, size.words, size.weight))
    lines = list(_lines(said, size, room if is_beside else width - indent))
    words = lines[-1].box.bottom()
    height = max(words, tall) if is_beside else words + tall
    words_at, aside_at = ((height - words) / 2, (height - tall) / 2) if is_beside else (0, words)
    marks = [
        *(each._replace(box=each.box.translated(left + indent, top + words_at)) for each in lines),
        *(each._replace(box=each.box.translated(left + width - wide, top + aside_at)) for each in aside),
    ]
    if said.seats:
        marks.append(Mark(QRectF(left, top, _STRIPE, height), seats=said.seats))
    return marks, top + height


def _aside(said: Row, size: _Size) -> Iterator[Mark]:
    """A row's cards, or its figure. They start from 0, 0."""
    card = size.card * CARD_SHAPE
    for place, each in enumerate(said.cards):
        yield Mark(QRectF(place * (card + 4), 0, card, size.card), card=each)
    if said.figure:
        box = QRectF(0, 0, text_width(said.figure, size.figure, BOLD), line_height(size.figure))
        yield Mark(box, said.figure, size.figure, BOLD, said.tone)


def _lines(said: Row, size: _Size, room: float) -> Iterator[Mark]:
    """The English, and its translation after it if both fit on one line, or else under it. They start from 0, 0."""
    height, english = line_height(size.words), text_width(said.cited, size.words, size.weight)
    lines = wrapped(_with_numbers_tied(said.cited), room, size.words, size.weight)
    for place, words in enumerate(lines):
        yield Mark(QRectF(0, place * height, room, height), words, size.words, size.weight, said.tone)
    gap = english + size.words * 0.7
    if said.translation and gap + text_width(said.translation, size.words) <= room:
        yield Mark(QRectF(gap, 0, room - gap, height), said.translation, size.words, ink="muted")
        return
    for place, words in enumerate(wrapped(_with_numbers_tied(said.translation), room, size.words), len(lines)):
        yield Mark(QRectF(0, place * height, room, height), words, size.words, ink="muted")


def _with_numbers_tied(words: str) -> str:
    """Keeps `board 2` on one line."""
    return re.sub(r"(?<=[^\W\d]) (?=\d+\b(?!-))", "\N{NO-BREAK SPACE}", words)


def _paint(painter: QPainter, box: QRectF, account: Account) -> None:
    page, colours = page_of(account, box.width(), box.height()), theme.current()
    painter.scale(page.scale, page.scale)
    for mark in page.marks:
        ink, behind = (colours.muted, "") if mark.ink == "muted" else theme.tone_colours(mark.ink)
        if mark.card:
            draw_card(painter, mark.box, mark.card)
        elif mark.words:
            draw_text(painter, mark.box, mark.words, mark.pixels, ink, mark.weight, LEFT)
        elif mark.seats:
            part = mark.box.height() / len(mark.seats)
            for place, seat in enumerate(mark.seats):
                draw_box(painter, band(mark.box, place * part, part), 2, theme.seat_colour(seat))
        else:
            draw_box(painter, mark.box, 10, colours.panel if mark.ink is Tone.PLAIN else behind)
