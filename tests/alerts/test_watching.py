import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import eigentext as et
from eigentext.alerts import webhook
from eigentext.errors import InputError

pytestmark = pytest.mark.usefixtures("profiles")


class Receiver(BaseHTTPRequestHandler):
    """Gives the server's `answers` in turn, and after them 200."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.got.append((self.path, self.headers["Idempotency-Key"], body))
        self.send_response(self.server.answers.pop(0) if self.server.answers else 200)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *details):
        pass


@pytest.fixture
def receiver(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(webhook, "_WAITS", (0, 0))
    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.got, server.answers = [], []
        server.url = f"http://127.0.0.1:{server.server_port}/token"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def folder(tmp_path, news):
    (folder := tmp_path / "in").mkdir()
    for record in news[:6]:
        (folder / f"{record['id']}.txt").write_text(record["text"])
    return folder


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_failed_post_is_tried_again_with_the_same_id(docs, folder, receiver):
    receiver.answers = [503, 429]
    et.watch(docs, folder, et.Webhook(receiver.url), once=True)
    first, second = et.Inbox(docs).alerts()
    assert [key for _, key, _ in receiver.got] == [first.id] * 3 + [second.id]
    assert receiver.got[-1][2]["document"] == "in/n5.txt"
    assert not et.Inbox(docs).pending()


@pytest.mark.parametrize(("status", "tries"), [(500, 3), (404, 1), (302, 1)])
def test_alerts_outlast_a_dead_receiver(cli, docs, folder, receiver, status, tries):
    receiver.answers = [status] * tries
    failed = cli("watch", folder, "--once", "--webhook", receiver.url, "-c", docs.path)
    assert (failed.status, len(receiver.got), len(docs)) == (1, tries, 206)
    assert f"answered {status}" in failed.err
    assert "token" not in failed.err
    again = cli("alerts", "--deliver", "--webhook", receiver.url, "-c", docs.path)
    assert "Delivered 2 alerts" in again.err
    assert {path for path, _, _ in receiver.got} == {"/token"}


@pytest.mark.parametrize("address", ["hook", "file:hook", "http://", ""])
def test_a_webhook_is_a_web_address(address):
    with pytest.raises(InputError, match="starts with http"):
        et.Webhook(address)


def test_watching_goes_on_through_failures_and_sees_later_files(docs, folder, receiver, news):
    receiver.answers, stop = [500] * 7, threading.Event()
    options = {"every": 0.01, "stop": stop}
    thread = threading.Thread(
        target=et.watch, args=(docs, folder, et.Webhook(receiver.url)), kwargs=options
    )
    thread.start()
    try:
        wait_until(lambda: len(receiver.got) == 9)
        (folder / "later.txt").write_text(docs["0"].text)
        wait_until(lambda: len(receiver.got) == 10)
    finally:
        stop.set()
        thread.join()
    taken = [body["document"] for _, _, body in receiver.got[7:]]
    assert taken == ["in/n0.txt", "in/n5.txt", "in/later.txt"]


def test_watch_prints_each_alert_once(cli, docs, folder):
    command = "watch", folder, "--once", "--json", "-c", docs.path
    assert [alert["document"] for alert in cli(*command).records] == ["in/n0.txt", "in/n5.txt"]
    assert cli(*command).records == []
    listed = cli("alerts", "--json", "-c", docs.path).records
    assert [alert["status"] for alert in listed] == ["delivered"] * 2
