"""Text for people: its tone, shares as percentages, and making what people typed safe to show."""

import re
from enum import StrEnum
from fractions import Fraction

# Control codes steer a terminal, and an override such as U+202E turns round the amounts that follow a name.
_STEERING = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def visible(words: str) -> str:
    return words if words.isprintable() else _STEERING.sub("\ufffd", words)


def one_line(words: str) -> str:
    """The text on one line and with nothing hidden, so that no name passes for a line of its own."""
    return visible(words).replace("\n", " ").replace("\t", " ")


class Tone(StrEnum):
    """The weight of a message, a tag or a button."""

    PLAIN = "plain"
    GOOD = "good"
    WARN = "warn"
    BAD = "bad"
    ASKING = "asking"  # it waits for an answer
    PRIMARY = "primary"  # the usual next step
    ALERT = "alert"  # it calls the floor


def percent(share: Fraction | float, places: int = 1) -> str:
    """A share as a percentage. Rounding never turns a slim chance into 0%, or a likely one into 100%."""
    least = 10**-places / 100
    if 0 < share < least:
        return f"<{least:.{places}%}"
    if 1 - least < share < 1:
        return f">{1 - least:.{places}%}"
    return f"{float(share):.{places}%}"
