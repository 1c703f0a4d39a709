"""Choosing a gaming day, or a run of them."""

from datetime import UTC, date, datetime, timedelta

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from runtwice.books.settings import Settings
from runtwice.core.language import _
from runtwice.output.period import BetweenDays, LastDays, usual_periods
from runtwice.ui.kit.widgets.basics import button, fill, row
from runtwice.ui.kit.widgets.inputs import ChoiceBox, DayBox


class DayPicker(QWidget):
    """This picker starts on today, and steps a day back or on."""

    changed = Signal()

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._box = DayBox(_("Gaming day"), settings.day_of(datetime.now(UTC)))
        self._box.dateChanged.connect(self.changed)
        fill(self, row(self._step("←", -1), self._box, self._step("→", 1)))

    @property
    def day(self) -> date:
        return self._box.day

    def _step(self, arrow: str, days: int) -> QWidget:
        made = button(arrow, lambda: self._box.setDate(self._box.date().addDays(days)))
        made.setAccessibleName(_("Next day") if days > 0 else _("Day before"))
        return made


class PeriodPicker(QWidget):
    """This picker offers the usual periods, or any two days. It starts on the last seven."""

    changed = Signal()

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._usual = usual_periods()
        self.periods = ChoiceBox(_("Period"), {name: name for name in (*self._usual, _("Between two days"))})
        self.periods.setSizeAdjustPolicy(ChoiceBox.SizeAdjustPolicy.AdjustToContents)
        self.periods.setCurrentIndex(1)
        today = settings.day_of(datetime.now(UTC))
        self.first_day, self.last_day = DayBox(_("First day"), today - timedelta(days=6)), DayBox(_("Last day"), today)
        fill(self, row(self.first_day, self.last_day, self.periods))
        self._show_days()
        self.periods.currentIndexChanged.connect(self._show_days)
        for changed in (self.periods.currentIndexChanged, self.first_day.dateChanged, self.last_day.dateChanged):
            changed.connect(self.changed)

    @property
    def period(self) -> LastDays | BetweenDays:
        return self._usual.get(self.periods.answer) or BetweenDays(self.first_day.day, self.last_day.day)

    def _show_days(self) -> None:
        for box in (self.first_day, self.last_day):
            box.setVisible(isinstance(self.period, BetweenDays))
