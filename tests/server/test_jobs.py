"""Jobs in real processes, and the server as the command starts it."""

import json
import os
import signal
import subprocess
import sys
import time

import httpx
import pytest
from workbench import finished


def process_of(server, response):
    run = server[0].state.site.jobs._runs[response.json()["id"]]
    while run.process is None:
        time.sleep(0.005)
    return run.process


def test_a_job_runs_in_a_process_of_its_own(real_processes, api, server):
    response = api.post("/api/collection/files", files={"files": ("new.txt", "walrus ship")})
    assert process_of(server, response).pid != os.getpid()
    assert finished(api, response)["result"]["added"] == 1
    assert api.get("/api/search?q=walrus").json()["hits"][0]["id"] == "new.txt"


def test_a_job_whose_process_dies_shows_as_failed(real_processes, api, server):
    response = api.post("/api/collection/rebuild", json={})
    process_of(server, response).kill()
    job = finished(api, response)
    assert job["state"] == "failed"
    assert "process" in job["error"]
    assert "Rebuilding failed" in api.get(f"/panels/job/{job['id']}").text


def test_a_cancelled_job_leaves_the_collection_as_it_was(real_processes, api, server):
    before = api.get("/api/collection").json()
    response = api.post("/api/collection/rebuild", json={"dims": 2})
    process_of(server, response)
    api.delete(response.headers["location"])
    assert finished(api, response)["state"] == "cancelled"
    assert api.get("/api/collection").json() == before


@pytest.mark.skipif(os.name == "nt", reason="it sends Ctrl+C as a signal")
def test_serve_prints_a_link_with_a_new_token_and_stops_on_ctrl_c(original):
    command = [sys.executable, "-m", "eigentext", "serve", "-c", original, "--port", "0", "--json"]
    environment = {name: v for name, v in os.environ.items() if name != "EIGENTEXT_TOKEN"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
        try:
            link = json.loads(process.stdout.readline())["url"]
            assert link.startswith("http://127.0.0.1:")
            assert "Search by meaning" in httpx.get(link, follow_redirects=True, timeout=60).text
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0


def test_a_port_in_use_and_a_bad_certificate_are_named(cli, server, tmp_path):
    port = server[1].rpartition(":")[2]
    assert f"port {port}" in cli("serve", "--port", port).err
    (tmp_path / "bad.pem").write_text("no certificate")
    assert "bad.pem" in cli("serve", "--port", 0, "--tls-cert", "bad.pem").err
