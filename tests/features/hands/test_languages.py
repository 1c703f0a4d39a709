"""The catalogues of the players' view and the slip."""

import ast
import inspect
import textwrap
from gettext import NullTranslations
from string import Formatter

import polib
import pytest
import uharfbuzz
from hypothesis import given, settings

from runtwice.core import drop, language, pots, ranking
from runtwice.core.games import LAYOUTS
from runtwice.core.incidents import Decision, IncidentKind
from runtwice.core.settlement import check, settle
from runtwice.features.hands import players
from runtwice.features.hands.players import ENGLISH, LANGUAGES, HandShown, account_of, catalogue_of
from runtwice.output import terms
from runtwice.paths import bundled
from tests.support.hands import awkward_hands, several_board_hands

OTHERS = [code for code in LANGUAGES if code != ENGLISH]
# Where the words of the view and the slip are written.
SOURCES = (
    *(players, language.listed, language.seats_named, language.times, pots.pot_name, drop.fee_in_words),
    *(ranking.low_name, ranking._phrase, ranking._rank_names, IncidentKind.label, Decision.label),
    *(terms.seat_label, terms.run_in_words, terms.deduction_name),
)


def messages():
    """Each message, with its plural if it has one."""
    found = {(label, "") for label, _game in LAYOUTS.values() if label != "one board"}
    for source in SOURCES:
        for call in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(source)))):
            name = getattr(call.func, "id", "") if isinstance(call, ast.Call) else ""
            if name in ("_", "N_", "ngettext") and isinstance(call.args[0], ast.Constant):
                found.add((call.args[0].value, call.args[1].value if name == "ngettext" else ""))
    return found


def entries(code):
    return polib.pofile(bundled("resources") / "languages" / f"{code}.po")


def placeholders(words):
    return {name for _text, name, _spec, _conversion in Formatter().parse(words) if name is not None}


@pytest.mark.parametrize("code", OTHERS)
def test_a_catalogue_translates_every_message_and_no_other(code):
    assert {(each.msgid, each.msgid_plural) for each in entries(code).translated_entries()} == messages()


@pytest.mark.parametrize("code", OTHERS)
def test_a_translation_has_the_placeholders_of_its_message(code):
    for each in entries(code):
        for words in each.msgstr_plural.values() or [each.msgstr]:
            assert placeholders(words) == placeholders(each.msgid), each.msgid
        if each.msgid.startswith("deuce"):
            assert len(each.msgstr.split()) == 13


@pytest.mark.parametrize("code", OTHERS)
def test_two_sentences_never_become_one(code):
    """A row that would be said twice is left out, and the two languages must keep the same rows."""
    said = [each.msgstr for each in entries(code) if each.msgstr and not each.msgid.startswith("deuce")]
    assert sorted(set(said)) == sorted(said)


def test_the_bundled_fonts_have_every_character():
    fonts = [bundled("resources") / "fonts" / f"{name}.ttf" for name in ("Inter-Regular", "RunTwiceChinese")]
    drawn = {chr(code) for each in fonts for code in uharfbuzz.Face(uharfbuzz.Blob.from_file_path(each)).unicodes}
    said = [words for code in OTHERS for each in entries(code) for words in (each.msgstr, *each.msgstr_plural.values())]
    assert set("".join([*said, *LANGUAGES.values(), "✓✗–"])) - drawn == set()


class Untranslated(NullTranslations):
    def gettext(self, message):
        raise AssertionError(f"The catalogue lacks: {message}")

    def ngettext(self, one, many, count):
        return self.gettext(one)


@settings(max_examples=40)
@given(awkward_hands() | several_board_hands())
def test_no_hand_needs_a_message_from_elsewhere(hand):
    for code in OTHERS:
        if not catalogue_of(code)._fallback:
            catalogue_of(code).add_fallback(Untranslated())
        for result in (check(hand), settle(hand)):
            account = account_of(HandShown(hand, result), code)
            assert any(panel.title.translation for panel in (account.top, *account.middle, *account.seats))
