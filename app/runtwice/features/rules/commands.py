"""`rules` and `placard`."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

import click

from runtwice.books.settings import Settings
from runtwice.core.problems import RunTwiceError
from runtwice.core.rule_faults import rule_faults
from runtwice.core.rule_set import RuleSet, versions_waiting
from runtwice.features.ledger_commands import Output, by_option, command, pdf_option, signed, wrote
from runtwice.features.options import Audience, about, db_option
from runtwice.features.rules.actions import (
    ledger_exists,
    own_rule_sets,
    rule_sets,
    save_rules,
    saved_rules_at,
    saved_versions,
    usual_currency,
)
from runtwice.features.rules.words import further_rules, rules_in_words, start_in_words
from runtwice.features.staff.settings import room_settings
from runtwice.formats.input.rule_file import find_rules
from runtwice.formats.stored.rules import write_rules
from runtwice.ledger.opening import open_ledger, open_to_read, open_to_sign
from runtwice.ledger.store.database import Ledger
from runtwice.output.terminal import print_json, print_table, report_rows, say, warn

_latest_option = click.option("--latest", is_flag=True, help="Take the latest saved version, even if it is waiting.")


@dataclass(frozen=True, slots=True)
class _NamedRules:
    """A rule set, with what the ledger adds: the room's settings and currency, and any versions yet to start."""

    rules: RuleSet
    room: Settings = field(default_factory=Settings)
    currency: str = ""
    waiting: Sequence[RuleSet] = ()


def _named_rules(name: str, db: str, *, latest: bool = False) -> _NamedRules:
    """Finds a rule set by its name or its file. Only a saved one needs a working ledger, and none is created."""
    rules = find_rules(name, saved_rules=lambda saved: saved_rules_at(db, saved, latest=latest))
    for fault in rule_faults(rules):  # only a rule set that is already stored can have any
        warn(f"In the rules {rules.name}: {fault}")
    try:
        return _with_its_room(rules, db) if ledger_exists(db) else _NamedRules(rules)
    except RunTwiceError as error:
        warn(f"The room's name and clock could not be read. {error}")
        return _NamedRules(rules)


def _with_its_room(rules: RuleSet, db: str) -> _NamedRules:
    with open_to_read(db) as ledger:
        versions = saved_versions(ledger, rules.name)
        waiting = versions_waiting(versions, datetime.now(UTC)) if rules in versions else []
        return _NamedRules(rules, room_settings(ledger), usual_currency(ledger), waiting)


@about(Audience.MANAGERS, "show house")
@click.group()
def rules_command() -> None:
    """The built-in rule sets, and the room's own."""


@command(rules_command, opens=open_to_read)
def list_(ledger: Ledger, as_json: bool) -> None:
    """List the rule sets that a table can choose, and the versions that wait for their time."""
    rows = [(rules.name, rules.version, rules.title) for rules in rule_sets(ledger)]
    report_rows(("name", "version", "title"), rows, as_json)
    for versions in () if as_json else own_rule_sets(ledger):
        for rules in versions_waiting(versions, datetime.now(UTC)):
            _say_waiting(rules, room_settings(ledger))


@command(rules_command, "wsop-2026")
@_latest_option
@db_option
def show(name: str, latest: bool, db: str, as_json: bool) -> None:
    """Show a rule set, by its name or its file."""
    _report(_named_rules(name, db, latest=latest), as_json)


@command(rules_command, 'rules.toml --by "Manager 1"')
@by_option
@db_option
def save(file: str, by: str, db: str, as_json: bool) -> None:
    """Save a rule file in the ledger, as the next version under its name. For a manager."""
    found = _named_rules(file, db)
    with open_ledger(db) as ledger:
        saved = save_rules(ledger, signed(ledger, by), found.rules)
    _report(replace(found, rules=saved, waiting=versions_waiting([saved], datetime.now(UTC))), as_json)


def _say_waiting(rules: RuleSet, room: Settings) -> None:
    say(f"Waiting: {rules.name}. {start_in_words(rules, room)}", "yellow")


def _report(found: _NamedRules, as_json: bool) -> None:
    rules = found.rules
    if as_json:
        print_json(write_rules(rules))
        return
    if found.room.room:
        say(found.room.room, "bold")
    say(f"{rules.title} ({rules.name}, version {rules.version})", "bold")
    say(rules.source)
    if rules.starts and rules not in found.waiting:
        say(start_in_words(rules, found.room))
    for waiting in found.waiting:
        _say_waiting(waiting, found.room)
    print_table(["Rule", "Citation"], [(words, cite) for cite, words in rules_in_words(rules, found.currency).values()])
    for heading, lines in further_rules(rules, found.currency).items():
        say()
        say(heading, "bold")
        for line in lines:
            say(f"{line.in_full} ({line.cite})" if line.cite else line.in_full)


@command(Audience.MANAGERS, "house --out placard.pdf")
@pdf_option
@_latest_option
@db_option
def placard_command(rules: str, out: Path, latest: bool, db: str) -> Output:
    """Print a rule set, by its name or its file, as a one-page placard for the table."""
    from runtwice.features.exports.printing import print_placard  # reportlab is slow to load

    found = _named_rules(rules, db, latest=latest)
    with ExitStack() as stack:
        try:
            ledger = stack.enter_context(open_to_sign(db))
        except RunTwiceError:
            ledger = None  # a file or a built-in name needs none that works
        print_placard(ledger, found.rules, out, found.currency)
    return wrote("placard", out)
