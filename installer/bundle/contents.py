"""What PyInstaller would miss, and what it would take but RunTwice never uses."""

import ast
import re
import sys
from collections.abc import Collection, Iterable
from pathlib import Path, PurePath

# As PyInstaller lists a file: its place in the bundle, where it comes from, and its kind.
Item = tuple[str, str, str]

LOADED_BY_NAME = [
    "psycopg",
    "psycopg_binary",
    "sqlalchemy.dialects.postgresql.psycopg",
    "sqlalchemy.dialects.sqlite",
    "tzdata",
]
NEVER_USED = [
    *("PIL._avif", "PIL._imagingcms", "PIL._imagingtk", "PIL._webp"),
    *("PySide6.QtDBus", "readline", "setuptools", "tkinter"),
    "lxml",  # pyHanko does without it, and it holds the LGPL's libiconv in a form that nobody could replace
]

_QT_MODULE = re.compile(r"(?:^|/)(?:lib)?Qt6?([A-Z]\w+)\.(?:abi3|so|pyd|dll|framework)")
_QT_NEEDS = {"Core", "DBus", "Svg", "XcbQpa"}  # for itself, for X11, and to draw our icons
_QT_PLUGIN = re.compile(r"PySide6/.*plugins/.+/(?:lib)?([\w-]+)")
_QT_PLUGINS = {
    *("qxcb", "qwindows", "qcocoa", "qoffscreen"),
    *("qsvg", "qsvgicon"),
    "cupsprintersupport",
    *("composeplatforminputcontextplugin", "ibusplatforminputcontextplugin"),  # to type accented names
}
_DEAD_WEIGHT = re.compile(r"PySide6/.*(translations/|opengl32sw)|^(api-ms-win-|ucrtbase|bcryptprimitives)")
# Python's own needs, and the X11 helpers that a desktop often lacks. The rest must match the machine's own drivers.
_CARRIED_SYSTEM_LIBRARY = re.compile(
    r"lib(python3|ssl|crypto|sqlite3|ffi|bz2|lzma|mpdec|uuid|xkbcommon|xcb-(cursor|icccm|image|keysyms|render-util|util|xkb))"
)


def own_modules(package: Path) -> list[str]:
    """Lists all our modules, since commands are found by listing folders and no import leads to them."""
    files = (file.relative_to(package.parent) for file in sorted(package.rglob("*.py")))
    return [".".join(file.with_suffix("").parts).removesuffix(".__init__") for file in files]


def imports_in(folder: Path) -> set[str]:
    names = set()
    for file in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.module == "PySide6":
                names |= {f"PySide6.{alias.name}" for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                names.add(node.module)
    return names


def qt_modules(package: Path) -> set[str]:
    imported = {name.removeprefix("PySide6.Qt") for name in imports_in(package) if name.startswith("PySide6.Qt")}
    return imported | _QT_NEEDS


def trimmed(items: Iterable[Item], qt: Collection[str]) -> list[Item]:
    return [item for item in items if _is_used(item, qt)]


def is_system_library(item: Item) -> bool:
    return sys.platform == "linux" and item[2] == "BINARY" and item[1].startswith(("/lib", "/usr/lib"))


def _is_used(item: Item, qt: Collection[str]) -> bool:
    place = PurePath(item[0]).as_posix()
    if plugin := _QT_PLUGIN.search(place):
        return plugin[1] in _QT_PLUGINS
    if module := _QT_MODULE.search(place):
        return module[1] in qt
    if is_system_library(item):
        return bool(_CARRIED_SYSTEM_LIBRARY.match(place))
    return not _DEAD_WEIGHT.search(place)
