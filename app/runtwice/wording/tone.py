"""How a thing is said. Each screen and terminal gives a tone its own colours."""

from enum import StrEnum


class Tone(StrEnum):
    """The weight of a message, a tag or a button."""

    PLAIN = "plain"
    GOOD = "good"
    WARN = "warn"
    BAD = "bad"
    ASKING = "asking"  # it waits for an answer
    PRIMARY = "primary"  # the usual next step
    ALERT = "alert"  # it calls the floor
