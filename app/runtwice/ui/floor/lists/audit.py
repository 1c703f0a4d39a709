"""Another room's history file, with each hand settled again. Nothing goes into the ledger."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from runtwice.core.language import _
from runtwice.formats.histories.audit import Audit, audit_file
from runtwice.output.form import Remark
from runtwice.output.notes import Row
from runtwice.output.terms import dotted
from runtwice.output.text import Tone
from runtwice.progress import Progress


def read_history(path: Path, progress: Progress) -> list[Row]:
    """Those that were paid differently come first, and those that were not judged last."""
    found: list[Audit] = []
    for audit in audit_file(path):
        progress(len(found), 0)
        found.append(audit)
    return [_row(audit) for audit in sorted(found, key=lambda audit: (False, True, None).index(audit.matches))]


def _row(audit: Audit) -> Row:
    tags = {
        False: Remark(_("Paid differently"), Tone.BAD),
        True: Remark(_("Matches"), Tone.GOOD),
        None: Remark(_("Not judged")),
    }
    total = audit.hand.money(audit.hand.total) if audit.hand else ""
    return Row(audit, dotted(audit.site, audit.id), audit.summary, total, (tags[audit.matches],))


def audit_summary(path: Path, rows: Sequence[Row]) -> Remark:
    count = Counter(row.key.matches for row in rows)
    words = _("{file}. Paid differently: {differ:,}. Matching: {match:,}. Not judged: {skipped:,}.").format(
        file=path.name, differ=count[False], match=count[True], skipped=count[None]
    )
    return Remark(words, Tone.WARN if count[False] or not count[True] else Tone.GOOD)
