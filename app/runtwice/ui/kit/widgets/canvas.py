"""Shows a list of elements as real widgets, and repaints only those that changed."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, Protocol, TypeVarTuple

from PySide6.QtCore import QPointF, QRect, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap, QPixmapCache, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QAbstractButton, QLabel, QSizePolicy, QWidget

from runtwice.ui.kit import theme
from runtwice.ui.kit.widgets.fitting import draw_box, picture_for, smooth_painter

_Facts = TypeVarTuple("_Facts")


class Drawing(Protocol):
    """Something that can paint itself. It is an immutable value, so two equal drawings look the same."""

    @property
    def words(self) -> str:
        """What a screen reader says for the drawing."""

    def paint(self, painter: QPainter, box: QRectF) -> None: ...


class _DrawnBy(NamedTuple):
    words: str
    draw: Callable[..., object]
    facts: tuple[object, ...]

    def paint(self, painter: QPainter, box: QRectF) -> None:
        self.draw(painter, box, *self.facts)


def drawn(words: str, draw: Callable[[QPainter, QRectF, *_Facts], object], *facts: *_Facts) -> Drawing:
    """Makes a drawing that calls `draw` with the painter, the box and the `facts`."""
    return _DrawnBy(words, draw, facts)


class Picture(QWidget):
    """A widget that is one drawing, as large as its layout allows."""

    def __init__(self) -> None:
        super().__init__()
        self._drawing: Drawing | None = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_drawing(self, drawing: Drawing) -> None:
        self._drawing = drawing
        self.setAccessibleName(drawing.words)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._drawing:
            with smooth_painter(self) as painter:
                self._drawing.paint(painter, QRectF(self.rect()))


class Element(NamedTuple):
    """A drawing with its name and its place on a canvas."""

    name: str
    box: QRectF
    drawing: Drawing
    live: bool | None = None  # whether a tap does something now; None if it is not for tapping
    behind: bool = False
    recurs: bool = False  # it looks the same in every hand


class _Painted:
    """Paints an element. One that recurs is cached as a picture, and the rest are drawn afresh, which is quicker."""

    def __init__(self, widget: QWidget) -> None:
        self.widget = widget
        self.element: Element | None = None
        self.scale = 1.0
        self._picture = QPixmap()
        self._drawn_for: object = None

    def paint(self, *, pressed: bool = False) -> None:
        with smooth_painter(self.widget) as painter:
            painter.setOpacity(0.6 if pressed else 1)
            if self.element and (self.element.recurs or self.element.behind):
                painter.drawPixmap(0, 0, self._kept_picture(self.element.drawing))
            else:
                self._draw(painter)

    def _kept_picture(self, drawing: Drawing) -> QPixmap:
        widget = self.widget
        wanted = drawing, widget.width(), widget.height(), self.scale, widget.devicePixelRatioF(), theme.current().name
        if wanted != self._drawn_for:
            self._picture, self._drawn_for = self._found_or_drawn(repr(wanted)), wanted
        return self._picture

    def _found_or_drawn(self, key: str) -> QPixmap:
        if not QPixmapCache.find(key, picture := QPixmap()):
            picture = picture_for(self.widget, self._draw)
            QPixmapCache.insert(key, picture)
        return picture

    def _draw(self, painter: QPainter) -> None:
        if self.element:
            painter.scale(self.scale, self.scale)
            self.element.drawing.paint(painter, QRectF(QPointF(), self.widget.size().toSizeF() / self.scale))


class _Button(QAbstractButton):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.painted = _Painted(self)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def paintEvent(self, event: QPaintEvent) -> None:
        self.painted.paint(pressed=self.isDown())
        if self.hasFocus():
            with smooth_painter(self) as painter:
                draw_box(painter, QRectF(self.rect()), 12, None, theme.current().text, 3)


class _Label(QLabel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.painted = _Painted(self)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def paintEvent(self, event: QPaintEvent) -> None:
        self.painted.paint()


class Canvas(QWidget):
    """Gives each element a widget, so that it can be tapped and read out. Boxes are multiplied by `scale`."""

    tapped = Signal(str)

    def __init__(self, scale: float) -> None:
        super().__init__()
        self._scale = scale
        self._widgets: dict[tuple[str, bool], _Button | _Label] = {}
        self._showing: dict[str, _Button | _Label] = {}
        self._lay_out: Callable[[QSizeF], Iterable[Element]] | None = None

    def named(self) -> Iterator[QWidget]:
        return (widget for widget in self._showing.values() if widget.accessibleName())

    def show_fitted(self, lay_out: Callable[[QSizeF], Iterable[Element]]) -> None:
        """Shows the elements that `lay_out` gives for the canvas's size, and asks again whenever that changes."""
        self._lay_out = lay_out
        if self.isVisible():
            self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def showEvent(self, event: QShowEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        if self._lay_out:
            self.show_elements(self._lay_out(QSizeF(self.width() // self._scale, self.height() // self._scale)))

    def show_elements(self, elements: Iterable[Element]) -> None:
        wanted = {element.name: element for element in elements}
        showing = {name: self._widget_for(element) for name, element in wanted.items()}
        for name, widget in self._showing.items():
            if showing.get(name) is not widget:
                widget.hide()
        for name, widget in showing.items():
            element, painted = wanted[name], widget.painted
            if element != painted.element:
                painted.element, painted.scale = element, self._scale
                widget.setGeometry(scaled(element.box, self._scale))
                widget.setAccessibleName(element.drawing.words)
                widget.setEnabled(element.live is not False)
                widget.update()
            if self._showing.get(name) is not widget:
                widget.show()
        self._showing = showing

    def _widget_for(self, element: Element) -> _Button | _Label:
        kind = element.name, element.live is None
        if kind not in self._widgets:
            widget = self._widgets[kind] = _Label(self) if element.live is None else _Button(self)
            widget.setObjectName(element.name)
            if isinstance(widget, _Button):
                widget.clicked.connect(self._tap)
            if element.behind:
                widget.lower()
        return self._widgets[kind]

    def _tap(self) -> None:
        self.tapped.emit(self.sender().objectName())


def scaled(box: QRectF, scale: float) -> QRect:
    return QRect(
        round(box.x() * scale),
        round(box.y() * scale),
        int(box.width() * scale + 0.01),
        int(box.height() * scale + 0.01),
    )
