"""The copyleft parts of a bundle, and the archive of their source that must be handed on with it.

A link to the makers' site does not satisfy the LGPL, so each address here is only where we fetch our own copy.
"""

import csv
import re
import tarfile
from collections.abc import Iterable
from http.client import HTTPException
from importlib.metadata import Distribution
from pathlib import Path, PurePath
from typing import NamedTuple
from urllib.request import urlopen

from installer.bundle.contents import Item
from installer.shell import SetupError, say

LIST_NAME = "sources.csv"


class Source(NamedTuple):
    part: str
    version: str
    licence: str
    address: str

    @property
    def file(self) -> str:
        return self.address.rpartition("/")[2]


_QT = "https://download.qt.io/archive/qt/{series}/{version}/submodules/%s-everywhere-src-{version}.tar.xz"
_PYSIDE = (
    "https://download.qt.io/official_releases/QtForPython/pyside6/"
    "PySide6-{version}-src/pyside-setup-everywhere-src-{version}.tar.xz"
)
_PYPI = "https://files.pythonhosted.org/packages/source/%s-{version}.tar.gz"
# The repository, since PyPI has no source for psycopg-binary.
_PSYCOPG = "https://github.com/psycopg/psycopg/archive/refs/tags/{version}/psycopg-{version}.tar.gz"
_CENTOS = "https://vault.centos.org/7.9.2009/os/Source/SPackages/%s.src.rpm"

# Each package's parts, with their licence and address. They all have the version of the package.
PACKAGES = {
    "certifi": [("certifi", "MPL-2.0", _PYPI % "c/certifi/certifi")],
    "psycopg": [("psycopg", "LGPL-3.0-only", _PSYCOPG)],
    "psycopg_binary": [("psycopg-binary", "LGPL-3.0-only", _PSYCOPG)],
    "pyinstaller": [
        ("PyInstaller's launcher", "GPL-2.0-or-later WITH Bootloader-exception", _PYPI % "p/pyinstaller/pyinstaller")
    ],
    "pyside6_essentials": [
        ("PySide6", "LGPL-3.0-only", _PYSIDE),
        ("Qt Base", "LGPL-3.0-only", _QT % "qtbase"),
        ("Qt SVG", "LGPL-3.0-only", _QT % "qtsvg"),
    ],
    "python_bidi": [("python-bidi", "LGPL-3.0-or-later", _PYPI % "p/python-bidi/python_bidi")],
    "shiboken6": [("Shiboken6", "LGPL-3.0-only", _PYSIDE)],
}
# Libraries that wheels carry. The digits in a name are a hash of the file, so any other build stops ours.
LIBRARIES = {
    # By the record that psycopg-binary keeps in its dist-info/sboms.
    "libkeyutils-dfe70bd6.so.1.5": Source(
        "keyutils", "1.5.8-3.el7", "LGPL-2.1-or-later", _CENTOS % "keyutils-1.5.8-3.el7"
    ),
    # The file holds no version. This is the one that the manylinux image, in which psycopg-binary is built, compiles.
    "libcrypt-bc2db45e.so.1": Source(
        "libxcrypt",
        "4.5.2",
        "LGPL-2.1-or-later",
        "https://github.com/besser82/libxcrypt/releases/download/v4.5.2/libxcrypt-4.5.2.tar.xz",
    ),
    # numpy's two have the build IDs of these CentOS packages.
    "libgfortran-040039e1-0352e75f.so.5.0.0": Source(
        "libgfortran",
        "8.3.1-2.1.1.el7",
        "GPL-3.0-or-later WITH GCC-exception-3.1",
        _CENTOS % "gcc-libraries-8.3.1-2.1.1.el7",
    ),
    "libquadmath-96973f99-934c22de.so.0.0.0": Source(
        "libquadmath", "4.8.5-44.el7", "LGPL-2.1-or-later", _CENTOS % "gcc-4.8.5-44.el7"
    ),
}
# Libraries whose source is in one of the archives in PACKAGES.
_WITH_THEIR_PACKAGE = r"Qt6?(Core|DBus|Gui|Network|PrintSupport|Svg|Widgets|XcbQpa)|pyside6|shiboken6"
# Libraries whose licences ask for no source.
PERMISSIVE = (
    r"python|Python|ssl|crypto|sqlite3|ffi|bz2|lzma|mpdec|uuid|expat|z|zlib|zstd",
    r"xkbcommon|xcb|Xau|icudata|icui18n|icuuc",
    r"pq|com_err|gssapi_krb5|k5crypto|krb5|krb5support|lber|ldap|sasl2",
    r"brotlicommon|brotlidec|freetype|harfbuzz|jpeg|openjp2|png|tiff",
    r"pdfium|scipy_openblas",
    r"(?i:concrt|msvcp|vcomp|vcruntime)",
)
_NEEDS_NO_ROW = re.compile(rf"(lib)?({'|'.join([_WITH_THEIR_PACKAGE, *PERMISSIVE])})([-_.\d]|$)")
# Python's extension modules and Qt's plugins, which are their package's own code.
_OWN_CODE = re.compile(r"\.(pyd|abi3\.so|cpython-[\w-]+\.so)$|^PySide6/.*plugins/")
_COPYLEFT = re.compile(r"GPL|General Public|\b(MPL|EPL|EUPL|CDDL)|(Mozilla|Eclipse) Public")


def needed_by(packages: Iterable[Distribution], items: Iterable[Item]) -> list[Source]:
    """Lists a bundle's copyleft parts. Stops at one that has no source here, and at any library that is not known."""
    sources: list[Source] = []
    unknown: list[str] = []
    for package in packages:
        if parts := PACKAGES.get(package.name.lower().replace("-", "_")):
            numbers = {"version": package.version, "series": ".".join(package.version.split(".")[:2])}
            sources += [Source(part, package.version, licence, at.format(**numbers)) for part, licence, at in parts]
        elif _is_copyleft(package):
            unknown.append(f"{package.name} {package.version}")
    for place in (PurePath(place) for place, _origin, kind in items if kind == "BINARY"):
        if place.name in LIBRARIES:
            sources.append(LIBRARIES[place.name])
        elif not (_OWN_CODE.search(place.as_posix()) or _NEEDS_NO_ROW.match(place.name)):
            unknown.append(place.as_posix())
    if unknown:
        raise SystemExit(
            f"No source is known for {', '.join(unknown)}, so the bundle cannot be shipped. Read the licence of each, "
            "and add it to PACKAGES, LIBRARIES or PERMISSIVE in installer/bundle/sources.py."
        )
    return sorted(set(sources), key=lambda source: source.part.lower())


def _is_copyleft(package: Distribution) -> bool:
    fields = ("License-Expression", "License", "Classifier")
    return any(_COPYLEFT.search(said) for field in fields for said in package.metadata.get_all(field) or [])


def write_list(sources: Iterable[Source], folder: Path) -> None:
    with (folder / LIST_NAME).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([Source._fields, *sources])


def pack(lists: Iterable[Path], downloads: Path, archive: Path) -> None:
    """Fetches whatever the bundles' lists name, and packs it. There is no archive unless every file came."""
    rows = (row for each in lists for row in csv.DictReader(each.read_text(encoding="utf-8").splitlines()))
    files = sorted({_fetch(Source(**row), downloads) for row in rows})
    with tarfile.open(archive, "w") as packed:
        for file in files:
            packed.add(file, f"{archive.stem}/{file.name}")


def _fetch(source: Source, downloads: Path) -> Path:
    file, unfinished = downloads / source.file, downloads / "unfinished"
    if not file.exists():
        say(f"Fetching {source.address}")
        downloads.mkdir(parents=True, exist_ok=True)
        try:
            with urlopen(source.address, timeout=60) as answer:
                unfinished.write_bytes(answer.read())  # in one read, which alone notices a download that is cut short
        except (OSError, HTTPException) as error:
            raise SetupError(
                f"The source of {source.part} could not be fetched: {error}\nTry again, or put a copy at {file}."
            ) from None
        unfinished.replace(file)
    return file
