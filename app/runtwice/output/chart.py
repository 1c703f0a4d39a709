"""What a bar chart shows. `bar_chart` paints it."""

from dataclasses import dataclass
from enum import Enum, auto


class Series(Enum):
    """A series has one of three colours that colour-blind readers can tell apart. None means good or bad."""

    BLUE = auto()
    AMBER = auto()
    GREY = auto()


@dataclass(frozen=True, slots=True)
class Segment:
    """A segment is one series' part of a bar."""

    series: Series
    length: float  # as a share of the chart's width
    words: str = ""  # written on it, if there is room


@dataclass(frozen=True, slots=True)
class Bar:
    """A bar is one line of a chart."""

    name: str
    segments: tuple[Segment, ...]
    figure: str  # written after it
    starts_group: bool = False


@dataclass(frozen=True, slots=True)
class Chart:
    """A chart is a title, its bars and their legend."""

    title: str
    bars: tuple[Bar, ...]
    legend: tuple[tuple[Series, str], ...] = ()

    def in_words(self) -> str:
        """For a screen reader."""
        return "\n".join(map(self.bar_in_words, self.bars))

    def bar_in_words(self, bar: Bar) -> str:
        names = dict(self.legend)
        parts = [f"{names[each.series]} {each.words}" for each in bar.segments if each.words and each.series in names]
        return f"{bar.name}: {', '.join(filter(None, [*parts, bar.figure]))}"
