"""People's words, made safe to show. A ledger may hold any character, so this is done on the way out."""

import re

# Control codes steer a terminal, and an override such as U+202E turns round the amounts that follow a name.
_STEERING = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def visible(words: str) -> str:
    return words if words.isprintable() else _STEERING.sub("\ufffd", words)


def one_line(words: str) -> str:
    """So that no name passes for a line of its own."""
    return visible(words).replace("\n", " ").replace("\t", " ")
