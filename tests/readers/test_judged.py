import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigentext.errors import InputError
from eigentext.readers.judged import read_judgments, read_queries


@pytest.fixture
def saved(tmp_path):
    def saved(name, text):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return saved


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("q.jsonl", '{"_id": "1", "text": "ships, ports"}\n{"_id": 2, "text": "grain"}'),
        ("q.json", '{"1": "ships, ports", "2": "grain"}'),
        ("q.csv", 'Query ID;Question\n1;ships, ports\n2;"grain"'),
        ("q.tsv", "1\tships, ports\n2\tgrain\n"),
        ("q.txt", "ships, ports\n\ngrain\n"),
        ("Q.QRY", ".I 001\r\n.W\r\n ships,\r\nports\r\n.I 002\r\n.A\r\nLee\r\n.W\r\ngrain\r\n"),
        (
            "topics",
            "<top>\n<num> Number: 001\n<title> Topic: ships, ports\n<desc> Description:\nx\n</top>"
            "<top><num>2</num><desc>Description: grain</desc></top>",
        ),
        (
            "t.xml",
            '<topics><topic number="1"><query>ships, ports</query></topic>'
            '<topic number="2"><query>grain</query></topic></topics>',
        ),
    ],
)
def test_queries_are_the_same_in_every_layout(saved, name, text):
    assert read_queries(saved(name, text)) == {"1": "ships, ports", "2": "grain"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("qrels.tsv", "query-id\tcorpus-id\tscore\n1\t7\t1\n2\t8\t1\n"),
        ("qrels", "1 0 7 1\n2  0  8  1\n"),
        ("qrels.txt", "1\tQ0\t7\t1\n2\tQ0\t8\t1\n"),
        ("X.REL", "  01   007  0  0.000000\n  02   008  0  0.000000\n"),
        ("X.REL", "     1     7\t0\t0.000000\n     2     8\t0\t0.000000\n"),
        ("j.csv", "Query;Document;Relevant\n1;7;yes\n2;8;Yes"),
        ("j.csv", "1,7\n2,8\n"),
        ("j.json", '{"1": {"7": 1}, "2": {"8": 1}}'),
    ],
)
def test_judgments_are_the_same_in_every_layout(saved, name, text):
    assert read_judgments(saved(name, text)) == {"1": {"7": 1}, "2": {"8": 1}}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 0 7 1\n1 0 7 2\n", "line 2: '7' has another grade"),
        ("1 0 7 1\n1 0 8 0.5\n", "line 2: the grade 0.5 is not a whole number"),
        ("1 0 7 1\n1 0 8 1\n1 0 9\n", "line 3"),
        ("query doc stars\n1 7 0\n", "no column 'score'"),
        ("", "No judgments found"),
    ],
)
def test_doubtful_judgments_are_refused(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_judgments(saved("qrels", text))


texts = st.lists(st.text("ab.,I", min_size=1), min_size=1).map(" ".join)


@given(st.dictionaries(st.integers(1, 999).map(str), texts, min_size=1))
def test_any_topics_read_back(saved, queries):
    smart = "".join(f".I {id}\n.W\n {text}\n" for id, text in queries.items())
    trec = "".join(f"<top>\n<num> {id}\n<title> {text}\n</top>\n" for id, text in queries.items())
    assert read_queries(saved("smart", smart)) == read_queries(saved("trec", trec)) == queries


def test_the_original_med_files_match_their_conversion(data):
    med = data / "med"
    assert read_queries(med / "original/MED.QRY") == read_queries(med / "queries.jsonl")
    assert read_judgments(med / "original/MED.REL") == read_judgments(med / "qrels.tsv")
