"""The manual as a bundle holds it: the pages, an index of them, and whatever else they link to."""

import re
import shutil
from collections.abc import Iterator
from os.path import relpath
from pathlib import Path

from installer.shell import SetupError

INDEX = "docs/index.md"
_LINK = re.compile(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)")
_CODE = re.compile(r"(?ms)^```.*?^```")


def copy(checkout: Path, folder: Path) -> None:
    for name in ("docs", "examples"):
        shutil.copytree(checkout / name, folder / name)
    shutil.copy(checkout / "CHANGELOG.md", folder)
    pages = [*sorted(folder.glob("docs/**/*.md")), folder / "CHANGELOG.md"]
    _write_index(pages, folder / INDEX)
    for page in pages:
        for file, _heading in _links(checkout / page.relative_to(folder)):
            _bring(file, checkout, folder)
    if dead := dead_links([folder / INDEX, *pages], folder):
        raise SetupError(f"These links would lead nowhere in the bundle: {', '.join(dead)}.")


def dead_links(pages: list[Path], root: Path) -> list[str]:
    """Lists each link to a file that `root` does not hold, or to a heading that its page does not have."""
    return [
        f"{page.name} to {file.name}{'#' if heading else ''}{heading}"
        for page in pages
        for file, heading in _links(page)
        if not (file.is_relative_to(root.resolve()) and file.exists())
        or (heading and heading not in map(_anchor, _headings(file)))
    ]


def _write_index(pages: list[Path], index: Path) -> None:
    titles = {page: next(iter(_headings(page)), page.stem) for page in pages}
    lines = [f"- [{title}]({Path(relpath(page, index.parent)).as_posix()})\n" for page, title in titles.items()]
    index.write_text("".join(["# The RunTwice manual\n\n", *lines]), encoding="utf-8")


def _bring(file: Path, checkout: Path, folder: Path) -> None:
    """Copies a file or folder that a page links to, such as a schema, to the same place in the bundle."""
    if not (file.exists() and file.is_relative_to(checkout.resolve())):
        return
    place = folder / file.relative_to(checkout.resolve())
    if file.is_dir():
        shutil.copytree(file, place, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__"))
    elif not place.exists():
        place.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, place)


def _links(page: Path) -> Iterator[tuple[Path, str]]:
    for file, heading in _LINK.findall(_prose(page)):
        yield (page.parent / file if file else page).resolve(), heading


def _headings(page: Path) -> list[str]:
    return re.findall(r"(?m)^#+ (.*)", _prose(page))


def _anchor(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")


def _prose(page: Path) -> str:
    return _CODE.sub("", page.read_text(encoding="utf-8"))
