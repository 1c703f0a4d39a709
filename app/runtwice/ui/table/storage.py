"""The set-up, the habits and the draft on disk, so that they come back after a kill or a power cut."""

import json
import logging
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import Path
from string import punctuation, whitespace
from typing import Any, TypeVar

import msgspec
from msgspec import convert

from runtwice.background import Starter, Worker, at_once, ignore
from runtwice.books.payloads import Showing
from runtwice.core.games import DOUBLE_BOARD
from runtwice.core.hand import Hand
from runtwice.core.problems import RunTwiceError
from runtwice.formats.input.fields import Document
from runtwice.formats.input.table_file import TABLE_HAND_KEYS, TableSetup, Variant, variant_of, with_variant
from runtwice.formats.stored.hand import StoredHand, write_hand
from runtwice.formats.stored.rules import stored_rules, write_rules
from runtwice.formats.stored.values import Printable, SeatNumber, StoredForm
from runtwice.saving import replacing
from runtwice.ui.table.draft.count import go_on_counting
from runtwice.ui.table.draft.evaluation import Evaluation
from runtwice.ui.table.draft.model import Draft
from runtwice.ui.table.draft.restore import approval_of
from runtwice.ui.table.steps.flow import prompt_for

MOST_REMEMBERED = 8
_MOST_GAMES = 20
_LONGEST_WAIT = 0.5  # seconds, for a disk that hangs
_T = TypeVar("_T")
log = logging.getLogger(__name__)


def with_dealer(setup: TableSetup, dealer: str) -> TableSetup:
    return replace(setup, hand=replace(setup.hand, dealer=dealer))


@dataclass(frozen=True, slots=True)
class Habits:
    """What a table remembers: how it enters a showdown, its latest dealers, and its games."""

    declaring: bool = True
    dealers: tuple[str, ...] = ()
    games: tuple[Variant, ...] = ()  # those of its set-up file, and then the others that were played here
    in_file: tuple[str, str, Variant] | None = None  # the table, dealer and game that its set-up file last gave
    plan: str = ""  # the id of the last set-up that it took from the podium
    rotation: tuple[Variant, ...] = ()  # the podium's games for it
    second_display: bool = True  # the players' view goes on one, where there is one

    def games_spread(self, playing: Variant) -> tuple[Variant, ...]:
        """The podium's rotation from the next game on, or else the table's own games, which keep their places."""
        if not self.rotation:
            return self.games
        place = self.rotation.index(playing) + 1 if playing in self.rotation else 0
        return *self.rotation[place:], *self.rotation[:place]

    def after(self, hand: Hand) -> "Habits":
        dealers, games = dict.fromkeys([hand.dealer, *self.dealers]), dict.fromkeys([*self.games, variant_of(hand)])
        return replace(self, dealers=tuple(filter(None, dealers))[:MOST_REMEMBERED], games=tuple(games)[-_MOST_GAMES:])


def from_file(setup: TableSetup, remembered: TableSetup | None, habits: Habits) -> tuple[TableSetup, Habits]:
    """The set-up to start with. A change made at the table or the podium stays until the file says something new."""
    said = table, dealer, variant = setup.hand.table, setup.hand.dealer, variant_of(setup.hand)
    if remembered and habits.plan and habits.in_file == said:
        return remembered, habits
    if remembered and habits.in_file and habits.in_file[0] == table:
        setup = with_dealer(setup, remembered.hand.dealer) if habits.in_file[1] == dealer else setup
        setup = with_variant(setup, variant_of(remembered.hand)) if habits.in_file[2] == variant else setup
    return setup, replace(habits, in_file=said)


def dealer_with_badge(typed: str, known: Iterable[str]) -> str:
    """The known dealer whose name ends with a badge's number, or else the number. Marks around it are dropped."""
    badge = typed.strip(punctuation + whitespace)
    owners = {name for name in known if badge.casefold() in (name.casefold(), *name.casefold().split()[-1:])}
    return owners.pop() if len(owners) == 1 else badge


def write_draft(draft: Draft) -> object:
    entered = {field.name: getattr(draft, field.name) for field in fields(draft) if field.name != "setup"}
    return msgspec.to_builtins(entered) | {"setup": write_table(draft.setup)}


def stored_draft(document: Any) -> Draft:
    document = {**document, "setup": stored_table(document["setup"])}
    if document.pop("double_board", False):  # as earlier versions saved it
        document["bomb_pot"] = list(DOUBLE_BOARD)
    if (document.get("kept", {}).get("binding") or {}).get("dealt"):  # likewise
        document["kept"] = document["kept"] | {"dealt": True}
    is_current = "stacks" in document
    draft = msgspec.convert(document, Draft, str_keys=True) if is_current else _of_an_earlier_version(document)
    prompt_for(Evaluation(draft))  # one that cannot be shown must fail here, and not at every start
    return draft


def _of_an_earlier_version(document: dict[str, Any]) -> Draft:
    from runtwice.ledger.upgrade.drafts import as_saved_today

    converted, is_half_counted = as_saved_today(document)
    draft = msgspec.convert(converted, Draft)
    if given := draft.approval:
        return replace(draft, approval=approval_of(Evaluation(replace(draft, approval=None)), given.ruling))
    return go_on_counting(draft) if is_half_counted and len(draft.live) > 1 else draft


class DraftStorage:
    """The table's files. A worker writes the latest of each, so saving does not hold up the window."""

    def __init__(self, folder: Path, starter: Starter = at_once) -> None:
        self.folder = folder
        self.unreadable: list[Path] = []
        self.failure = ""  # why the last save failed
        self._waiting: dict[str, Callable[[], object]] = {}
        self._habits: Habits | None = None
        self._shown: tuple[Showing, ...] = ()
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
        """A draft with a new result is waited for, so that no kill can come between showing that and keeping it."""
        self._save("draft.json", lambda: write_draft(draft))
        is_new, self._shown = draft.kept.shown != self._shown, draft.kept.shown
        if is_new and self._shown:
            self.flush(_LONGEST_WAIT)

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


class _NamedSeat(StoredForm, frozen=True):
    seat: SeatNumber
    name: Printable


def stored_table(document: Document) -> TableSetup:
    rules, seats = stored_rules(document["rules"]), convert(document["seats"], list[_NamedSeat])
    hand = convert(document | {"rules": rules.name, "seats": ()}, StoredHand).read(rules)
    return TableSetup(hand, max(each.seat for each in seats), {each.seat: each.name for each in seats if each.name})


def write_table(setup: TableSetup) -> Document:
    written = {key: value for key, value in write_hand(setup.hand).items() if key in TABLE_HAND_KEYS}
    seats = [{"seat": seat, "name": setup.names.get(seat, "")} for seat in range(1, setup.seats + 1)]
    return written | {"rules": write_rules(setup.hand.rules), "seats": seats}
