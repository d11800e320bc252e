import pytest
from corpora import topical_texts, word
from hypothesis import given
from hypothesis import strategies as st

from eigentext.prepare.duplicates import NEAR, find_originals, resemblance


def changed(text, every=20, start=7):
    words = text.split()
    words[start::every] = [word(9000 + start + i) for i in range(len(words[start::every]))]
    return " ".join(words)


@pytest.mark.parametrize("count", [40, 4000])
def test_changed_copies_match_their_original_and_texts_on_its_topic_do_not(count):
    texts = topical_texts(count, length=80)
    found = find_originals([*texts, *map(changed, texts[:30])])
    assert found.rows.tolist() == [*range(count), *range(30)]
    assert found.resemblances[count:] == pytest.approx(0.95, abs=0.01)


def test_the_same_words_in_another_order_are_no_duplicate():
    (text,) = topical_texts(1, length=80)
    assert resemblance(text, " ".join(sorted(text.split()))) < 0.5


def test_case_spacing_and_composition_do_not_count():
    assert resemblance("The caf\u00e9 is  open.", "the cafe\u0301\nis open") == 1
    assert resemblance("Żółta ŁÓDŹ, Дом, οδός", "żółta łódź дом ΟΔΌΣ") == 1


def test_texts_without_words_are_not_duplicates():
    assert find_originals(["", "?", "", "a", "a"]).rows.tolist() == [0, 1, 2, 3, 3]
    assert find_originals([]).rows.tolist() == []


def test_a_chain_of_changes_does_not_join_unlike_texts():
    texts = topical_texts(1, length=200)
    for step in range(8):
        texts.append(changed(texts[-1], start=2 * step))
    rows = find_originals(texts).rows
    assert rows[1] == 0
    assert rows[-1] != 0


@given(st.lists(st.lists(st.sampled_from("ab"), max_size=12).map(" ".join), max_size=12))
def test_every_match_is_an_earlier_original_that_is_near_enough(texts):
    found = find_originals(texts)
    for row, original in enumerate(found.rows.tolist()):
        assert original <= row
        assert found.rows[original] == original
        assert resemblance(texts[row], texts[original]) == found.resemblances[row] >= NEAR
        assert not (texts[row] and texts[row] in texts[:row] and original == row)
