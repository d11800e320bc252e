from itertools import pairwise, product

import numpy as np
import pytest

import eigentext as et
from eigentext.errors import InputError

TEXTS = ["car", "automobile", "the driver and the road", "a shark on the reef", "zeppelin"]


@pytest.mark.parametrize("geometry", ["auto", "terms", "documents", "keyword"])
def test_pairs_and_the_matrix_agree(space, geometry):
    matrix = et.similarity_matrix(space, TEXTS, geometry=geometry).scores
    pairs = et.compare_pairs(space, product(TEXTS, TEXTS), geometry=geometry)
    assert matrix.ravel() == pytest.approx([pair.score for pair in pairs], abs=1e-5)
    assert matrix.diagonal()[:4] == pytest.approx(1, abs=1e-5)
    assert (matrix[0, 1] > 0.9) == (geometry != "keyword")


def test_the_default_is_the_spaces_own_similarity(space):
    for pair in et.compare_pairs(space, product(TEXTS[:4], repeat=2)):
        assert pair.score == pytest.approx(space.similarity(pair.first, pair.second), abs=1e-5)


def test_dropping_the_first_dimension_gives_the_classic_cosine_of_the_rest(class_space):
    pair = ("leaves make glucose", "roots drink water")
    one, other = class_space.encode(pair)[:, 1:]
    (found,) = et.compare_pairs(class_space, [pair], geometry="documents", drop_first=True)
    cosine = one @ other / np.linalg.norm(one) / np.linalg.norm(other)
    assert found.score == pytest.approx(cosine, abs=1e-5)


def test_one_to_many_ranks_and_names_unknown_words(space):
    with pytest.warns(et.EigentextWarning, match="zeppelin"):
        found = et.compare_to(space, "car", ["zeppelin", "automobile"])
    assert [one.second for one in found] == ["automobile", "zeppelin"]
    assert (found[1].score, found[1].unknown) == (0, ["zeppelin"])


def test_a_heat_maps_labels_stay_text(space):
    figure = et.heat_map(et.similarity_matrix(space, {"<b>a</b>": "car", "b": "fish"}))
    assert figure.data[0].x[0] == "&lt;b&gt;a&lt;/b&gt;"


def test_coherence_finds_the_break(space):
    text = "The car has an engine. The driver is on the road. The baker wants flour."
    found, single = et.coherence(space, [text, "A car."])
    assert [link.score > 0.4 for link in found.sentences] == [True, False]
    assert "sentence 3" in found.reason
    assert single.score is None


def test_an_unknown_word_is_not_guessed_in_a_synonym_test(space):
    items = [et.SynonymItem(word, ["automobile", "bread"], "automobile") for word in ("car", "xyz")]
    found = et.choose_synonyms(space, items)
    assert [(one.choice, one.correct) for one in found] == [("automobile", True), ("", False)]


def test_predication_keeps_what_bears_on_the_argument(space):
    found = et.predication(space, "my lawyer is a shark", features=1, landmarks=["ruthless", "fin"])
    assert (found.argument, found.predicate) == ("lawyer", "shark")
    assert [feature.term for feature in found.features] != ["fin"]
    ruthless, fin = found.landmarks
    assert ruthless.score > fin.score
    assert fin.score < fin.plain
    with pytest.raises(InputError, match="zeppelin"):
        et.predication(space, "lawyer", "zeppelin")


def test_many_pairs_score_as_few_do(space):
    texts = [f"car engine word{number} word{number + 1}" for number in range(800)]
    pairs = list(pairwise(texts))
    (first,) = et.compare_pairs(space, pairs[:1])
    assert [pair.score for pair in et.compare_pairs(space, pairs)] == pytest.approx(
        [first.score] * len(pairs), abs=1e-5
    )
