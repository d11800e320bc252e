import unicodedata
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import eigentext as et
from eigentext.core.strings import StringIndex, Strings
from eigentext.text.analysis import Analysis
from eigentext.text.characters import kind_table, lazy_kinds
from eigentext.text.counting import count_terms
from eigentext.text.numbering import Numbering, PlainNumbering
from eigentext.text.words import PADDING, find_words

TRICKY = st.text("abAB 019-._'’é\u0301\u00ad東京のカ한\u1161ก\u0e31ß😀\n\x00ﬁİ\ud800", max_size=40)
TEXTS = TRICKY | st.text(max_size=40)


def terms(text, **options):
    return [word.term for word in Analysis(**options).words(text) if word.term]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The Running dogs", ["run", "dog"]),
        ("research system", ["research", "system"]),
        ("John's dogs' don’t", ["john", "dog"]),
        ("ZX-4471, 3.14.", ["zx", "4471", "zx-4471", "3", "14", "3.14"]),
        ("well-known x--1", ["well", "known", "x", "1"]),
        ("optional\u00adhyphen ﬁsh ＡＢＣ", ["optionalhyphen", "fish", "abc"]),
        ("東京の", ["東", "東京", "京", "京の"]),
        ("ｶﾞｽ iPhoneを", ["ガス", "iphon", "を"]),
        ("ไทย", ["ไท", "ทย"]),
        ("a" * 300 + " end", ["end"]),
    ],
)
def test_text_becomes_terms(text, expected):
    assert terms(text) == expected


def test_language_picks_the_stop_list_and_the_stemmer():
    assert terms("les chevaux de l'homme", language="fr") == ["cheval", "homm"]
    assert terms("the dogs", language="none") == ["the", "dogs"]
    assert terms("the Dogs bark", stop_words=["dogs"], stem=False) == ["the", "bark"]
    with pytest.raises(ValueError, match="Did you mean 'french'"):
        Analysis(language="frnech")


def test_people_see_the_commonest_spelling_not_the_stem():
    space = et.Space.train(["Studies study", "studies Café", "café cafe"])
    assert space.vocabulary == ["studies", "café"]


def test_ready_made_tokens_are_taken_as_they_are():
    space = et.Space.train([["New York", "C++", "the"], ["c++", "the"]])
    assert sorted(space.vocabulary) == ["C++", "New York", "c++", "the"]
    assert space.encode([["New York"], ["new york"]]).any(axis=1).tolist() == [True, False]


@given(TEXTS, st.booleans())
def test_the_word_finder_gives_the_same_compiled_or_not(text, tokens):
    data = text.encode(errors="replace") + PADDING
    array = np.frombuffer(data, np.uint8)
    plain, compiled = np.zeros((2, 2, len(data)), np.uint32)
    count = find_words.plain(data, lazy_kinds(tokens), *plain)
    assert find_words(array, kind_table(array, tokens), *compiled) == count
    assert np.array_equal(plain, compiled)


@given(st.lists(TEXTS, max_size=6))
def test_a_corpus_is_counted_as_its_texts_are_one_by_one(texts):
    counts = count_terms(texts, Analysis())
    found = [
        {term: count for term, count in zip(counts.terms, row, strict=True) if count}
        for row in counts.matrix.to_dense()
    ]
    assert found == [Counter(terms(text)) for text in texts]
    assert len(counts.words) == len(counts.terms)


@given(st.text("aeiouéèñüåçłÉÑ한글がぱ й", max_size=20))
def test_composed_decomposed_and_capital_forms_are_one_word(text):
    assert terms(unicodedata.normalize("NFD", text)) == terms(text) == terms(text.upper())


@given(
    st.lists(st.lists(st.text("ab\x00é", max_size=3).map(lambda s: "x" * 14 * (len(s) % 2) + s)))
)
def test_the_hash_table_numbers_as_a_dict_does(batches):
    table, reference = Numbering(expected=2), PlainNumbering()
    for batch in map(Strings.of, batches):
        assert table.number_strings(batch).tolist() == reference.number_strings(batch).tolist()
    assert list(table.strings()) == list(reference.strings())


@given(st.lists(st.text("abcé", max_size=4), unique=True), st.text("abcé", max_size=4))
def test_the_string_index_finds_what_a_list_does(strings, wanted):
    index = StringIndex(Strings.of(strings))
    expected = strings.index(wanted) if wanted in strings else -1
    assert index.find(wanted) == index.find_all([wanted])[0] == expected


def test_strings_with_the_same_checksum_are_told_apart():
    index = StringIndex(Strings.of(["plumless", "buckeroo"]))
    assert [index.find("plumless"), index.find("buckeroo")] == [0, 1]
