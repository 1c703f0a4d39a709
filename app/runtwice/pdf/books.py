"""The parts that the shift report and the close share."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from reportlab.platypus import Flowable

from runtwice.books.close import EntryLine
from runtwice.books.settings import Settings
from runtwice.core.language import _
from runtwice.output.pdf.parts import SMALL, grid, heading, table, text
from runtwice.wording.journal import line_cells, line_headings


def figures_table(rows: Sequence[Sequence[str]]) -> Flowable:
    """The first row is the headings, and the last is the total."""
    (name, *figures), *body, total = rows
    return table({name: 4} | {f">{each}": 3 for each in figures}, body, [total])


def lines_table(settings: Settings, lines: Iterable[EntryLine]) -> Flowable:
    columns = dict(zip(line_headings(), (4.6, 4.8, 5.3, 3.6, 10.2), strict=True))
    return table(columns, (line_cells(settings, line) for line in lines))


def heads_parts(heads: Mapping[str, str]) -> Iterator[Flowable]:
    use = _("Keep this page apart from the ledger. Only a head kept elsewhere shows that a chain was cut or rewritten.")
    yield heading(_("Chain heads"))
    yield table({_("Station"): 1, _("Digest (SHA-256) of its last entry"): 3}, heads.items())
    yield grid([[text(use, SMALL)]], [1])
