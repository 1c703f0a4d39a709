"""Every state at three sizes: nothing clipped or overlapping, and everything large enough to hit and to read."""

import re
from gettext import NullTranslations
from itertools import combinations

import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLabel, QLineEdit
from runtwice.ui.table.drawing import buttons, dock, layout, lists

from runtwice.core import language
from runtwice.ui.felt.drawing import seats, table
from runtwice.ui.kit import theme
from runtwice.ui.kit.widgets import painted_text, painting
from runtwice.ui.kit.widgets.app import apply_theme, make_app
from tests.support.table_scenes import SCENES, play

SIZES = ((1024, 600), (1280, 800), (3840, 2160))
# The header's set-up line and a player's name may end in …, and a tap on either shows it all.
MAY_BE_CUT = re.compile(r"Player|-limit")


@pytest.fixture
def drawn(monkeypatch):
    """Each text that is painted, with its size, and whether it had room."""
    texts = []

    def line(painter, box, words, pixels, colour, weight=painting.REGULAR, *others, **named):
        texts.append((words, pixels, painting.text_width(words, pixels, weight) <= box.width() + 0.5))
        painting.draw_text(painter, box, words, pixels, colour, weight, *others, **named)

    def wrapped(painter, box, words, pixels, colour, weight=painting.REGULAR, *others):
        texts.append(
            (words, pixels, painted_text.wrapped_height(words, box.width(), pixels, weight) <= box.height() + 1)
        )
        draw_wrapped(painter, box, words, pixels, colour, weight, *others)

    draw_wrapped = painted_text.draw_wrapped
    for module in (buttons, dock, table, painted_text, layout, lists, seats):
        monkeypatch.setattr(module, "draw_text", line)
        monkeypatch.setattr(module, "draw_wrapped", wrapped, raising=False)
    return texts


def is_large_enough(widget):
    return min(widget.width(), widget.height()) >= theme.TOUCH


def check_elements(window):
    widgets = {name: window.widget(name) for name, element in window.elements.items() if not element.behind}
    if window.picker.isVisible():
        widgets["picker"] = window.picker
        assert all(is_large_enough(each) and each.accessibleName() for each in window.picker.buttons.values())
    for name, widget in widgets.items():
        assert window.rect().contains(widget.geometry()), name
        assert name == "picker" or widget.accessibleName(), name
        assert not isinstance(widget, QAbstractButton) or is_large_enough(widget), name
    for (one, first), (other, second) in combinations(widgets.items(), 2):
        assert not first.geometry().intersects(second.geometry()), (one, other)


def check_form(form, room=(1024, 570)):  # with a title bar
    assert QRect(0, 0, *room).contains(form.rect())
    controls = [each for kind in (QAbstractButton, QComboBox, QLineEdit) for each in form.findChildren(kind)]
    boxes = [QRect(each.mapTo(form, each.rect().topLeft()), each.size()) for each in controls]
    assert all(is_large_enough(each) and each.accessibleName() for each in controls)
    assert not any(first.intersects(second) for first, second in combinations(boxes, 2))


@pytest.mark.parametrize("scene", SCENES)
def test_every_state_fits(sit, drawn, scene):
    dealer = play(sit(**SCENES[scene][0]), scene)
    for size in SIZES:
        dealer.window.resize(*size)
        while dealer.can_tap("page-back"):
            dealer.tap("page-back")
        while True:
            QApplication.processEvents()
            check_elements(dealer.window)
            if not dealer.can_tap("page-on"):
                break
            dealer.tap("page-on")
    if dealer.form:
        check_form(dealer.form)
    assert drawn
    assert [words for words, _pixels, fits in drawn if not fits and not MAY_BE_CUT.search(words)] == []
    assert [words for words, pixels, _fits in drawn if re.fullmatch(r"\$[\d,.]+", words) and pixels < 20] == []


@pytest.mark.parametrize("scene", ["set-up", "signing", "about"])
def test_a_dialog_is_magnified_with_the_table(sit, scene):
    form = play(sit(size=(3840, 2160), **SCENES[scene][0]), scene).form
    check_form(form, (3840, 2100))
    assert min(each.height() for each in form.findChildren(QAbstractButton)) > 2.5 * theme.TOUCH
    assert min(each.font().pixelSize() for each in form.findChildren(QLabel) if each.isVisible()) > 2.5 * 13


def test_a_long_push_list_turns_pages_pot_by_pot_and_leaves_nothing_out(sit):
    dealer = play(sit(size=(1024, 600), **SCENES["full-push"][0]), "full-push")
    pages = [dealer.lines]
    while dealer.can_tap("page-on"):
        pages.append(dealer.type("Next").lines)
    assert len(pages) > 2 and sum(map(len, pages)) == len(dealer.table.screen.lines)
    assert all(page[0].startswith(("First", "Then")) for page in pages)


def test_the_theme_changes_while_the_window_is_open(dealer):
    try:
        dealer.type("? t Escape")
        corner = dealer.window.widget("panel").geometry().bottomLeft() + QPoint(20, -20)
        assert dealer.window.grab().toImage().pixelColor(corner).name() == theme.LIGHT.panel
    finally:
        apply_theme(theme.DARK)


class Marking(NullTranslations):
    def gettext(self, message):
        return f"«{message}»"

    def ngettext(self, one, many, count):
        return f"«{many}»"


@pytest.mark.parametrize("scene", ["amount", "consent", "floor-called", "dealing", "rule-45", "more", "keys"])
def test_every_word_can_be_translated(sit, monkeypatch, scene):
    make_app()
    monkeypatch.setattr(language, "_catalogue", Marking())
    dealer = play(sit(**SCENES[scene][0]), scene)
    said = [dealer.reads(name) for name in dealer.window.elements]
    assert [words for words in said if re.search("[a-z]", words) and "«" not in words] == []
