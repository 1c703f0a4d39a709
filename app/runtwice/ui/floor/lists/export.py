"""What is asked before an export, and what is said after."""

from typing import NamedTuple

from runtwice.books.listing import Search
from runtwice.core.language import _
from runtwice.output.form import Ask, Field, Form, tick
from runtwice.services.exporting import Exported, Format

_MOST_NAMED = 6


class ExportOptions(NamedTuple):
    """These options say how to write an export."""

    format: Format
    anonymise: bool
    sign: bool


def export_form(wanted: Search, number: str = "") -> Form:
    title = _("Export the whole ledger") if wanted == Search() else _("Export the hands found")
    return Form(
        _("Export hand {number}").format(number=number) if number else title,
        [
            Field("format", _("Format"), Ask.CHOICE, Format.CSV, {str(each): each.label for each in Format}),
            tick("anonymise", _("Leave out people's names")),
            tick("sign", _("Write a signature beside it")),
        ],
        _("Choose the file…"),
        lambda answers: ExportOptions(Format(answers["format"]), bool(answers["anonymise"]), bool(answers["sign"])),
        for_auditors=True,
    )


def outcome(exported: Exported) -> str:
    more = ["…"] if len(exported.left_out) > _MOST_NAMED else []
    return "\n".join([exported.summary, *map(str, exported.left_out[:_MOST_NAMED]), *more])
