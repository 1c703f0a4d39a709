"""All that the window tells the presenter."""

from typing import NamedTuple, TypeAlias

from runtwice.ui.table.steps.prompt import Action


class KeyPress(NamedTuple):
    """A key, by the name that choices know it by. `text` is what it types, in the keyboard's own layout."""

    name: str
    text: str = ""


class Tap(NamedTuple):
    """A tap or a click on the choice of this name."""

    name: str


class Tick(NamedTuple):
    """The time that the presenter asked to be woken at has come."""


Event: TypeAlias = KeyPress | Tap | Tick | Action
