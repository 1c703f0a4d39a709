"""`doctor`, which also asks whether a window can open."""

import os
import platform
import re
import subprocess
import sys
from dataclasses import asdict
from typing import NoReturn

import click

from runtwice import __version__
from runtwice.cli.windows import run_window
from runtwice.features.backups.doctor import REINSTALL, Finding, check_folder, check_ledger
from runtwice.features.options import Audience, about, db_option, json_option
from runtwice.output.terminal import DONE, STOPPED, print_json, say
from runtwice.paths import data_folder, log_folder, own_command

_SCREEN_PATIENCE = 60
_UNSEEN = ("offscreen", "minimal")
_OVER_SSH = Finding("Not checked, since this is an ssh session and not the terminal's own desktop.")
_MEND_DISPLAY = "Start RunTwice from the terminal's own desktop. Check DISPLAY and QT_QPA_PLATFORM."


@about(Audience.IT_DESKS)
@click.command()
@click.option("--name-screen", is_flag=True, hidden=True)
@db_option
@json_option
@click.pass_context
def doctor_command(ctx: click.Context, name_screen: bool, db: str, as_json: bool) -> None:
    """Check the display, folders, ledger, rule sets and room, and say how to mend each.

    It also checks that 100 MB are free, the clock, the second place for backups, that there is a manager, and that the
    certificate has over 60 days to run. Over ssh the display is not checked. It records nothing, and contacts only the
    ledger's own room.

    JSON: {ok, version, checks: {NAME: {ok, message, mend}}}, where NAME is display, data_folder, log_folder, ledger,
    rule_sets, room, clock, backups or signing. The last four need a ledger that opens.
    """
    if name_screen:
        run_window(_name_screen)
    findings = {
        "display": _OVER_SSH if "SSH_CONNECTION" in os.environ else _check_display(),
        "data_folder": check_folder(data_folder()),
        "log_folder": check_folder(log_folder()),
        **check_ledger(db),
    }
    ok = all(found.ok for found in findings.values())
    if as_json:
        checks = {name: {"ok": found.ok, **asdict(found)} for name, found in findings.items()}
        print_json({"ok": ok, "version": __version__, "checks": checks})
    else:
        _print_findings(findings)
    ctx.exit(DONE if ok else STOPPED)


def _print_findings(findings: dict[str, Finding]) -> None:
    say(f"RunTwice {__version__} on {platform.node()}. Each account has a ledger and folders of its own.", "bold")
    for name, found in findings.items():
        title = name.replace("_", " ").capitalize()
        say(f"{'ok' if found.ok else 'FAULT':<7}{title:<13}{found.message}", "" if found.ok else "red")
        if found.mend:
            say(f"{'':<7}{'To mend it':<13}{found.mend}", "bold")


def _check_display() -> Finding:
    # Qt ends the process that finds no screen, so a second one looks for it.
    try:
        looked = subprocess.run(
            [*own_command(), "doctor", "--name-screen"], input=b"", capture_output=True, timeout=_SCREEN_PATIENCE
        )
    except subprocess.TimeoutExpired:
        return Finding(f"The display did not answer in {_SCREEN_PATIENCE} seconds.", _MEND_DISPLAY)
    if looked.returncode != DONE:
        return _display_fault(looked.stderr.decode(errors="replace"))
    drawn_on, _, size = looked.stdout.decode().strip().partition(" ")
    if drawn_on in _UNSEEN:
        return Finding(f"Qt draws {drawn_on}, where nobody sees it.", "Unset QT_QPA_PLATFORM.")
    return Finding(f"{size} ({drawn_on})")


def _display_fault(said: str) -> Finding:
    reason = re.search(r"Error: (.*?)\s+The other commands", said, re.DOTALL)
    if not reason:
        return Finding(f"Qt could not be started. {said[-300:]}".strip(), REINSTALL)
    fault, apt, packages = reason[1].partition(" On Debian")
    if apt:
        return Finding(fault, f"On Debian{packages}")
    return Finding(fault, REINSTALL if fault.startswith("Qt") else _MEND_DISPLAY)


def _name_screen() -> NoReturn:
    from PySide6.QtGui import QGuiApplication

    size = QGuiApplication.primaryScreen().size()
    click.echo(f"{QGuiApplication.platformName()} {size.width()} x {size.height()}")
    sys.exit(DONE)
