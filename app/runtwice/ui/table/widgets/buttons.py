"""Choices as buttons. A row keeps its buttons from one screen to the next, and changes only their words."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from runtwice.core.language import _
from runtwice.output.text import Tone
from runtwice.ui.kit import theme
from runtwice.ui.kit.theme import TOUCH
from runtwice.ui.kit.widgets.basics import column, fill, held_still, row, set_look, sharing
from runtwice.ui.kit.widgets.fitting import (
    BOLD,
    CENTRE,
    LEFT,
    RIGHT,
    SEMIBOLD,
    FittedLabel,
    Ink,
    Lettering,
    fitted,
    font,
    text_width,
)
from runtwice.ui.table.steps.prompt import ENTER, Choice
from runtwice.ui.table.view.screen import Screen

Tapped: TypeAlias = Callable[[str], object]
_KEY_SIGNS = {ENTER: "⏎", "Escape": "Esc", "Delete": "Del", "Left": "←", "Right": "→", "Z": "⇧Z", "BackSpace": ""}
_SMALLEST = 13
SMALLEST = QSize(800, 560)
USUAL = QSize(1280, 800)


class Face(NamedTuple):
    """Everything that a button shows of its choice."""

    name: str = ""
    label: str = ""
    detail: str = ""
    key: str = ""
    tone: Tone = Tone.PLAIN
    live: bool = False
    chosen: bool = False
    seat: int = 0


def face_of(screen: Screen, choice: Choice) -> Face:
    """Gives a choice's face. Where keys are in use, it prints its key while that would press this very button."""
    live = screen.offers(choice.name)
    has_key = screen.shows_keys and live and choice.keys and screen.choice_for(choice.keys[0]) is choice
    key = choice.keys[0] if has_key else ""
    sign = "" if key == choice.label else _KEY_SIGNS.get(key, key.title())
    return Face(choice.name, choice.label, choice.detail, sign, choice.tone, live, choice.chosen, choice.seat)


class _ChoiceButton(QPushButton):
    """Shows one choice, with its key in the corner, and reports its name when pressed. Only Tab gives it the focus."""

    def __init__(self, tapped: Tapped, pixels: int, scale: float, *, titled: bool = False) -> None:
        """`titled` aligns the label to the left, with its detail in small print below."""
        super().__init__(autoDefault=False)
        self._tapped = tapped
        self.clicked.connect(self._report)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.face, self._scale, self._titled = Face(), scale, titled
        self._lettering = Lettering(pixels, _SMALLEST, SEMIBOLD).scaled(scale)
        self._lines: list[FittedLabel] = []
        self._key = FittedLabel(Lettering(11, 11, SEMIBOLD).scaled(scale), RIGHT)
        self._key.setParent(self)
        self._key.setFixedSize(round(44 * scale), round(14 * scale))

    def show_face(self, face: Face) -> None:
        old, self.face = self.face, face
        if face.name != old.name:
            self.setObjectName(face.name)
            self.setDown(False)  # a finger that is on it came down on something else
        self.setEnabled(face.live)
        self.setAccessibleName(f"{face.label} {face.detail}".strip())
        self.setAccessibleDescription(_("Chosen") if face.chosen else "")
        # A seat's button is in its colour. With a yes or a no under it, only its name is.
        look = f"seat{face.seat}" if face.seat and not face.detail else face.tone
        set_look(self, f"choice {look} chosen" if face.chosen else f"choice {look}")
        self._key.say(face.key)
        if face.key and look is face.tone:
            self._key.set_ink("muted" if face.tone is Tone.PLAIN else face.tone)
        elif face.key:
            self._key.set_colours(theme.ON_SEAT)
        if face.detail or self._titled or self._lines:
            self._show_lines()
        self._refit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._key.move(self.width() - self._key.width() - round(6 * self._scale), round(3 * self._scale))
        self._refit()

    def _report(self) -> None:
        self._tapped(self.objectName())

    def _show_lines(self) -> None:
        """Shows the label and the detail as child labels, since a push button has only one font."""
        face, scale = self.face, self._scale
        if not self._lines:
            small, large = (
                Lettering(14 if self._titled else 17, 12, SEMIBOLD),
                Lettering(17 if self._titled else 26, 13, BOLD),
            )
            order = (large, small) if self._titled else (small, large)
            self._lines = [FittedLabel(each.scaled(scale), LEFT if self._titled else CENTRE) for each in order]
            self._column = sharing(column(*self._lines, spacing=0), *(each.most + 8 for each in order))
            fill(self, self._column)
            for line in self._lines:
                line.setMaximumHeight(round(line.lettering.most * 2.5))
        title, detail = self._lines
        side, under_key = round((10 if self._titled else 5) * scale), self._titled and not face.detail
        self._column.setContentsMargins(side, round(14 * scale) if under_key else 2, side, 3)
        title.say(face.label)
        detail.say(face.detail)
        title.setVisible(bool(face.detail) or self._titled)
        detail.setVisible(bool(face.detail))
        ink: Ink = face.tone if face.live or face.chosen else "muted"
        if face.seat and face.live:
            title.set_colours(theme.ON_SEAT, theme.seat_colour(face.seat))
        else:
            title.set_ink(ink)
        detail.set_ink("muted" if self._titled and face.tone is Tone.PLAIN else ink)

    def _refit(self) -> None:
        words = "" if self.face.detail or self._titled else self.face.label
        edge = round(10 * self._scale)
        text, pixels = fitted(words, self.width() - edge, self.height() - edge, self._lettering)
        if pixels != self.font().pixelSize():
            self.setFont(font(pixels, SEMIBOLD))
        self.setText(text.replace("&", "&&"))


class ButtonRow(QWidget):
    """A row of buttons that share its width equally. A `snug` row is only as wide as their words."""

    def __init__(
        self, tapped: Tapped, pixels: int, scale: float, *, snug: bool = False, titled: bool = False, gap: int = 6
    ) -> None:
        super().__init__()
        self._tapped, self._pixels, self._scale, self._snug, self._titled = tapped, pixels, scale, snug, titled
        self._buttons: list[_ChoiceButton] = []
        self._faces: Sequence[Face] = ()
        self.row = row(spacing=round(gap * scale))
        fill(self, self.row).hide()

    def show_choices(self, screen: Screen, choices: Sequence[Choice]) -> None:
        self.show_faces([face_of(screen, choice) for choice in choices])

    def show_faces(self, faces: Sequence[Face]) -> None:
        if faces != self._faces:
            with held_still(self.row):
                self._change_to(faces)

    def _change_to(self, faces: Sequence[Face]) -> None:
        while len(self._buttons) < len(faces):
            self._buttons.append(_ChoiceButton(self._tapped, self._pixels, self._scale, titled=self._titled))
            self.row.addWidget(self._buttons[-1], 1)
        for button, face in zip(self._buttons, faces, strict=False):
            if face != button.face:
                button.show_face(face)
            button.setVisible(True)
        for spare in self._buttons[len(faces) : len(self._faces)]:
            spare.hide()
            spare.setObjectName("")
            spare.face = Face()
        if self._snug:
            widths = list(map(self.width_for, faces))
            self.share(widths)
            self.setFixedWidth(sum(widths) + self.row.spacing() * max(0, len(widths) - 1))
        self._faces = faces
        self.setVisible(bool(faces))

    def share(self, parts: Sequence[int]) -> None:
        sharing(self.row, *parts)

    def width_for(self, face: Face) -> int:
        words = max(text_width(face.label, self._pixels, SEMIBOLD), text_width(face.detail, 14, BOLD))
        return round(max(TOUCH + 1, min(words, 200) + (40 if len(face.key) > 2 else 28)) * self._scale)

    def named(self) -> Iterator[QWidget]:
        return iter(self._buttons[: len(self._faces)])


# Between the two sizes of each pair the parts stretch. Beyond them, everything is scaled.
_WIDE, _UPRIGHT = (QSize(1024, 560), USUAL), (QSize(800, 1120), USUAL.transposed())

_STEPS = 20  # so that dragging a corner does not build the screen anew at every pixel


class Shape(NamedTuple):
    """What the screen's widgets need to know of the window when they are made."""

    scale: float
    upright: bool
    low: bool  # with no height to spare

    def px(self, length: float) -> int:
        return round(length * self.scale)

    @property
    def gap(self) -> int:
        return self.px(6 if self.low else 10)


def shape_of(size: QSize) -> Shape:
    upright = size.height() > size.width()
    shrunk, magnified = (
        min(size.width() * _STEPS // each.width(), size.height() * _STEPS // each.height()) / _STEPS
        for each in (_UPRIGHT if upright else _WIDE)
    )
    scale = min(shrunk, max(1.0, magnified))
    return Shape(scale, upright, size.height() < 700 * scale)
