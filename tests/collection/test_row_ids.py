"""A row of a table without ids keeps its id, and so its tags, wherever it moves."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import eigentext as et

pytestmark = pytest.mark.filterwarnings("ignore::eigentext.EigentextWarning")
ROWS = ["red apple pie", "green pear tart", "blue whale song", "grey seal pup"]


def write(path, rows):
    path.write_text("n,text\n" + "".join(f"0,{row}\n" for row in rows))
    return path


def ids(docs):
    return {document.text: document.id for document in docs}


def counts(report):
    return report.added, report.replaced, report.unchanged, report.removed + report.missing


@pytest.fixture
def table(tmp_path):
    return write(tmp_path / "t.csv", ROWS)


@pytest.fixture
def docs(table, tmp_path):
    docs = et.Collection.build(tmp_path / "docs.et", table)
    et.tag(docs, ["t.csv:3"], "keep")
    return docs


def tagged(docs):
    return [document.text for document in docs if document.fields.get("tag")]


@pytest.mark.parametrize(
    ("rows", "expected", "kept"),
    [
        (["brown bear cub", *ROWS], (1, 0, 4, 0), ROWS[1]),
        (ROWS[::-1], (0, 0, 4, 0), ROWS[1]),
        ([*ROWS[1:], "brown bear cub"], (1, 0, 3, 1), ROWS[1]),
        ([ROWS[0], "wholly rewritten", *ROWS[2:]], (0, 1, 3, 0), "wholly rewritten"),
        (["new", ROWS[0], "green pear cake", *ROWS[2:]], (1, 1, 3, 0), "green pear cake"),
        (["brown bear cub", "black crow nest"], (2, 0, 0, 4), ROWS[1]),
    ],
)
def test_a_tag_stays_with_its_row(docs, table, rows, expected, kept):
    assert counts(docs.add(write(table, rows))) == expected
    assert tagged(docs) == [kept]
    assert set(rows) <= set(ids(docs))
    assert len({document.id for document in docs}) == len(docs) == 4 + expected[0]
    assert docs.check() == []


def test_a_moved_row_whose_fields_changed_is_known_by_its_text(docs, table):
    before = ids(docs)
    table.write_text("n,text\n" + "".join(f"{n},{row}\n" for n, row in enumerate(ROWS[::-1], 1)))
    assert counts(docs.add(table)) == (0, 4, 0, 0)
    assert ids(docs) == before
    assert docs["t.csv:2"].fields["n"] == 4


def test_a_new_row_does_not_inherit_the_tags_of_a_pruned_one(docs, table):
    docs.add(write(table, ROWS[:1]), prune=True)
    docs.add(write(table, [ROWS[0], "brown bear cub"]), prune=True)
    assert tagged(docs) == []


@settings(max_examples=10)
@given(st.lists(st.lists(st.sampled_from([*ROWS, "cod net"]), min_size=1, max_size=6), max_size=3))
def test_after_pruning_the_collection_is_the_table(versions):
    with tempfile.TemporaryDirectory() as folder:
        table = write(Path(folder, "t.csv"), ROWS)
        docs = et.Collection.build(Path(folder, "docs.et"), table)
        for rows in versions:
            before = {(document.text, document.id) for document in docs}
            docs.add(write(table, rows), prune=True)
            after = {(document.text, document.id) for document in docs}
            assert sorted(document.text for document in docs) == sorted(rows)
            assert len(dict(map(reversed, after))) == len(rows)
            assert {text for text, _ in before & after} == set(rows) & set(dict(before))
        docs.close()
