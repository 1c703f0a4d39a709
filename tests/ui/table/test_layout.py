"""Every state at each size: nothing clipped or overlapping, and everything large enough to hit and to read."""

import re
from gettext import NullTranslations
from itertools import combinations

import pytest
from PySide6.QtCore import QPoint, QRect, QRectF
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QLineEdit

from runtwice.core import language
from runtwice.ui.felt import drawing
from runtwice.ui.kit import theme
from runtwice.ui.kit.widgets.app import apply_theme, make_app
from runtwice.ui.kit.widgets.canvas import Picture
from runtwice.ui.table.widgets.line_list import LineList
from tests.support.layout import check_screen, is_large_enough, painted, settled
from tests.support.table_scenes import SCENES, play

SIZES = ((1024, 600), (800, 1280), (1920, 1080))


def check_form(form, room=(1024, 570)):  # with a title bar
    assert QRect(0, 0, *room).contains(form.rect())
    controls = [each for kind in (QAbstractButton, QComboBox, QLineEdit) for each in form.findChildren(kind)]
    controls = [each for each in controls if not isinstance(each.parent(), QComboBox)]
    boxes = [QRect(each.mapTo(form, each.rect().topLeft()), each.size()) for each in controls]
    assert all(is_large_enough(each) and each.accessibleName() for each in controls)
    assert not any(first.intersects(second) for first, second in combinations(boxes, 2))


@pytest.mark.parametrize("scene", SCENES)
def test_every_state_fits(supervisor, sit, scene):
    dealer = play(sit(**SCENES[scene][0]), scene)
    for size in SIZES:
        dealer.window.resize(*size)
        check_screen(dealer)
    if dealer.form:
        check_form(dealer.form)


@pytest.mark.parametrize("scene", ["push", "stacks", "stacks-by-cards", "hi-lo", "hi-lo-by-cards", "building"])
def test_a_three_way_push_needs_no_scrolling_and_no_instruction_is_smaller_than_a_seats_label(sit, scene):
    dealer = play(sit(size=(1024, 600), **SCENES[scene][0]), scene)
    while dealer.can_tap("pot-before"):
        dealer.tap("pot-before")
    while True:
        check_screen(dealer)
        assert "scroll" not in dealer.shown
        sentences = [each for name, each in dealer.shown.items() if name.startswith(("lead", "order-"))]
        sizes = [pixels for each in sentences for _words, pixels in painted(each)]
        assert min([*sizes, dealer.shown["question"].headline.font().pixelSize()]) >= drawing.SEAT_LABEL
        if not dealer.can_tap("next-pot"):
            break
        dealer.tap("next-pot")
    assert dealer.table.screen.main[-1].tone == "primary"


def test_four_card_hands_keep_their_amounts_on_a_small_screen(sit, monkeypatch):
    dealer, amounts = play(sit(size=(1024, 600), **SCENES["four-cards"][0]), "four-cards"), []
    dealer.type("c")
    monkeypatch.setattr(drawing, "draw_amount", lambda _painter, _box, amount, *_style: amounts.append(amount))
    dealer.window.grab()
    amounts.remove("Main $1,200 · Side $1,400")
    assert sorted(amounts) == ["$1,100", "$1,100", "$1,300", "$1,300", "$400"]


def test_the_parts_follow_a_window_that_is_made_narrower(sit):
    dealer = settled(play(sit(size=(1280, 680)), "push"))
    dealer.window.resize(1030, 680)
    check_screen(dealer)


def test_a_form_fits_an_upright_screen(sit):
    check_form(play(sit(size=(800, 1280)), "set-up").form, (800, 1250))


@pytest.mark.parametrize("scene", ["set-up", "signing", "about"])
def test_a_dialog_is_magnified_with_the_table(sit, scene):
    form = play(sit(size=(3840, 2160), **SCENES[scene][0]), scene).form
    check_form(form, (3840, 2100))
    assert min(each.height() for each in form.findChildren(QAbstractButton)) > 2.5 * theme.TOUCH
    assert min(each.font().pixelSize() for each in form.findChildren(QLabel) if each.isVisible()) > 2.5 * 13


def test_a_long_list_says_that_there_is_more(dealer):
    dealer.window.resize(1024, 600)
    settled(dealer.type("1 2 3 4 5 6 7 8 9"))
    last = dealer.shown[f"line-{len(dealer.lines) - 1}"]
    assert last.visibleRegion().isEmpty() and dealer.reads("scroll") == "↓ More below"
    assert dealer.tap("scroll").reads("scroll") == "↑ Back to the top"
    assert last.visibleRegion().boundingRect() == last.rect()
    assert dealer.type("Prior").reads("scroll") == "↓ More below"


def test_the_theme_changes_while_the_window_is_open(dealer):
    try:
        dealer.type("? t Escape")
        (listed,) = [each for each in settled(dealer).window.findChildren(LineList) if each.isVisible()]
        corner = listed.mapTo(dealer.window, listed.rect().bottomLeft() + QPoint(20, -20))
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
    said = [dealer.reads(name) for name in dealer.shown if name != "dealer"]
    assert [words for words in said if re.search("[a-z]", words) and "«" not in words] == []


def test_a_key_in_the_corner_does_not_cut_the_name_of_the_game(sit):
    dealer = settled(sit(size=(1024, 600), game="omaha-hilo", double_board=True).type("2"))
    game = dealer.shown["game"]
    (picture := Picture()).show_drawing(game.painted.element.drawing)  # the button itself paints from a cache
    picture.resize(game.size())
    assert painted(picture)[0][0].endswith("hi-lo")


def test_each_pots_winner_has_a_line_of_its_own_on_the_felt(qapp, monkeypatch):
    lines = []
    monkeypatch.setattr(drawing, "draw_text", lambda _painter, _box, words, *_how: lines.append(words))
    drawing._draw_board_label(None, QRectF(0, 0, 170, 70), "Board 1", "Main pot: seat 3\nSide pot: seat 1")
    assert lines == ["Board 1", "Main pot: seat 3", "Side pot: seat 1"]
