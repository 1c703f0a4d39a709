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

_SUPERVISOR, _MANAGER = '--by "Supervisor 1"', '--by "Manager 1"'
_ROOM = "--room postgresql://room_owner@server/runtwice"
# What follows each command's name.
EXAMPLES = {
    "audit": "--differences history.txt",
    "backup": "--out backup.db",
    "certificate": "--out room.pem",
    "check": "hand.toml",
    "close": "preview",
    "close list": "--limit 5",
    "close preview": "--shift current",
    "close shift": f'{_SUPERVISOR} --incoming "Supervisor 2" --early',
    "close show": "--pdf close.pdf",
    "correct": "K7FQ-12 --first-board --what-if",
    "count": "K7FQ-13 260",
    "debt": f"K7FQ-12 1 collected --amount 50 {_SUPERVISOR}",
    "debts": "--out debts.xlsx",
    "demo": "--db sample.db",
    "dispute": "list --to-do",
    "dispute appeal": f'K7FQ-12 --note "Asks for the manager" {_SUPERVISOR}',
    "dispute close": f'K7FQ-12 --note "The ruling stands" {_MANAGER}',
    "dispute erase": f"K7FQ-12 {_MANAGER}",
    "dispute file": f"K7FQ-12 --reported now --video saved {_SUPERVISOR}",
    "dispute hold": f"K7FQ-12 --pot 1 {_SUPERVISOR}",
    "dispute list": "--to-do",
    "dispute open": f'K7FQ-12 --summary "Never agreed" --patron "Player C" {_SUPERVISOR}',
    "dispute receipt": "K7FQ-12 --out receipt.pdf",
    "dispute release": f"K7FQ-12 --to 1=60 {_SUPERVISOR}",
    "dispute rule": f'K7FQ-12 --note "Both boards stand" {_SUPERVISOR}',
    "example": "hand > hand.toml",
    "exceptions": "--day 2026-06-01",
    "export": "--day 2026-06-01 --out day.xlsx",
    "floor": "--db sample.db",
    "import": "ledger.jsonl --db copy.db",
    "journal": "--day 2026-06-01",
    "list": "--like ana --about 500",
    "name": f'K7FQ-12 3 "Player C" {_SUPERVISOR}',
    "odds": "hand.toml --runs 3",
    "pairs": "--limit 10",
    "placard": "house --out placard.pdf",
    "play": "",
    "podium": _ROOM,
    "rebuild": "",
    "record": "hand.toml",
    "restore": 'backup.db --by "Manager 1"',
    "review": f'K7FQ-14 --note "Saw the video" {_SUPERVISOR}',
    "review-entries": "",
    "review-restore": f'--note "A disk failed" {_SUPERVISOR}',
    "room": "status",
    "room conflicts": "",
    "room enrol": f'"Table 1" {_ROOM} {_MANAGER}',
    "room invite": f'"Table 1" {_MANAGER}',
    "room join": "invitation.txt",
    "room resolve": f'1 count --reason "Both hands were dealt" {_MANAGER}',
    "room retire": f'"Table 1" --lost {_MANAGER}',
    "room set-table": f'"Table 1" --rules house {_MANAGER}',
    "room setup": _ROOM,
    "room status": "--quiet",
    "room tables": "",
    "room-report": "--since 2026-06-01 --out report.pdf",
    "rules": "show house",
    "rules list": "",
    "rules save": f"rules.toml {_MANAGER}",
    "rules show": "wsop-2026",
    "settings": f'--room-name "Card room 1" {_MANAGER}',
    "settle": "hand.toml",
    "shift": "--day 2026-06-01 --pdf shift.pdf",
    "show": "K7FQ-12",
    "slip": "K7FQ-12 3 --out slip.pdf",
    "staff": "list",
    "staff add": f'"Supervisor 1" supervisor {_MANAGER}',
    "staff first-manager": '"Manager 1"',
    "staff list": "",
    "staff log": "--no-sign-ins",
    "staff pin": f'"Supervisor 1" {_MANAGER}',
    "staff remove": f'"Supervisor 2" {_MANAGER}',
    "staff role": f'"Supervisor 2" manager {_MANAGER}',
    "staff signs-at": f'"Manager 1" podium {_MANAGER}',
    "sync": "",
    "verify": "--quick",
    "verify-file": "hand.pdf --certificate room.pem",
    "void": f'K7FQ-12 --reason "Entered twice" {_SUPERVISOR} --second "Manager 1"',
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
