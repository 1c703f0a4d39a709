"""A field that holds cards. Pressing it opens the deck, where they can be tapped or typed."""

from collections.abc import Callable, Collection
from contextlib import suppress

from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from runtwice.core.cards import Card, read_cards, write_cards
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.output.form import Remark
from runtwice.output.text import Tone
from runtwice.ui.kit import theme
from runtwice.ui.kit.widgets.basics import Banner, button, row
from runtwice.ui.kit.widgets.card_picker import CardPicker
from runtwice.ui.kit.widgets.cards import CARD_SHAPE, CardRow, card_name, draw_card
from runtwice.ui.kit.widgets.dialogs import Dialog
from runtwice.ui.kit.widgets.painting import draw_text, smooth_painter

MOST_CARDS = 6


class CardBox(QPushButton):
    """This button shows some cards, and opens the deck to change them."""

    changed = Signal()

    def __init__(self, hint: str, used: Callable[[], Collection[Card]]) -> None:
        super().__init__(autoDefault=False)
        self.cards: tuple[Card, ...] = ()
        self._hint, self._used = hint, used
        self.clicked.connect(self._open_deck)

    def set_cards(self, cards: tuple[Card, ...]) -> None:
        self.cards = cards
        self.setAccessibleDescription(", ".join(map(card_name, cards)))
        self.update()
        self.changed.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        inside = QRectF(self.rect()).adjusted(5, 5, -3, -5)
        with smooth_painter(self) as painter:
            if not self.cards:
                draw_text(painter, inside, self._hint, 15, theme.current().muted)
            step = min(inside.height() * CARD_SHAPE + 4, inside.width() / max(1, len(self.cards)))
            for place, card in enumerate(self.cards):
                draw_card(painter, QRectF(inside.x() + place * step, inside.y(), step - 2, inside.height()), card)

    def _open_deck(self) -> None:
        _Deck(self, self.accessibleName(), self.cards, set(self._used()) - set(self.cards), self.set_cards)


class _Deck(Dialog):
    def __init__(
        self,
        parent: QWidget,
        title: str,
        cards: tuple[Card, ...],
        used: set[Card],
        chosen: Callable[[tuple[Card, ...]], None],
    ) -> None:
        super().__init__(parent, title)
        self._used, self._chosen = used, chosen
        self._shown, self._picker, self._fault = CardRow(height=44), CardPicker(), Banner()
        self._typed = QLineEdit(placeholderText=_("Tap the cards, or type As Kd"))
        self._typed.setAccessibleName(_("Cards"))
        self._typed.textChanged.connect(self._show)
        self._typed.setText(write_cards(cards))
        self._show()
        self._picker.picked.connect(self._add)
        done = button(_("Done"), self._finish, "primary")
        done.setDefault(True)
        self.present(
            row(self._typed, self._shown, button(_("Rub out"), self._rub_out), button(_("Clear"), self._typed.clear)),
            self._picker,
            self._fault,
            row(None, button(_("Cancel"), self.reject), done),
        )
        self._typed.setFocus()
        self._typed.selectAll()

    def _show(self) -> None:
        with suppress(RunTwiceError):  # half a card, so far
            self._shown.set_cards(read_cards(self._typed.text())[:MOST_CARDS])
        self._picker.offer(used=self._used | set(self._shown.cards))
        self._fault.clear()

    def _add(self, card: Card) -> None:
        self._typed.setText(write_cards((*self._shown.cards, card)[:MOST_CARDS]))

    def _rub_out(self) -> None:
        self._typed.setText(write_cards(self._shown.cards[:-1]))

    def _finish(self) -> None:
        try:
            cards = read_cards(self._typed.text())
        except RunTwiceError as error:
            self._fault.say_error(error)
            return
        if len(cards) > MOST_CARDS:
            self._fault.say(Remark(_("Give {most} cards at most.").format(most=MOST_CARDS), Tone.BAD))
            return
        self._chosen(cards)
        self.accept()
