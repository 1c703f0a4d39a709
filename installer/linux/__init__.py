"""The .deb: the self-contained folder in /opt, a command, a menu entry and an icon.

Neither it nor its two scripts touch a user's folders, so no upgrade or removal can reach a ledger.
"""

import shutil
import subprocess
import sys
from pathlib import Path

from installer import system
from installer.bundle import manual
from installer.folder import BUILD, DIST, ICONS, VERSION, freeze_here
from installer.shell import SetupError, run

HERE = Path(__file__).parent
# Data that the libraries read, which no linker can see: the keyboard layouts, and the keys that compose accents.
DATA_PACKAGES = ("xkb-data", "libx11-data")


def build() -> Path:
    if sys.platform != "linux" or not shutil.which("dpkg-deb"):
        raise SetupError("The .deb can only be built on Debian or Ubuntu.")
    folder = freeze_here(*system.missing_programs({"dpkg-dev": "dpkg-shlibdeps"}))
    root = BUILD / "deb" / "root"
    shutil.rmtree(root.parent, ignore_errors=True)
    lay_out(folder, root)
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    describe(root, architecture, [*_libraries_needed(root), *DATA_PACKAGES])
    deb = DIST / f"runtwice_{VERSION}_{architecture}.deb"
    run("dpkg-deb", "--root-owner-group", "-Zxz", "--build", root, deb)
    return deb


def lay_out(folder: Path, root: Path) -> None:
    shutil.copytree(folder, root / "opt/runtwice", symlinks=True)
    copies = {
        "applications/runtwice.desktop": HERE / "runtwice.desktop",
        "applications/runtwice-podium.desktop": HERE / "runtwice-podium.desktop",
        "icons/hicolor/scalable/apps/runtwice.svg": ICONS / "runtwice.svg",
        "pixmaps/runtwice.png": ICONS / "runtwice.png",
    }
    for place, source in copies.items():
        shutil.copyfile(source, _with_folder(root / "usr/share" / place))
    for command in ("runtwice", "runtwice-window"):
        _with_folder(root / "usr/bin" / command).symlink_to("/opt/runtwice/runtwice")
    _with_folder(root / "usr/share/doc/runtwice/README").write_text(
        f"The manual starts at /opt/runtwice/{manual.INDEX}.\n"
    )
    (root / "usr/share/doc/runtwice/copyright").write_text(
        "The licences of the third-party software in this package are in /opt/runtwice/licences.\n"
        "README.txt there says how to get the source of its copyleft parts.\n"
    )


def describe(root: Path, architecture: str, depends: list[str]) -> None:
    size = sum(file.lstat().st_size for file in root.rglob("*"))
    fields = {
        "version": VERSION,
        "architecture": architecture,
        "kilobytes": size // 1024,
        "depends": ", ".join(depends),
    }
    _with_folder(root / "DEBIAN/control").write_text((HERE / "control").read_text().format(**fields))
    run("chmod", "-R", "u=rwX,go=rX", root)  # whatever the builder's umask
    for script in ("postinst", "postrm"):
        Path(shutil.copyfile(HERE / script, root / "DEBIAN" / script)).chmod(0o755)


def _libraries_needed(root: Path) -> list[str]:
    """Asks Debian's own tool, so that the list follows what the binaries really link to."""
    _with_folder(root.parent / "debian/control").touch()  # it insists on a source tree,
    (root / "DEBIAN").mkdir()  # and by this it knows which libraries are our own
    binaries = [file for file in root.rglob("*") if _is_binary(file)]
    own_folders = sorted({f"-l{file.parent}" for file in binaries if file.name.startswith("lib")})
    carried = [f"-x{package.name}" for package in root.glob("opt/runtwice/licences/lib*")]  # one folder for each
    command = ["dpkg-shlibdeps", "-O", "--ignore-missing-info", *own_folders, *carried, *map(str, binaries)]
    answer = subprocess.run(command, cwd=root.parent, capture_output=True, text=True)
    if answer.returncode != 0:
        raise SetupError(f"The package's dependencies could not be worked out:\n{answer.stderr[-2000:]}")
    return answer.stdout.strip().removeprefix("shlibs:Depends=").split(", ")


def _is_binary(file: Path) -> bool:
    if file.is_symlink() or not file.is_file():
        return False
    with file.open("rb") as start:
        return start.read(4) == b"\x7fELF"


def _with_folder(file: Path) -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    return file
