"""One query and many take different routes, which must agree."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from corpora import topic_word, topical_texts
from hypothesis import given
from hypothesis import strategies as st

import eigentext as et
from eigentext.search.clues import bag_of, bags_of
from eigentext.text.counting import count_terms

WORDS = ["Café", "cafe", "running", "runs", "the", "ZX-4471", "東京の地図", "once", "zeppelin"]


@pytest.fixture(scope="module")
def docs(tmp_path_factory):
    texts = [*topical_texts(21_000, length=8), *[" ".join(WORDS[:7])] * 2, "once runs"]
    records = [{"id": str(i), "text": text} for i, text in enumerate(texts)]
    return et.Collection.build(tmp_path_factory.mktemp("large") / "c.et", records, dims=20)


@given(st.lists(st.sampled_from([*WORDS, topic_word(1, 2), "’s", "."]), max_size=9).map(" ".join))
def test_a_short_query_is_analysed_as_a_batch_is(docs, text):
    index = docs.store.index()
    one, other = bag_of(index, text), next(bags_of(index, count_terms([text], docs.space.settings)))
    assert sorted(clue[:3] for clue in one.clues) == sorted(clue[:3] for clue in other.clues)
    np.testing.assert_allclose(one.vector, other.vector, atol=1e-5)


def test_a_batch_scores_as_single_queries_do(docs):
    queries = [f"{topic_word(i % 5, i % 40)} {topic_word(i % 5, i % 7)}" for i in range(600)]
    batch = docs.search_many(queries, mode="concept")
    for query, hits in list(zip(queries, batch, strict=True))[::50]:
        alone = docs.search(query, mode="concept")
        assert [hit.score for hit in hits] == pytest.approx([hit.score for hit in alone], abs=1e-4)


def test_hits_are_tables_and_frames(build):
    hits = build([{"id": "a", "title": "<b>Ox</b>", "text": "ox hay"}, "cod net"]).search("ox")
    assert "<td>&lt;b&gt;Ox&lt;/b&gt;</td>" in hits._repr_html_()
    assert hits.to_frame()["snippet"].tolist() == ["ox hay"]
    assert pd.DataFrame(hits)["id"].tolist() == ["a"]
    assert pl.DataFrame(et.to_plain(hits))["id"].to_list() == ["a"]
