import shutil

import httpx
import pytest
from workbench import TOKEN, listening, records

import eigentext as et
from eigentext.server.app import make_app
from eigentext.server.options import ServeOptions
from eigentext.server.site import Site
from eigentext.service import jobs, worker


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    path = tmp_path_factory.mktemp("original") / "news.et"
    et.Collection.build(path, records(), entities=True).close()
    return path


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    app = make_app(tmp_path_factory.mktemp("unused") / "news.et", TOKEN)
    with listening(app) as address:
        yield app, address


@pytest.fixture
def path(tmp_path):
    return tmp_path / "news.et"


@pytest.fixture
def empty(server, path, monkeypatch, request):
    """A client of a server with no collection. Jobs run in threads, to spare a process each."""
    if "real_processes" not in request.fixturenames:
        monkeypatch.setattr(jobs.Run, "execute", lambda run, *job: worker.perform(*job))
    app, address = server
    vars(app.state.site).update(vars(Site(path, TOKEN, ServeOptions(max_upload=1))))
    headers = {"authorization": f"Bearer {TOKEN}"}
    with httpx.Client(base_url=address, headers=headers, timeout=120) as client:
        yield client
    app.state.site.jobs.close()


@pytest.fixture
def real_processes():
    """Ask for this to have each job run as it does for users."""


@pytest.fixture
def api(original, path, empty):
    shutil.copytree(original, path)
    return empty


@pytest.fixture
def token_of(api, path, cli):
    def token_of(name, role="reader"):
        (user,) = cli("users", "--add", name, "--role", role, "-c", path, "--json").records
        return {"authorization": f"Bearer {user['token']}"}

    return token_of
