import json
from xml.etree import ElementTree

import pytest

import eigentext as et


def names(found):
    return [entity.name for entity in found]


def test_people_nearest_a_topic_come_with_passages_that_name_them(notes):
    found = et.nearest_entities(notes, "radiation laboratory", 2, kind="people")
    assert set(names(found)) == {"Marie Curie", "Ernest Rutherford"}
    for entity in found:
        assert (entity.kind, entity.documents) == ("person", 2)
        quote = entity.evidence[0]
        assert entity.name in notes[quote.id].text[quote.start : quote.end]


def test_a_name_is_not_its_own_neighbour_and_the_evidence_has_both(notes):
    found = et.nearest_entities(notes, "ada lovelace", kind="person")
    assert "Ada Lovelace" not in names(found)
    assert (found[0].name, found[0].evidence[0].id) == ("Charles Babbage", "n3")


def test_a_document_can_be_the_query(notes):
    found = et.nearest_entities(notes, et.Query("", like=("n13",)), 2, kind="person")
    assert "Igor Stravinsky" in names(found)


def test_entities_follow_additions_and_removals(build, records):
    docs = build(records, entities=True, dims=6)
    docs.add([{"id": "new", "text": "Then Lise Meitner measured the radiation of radium."}])
    docs.remove(["n16", "n17"])
    found = names(et.nearest_entities(docs, "radiation", kind="person"))
    assert "Lise Meitner" in found
    assert "Ernest Rutherford" not in found


def test_a_name_in_the_title_alone_still_has_evidence(build, records):
    extra = {"id": "t", "title": "A visit by Lise Meitner", "text": "radium radiation laboratory"}
    found = et.nearest_entities(build([*records, extra], entities=True), "radium", kind="person")
    assert "Lise Meitner" in found[names(found).index("Lise Meitner")].evidence[0].snippet


def test_mistakes_are_named(notes, build):
    with pytest.raises(et.EigentextError, match="Did you mean 'person'"):
        et.nearest_entities(notes, "music", kind="persn")
    with pytest.raises(et.EigentextError, match="Unknown: zeppelin"):
        et.nearest_entities(notes, "zeppelin")
    with pytest.raises(et.EigentextError, match="rebuild --entities"):
        et.nearest_entities(build(["red apple", "green pear"]), "apple")


def test_each_link_of_a_graph_has_evidence_or_bridges(notes):
    graph = et.entity_graph(notes, "Ada Lovelace", 5)
    assert (graph.nodes[0].name, graph.nodes[0].kind) == ("Ada Lovelace", "person")
    links = {(graph.nodes[k.source].name, graph.nodes[k.target].name): k for k in graph.links}
    met, apart = links["Ada Lovelace", "Charles Babbage"], links["Ada Lovelace", "Grace Hopper"]
    assert (met.passages, met.evidence[0].id) == (1, "n3")
    assert apart.passages == 0
    assert "program" in apart.bridges
    assert all(link.evidence for link in graph.links)


def test_graphml_keeps_markup_and_control_characters_as_text(build, records):
    records[2]["text"] = "Ada Lovelace <b>&\x01</data> Charles Babbage wrote on the engine."
    graph = et.entity_graph(build(records, entities=True, dims=6), "Ada Lovelace", 4)
    root = ElementTree.fromstring(graph.to_graphml())
    assert len(root.findall(".//{*}node")) == len(graph.nodes)
    assert len(root.findall(".//{*}edge")) == len(graph.links)
    assert any("<b>& </data>" in (data.text or "") for data in root.findall(".//{*}data"))


def test_discoveries_never_share_a_document(notes, records):
    found = et.discover(notes, "Ada Lovelace", kind="person")
    assert found[0].second == "Grace Hopper"
    assert "program" in found[0].bridges
    pairs = [(pair.first.lower(), pair.second.lower()) for pair in found + et.discover(notes)]
    assert len(pairs) > 10
    texts = [record["text"].lower() for record in records]
    assert not any(one in text and other in text for one, other in pairs for text in texts)


def test_seeds_grow_into_words_of_their_kind(build):
    metals = ["copper", "zinc", "nickel", "cobalt", "silver"]
    texts = [f"the mine sells {a}, {b} and ore" for a in metals for b in metals if a < b]
    texts += [f"the smelter melts {metal} for export" for metal in metals]
    texts += ["the farm grows wheat and barley", "barley and oats feed the farm"]
    grown = et.grow_word_list(build(texts, dims=3), ["copper", "zinc"], 3)
    assert {member.term for member in grown} == {"nickel", "cobalt", "silver"}


def test_surnames_grow_into_other_people(notes):
    grown = et.grow_word_list(notes, ["Lovelace", "Turing"], 2)
    assert {member.term for member in grown} == {"Charles Babbage", "Grace Hopper"}


def test_commands(notes, cli, tmp_path):
    def run(*arguments):
        return cli(*arguments, "-c", notes.path, "--json")

    assert run("entities", "radium", "--kind", "location").records[0]["kind"] == "location"
    assert run("discover", "Ada Lovelace", "--kind", "person").records[0]["bridges"]
    assert run("discover", "--grow", "Lovelace, Turing").records[0]["kind"] == "person"
    [graph] = run("graph", "radium", "-o", "g.json").records
    assert json.loads((tmp_path / "g.json").read_text()) == graph
    assert "--overwrite" in run("graph", "music", "-o", "g.json").err
    assert ".graphml" in run("graph", "music", "-o", "g.png").err
    for command in ("entities", "graph", "discover", "senses", "variants"):
        shown = cli(command, "Tchaikovsky", "-c", notes.path)
        assert shown.status == 0
        assert shown.out
        assert "\x1e" not in shown.out


def test_without_a_query_the_most_mentioned_are_listed(build, records, cli):
    docs = build(records, entities=True, dims=6)
    docs.add({"id": f"m{n}", "text": f"Then Lise Meitner measured sample {n}."} for n in range(9))
    found = cli("entities", "--kind", "person", "-c", docs.path, "--json").records
    assert (found[0]["name"], found[0]["score"]) == ("Lise Meitner", 9 / len(docs))
    assert "Lise Meitner" in found[0]["evidence"][0]["snippet"]
    counts = [entity["documents"] for entity in found]
    assert counts == sorted(counts, reverse=True)
    assert len(counts) > 3


def test_numbers_are_neither_discoveries_nor_bridges(build):
    texts = ["tide 11 77 harbour", "tide 22 77 harbour", "soup 33 88 bowl", "soup 44 88 bowl"]
    found = et.discover(build([*texts, "tide 77 quay"], dims=2))
    shown = [word for one in found for word in (one.first, one.second, *one.bridges)]
    assert shown
    assert all(map(str.isalpha, shown))
