"""Reading any version of any rule set."""

from functools import partial

from runtwice.core.language import _
from runtwice.core.rule_set import RuleSet
from runtwice.ui.floor.desk import Desk
from runtwice.ui.floor.parts.files import save_pdf
from runtwice.ui.floor.parts.inputs import ChoiceBox
from runtwice.ui.floor.parts.note_view import NotesView
from runtwice.ui.floor.parts.page import Page
from runtwice.ui.floor.rules.editor_page import RulesEditorPage
from runtwice.ui.floor.rules.shelf import in_sections, is_built_in, placard, read_shelf, shelf_name
from runtwice.ui.widgets.plain import button, label, row


class RulesPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._shelf: dict[str, list[RuleSet]] = {}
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
        top = row(label(_("House rules"), "title"), None, button(_("Print the placard…"), self._print), self._edit)
        self.lay_out(top, choices, self._notes)

    def refresh(self) -> None:
        self.load(partial(read_shelf, self.desk), self._show_shelf)

    def _show_shelf(self, shelf: dict[str, list[RuleSet]]) -> None:
        if shelf != self._shelf:
            self._shelf = shelf
            self._names.offer({name: shelf_name(versions[0]) for name, versions in shelf.items()})
            self._names.choose(self._just_saved or self._names.answer)
            self._just_saved = ""
            self._offer_versions()

    def _offer_versions(self) -> None:
        versions = [rules.version for rules in self._shelf[self._names.answer]]
        self._versions.offer({})
        self._versions.offer({each: _("Version {number}").format(number=each) for each in versions})
        self._show_rules()

    def _show_rules(self) -> None:
        self.rules, *earlier = self._shelf[self._names.answer][self._versions.currentIndex() :]
        self._notes.show_sections(in_sections(self.rules, earlier[0] if earlier else None))
        self._edit.setText(_("Start from these…") if is_built_in(self.rules) else _("Change…"))
        self._edit.setVisible(self.desk.is_manager)

    def _print(self) -> None:
        if self.rules:
            save_pdf(self, placard(self.rules))

    def _open_editor(self) -> None:
        if self.rules:
            editor = RulesEditorPage(self.desk, self.rules)
            editor.saved.connect(self._note_saved)
            self.opened.emit(editor)

    def _note_saved(self, name: str) -> None:
        self._just_saved = name
