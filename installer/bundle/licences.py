"""Gathers the licence of everything that went into a bundle."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from installer.bundle import sources
from installer.bundle.contents import Item, is_system_library

TEXTS = Path(__file__).with_name("texts")
_LICENCE = re.compile(r"licen[cs]e|copying|notice|ofl", re.IGNORECASE)
_IN_TEXTS = {"pyside6_essentials", "shiboken6"}  # their wheels carry no text of the LGPL


def gather(items: Iterable[Item], fonts: Path, folder: Path) -> None:
    items = list(items)
    shutil.copytree(TEXTS, folder)
    packages = _packages_of(items)
    sources.write_list(sources.needed_by(packages, items), folder)
    for package in packages:
        if package.name.lower().replace("-", "_") not in _IN_TEXTS:
            _copy(_licences_of(package), folder / package.name)
    for library in filter(is_system_library, items):
        _copy_debian_copyright(Path(library[1]), folder)
    _copy_python(folder)
    _copy([file for file in fonts.iterdir() if _LICENCE.search(file.name)], folder / "fonts")
    versions = [f"Python {sys.version.split()[0]}", *(f"{each.name} {each.version}" for each in packages)]
    (folder / "versions.txt").write_text("\n".join(versions) + "\n", encoding="utf-8")


def _packages_of(items: list[Item]) -> list[metadata.Distribution]:
    providers = metadata.packages_distributions()
    tops = {re.split(r"[./\\]", place)[0] for place, _source, _kind in items}
    names = {name for top in tops - {"runtwice"} for name in providers.get(top, [])}
    return [metadata.distribution(name) for name in sorted(names, key=str.lower)]


def _licences_of(package: metadata.Distribution) -> list[Path]:
    files = (file for file in package.files or [] if file.suffix not in (".py", ".pyc"))
    return [Path(file.locate()) for file in files if _LICENCE.search(file.name) or "licenses" in file.parts]


def _copy_python(folder: Path) -> None:
    home = Path(sys.base_prefix)
    places = [Path(sysconfig.get_path("stdlib")), home]
    _copy([file for place in places for file in place.glob("LICENSE*.txt")], folder / "Python")
    # conda-forge's Python, which the Wine build uses, keeps OpenSSL and the like in packages of their own.
    for record in home.glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        texts = [file for file in Path(package["extracted_package_dir"]).glob("info/licenses/*") if file.is_file()]
        if texts and any(file.endswith(".dll") for file in package["files"]):
            _copy(texts, folder / "Python" / package["name"])


def _copy_debian_copyright(library: Path, folder: Path) -> None:
    if not shutil.which("dpkg-query"):
        raise SystemExit(f"The licence of {library} cannot be found: build on Debian or Ubuntu.")
    owner = subprocess.check_output(["dpkg-query", "--search", f"*/{library.resolve().name}"], text=True).split(":")[0]
    _copy([Path("/usr/share/doc", owner, "copyright")], folder / owner)


def _copy(texts: list[Path], folder: Path) -> None:
    if not texts:
        raise SystemExit(f"{folder.name} has no licence text, so it cannot be shipped.")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for text in texts:
        taken = (folder / text.name).exists()
        shutil.copyfile(text, folder / ("-".join(text.parts[-3:]) if taken else text.name))
