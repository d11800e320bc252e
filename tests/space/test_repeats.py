import numpy as np
import pytest
from corpora import topical_texts, word
from hypothesis import given
from hypothesis import strategies as st

import eigentext as et
from eigentext.core.arrays import unit_length
from eigentext.space import repeats
from eigentext.space.repeats import Repeats
from eigentext.space.weighting import weigh
from eigentext.text.analysis import Analysis
from eigentext.text.counting import count_terms

TEXTS = topical_texts(100, length=40)
FOOTER = " ".join(map(word, range(5000, 5060)))


def cosines(texts, **settings):
    vectors = unit_length(et.LSI(10, **settings).fit_transform(texts))
    return vectors @ vectors.T


def words(start, count):
    return " ".join(map(word, range(start, start + count)))


def trained_rows(texts):
    counts = count_terms(texts, Analysis()).matrix
    weighted = weigh(counts, "binary", np.ones(counts.width, np.float32)).matrix
    before = weighted.to_dense()
    with Repeats(counts).discounting(weighted) as discounted:
        during = discounted.to_dense()
    assert np.array_equal(weighted.to_dense(), before)
    return during


def test_copies_leave_the_space_as_it_was():
    copies = [f"{TEXTS[0]} {word(7000 + i)}" for i in range(60)] + [TEXTS[1]] * 60
    clean, spoilt = et.Space.train(TEXTS, dims=5), et.Space.train(TEXTS + copies, dims=5)
    assert spoilt.vocabulary == clean.vocabulary
    assert spoilt.singular_values == pytest.approx(clean.singular_values, rel=1e-3)
    kept = et.Space.train(TEXTS + copies, dims=5, discount_repeats=False)
    assert kept.singular_values[0] > 1.5 * clean.singular_values[0]


@pytest.mark.parametrize("layout", ["{0} {2} {1}", "{2} {0} {1}", "{0} {1} {2}"])
def test_a_footer_anywhere_does_not_make_unrelated_texts_alike(layout):
    texts = [layout.format(t[:159], t[160:], FOOTER * (i < 40)) for i, t in enumerate(TEXTS)]
    unrelated = (np.arange(40)[:, None] - np.arange(40)) % 5 != 0
    clean = cosines(TEXTS)[:40, :40][unrelated].mean()
    assert cosines(texts)[:40, :40][unrelated].mean() < clean + 0.05
    assert cosines(texts, discount_repeats=False)[:40, :40][unrelated].mean() > clean + 0.3


def test_copies_and_boilerplate_stay_whole_and_findable(build):
    texts = [f"{text} {FOOTER}" for text in TEXTS] + [f"{TEXTS[0]} {FOOTER}"] * 5
    docs = build(texts)
    assert [document.text for document in docs] == texts
    assert len(docs.search(word(5030), n=None, mode="keyword")) == len(texts)
    assert docs.vectors()[1] == pytest.approx(docs.space.encode(texts), abs=1e-5)


def test_a_quotation_has_half_the_weight_of_a_reply_s_own_words():
    _, reply = trained_rows([words(0, 20), f"{words(100, 20)} {words(0, 20)}"])
    assert reply[:20] == pytest.approx(reply[20:] / 2)
    assert np.linalg.norm(reply) == pytest.approx(1)


def test_a_message_that_many_quote_is_still_learned():
    rows = trained_rows(
        [words(0, 20), *(f"{words(50 * i, 9)} {words(0, 20)}" for i in range(1, 9))]
    )
    assert np.linalg.norm(rows[0]) > 0.5
    assert not rows[1:, :20].any()


def test_texts_on_one_topic_and_short_answers_are_no_repeats():
    texts = [*topical_texts(1500, length=60), *["good service"] * 30]
    assert np.array_equal(
        trained_rows(texts) > 0, count_terms(texts, Analysis()).matrix.to_dense() > 0
    )


def test_each_window_of_a_large_input_keeps_one_copy(monkeypatch):
    monkeypatch.setattr("eigentext.core.sparse._ENTRIES_PER_SHARD", 200)
    monkeypatch.setattr(repeats, "_WINDOW", 2)
    assert np.flatnonzero(trained_rows([words(0, 20)] * 60).any(axis=1)).size == 3


@given(st.lists(st.lists(st.integers(0, 4), max_size=4), min_size=1, max_size=12))
def test_training_rows_are_bounded_and_put_back(layouts):
    texts = ["ox"] + [" ".join(words(12 * block, 12) for block in own) for own in layouts]
    rows = trained_rows(texts)
    assert (np.linalg.norm(rows, axis=1) < 1.0001).all()
    assert rows.any(axis=0).all()  # every term is learned from some text
