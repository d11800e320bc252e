import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigentext.errors import InputError
from eigentext.readers.table_writing import write_table
from eigentext.readers.tables import read_table


@pytest.fixture
def table(tmp_path):
    def table(content, name="t.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)

    return table


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", "id,score\n001,3.5\n002,4\n"),
        ("t.CSV", "\ufeffID;Score\r\n001;3,5\r\n;\r\n002;4"),
        ("t.csv", "sep=;\nid;score\n001;3,5\n002;4\n"),
        ("t.csv", "Marks, spring term\n\n Id , Score \n001, 3.5\n\n002, 4\n"),
        ("t.csv", "Marks,\nExported:,2020-01-01\nid,score\n001,3.5\n002,4\n"),
        ("t.txt", "id\tscore\r001\t3.5\r002\t4\r".encode("utf-16")),
        ("t.tsv.gz", gzip.compress(b"001\t3.5\n002\t4\n", mtime=0)),
        ("t.jsonl", '{"id": "001", "score": 3.5}\n\n{"id": "002", "score": "4"}'),
        ("t.json", '{"rows": [{"id": "001", "score": 3.5}, {"id": "002", "score": 4}]}'),
        ("t.json", '{"001": 3.5, "002": 4}'),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(table, name, content):
    found = table(content, name, headerless=("id", "score"))
    assert found.texts(found.column("id")) == ["001", "002"]
    assert found.numbers(found.column("score")) == [3.5, 4]


def test_a_workbook_is_read_from_the_sheet_that_has_the_columns(tmp_path):
    book = pytest.importorskip("openpyxl").Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Marks")
    for row in ([], [None, "Marks"], [None, "id", "score"], [None, 7, 2.5], [None, "008", "n/a"]):
        sheet.append(row)
    book.save(tmp_path / "t.xlsx")
    found = read_table(tmp_path / "t.xlsx", names=["score"])
    assert found.texts("id") == ["7", "008"]
    with pytest.raises(InputError, match="sheet Marks, row 5: 'n/a' in 'score' is not a number"):
        found.numbers("score")


def test_lines_of_prose_are_one_column(table):
    found = table('ships, ports\n"grain" prices, rising\n', "q.txt", headerless=["text"])
    assert found.texts("text") == ["ships, ports", '"grain" prices, rising']


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('a,n\nx,"1,250"\n', "line 2: '1,250' in 'n' could be 1250.0 or 1.25"),
        ("a;n\nx;1.250\n", "could be 1.25 or 1250.0"),
        ("a,n\nx,1\n\ny,\n", "line 4: 'n' is empty"),
        ("a,n\nx,1\ny,2\nz,2,5\n", "line 4: it has 3 cells but the header has 2"),
        ('a,n\nx,1\n"y,2\nz,3\n', "opened on line 3 is never closed"),
        ("a,b\nx,1\n", "has no column 'n', only 'a', 'b'"),
    ],
)
def test_an_error_names_the_line_and_the_value(table, content, message):
    def numbers():
        found = table(content)
        return found.numbers(found.column("n"))

    with pytest.raises(InputError, match=message):
        numbers()


def test_a_column_settles_the_order_of_day_and_month(table):
    assert table("d\n03/04/2020\n25/12/2020\n").dates("d") == ["2020-04-03", "2020-12-25"]
    assert table("d\n03/04/2020\n").dates("d", "mdy") == ["2020-03-04"]
    with pytest.raises(InputError, match=r"line 2: .* could be 2020-04-03 or 2020-03-04"):
        table("d\n03/04/2020\n").dates("d")


def test_written_text_cannot_run_as_a_formula(tmp_path):
    write_table(tmp_path / "t.csv", [{"=a": "=1+1", "b": -2, "c": ["@x", "y"]}])
    assert (tmp_path / "t.csv").read_text() == "'=a,b,c\n'=1+1,-2,'@x; y\n"


cells = st.text("ab é=+-@'\",;|\t\n", min_size=1).map(str.strip).filter(bool)


@given(st.lists(st.tuples(cells, cells), min_size=1), st.sampled_from(["csv", "tsv", "jsonl"]))
def test_what_is_written_reads_back(tmp_path, pairs, suffix):
    rows = [{"id": id, "label": label} for id, label in pairs]
    write_table(tmp_path / f"t.{suffix}", rows)
    assert read_table(tmp_path / f"t.{suffix}").rows == rows
