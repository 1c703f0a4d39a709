"""Under the table: the question, and whatever answers it."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from runtwice.core.language import _
from runtwice.ui.kit import theme
from runtwice.ui.kit.widgets.canvas import Drawing, Element, drawn
from runtwice.ui.kit.widgets.painted_text import (
    SMALLEST_AMOUNT,
    band,
    draw_amount,
    draw_wrapped,
    split_across,
    split_down,
    wrapped_height,
    wrapped_size,
)
from runtwice.ui.kit.widgets.painting import BOLD, CENTRE, LEFT, RIGHT, SEMIBOLD, draw_box, draw_text, fitting_size
from runtwice.ui.table.drawing.buttons import button, buttons_from_right
from runtwice.ui.table.steps.prompt import ChoiceRow
from runtwice.ui.table.view.parts import ListItem
from runtwice.ui.table.view.screen import Screen

KEY_GAP = 4
_QUESTION, _HINT = 21, 14


def question_drawing(question: str, hint: str = "", warning: bool = False) -> Drawing:
    return drawn(f"{question} {hint}".strip(), _draw_question, question, hint, warning)


def _draw_question(painter: QPainter, box: QRectF, question: str, hint: str, warning: bool) -> None:
    colours, width = theme.current(), box.width()
    foreground = colours.warn if warning else colours.muted
    hint_size = wrapped_size(hint, width, box.height() - 24, _HINT + warning, 12)
    below = min(box.height() - 22, wrapped_height(hint, width, hint_size))
    size = wrapped_size(question, width, box.height() - below, _QUESTION, 14, BOLD)
    above = wrapped_height(question, width, size, BOLD)
    top = max(0, (box.height() - above - below) / 2)
    draw_wrapped(painter, band(box, top, above), question, size, colours.text, BOLD)
    draw_wrapped(painter, band(box, top + above, below), hint, hint_size, foreground)


def _draw_entry(painter: QPainter, box: QRectF, words: str, wrong: bool) -> None:
    colours = theme.current()
    draw_box(painter, box, 9, colours.panel, colours.bad if wrong else colours.focus, 2)
    draw_amount(painter, box.adjusted(12, 0, -12, 0), words, 32, colours.text, RIGHT)


def _draw_total(painter: QPainter, box: QRectF, item: ListItem) -> None:
    colours, inner = theme.current(), box.adjusted(8, 0, -8, 0)
    draw_box(painter, box, 12, colours.panel)
    figure = max(SMALLEST_AMOUNT, min(32, int(box.height() - 40)))
    top = (box.height() - figure - 28) / 2
    size = fitting_size(item.title, inner.width(), 17, 14, SEMIBOLD)
    draw_text(painter, band(inner, top, 22), item.title, size, colours.muted, SEMIBOLD)
    draw_amount(painter, band(inner, top + 20, figure + 8), item.amount, figure, colours.text, CENTRE)


def _draw_caption(painter: QPainter, box: QRectF, words: str) -> None:
    draw_text(painter, box, words.upper(), 13, theme.current().muted, BOLD, LEFT)


def dock_elements(screen: Screen, area: QRectF, keys: QRectF) -> Iterator[Element]:
    """`keys` is the part that the number pad or the card picker needs."""
    prompt = screen.prompt
    strip = band(area, 0, keys.y() - area.y() - KEY_GAP)
    aside = list(
        buttons_from_right(screen, prompt.aside, band(strip, (strip.height() - theme.TOUCH) // 2, theme.TOUCH))
    )
    yield from aside
    strip.setRight(aside[-1].box.x() - 8 if aside else strip.right())
    hint = screen.notice or prompt.hint
    if prompt.rows and not prompt.pad:
        # A long question, such as the one for a side pot alone, takes room from the buttons.
        wanted = wrapped_height(prompt.question, strip.width(), 18, BOLD) + wrapped_height(hint, strip.width(), _HINT)
        most = area.height() - len(prompt.rows) * (theme.TOUCH + 8)
        strip.setHeight(max(strip.height(), min(most, round(wanted) + 4)))
        keys = area.adjusted(0, strip.height() + KEY_GAP, 0, 0)
    yield Element("question", strip, question_drawing(prompt.question, hint, bool(screen.notice) or prompt.insists))

    if prompt.pad:
        yield from _pad(screen, keys)
    elif prompt.rows:
        yield from _rows(screen, prompt.rows, band(keys, 0, min(keys.height(), len(prompt.rows) * 120)))
    elif screen.totals and not prompt.picker:
        yield from _totals(screen.totals, keys)


def _pad(screen: Screen, area: QRectF) -> Iterator[Element]:
    prompt, width = screen.prompt, round(area.width() * 0.38)
    lines = split_down(QRectF(area.x(), area.y(), width, area.height()), 4, KEY_GAP)
    boxes = [box for line in lines for box in split_across(line, 3, KEY_GAP)]
    yield from (button(screen, key, box, 24) for key, box in zip(prompt.pad, boxes, strict=True))
    entry, *rows = split_down(area.adjusted(width + 12, 0, 0, 0), 4, KEY_GAP)
    yield Element("entry", entry, drawn(prompt.entry, _draw_entry, prompt.entry, prompt.insists))
    for row, line in zip(prompt.rows, rows, strict=False):
        yield from (
            button(screen, each, box, 17) for each, box in zip(row, split_across(line, len(row), KEY_GAP), strict=True)
        )


def _rows(screen: Screen, rows: Sequence[ChoiceRow], area: QRectF) -> Iterator[Element]:
    for row, line in zip(rows, split_down(area, len(rows)), strict=True):
        boxes = split_across(line, len(row), 8 if len(row) < 7 else KEY_GAP)
        size = 22 if line.height() > 70 else 18
        yield from (button(screen, choice, box, size) for choice, box in zip(row, boxes, strict=True))


def _totals(totals: Sequence[ListItem], area: QRectF) -> Iterator[Element]:
    caption = _("Totals, to check against")
    yield Element("totals", band(area, 0, 24), drawn(caption, _draw_caption, caption))
    across = len(totals) if len(totals) < 5 else (len(totals) + 1) // 2
    lines = split_down(area.adjusted(0, 26, 0, 0), 1 if across == len(totals) else 2)
    boxes = [box for line in lines for box in split_across(line, across)]
    for place, (total, box) in enumerate(zip(totals, boxes, strict=False)):
        words = _("{seat} gets {amount} in all").format(seat=total.title, amount=total.amount)
        yield Element(f"total-{place}", box, drawn(words, _draw_total, total))
