"""A small newsroom's collection, and a server to put it behind."""

import random
import socket
import threading
import time
from contextlib import contextmanager

import uvicorn

TOKEN = "the-launch-token"
MARKUP = '<img src=x onerror="window.ran=1"><script>window.ran=1</script>'
TOPICS = {
    "harbour": ("Captain Ada Marsh", "Tidewater Shipping Corp", "ship cargo port dock crew tanker"),
    "farming": ("Mr. Ben Field", "Greenacre Farms Inc", "wheat harvest grain soil tractor barley"),
    "finance": ("Dr. Cleo Penny", "Coinage Holdings Ltd", "loan credit deposit rate lender debt"),
}


def story(topic, seed, sentences=4):
    person, company, words = TOPICS[topic]
    rng = random.Random(f"{topic}{seed}")
    lines = [
        "The {} and the {} are with the {} at the {}.".format(*rng.sample(words.split(), 4))
        for _ in range(sentences)
    ]
    return " ".join([f"Today {person} of {company} spoke about item{seed}.", *lines])


def records():
    stories = [
        {
            "id": f"{topic}-{number}",
            "title": f"{topic.title()} report {number}",
            "text": story(topic, number),
            "author": f"{topic} desk",
            "date": f"2024-{number % 6 + 1:02}-15",
        }
        for number in range(20)
        for topic in TOPICS
    ]
    long = "\n\n".join(story(topic, 99, 20) for topic in TOPICS)
    return [
        *stories,
        {"id": "copy", "title": "Harbour report 0", "text": story("harbour", 0)},
        {"id": "long", "title": "Annual review", "text": long},
        {
            "id": "typo",
            "title": "Erratum",
            "text": "Today Captain Ada Marsch left the ship in port.",
        },
        {"id": MARKUP, "title": f"=1+1 {MARKUP}", "text": f"zebra ship {MARKUP}", "author": MARKUP},
    ]


def finished(client, response):
    """The job that a request began, once it has ended."""
    assert response.status_code == 202, response.text
    return client.get(response.headers["location"], params={"wait": 60}).json()


def result_of(client, response):
    job = finished(client, response)
    assert job["state"] == "done", job["error"]
    return job["result"]


@contextmanager
def listening(app):
    """Serve on a free port of the loopback address, and give the address."""
    server = uvicorn.Server(uvicorn.Config(app, log_level="critical", ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            while thread.is_alive() and not server.started:
                time.sleep(0.005)
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()
