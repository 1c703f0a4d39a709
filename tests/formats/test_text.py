import io
import tracemalloc

import pytest

from runtwice.core.problems import RunTwiceError
from runtwice.formats.input.documents import as_text, documents_in

LINE = '{"seats":[{"seat":1,"name":"A"}]}\n'
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]


def opened(data):
    return as_text(io.BufferedReader(io.BytesIO(data)))


@pytest.mark.parametrize("encoding", UNICODE)
@pytest.mark.parametrize("name", ["José", "€", "ÉÈÀÇ", "£5 – ½", "O’Brien", "é coding: cp1252"])
@pytest.mark.parametrize("lines_before", [0, 5000])
def test_a_name_is_read_rightly_however_late_it_comes(encoding, name, lines_before):
    text = LINE * lines_before + LINE.replace("A", name)
    assert opened(text.encode(encoding)).read() == text


@pytest.mark.parametrize("encoding", UNICODE)
@pytest.mark.parametrize("shift", range(4))
def test_a_block_may_end_in_the_middle_of_a_character(encoding, shift):
    text = " " * shift + LINE.replace("A", "李🂡Ж" * 3) * 3000
    for padding in range(0, 60, 5):
        assert opened((" " * padding + text).encode(encoding)).read() == " " * padding + text


def test_a_late_line_in_another_encoding_is_refused_and_the_rest_are_read():
    line = LINE.replace("A", "José")
    *_good, bad, last = documents_in(opened(line.encode() * 3000 + line.encode("cp1252") + line.encode()))
    assert last.parse()["seats"][0]["name"] == "José"
    with pytest.raises(RunTwiceError, match="another encoding"):
        bad.parse()


@pytest.mark.parametrize(("encoding", "name"), [("cp1252", "José"), ("cp1252", "€"), ("cp1251", "Иван"), ("gbk", "李")])
def test_an_older_encoding_is_refused_and_never_guessed(encoding, name):
    (document,) = documents_in(opened(LINE.replace("A", name).encode(encoding)))
    with pytest.raises(RunTwiceError, match="Save the file as UTF-8"):
        document.parse()


def test_a_long_text_is_not_held():
    source = opened(LINE.replace("A", "José").encode() * 300_000)
    source.readline()
    tracemalloc.start()
    lines = sum(1 for _line in source)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert lines == 299_999 and peak < 1_000_000
