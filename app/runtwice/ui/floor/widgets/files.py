"""Asking where a file goes or comes from, and writing it off the window's thread."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from PySide6.QtCore import QFileInfo, QStandardPaths, Qt, QUrl
from PySide6.QtGui import QAbstractFileIconProvider, QDesktopServices, QIcon
from PySide6.QtWidgets import QApplication, QFileDialog, QStyle, QWidget

from runtwice.core.language import _
from runtwice.output.notes import Printout
from runtwice.paths import bundled
from runtwice.ui.kit.widgets.basics import button
from runtwice.ui.kit.widgets.dialogs import tell
from runtwice.ui.kit.widgets.tasks import with_progress


def choose_file(owner: QWidget, title: str, suffixes: tuple[str, ...], chosen: Callable[[Path], object]) -> None:
    dialog = _file_dialog(owner, title, suffixes, chosen)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()


def choose_new_file(owner: QWidget, title: str, name: str, suffix: str, chosen: Callable[[Path], object]) -> None:
    dialog = _file_dialog(owner, title, (suffix,), chosen)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(re.sub(r"[^\w-]+", "-", name)[:60] + suffix)
    dialog.open()


class _IconsByName(QAbstractFileIconProvider):
    """Qt's own reads the start of every file that it lists, which drops SQLite's locks on a ledger among them."""

    def __init__(self) -> None:
        super().__init__()
        style = QApplication.style()
        self._folder = style.standardIcon(QStyle.StandardPixmap.SP_DirIcon)
        self._file = style.standardIcon(QStyle.StandardPixmap.SP_FileIcon)

    def icon(self, about: QFileInfo | QAbstractFileIconProvider.IconType, /) -> QIcon:
        return self._file if isinstance(about, QFileInfo) and not about.isDir() else self._folder

    def type(self, about: QFileInfo, /) -> str:
        return _("Folder") if about.isDir() else about.suffix().upper()


_icons = cache(_IconsByName)  # a dialog does not own its provider


def _file_dialog(
    owner: QWidget, title: str, suffixes: tuple[str, ...], chosen: Callable[[Path], object]
) -> QFileDialog:
    folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    dialog = QFileDialog(owner, title, str(bundled("resources")))  # it lists its first folder with Qt's own icons
    dialog.setOption(QFileDialog.Option.DontUseNativeDialog)  # the lock can hide only a dialog of our own
    dialog.setIconProvider(_icons())
    dialog.setDirectory(folder if Path(folder).is_dir() else str(Path.home()))
    dialog.setNameFilters([" ".join(f"*{suffix}" for suffix in suffixes), "*"])
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.resize(820, 540)
    dialog.fileSelected.connect(lambda path: chosen(Path(path)))
    return dialog


def save_as(owner: QWidget, printout: Printout, suffix: str) -> None:
    def write(path: Path) -> None:
        with_progress(owner, printout.title, lambda _progress: printout.write(path), lambda _none: saved(owner, path))

    choose_new_file(owner, printout.title, printout.name, suffix, write)


def saved(owner: QWidget, path: Path, words: str = "") -> None:
    show = button(_("Open the file"), lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(path)))
    tell(owner, _("Saved"), words or str(path), show)
