import pytest
from corpora import topical_texts
from hypothesis import given
from hypothesis import strategies as st

import eigentext as et

SENTENCES = [f"{text.capitalize()}." for text in topical_texts(600, length=14, seed=1)]
LENGTHS = [6, 11, 7, 9]
DOCUMENT = [s for topic, length in enumerate(LENGTHS) for s in SENTENCES[topic::5][:length]]


@pytest.fixture(scope="module")
def space():
    return et.Space.train(topical_texts(600), dims=10)


def test_segments_are_found_with_a_large_space_or_the_text_s_own(space):
    assert et.segment(space, DOCUMENT) == LENGTHS
    assert et.segment(et.Space.train(DOCUMENT), DOCUMENT) == LENGTHS


def test_one_topic_is_one_segment(space):
    assert et.segment(space, SENTENCES[::5][:40]) == [40]


def test_a_given_number_is_kept_or_refused(space):
    assert len(et.segment(space, DOCUMENT, 2)) == 2
    with pytest.raises(et.EigentextError, match="3 sentences cannot make 4"):
        et.segment(space, DOCUMENT[:3], 4)


def test_a_very_long_text_is_cut_in_a_few(space):
    assert et.segment(space, SENTENCES[::5] * 2 + SENTENCES[1::5], 2) == [240, 120]


@given(st.lists(st.sampled_from(["", "the", "zeppelin", *SENTENCES[:4]]), max_size=12))
def test_lengths_add_up(space, sentences):
    lengths = et.segment(space, sentences)
    assert sum(lengths) == len(sentences)
    assert all(lengths)


def test_a_build_can_split_by_topic(build):
    text = " ".join(DOCUMENT)
    docs = build([text, *topical_texts(20)], split="topics")
    (hit,) = docs.search(DOCUMENT[9], n=1)
    assert text[slice(*hit.passage)].strip() == " ".join(DOCUMENT[6:17])
    assert docs["0"].text == text
