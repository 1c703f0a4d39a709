"""What the room report's page shows. No Qt."""

from collections.abc import Sequence

from runtwice.analysis.room_report import RunCounts
from runtwice.core.language import _
from runtwice.output.notes import Note
from runtwice.output.text import percent
from runtwice.ui.floor.reports.chart import Bar, Chart, Segment, Series


def headlines(room: RunCounts) -> list[Note]:
    figures = (
        (_("Run more than once"), room.run_again, room.hands, _("{part:,} of {whole:,} hands entered")),
        (_("That split the pot"), room.split, room.run_again, _("{part:,} of {whole:,} hands run more than once")),
        (
            _("All-ins that kept chips"),
            room.kept_chips,
            room.all_in_seats,
            _("{part:,} of {whole:,} seats that ran it"),
        ),
    )
    return [
        Note(caption, figure=percent(part / whole, 0) if whole else "–", detail=detail.format(part=part, whole=whole))
        for caption, part, whole, detail in figures
    ]


def charts(lines: Sequence[RunCounts]) -> list[Chart]:
    """For the tables, or for the stakes."""
    how_often = ((Series.BLUE, _("Twice")), (Series.AMBER, _("Three or more")), (Series.GREY, _("Once")))
    split = ((Series.BLUE, _("Split")), (Series.GREY, _("Same winners")))
    kept = ((Series.BLUE, _("Kept chips")), (Series.GREY, _("The rest")))
    return [
        Chart(_("How often"), tuple(_bar(each.name, each.hands, each.twice, each.more) for each in lines), how_often),
        Chart(_("Split the pot"), tuple(_bar(each.name, each.run_again, each.split) for each in lines), split),
        Chart(_("All-in seats"), tuple(_bar(each.name, each.all_in_seats, each.kept_chips) for each in lines), kept),
    ]


def _bar(name: str, whole: int, *parts: int) -> Bar:
    """The parts, and then the rest in grey."""
    if not whole:
        return Bar(name, (), "–")
    counts = [*zip(Series, parts, strict=False), (Series.GREY, whole - sum(parts))]
    segments = tuple(Segment(series, count / whole, percent(count / whole, 0)) for series, count in counts)
    return Bar(name, segments, _("{part:,} of {whole:,}").format(part=sum(parts), whole=whole))
