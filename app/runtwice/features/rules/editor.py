"""A rule set as tabs of fields, and the rule set that the answers make. Both follow the declared settings."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import count, islice
from typing import Any, NamedTuple, assert_never

from runtwice.books.settings import Settings
from runtwice.core.incidents import IncidentKind
from runtwice.core.language import N_, _, sentence
from runtwice.core.money import spoken
from runtwice.core.problems import Problem, RunTwiceError, refuse
from runtwice.core.rule_faults import rule_faults
from runtwice.core.rule_set import RuleSet, settings_by_game
from runtwice.core.rule_settings import (
    ANY,
    Amount,
    Blinds,
    Count,
    Group,
    ListOf,
    Moment,
    Number,
    OneOf,
    Overrides,
    Percent,
    Rule,
    Setting,
    Several,
    Text,
    Topic,
    YesNo,
    settings_of,
)
from runtwice.features.rules.actions import save_rules
from runtwice.features.rules.versions import is_built_in
from runtwice.features.session import Session
from runtwice.formats.input.fields import text
from runtwice.formats.input.rule_file import based_on, built_in, setting_reader
from runtwice.output.form import Answers, Ask, Field, Form, amount_field, choice, heading, moment_field, tick
from runtwice.output.terms import on_the_clock

COLUMNS = 6  # of the grid that every tab is laid out on
THIRD, HALF = COLUMNS // 3, COLUMNS // 2
_MOST_ITEMS = 12
_SET_TIME = "at"


class Tab(NamedTuple):
    """One tab of the editor, with its words not yet translated."""

    title: str
    advice: str
    keys: tuple[str, ...]


_FIRST = Tab(N_("Settings"), "", ("starts", "max_runs", "double_board_runs", "min_pot", "min_pot_big_blinds"))
_REMEDIES = Tab(
    N_("Incidents"),
    N_(
        "What the dealer is told when the deal goes wrong. Whatever you leave empty stays as the house has it, in grey."
    ),
    ("remedies",),
)
_BOOK = Tab(
    N_("Rule book"),
    N_("Your other rules stand on the placard. A setting that you change loses its old number and words."),
    ("own_rules",),
)
TABS = (
    _FIRST,  # also has every setting that no tab names
    Tab(N_("Drop"), "", ("run_fee", "deduct_from", "currency", "rake", "jackpot")),
    Tab(N_("Games"), N_("A table qualifies if its game is of any one kind."), ("games",)),
    Tab(
        N_("By game"),
        N_("Certain games or stakes can have other settings. Where two exceptions fit a game, the later one wins."),
        ("by_game", "one_burn"),
    ),
    _REMEDIES,
    _BOOK,
)


def to_edit(rules: RuleSet) -> RuleSet:
    """The rules as the editor starts with them: without a start time that has passed."""
    return rules if rules.starts and rules.starts > datetime.now(UTC) else replace(rules, starts=None)


def tab_fields(tab: Tab, base: RuleSet, room: Settings, answers: Answers) -> list[Field]:
    """The fields of one tab. Each list has as many items as the answers so far say."""
    declared, form = {each.key: each for each in settings_of(base)}, _SettingFields(base, room, answers)
    settings, fields = [declared[key] for key in tab.keys], []
    if tab is _FIRST:
        name = "" if is_built_in(base) else base.name
        fields.append(Field("name", _("Name"), value=name, hint=_("Your room's own"), span=COLUMNS))
        rest = (each for each in declared.values() if not any(each.key in other.keys for other in TABS))
        settings += sorted(rest, key=lambda each: (isinstance(each.kind, Several), isinstance(each.kind, YesNo)))
    for each in settings:
        fields += form.asking(each, each.key, getattr(base, each.key))
    if tab is _BOOK:
        fields += _book_fields(base)
    return _with_house_remedies(fields, answers) if tab is _REMEDIES else fields


def _book_fields(base: RuleSet) -> Iterator[Field]:
    yield heading(_("The rules that verdicts cite"))
    for topic in Topic:
        yield Field(f"cite {topic}", sentence(topic.replace("_", " ")), value=base.book[topic].cite, span=THIRD)
        yield Field(f"text {topic}", _("Its words"), value=base.book[topic].text, span=COLUMNS - THIRD)


def _with_house_remedies(fields: list[Field], answers: Answers) -> list[Field]:
    hints: dict[str, str] = {}
    for each in fields:
        item, _dot, key = each.key.rpartition(".")
        if key == "kind":
            house = built_in().remedy(IncidentKind(answers.get(each.key, each.value)))
            hints |= {f"{item}.cite": house.cite, f"{item}.text": house.text}
    return [replace(each, hint=hints.get(each.key, each.hint)) for each in fields]


def rules_from(base: RuleSet, room: Settings, answers: Answers) -> RuleSet:
    name, form = answers.read("name", text) or _("New rules"), _SettingFields(base, room, answers)
    settings = {each.key: form.answered(each, each.key, getattr(base, each.key)) for each in settings_of(base)}
    if not is_built_in(base):
        settings |= {"source": base.source} | ({"title": base.title} if name == base.name else {})
    if settings["rake"] != base.rake and settings["rake"].cite == base.rake.cite:
        settings["rake"] = replace(settings["rake"], cite="")  # another rake must not pass under the old rule's number
    rules = based_on(base, name, settings)
    return replace(rules, book={topic: _rule(base, rules, answers, topic) for topic in Topic})


def _rule(base: RuleSet, changed: RuleSet, answers: Answers, topic: Topic) -> Rule:
    """One rule of the book as it was retyped, or else as `changed` has it."""
    cite, words = answers.read(f"cite {topic}", text), answers.read(f"text {topic}", text)
    old, new = base.book[topic], changed.book[topic]
    return Rule(cite if cite not in (old.cite, "") else new.cite, words if words != old.text else new.text)


def problem_in_words(problem: Problem, fields: Iterable[Field], answers: Answers) -> str:
    """A fault, after the captions that lead to its field, such as "Exception 2, Smallest chip"."""
    captions = {each.key: each.caption for each in fields}
    parts = _field_key(problem.where, answers).split(".")
    paths = [".".join(parts[:length]) for length in range(1, len(parts) + 1)]
    items = [captions.get(_heading_key(path)) for path in paths[:-1] if path[-1].isdigit()]
    own = (captions.get(key) for key in (f"{paths[-1]} is", paths[-1], _heading_key(paths[-1])))
    way = ", ".join(filter(None, [*items, next(filter(None, own), captions.get(paths[-1].rpartition(" ")[0]))]))
    return f"{way}: {problem.message}" if way else problem.message


def save_form(session: Session, base: RuleSet, answers: Answers) -> Form:
    if not answers["name"].strip():
        raise RunTwiceError("bad-value", _("Give the rules a name of their own."), "name")
    rules = rules_from(base, session.settings, answers)
    refuse(rule_faults(rules))
    intro = _("{name} gets a new version. Hands already settled keep the rules that they were settled under.")
    start = ""
    if rules.starts:
        if rules.starts <= datetime.now(UTC):
            raise RunTwiceError("bad-value", _("That time has passed."), "starts")
        start = _("Tables take it up from {time}.").format(time=on_the_clock(session.settings, rules.starts, zone=True))
    return Form(
        _("Save the rules"),
        [],
        _("Save"),
        lambda _answers: save_rules(session.ledger, session.signer, rules),
        f"{intro.format(name=rules.name)} {start}".strip(),
    )


def _heading_key(key: str) -> str:
    return f"heading {key}"


def _field_key(where: str, answers: Answers) -> str:
    """The field for a fault's place, such as `rake.steps[2].amount`, which does not count items left out."""
    while found := re.search(r"\[(\d+)\]", where):
        key, rest = where[: found.start()], where[found.end() :]
        kept = (number for number in count(1) if not answers[_left_out_key(key, number)])
        where = f"{key} {next(islice(kept, int(found[1]) - 1, None))}{rest}"
    return where


def _left_out_key(key: str, number: int) -> str:
    return f"{key} {number} left out"


@dataclass(frozen=True, slots=True)
class _SettingFields:
    """Turns settings into fields and back. A field's key is its setting's path, such as `rake.steps 2.amount`."""

    base: RuleSet
    room: Settings
    answers: Answers

    def asking(self, setting: Setting, key: str, value: Any) -> Iterator[Field]:
        caption = _(setting.caption)
        match kind := setting.kind:
            case Count():
                counts = sorted({*range(kind.least, kind.most_offered + 1), kind.least if value is None else value})
                limits = {str(each): sentence(kind.label(each)) for each in counts} | {ANY: _("No limit")}
                yield choice(key, caption, limits, ANY if value is None else value, HALF)
            case Number():
                yield Field(key, caption, Ask.AMOUNT, str(value or ""), hint=_("None"), span=HALF)
            case Text(sentences):
                yield Field(
                    key, caption, Ask.PARAGRAPH if sentences else Ask.LINE, value, span=COLUMNS if sentences else HALF
                )
            case Moment(if_empty):
                ways = {"": _(if_empty), _SET_TIME: _("At a set time")}
                yield choice(f"{key} is", caption, ways, _SET_TIME if value else "", HALF)
                tomorrow = self.room.gaming_day(self.room.day_of(datetime.now(UTC)) + timedelta(days=1))[0]
                local = self.room.local(value or tomorrow)
                yield moment_field(key, _("On the room's clock"), local, (f"{key} is", _SET_TIME), HALF)
            case Amount(or_word=word) if word:
                ways = {"": _("An amount"), word: _(kind.word_means)}
                yield choice(f"{key} is", caption, ways, word if value == word else "", HALF)
                amount = amount_field(key, _("The amount"), 0 if value == word else value)
                yield replace(amount, span=HALF, when=(f"{key} is", ""))
            case Amount(if_empty):
                shown = None if if_empty and value == setting.default else value
                yield replace(amount_field(key, caption, shown, if_empty and _(if_empty)), span=HALF)
            case Percent():
                yield Field(key, caption, Ask.AMOUNT, f"{value.normalize():f}", span=HALF)
            case Blinds():
                yield Field(key, caption, value="/".join(map(spoken, value)), hint=_("Any, or 5/10"), span=HALF)
            case YesNo(yes, no, left_open) if setting.default is None:
                yield choice(key, caption, {None: _(left_open), True: _(yes), False: _(no)}, value, HALF)
            case YesNo():
                yield tick(key, caption, value, COLUMNS)
            case OneOf(words, label, left_open):
                unset = {"": _(left_open)} if setting.default is None else {}
                yield choice(key, caption, unset | {word: sentence(label(word)) for word in words}, value or "", HALF)
            case Several(_words, label, offered):
                yield _heading(key, caption)
                for each in _ticks(offered, value):
                    yield tick(f"{key} {each}", sentence(label(each)), each in value, THIRD)
            case Group():
                yield _heading(key, caption)
                yield from self._asking_each(value, key)
            case ListOf():
                lengths = {each: str(each) if each else _("None") for each in range(max(_MOST_ITEMS, len(value)) + 1)}
                yield choice(key, caption, lengths, len(value), COLUMNS)
                for number, item in self._items(kind, key, value):
                    yield _heading(f"{key} {number}", f"{_(kind.item)} {number}")
                    yield tick(_left_out_key(key, number), _("Leave this one out"), span=COLUMNS)
                    if not self.answers[_left_out_key(key, number)]:
                        yield from self._asking_each(item, f"{key} {number}")
            case Overrides():
                yield from self._asking_overrides(key, caption, value)
            case _:
                assert_never(kind)

    def answered(self, setting: Setting, key: str, before: Any) -> Any:
        """The value that the setting's fields now hold."""
        answers = self.answers
        match kind := setting.kind:
            case YesNo() if setting.default is None:
                return {"True": True, "False": False}.get(answers[key])
            case YesNo():
                return bool(answers[key])
            case Moment():
                return self.room.on_the_clock(answers.moment(key)) if answers[f"{key} is"] else None
            case Several(offered=offered):
                ticked = tuple(word for word in _ticks(offered, before) if answers[f"{key} {word}"])
                return before if set(ticked) == set(before) else ticked
            case Group():
                return self._filled_in(before, key)
            case ListOf():
                kept = (each for each in self._items(kind, key, before) if not answers[_left_out_key(key, each[0])])
                return tuple(self._filled_in(item, f"{key} {number}") for number, item in kept)
            case Overrides():
                names = sorted(set(filter(None, self._chosen(key, before))))
                return tuple((name, self._override(key, name, before)) for name in names)
            case Amount(or_word=word) if word and answers[f"{key} is"]:
                return word
            case Amount(if_empty="") | Percent() if not answers[key].strip():
                return setting_reader(kind)("0")
            case _:
                return answers.read(key, setting_reader(kind)) if answers[key].strip() else setting.default

    def _asking_each(self, group: Any, key: str) -> Iterator[Field]:
        """The fields of a group. Inner groups and lists come last, so that no field seems to be under their heading."""
        last = {ListOf: 1, Group: 2, Overrides: 2}
        for each in sorted(settings_of(group), key=lambda each: last.get(type(each.kind), 0)):
            yield from self.asking(each, f"{key}.{each.written}", getattr(group, each.key))

    def _filled_in(self, group: Any, key: str) -> Any:
        values = {
            each.key: self.answered(each, f"{key}.{each.written}", getattr(group, each.key))
            for each in settings_of(group)
        }
        return replace(group, **values)

    def _items(self, kind: ListOf, key: str, before: tuple[Any, ...]) -> list[tuple[int, Any]]:
        length = int(self.answers[key] or len(before))
        return [(place + 1, before[place] if place < len(before) else kind.of()) for place in range(length)]

    def _asking_overrides(self, key: str, caption: str, before: Any) -> Iterator[Field]:
        settings, chosen, first = settings_by_game(), self._chosen(key, before), list(dict(before))
        offered = {"": _("Choose a setting to change…")} | {name: _(each.caption) for name, each in settings.items()}
        for place, name in enumerate(chosen):
            yield choice(f"{key} {place + 1}", caption, offered, first[place] if place < len(first) else "", COLUMNS)
            if name and name not in chosen[:place]:
                fields = self.asking(settings[name], f"{key}.{name}", self._starting_value(name, before))
                yield from (each for each in fields if each.key != _heading_key(f"{key}.{name}"))

    def _chosen(self, key: str, before: Any) -> list[str]:
        """The setting named in each drop-down. The last is always empty, so that there is room for one more."""
        first = dict(enumerate(dict(before), 1))
        names = [
            self.answers.get(f"{key} {each}", first.get(each, "")) for each in range(1, len(settings_by_game()) + 1)
        ]
        while names and not names[-1]:
            names.pop()
        return [*names, ""][: len(settings_by_game())]

    def _starting_value(self, name: str, before: Any) -> Any:
        return dict(before).get(name, getattr(self.base, name))

    def _override(self, key: str, name: str, before: Any) -> Any:
        setting = settings_by_game()[name]
        value = self.answered(setting, f"{key}.{name}", self._starting_value(name, before))
        if value is None and isinstance(setting.kind, Amount):  # no file and no stored form can say that
            raise RunTwiceError("bad-value", _("Give the amount for these games."), f"{key}.{name}")
        return value


def _heading(key: str, words: str) -> Field:
    return Field(_heading_key(key), words, Ask.HEADING)


def _ticks(offered: tuple[Any, ...], value: tuple[Any, ...]) -> list[Any]:
    """The words that get a tick: those offered, and any other that the rules have, so that it can be taken out."""
    return list(dict.fromkeys((*offered, *value)))
