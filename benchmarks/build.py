"""From text to space on the Wikipedia passages, beside scikit-learn and gensim.

Every job runs in a process of its own, so that its memory can be watched. Imports are timed only
where the row says "whole process".
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from common import arguments, full_text, lines, row, timed

DIMS = 300
PROGRAM = (sys.executable, "-m", "eigentext")


def ours():
    from eigentext import LSI

    return LSI(dims=DIMS).fit_transform


def scikit_learn():
    import numpy as np
    from sklearn.decomposition import TruncatedSVD
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline

    weigh = TfidfVectorizer(sublinear_tf=True, min_df=2, stop_words="english", dtype=np.float32)
    return make_pipeline(weigh, TruncatedSVD(DIMS, random_state=0)).fit_transform


def gensim():
    import numpy as np
    from gensim.models import LsiModel

    weigh = scikit_learn().__self__[0]

    def fit_transform(texts):
        matrix = weigh.fit_transform(texts)
        words = dict(enumerate(weigh.get_feature_names_out()))
        model = LsiModel(matrix.T.tocsc(), DIMS, words, dtype=np.float32)
        return matrix @ model.projection.u

    return fit_transform


def read_texts(path):
    with Path(path).open("rb") as file:
        return [full_text(json.loads(line)) for line in file]


def job(name, path, warm_up):
    fit_transform, texts = globals()[name](), read_texts(path)
    for _ in range(int(warm_up)):
        fit_transform(texts)
    print(timed(lambda: fit_transform(texts))[0])


def watched(*command, **environment):
    """Seconds, peak MB of all its processes apart from mapped files, and what it printed."""
    began, peak = time.perf_counter(), 0
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    process = psutil.Popen(list(map(str, command)), env=os.environ | environment, **pipes)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [each.memory_info() for each in (process, *process.children(recursive=True))]
            peak = max(peak, sum(memory.rss - getattr(memory, "shared", 0) for memory in family))
            process.wait(0.05)
    assert process.returncode == 0, command
    return time.perf_counter() - began, peak / 1e6, process.stdout.read()


def fit(name, path, warm_up=0):
    whole, peak, printed = watched(sys.executable, __file__, "job", name, path, warm_up)
    return float(printed), whole, peak


def energy(path):
    import numpy as np
    import scipy.sparse
    from scipy.sparse.linalg import svds

    import eigentext as et
    from eigentext.text.counting import count_terms

    texts = read_texts(path)
    space = et.Space.train(texts, dims=DIMS)
    weighted = space.weigh(count_terms(texts, space.settings)).matrix
    blocks = [
        scipy.sparse.csr_array(shard[::-1], shape=(shard.height, weighted.width), dtype=float)
        for shard in weighted.shards
    ]
    matrix = scipy.sparse.vstack(blocks)
    exact = svds(matrix, DIMS, return_singular_vectors=False, random_state=0)
    basis = np.linalg.qr(space.term_vectors.astype(float))[0]
    share = np.square(matrix @ basis).sum() / np.square(exact).sum()
    row(f"Energy captured, of ARPACK's, on {weighted.width:,} terms", f"{share:.3%}", "", "")


def compare(measure, own, peer):
    row(measure, own, peer, f"{peer / own:.2f}x")


def main(scratch):
    asked = arguments(__doc__, repeats=2, gensim=False, energy=False)
    large, small = scratch / "large.jsonl", scratch / "small.jsonl"
    passages = list(lines(asked.data / "wikipedia", "*"))
    large.write_bytes(b"".join(passages))
    small.write_bytes(b"".join(passages[:1000]))

    def index(source, **environment):
        return watched(
            *PROGRAM, "index", source, "-c", tempfile.mkdtemp(dir=scratch), **environment
        )

    def best(measure):
        return min(measure() for _ in range(asked.repeats))

    def start(*command):
        return timed(lambda: subprocess.run(command, capture_output=True, check=True), 20)[0]

    watched(*PROGRAM, "index", large, "-c", scratch / "large.et")
    row("Measure", "Eigentext", "Peer", "Peer / Eigentext")
    own, peer = best(lambda: fit("ours", large)), fit("scikit_learn", large)
    whole = best(lambda: index(large))
    compare("fit_transform, s", own[0], peer[0])
    if asked.gensim:
        compare("fit_transform against gensim, s", own[0], fit("gensim", large)[0])
    compare("index, whole process, s", whole[0], peer[1])
    compare("Peak memory of fit_transform, MB", round(own[2]), round(peer[2]))
    compare("Peak memory of index, MB", round(whole[1]), round(peer[2]))
    for label, warm_up in (("first call", 0), ("second call", 1)):
        own, peer = (best(lambda n=name, w=warm_up: fit(n, small, w)) for name in PEERS)
        compare(f"1,000 documents: fit_transform, {label}, s", own[0], peer[0])
    peer = best(lambda: fit("scikit_learn", small))
    compare("1,000 documents: index, whole process, s", best(lambda: index(small))[0], peer[1])
    compare(
        "search, whole process, against import numpy, s",
        start(*PROGRAM, "search", "solar eclipse observations", "-c", scratch / "large.et"),
        start(sys.executable, "-c", "import numpy"),
    )
    compiling = index(large, NUMBA_CACHE_DIR=str(scratch / "cache"))[0] - whole[0]
    row("Compiling, first run only, s", compiling, "", "")
    if asked.energy:
        energy(large)


PEERS = ("ours", "scikit_learn")
if sys.argv[1:2] == ["job"]:
    job(*sys.argv[2:])
else:
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
