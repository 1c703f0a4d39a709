"""The set-up and the draft on disk, so that both come back after a kill or a power cut."""

import json
import logging
import os
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from runtwice.formats.input.table_file import TableSetup
from runtwice.formats.stored.table import stored_table, write_table
from runtwice.ui.table.draft.evaluation import Evaluation
from runtwice.ui.table.draft.model import Draft
from runtwice.ui.table.steps.flow import prompt_for

_T = TypeVar("_T")

_AFTER_REPAINT = 0.025  # seconds; sooner, the writer would take turns with the window while it paints

log = logging.getLogger(__name__)


def write_draft(draft: Draft) -> object:
    entered = {field.name: getattr(draft, field.name) for field in fields(draft) if field.name != "setup"}
    return msgspec.to_builtins(entered) | {"setup": write_table(draft.setup)}


def stored_draft(document: Any) -> Draft:
    draft = msgspec.convert({**document, "setup": stored_table(document["setup"])}, Draft)
    prompt_for(Evaluation(draft))  # one that cannot be shown must fail here, and not at every start
    return draft


class DraftStorage:
    """Saving never holds up the window: a thread writes the latest of each file."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.unreadable: list[Path] = []
        self.failure = ""  # why the last save failed
        self._waiting: dict[str, Callable[[], object]] = {}
        self._writer = ThreadPoolExecutor(max_workers=1)
        self._last: Future[None] | None = None

    def load_setup(self) -> TableSetup | None:
        return self._load("table.json", stored_table)

    def load_draft(self) -> Draft | None:
        return self._load("draft.json", stored_draft)

    def save_setup(self, setup: TableSetup) -> None:
        self._save("table.json", lambda: write_table(setup))

    def save_draft(self, draft: Draft) -> None:
        self._save("draft.json", lambda: write_draft(draft))

    def flush(self, seconds: float = 10) -> None:
        if self._last:
            wait([self._last], seconds)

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
        self._last = self._writer.submit(self._write_latest, name)

    def _write_latest(self, name: str) -> None:
        if name not in self._waiting:
            return  # an earlier turn wrote it
        time.sleep(_AFTER_REPAINT)
        document = self._waiting.pop(name)
        try:
            self._write(self.folder / name, document())
            self.failure = ""
        except Exception as error:
            if not self.failure:
                log.exception("%s cannot be saved", name)
            self.failure = (isinstance(error, OSError) and error.strerror) or str(error)

    def _write(self, path: Path, document: object) -> None:
        """Beside it first, so that a kill leaves the old file or the new, never half of one."""
        path.parent.mkdir(parents=True, exist_ok=True)
        with (beside := path.with_suffix(".new")).open("wb") as file:
            file.write(msgspec.json.encode(document))
            file.flush()
            os.fsync(file.fileno())
        beside.replace(path)
