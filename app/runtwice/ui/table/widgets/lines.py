"""A widget for each kind of line in a list. `show_line` gives the least and the most height that the line can use."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from runtwice.output.text import Tone
from runtwice.ui.kit.theme import TOUCH
from runtwice.ui.kit.widgets.basics import column, fill, row, set_look, sharing
from runtwice.ui.kit.widgets.fitting import FittedLabel, Lettering, wrapped_height
from runtwice.ui.kit.widgets.painting import BOLD, RIGHT, fitting_size, text_width
from runtwice.ui.table.view.parts import Heading, ListItem, TextLine
from runtwice.ui.table.widgets.buttons import TapButton, Tapped


def _show_amount(target: FittedLabel, amount: str, room: float, most: int) -> None:
    """An amount is given all the width that it needs, so it is never cut short."""
    size = fitting_size(amount, room, most, target.lettering.least, BOLD)
    target.setFixedWidth(int(text_width(amount, size, BOLD)) + 2)
    target.say(amount, target.lettering._replace(most=size))


class HeadingLine(QWidget):
    """This line starts a group, and may have the group's amount."""

    def __init__(self, scale: float) -> None:
        super().__init__()
        self._scale = scale
        self._text = FittedLabel(Lettering(14, 11, BOLD).scaled(scale))
        self._amount = FittedLabel(Lettering(20, 20, BOLD).scaled(scale), RIGHT)
        for each in (self._text, self._amount):
            each.set_ink("muted")
        fill(self, both := sharing(row(self._text, self._amount), 1, 1))
        both.setContentsMargins(round(6 * scale), 0, round(6 * scale), 0)

    def show_line(self, heading: Heading, width: int, pixels: int) -> tuple[int, int]:
        self._text.say(heading.text.upper())
        _show_amount(self._amount, heading.amount, width / 2, self._amount.lettering.least)
        self.setAccessibleName(f"{heading.text} {heading.amount}".strip())
        room = width - self._amount.width() - round(20 * self._scale)
        least = max(
            round((25 if heading.amount else 20) * self._scale),
            wrapped_height(self._text.words, room, self._text.lettering.least, BOLD),
        )
        return least, max(least, round(30 * self._scale))


class SentenceLine(QWidget):
    """This line is a sentence, perhaps after a key or a step's number."""

    def __init__(self, scale: float) -> None:
        super().__init__()
        self._margin = round(6 * scale)
        self._key = FittedLabel(Lettering(16, 16, BOLD), Qt.AlignmentFlag.AlignTop)
        self._text = FittedLabel(Lettering(16, 16), Qt.AlignmentFlag.AlignTop)
        self._key.set_ink(Tone.ASKING)
        fill(self, both := sharing(row(self._key, self._text, spacing=0), 1, 1))
        both.setContentsMargins(self._margin, 0, self._margin, 0)

    def show_line(self, line: TextLine, width: int, pixels: int, longest_key: str = "") -> tuple[int, int]:
        indent = int(text_width(longest_key, pixels, BOLD)) + 2 * self._margin if line.key else 0
        self._key.setFixedWidth(indent)
        self._key.say(line.key, Lettering(pixels, pixels, BOLD))
        self._text.say(line.text, Lettering(pixels, pixels))
        self._text.set_ink(line.tone)
        self.setAccessibleName(f"{line.key} {line.text}".strip())
        least = wrapped_height(self._text.words, width - indent - 2 * self._margin, pixels)
        return least, least + pixels // 3


class ItemLine(TapButton):
    """This line is boxed, as a push is. Its words grow with its height."""

    def __init__(self, tapped: Tapped, scale: float) -> None:
        super().__init__(tapped)
        self._scale, self._item = scale, ListItem("")
        self._title = FittedLabel(Lettering(18, 14, BOLD).scaled(scale))
        self._detail = FittedLabel(Lettering(16, 12).scaled(scale))
        self._amount = FittedLabel(Lettering(26, 20, BOLD).scaled(scale), RIGHT)
        self._detail.set_ink("muted")
        for each in (self._title, self._amount):
            each.set_ink(Tone.PLAIN)  # as clear when the line cannot be tapped
        self._words = column(self._title, self._detail, spacing=0)
        fill(self, both := sharing(row(self._words, self._amount), 1, 1))
        both.setContentsMargins(round(12 * scale), 2, round(12 * scale), 2)

    def show_line(self, item: ListItem, width: int, pixels: int) -> tuple[int, int]:
        self._item = item
        self.setEnabled(item.action is not None)
        self.setAccessibleName(", ".join(filter(None, [item.title, item.amount, item.detail])))
        set_look(self, "choice item" + (" lit" if item.large else " chosen") * item.chosen)
        self._title.say(item.title, Lettering(28 if item.large else 18, 14, BOLD).scaled(self._scale))
        self._detail.say(item.detail)
        self._detail.setVisible(bool(item.detail))
        self._fit_amount()
        # A long detail goes on to more lines, and never under the amount.
        room = width - self._amount_room(width) - round(34 * self._scale)
        detail = wrapped_height(item.detail, room, self._detail.lettering.least + 1)
        title = wrapped_height(item.title, room, round(16 * self._scale), BOLD)
        sharing(self._words, title + 2, detail)
        self._title.setMaximumHeight(max(title, round(36 * self._scale)))
        self._detail.setMaximumHeight(max(detail, round(24 * self._scale)))
        least = max(round(TOUCH * self._scale), title + detail + 6)
        return least, max(least, round((110 if item.large else 58) * self._scale))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_amount()

    def _amount_room(self, width: int) -> int:
        """At least what the smallest figures need, and more only while the words can spare it."""
        item, scale = self._item, self._scale
        least = text_width(item.amount, self._amount.lettering.least, BOLD)
        words = max(text_width(item.detail, round(14 * scale)), text_width(item.title, round(20 * scale), BOLD))
        spare = min(width / 2, width - words - 36 * scale, text_width(item.amount, round(56 * scale), BOLD))
        return int(max(least, spare)) + 1

    def _fit_amount(self) -> None:
        most = min(round((56 if self._item.large else 26) * self._scale), int(self.height() * 0.68))
        _show_amount(self._amount, self._item.amount, self._amount_room(self.width()), most)
