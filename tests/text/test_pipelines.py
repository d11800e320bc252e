"""Loading a spaCy pipeline runs code, so a name that a file supplies must not be enough."""

import sys
from dataclasses import asdict, replace
from types import SimpleNamespace

import pytest

import eigentext as et

TEXTS = ["we met zorbex at noon", "zorbex sells rockets", "the moon is far"]


@pytest.fixture
def loaded(monkeypatch):
    """Stands in for spaCy, and lists what it was asked to load."""
    names = []

    def pipe(pieces, **_):
        company = SimpleNamespace(text="zorbex", label_="ORG")
        for text, context in pieces:
            yield SimpleNamespace(ents=[company] * ("zorbex" in text)), context

    def load(name):
        names.append(name)
        return SimpleNamespace(pipe=pipe)

    spacy = SimpleNamespace(load=load, util=SimpleNamespace(load_model_from_package=load))
    monkeypatch.setitem(sys.modules, "spacy", spacy)
    return names


def test_a_space_is_used_without_its_pipeline(loaded, build, tmp_path):
    et.Space.train(TEXTS, spacy="./theirs").save(tmp_path / "space")
    docs = build(TEXTS, space=tmp_path / "space")
    docs.add([{"id": "new", "text": "zorbex at the moon"}])
    docs.rebuild()
    assert et.nearest_entities(docs, "rockets")[0].kind == "organization"
    assert loaded == ["./theirs"]


@pytest.mark.parametrize("name", ["./theirs", "numpy"])
def test_a_stored_pipeline_is_loaded_only_if_the_user_names_it(loaded, build, name):
    docs = et.Collection.open(build(TEXTS, spacy=name).path)
    with pytest.raises(et.EigentextError, match="name it yourself"):
        docs.rebuild()
    with pytest.raises(et.EigentextError, match="name it yourself"):
        et.Space.train(TEXTS, **asdict(docs.space.settings))
    assert loaded == [name]
    docs.rebuild(spacy=name)
    docs.rebuild(spacy="")
    assert loaded == [name, name]


def test_a_space_that_lacks_its_units_does_not_learn_them_again(loaded, build, tmp_path):
    model = et.Space.train(TEXTS).model
    et.Space(replace(model, settings=replace(model.settings, spacy="./theirs"))).save(
        tmp_path / "space"
    )
    with pytest.raises(et.EigentextError, match="name it yourself"):
        build(TEXTS, space=tmp_path / "space")
    assert loaded == []


def test_an_installed_model_package_needs_no_naming(loaded, build, tmp_path, monkeypatch):
    about = tmp_path / "xx_model-1.0.dist-info"
    about.mkdir()
    (about / "METADATA").write_text("Name: xx_model\nVersion: 1.0\n")
    (about / "entry_points.txt").write_text("[spacy_models]\nxx_model = xx_model\n")
    monkeypatch.syspath_prepend(tmp_path)
    build(TEXTS, spacy="xx_model").rebuild()
    assert loaded == ["xx_model"] * 2
