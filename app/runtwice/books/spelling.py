"""Names as a search compares them, so that they are found from any keyboard."""

import unicodedata
from functools import lru_cache
from string import punctuation

LONGEST_WORD = 60
_MOST_WORDS = 8
_LONGEST_NAME = 200
# Only the accents of Latin, Greek and Cyrillic: in other scripts a mark makes another letter.
_AS_ON_A_KEYBOARD = dict.fromkeys(range(0x300, 0x370), "") | {ord(a): b for a, b in zip("’đøłı", "'doli", strict=True)}
_SPELT_OUT = str.maketrans({"æ": "ae", "œ": "oe", "þ": "th", "ð": "d", "ħ": "h", "ʻ": "", "ʼ": ""})


def _plain(name: str) -> str:
    return unicodedata.normalize("NFKD", name).casefold().translate(_AS_ON_A_KEYBOARD)


@lru_cache(maxsize=4096)
def whole_words(name: str) -> list[str]:
    """`Smith,` is found as `smith`, `José` as `jose`, and a tablet's `O’Neil` as a keyboard's `o'neil`."""
    return [(word.strip(punctuation) or word)[:LONGEST_WORD] for word in _plain(name).split()[:_MOST_WORDS]]


@lru_cache(maxsize=4096)
def run_together(name: str) -> str:
    """`Anne-Marie O’Neil` is `annemarieoneil`. A name that is all punctuation keeps it."""
    return (_letters(name) or "".join(name.split()))[:_LONGEST_NAME]


def parts_of(typed: str) -> list[str]:
    """Each is to be found somewhere in a name that was `run_together`."""
    words = [word for word in typed.split() if _letters(word)] or typed.split()
    return list(dict.fromkeys(map(run_together, words)))[:_MOST_WORDS]


def _letters(name: str) -> str:
    # Put together again, or one Korean syllable would be found in another.
    composed = unicodedata.normalize("NFC", _plain(name)).translate(_SPELT_OUT)
    return "".join(each for each in composed if unicodedata.category(each).startswith(("L", "N", "M", "So")))
