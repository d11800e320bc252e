"""Topic segmentation on Choi's documents, by Pk. Lower is better."""

from itertools import islice

import numpy as np
from common import arguments, full_text, lines, records, row, timed
from orjson import loads

import eigentext as et
from eigentext.prepare.passages import passage_spans


def pk(true, found):
    """How often two sentences half a segment apart are wrongly put together or wrongly apart."""
    a, b = (np.repeat(np.arange(len(lengths)), lengths) for lengths in (true, found))
    k = round(len(a) / len(true) / 2)
    return np.mean((a[k:] == a[:-k]) != (b[k:] == b[:-k]))


def by_split(document):
    """As `index --split topics` cuts it, which has no space yet."""
    starts = np.cumsum([0, *(len(sentence) + 2 for sentence in document["sentences"])])
    ends = [end for _, end in passage_spans("\n\n".join(document["sentences"]), "topics")]
    return np.diff([0, *np.unique(starts.searchsorted(ends))])


def evenly(document):
    parts = np.array_split(document["sentences"], len(document["segments"]))
    return list(map(len, parts))


if __name__ == "__main__":
    options = arguments(__doc__, passages=25_000)
    documents = records(options.data / "choi", "documents")
    passages = islice(lines(options.data / "wikipedia", "part-*"), options.passages)
    wiki = et.Space.train(full_text(loads(line)) for line in passages)
    row("Method", "Pk", "Segments", "ms a document")
    for name, cut in {
        "A space of the document's own sentences": lambda d: et.segment(
            et.Space.train(d["sentences"]), d["sentences"]
        ),
        "A space of Wikipedia": lambda d: et.segment(wiki, d["sentences"]),
        "The same, with the number given": lambda d: et.segment(
            wiki, d["sentences"], len(d["segments"])
        ),
        "--split topics": by_split,
        "Equal parts, with the number given": evenly,
    }.items():
        seconds, found = timed(lambda cut=cut: list(map(cut, documents)))
        error = np.mean([pk(d["segments"], own) for d, own in zip(documents, found, strict=True)])
        row(name, error, np.mean(list(map(len, found))), round(1000 * seconds / len(documents)))
