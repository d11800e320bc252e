import inspect
import re

import pytest

import eigentext as et
from eigentext.core.records import Records

pd = pytest.importorskip("pandas")

TEXTS = ["car engine oil", "car engine wheel", "apple pie oven", "pear pie oven"]


@pytest.fixture(scope="module")
def space():
    return et.Space.train(TEXTS, dims=2)


def public_calls():
    for name in et.__all__:
        found = getattr(et, name)
        members = vars(found).items() if inspect.isclass(found) else [("", found)]
        for member, call in members:
            if inspect.isfunction(call) and not member.startswith("_"):
                yield f"{name}.{member}", str(call.__annotations__.get("return"))


def test_no_public_call_returns_a_bare_list_of_records():
    bare = re.compile(r"list\[(?![\w.]*(Records\[|Hits\]|Path\]|Any\]))[\w.]*[A-Z]")
    calls = dict(public_calls())
    assert "Space.neighbors" in calls
    assert [name for name, returned in calls.items() if bare.match(returned)] == []


def test_results_show_as_tables_and_become_frames(space, tmp_path):
    docs = et.Collection.build(tmp_path / "docs.et", [{"text": text} for text in TEXTS])
    results = [
        ("term", space.neighbors("car")[:2]),
        ("id", docs.search("car")),
        ("score", et.coherence_sheet(space, {"essay": "A car engine. An apple pie."})),
        ("term", et.predication(space, "car", "engine")),
        ("pie", et.similarity_matrix(space, {"car": "car", "pie": "pie"})),
        ("person", et.assign([[1, 0], [0, 1]], per_paper=1)),
        ("terms", et.cluster(docs, 2)),
        ("x", et.document_map(docs)),
    ]
    for column, result in results:
        assert f"<th>{column}</th>" in result._repr_html_()
        for frame in (result.to_frame(), pd.DataFrame(result)):
            assert len(frame[column]) == len(list(result)) > 0
            assert not any(name.startswith("_") for name in frame.columns)


def test_a_table_escapes_text_and_says_what_it_leaves_out():
    shown = Records({"text": "<b>", "near": [{"id": "a", "score": 1}]} for _ in range(70))
    assert "<td>&lt;b&gt;</td><td>a 1</td>" in shown._repr_html_()
    assert "60 of 70 rows" in shown._repr_html_()
    assert "No results" in Records()._repr_html_()
