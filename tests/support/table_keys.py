"""The example table, the keys of the example hand, and ways to read what a table stored."""

import tomllib
from pathlib import Path

from runtwice.features.hands.lookup import each_record
from runtwice.formats.input.table_file import read_table

EXAMPLES = Path(__file__).parents[2] / "examples"

# The hand of examples/two-pots.toml, a step at a time.
SEATS = "1 2 3 = "
AMOUNTS = SEATS + "m 4 0 Return 1 1 0 Return Return Return "
AGREED = AMOUNTS + "f a "
BOARDS = "c 9 s j s k h 2 s 4 d q h q c "
CARDS = BOARDS + "q d j h k c a d 7 s 8 s "
WINNERS = "2 3 1 3 "
DECLARED = AGREED + WINNERS


def table_setup(**keys):
    return read_table(tomllib.loads((EXAMPLES / "table.toml").read_text()) | keys)


def stored(ledger):
    """Every hand in the ledger, oldest first."""
    return list(each_record(ledger))


def won(result):
    return {seat: amount / 100 for seat, amount in result.won.items()}
