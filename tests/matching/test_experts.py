import pytest
from corpora import topic_word, topical_texts

import eigentext as et
from eigentext.errors import InputError


@pytest.fixture
def docs(build):
    """Author k writes on topic k, and the editor signs every third text too."""
    return build(
        {"id": str(i), "text": text, "year": 2000 + i // 50}
        | {"authors": [f"author {i % 5}", *["editor"] * (i % 3 == 0)]}
        for i, text in enumerate(topical_texts(100))
    )


@pytest.mark.parametrize("mode", ["hybrid", "concept", "keyword"])
def test_the_specialist_comes_before_the_generalist(docs, mode):
    first, second = et.experts(docs, topic_word(2, 0), "authors", 2, mode=mode)
    assert (first.name, first.documents, second.name) == ("author 2", 20, "editor")
    assert 1 >= first.score > second.score > 0
    assert [int(hit.id) % 5 for hit in first.evidence] == [2, 2, 2]


def test_a_filter_limits_the_evidence(docs):
    found = et.experts(docs, topic_word(2, 0), "authors", where="year=2001", evidence=50)
    assert min(int(hit.id) for expert in found for hit in expert.evidence) >= 50


def test_an_unknown_field_is_named(docs):
    with pytest.raises(InputError, match="Did you mean 'authors'"):
        et.experts(docs, topic_word(2, 0), "author")


def test_names_in_one_cell_and_in_other_capitals_are_joined(build):
    cells = {"ship port": "Pilot, A.; Clerk", "ship dock": " pilot,  a.", "apple pie": "Baker"}
    docs = build({"text": text, "by": cell} for text, cell in cells.items())
    found = et.experts(docs, "ship", "by")
    assert [(expert.name, expert.documents) for expert in found] == [("Pilot, A.", 2), ("Clerk", 1)]


def test_removed_documents_and_examples_do_not_count(docs):
    assert et.experts(docs, topic_word(2, 0), "authors")[0].documents == 20
    docs.remove("2")
    (first,) = et.experts(docs, et.Query(like=["7"]), "authors", 1, evidence=50)
    assert (first.name, first.documents) == ("author 2", 18)
    assert not {"2", "7"} & {hit.id for hit in first.evidence}


def test_a_long_document_is_evidence_once(build):
    long = "\n\n".join(topical_texts(1500)[::5])
    docs = build([{"text": long, "by": "long"}, {"text": topical_texts(2)[1], "by": "short"}])
    first = et.experts(docs, topic_word(0, 0), "by")[0]
    assert (first.name, first.documents, len(first.evidence)) == ("long", 1, 1)


def test_the_command_takes_a_whole_file(cli, docs, tmp_path):
    (tmp_path / "posting.txt").write_text(topical_texts(5, seed=9)[3] + " (AND")
    command = "experts", "--by", "authors", "-c", docs.path
    first = cli(*command, "--file", "posting.txt", "--json").records[0]
    assert (first["name"], len(first["evidence"])) == ("author 3", 3)
    assert "author 3" in cli(*command, "--file", "posting.txt").out.splitlines()[0]
    unknown = cli(*command, "zeppelin")
    assert (unknown.out, "Unknown: zeppelin" in unknown.err) == ("", True)
    assert not et.experts(docs, topic_word(2, 0), "authors", where="year=1900")
