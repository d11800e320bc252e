"""Reading files: what the samples yield, speed, use of cores, growth with size, and refusals."""

import csv
import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from itertools import cycle, islice
from pathlib import Path

import psutil
from common import arguments, lines, row, timed

from eigentext.readers.options import ReadOptions
from eigentext.readers.report import ReadReport
from eigentext.readers.sources import read_source

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import samples

READ = """
import resource, sys, time
resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9))
import eigentext as et
began = time.perf_counter()
sum(1 for _ in et.read(sys.argv[1]))
print(time.perf_counter() - began)
"""


def texts(data, count):
    passages = islice(lines(data / "wikipedia", "*"), count)
    return [json.loads(line)["text"] for line in passages]


def read(source, threads=None):
    report = ReadReport()
    return list(read_source(source, ReadOptions(), report, threads)), report.problems


def measured(path):
    """Seconds, megabytes at the peak for all processes together, and what was said.

    Each process is capped at 1 GB.
    """
    command = [sys.executable, "-c", READ, path]
    process, peak = psutil.Popen(command, stdout=-1, stderr=-1, text=True), 0
    while process.poll() is None:
        try:
            peak = max(peak, sum(p.memory_info().rss for p in [process, *process.children()]))
        except psutil.Error:
            continue
        time.sleep(0.01)
    seconds, said = process.communicate()
    return float(seconds), round(peak / 1e6), said


def manifest(options, folder):
    documents, problems = read(options.data / "files/samples")
    with (options.data / "files/manifest.tsv").open(encoding="utf-8") as listing:
        entries = list(csv.DictReader(listing, delimiter="\t"))
    right = 0
    for entry in entries:
        text = " ".join(f"{d.title} {d.text}" for d in documents if entry["name"] in d.source)
        if any(entry["name"] in problem.source for problem in problems):
            right += entry["words"] == "-"
        else:
            right += all(word in text for word in entry["words"].split())
    print(f"{right} of {len(entries)} sample files are read or reported as the manifest says.")


def small_files(options, folder):
    with (folder / "all.jsonl").open("w", encoding="utf-8") as together:
        for number, text in enumerate(texts(options.data, options.files)):
            path = folder / "files" / f"{number // 1000}" / f"{number}.txt"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")
            print(json.dumps({"id": str(number), "text": text}, ensure_ascii=False), file=together)
    os.sync()
    seconds = {"all.jsonl": [], "files": []}
    for source in [*seconds] * options.repeats:
        collection = folder / f"{source}{len(seconds[source])}.et"
        command = [sys.executable, "-m", "eigentext", "index", folder / source, "-c", collection]
        seconds[source].append(
            timed(lambda c=command: subprocess.run(c, capture_output=True, check=True))[0]
        )
    one, many = map(min, seconds.values())
    print(f"{options.files:,} files: {many:.1f} s. One JSONL file: {one:.1f} s. {many / one:.2f}x.")


def makers():
    def pdf(texts):
        plain = ("".join(c for c in text if c.isascii() and c not in "()\\") for text in texts)
        return samples.pdf(["\n".join(t[i : i + 90] for i in range(0, 2000, 90)) for t in plain])

    def table(texts):
        rows = (
            f'{n},"{text.replace(chr(34), "")}",2020-01-01,{n}.5\n' for n, text in enumerate(texts)
        )
        return f"id,text,date,price\n{''.join(rows)}".encode()

    def rtf(texts):
        plain = ("".join(c for c in text if c.isascii() and c not in "{}\\") for text in texts)
        return ("{\\rtf1 " + "\\par ".join(plain) + "}").encode()

    return {
        "txt": lambda texts: "\n\n".join(texts).encode(),
        "csv": table,
        "html": lambda texts: "".join(f"<p>{samples.escape(text)}</p>" for text in texts).encode(),
        "rtf": rtf,
        "docx": lambda texts: samples.docx(*texts),
        "pdf": pdf,
        "mbox": lambda texts: samples.mbox(*(f"Subject: s\n\n{t}\n".encode() for t in texts)),
        "zip": lambda texts: samples.zipped({f"{n}.txt": text for n, text in enumerate(texts)}),
    }


def cores(options, folder):
    passages, make = texts(options.data, 8000), makers()
    for number, suffix in zip(range(800), cycle(["pdf", "docx", "html", "mbox"])):
        part = passages[10 * number : 10 * number + 10]
        (folder / f"{number}.{suffix}").write_bytes(make[suffix](part))
    one, every = (
        timed(lambda n=n: read(folder, n), options.repeats)[0] for n in (1, os.cpu_count())
    )
    print(f"800 mixed files: {one:.1f} s on 1 core, {every:.1f} s on all. {one / every:.2f}x.")


def growth(options, folder):
    passages = texts(options.data, 10_000)
    row("Format", "1,000 pages: s", "MB", "10,000 pages: s", "MB")
    for suffix, make in makers().items():
        figures = []
        for count in (1000, 10_000):
            (path := folder / f"{count}.{suffix}").write_bytes(make(passages[:count]))
            figures += measured(path)[:2]
        row(suffix, *figures)


def refusals(options, folder):
    block = b"grain " * 1_000_000
    (folder / "a.txt.gz").write_bytes(gzip.compress(block) * 2000)
    for name, member in (("a.zip", "a.txt"), ("a.docx", "word/document.xml")):
        with (
            zipfile.ZipFile(folder / name, "w", zipfile.ZIP_DEFLATED) as archive,
            archive.open(member, "w") as stream,
        ):
            stream.writelines([block] * 70)
    nested = b"grain"
    for _ in range(200):
        nested = samples.zipped({"a.zip": nested})
    (folder / "nested.zip").write_bytes(nested)
    with (folder / "a.txt").open("wb") as stream:
        stream.writelines([block] * 20)
    row("File", "s", "MB", "Reason")
    for path in sorted(folder.iterdir()):
        seconds, megabytes, said = measured(path)
        row(path.name, seconds, megabytes, said.splitlines()[0].rpartition(": ")[2])


if __name__ == "__main__":
    parts = {part.__name__: part for part in (manifest, small_files, cores, growth, refusals)}
    options = arguments(__doc__, only=",".join(parts), files=100_000, repeats=2)
    for name in options.only.split(","):
        with tempfile.TemporaryDirectory() as folder:
            parts[name](options, Path(folder))
