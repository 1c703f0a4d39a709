"""A choice as a button, with its key in the corner."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from runtwice.ui.kit import theme
from runtwice.ui.kit.theme import tone_colours
from runtwice.ui.kit.widgets.canvas import Element
from runtwice.ui.kit.widgets.painted_text import band, draw_amount, draw_wrapped, wrapped_size
from runtwice.ui.kit.widgets.painting import CENTRE, RIGHT, SEMIBOLD, draw_box, draw_text, fitting_size, text_width
from runtwice.ui.table.steps.prompt import ENTER, Choice
from runtwice.ui.table.view.screen import Screen
from runtwice.wording.tone import Tone

_SMALLEST_LABEL = 13
_KEY_SIGNS = {ENTER: "⏎", "Escape": "Esc", "Delete": "Del", "Left": "←", "Right": "→", "Z": "⇧Z"}


@dataclass(frozen=True, slots=True)
class ButtonDrawing:
    """This drawing is of a button, with its key in the corner."""

    label: str
    key: str = ""
    tone: Tone = Tone.PLAIN
    live: bool = True
    chosen: bool = False
    detail: str = ""
    size: int = 16

    @property
    def words(self) -> str:
        return f"{self.label} {self.detail}".strip()

    def paint(self, painter: QPainter, box: QRectF) -> None:
        colours = theme.current()
        foreground, fill = tone_colours(self.tone)
        if not self.live and not self.chosen:
            foreground = colours.edge
            draw_box(painter, box, 9, None, colours.line)
        elif self.chosen:
            draw_box(
                painter, box, 9, fill, colours.text if self.tone is Tone.PRIMARY else foreground, 3 if self.live else 1
            )
        else:
            draw_box(painter, box, 9, fill, colours.line if self.tone is Tone.PLAIN or colours is theme.LIGHT else None)
        if self.key:
            muted = colours.muted if self.tone is Tone.PLAIN else foreground
            draw_text(painter, QRectF(0, 3, box.width() - 6, 13), self.key, 11, muted, SEMIBOLD, RIGHT)
        self._paint_words(painter, box.adjusted(6, 2, -6, -2), foreground)

    def _paint_words(self, painter: QPainter, box: QRectF, foreground: str) -> None:
        if self.detail and box.height() < 56:
            draw_amount(painter, box, f"{self.label}  {self.detail}", 20, foreground, CENTRE)
        elif self.detail:
            top = (box.height() - 52) / 2
            size = fitting_size(self.label, box.width(), 16, _SMALLEST_LABEL, SEMIBOLD)
            draw_text(painter, band(box, top, 22), self.label, size, foreground, SEMIBOLD)
            draw_amount(painter, band(box, top + 22, 30), self.detail, 26, foreground, CENTRE)
        elif text_width(self.label, _SMALLEST_LABEL + 1, SEMIBOLD) <= box.width():
            size = fitting_size(self.label, box.width(), self.size, _SMALLEST_LABEL, SEMIBOLD)
            draw_text(painter, box, self.label, size, foreground, SEMIBOLD)
        else:
            size = wrapped_size(self.label, box.width(), box.height(), 15, _SMALLEST_LABEL, SEMIBOLD)
            draw_wrapped(painter, box, self.label, size, foreground, SEMIBOLD, CENTRE)


def button(screen: Screen, choice: Choice, box: QRectF, size: int = 16) -> Element:
    """The key is printed only while it would press this very button."""
    live = screen.offers(choice.name)
    key = choice.keys[0] if live and choice.keys and screen.choice_for(choice.keys[0]) is choice else ""
    sign = "" if key in (choice.label, "BackSpace") else key_sign(key)
    drawing = ButtonDrawing(choice.label, sign, choice.tone, live, choice.chosen, choice.detail, size)
    return Element(choice.name, box, drawing, live, recurs=True)


def buttons_from_right(screen: Screen, choices: Sequence[Choice], strip: QRectF, size: int = 15) -> Iterator[Element]:
    """Each as wide as its label. The leftmost comes last."""
    right = strip.right()
    for choice in reversed(choices):
        named_key = choice.keys and len(key_sign(choice.keys[0])) > 2
        width = max(theme.TOUCH, round(text_width(choice.label, size, SEMIBOLD)) + (52 if named_key else 36))
        yield button(screen, choice, QRectF(right - width, strip.y(), width, strip.height()), size)
        right -= width + 6


def key_sign(key: str) -> str:
    return _KEY_SIGNS.get(key, key.upper())
