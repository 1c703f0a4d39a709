"""`runtwice`: the table window by itself, or one of the commands that the features offer."""

import codecs
import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from runtwice import __version__
from runtwice.core.problems import RunTwiceError
from runtwice.features import offered
from runtwice.features.options import Audience, about_of, kiosk_option
from runtwice.output.terminal import BAD_INPUT, INTERRUPTED, PIPE_CLOSED, report_problems
from runtwice.paths import default_ledger, expanded

_FIRST_STEPS = """\b
Example:
  runtwice example hand > hand.toml
  runtwice settle hand.toml

`runtwice COMMAND --help` has each command's options, and an example."""
# A command is looked for in these modules before the rest, so that `settle` imports little.
_FIRST = (
    "runtwice.features.hands.settling",
    "runtwice.features.hands.commands",
    "runtwice.cli.windows",
    "runtwice.cli.doctor",
)
_PLAIN = {"♠": "s", "♥": "h", "♦": "d", "♣": "c", "·": "-", "’": "'", "…": "..."}


def _commands(is_wanted: Callable[[str], bool]) -> Iterator[tuple[str, click.Command]]:
    """A module offers `runtwice verify-file` by having a click command called `verify_file_command`."""
    for variable, command in offered(lambda each: each.endswith("_command") and is_wanted(_name(each)), _FIRST):
        if isinstance(command, click.Command):
            yield _name(variable), with_help(command, _name(variable))


def with_help(command: click.Command, name: str) -> click.Command:
    """Gives a command, and those under it, an example and an uncut first sentence."""
    command.short_help = command.get_short_help_str(limit=1_000)
    command.epilog = f"\b\nExample:\n  runtwice {name} {about_of(command).example}".rstrip()
    for below, each in getattr(command, "commands", {}).items():
        with_help(each, f"{name} {below}")
    return command


def _name(variable: str) -> str:
    return variable.removesuffix("_command").replace("_", "-")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(dict(_commands(lambda _name: True)))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return next((command for _name, command in _commands(lambda name: name == cmd_name)), None)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        commands = dict(_commands(lambda _name: True))
        widest = max(map(len, commands))
        for audience in Audience:
            names = [name for name in sorted(commands) if about_of(commands[name]).audience is audience]
            with formatter.section(audience.value):
                formatter.write_dl([(name.ljust(widest), commands[name].get_short_help_str()) for name in names])

    def invoke(self, ctx: click.Context) -> Any:
        """Left to itself, click exits with 1 on Ctrl+C and on a closed pipe. Here 1 means that the answer is no."""
        _prepare_streams()
        os.umask(0o077)  # every file and folder that is made from here on is private, whichever library makes it
        try:
            return self._answer(ctx)
        except (KeyboardInterrupt, click.Abort):
            click.echo("\nInterrupted.", err=True)
            ctx.exit(INTERRUPTED)
        except BrokenPipeError:
            _drop_output()
            ctx.exit(PIPE_CLOSED)
        except OSError as error:
            _drop_output()
            click.echo(f"Error: Reading or writing failed: {error}.", err=True)
            ctx.exit(BAD_INPUT)

    def _answer(self, ctx: click.Context) -> Any:
        as_json = "--json" in ctx.args
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            if not as_json:
                raise
            report_problems(RunTwiceError("bad-value", error.format_message()), as_json=True)
            ctx.exit(BAD_INPUT)
        except RunTwiceError as error:
            report_problems(error, as_json=as_json)
            ctx.exit(BAD_INPUT)


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    epilog=_FIRST_STEPS,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option("--db", metavar="PATH", help="The ledger. Default: $RUNTWICE_DB, else a file in your data folder.")
@click.option(
    "--table-file",
    "--table",
    "table",
    type=click.Path(path_type=Path),
    help="Load the table's set-up from a file, and ask nothing.",
)
@click.option("--fullscreen", is_flag=True, help="Fill the screen, as on a mounted tablet.")
@kiosk_option
@click.option("--at-login", is_flag=True, hidden=True, help="Start whichever kiosk was last chosen.")
@click.version_option(__version__, prog_name="RunTwice")
@click.pass_context
def runtwice(
    ctx: click.Context, db: str | None, table: Path | None, fullscreen: bool, kiosk: bool, at_login: bool
) -> None:
    """Settle run-it-twice hands and keep a ledger of them. With no command, opens the table window."""
    ctx.meta["db"] = db
    if ctx.invoked_subcommand is None:
        from runtwice.autostart import chosen_kiosk
        from runtwice.cli.windows import become_a_kiosk, is_the_window, keep_running, open_table

        if at_login:
            ctx.exit(keep_running(chosen_kiosk()))
        db = db or default_ledger()
        if kiosk and not is_the_window():  # at log-in it starts in another folder, and with no RUNTWICE_DB
            ledger = db if "://" in db else str(expanded(db).absolute())
            ctx.exit(
                become_a_kiosk(["--kiosk", "--db", ledger, *(["--table", str(table.absolute())] if table else [])])
            )
        ctx.exit(open_table(db, table, fullscreen, kiosk))


def _prepare_streams() -> None:
    if sys.stdin is None:
        sys.stdin = open(os.devnull)  # noqa: SIM115, PTH123
    codecs.register_error("plain", _in_plain_letters)
    for stream, errors in ((sys.stdin, "replace"), (sys.stdout, "plain"), (sys.stderr, "plain")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=errors)


def _in_plain_letters(error: UnicodeError) -> tuple[str, int]:
    """An old console, or a file that Windows redirects to, has no ♠. A card must keep its suit there."""
    assert isinstance(error, UnicodeEncodeError)
    return "".join(_PLAIN.get(letter, "?") for letter in error.object[error.start : error.end]), error.end


def _drop_output() -> None:
    """Discards the output that could not be written, or Python would try to write it again at exit."""
    with suppress(OSError, AttributeError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
