"""RunTwice settles run-it-twice poker hands, and keeps a ledger of them."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.3.0"
__all__ = ["Hand", "Result", "RunTwiceError", "check", "load_hand", "settle"]

if TYPE_CHECKING:
    from runtwice.api import Hand, Result, RunTwiceError, check, load_hand, settle
else:

    def __getattr__(name: str) -> object:
        """Every command imports this package, so the API is loaded only when it is asked for."""
        if name not in __all__:
            raise AttributeError(f"module 'runtwice' has no attribute {name!r}")
        return getattr(import_module("runtwice.api"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
