"""The table's set-up. It is read by the same code as a set-up file."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QLineEdit, QWidget

from runtwice.core.games import MOST_SEATS, Game, Limit
from runtwice.core.language import _, sentence
from runtwice.core.money import spoken
from runtwice.core.rule_set import RuleSet
from runtwice.formats.input.table_file import TableSetup, read_table
from runtwice.ui.table.forms.form import Form, line
from runtwice.ui.table.paperwork import Outcome

_ACROSS = 4


class SetupForm(Form):
    def __init__(
        self,
        parent: QWidget,
        setup: TableSetup,
        rule_sets: Sequence[RuleSet],
        send: Callable[[TableSetup, Outcome], object],
    ) -> None:
        super().__init__(parent, _("Table set-up"), _("Save"))
        hand = setup.hand
        self._setup, self._send = setup, send
        self._rule_sets = list(rule_sets) if hand.rules in rule_sets else [hand.rules, *rule_sets]
        self._time = QCheckBox(_("Pays time, not rake"))
        self._time.setChecked(hand.time_raked)
        titles = {place: rules.title for place, rules in enumerate(self._rule_sets)}
        fields = {
            "dealer": (_("Dealer"), line(hand.dealer)),
            "table": (_("Table"), line(hand.table)),
            "game": (_("Game"), _one_of({str(game): game.label for game in Game}, str(hand.game))),
            "limit": (_("Limit"), _one_of({str(limit): limit.label for limit in Limit}, str(hand.limit))),
            "blinds": (_("Stakes"), line("/".join(map(spoken, hand.blinds)), _("such as 5/10"))),
            "unit": (_("Smallest chip"), line(spoken(hand.unit) if hand.unit else "", _("such as 5"))),
            "currency": (_("Currency"), line(hand.currency, _("such as $"))),
            "seats": (_("Seats"), _one_of({count: str(count) for count in range(2, MOST_SEATS + 1)}, setup.seats)),
            "rules": (_("Rule set"), _one_of(titles, self._rule_sets.index(hand.rules))),
            "kind": (_("Play"), _one_of({"cash": _("cash game"), "tournament": _("tournament")}, str(hand.kind))),
            "time_raked": (_("Time rake"), self._time),
        }
        grid = QGridLayout()
        for place, (key, (caption, field)) in enumerate(fields.items()):
            grid.addLayout(self.captioned(key, caption, field), *divmod(place, _ACROSS))
            grid.setColumnStretch(place % _ACROSS, 1)
        self.setMinimumWidth(920)
        self.show_form(grid)

    def submit(self) -> None:
        typed: dict[str, object] = {"time_raked": self._time.isChecked()}
        for key, field in self.fields.items():
            if isinstance(field, QLineEdit):
                typed[key] = field.text().strip() or None
            elif isinstance(field, QComboBox):
                typed[key] = field.currentData()
        rules = self._rule_sets[int(str(typed.pop("rules")))]
        read = read_table(typed)
        self._send(TableSetup(replace(read.hand, rules=rules), read.seats, self._setup.names), self.outcome)


def _one_of(labels: Mapping[str, str] | Mapping[int, str], chosen: object) -> QComboBox:
    box = QComboBox()
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    for value, words in labels.items():
        box.addItem(sentence(words), value)
    box.setCurrentIndex(box.findData(chosen))
    return box
