"""Reading any version of any rule set, and making a new one."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget, QWidget

from runtwice.core.language import _
from runtwice.core.problems import RunTwiceError
from runtwice.core.rule_set import RuleSet
from runtwice.ui.floor.pages.page import Page, title_bar
from runtwice.ui.floor.rules.editor import COLUMNS, book_fields, game_fields, rules_from, save_form, setting_fields
from runtwice.ui.floor.rules.samples import sample_hands, tried
from runtwice.ui.floor.rules.versions import in_sections, is_built_in, listed_name, placard, rule_versions
from runtwice.ui.floor.session import Session
from runtwice.ui.floor.widgets.files import save_pdf
from runtwice.ui.kit.form import Answers, Remark, explained
from runtwice.ui.kit.notes import Note, Section
from runtwice.ui.kit.widgets.basics import OneLine, button, column, fill, form_tab, label, row, side_by_side
from runtwice.ui.kit.widgets.form_view import FormView
from runtwice.ui.kit.widgets.inputs import ChoiceBox
from runtwice.ui.kit.widgets.note_view import NotesView
from runtwice.wording.terms import edition
from runtwice.wording.tone import Tone


class RulesPage(Page):
    """This page shows any version of any rule set."""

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
        self._edit.setVisible(self.session.is_manager and not self.rules.newer)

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


class RulesEditorPage(Page):
    """This page has the rules at the left, and at the right what they make of a sample hand."""

    saved = Signal(str)  # the rule set's name

    def __init__(self, session: Session, base: RuleSet) -> None:
        super().__init__(session)
        self._base = base
        self._settings = FormView(setting_fields(base), COLUMNS)
        self._games = FormView(list(game_fields(base, Answers())), COLUMNS)
        self._book = FormView(list(book_fields(base)), COLUMNS)
        self._forms = self._settings, self._games, self._book
        self.tabs = QTabWidget()
        self.tabs.addTab(form_tab("", self._settings), _("Settings"))
        self.tabs.addTab(form_tab(_("A table qualifies if its game is of any one kind."), self._games), _("Games"))
        advice = _("The numbers that verdicts cite. A setting that you change loses its old number and words.")
        self.tabs.addTab(form_tab(advice, self._book), _("Rule book"))
        self.first_focus = self._settings.controls["name"].widget

        self._samples = ChoiceBox(_("Sample hand"), {name: name for name in sample_hands(base)})
        self._preview = NotesView(_("The sample hand under these rules"), narrow=True)
        for changed in (self._samples.currentIndexChanged, *(form.changed for form in self._forms)):
            changed.connect(self._try)
        save = button(_("Save as a new version…"), self._ask_to_save, "primary")
        preview = column(label(_("Try it on a sample hand"), "caption"), self._samples, self._preview, save)
        title = OneLine(_("Starting from {rules}").format(rules=edition(base)), "heading")
        self.lay_out(self.back_bar(title), side_by_side(self.tabs, fill(QWidget(), preview)))
        self._try()

    @property
    def answers(self) -> Answers:
        return Answers({key: answer for form in self._forms for key, answer in form.answers.items()})

    def has_unsaved_work(self) -> bool:
        return any(form.touched for form in self._forms)

    def _explained(self, error: RunTwiceError) -> str:
        return explained(error, [field for form in self._forms for field in form.fields])

    def _try(self) -> None:
        self.trouble.clear()
        self._games.show_fields(list(game_fields(self._base, self.answers)))
        try:
            self._preview.show_sections(tried(rules_from(self._base, self.answers), self._samples.answer))
        except RunTwiceError as error:
            self._preview.show_sections([Section("", [Note(text=self._explained(error), tone=Tone.BAD)])])

    def _ask_to_save(self) -> None:
        try:
            self.ask(save_form(self.session, self._base, self.answers), self._finish)
        except RunTwiceError as error:
            self.trouble.say(Remark(self._explained(error), Tone.BAD))

    def _finish(self, rules: RuleSet) -> None:
        self.saved.emit(rules.name)
        self.left.emit()
