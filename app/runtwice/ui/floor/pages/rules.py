"""Reading any version of any rule set, and making a new one."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QTabWidget

from runtwice.core.language import _
from runtwice.core.problems import Problem, RunTwiceError
from runtwice.core.rule_faults import rule_faults
from runtwice.core.rule_set import RuleSet
from runtwice.features.rules.editor import COLUMNS, TABS, problem_in_words, rules_from, save_form, tab_fields, to_edit
from runtwice.features.rules.versions import (
    RoomRules,
    in_sections,
    is_built_in,
    keeping_form,
    listed_name,
    placard,
    room_rules,
    sample_hands,
    tried,
)
from runtwice.features.session import Session
from runtwice.output.form import Answers, Remark
from runtwice.output.notes import Note, Section
from runtwice.output.terms import edition
from runtwice.output.text import Tone
from runtwice.ui.floor.pages.page import Page, title_bar
from runtwice.ui.floor.widgets.files import offer_to_print
from runtwice.ui.kit.widgets.basics import OneLine, button, form_tab, holding, label, row, sharing, side_by_side
from runtwice.ui.kit.widgets.forms import FormView
from runtwice.ui.kit.widgets.inputs import ChoiceBox
from runtwice.ui.kit.widgets.note_view import NotesView


class RulesPage(Page):
    """Shows any version of any rule set."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._found = RoomRules()
        self._just_saved = ""
        self.rules: RuleSet | None = None
        self._names, self._versions = ChoiceBox(_("Rule set")), ChoiceBox(_("Version"))
        self._names.currentIndexChanged.connect(self._offer_versions)
        self._versions.currentIndexChanged.connect(self._show_rules)
        self._notes = NotesView(_("The rules"))
        self._edit = button("", self._open_editor, "primary")
        self._keep = button(_("Keep to the built-in rules…"), lambda: self.ask(keeping_form(session)))
        self._edit.hide()
        self._keep.hide()
        top = title_bar(_("House rules"), button(_("Print the placard…"), self._print), self._keep, self._edit)
        self.lay_out(top, sharing(row(self._names, self._versions), 2, 1), self._notes)

    def refresh(self) -> None:
        self.load(partial(room_rules, self.session), self._show_rule_sets)

    def _show_rule_sets(self, found: RoomRules) -> None:
        self._keep.setVisible(self.session.is_manager and not found.chosen)
        if found != self._found:
            self._found = found
            self._names.offer({name: listed_name(versions[0].rules) for name, versions in found.versions.items()})
            self._names.choose(self._just_saved or self._names.answer)
            self._just_saved = ""
            self._offer_versions()

    def _offer_versions(self) -> None:
        self._versions.offer({})  # or it would keep the version that was chosen for another rule set
        self._versions.offer({each.rules.version: each.label for each in self._found.versions[self._names.answer]})
        self._show_rules()

    def _show_rules(self) -> None:
        version, *earlier = self._found.versions[self._names.answer][self._versions.currentIndex() :]
        self.rules, before = version.rules, earlier[0].rules if earlier else None
        self._notes.show_sections(in_sections(version, before, self.session.settings, self._found.currency))
        self._edit.setText(_("Start from these…") if is_built_in(self.rules) else _("Change…"))
        self._edit.setVisible(self.session.is_manager)

    def _print(self) -> None:
        if self.rules:
            offer_to_print(self, placard(self.session.ledger, self.rules, self._found.currency))

    def _open_editor(self) -> None:
        if self.rules:
            editor = RulesEditorPage(self.session, self.rules)
            editor.saved.connect(self._note_saved)
            self.opened.emit(editor)

    def _note_saved(self, name: str) -> None:
        self._just_saved = name


class RulesEditorPage(Page):
    """Has the rules at the left, and at the right what they make of a sample hand."""

    saved = Signal(str)  # the rule set's name

    def __init__(self, session: Session, base: RuleSet) -> None:
        super().__init__(session)
        self._base = to_edit(base)
        self._forms = [FormView(tab_fields(tab, self._base, session.settings, Answers()), COLUMNS) for tab in TABS]
        self.tabs = QTabWidget()
        for tab, form in zip(TABS, self._forms, strict=True):
            self.tabs.addTab(form_tab(tab.advice and _(tab.advice), form), _(tab.title))
        self.first_focus = self._forms[0].controls["name"].widget

        self._samples = ChoiceBox(_("Sample hand"), {name: name for name in sample_hands(base)})
        self._preview = NotesView(_("The sample hand under these rules"), narrow=True)
        for changed in (self._samples.currentIndexChanged, *(form.changed for form in self._forms)):
            changed.connect(self._try)
        save = button(_("Save as a new version…"), self._ask_to_save, "primary")
        preview = holding(label(_("Try it on a sample hand"), "caption"), self._samples, self._preview, save, spacing=8)
        title = OneLine(_("Starting from {rules}").format(rules=edition(base)), "heading")
        self.lay_out(self.back_bar(title), side_by_side(self.tabs, preview))
        self._try()

    @property
    def answers(self) -> Answers:
        return Answers({key: answer for form in self._forms for key, answer in form.answers.items()})

    def has_unsaved_work(self) -> bool:
        return any(form.touched for form in self._forms)

    def _explained(self, problem: Problem) -> str:
        return problem_in_words(problem, (field for form in self._forms for field in form.fields), self.answers)

    def _notes(self, problems: Iterable[Problem], tone: Tone) -> Section:
        return Section("", [Note(text=self._explained(problem), tone=tone) for problem in problems])

    def _follow_answers(self) -> None:
        answers = self.answers
        for tab, form in zip(TABS, self._forms, strict=True):
            form.show_fields(tab_fields(tab, self._base, self.session.settings, answers))
            for field in form.fields:  # a remedy's hints follow its incident
                if field.hint and isinstance(box := form.controls[field.key].widget, QLineEdit | QPlainTextEdit):
                    box.setPlaceholderText(field.hint)

    def _try(self) -> None:
        self.trouble.clear()
        self._follow_answers()
        sections = []
        try:
            rules = rules_from(self._base, self.session.settings, self.answers)
            sections.append(self._notes(rule_faults(rules), Tone.WARN))
            sections += tried(rules, self._samples.answer)
        except RunTwiceError as error:
            sections.append(self._notes(error.problems, Tone.BAD))
        self._preview.show_sections(sections)

    def _ask_to_save(self) -> None:
        try:
            self.ask(save_form(self.session, self._base, self.answers), self._finish)
        except RunTwiceError as error:
            self.trouble.say(Remark(self._explained(error.problems[0]), Tone.BAD))  # the preview lists them all

    def _finish(self, rules: RuleSet) -> None:
        self.saved.emit(rules.name)
        self.left.emit()
