"""What the benchmarks share: their command line, the data's layout, timing and printing."""

import argparse
import json
import lzma
import time
import warnings
from pathlib import Path


def arguments(description, **options):
    """Parse the data folder, and a flag for each option, given as its default."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder of evaluation data")
    for name, default in options.items():
        kind = {"action": "store_true"} if default is False else {"type": type(default)}
        parser.add_argument(f"--{name.replace('_', '-')}", default=default, **kind)
    warnings.filterwarnings("ignore", module="eigentext")
    return parser.parse_args()


def lines(folder, name):
    """The lines of each `name`.jsonl or `name`.jsonl.xz in a folder. The name can be a pattern."""
    for path in sorted(folder.glob(f"{name}.jsonl*")):
        with (lzma.open if path.suffix == ".xz" else open)(path, "rb") as stream:
            yield from stream


def records(folder, name="corpus"):
    return [json.loads(line) for line in lines(folder, name)]


def full_text(record):
    return f"{record.get('title', '')}\n{record['text']}"


def timed(function, repeats=1):
    """The shortest time in seconds, and the last result."""
    best = float("inf")
    for _ in range(repeats):
        began = time.perf_counter()
        result = function()
        best = min(best, time.perf_counter() - began)
    return best, result


def row(*cells):
    """Print a row of a Markdown table."""
    texts = [f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells]
    print("|", " | ".join(texts), "|", flush=True)
