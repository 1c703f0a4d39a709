"""A restore in words, for the command, the log and the supervisor who reviews it."""

from collections.abc import Iterator, Sequence

from runtwice.books.close import DroppedEntry
from runtwice.books.entry import name_as_signed
from runtwice.books.journal import MOST_LISTED, importance
from runtwice.books.payloads import ReplacedLedger, Restored
from runtwice.core.language import _, ngettext
from runtwice.features.close.words import postings_in_words, what_happened
from runtwice.output.terms import dotted


def restore_in_words(restored: Restored, most: int = MOST_LISTED) -> list[str]:
    """One sentence or two for each thing that there is to say, and a line each for the `most` of what it dropped."""
    lines = [_("Restored the ledger from {backup}.").format(backup=restored.backup)]
    if restored.kept:
        lines.append(_("What it replaced is kept as {kept}.").format(kept=restored.kept))
    lines += [left_behind(restored), *_dropped_in_full(restored.dropped, most)]
    if count := restored.closes_left:
        lines.append(_("Shifts that were closed since, and are open again: {count:,}.").format(count=count))
    if names := ", ".join(restored.staff_kept):
        lines.append(_("Later changes to the staff and their PINs were kept for: {names}.").format(names=names))
    if restored.controls_kept:
        lines.append(_("The second person and the independent review stay as they were last set."))
    if names := ", ".join(restored.retirements_kept):
        lines.append(_("Still retired: {names}.").format(names=names))
    if names := ", ".join(restored.tables_kept):
        lines.append(_("Joined after the backup, and still in the room: {names}.").format(names=names))
    if count := restored.erasures_kept:
        words = _("Patrons whose details stay erased: {count:,}.")
        lines.append(words.format(count=count))
    if restored.replaced is not ReplacedLedger.READ:
        words = _(
            "Any staff removed, PINs changed, controls set, tables retired or patrons erased since the backup may be "
            "as they were. Check each, and do it again. A table that joined since needs a new invitation."
        )
        lines.append(words)
    return lines


def returning_in_words(rulings: Sequence[str], most: int = MOST_LISTED) -> list[str]:
    """What the review of a room's restore brings back, given a line for each ruling."""
    words = _("Rulings that the tables have given back, and that count again once this is signed: {count:,}.")
    what_else = _("Whatever a table built on them counts again too, though the restore lists it as dropped.")
    return [words.format(count=len(rulings)), *rulings[:most], what_else, ""] if rulings else []


def left_behind(restored: Restored) -> str:
    hands = ngettext("{count:,} hand", "{count:,} hands", restored.hands_left).format(count=restored.hands_left)
    entries = ngettext("{count:,} entry", "{count:,} entries", restored.entries_left).format(
        count=restored.entries_left
    )
    return {
        ReplacedLedger.READ: _("The backup lacks {hands} and {entries} of the replaced ledger.")
        if restored.entries_left
        else _("The backup has all that the replaced ledger had."),
        ReplacedLedger.PARTLY_READ: _(
            "The replaced ledger could be read only in part. The backup lacks at least {hands} and {entries} of it."
        ),
        ReplacedLedger.UNREADABLE: _("The replaced ledger could not be read, so what the backup lacks is not known."),
        ReplacedLedger.NONE: _("No replaced ledger was at hand, so what the backup lacks is not known."),
    }[restored.replaced].format(hands=hands, entries=entries)


def _dropped_in_full(dropped: Sequence[DroppedEntry], most: int) -> Iterator[str]:
    """A line for each dropped entry, with those that matter most first."""
    for each in sorted(dropped, key=lambda each: importance(each.line.kind))[:most]:
        line, moved = each.line, postings_in_words(each.line) if each.line.postings else ""
        what = dotted(line.number, what_happened(line) or line.kind, name_as_signed(line.by, line.unsigned), moved)
        yield _("Dropped: {what}.").format(what=what)
    if dropped[most:]:
        yield _("The exceptions list {count:,} more that it dropped.").format(count=len(dropped[most:]))
