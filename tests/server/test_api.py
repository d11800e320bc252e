import csv
import io
from pathlib import Path
from xml.etree import ElementTree

import pytest
from workbench import MARKUP, TOPICS, finished, result_of, story

import eigentext as et

CLASS = Path(__file__).parents[2] / "examples" / "class"
ATOM = "{http://www.w3.org/2005/Atom}"


def get(api, path, **params):
    response = api.get(f"/api/{path}", params=params)
    assert response.status_code == 200, response.text
    return response.json()


def post(api, path, **body):
    response = api.post(f"/api/{path}", json=body)
    assert response.status_code == 200, response.text
    return response.json()


def ids(hits):
    return [hit["id"] for hit in hits]


def table(response):
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))


def test_a_search_gives_the_librarys_hits_page_by_page(api, path):
    expected = et.Collection.open(path).search("wheat harvest", n=8)
    first = get(api, "search", q="wheat harvest", n=4)
    second = post(api, "search", q="wheat harvest", n=4, offset=first["next_offset"])
    hits = first["hits"] + second["hits"]
    assert [(h["id"], h["score"], h["snippet"]) for h in hits] == [
        (hit.id, hit.score, hit.snippet) for hit in expected
    ]
    assert get(api, "search", q="zebra", mode="keyword")["next_offset"] is None


def test_filters_facets_and_fields(api):
    found = get(api, "search", q="report", where="date<2024-02", facets="author", fields="date")
    assert {hit["fields"]["date"] for hit in found["hits"]} == {"2024-01-15"}
    assert {item["value"] for item in found["facets"]["author"]} == {f"{t} desk" for t in TOPICS}


def test_a_reader_learns_the_names_of_files_but_not_their_folders(empty, path, tmp_path):
    (folder := tmp_path / "hidden").mkdir()
    for topic in TOPICS:
        (folder / f"{topic}.txt").write_text(f"A report on {topic}.")
    et.Collection.build(path, folder).close()
    found = get(empty, "search", q="report", facets="source", group_by="Source")
    names = {f"{topic}.txt" for topic in TOPICS}
    assert {hit["group"] for hit in found["hits"]} == names
    assert {item["value"] for item in found["facets"]["source"]} == names
    assert {e["name"] for e in get(empty, "experts", q="report", by="source")["items"]} == names
    assert "hidden" not in str(get(empty, "terms", q="report", field="source"))
    assert get(empty, "search", q="report", where=f"source={min(names)}")["hits"]
    assert not get(empty, "search", q="report", where=f"source={folder / min(names)}")["hits"]


@pytest.mark.parametrize(
    ("address", "status", "code", "words"),
    [
        ("search?q=ship&n=1001", 400, "bad_request", "1000"),
        ("search?q=ship&colour=red", 400, "bad_request", "colour"),
        ("search?q=ship&where=athor=x", 400, "bad_request", "author"),
        ("search", 400, "bad_request", "something to search for"),
        ("document?id=nobody", 404, "not_found", "nobody"),
        ("jobs/1", 404, "not_found", "no such job"),
        ("nothing", 404, "not_found", "Nothing"),
        ("compare", 405, "method_not_allowed", "method"),
    ],
)
def test_every_error_has_one_shape(api, address, status, code, words):
    response = api.get(f"/api/{address}")
    error = response.json()["error"]
    assert (response.status_code, error["status"], error["code"]) == (status, status, code)
    assert words in error["message"]


def test_the_parts_of_a_long_document_make_up_the_whole(api, path):
    parts, start = [], 0
    while start is not None:
        part = get(api, "document", id="long", start=start, characters=500, q="barley")
        parts.append(part["text"])
        exact = {part["text"][m["start"] : m["end"]] for m in part["highlights"] if m["exact"]}
        assert exact <= {"barley"}
        start = part["next_start"]
    assert len(parts) > 5
    assert "".join(parts) == et.Collection.open(path)["long"].text


def test_an_export_holds_no_formula(api):
    (row,) = table(api.get("/api/search/export", params={"q": "zebra", "mode": "keyword"}))
    assert (row["title"], row["author"]) == (f"'=1+1 {MARKUP}", MARKUP)


def test_what_is_known_of_one_document(api, path):
    assert ids(get(api, "duplicates", id="copy")["items"])[0] == "harbour-0"
    assert get(api, "duplicates", id=MARKUP)["items"] == []
    assert get(api, "segments", id="long")["total"] >= 3
    sentences = get(api, "summary", id="long", n=3)["items"]
    assert sentences
    assert sentences == et.to_plain(list(et.summarize(et.Collection.open(path), "long", 3)))


def test_a_confirmed_variant_is_found_by_the_other_name(api):
    assert "Ada Marsch" in [v["name"] for v in get(api, "variants", name="Ada Marsh")["items"]]
    asked = {"q": '"Ada Marsch"', "mode": "keyword"}
    post(api, "aliases", name="Ada Marsh", alias="Ada Marsch")
    assert get(api, "search", **asked)["total"] > 20
    api.delete("/api/aliases", params={"name": "Ada Marsch"})
    assert get(api, "search", **asked)["total"] == 1


def test_hits_outside_the_maps_sample_are_placed_among_their_like(api):
    job = finished(api, api.post("/api/map", json={"n": 30}))
    places = {(p["x"], p["y"]): p["id"] for p in job["result"]["points"]}
    hits = get(api, "map/hits", job=job["id"], q="wheat tractor", n=15)["items"]
    assert set(ids(hits)) - set(places.values())
    assert all(places[hit["x"], hit["y"]].startswith(("farming", "long")) for hit in hits)
    assert api.post("/api/map", json={"n": 30}).json()["id"] == job["id"]
    result_of(api, api.post("/api/collection/rebuild", json={"dims": 5}))
    assert "rebuilt" in api.get("/api/map/hits", params={"job": job["id"], "q": "ship"}).text
    assert api.post("/api/map", json={"n": 30}).json()["id"] != job["id"]


def test_a_review_is_exported_with_who_decided(api, token_of):
    post(api, "reviews", name="ships", q="tanker cargo")
    (first,) = ids(get(api, "review/next", name="ships")["items"])
    decision = {"name": "ships", "id": first, "decision": "relevant", "note": "key"}
    api.post("/api/review/decisions", json=decision, headers=token_of("clerk", "editor"))
    (row,) = table(api.get("/api/review/export", params={"name": "ships"}))
    assert (row["id"], row["decision"], row["by"], row["notes"]) == (
        first,
        "relevant",
        "clerk",
        "key",
    )
    assert get(api, "review", name="ships")["latest"] == {}  # it was not the launcher's


def test_new_documents_alert_only_the_user_with_the_profile(api, token_of):
    reader = token_of("reader")
    profile = {"name": "zoo", "words": "zebra ship", "threshold": 0.2}
    assert api.post("/api/profiles", json=profile, headers=reader).status_code == 200
    post(
        api, "documents", documents=[{"id": "new", "title": f"\x01{MARKUP}", "text": "zebra ship"}]
    )
    assert get(api, "alerts")["total"] == get(api, "profiles")["total"] == 0
    address = api.post("/api/alerts/feed-address", headers=reader).json()["url"]
    owner = api.headers.pop("authorization")
    (entry,) = ElementTree.fromstring(api.get(address).content).iter(f"{ATOM}entry")
    assert entry.findtext(f"{ATOM}title").strip() == MARKUP
    key = {"authorization": f"Bearer {address.partition('key=')[2]}"}
    assert api.get("/api/search?q=ship", headers=key).status_code == 403
    api.post("/api/alerts/feed-address", headers=reader)
    assert api.get(address).status_code == 401
    (notice,) = api.get("/api/alerts", headers=reader).json()["items"]
    for headers, count in (({"authorization": owner}, 0), (reader, 1)):
        dismissed = api.delete("/api/alerts", params={"id": notice["alert"]["id"]}, headers=headers)
        assert dismissed.json() == {"count": count}


def test_what_one_user_has_opened_is_still_new_to_another(api, token_of):
    (best,) = ids(get(api, "search", q="item7 wheat", n=1, order="new")["hits"])
    post(api, "history", id=best)
    assert best not in ids(get(api, "search", q="item7 wheat", n=3, order="new")["hits"])
    other = api.get("/api/search?q=item7+wheat&n=1&order=new", headers=token_of("reader"))
    assert ids(other.json()["hits"]) == [best]


def test_essays_as_files_are_matched_with_a_mark_sheet(empty):
    rows = list(csv.DictReader((CLASS / "essays.csv").open(encoding="utf-8")))
    files = [("essays", (f"{row['id']}.txt", row["text"].encode())) for row in rows]
    files.append(("essays", ("late.pdf", b"%PDF-1.4 cut off")))
    marks = "id,score\n" + "".join(f"{row['id']},{row['score']}\n" for row in rows if row["score"])
    job = finished(empty, empty.post("/api/grades", files=[*files, ("marks", ("m.csv", marks))]))
    sheet = {row["id"]: row for row in table(empty.get(f"/api/jobs/{job['id']}/table"))}
    for row in rows:
        assert sheet[row["id"]]["graded_by"] == ("teacher" if row["score"] else "model")
    assert (sheet["late"]["score"], sheet["late"]["reason"][:23]) == ("", "The file cannot be read")


def test_a_bad_table_is_called_by_its_senders_name(empty):
    files = {"papers": ("my papers.csv", "colour\nred\n"), "reviewers": ("r.csv", "name,text\nA,b")}
    job = finished(empty, empty.post("/api/assignments", files=files))
    assert job["state"] == "failed"
    assert job["error"].startswith("my papers.csv")


def test_the_first_upload_makes_the_collection_and_lists_what_was_skipped(empty, path):
    assert empty.get("/api/search?q=ship").json()["error"]["code"] == "no_collection"
    files = {
        "../../a.txt": story("harbour", 1),
        "in/one.csv": "id,text\n1,wheat harvest\n",
        "in/two.csv": "id,text\n1,loan credit\n",
        "in/.DS_Store": "clutter",
        "in/broken.zip": "PK\x03\x04 cut off",
    }
    sent = [("files", file) for file in files.items()]
    result_of(empty, empty.post("/api/collection/files", files=sent))
    assert {d.id for d in et.Collection.open(path)} == {"a.txt", "1", "in/two.csv:1"}
    assert [p["source"] for p in get(empty, "collection/skipped")["items"]] == ["in/broken.zip"]
    again = result_of(empty, empty.post("/api/collection/files", files=sent))
    assert (again["added"], again["unchanged"]) == (0, 3)


def test_another_file_of_the_same_name_replaces_nothing_unasked(api):
    def upload(text, **data):
        files = {"files": ("notes.txt", text)}
        return finished(api, api.post("/api/collection/files", files=files, data=data))

    upload("first draft")
    assert "replace" in upload("second draft")["error"]
    assert get(api, "document", id="notes.txt")["text"] == "first draft"
    assert upload("second draft", replace="true")["result"]["replaced"] == 1


def test_a_rebuild_keeps_the_settings_that_are_left_out(api):
    settings = result_of(api, api.post("/api/collection/rebuild", json={"dims": 4}))["settings"]
    assert (settings["dims"], settings["entities"]) == (4, True)
