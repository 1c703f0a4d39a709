import platform
import tarfile
import tomllib
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib import metadata
from pathlib import Path
from threading import Thread

import pytest
from packaging.requirements import Requirement
from PySide6.QtCore import qVersion

import runtwice
from installer.bundle import contents, sources
from installer.bundle.sources import Source
from installer.shell import CHECKOUT, SetupError


def libraries(*places):
    return [(place, "", "BINARY") for place in places]


def dependencies(name):
    """The installed packages that `pip install NAME` brings."""
    for needed in map(Requirement, metadata.requires(name) or []):
        if not needed.marker or needed.marker.evaluate({"extra": ""}):
            yield needed.name
            yield from dependencies(needed.name)


def test_every_copyleft_dependency_has_a_source_of_its_exact_version():
    declared = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["dependencies"]
    names = {*(Requirement(each).name for each in declared), "psycopg", "psycopg-binary"}
    names |= {further for name in names for further in dependencies(name)}
    found = {source.part: source for source in sources.needed_by(map(metadata.distribution, names), [])}
    assert {"Qt Base", "PySide6", "Shiboken6", "psycopg", "psycopg-binary", "python-bidi", "certifi"} <= set(found)
    assert all(source.version in source.file for source in found.values())
    assert found["Qt Base"].version == qVersion()


@pytest.mark.skipif((platform.system(), platform.machine()) != ("Linux", "x86_64"), reason="the wheels differ")
def test_every_library_that_the_pinned_wheels_carry_is_known():
    wheels = ("numpy", "psycopg-binary", "pypdfium2", "PySide6-Essentials", "shiboken6")
    files = [file.as_posix() for wheel in wheels for file in metadata.files(wheel) if ".so" in file.suffixes]
    carried = libraries(*(file for file in files if "qml" not in file.lower()))
    kept = contents.trimmed(carried, contents.qt_modules(Path(runtwice.__file__).parent))
    assert {"keyutils", "libxcrypt"} <= {source.part for source in sources.needed_by([], kept)}


def test_the_libraries_of_a_windows_bundle_need_no_more_source():
    assert not sources.needed_by(
        [],
        libraries(
            *("python311.dll", "python3.dll", "VCRUNTIME140_1.dll", "ffi-8.dll", "libbz2.dll", "liblzma.dll"),
            *("libexpat.dll", "zlib.dll", "sqlite3.dll", "libssl-3-x64.dll", "pypdfium2_raw/pdfium.dll"),
            *("PySide6/Qt6Core.dll", "PySide6/pyside6.abi3.dll", "PySide6/plugins/platforms/qwindows.dll"),
            *("shiboken6/MSVCP140.dll", "shiboken6/Shiboken.pyd", "psycopg_binary.libs/libpq-d5374e9e.dll"),
            "numpy.libs/libscipy_openblas64_-63c857e7.dll",
        ),
    )


@pytest.mark.parametrize(
    "library", ["psycopg_binary.libs/libcrypt-00000000.so.1", "libreadline.so.8", "PySide6/Qt6Charts.dll", "iconv.dll"]
)
def test_a_library_with_no_source_stops_the_build(library):
    with pytest.raises(SystemExit, match=f"No source is known for {library},"):
        sources.needed_by([], libraries(library))


@pytest.mark.parametrize("package", ["jwcrypto", "pathspec"])  # one declares it as an expression, one as a classifier
def test_a_copyleft_package_with_no_source_stops_the_build(package):
    with pytest.raises(SystemExit, match=f"No source is known for {package} "):
        sources.needed_by([metadata.distribution(package)], [])


class Makers(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(404 if "gone" in self.path else 200)
        self.send_header("Content-Length", str(len(self.path) + ("short" in self.path)))
        self.end_headers()
        self.wfile.write(self.path.encode())


@pytest.fixture
def pack(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    server = HTTPServer(("127.0.0.1", 0), Makers)
    Thread(target=server.serve_forever, args=[0.01]).start()

    def pack(*files):
        site = f"http://127.0.0.1:{server.server_port}"
        sources.write_list([Source("Qt, a part", "1", "LGPL-3.0-only", f"{site}/{file}") for file in files], tmp_path)
        sources.pack([tmp_path / sources.LIST_NAME], tmp_path / "downloads", tmp_path / "all.tar")
        with tarfile.open(tmp_path / "all.tar") as packed:
            return [(each.name, packed.extractfile(each).read()) for each in packed]

    yield pack
    server.shutdown()
    server.server_close()


def test_each_source_is_packed_once(pack):
    assert pack("b.xz", "a.xz", "b.xz") == [("all/a.xz", b"/a.xz"), ("all/b.xz", b"/b.xz")]


@pytest.mark.parametrize("file", ["gone.xz", "short.xz"])
def test_a_source_that_does_not_come_whole_leaves_no_archive_until_it_is_put_there(pack, tmp_path, file):
    with pytest.raises(SetupError, match="The source of Qt, a part could not be fetched"):
        pack("a.xz", file)
    assert not (tmp_path / "all.tar").exists() and not (tmp_path / "downloads" / file).exists()
    (tmp_path / "downloads" / file).write_text("by hand")
    assert pack("a.xz", file)[1] == (f"all/{file}", b"by hand")
