import io
import json
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from runtwice.core.problems import RunTwiceError
from runtwice.core.settlement import balances
from runtwice.formats.histories.audit import REASONS, write_audit
from tests.support.histories import GG_THREE_RUNS, NOW_TWICE, STARS_SIDE_POT, audited, pokernow

BOTH = f"{STARS_SIDE_POT}\n\n{GG_THREE_RUNS}"


def zipped(**members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name.replace("_", "."), text)
    return packed.getvalue()


@pytest.mark.parametrize(
    "saved",
    [
        BOTH.encode("utf-8-sig"),
        BOTH.replace("\n", "\r\n").encode("utf-16"),
        BOTH.replace("\n", "\r").encode(),
        BOTH.replace("$", "€").encode(),
        STARS_SIDE_POT.encode("utf-8-sig") + GG_THREE_RUNS.encode("utf-8-sig"),
        ("Your hands\n*********** # 1 **************\n " + BOTH.replace("\n", " \n ")).encode(),
        BOTH.replace("\n", "\n\n").replace(" in chips", "\xa0in chips").encode(),
        zipped(a_txt=STARS_SIDE_POT, logo_png="?", b_txt=GG_THREE_RUNS),
    ],
    ids=["mark", "utf-16", "cr", "euros", "joined", "e-mailed", "pasted", "zip"],
)
def test_histories_as_they_are_saved(tmp_path, saved):
    assert [(audit.id, audit.matches) for audit in audited(tmp_path, saved)] == [("7001", True), ("HD7002", True)]


def test_a_history_in_an_older_encoding_is_refused(tmp_path):
    with pytest.raises(RunTwiceError, match=r"Line 1 cannot be read.*Save the file as UTF-8"):
        audited(tmp_path, BOTH.replace("$", "€").encode("cp1252"))


def test_a_bad_hand_does_not_stop_the_next(tmp_path):
    lines = STARS_SIDE_POT.splitlines(keepends=True)
    history = "".join(lines[12:]) + "".join(lines[:20]) + GG_THREE_RUNS + "".join(lines[1:])
    found = [(audit.id, audit.skipped and audit.skipped.code) for audit in audited(tmp_path, history)]
    assert found == [("", "cut-off"), ("7001", "cut-off"), ("HD7002", None), ("", "cut-off")]


@pytest.mark.parametrize("history", [STARS_SIDE_POT, pokernow(NOW_TWICE)], ids=["stars", "pokernow"])
def test_wherever_a_download_breaks_off_nobody_is_accused(tmp_path, history):
    verdicts = set()
    for length in range(100, len(history), 3):
        verdicts |= {audit.matches for audit in audited(tmp_path, history[:length])}
    assert verdicts == {None, True}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "holds no PokerStars"),
        (b"name,amount\nAnn,5\n", "holds no PokerStars"),
        (zipped(a_txt=STARS_SIDE_POT)[:-30], "damaged"),
        (zipped(a_txt="\n" * 11_000_000), "100 times its size"),
    ],
    ids=["empty", "other", "cut-zip", "bomb"],
)
def test_a_file_with_no_history_is_an_error(tmp_path, content, cause):
    with pytest.raises(RunTwiceError, match=cause):
        audited(tmp_path, content)


def test_an_endless_hand_is_refused(tmp_path):
    first, second = audited(tmp_path, STARS_SIDE_POT + "chat\n" * 6000 + "x" * 100_000 + "\n" + GG_THREE_RUNS)
    assert ("5,000 lines" in first.skipped.message, second.matches) == (True, True)


SAMPLES = [BOTH.encode(), pokernow(NOW_TWICE).encode(), zipped(a_txt=STARS_SIDE_POT)]
WORDS = [b"0", b"99", b"9" * 30, b"\n", b'"', b"\x00", b"\xff", b"As", b"[", b"SECOND ", b"THIRD ", b".", b",", b"\x1b"]


@st.composite
def damaged(draw):
    content = draw(st.sampled_from(SAMPLES))
    places = st.integers(0, len(content))
    for _ in range(draw(st.integers(1, 4))):
        start, other = draw(places), draw(places)
        patch = draw(st.sampled_from([*WORDS, b"", content[other : other + 120]]) | st.binary(max_size=6))
        content = content[:start] + patch + content[start + draw(st.sampled_from([0, 1, 2, 60])) :]
    return content


@settings(max_examples=400, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(damaged() | st.binary(max_size=200))
def test_whatever_the_bytes_there_is_a_result_or_a_clear_error(tmp_path, content):
    try:
        audits = audited(tmp_path, content)
    except RunTwiceError as error:
        assert error.code == "bad-file"
        return
    for audit in audits:
        assert audit.skipped.code in REASONS if audit.skipped else balances(audit.hand, audit.result)
        assert "\x1b" not in audit.summary
        json.dumps(write_audit(audit))
