import pytest

from eigentext.errors import InputError
from eigentext.organize.saving import save_fields
from eigentext.organize.selection import selected_ids, titles


@pytest.fixture
def docs(build):
    return build(
        [
            {"id": "a", "text": "ship   port", "Topic": "sea"},
            {"id": "b", "title": "Dock", "text": "ship dock"},
        ]
    )


def test_saved_results_can_be_filtered_on(docs):
    save_fields(docs, {"group": {"a": 1, "b": 2}})
    assert [hit.id for hit in docs.search("ship", where="group=2")] == ["b"]
    assert selected_ids(docs, "group=1") == ["a"]


def test_a_result_replaces_all_of_the_earlier_one(docs):
    save_fields(docs, {"group": {"a": 1, "b": 2}, "group_name": {"a": "port"}})
    save_fields(docs, {"group": {"a": None, "b": 3}})
    assert (docs["a"].fields, docs["b"].fields) == ({"Topic": "sea"}, {"group": 3})


@pytest.mark.parametrize("name", ["topic", "checked", "title", "a=b", ""])
def test_a_result_never_replaces_the_users_own_field(docs, name):
    docs.saved_field("checked")["a"] = True
    with pytest.raises(InputError, match="field"):
        save_fields(docs, {name: {"a": 1}})
    assert docs["a"].fields == {"Topic": "sea", "checked": True}


def test_a_failed_save_changes_nothing(docs):
    save_fields(docs, {"group": {"a": 1}})
    with pytest.raises(InputError):
        save_fields(docs, {"group": {"a": 2}, "group_name": {"a": object()}})
    assert docs.field("group") == {"a": 1}


def test_a_document_without_a_title_goes_by_its_start(docs):
    assert titles(docs, "ab") == {"a": "ship port", "b": "Dock"}
