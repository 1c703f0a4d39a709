import io
import shutil
import subprocess
from collections import defaultdict

import pytest
from hypothesis import given, settings
from pypdf import PdfReader
from reportlab.pdfgen.canvas import Canvas

from runtwice.output.pdf import fonts, paper
from runtwice.output.pdf.parts import text
from tests.support.hands import awkward_hands, declared, example, several_board_hands, two_pots
from tests.support.records import hand_sheets, pages, settled

needs_dejavu = pytest.mark.skipif(
    all(font.name != "DejaVuSans.ttf" for font in fonts._installed()), reason="needs DejaVu"
)


def printed(*hands):
    return pages(hand_sheets(*hands))


def named(name):
    return two_pots(seats=[seat | {"name": name} for seat in example()["seats"]], dealer=name, note=name)


def test_the_page_has_all_that_a_dispute_turns_on():
    hand = two_pots(deductions=[{"amount": 5}])
    (page,) = printed(hand)
    for words in (
        "Verdict: allowed",
        "“Run all the pots twice?”",
        "seats 1, 2 and 3 agreed. (WSOP 210, WSOP 211)",
        "Seat 1 · A 7s 8s All-in Yes 40 0 60 20",
        "2 9s Js Kh Qh Qc",
        "115 is split between the boards: 60 to board 1 and 55 to board 2. Odd chips: 5 to board 1. (WSOP 217)",
        "Supervisor: signature, name and date",
        settled(hand).entries[0].digest,
    ):
        assert words in page


@settings(max_examples=25)
@given(awkward_hands() | several_board_hands())
def test_a_hand_takes_one_page(hand):
    assert len(printed(hand)) == 1


def test_a_crowded_page_is_set_smaller_and_nothing_is_printed_over():
    every_pot_tied = declared(101, 202, 303, 404, 505, winners=[[[1, 2, 3, 4, 5]]] * 3, button=1)
    (page,) = PdfReader(io.BytesIO(hand_sheets(every_pot_tied))).pages
    heights = {}
    page.extract_text(visitor_text=lambda words, cm, tm, *_: heights.update({words.strip(): tm[5] * cm[3] + cm[5]}))
    assert min(height for words, height in heights.items() if " wins " in words) > heights["History and rulings"] + 8


def test_a_hand_too_big_to_read_on_one_page_loses_nothing():
    order = [list(range(1, 11))]
    every_pot_tied = declared(*range(101, 1101, 101), winners=[order] * 3, button=1, floor={"by": "Supervisor 1"})
    sheets = printed(every_pot_tied)
    assert len(sheets) > 1 and f"Page 1 of {len(sheets)}" in sheets[0]
    assert " ".join(sheets).count(" wins ") == 3 * sum(range(2, 11))


@pytest.mark.parametrize("name", ["<b>", "<font size=90>x", "a & b &amp;", "(\\) 1 0 R", "Łukasz Иван Ελένη"])
def test_a_name_stays_text(name):
    assert printed(named(name))[0].count(name) == 6


def test_the_longest_texts_are_printed_whole():
    assert "".join(printed(named("W" * 2000))).count("W") > 6 * 2000
    assert "".join(printed(named("§\n" * 1000))).count("§") == 6 * 1000


def test_a_large_amount_is_not_broken_over_lines():
    hand = declared("999999999999.99", "999999999999.99", winners=[1, 1], currency="$")
    assert "$999,999,999,999.99 $0 $1,999,999,999,999.98" in printed(hand)[0]


@pytest.fixture
def no_system_fonts(monkeypatch):
    monkeypatch.setattr(fonts, "_installed", list)
    monkeypatch.setattr(fonts, "_every_font", list)


@pytest.mark.usefixtures("no_system_fonts")
def test_a_script_with_no_font_is_given_by_its_code_points():
    assert "Li [U+674E] [U+1F0A1]" in printed(named("Li 李 🂡"))[0]


@pytest.mark.usefixtures("no_system_fonts")
def test_a_script_that_needs_shaping_is_never_set_letter_by_letter():
    assert "[U+0639 U+0644 U+064A]" in printed(named("علي"))[0]


def drawn(words, width=500):
    """Each line, from left to right."""
    canvas, lines = Canvas(io.BytesIO()), defaultdict(str)
    canvas.drawString = lambda _x, y, glyphs: lines.update({y: lines[y] + str(glyphs)})
    paragraph = text(words)
    paragraph.wrapOn(canvas, width, 500)
    paragraph.drawOn(canvas, 0, 0)
    return [line.strip() for line in lines.values()]


@needs_dejavu
def test_arabic_letters_are_joined():
    assert drawn("علي") == ["\ufef2\ufee0\ufecb"]  # the final, medial and initial forms


@needs_dejavu
@pytest.mark.parametrize(
    ("words", "width", "lines"),
    [
        (f"Seat 1 · {fonts.set_apart('אב גד')} won", 500, ["Seat 1 · דג בא won"]),
        ("אב Bob גד", 500, ["דג Bob בא"]),
        ("אב גד Bob", 500, ["Bob דג בא"]),
        ("אב (Bob Lee) גד.", 500, [".דג (Bob Lee) בא"]),
        ("אב גד Bob אא בב", 38, ["דג בא", "אא Bob", "בב"]),
        ("Void · אב Bob גד · 25", 500, ["Void · דג Bob בא · 25"]),
        ("Reason: “אב Bob גד”", 500, ["Reason: “דג Bob בא”"]),
        (f"Note: {fonts.set_apart('אב Bob גד')} Done.", 500, ["Note: דג Bob בא Done."]),
        ("A (אב), B", 500, ["A (בא), B"]),
        ("אב (גד)", 500, ["(דג) בא"]),
        ("A אב (גד) B", 500, ["A (דג) בא B"]),
        (f"{fonts.set_apart('אב')} owes 25 to {fonts.set_apart('גד')}", 500, ["בא owes 25 to דג"]),
        ("אב «גד» 1.5 אא", 500, ["אא 1.5 «דג» בא"]),
        ("אב 25", 500, ["25 בא"]),
        ("אב ١٢٣", 500, ["١٢٣ בא"]),
        ("١٢٣", 500, ["١٢٣"]),
        ("אב גד אא", 24, ["דג בא", "אא"]),
    ],
)
def test_words_from_the_right_keep_their_order(words, width, lines):
    assert drawn(words, width) == lines


@needs_dejavu
def test_the_longest_texts_in_other_scripts_are_printed_whole():
    assert "".join(printed(named("ნ" * 2000))).count("ნ") == 6 * 2000
    assert "".join(printed(named("ნ \U0010fffd" * 600))).count("U+10FFFD") == 6 * 600


@needs_dejavu
def test_a_script_is_borrowed_from_the_computers_fonts():
    assert "ნინო" in printed(named("ნინო"))[0]


def test_many_hands_make_one_sound_file():
    pdf = hand_sheets(*(named(f"Name {letter}") for letter in "VWXYŽ"))
    assert [page.split("Name ")[1][0] for page in pages(pdf)] == list("VWXYŽ")
    assert "Page 2 of 5" in pages(pdf)[1]
    assert PdfReader(io.BytesIO(pdf)).metadata.title == "Hand records"
    if shutil.which("pdftotext"):
        read = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True)
        assert (read.stdout.count(b"\f"), read.stderr) == (5, b"")


@pytest.mark.parametrize(("place", "size"), [("en_US.UTF-8", paper.LETTER), ("de_DE.UTF-8", paper.A4)])
def test_the_paper_is_the_locales(monkeypatch, place, size):
    monkeypatch.delenv("LC_ALL", raising=False)
    monkeypatch.setenv("LC_PAPER", place)
    assert paper.page_size() == size


def test_no_hands_make_a_page_that_says_so():
    assert "No hands were found." in printed()[0]
