"""One folder for each subject, with its actions, words, forms, reports, sheets and commands. No Qt."""

import pkgutil
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from importlib.util import find_spec
from itertools import chain
from typing import Any


def offered(is_wanted: Callable[[str], bool], first: Iterable[str] = ()) -> Iterator[tuple[str, Any]]:
    """Finds top-level names in the modules `first`, and then in every subject, and yields each with its value.

    This is how the shell finds commands, and a hand's page its actions, with no list to keep up.
    Importing is slow, so a module is imported only if its compiled code mentions a wanted name.
    """
    subjects = (each.name for each in pkgutil.walk_packages(__path__, f"{__name__}."))
    for module in chain(first, subjects):
        spec: Any = find_spec(module)
        if any(map(is_wanted, spec.loader.get_code(module).co_names)):
            yield from ((name, value) for name, value in vars(import_module(module)).items() if is_wanted(name))
