"""WCAG AA contrast, for every foreground on every surface that it is drawn on."""

from itertools import product

import pytest

from runtwice.ui.kit import theme


def luminance(colour):
    channels = [int(colour[at : at + 2], 16) / 255 for at in (1, 3, 5)]
    red, green, blue = (each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in channels)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(one, other):
    darker, lighter = sorted(map(luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def test_the_measure_itself():
    assert contrast("#000000", "#ffffff") == pytest.approx(21)
    assert contrast("#777777", "#ffffff") == pytest.approx(4.48, abs=0.01)


@pytest.mark.parametrize("name", theme.THEMES)
def test_text_and_edges_can_be_read(name):
    colours = theme.THEMES[name]
    surfaces = ("window", "panel", "raised")
    foregrounds = ("text", "muted", "good", "warn", "bad", "focus")
    text = [
        *product(foregrounds, (*surfaces, "good_fill", "warn_fill", "bad_fill", "focus_fill")),
        *(("on_primary", "primary"), ("on_alert", "alert"), ("on_felt", "felt"), ("on_felt_muted", "felt")),
    ]
    edges = [*product(["edge"], surfaces), ("winning", "felt")]

    def weaker_than(least, pairs):
        return [pair for pair in pairs if contrast(*(getattr(colours, token) for token in pair)) < least]

    assert weaker_than(4.5, text) == weaker_than(3, edges) == []


@pytest.mark.parametrize(
    ("foreground", "face"), list(product(theme.SUIT_COLOURS.values(), (theme.CARD_FACE, theme.CARD_DIMMED)))
)
def test_every_suit_can_be_read_on_a_card(foreground, face):
    assert contrast(foreground, face) >= 4.5


def test_every_seat_has_a_colour_of_its_own_on_which_words_can_be_read():
    colours = {theme.seat_colour(seat) for seat in range(1, 11)}
    assert len(colours) == 10 and all(contrast(theme.ON_SEAT, each) >= 7 for each in colours)
