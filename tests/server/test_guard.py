import pytest
from workbench import TOKEN

from eigentext.server.rendering import STATIC
from eigentext.service.tasks import TASKS

RECORD = {"documents": [{"id": "new", "text": "ship"}]}


def routes(api):
    paths = api.get("/api/openapi.json").json()["paths"]
    return [(method, path) for path, methods in paths.items() for method in methods]


def sign_in(api):
    del api.headers["authorization"]
    return api.get("/search", params={"token": TOKEN, "q": "ship"})


def test_nothing_but_styles_and_scripts_is_served_without_a_token(api):
    asked = [
        *routes(api),
        ("get", "/search"),
        ("get", "/panels/terms"),
        ("get", "/api/openapi.json"),
    ]
    for header in ("Bearer wrong", "Basic x"):
        api.headers["authorization"] = header
        assert {api.request(*route).status_code for route in asked} == {401}
    assert api.get(f"{STATIC}/base.css").status_code == 200
    assert api.get(f"{STATIC}/%2e%2e/guard.py").status_code == 404
    assert api.get("/api/search", params={"q": "ship", "token": TOKEN}).status_code == 401


def test_the_printed_link_is_traded_for_a_cookie_that_is_not_the_token(api):
    response = sign_in(api)
    assert response.headers["location"] == "/search?q=ship"
    assert "HttpOnly" in response.headers["set-cookie"]
    assert TOKEN not in response.headers["set-cookie"]
    assert api.get("/search").status_code == 200
    cookies = dict(api.cookies)
    api.post("/sign-out", headers={"sec-fetch-site": "same-origin"})
    api.cookies.update(cookies)
    assert api.get("/search").status_code == 401


@pytest.mark.parametrize(
    "destination", ["//other.invalid", "/\\other.invalid", "\t//other.invalid"]
)
def test_signing_in_never_leads_to_another_site(api, destination):
    response = api.post("/sign-in", data={"token": TOKEN, "destination": destination})
    assert response.headers["location"] == "/other.invalid"


def test_another_sites_page_cannot_write(api):
    sign_in(api)
    for headers in ({"sec-fetch-site": "same-site"}, {"origin": "http://other.invalid"}, {}):
        assert api.post("/api/documents", json=RECORD, headers=headers).status_code == 403
    ours = {"origin": str(api.base_url).rstrip("/")}
    assert api.post("/api/documents", json=RECORD, headers=ours).json()["added"] == 1


def test_a_strangers_name_for_this_machine_is_refused(api):
    assert api.get("/api/collection", headers={"host": "other.invalid"}).status_code == 400
    assert api.get("/api/collection", headers={"host": "localhost:1"}).status_code == 200


def test_a_reader_changes_only_what_is_their_own(api, token_of):
    reader = token_of("reader")
    writes = [task for task in TASKS.values() if task.method != "GET" and not task.shared]
    allowed = {
        task.path
        for task in writes
        if api.request(task.method, f"/api{task.path}", headers=reader).status_code != 403
    }
    own = {"/profiles", "/alerts", "/history"}
    unstored = {"/compare", "/summary-feedback", "/grades", "/grades/first", "/answers"}
    assert allowed == own | unstored | {"/assignments"}


def test_a_revoked_token_and_its_session_end_at_once(api, token_of, cli, path):
    token = token_of("leaver")["authorization"].split()[1]
    assert not any(token.encode() in f.read_bytes() for f in path.rglob("*") if f.is_file())
    del api.headers["authorization"]
    api.get("/", params={"token": token})
    assert api.get("/search").status_code == 200
    assert cli("users", "--revoke", "leaver", "-c", path).status == 0
    assert api.get("/search").status_code == 401
    assert api.get("/api/jobs", headers={"authorization": f"Bearer {token}"}).status_code == 401


def test_jobs_are_private(api, token_of):
    address, other = api.post("/api/clusters", json={}).headers["location"], token_of("other")
    for method in ("GET", "DELETE"):
        assert api.request(method, address, headers=other).status_code == 404
    assert api.get("/api/jobs", headers=other).json()["items"] == []


def test_no_request_can_name_a_path_or_a_pipeline(api, tmp_path):
    secret = tmp_path / "examples.csv"
    secret.write_text("id,label\nharbour-1,sea\nfarming-1,land\n")
    for name in ("spacy", "space", "background", "cluster", "webhook"):
        response = api.post("/api/collection/rebuild", json={name: str(secret)})
        assert f"no parameter '{name}'" in response.json()["error"]["message"]
    assert api.post("/api/documents", json={"documents": [str(secret)]}).status_code == 400
    assert api.post("/api/grades", data={"essays": str(secret)}).status_code == 400
    began = api.post("/api/categories", files={"field": (None, str(secret))})
    job = api.get(began.headers["location"], params={"wait": 60}).json()
    assert job["error"].startswith("No document has a field")


def test_bodies_and_uploads_have_limits(api):
    def chunks():  # with no declared length
        yield from [b" " * 1_000_000] * 21

    json = {"content-type": "application/json"}
    responses = [
        api.post("/api/search", content=chunks(), headers=json),
        api.post("/api/collection/files", files={"files": ("big.txt", b"x" * 1_100_000)}),
    ]
    assert [response.json()["error"]["code"] for response in responses] == ["too_large"] * 2
    assert api.post("/api/search", json={"q": "x" * 1_000_001}).status_code == 400
    assert api.post("/api/search", content=b"[" * 100_000, headers=json).status_code == 400


def test_a_link_cannot_start_a_change(api):
    for name in ("rebuild", "save_clusters", "categorize", "add_files"):
        assert api.get(f"/panels/{name}").status_code == 405
    assert api.get("/api/jobs").json()["items"] == []
