import random

import samples
from hypothesis import given
from hypothesis import strategies as st

import eigentext as et
from eigentext.prepare.passages import LONGEST_WHOLE, passage_spans

pieces = st.sampled_from(["word ", "x" * 4000, "A sentence. " * 90, "\n", "\n\n", "\f"])


@given(st.lists(pieces).map("".join), st.sampled_from(["auto", "paragraphs"]))
def test_passages_cover_the_text_and_none_is_long(text, split):
    passages = [text[start:end] for start, end in passage_spans(text, split)]
    assert "".join(passages) == text
    assert max(map(len, passages)) <= LONGEST_WHOLE


def test_split_overrides_the_default():
    assert passage_spans("one\n\ntwo", "auto") == [(0, 8)]
    assert passage_spans("one\n\ntwo", "paragraphs") == [(0, 5), (5, 8)]
    assert passage_spans("word " * 9000, "none") == [(0, 45000)]


def test_a_paragraph_planted_in_a_long_file_is_found_with_its_page(tmp_path):
    choices = random.Random(0).choices
    words = ["budget", "meeting", "harbour", "report", "council", "grain", "road", "tax"]
    pages = ["\n".join(" ".join(choices(words, k=9)) for _ in range(2)) for _ in range(2000)]
    pages[1336] += "\nThe zeppelin hangar leaks helium at night."
    (tmp_path / "long.pdf").write_bytes(samples.pdf(pages))
    (tmp_path / "short.txt").write_text("A hangar for the council.")
    docs = et.Collection.build(tmp_path / "c.et", tmp_path / "long.pdf")
    docs.add(tmp_path / "short.txt")
    hits = docs.search("zeppelin hangar helium")
    assert [hit.id for hit in hits] == ["long.pdf", "short.txt"]
    assert hits[0].page == 1337
