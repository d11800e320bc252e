"""Only some passages of a long document are read for a phrase, and no match may be lost by that."""

import numpy as np
import pytest
from corpora import word

import eigentext as et
from eigentext.core.strings import StringIndex, Strings


@pytest.mark.parametrize("split", ["auto", "paragraphs"])
def test_matches_across_passages_are_found_and_gaps_are_not_bridged(build, split):
    random = np.random.default_rng(0)
    words = [[word(number) for number in random.integers(0, 6000, 3000)] for _ in range(3)]
    breaks = random.choice([" ", "\n\n"], 3000, p=[0.99, 0.01])
    docs = build(["".join(map(str.__add__, own, breaks)) for own in words], split=split)
    text, index = docs["0"].text, docs.store.index()
    cuts = [len(text[:start].split()) for start in index.starts[index.rows_of(1)][1:]]
    phrases = [words[0][cut - 1 : cut + 2] for cut in cuts]
    phrases += [[words[0][a - 1], words[0][b]] for a in cuts[:4] for b in cuts[4:8]]
    for phrase in map(" ".join, phrases):
        hits = docs.search(et.Query.parse(f'"{phrase}"'), mode="keyword")
        expected = {str(i) for i, own in enumerate(words) if phrase in " ".join(own)}
        assert {hit.id for hit in hits} == expected
    far = et.Query.parse(f"{words[0][0]} NEAR/1500 {words[0][1400]}")
    assert "0" in [hit.id for hit in docs.search(far, mode="keyword")]


def test_words_with_equal_checksums_are_told_apart():
    index = StringIndex(Strings.of(["plumless", "buckeroo", *map(word, range(100))]))
    assert index.find_all(["buckeroo", "plumless", "absent"]).tolist() == [1, 0, -1]
