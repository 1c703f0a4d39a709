"""Every colour, once for the dark theme and once for the light. No widget names a colour of its own."""

from dataclasses import dataclass

from runtwice.output.text import Tone

FONT = "Inter"
TOUCH = 44  # the smallest target, in pixels
TEXT = 15  # pixels: the size of ordinary words

# Cards look the same in both themes.
CARD_FACE = "#fbfaf6"
CARD_DIMMED = "#d5dad8"  # a card that is not among the winning five
SUIT_COLOURS = {"s": "#15181c", "h": "#b81626", "d": "#0f55bf", "c": "#0a6a31"}
# Pale, so that none looks like a chip's denomination. Neighbours differ most.
_SEAT_COLOURS = (
    "#9ed3f5",
    "#ffc596",
    "#c9b6fa",
    "#cfe88a",
    "#f9adc8",
    "#8fe3d0",
    "#f5e59a",
    "#b4c2ff",
    "#dcc3a8",
    "#efb0f2",
)
PRACTICE_FELT = "#46306e"
ON_SEAT = "#15181c"  # words on a seat's colour


@dataclass(frozen=True, slots=True)
class Theme:
    """A set of colours. `text`, `muted`, `good`, `warn`, `bad` and `focus` can be read on every surface and fill."""

    name: str
    window: str
    panel: str
    raised: str
    line: str  # between things
    edge: str  # round a control
    text: str
    muted: str
    focus: str
    focus_fill: str
    good: str
    good_fill: str
    warn: str
    warn_fill: str
    bad: str
    bad_fill: str
    primary: str
    on_primary: str
    alert: str
    on_alert: str
    felt: str
    rail: str
    on_felt: str
    on_felt_muted: str
    winning: str  # round the five cards that win


DARK = Theme(
    name="dark",
    window="#11161a",
    panel="#1b232a",
    raised="#27323c",
    line="#33404b",
    edge="#718291",
    text="#f1f5f7",
    muted="#a4b3c0",
    focus="#7cc4ff",
    focus_fill="#173550",
    good="#4ad896",
    good_fill="#133a2b",
    warn="#f8c155",
    warn_fill="#3d3012",
    bad="#ff9c9c",
    bad_fill="#4d1d23",
    primary="#3ecf8e",
    on_primary="#08200f",
    alert="#f6b73c",
    on_alert="#241a04",
    felt="#14503c",
    rail="#2e241b",
    on_felt="#f4faf7",
    on_felt_muted="#b4dcca",
    winning="#ffbf1f",
)
LIGHT = Theme(
    name="light",
    window="#e9edf0",
    panel="#ffffff",
    raised="#f1f4f6",
    line="#cdd5dc",
    edge="#778592",
    text="#131a20",
    muted="#4b5966",
    focus="#0a58b8",
    focus_fill="#dbeafd",
    good="#09663a",
    good_fill="#d9f3e5",
    warn="#754c00",
    warn_fill="#fdeec8",
    bad="#a8182a",
    bad_fill="#fde1e3",
    primary="#0b7a46",
    on_primary="#ffffff",
    alert="#f6b73c",
    on_alert="#241a04",
    felt="#1c684d",
    rail="#6b513a",
    on_felt="#ffffff",
    on_felt_muted="#d2eee1",
    winning="#ffbf1f",
)
THEMES = {each.name: each for each in (DARK, LIGHT)}

_current = DARK


def current() -> Theme:
    """Gives the theme in use. Call it when painting, since the theme can change while a window is open."""
    return _current


def use(theme: Theme) -> None:
    """Sets the theme for painted widgets only. A window calls `app.apply_theme`, which restyles Qt's own too."""
    global _current
    _current = theme


def seat_colour(seat: int) -> str:
    """Gives a seat's own colour, which is the same in every hand and both themes."""
    return _SEAT_COLOURS[seat - 1]


def tone_colours(tone: Tone, theme: Theme | None = None) -> tuple[str, str]:
    """Gives a tone's colour for text, and the fill behind it."""
    colours = theme or current()
    return {
        Tone.PLAIN: (colours.text, colours.raised),
        Tone.PRIMARY: (colours.on_primary, colours.primary),
        Tone.ALERT: (colours.on_alert, colours.alert),
        Tone.GOOD: (colours.good, colours.good_fill),
        Tone.WARN: (colours.warn, colours.warn_fill),
        Tone.BAD: (colours.bad, colours.bad_fill),
        Tone.ASKING: (colours.focus, colours.focus_fill),
    }[tone]
