import click

from runtwice.cli.options import db_option, json_option
from runtwice.cli.output import print_json
from runtwice.cli.sign_in import by_option, signed
from runtwice.cli.terminal import print_table, report_rows, say
from runtwice.core.rule_set import RuleSet
from runtwice.formats.input.rule_file import find_rules
from runtwice.formats.stored.rules import write_rules
from runtwice.ledger.opening import open_ledger
from runtwice.services.house_rules import rule_sets, save_rules, saved_rules_at
from runtwice.wording.rules import rules_in_words, uncited_settings


@click.group()
def command() -> None:
    """The built-in rule sets, and the room's own."""


@command.command("list")
@db_option
@json_option
def list_(db: str, as_json: bool) -> None:
    """List the rule sets that a table can choose."""
    with open_ledger(db) as ledger:
        rows = [(rules.name, rules.version, _titled(rules)) for rules in rule_sets(ledger)]
    report_rows(("name", "version", "title"), rows, as_json)


@command.command()
@click.argument("name")
@db_option
@json_option
def show(name: str, db: str, as_json: bool) -> None:
    """Show a rule set, by its name or its file."""
    _report(_found(name, db), as_json)


@command.command()
@click.argument("file")
@by_option
@db_option
@json_option
def save(file: str, by: str, db: str, as_json: bool) -> None:
    """Save a rule file in the ledger, as the next version under its name. For a manager."""
    rules = _found(file, db)
    with open_ledger(db) as ledger:
        _report(save_rules(ledger, signed(ledger, by), rules), as_json)


def _titled(rules: RuleSet) -> str:
    return f"{rules.title} (needs a newer RunTwice)" if rules.newer else rules.title


def _found(name: str, db: str) -> RuleSet:
    return find_rules(name, saved_rules=lambda saved: saved_rules_at(db, saved))


def _report(rules: RuleSet, as_json: bool) -> None:
    if as_json:
        print_json(write_rules(rules))
    else:
        say(f"{rules.title} ({rules.name}, version {rules.version})", "bold")
        say(rules.source)
        print_table(["Rule", "Citation"], rules_in_words(rules))
        for caption, words in uncited_settings(rules):
            say(f"{caption}: {words}")
