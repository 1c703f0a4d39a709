"""What to write instead, on the line at which TOML or JSON could not be read."""

import re

from runtwice.formats.input.fields import printable

_LONGEST_LINE = 1_000
_PLACE = re.compile(r"at line (\d+), column (\d+)")
_COLON = re.compile(r"\s*(?P<key>[\w-]+)\s*:")
_STRING = re.compile(r"""\"[^"]*"|'[^']*'""")
_BEFORE_A_VALUE, _AFTER_A_VALUE = re.compile(r".*(?:=|\":|\[|(?<!\d),|,\s)"), re.compile(r"[]}#]|,(?!\d{3})|$")


def for_toml(text: str, error: str) -> str:
    lines, place = text.rstrip().split("\n"), _PLACE.search(error)
    line = lines[min(int(place[1]), len(lines)) - 1] if place else lines[-1]
    if error.startswith("Cannot overwrite"):
        return "A key is given twice. One that follows a heading such as [agreement] belongs to it, so move it above."
    if colon := _COLON.match(line):
        return f'Write "{printable(colon["key"][:40])} =" with an equals sign, and not a colon.'
    return for_line(line, int(place[2]) if place else len(line) + 1)


def for_line(line: str, column: int) -> str:
    if re.search("[“”]", line):
        return "It has curly quotes, which must be straight ones."
    if line.startswith("```"):
        return "Take out the lines of backticks."
    if len(line) > _LONGEST_LINE:
        return ""
    masked = _STRING.sub(lambda found: '"' * len(found[0]), line)
    before, after = _BEFORE_A_VALUE.match(masked, 0, column - 1), _AFTER_A_VALUE.search(masked, column - 1)
    value = printable(line[before.end() : after.start()].strip()) if before and after else ""
    if not value or len(value) > 60 or re.search("[\"'={]", value):
        return ""
    if (word := {"yes": "true", "no": "false"}.get(value.lower(), value.lower())) in ("true", "false"):
        return f"Write {word}, in small letters."
    return f'Put quotes around cards, words and amounts with signs, as in "{value}".'
