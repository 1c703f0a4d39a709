"""Players' names: one short line of visible text."""

import unicodedata

from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError

LONGEST_NAME = 20


def clean_name(typed: str) -> str:
    """Drops what cannot be seen, such as the marks that turn the rest of a line backwards."""
    visible = "".join(letter for letter in typed if letter.isprintable() or letter.isspace())
    name = unicodedata.normalize("NFC", " ".join(visible.split()))
    if not name:
        raise RunTwiceError("bad-name", _("Type a name."))
    if len(name) > LONGEST_NAME:
        raise RunTwiceError("bad-name", _("A name has at most {most} characters.").format(most=LONGEST_NAME))
    return name


def name_key(name: str) -> str:
    """The same for two names that a player would take for one."""
    return unicodedata.normalize("NFKC", name).casefold()
