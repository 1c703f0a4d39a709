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
from runtwice.features.ledger_commands import by_option, signed
from runtwice.features.options import db_option, json_option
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
from runtwice.output.terminal import print_json, print_table, report, report_rows, say, warn

latest_option = click.option("--latest", is_flag=True, help="Take the latest saved version, even if it is waiting.")


@dataclass(frozen=True, slots=True)
class NamedRules:
    """A rule set, and its room."""

    rules: RuleSet
    room: Settings = field(default_factory=Settings)
    currency: str = ""
    waiting: Sequence[RuleSet] = ()


def named_rules(name: str, db: str, *, latest: bool = False) -> NamedRules:
    """It creates no ledger, and a file or a built-in name needs none that works."""
    rules = find_rules(name, saved_rules=lambda saved: saved_rules_at(db, saved, latest=latest))
    for fault in rule_faults(rules):  # only a rule set that is already stored can have any
        warn(f"In the rules {rules.name}: {fault}")
    try:
        return _with_its_room(rules, db) if ledger_exists(db) else NamedRules(rules)
    except RunTwiceError as error:
        warn(f"The room's name and clock could not be read. {error}")
        return NamedRules(rules)


def _with_its_room(rules: RuleSet, db: str) -> NamedRules:
    with open_to_read(db) as ledger:
        versions = saved_versions(ledger, rules.name)
        waiting = versions_waiting(versions, datetime.now(UTC)) if rules in versions else []
        return NamedRules(rules, room_settings(ledger), usual_currency(ledger), waiting)


@click.group()
def rules_command() -> None:
    """The built-in rule sets, and the room's own."""


@rules_command.command("list")
@db_option
@json_option
def list_(db: str, as_json: bool) -> None:
    """List the rule sets that a table can choose, and the versions that wait for their time."""
    with open_to_read(db) as ledger:
        rows = [(rules.name, rules.version, rules.title) for rules in rule_sets(ledger)]
        room, own = room_settings(ledger), own_rule_sets(ledger)
    report_rows(("name", "version", "title"), rows, as_json)
    for versions in () if as_json else own:
        for rules in versions_waiting(versions, datetime.now(UTC)):
            _say_waiting(rules, room)


@rules_command.command()
@click.argument("name")
@latest_option
@db_option
@json_option
def show(name: str, latest: bool, db: str, as_json: bool) -> None:
    """Show a rule set, by its name or its file."""
    _report(named_rules(name, db, latest=latest), as_json)


@rules_command.command()
@click.argument("file")
@by_option
@db_option
@json_option
def save(file: str, by: str, db: str, as_json: bool) -> None:
    """Save a rule file in the ledger, as the next version under its name. For a manager."""
    found = named_rules(file, db)
    with open_ledger(db) as ledger:
        saved = save_rules(ledger, signed(ledger, by), found.rules)
    _report(replace(found, rules=saved, waiting=versions_waiting([saved], datetime.now(UTC))), as_json)


def _say_waiting(rules: RuleSet, room: Settings) -> None:
    say(f"Waiting: {rules.name}. {start_in_words(rules, room)}", "yellow")


def _report(found: NamedRules, as_json: bool) -> None:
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
    print_table(["Rule", "Citation"], rules_in_words(rules, found.currency))
    for heading, lines in further_rules(rules, found.currency).items():
        say()
        say(heading, "bold")
        for line in lines:
            say(f"{line.in_full} ({line.cite})" if line.cite else line.in_full)


@click.command()
@click.argument("rules")
@click.option("--out", required=True, type=click.Path(path_type=Path, readable=False), help="The PDF file to write.")
@latest_option
@db_option
@json_option
def placard_command(rules: str, out: Path, latest: bool, db: str, as_json: bool) -> None:
    """Print a rule set, by its name or its file, as a one-page placard for the table."""
    from runtwice.features.exports.printing import (
        print_placard,  # reportlab is slow to load, and --help loads every command
    )

    found = named_rules(rules, db, latest=latest)
    with ExitStack() as stack:
        try:
            ledger = stack.enter_context(open_to_sign(db))
        except RunTwiceError:
            ledger = None  # a file or a built-in name needs none that works
        print_placard(ledger, found.rules, out, found.currency)
    report(as_json, {"path": str(out)}, f"Wrote the placard to {out}.")
