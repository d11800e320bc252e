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
