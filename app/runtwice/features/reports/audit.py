"""Another room's history, with each hand settled again, at a terminal and in the floor view."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click

from runtwice.background import Progress
from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.features.options import A_PATH, Audience, about, json_option
from runtwice.formats.histories.audit import REASONS, Audit, audit_file, write_audit
from runtwice.output.form import Remark
from runtwice.output.notes import Row
from runtwice.output.terminal import BAD_INPUT, DONE, STOPPED, print_json, report_problems
from runtwice.output.terms import dotted
from runtwice.output.text import Tone, one_line


def read_history(path: Path, progress: Progress) -> list[Row]:
    """A row for each hand. Those that were paid differently or need a look come first, and the unjudged last."""
    found: list[Audit] = []
    for audit in audit_file(path):
        progress(len(found), 0)
        found.append(audit)
    found.sort(key=lambda audit: (audit.matches is not False, not audit.is_suspect, audit.matches is None))
    return list(map(_row, found))


def _row(audit: Audit) -> Row:
    tags = {
        False: Remark(_("Paid differently"), Tone.BAD),
        True: Remark(_("Matches"), Tone.GOOD),
        None: Remark(_("Not judged: look at it"), Tone.WARN) if audit.is_suspect else Remark(_("Not judged")),
    }
    total = audit.hand.money(audit.hand.total) if audit.hand else ""
    return Row(audit, dotted(audit.site, audit.id), audit.summary, total, (tags[audit.matches],))


def audit_summary(path: Path, rows: Sequence[Row]) -> Remark:
    count = Counter(row.key.matches for row in rows)
    words = _("{file}. Paid differently: {differ:,}. Matching: {match:,}. Not judged: {skipped:,}.").format(
        file=path.name, differ=count[False], match=count[True], skipped=count[None]
    )
    if suspect := sum(row.key.is_suspect for row in rows):
        words += " " + _("Of those, to be looked at: {suspect:,}.").format(suspect=suspect)
    return Remark(words, Tone.WARN if count[False] or suspect or not count[True] else Tone.GOOD)


@about(Audience.READERS, "--differences history.txt")
@click.command()
@click.argument("files", nargs=-1, required=True, type=A_PATH)
@click.option(
    "--differences", is_flag=True, help="List only the hands that were paid differently, or that need a look."
)
@json_option
def audit_command(files: tuple[Path, ...], differences: bool, as_json: bool) -> None:
    """Check what PokerStars, GGPoker or PokerNow paid, from the hand histories in FILES.

    The exit status is 1 if a hand was paid differently, is unreadable or has fees out of all reason.

    JSON, a line for each hand: {site, id, file, line, matches, differences, note, high_fees, skipped, hand, result}.
    `differences` has {seat, name, paid, due, over}. `hand` is a hand file, and `result` is what `settle` answers. If it
    was not judged, `matches` is null and `skipped` is {code, message}, where the code is no-showdown, cash-out,
    other-game, cut-off, cancelled, cards-hidden or unreadable.
    """
    outcomes: Counter[bool | None] = Counter()
    reasons: Counter[str] = Counter()
    status, suspect = DONE, 0
    for file in files:
        try:
            for audit in audit_file(file):
                outcomes[audit.matches] += 1
                if audit.skipped:
                    reasons[audit.skipped.code] += 1
                suspect += audit.is_suspect
                if audit.matches is False or audit.is_suspect or not differences:
                    _report(audit, as_json)
        except RunTwiceError as error:
            report_problems(error, as_json=as_json)
            status = BAD_INPUT
    if outcomes and not as_json:
        _sum_up(outcomes, reasons, suspect)
    click.get_current_context().exit(max(status, STOPPED if outcomes[False] or suspect else DONE))


def _report(audit: Audit, as_json: bool) -> None:
    if as_json:
        print_json(write_audit(audit))
        return
    name = f"{audit.site} #{audit.id}" if audit.id else "A hand"
    if audit.matches is False:
        click.secho(one_line(f"{name} ({audit.file}, line {audit.line}) was paid differently:"), fg="red", bold=True)
        for words in filter(None, [*audit.explained(), audit.note]):
            click.echo(one_line(f"    {words}"))
    elif audit.is_suspect or (audit.skipped and audit.skipped.code != "no-showdown"):
        words = one_line(f"{name} ({audit.file}, line {audit.line}): {audit.summary}")
        click.secho(words, fg="red" if audit.is_suspect else None)
    else:
        click.echo(one_line(f"{name}: {audit.summary}"))


def _sum_up(outcomes: Counter[bool | None], reasons: Counter[str], suspect: int) -> None:
    why = ", ".join(f"{REASONS[code]}: {count:,}" for code, count in reasons.most_common())
    click.echo(
        f"\nHands: {outcomes.total():,}. Matching: {outcomes[True]:,}. Paid differently: {outcomes[False]:,}. "
        f"Not judged: {outcomes[None]:,}{f' ({why})' if why else ''}."
    )
    if suspect:
        click.echo(f"Of those not judged, to be looked at: {suspect:,}.")
