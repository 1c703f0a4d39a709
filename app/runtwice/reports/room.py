"""What every document and export needs to know of the ledger that it comes from."""

from dataclasses import dataclass

from runtwice.books.settings import Settings


@dataclass(frozen=True, slots=True)
class Room:
    settings: Settings
    sample: bool = False  # `runtwice demo` made it
