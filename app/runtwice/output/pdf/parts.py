"""What every document is made of: text, headings, tables and lines to sign on."""

import io
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, Final, TypeAlias
from xml.sax.saxutils import escape

from reportlab.lib.colors import HexColor, white
from reportlab.lib.enums import TA_RIGHT
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, Image, Paragraph, Spacer, Table

from runtwice.books.settings import LedgerInfo
from runtwice.core.cards import Card
from runtwice.core.language import _
from runtwice.output.pdf.fonts import BOLD, REGULAR, embedded_letters, shaped
from runtwice.output.terms import sample_warning
from runtwice.output.text import visible

INK = HexColor("#16191d")
MUTED = HexColor("#565d66")
LINE = HexColor("#c9ced4")
FELT = HexColor("#14543c")
RED = HexColor("#b3202a")
WASH = HexColor("#f1f3f5")
_WIDTH, _HEIGHT, _GAP = 23, 16, 2  # of a card, in points
_INVISIBLE: Final = 3  # as PDF numbers the ways to draw text

BODY = ParagraphStyle("body", fontName=REGULAR, fontSize=8.5, leading=11.5, textColor=INK)
STRONG = ParagraphStyle("strong", BODY, fontName=BOLD)
SMALL = ParagraphStyle("small", BODY, fontSize=7, leading=9.5, textColor=MUTED)
TITLE = ParagraphStyle("title", STRONG, fontSize=19, leading=24)
LEAD = ParagraphStyle("lead", STRONG, fontSize=11, leading=15)
ALERT = ParagraphStyle("alert", LEAD, textColor=RED, spaceAfter=3)
HEADING = ParagraphStyle("heading", STRONG, fontSize=9.5, textColor=FELT, spaceBefore=11, spaceAfter=3)
_RIGHT = {style: ParagraphStyle("right", style, alignment=TA_RIGHT) for style in (BODY, STRONG, SMALL)}

_LOGO = 160, 34  # points, at most
_MOST_LINES = 40  # past this the lines run on, so that no note fills pages with a word on each line

Cell: TypeAlias = str | Flowable

_TIGHT: list[Any] = [
    ("FONT", (0, 0), (-1, -1), REGULAR),
    ("LEFTPADDING", (0, 0), (-1, -1), 0),
    ("RIGHTPADDING", (0, 0), (-2, -1), 8),
    ("RIGHTPADDING", (-1, 0), (-1, -1), 0),
    ("TOPPADDING", (0, 0), (-1, -1), 2),
    ("BOTTOMPADDING", (0, 0), (-1, -1), 2),
]


def text(words: str, style: ParagraphStyle = BODY) -> Flowable:
    """Sets words as plain text, so that a name such as `<b>` stays a name. All of a document's words go through it."""
    words = visible(words)
    if words.count("\n") >= _MOST_LINES:
        words = words.replace("\n", " ")
    if embedded_letters().issuperset(words):
        return Paragraph(escape(words).replace("\n", "<br/>"), style)
    return shaped(words, style)


def heading(words: str) -> Flowable:
    return text(words, HEADING)


def when(local: datetime) -> str:
    """Writes a time with its offset from UTC, so that it is unambiguous also when the clocks change."""
    offset = f"{local:%z}"
    return f"{local:%Y-%m-%d %H:%M:%S} UTC{offset[:3]}:{offset[3:5]}".removesuffix("+00:00")


def grid(rows: Sequence[list[Any]], shares: Sequence[float], *style: Any, repeat: int = 0) -> Table:
    """Makes a table whose columns take `shares` of the width. A row taller than a page goes on to the next."""
    widths = [f"{100 * share / sum(shares)}%" for share in shares]
    commands = [*_TIGHT, ("VALIGN", (0, 0), (-1, -1), "TOP"), *style]
    return Table(rows, widths, style=commands, repeatRows=repeat, splitInRow=1, hAlign="LEFT")


def table(columns: dict[str, float], rows: Iterable[Sequence[Cell]], totals: Sequence[Sequence[str]] = ()) -> Table:
    """`columns` gives each heading its share of the width. One that starts with `>` is a column of figures."""

    def set_in(style: ParagraphStyle, row: Iterable[Cell]) -> list[Flowable]:
        return [_cell(cell, style, figure=name.startswith(">")) for name, cell in zip(columns, row, strict=True)]

    cells = [set_in(SMALL, (name.lstrip(">") for name in columns)), *(set_in(BODY, row) for row in rows)]
    style: list[Any] = [("LINEBELOW", (0, 0), (-1, -1), 0.4, LINE), ("VALIGN", (0, 0), (-1, -1), "MIDDLE")]
    if totals:
        style.append(("LINEABOVE", (0, len(cells)), (-1, len(cells)), 0.7, INK))
        cells += [set_in(STRONG, row) for row in totals]
    return grid(cells, list(columns.values()), *style, repeat=1)


def _cell(cell: Cell, style: ParagraphStyle, *, figure: bool) -> Flowable:
    if not isinstance(cell, str):
        return cell
    return _Unbroken(text(cell, _RIGHT[style])) if figure else text(cell, style)


class _Unbroken(Flowable):
    """A figure that is set smaller in a narrow column, since an amount broken over two lines would read as two."""

    def __init__(self, figure: Flowable) -> None:
        super().__init__()
        self._figure, self._scale = figure, 1.0

    def wrap(self, width: float, height: float) -> tuple[float, float]:
        self._scale = min(1, width / (self._figure.minWidth() + 0.1))
        return width, self._figure.wrap(width / self._scale, height)[1] * self._scale

    def draw(self) -> None:
        self.canv.scale(self._scale, self._scale)
        self._figure.drawOn(self.canv, 0, 0)


def facts(named: dict[str, str], across: int = 4) -> Table:
    """Sets each fact under its name, as on a form. One that is not known is shown as a dash."""
    cells: list[Any] = [[text(name, SMALL), text(fact or "–")] for name, fact in named.items()]
    cells += [""] * (-len(cells) % across)
    rows = [cells[start : start + across] for start in range(0, len(cells), across)]
    return grid(rows, [1] * across)


def letterhead(room: LedgerInfo) -> list[Flowable]:
    logo = [Image(io.BytesIO(room.logo), *_LOGO, kind="proportional", hAlign="LEFT"), Spacer(0, 3)] if room.logo else []
    return [*logo, *([text(room.settings.room, STRONG)] if room.settings.room else [])]


def fingerprint_parts(room: LedgerInfo) -> list[Flowable]:
    words = _("Fingerprint (SHA-256) of the certificate that signs this room's records:")
    return [Spacer(0, 5), text(words, SMALL), text(room.fingerprint)] if room.fingerprint else []


def masthead(title: str, number: str, room: LedgerInfo) -> list[Flowable]:
    style = ParagraphStyle("number", TITLE, alignment=TA_RIGHT, textColor=FELT)
    rule = [("LINEBELOW", (0, 0), (-1, -1), 1.5, FELT), ("BOTTOMPADDING", (0, 0), (-1, -1), 5)]
    parts = letterhead(room)
    parts += [grid([[text(title, TITLE), text(number, style)]], [1, 1], *rule), Spacer(0, 5)]
    return [*parts, text(sample_warning(), ALERT)] if room.sample else parts


def signatures(*roles: str) -> Table:
    cells: list[Any] = [""] * (2 * len(roles) - 1)
    cells[::2] = [text(_("{role}: signature, name and date").format(role=role), SMALL) for role in roles]
    lines = [("LINEABOVE", (column, 1), (column, 1), 0.6, INK) for column in range(0, len(cells), 2)]
    # The room to sign in is a row of its own, so that it is kept at the top of a page.
    signed = grid([[""] * len(cells), cells], ([10, 1] * len(roles))[:-1], *lines, ("TOPPADDING", (0, 0), (-1, 0), 26))
    signed.splitByRow = signed.splitInRow = 0
    return signed


class DrawnCards(Flowable):
    """A row of cards. The first `shared` are shaded: they were out before the board was run."""

    def __init__(self, cards: Sequence[Card], scale: float = 1, shared: int = 0) -> None:
        super().__init__()
        self._cards, self._scale, self._shared = cards, scale, shared
        self.width, self.height = len(cards) * (_WIDTH + _GAP) * scale, _HEIGHT * scale

    def draw(self) -> None:
        self.canv.scale(self._scale, self._scale)
        for place, card in enumerate(self._cards):
            _draw_card(self.canv, card, shaded=place < self._shared)
            self.canv.translate(_WIDTH + _GAP, 0)


def _draw_card(canvas: Canvas, card: Card, *, shaded: bool) -> None:
    canvas.saveState()
    canvas.setLineWidth(0.4)
    canvas.setStrokeColor(MUTED)
    canvas.setFillColor(WASH if shaded else white)
    canvas.roundRect(0, 0, _WIDTH, _HEIGHT, 2.2, fill=1)
    canvas.setFillColor(RED if card.suit in "hd" else INK)
    face = canvas.beginText(7.3 - canvas.stringWidth(card.face, BOLD, 9.5) / 2, 4.6)
    face.setFont(BOLD, 9.5)
    face.textOut(card.face)
    face.setTextRenderMode(_INVISIBLE)  # the suit's letter, for searching and for screen readers
    face.textOut(f"{card.suit} ")
    canvas.drawText(face)
    canvas.translate(17.2, 8)
    canvas.scale(3.8, 4.1)
    _draw_suit(canvas, card.suit)
    canvas.restoreState()


def _draw_suit(canvas: Canvas, suit: str) -> None:
    """Draws a suit within a square from -1 to 1."""
    if suit == "d":
        _polygon(canvas, (0, 1.05), (0.85, 0), (0, -1.05), (-0.85, 0))
    elif suit == "h":
        _heart(canvas)
    else:
        _polygon(canvas, (0, 0.1), (0.32, -1), (-0.32, -1))
        if suit == "c":
            for x, y in ((0, 0.54), (-0.54, -0.18), (0.54, -0.18)):
                canvas.circle(x, y, 0.46, stroke=0, fill=1)
        else:
            canvas.translate(0, 0.2)
            canvas.scale(0.95, -0.85)
            _heart(canvas)


def _heart(canvas: Canvas) -> None:
    path = canvas.beginPath()
    path.moveTo(0, -1)
    path.curveTo(-1.9, 0.55, -0.45, 1.45, 0, 0.5)
    path.curveTo(0.45, 1.45, 1.9, 0.55, 0, -1)
    canvas.drawPath(path, stroke=0, fill=1)


def _polygon(canvas: Canvas, *corners: tuple[float, float]) -> None:
    path = canvas.beginPath()
    path.moveTo(*corners[0])
    for corner in corners[1:]:
        path.lineTo(*corner)
    path.close()
    canvas.drawPath(path, stroke=0, fill=1)
