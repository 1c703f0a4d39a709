"""The set-up, the habits and the draft on disk, so that they come back after a kill or a power cut."""

import json
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from runtwice.background import Starter, Worker, at_once, ignore
from runtwice.core.problems import RunTwiceError
from runtwice.formats.input.table_file import TableSetup
from runtwice.formats.stored.table import stored_table, write_table
from runtwice.saving import replacing
from runtwice.ui.table.draft.evaluation import Evaluation
from runtwice.ui.table.draft.model import Draft
from runtwice.ui.table.draft.released import is_released_draft, released_draft
from runtwice.ui.table.habits import Habits
from runtwice.ui.table.steps.flow import prompt_for

_T = TypeVar("_T")


log = logging.getLogger(__name__)


def write_draft(draft: Draft) -> object:
    entered = {field.name: getattr(draft, field.name) for field in fields(draft) if field.name != "setup"}
    return msgspec.to_builtins(entered) | {"setup": write_table(draft.setup)}


def stored_draft(document: Any) -> Draft:
    document = {**document, "setup": stored_table(document["setup"])}
    draft = released_draft(document) if is_released_draft(document) else msgspec.convert(document, Draft, str_keys=True)
    prompt_for(Evaluation(draft))  # one that cannot be shown must fail here, and not at every start
    return draft


class DraftStorage:
    """This storage never holds up the window: a worker writes the latest of each file."""

    def __init__(self, folder: Path, starter: Starter = at_once) -> None:
        self.folder = folder
        self.unreadable: list[Path] = []
        self.failure = ""  # why the last save failed
        self._waiting: dict[str, Callable[[], object]] = {}
        self._habits: Habits | None = None
        self._writer = Worker("draft", starter)

    def load_setup(self) -> TableSetup | None:
        return self._load("table.json", stored_table)

    def load_draft(self) -> Draft | None:
        return self._load("draft.json", stored_draft)

    def load_habits(self) -> Habits:
        self._habits = self._habits or self._load("habits.json", partial(msgspec.convert, type=Habits)) or Habits()
        return self._habits

    def save_habits(self, habits: Habits) -> None:
        self._habits = habits  # the file may lag behind
        self._save("habits.json", lambda: habits)

    def save_setup(self, setup: TableSetup) -> None:
        self._save("table.json", lambda: write_table(setup))

    def save_draft(self, draft: Draft) -> None:
        self._save("draft.json", lambda: write_draft(draft))

    def flush(self, seconds: float = 10) -> None:
        self._writer.wait(seconds)

    def _load(self, name: str, read: Callable[[Any], _T]) -> _T | None:
        path = self.folder / name
        try:
            return read(json.loads(path.read_bytes()))
        except (FileNotFoundError, NotADirectoryError):
            return None
        except Exception:
            log.exception("%s cannot be read", path)
            self.unreadable.append(path)
            # It is kept aside, since the next save would overwrite it.
            with suppress(OSError):
                self.unreadable[-1] = path.replace(path.with_suffix(".unreadable"))
            return None

    def _save(self, name: str, document: Callable[[], object]) -> None:
        self._waiting[name] = document
        self._writer.submit(partial(self._write_latest, name), ignore, self._failed)

    def _write_latest(self, name: str) -> None:
        if document := self._waiting.pop(name, None):  # else an earlier turn wrote it
            self._write(self.folder / name, document())
            self.failure = ""

    def _failed(self, error: RunTwiceError) -> None:
        self.failure = (isinstance(error.__cause__, OSError) and error.__cause__.strerror) or str(error)

    def _write(self, path: Path, document: object) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as out:
            out.write(msgspec.json.encode(document))
