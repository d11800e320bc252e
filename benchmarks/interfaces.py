"""Each feature over a collection, timed from Python, the command line and HTTP, at several sizes.

Python and HTTP times are of a second call in a running process, except for HTTP jobs, which start a
process of their own. A command's time is that of its whole process.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx
from common import arguments, records, row, timed
from serving import HEADERS, serving

import eigentext as et

Q, NAME, WORD = "history of the space program", "John Smith", "power"
# For each feature: the call, the command, and the request with its parameters.
FEATURES = {
    "search": (lambda d: et.to_plain(d.search(Q)), ["search", Q], "GET search", {"q": Q}),
    "filter": (
        lambda d: et.to_plain(d.search(Q, where="date>=2020")),
        ["search", Q, "--where", "date>=2020"],
        "GET search",
        {"q": Q, "where": "date>=2020"},
    ),
    "phrase": (
        lambda d: et.to_plain(d.search(et.Query.parse('"united states"'))),
        ["search", '"united states"'],
        "GET search",
        {"q": '"united states"'},
    ),
    "similar": (
        lambda d: et.to_plain(d.search(et.Query(like="7"))),
        ["similar", "7"],
        "GET similar",
        {"id": "7"},
    ),
    "terms": (lambda d: d.terms(WORD), ["terms", WORD], "GET terms", {"q": WORD}),
    "novel": (lambda d: et.novel_search(d, Q), ["search", Q, "--novel"], None, None),
    "entities": (lambda d: et.nearest_entities(d, Q), ["entities", Q], "GET entities", {"q": Q}),
    "graph": (lambda d: et.entity_graph(d, Q), ["graph", Q], "GET graph", {"q": Q}),
    "discover": (lambda d: et.discover(d, WORD), ["discover", WORD], None, None),
    "senses": (lambda d: et.word_senses(d, WORD), ["senses", WORD], "GET senses", {"word": WORD}),
    "variants": (
        lambda d: et.name_variants(d, NAME),
        ["variants", NAME],
        "GET variants",
        {"name": NAME},
    ),
    "experts": (
        lambda d: et.experts(d, Q, "author"),
        ["experts", Q, "--by", "author"],
        "GET experts",
        {"q": Q, "by": "author"},
    ),
    "summarize": (lambda d: et.summarize(d, ["7"]), ["summarize", "7"], "GET summary", {"id": "7"}),
    "segment": (
        lambda d: et.topic_segments(d, ["7"]),
        ["segment", "7"],
        "GET segments",
        {"id": "7"},
    ),
    "thread": (lambda d: et.topic_thread(d, Q), ["thread", Q], None, None),
    "categorize": (
        lambda d: et.categorize(d, {str(i): "abcd"[i // 5] for i in range(20)}),
        ["categorize", "labels.csv"],
        None,
        None,
    ),
    "cluster": (et.cluster, ["cluster"], "POST clusters", {}),
    "concepts": (et.concepts, ["concepts"], "POST concepts", {}),
    "duplicates": (et.duplicates, ["duplicates"], None, None),
    "boilerplate": (et.boilerplate, ["boilerplate"], None, None),
    "info": (lambda d: d.info(), ["info"], "GET collection", {}),
}


def corpora(data):
    passages = [record["text"] for record in records(data / "wikipedia", "*")]
    return {
        "1000": passages[:1000],
        "20000": passages[:20_000],
        "100000": passages,
        "short": [text[:100] for text in passages],
        "long": ["\n\n".join(passages[start : start + 500]) for start in range(0, 20_000, 500)],
        "mail": [record["text"] for record in records(data / "20news")],
    }


def command(*words):
    program = [sys.executable, "-m", "eigentext", *words]
    done = subprocess.run(program, cwd=scratch, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def request(client, operation, values):
    method, path = operation.split()
    given = {"params" if method == "GET" else "json": values}
    response = client.request(method, f"/api/{path}", **given)
    assert response.is_success, response.text
    if response.status_code == 202:
        assert client.get(response.headers["Location"], params={"wait": 60}).json()["result"]


def measure(name, texts):
    with (scratch / "source.jsonl").open("w") as file:
        for i, text in enumerate(texts):
            fields = {"author": f"a{i % 997}", "date": f"{2015 + i % 10}-{1 + i % 9:02}-15"}
            print(json.dumps({"id": str(i), "text": text, **fields}), file=file)
    path = scratch / f"{name}.et"
    built = timed(lambda: command("index", "source.jsonl", "--entities", "-c", path))[0]
    times, docs = {"index --entities": f"- / {1000 * built:,.0f} / -"}, et.Collection.open(path)
    with serving(path) as address:
        root = httpx.URL(address).join("/")
        client = httpx.Client(base_url=root, headers=HEADERS, timeout=120, trust_env=False)
        for feature, (call, words, operation, values) in FEATURES.items():
            seconds = [timed(lambda call=call: call(docs), 2)[0]]
            seconds.append(timed(lambda words=words: command(*words, "-c", path))[0])
            if operation:
                repeats = 2 if operation.startswith("GET") else 1
                seconds.append(timed(lambda: request(client, operation, values), repeats)[0])  # noqa: B023
            cells = [f"{1000 * each:,.0f}" for each in seconds]
            times[feature] = " / ".join([*cells, "-"][:3])
    return times


with tempfile.TemporaryDirectory() as folder:
    asked, scratch = arguments(__doc__, only="1000,20000,100000,short,long,mail"), Path(folder)
    labels = "".join(f"{i},{'abcd'[i // 5]}\n" for i in range(20))
    (scratch / "labels.csv").write_text(f"id,label\n{labels}")
    texts = corpora(asked.data)
    columns = {name: measure(name, texts[name]) for name in asked.only.split(",")}
    row("ms: Python / command / HTTP", *columns)
    for feature in ("index --entities", *FEATURES):
        row(feature, *(times[feature] for times in columns.values()))
