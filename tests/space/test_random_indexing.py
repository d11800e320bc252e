import numpy as np
import pytest
from corpora import topic_word, topical_texts
from hypothesis import given, settings
from hypothesis import strategies as st

import eigentext as et
from eigentext.core.arrays import unit_length
from eigentext.errors import InputError
from eigentext.space.index_vectors import IndexVectors

WORDS = st.lists(st.sampled_from(["ox", "hay", "cod", "net", "elm", "the"]), max_size=6)
PARTS = st.lists(WORDS.map(lambda words: " ".join([*words, "owl"])), min_size=1, max_size=4)


def sums_of(space):
    return space.raw_sums[np.argsort(space.vocabulary)]


def test_index_vectors_are_sparse_ternary_and_nearly_orthogonal():
    dense, each = np.zeros((200, 300), np.float32), np.arange(200, dtype=np.uint32)
    IndexVectors.of(each.astype(np.uint64), 300).add_to(dense, each, each, np.ones(200, "f4"))
    assert {((row == 1).sum(), (row == -1).sum(), (row == 0).sum()) for row in dense} == {
        (4, 4, 292)
    }
    cosines = (dense @ dense.T / 8)[np.triu_indices(200, 1)]
    assert abs(cosines.mean()) < 0.005
    assert cosines.std() < 1.1 / 300**0.5


@pytest.mark.parametrize("method", ["random", "positional"])
@settings(max_examples=25)
@given(PARTS, PARTS)
def test_parts_trained_apart_add_up_to_the_whole(method, first, second):
    def train(texts):
        return et.Space.train(texts, method=method, dims=16)

    whole = train(first + second)
    for joined in (et.merge_spaces([train(second), train(first)]), train(first).updated(second)):
        assert sorted(joined.vocabulary) == sorted(whole.vocabulary)
        assert np.allclose(sums_of(joined), sums_of(whole), atol=1e-4)


@pytest.mark.parametrize("method", ["lsi", "random", "positional"])
def test_an_update_is_a_new_space_that_knows_the_new_words(method):
    texts = topical_texts(150, topics=3)
    old = et.Space.train([text for i, text in enumerate(texts) if i % 3], method=method, dims=32)
    before = old.term_vectors.copy()
    new = old.updated(texts[::3])
    assert topic_word(0, 0) not in old.vocabulary
    assert (old.term_vectors == before).all()
    assert new.model.texts == 150
    own, other = (new.similarity(topic_word(0, 0), topic_word(topic, 1)) for topic in (0, 1))
    assert own > other + 0.2


def test_an_updated_svd_is_close_to_retraining():
    texts = topical_texts(300)
    whole, updated = et.Space.train(texts, dims=5), et.Space.train(texts[:150], dims=5)
    updated = updated.updated(texts[150:])
    one, other = (unit_length(space.encode(texts)) for space in (whole, updated))
    assert np.abs(one @ one.T - other @ other.T).mean() < 0.02
    assert np.allclose(updated.singular_values, whole.singular_values, rtol=0.05)


def test_spaces_that_cannot_add_up_say_why():
    def train(**options):
        return et.Space.train(["ox hay", "cod net"], method="random", **options)

    with pytest.raises(InputError, match="differ in seed, dims"):
        et.merge_spaces([train(), train(seed=1, dims=8)])
    with pytest.raises(InputError, match="cycles"):
        train(cycles=2).updated(["ox net"])
    with pytest.raises(InputError, match="imported"):
        et.VectorStore(["ox"], [[1]]).to_space().updated(["ox net"])


def test_a_second_cycle_brings_together_words_that_never_meet():
    texts = ["car engine wheel", "automobile engine wheel", *topical_texts(20)]
    once, twice = (et.Space.train(texts, method="random", cycles=n) for n in (1, 2))
    assert abs(once.similarity("car", "automobile")) < 0.3
    assert twice.similarity("car", "automobile") > 0.7


STORIES = ["dog bites man", "man bites dog", *["martin luther king spoke", "king henry spoke"] * 3]


@pytest.mark.parametrize("mode", ["hybrid", "concept"])
def test_word_order_decides_a_search_in_a_positional_space(build, mode):
    docs = build(STORIES, method="positional")
    assert [docs.search(text, mode=mode)[0].id for text in STORIES[:2]] == ["0", "1"]
    assert np.allclose(docs.vectors(["0"])[1], docs.space.encode(STORIES[:1]), atol=1e-5)


def test_only_a_space_with_order_tells_who_bit_whom():
    ordered, bag = (
        et.Space.train(STORIES, method="positional", order=order).similarity(*STORIES[:2])
        for order in ("position", "none")
    )
    assert bag == pytest.approx(1, abs=1e-5)
    assert 0.5 < ordered < 0.95


@pytest.mark.parametrize("order", ["position", "direction"])
def test_a_blank_is_filled_by_its_neighbours_sides(order):
    space = et.Space.train(STORIES, method="positional", order=order, window=1)
    patterns = ["martin ? king", "? luther", "luther ?", "king ? spoke"]
    found = [et.complete(space, pattern)[0].term for pattern in patterns]
    assert found == ["luther", "martin", "king", "henry"]


def test_a_blank_needs_a_positional_space_and_a_known_neighbour():
    with pytest.raises(InputError, match="--method positional"):
        et.complete(et.Space.train(STORIES), "martin ? king")
    space = et.Space.train(STORIES, method="positional")
    with pytest.raises(InputError, match="one missing word"):
        et.complete(space, "? luther ?")
    with pytest.raises(InputError, match="knows no word"):
        et.complete(space, "zeppelin ?")
