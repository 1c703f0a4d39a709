from dataclasses import replace
from datetime import UTC, datetime

import click

from runtwice.books.settings import Settings
from runtwice.cli.named_rules import NamedRules, latest_option, named_rules
from runtwice.core.rule_set import RuleSet
from runtwice.core.rule_versions import versions_waiting
from runtwice.features.ledger_commands import by_option, signed
from runtwice.features.options import db_option, json_option
from runtwice.features.staff.settings import room_settings
from runtwice.formats.stored.rules import write_rules
from runtwice.ledger.opening import open_ledger, open_to_read
from runtwice.output.terminal import print_json, print_table, report_rows, say
from runtwice.services.house_rules import own_rule_sets, rule_sets, save_rules
from runtwice.wording.rules import further_rules, rules_in_words, start_in_words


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
