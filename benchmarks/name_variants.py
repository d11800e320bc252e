"""Recall of name variants planted in real text, against edit distance alone.

People whom several Wikipedia passages name in full are renamed: with one spelling in half of their
passages, and another in the rest. The first is asked for, and the second must be in the top ten.
"""

import csv
import random
import re
import tempfile
import time
import zlib
from collections import defaultdict
from pathlib import Path

import numpy as np
from common import arguments, records, row
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

import eigentext as et
from eigentext.explore.nicknames import are_listed

PAIRS_OF_A_KIND = 40


def is_held_out(word):
    """Constants were chosen on the other half of the pairs."""
    return zlib.crc32(word.encode()) % 2 == 1


def table(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def typo(word, rng):
    place, letter = rng.randrange(1, len(word) - 1), rng.choice("abcdefghijklmnopqrstuvwxyz")
    head, here, after, tail = word[:place], word[place], word[place + 1], word[place + 2 :]
    middle = rng.choice([after, after + here, letter + after, letter + here + after])
    return head + middle + tail if middle != here + after else typo(word, rng)


def renamings(data, held_out, rng):
    """For each kind of variant, functions from a given name and a surname to the two spellings."""
    nicknames = [
        (r["name"].title(), r["nickname"].title())
        for r in table(data / "nicknames" / "pairs.tsv")
        if is_held_out(r["name"]) == held_out and not are_listed(r["name"], r["nickname"])
    ]
    scripts = defaultdict(list)
    for r in table(data / "translit" / "pairs.tsv"):
        if is_held_out(r["latin"]) == held_out and len(r["latin"]) > 3:
            scripts[r["script"]].append((r["latin"].title(), r["native"].title()))

    def full_name(pairs, joint=" "):
        (given, native_given), (surname, native_surname) = rng.sample(pairs, 2)
        return f"{given} {surname}", f"{native_given}{joint}{native_surname}"

    kinds = {
        "typo": lambda given, last: (f"{given} {last}", f"{given} {typo(last, rng)}"),
        "nickname": lambda _, last: tuple(f"{given} {last}" for given in rng.choice(nicknames)),
        "nickname, one word": lambda *_: rng.choice(nicknames),
    }
    for script, pairs in scripts.items():
        joint = {"chinese": "·", "katakana": "・"}.get(script, " ")
        kinds[script] = lambda *_, pairs=pairs, joint=joint: full_name(pairs, joint)
        kinds[f"{script}, one word"] = lambda *_, pairs=pairs: rng.choice(pairs)
    return kinds


def plant(texts, kinds, rng):
    """Rename people in `texts`. Returns the kind and the two spellings of each."""
    passages = defaultdict(set)
    for number, entities in enumerate(et.find_entities(texts)):
        for entity in entities:
            if entity.kind == "person" and re.fullmatch(r"[A-Z][a-z]+ [A-Z][a-z]{4,}", entity.name):
                passages[entity.name].add(number)
    people = [name for name, numbers in passages.items() if len(numbers) >= 4]
    rng.shuffle(people)
    planted, used = [], set()
    for name, kind in zip(people, list(kinds) * PAIRS_OF_A_KIND, strict=False):
        while used & {*(spellings := kinds[kind](*name.split()))}:
            pass
        used |= {*spellings}
        numbers = sorted(passages[name])
        rng.shuffle(numbers)
        for place, number in enumerate(numbers):
            written = spellings[place % 2]
            texts[number] = re.sub(rf"\b{name}\b", lambda _, new=written: new, texts[number])
        planted.append((kind, *spellings))
    return planted


def collection(args, folder):
    rng = random.Random(args.seed)
    passages = records(args.data / "wikipedia", "part-1" if args.tuning else "part-2")
    texts = [passage["text"] for passage in passages]
    planted = plant(texts, renamings(args.data, not args.tuning, rng), rng)
    source = ({"id": str(number), "text": text} for number, text in enumerate(texts))
    docs = et.Collection.build(Path(folder, "c.et"), source, entities=not args.no_entities)
    # The peer is given every name that the extractor finds, and every planted one.
    names = {entity.name for entities in et.find_entities(texts) for entity in entities}
    return docs, planted, sorted(names | {variant for *_, variant in planted})


def report(docs, planted, names):
    results, seconds = defaultdict(list), []
    for kind, name, variant in planted:
        began = time.perf_counter()
        ours = [found.name for found in et.name_variants(docs, name)]
        seconds.append(time.perf_counter() - began)
        nearest = process.extract(name, names, scorer=Levenshtein.normalized_similarity, limit=11)
        theirs = [other for other, *_ in nearest if other != name][:10]
        for group in (kind, "all, one word" if "one word" in kind else "all full names", "all"):
            results[group].append((variant in ours, variant in theirs))
    row("recall in the top 10", "pairs", "ours", "edit distance")
    for kind in sorted(results, key=lambda kind: (kind.startswith("all"), kind)):
        row(kind, len(results[kind]), *np.mean(results[kind], axis=0))
    print(f"Median time of a query: {np.median(seconds):.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        report(*collection(arguments(__doc__, tuning=False, no_entities=False, seed=0), folder))
