"""What is wrong with an input, in a form that a person and a program can both use."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Problem:
    """One thing that is wrong, and where."""

    code: str
    message: str
    where: str = ""

    def __str__(self) -> str:
        return f"{self.where}: {self.message}" if self.where else self.message


class RunTwiceError(Exception):
    """Something that the user can put right. Its text is fit to show as it is."""

    def __init__(self, code: str, message: str, where: str = "", others: Iterable[Problem] = ()) -> None:
        self.code = code
        self.problems = (Problem(code, message, where), *others)
        super().__init__(code, message, where, self.problems[1:])

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


def refuse(problems: Iterable[Problem]) -> None:
    """Raise all the problems together, if there are any."""
    if found := list(problems):
        raise RunTwiceError(found[0].code, found[0].message, found[0].where, found[1:])
