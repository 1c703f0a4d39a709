"""A headline over a sentence: a question, or a verdict."""

from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QResizeEvent
from PySide6.QtWidgets import QFrame

from runtwice.output.text import Tone
from runtwice.ui.kit.widgets.basics import column, fill, sharing
from runtwice.ui.kit.widgets.fitting import FittedLabel, Ink, Lettering, fitted, line_height, wrapped_height
from runtwice.ui.kit.widgets.painting import fitting_size


class HeadlinedText(QFrame):
    """A message shares its room between a headline and a sentence, and a screen reader says it when it changes."""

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
        """What it would like. A headline that nearly fits on one line is set smaller, and not on two."""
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
