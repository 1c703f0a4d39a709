"""Tables for a person at a terminal."""

from rich.cells import cell_len

from runtwice.output.terminal import print_table


def printed_rows(capsys, rows):
    print_table(["Name", ">Won", "Note"], rows)
    return [line.rstrip() for line in capsys.readouterr().out.splitlines()[3:]]


def test_each_cell_stays_in_its_row_beside_empty_ones(capsys):
    rows = [("", "", "a"), ("李", "1,250", ""), ("[bold]", "5", "b"), ("Cy", "", "")]
    assert printed_rows(capsys, rows) == ["               a", "李      1,250", "[bold]      5  b", "Cy"]


def test_a_new_line_in_a_cell_begins_no_row(capsys):
    assert printed_rows(capsys, [("Al", "5", "a\nb"), ("Bo", "10", "c")]) == ["Al      5  a b", "Bo     10  c"]


def test_a_cell_too_long_for_the_line_is_wrapped_within_its_row(capsys):
    first, wrapped, second = printed_rows(capsys, [("Al", "5", "word " * 50), ("Bo", "10", "c")])
    assert first.startswith("Al") and set(wrapped.split()) == {"word"} and second.split() == ["Bo", "10", "c"]


def test_a_very_long_table_keeps_every_row_in_its_columns(capsys):
    print_table(["Who", ">Hands"], [("李" if number % 2 else "[b]Ann", number) for number in range(2_500)])
    heading, *rows = capsys.readouterr().out.strip().splitlines()
    assert (heading.split(), len(rows), rows[0].split()) == (["Who", "Hands"], 2_500, ["[b]Ann", "0"])
    assert len(set(map(cell_len, rows))) == 1
