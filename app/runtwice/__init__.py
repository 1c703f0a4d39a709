"""RunTwice settles run-it-twice poker hands, and keeps a ledger of them."""

__version__ = "0.1.0"
