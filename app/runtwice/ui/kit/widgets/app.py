"""What every window needs first: the application, its font, theme and language, and a log."""

import gettext
import logging
import struct
import sys
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QSettings
from PySide6.QtGui import QFont, QFontDatabase, QIcon
from PySide6.QtWidgets import QApplication

from runtwice import __version__
from runtwice.core.language import _, use_catalogue
from runtwice.output.text import visible
from runtwice.paths import bundled, data_folder, log_folder
from runtwice.ui.kit import theme
from runtwice.ui.kit.widgets.dialogs import tell
from runtwice.ui.kit.widgets.style import palette, style_sheet

log = logging.getLogger("runtwice")


def make_app() -> QApplication:
    """Gives the application, with its font, theme and language set. It is safe to call again."""
    found = QApplication.instance()
    app = found if isinstance(found, QApplication) else QApplication(["runtwice"])
    if app.applicationName() == "RunTwice":
        return app
    # A thread gives up its turn at each SQL statement. By default it then waits 5 ms for a window that is painting.
    sys.setswitchinterval(0.0005)
    app.setApplicationName("RunTwice")
    app.setApplicationVersion(__version__)
    app.setDesktopFileName("runtwice")
    app.setWindowIcon(QIcon(str(bundled("resources") / "icons" / "runtwice.png")))
    app.setStyle("Fusion")
    for file in sorted((bundled("resources") / "fonts").glob("*.ttf")):
        QFontDatabase.addApplicationFont(str(file))
    font = QFont(theme.FONT)
    font.setPixelSize(theme.TEXT)
    app.setFont(font)
    use_catalogue(catalogue())
    apply_theme(theme.THEMES.get(str(_preferences().value("theme")), theme.DARK))
    return app


def catalogue() -> gettext.NullTranslations:
    """Loads the translation. A broken one gives English, so that the table still opens."""
    try:
        return gettext.translation("runtwice", data_folder() / "locale", fallback=True)
    except (OSError, ValueError, LookupError, struct.error) as error:
        log.warning("The translation cannot be read, so RunTwice is in English: %s", error)
        return gettext.NullTranslations()


def apply_theme(chosen: theme.Theme) -> None:
    theme.use(chosen)
    if isinstance(app := QApplication.instance(), QApplication):
        app.setPalette(palette(chosen))
        app.setStyleSheet(style_sheet(chosen))


def switch_theme(*, remember: bool = True) -> None:
    apply_theme(theme.LIGHT if theme.current() is theme.DARK else theme.DARK)
    if remember:
        _preferences().setValue("theme", theme.current().name)


def _preferences() -> QSettings:
    return QSettings(str(data_folder() / "preferences.ini"), QSettings.Format.IniFormat)


class _PlainFormatter(logging.Formatter):
    """Keeps a name in a message from starting a line of the log, or steering the terminal that shows it."""

    def format(self, record: logging.LogRecord) -> str:
        return visible(super().format(record)).replace("\n", "\n    ")


def log_file() -> Path:
    return log_folder() / "runtwice.log"


def watch_for_faults() -> None:
    """Starts the log. An unexpected exception is then logged and shown, and the window stays open."""
    with suppress(OSError):  # a full disk must not keep the table from opening
        log_folder().mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(log_file(), maxBytes=1_000_000, backupCount=3, encoding="utf-8", delay=True)
        handler.setFormatter(_PlainFormatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
        log.addHandler(handler)
    log.setLevel(logging.INFO)
    sys.excepthook = show_fault


def show_fault(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    log.error("Unexpected fault in RunTwice %s", __version__, exc_info=(kind, error, trace))
    # A fault in painting would otherwise open a new box for every frame.
    if any(window.objectName() == "fault" and window.isVisible() for window in QApplication.topLevelWidgets()):
        return
    words = _("That last step did not work. What you had entered is still there.\n\n{fault}\n\nDetails are in {log}")
    words = words.format(fault=f"{kind.__name__}: {str(error)[:300]}", log=log_file())
    box = tell(QApplication.activeWindow(), _("Something went wrong"), words)
    box.setObjectName("fault")
