"""Who each command is for, and an example of it."""

import click

from runtwice.features.options import About, Audience

AUDIENCES = {
    "Windows": "floor podium play",
    "To try it out": "example demo",
    "For dealers, and programs that enter hands": "check settle record count odds",
    "For supervisors": "list show review dispute correct void debt debts name slip close",
    "For managers": "staff rules placard settings certificate review-entries review-restore",
    "For readers of the records": "shift journal exceptions room-report pairs export verify-file audit",
    "For IT desks": "doctor verify backup restore rebuild import room sync",
}

_SUPERVISOR = '--by "Supervisor 1"'
# What follows each command's name.
EXAMPLES = {
    "audit": "--differences history.txt",
    "close": "preview",
    "close list": "--limit 5",
    "close preview": "--shift current",
    "close shift": f'{_SUPERVISOR} --incoming "Supervisor 2" --early',
    "close show": "--pdf close.pdf",
    "debts": "--out debts.xlsx",
    "demo": "--db sample.db",
    "dispute list": "--to-do",
    "exceptions": "--day 2026-06-01",
    "journal": "--day 2026-06-01",
    "odds": "hand.toml --runs 3",
    "pairs": "--limit 10",
    "room-report": "--since 2026-06-01 --out report.pdf",
    "shift": "--day 2026-06-01 --pdf shift.pdf",
}


def about_of(command: click.Command, name: str) -> About:
    audience = next((Audience(each) for each, names in AUDIENCES.items() if name in names.split()), None)
    return getattr(command.callback, "about", None) or About(audience, EXAMPLES[name])


def with_help(command: click.Command, name: str) -> click.Command:
    """Its whole first sentence in any list of commands, and its example. The same for those under it."""
    command.short_help = command.get_short_help_str(limit=1_000)
    command.epilog = f"\b\nExample:\n  runtwice {name} {about_of(command, name).example}".rstrip()
    for below, each in getattr(command, "commands", {}).items():
        with_help(each, f"{name} {below}")
    return command
