import csv
import json
import lzma
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import eigentext as et
from eigentext.core.arrays import unit_length
from eigentext.errors import InputError
from eigentext.space.alignment import aligned_pieces
from eigentext.space.lookalikes import Lookalikes
from eigentext.space.parallel_texts import read_parallel

EXAMPLES = Path(__file__).parents[2] / "examples" / "languages"
ROWS = list(csv.DictReader((EXAMPLES / "aligned.csv").read_text("utf-8").splitlines()))
PAIRS = [{"en": row["en"], "fr": row["fr"]} for row in ROWS]


@pytest.fixture(scope="module")
def space():
    return et.Space.train_parallel(ROWS)


@pytest.mark.parametrize("method", ["lsi", "random"])
@pytest.mark.parametrize("mode", ["hybrid", "concept"])
def test_a_query_finds_documents_in_other_languages(tmp_path, method, mode):
    et.Space.train_parallel(ROWS, method=method).save(tmp_path / "s")
    docs = et.Collection.build(tmp_path / "c", EXAMPLES / "notices.jsonl", space=tmp_path / "s")
    queries = ["cancelled ferry", "Kinder kostenlos", "fresh fish", "neige", "late train", "Sommer"]
    assert [docs.search(query, mode=mode)[0].id for query in queries] == list("123456")


def test_a_word_in_the_querys_own_language_does_not_outrank_a_whole_translation(space, build):
    docs = build(["The storm is late.", "La tempête a endommagé le port.", "Brot"], space=space)
    assert docs.search("storm damaged harbour")[0].id == "1"
    assert [hit.id for hit in docs.search("storm damaged harbour", mode="keyword")] == ["0"]


def test_operators_match_translations(space, build):
    texts = ["Le bateau reste au port.", "Le bateau est annulé.", "Die Fähre ist abgesagt."]
    docs = build([*texts, "Brot", "Le concert est annulé."], space=space)
    assert [hit.id for hit in docs.search(et.Query.parse("ferry NOT cancelled"))][:1] == ["0"]
    assert not {hit.id for hit in docs.search(et.Query.parse("ferry NOT cancelled"))} & {"1", "2"}
    both = docs.search(et.Query.parse("ferry AND cancelled"))
    assert {hit.id for hit in both if hit.keyword} == {"1", "2"}


def test_counterparts_are_words_of_the_language_asked_for(space):
    assert et.translate(space, "storm", "fr")[0].term == "tempête"
    assert et.translate(space, "neige", to="German")[0].term == "schnee"
    assert "storm" not in [found.term for found in et.translate(space, "storm", "fr", n=99)]
    each = et.translate(space, "Hafen", n=1)
    assert [(found.language, found.term) for found in each] == [("en", "harbour"), ("fr", "port")]
    with pytest.raises(InputError, match="only en, fr, de"):
        et.translate(space, "storm", "es")
    with pytest.raises(InputError, match="one language"):
        et.translate(et.Space.train(["ox hay"]), "ox", "fr")
    with pytest.warns(et.EigentextWarning, match="zeppelin"):
        assert et.translate(space, "zeppelin", "fr") == []


def test_languages_are_detected_and_need_not_be_given(space):
    texts = ["le pont est fermé", "der Hafen", "the road", "zzz"]
    assert et.detect_languages(space, texts) == ["fr", "de", "en", None]
    assert (space.encode(texts[:1], language="french") == space.encode(texts[:1])).all()


def test_an_unseen_form_stands_in_for_its_word():
    lookalikes = Lookalikes(["tempete", "temple", "2024", "kitab"])
    words = ["tempetes", "alkitab", "2025", "tem", "temporarily"]
    assert [*map(lookalikes.row_of, words)] == [0, 3, -1, -1, -1]


PARTS = st.lists(st.sampled_from(["Oxen eat hay.", "Cod swim!", "Why?\n", "東京。"]), min_size=1)


@given(st.dictionaries(st.sampled_from(["en", "fr", "ja"]), PARTS.map(" ".join), min_size=2))
def test_cutting_translations_loses_and_reorders_nothing(versions):
    pieces = list(aligned_pieces(versions))
    for language, text in versions.items():
        assert "".join("".join(p[language] for p in pieces).split()) == "".join(text.split())


def write(path, text, encoding="utf-8"):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


def test_a_table_line_aligned_files_and_folders_read_alike(tmp_path):
    table = "id;en;fr\r\n" + "".join(f"{i};{p['en']};{p['fr']}\r\n" for i, p in enumerate(PAIRS))
    assert read_parallel(write(tmp_path / "t.csv", table, "cp1252")) == PAIRS
    english, french = ("\r\n".join(pair[name] for pair in PAIRS) for name in ("en", "fr"))
    for names in (("talks.en-fr.en", "talks.en-fr.fr"), ("source.txt", "target.txt")):
        files = write(tmp_path / names[0], english), write(tmp_path / names[1], french + "\n\n")
        assert read_parallel(files) == PAIRS
    assert list(read_parallel(files, "xx,yy")[0]) == ["xx", "yy"]
    (tmp_path / "site").mkdir()
    for number, pair in enumerate(PAIRS[:3]):
        for name, text in pair.items():
            write(tmp_path / "site" / name / f"page{number}_{name}.txt", text)
    write(tmp_path / "site" / "en" / "extra.txt", "Nobody translated this.")
    with pytest.warns(et.EigentextWarning, match="1 text with no translation"):
        assert read_parallel(tmp_path / "site") == PAIRS[:3]


def test_texts_that_do_not_line_up_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"a\.en has 2, a\.fr has 1"):
        read_parallel([write(tmp_path / "a.en", "ox\nhay"), write(tmp_path / "a.fr", "foin")])
    with pytest.raises(InputError, match="a column for each language"):
        read_parallel([{"id": 1, "text": "an ox eats hay"}])
    with pytest.raises(InputError, match="two languages"):
        read_parallel([{"en": "ox", "fr": ""}])
    with pytest.raises(InputError, match="word order"):
        et.Space.train_parallel(ROWS, method="positional")


def test_the_commands_train_index_translate_and_rank(cli, tmp_path):
    made = cli("train", EXAMPLES / "aligned.csv", "--languages", "en,fr", "-o", "s", "--json")
    assert made.records[0]["languages"] == ["en", "fr"]
    cli("index", EXAMPLES / "notices.jsonl", "--space", "s")
    assert cli("search", "cancelled", "ferry", "--json").records[0]["id"] == "1"
    assert cli("translate", "snow", "--to", "fr", "--json").records[0]["term"] == "neige"
    write(tmp_path / "drafts.txt", "Le pont est ouvert.\r\n\r\nLe pont est fermé.\r\n", "utf-16")
    drafts = ["--candidate", "Le pain est cher.", "--candidates", "drafts.txt"]
    ranked = cli("translate", "The bridge is closed.", *drafts, "--space", "s", "--json").records
    assert [record["text"].split()[-1] for record in ranked] == ["fermé.", "ouvert.", "cher."]


def test_a_little_of_hansard_is_enough_to_find_most_mates(data):
    with lzma.open(data / "hansard" / "parallel.jsonl.xz") as lines:
        units = [json.loads(next(lines)) for _ in range(300)]
    space = et.Space.train_parallel(units[:100])
    english, french = (unit_length(space.encode([u[x] for u in units[100:]])) for x in ("en", "fr"))
    assert np.mean((english @ french.T).argmax(axis=1) == np.arange(200)) > 0.9


def test_translations_may_be_columns_or_tuples():
    english = ["red boat", "blue boat", "red car"]
    french = ["bateau rouge", "bateau bleu", "auto rouge"]
    pairs = list(zip(english, french, strict=True))
    expected = et.Space.train_parallel([{"en": en, "fr": fr} for en, fr in pairs]).term_vectors
    by_columns = et.Space.train_parallel({"en": english, "fr": french})
    assert (by_columns.term_vectors == expected).all()
    assert (et.Space.train_parallel(pairs, languages=["en", "fr"]).term_vectors == expected).all()
    with pytest.raises(et.EigentextError, match="languages="):
        et.Space.train_parallel(pairs)
    with pytest.raises(et.EigentextError, match="en has 3, fr has 2"):
        et.Space.train_parallel({"en": english, "fr": french[:2]})
