"""Reading any version of any rule set."""

from functools import partial

from runtwice.core.language import _
from runtwice.core.rule_set import RuleSet
from runtwice.ui.floor.pages.page import Page, title_bar
from runtwice.ui.floor.pages.rules_editor import RulesEditorPage
from runtwice.ui.floor.rules.versions import in_sections, is_built_in, listed_name, placard, rule_versions
from runtwice.ui.floor.session import Session
from runtwice.ui.floor.widgets.files import save_pdf
from runtwice.ui.kit.widgets.basics import button, row
from runtwice.ui.kit.widgets.inputs import ChoiceBox
from runtwice.ui.kit.widgets.note_view import NotesView


class RulesPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._rule_sets: dict[str, list[RuleSet]] = {}
        self._just_saved = ""
        self.rules: RuleSet | None = None
        self._names, self._versions = ChoiceBox(_("Rule set")), ChoiceBox(_("Version"))
        self._names.currentIndexChanged.connect(self._offer_versions)
        self._versions.currentIndexChanged.connect(self._show_rules)
        self._notes = NotesView(_("The rules"))
        self._edit = button("", self._open_editor, "primary")
        self._edit.hide()
        choices = row()
        choices.addWidget(self._names, 2)
        choices.addWidget(self._versions, 1)
        top = title_bar(_("House rules"), button(_("Print the placard…"), self._print), self._edit)
        self.lay_out(top, choices, self._notes)

    def refresh(self) -> None:
        self.load(partial(rule_versions, self.session), self._show_rule_sets)

    def _show_rule_sets(self, rule_sets: dict[str, list[RuleSet]]) -> None:
        if rule_sets != self._rule_sets:
            self._rule_sets = rule_sets
            self._names.offer({name: listed_name(versions[0]) for name, versions in rule_sets.items()})
            self._names.choose(self._just_saved or self._names.answer)
            self._just_saved = ""
            self._offer_versions()

    def _offer_versions(self) -> None:
        versions = [rules.version for rules in self._rule_sets[self._names.answer]]
        self._versions.offer({})
        self._versions.offer({each: _("Version {number}").format(number=each) for each in versions})
        self._show_rules()

    def _show_rules(self) -> None:
        self.rules, *earlier = self._rule_sets[self._names.answer][self._versions.currentIndex() :]
        self._notes.show_sections(in_sections(self.rules, earlier[0] if earlier else None))
        self._edit.setText(_("Start from these…") if is_built_in(self.rules) else _("Change…"))
        self._edit.setVisible(self.session.is_manager)

    def _print(self) -> None:
        if self.rules:
            save_pdf(self, placard(self.rules))

    def _open_editor(self) -> None:
        if self.rules:
            editor = RulesEditorPage(self.session, self.rules)
            editor.saved.connect(self._note_saved)
            self.opened.emit(editor)

    def _note_saved(self, name: str) -> None:
        self._just_saved = name
