"""Standard input and output that are closed, full, or short of characters."""

import codecs
import io
import os
import sys
from contextlib import suppress

_PLAIN = {"♠": "s", "♥": "h", "♦": "d", "♣": "c", "·": "-", "’": "'", "…": "..."}


def prepare() -> None:
    if sys.stdin is None:
        sys.stdin = open(os.devnull)  # noqa: SIM115, PTH123
    codecs.register_error("plain", _in_plain_letters)
    for stream, errors in ((sys.stdin, "replace"), (sys.stdout, "plain"), (sys.stderr, "plain")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=errors)


def _in_plain_letters(error: UnicodeError) -> tuple[str, int]:
    """An old console, or a file that Windows redirects to, has no ♠. A card must keep its suit there."""
    assert isinstance(error, UnicodeEncodeError)
    return "".join(_PLAIN.get(letter, "?") for letter in error.object[error.start : error.end]), error.end


def drop_output() -> None:
    """Else Python tries again at exit to write what could not be written."""
    with suppress(OSError, AttributeError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
