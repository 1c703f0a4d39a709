import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import qVersion

import runtwice
from installer import linux, smoke, windows
from installer.bundle import contents, licences
from installer.shell import SetupError
from installer.windows import wine
from runtwice.paths import bundled

PACKAGE = Path(runtwice.__file__).parent


def kept(*places):
    items = [(place, f"site-packages/{place}", "BINARY") for place in places]
    return [place for place, *_ in contents.trimmed(items, contents.qt_modules(PACKAGE))]


@pytest.fixture
def folder(tmp_path):
    for name in ("runtwice", "_internal/lib/a$b.dll", "examples/two-pots.toml"):
        (file := tmp_path / "folder" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text("")
    return tmp_path / "folder"


def test_modules_that_no_import_leads_to_are_named():
    assert {"runtwice.features.hands", "runtwice.cli.doctor"} <= set(contents.own_modules(PACKAGE))
    assert "alembic" in contents.imports_in(bundled("migrations"))


def test_the_qt_that_the_app_uses_is_kept():
    used = [
        "PySide6/QtWidgets.abi3.so",
        "PySide6/Qt6Gui.dll",
        "PySide6/Qt/lib/QtCore.framework/Versions/A/QtCore",
        "PySide6/Qt/lib/libicuuc.so.73",
        "PySide6/Qt/plugins/platforms/libqxcb.so",
        "PySide6/plugins/imageformats/qsvg.dll",
    ]
    assert kept(*used) == used


def test_the_rest_of_qt_is_left_out():
    assert not kept(
        "libQt6Quick.so.6",
        "PySide6/QtOpenGL.pyd",
        "PySide6/opengl32sw.dll",
        "PySide6/Qt/plugins/platforms/libqvnc.so",
        "PySide6/Qt/plugins/wayland-shell-integration/libxdg-shell.so",
        "PySide6/Qt/translations/qtbase_de.qm",
    )


def test_each_package_brings_its_licence_and_qt_gets_the_lgpl(tmp_path):
    items = [("treys.card", "", "PYMODULE"), ("PySide6/QtCore.abi3.so", "", "EXTENSION")]
    licences.gather(items, bundled("resources") / "fonts", tmp_path / "licences")
    texts = {file.relative_to(tmp_path / "licences").as_posix() for file in tmp_path.rglob("*")}
    assert {"treys/LICENSE", "LGPL-3.txt", "GPL-3.txt", "fonts/OFL.txt", "Python"} <= texts
    assert "PySide6_Essentials 6." in (tmp_path / "licences" / "versions.txt").read_text()
    assert f"Qt Base,{qVersion()},LGPL-3.0-only," in (tmp_path / "licences" / "sources.csv").read_text()


def test_a_font_with_no_licence_stops_the_build(tmp_path):
    with pytest.raises(SystemExit, match="fonts has no licence text"):
        licences.gather([], bundled("resources") / "icons", tmp_path / "licences")


def test_the_uninstaller_names_each_file_and_takes_only_empty_folders(folder):
    assert windows.removal_script(folder).splitlines() == [
        r'Delete "$INSTDIR\runtwice"',
        r'Delete "$INSTDIR\examples\two-pots.toml"',
        r'RMDir "$INSTDIR\examples"',
        r'Delete "$INSTDIR\_internal\lib\a$$b.dll"',
        r'RMDir "$INSTDIR\_internal\lib"',
        r'RMDir "$INSTDIR\_internal"',
    ]


def test_only_qt_is_pinned_otherwise_under_wine():
    pins = "click==8.5\npyside6-essentials==6.12.1\nshiboken6==6.12.1\n"
    assert wine.with_qt(pins, "6.9.3") == "click==8.5\npyside6-essentials==6.9.3\nshiboken6==6.9.3\n"


@pytest.mark.skipif(not shutil.which("dpkg-deb"), reason="needs Debian")
def test_the_deb_owns_only_opt_and_usr(folder, tmp_path):
    root, deb = tmp_path / "root", tmp_path / "runtwice.deb"
    linux.lay_out(folder, root)
    linux.describe(root, "amd64", ["libc6", "libgl1"])
    subprocess.run(["dpkg-deb", "--root-owner-group", "--build", root, deb], check=True)
    fields = subprocess.check_output(["dpkg-deb", "--field", deb, "Version", "Depends"], text=True)
    assert fields == f"Version: {runtwice.__version__}\nDepends: libc6, libgl1\n"
    assert {path.name for path in root.iterdir()} == {"DEBIAN", "opt", "usr"}
    assert sorted(path.name for path in (root / "DEBIAN").iterdir()) == ["control", "postinst", "postrm"]


@pytest.mark.skipif(sys.platform == "win32", reason="a shell script")
def test_a_bundle_that_lacks_a_module_fails_its_trial(folder):
    (folder / "runtwice").write_text("#!/bin/sh\necho 'No module named alembic' >&2; exit 1\n")
    (folder / "runtwice").chmod(0o755)
    with pytest.raises(SetupError, match="No module named alembic"):
        smoke.try_out(folder)


@pytest.mark.skipif(sys.platform != "linux", reason="They are the .deb's scripts.")
def test_the_deb_sets_up_a_kiosk_only_when_asked_and_an_upgrade_keeps_it(tmp_path):
    def after(script, action, **asked):
        environment = os.environ | {"DPKG_ROOT": str(tmp_path)} | asked
        subprocess.run(["sh", linux.HERE / script, action], env=environment, check=True)
        return "".join(file.read_text() for file in tmp_path.rglob("*.desktop"))

    assert after("postinst", "configure") == ""
    assert "Exec=runtwice-window --at-login" in after("postinst", "configure", RUNTWICE_KIOSK="podium")
    assert after("postrm", "upgrade") == after("postinst", "configure") != ""
    assert after("postrm", "remove") == ""
