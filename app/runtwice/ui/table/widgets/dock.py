"""Under the felt: the question, and whatever answers it."""

from collections.abc import Iterator
from functools import partial
from math import ceil

from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from runtwice.core.cards import DECK, Card
from runtwice.output.text import Tone
from runtwice.ui.kit.theme import TOUCH
from runtwice.ui.kit.widgets.basics import column, fill, row, set_look, sharing
from runtwice.ui.kit.widgets.canvas import Canvas
from runtwice.ui.kit.widgets.cards import CardPicker
from runtwice.ui.kit.widgets.fitting import (
    BOLD,
    RIGHT,
    FittedLabel,
    Ink,
    Lettering,
    fitted,
    fitting_size,
    line_height,
    wrapped_height,
)
from runtwice.ui.table.view.screen import Screen
from runtwice.ui.table.widgets.buttons import Buttons, Shape, Tapped
from runtwice.ui.table.widgets.input import allow_quick_taps
from runtwice.ui.table.widgets.push_panel import push_elements

_GAP = 4
_PAD_ROWS, _PAD_COLUMNS = 4, 3
_PUSH_ROWS = 3  # the push needs the height of so many rows of buttons
_CARD_NAMES = {card: f"card-{card}" for card in DECK}


class Dock(QWidget):
    """The question, over a number pad, rows of answers, the deck or the push."""

    def __init__(self, tapped: Tapped, shape: Shape) -> None:
        super().__init__()
        self._tapped, self._shape = tapped, shape
        scale, gap = shape.scale, shape.px(_GAP)
        self._strip_height = shape.px(46 if shape.low else 54)
        self.usual_height = self._strip_height + _PAD_ROWS * (shape.px(TOUCH if shape.low else 52) + gap)

        headline, sentence = Lettering(21, 14, BOLD).scaled(scale), Lettering(15, 12).scaled(scale)
        self.question = HeadlinedText("question", headline, sentence)
        self._aside = Buttons(tapped, 15, scale, snug=True)
        self._aside.setFixedHeight(shape.px(TOUCH))
        self._strip = fill(QWidget(), row(self.question, self._aside, spacing=2 * gap))

        self._pad, self._rows = Buttons(tapped, 24, scale, gap=_GAP), Buttons(tapped, 20, scale, gap=_GAP)
        self._entry = FittedLabel(Lettering(32, 16, BOLD).scaled(scale), RIGHT)
        self._entry_box = fill(QFrame(), entry := row(self._entry))
        self._entry_box.setObjectName("entry")
        entry.setContentsMargins(shape.px(12), 0, shape.px(12), 0)
        self._push = Canvas(scale)
        self._push.tapped.connect(tapped)
        self.picker = CardPicker()
        self.picker.picked.connect(self._pick)

        answers = column(self._entry_box, self._rows, self.picker, self._push, None, spacing=gap)
        self._answers = sharing(answers, 1, 1, 1, 1)
        keys = sharing(row(self._pad, self._answers, spacing=3 * gap), 38, 62)
        self.column = sharing(column(self._strip, keys, spacing=gap), 0, 1)
        fill(self, self.column)
        for part in (self._pad, self._rows, self.picker, self._entry_box, self._push):
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            part.hide()
        allow_quick_taps(self._pad)
        allow_quick_taps(self.picker)
        self._offered: set[Card] = set(DECK)

    def show_screen(self, screen: Screen, width: int) -> None:
        prompt = screen.prompt
        self._aside.show_choices(screen, prompt.aside)
        self._show_pad(screen)
        self._rows.show_choices(screen, *prompt.rows)
        self._answers.setStretch(1, len(prompt.rows))
        self._rows.setMinimumHeight(ceil(max(0, len(prompt.rows) * (TOUCH + _GAP) - _GAP) * self._shape.scale))
        if prompt.picker:
            offered = {card for card, name in _CARD_NAMES.items() if screen.offers(name)}
            for card in offered ^ self._offered:
                self.picker.buttons[card].setEnabled(card in offered)
            self._offered = offered
        self.picker.setVisible(prompt.picker)
        self._push.setVisible(bool(screen.push))
        self._push.show_fitted(partial(push_elements, screen.push))

        hint, warning = screen.notice or prompt.hint, screen.notice or prompt.insists
        read_out = f"{prompt.question} {hint}".strip()
        self.question.say(prompt.question, hint, read_out, (Tone.PLAIN, Tone.WARN if warning else "muted"))
        # A long question takes room from the answers, as long as they stay large enough to hit.
        beside = self._aside.width() + self._shape.px(2 * _GAP) if prompt.aside else 0
        rows_below = len(prompt.rows) + (_PUSH_ROWS if screen.push else 0)
        most = self.usual_height - rows_below * self._shape.px(TOUCH + _GAP)
        wanted = 0 if prompt.pad or prompt.picker else self.question.height_at(width - beside)
        self._strip.setFixedHeight(max(self._strip_height, min(most, wanted)))

    def named(self) -> Iterator[QWidget]:
        yield self.question
        if not self._entry_box.isHidden():
            yield self._entry_box
        for each in (self._rows, self._pad, self._aside):
            yield from each.named()
        if not self.picker.isHidden():
            yield from self.picker.buttons.values()
        if not self._push.isHidden():
            yield from self._push.named()

    def _show_pad(self, screen: Screen) -> None:
        prompt = screen.prompt
        rows = (prompt.pad[at : at + _PAD_COLUMNS] for at in range(0, len(prompt.pad), _PAD_COLUMNS))
        self._pad.show_choices(screen, *rows)
        if prompt.pad:
            self._entry.say(prompt.entry)
            self._entry_box.setAccessibleName(prompt.entry)
            set_look(self._entry_box, "entry wrong" if prompt.insists else "entry")
            self._entry_box.setMaximumHeight(self._shape.px(64))
        self._entry_box.setVisible(bool(prompt.pad))

    def _pick(self, card: Card) -> None:
        self._tapped(_CARD_NAMES[card])


class HeadlinedText(QFrame):
    """A headline over a sentence. A screen reader announces them when they change."""

    def __init__(self, name: str, headline: Lettering, sentence: Lettering) -> None:
        super().__init__()
        self.setObjectName(name)
        self.headline, self.sentence = FittedLabel(headline), FittedLabel(sentence)
        self._column = sharing(column(self.headline, self.sentence, spacing=0), 1, 1)
        fill(self, self._column)

    def say(self, headline: str, sentence: str, read_out: str, inks: tuple[Ink, Ink] = (Tone.PLAIN, "muted")) -> None:
        self.headline.set_ink(inks[0])
        self.sentence.set_ink(inks[1])
        if read_out != self.accessibleName():
            self.headline.say(headline)
            self.sentence.say(sentence)
            self._share_room()
            self.setAccessibleName(read_out)
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, read_out))

    def pad(self, across: int, down: int) -> None:
        self._column.setContentsMargins(across, down, across, down)

    def height_at(self, width: int) -> int:
        """Gives the preferred height. A headline that nearly fits on one line is set smaller, and not on two."""
        margins, (most, least, weight) = self._column.contentsMargins(), self.headline.lettering
        width -= 2 * (margins.left() + self.frameWidth())
        size = fitting_size(self.headline.words, width, most, (most + least) // 2, weight)
        above = wrapped_height(self.headline.words, width, size, weight)
        below = wrapped_height(self.sentence.words, width, self.sentence.lettering.most)
        return max(above, line_height(most)) + below + 2 * (margins.top() + self.frameWidth())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_room()

    def _share_room(self) -> None:
        room = self.contentsRect().marginsRemoved(self._column.contentsMargins())
        headline, sentence = self.headline, self.sentence
        most, least, weight = headline.lettering
        kept = wrapped_height(headline.words, room.width(), (most + 3 * least) // 4, weight)
        text, pixels = fitted(sentence.words, room.width(), room.height() - kept, sentence.lettering)
        sentence.setFixedHeight(len(text.splitlines()) * line_height(pixels))
