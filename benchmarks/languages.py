"""Mate retrieval: does a text, folded in alone, find its translation first among all test texts?

    python benchmarks/languages.py DATA [--held-out] [--method random]

--held-out tests on a part of the training texts. Constants are chosen that way.
"""

import re
import tempfile
from itertools import groupby
from pathlib import Path

import numpy as np
from common import arguments, records, row, timed

import eigentext as et
from eigentext.core.arrays import unit_length


def plain_lsi(units):
    """The classic method: an SVD of the translations joined into one text."""
    joined = [" ".join(unit.values()) for unit in units]
    return et.Space.train(joined, language="none", dims=min(512, len(units)), min_documents=1)


def mates_found(space, test, first, second):
    """The percentage of mates ranked first, over both directions. A tie is a miss."""
    one, other = (unit_length(space.encode([unit[x] for unit in test])) for x in (first, second))
    scores = one @ other.T
    own = scores.diagonal().copy()
    np.fill_diagonal(scores, -2)
    return 50 * ((own > scores.max(0)).mean() + (own > scores.max(1)).mean())


def searched(space, test, first, second):
    """Through `search`: mates first for a whole text, and the mean reciprocal rank for 4 words."""
    rng, whole = np.random.default_rng(0), [unit[first] for unit in test]
    words = (sorted(set(re.findall(r"\w{5,}", text))) for text in whole)
    few = [" ".join(rng.permutation(listed)[:4]) for listed in words]
    source = [{"id": str(i), "text": unit[second]} for i, unit in enumerate(test)]
    with (
        tempfile.TemporaryDirectory() as scratch,
        et.Collection.build(Path(scratch) / "c", source, space=space) as docs,
    ):

        def reciprocal_ranks(queries, mode):
            return np.array(
                [
                    sum(1 / rank for rank, hit in enumerate(hits, 1) if hit.id == str(i))
                    for i, hits in enumerate(docs.search_many(queries, mode=mode))
                ]
            )

        for mode in ("hybrid", "concept", "keyword"):
            firsts = 100 * np.mean(reciprocal_ranks(whole, mode) == 1)
            rank = reciprocal_ranks(few, mode).mean()
            row(f"  {mode} search, {first} to {second}", f"{firsts:.2f} (4 words: {rank:.3f})", "")


def words_translated(space):
    """The percentage of the listed words whose first counterpart is right, and how many count."""
    lines = Path(__file__).with_name("translated_words.txt").read_text().splitlines()[1:]
    known = [line.split() for line in lines if line.split()[0] in space.vocabulary]
    right = [et.translate(space, word, "fr")[0].term in french for word, *french in known]
    return f"{100 * np.mean(right):.0f} of {len(known)} words"


def hansard(args):
    units = [{"en": r["en"], "fr": r["fr"]} for r in records(args.data / "hansard", "parallel")]
    train, test = (units[:700], units[700:982]) if args.held_out else (units[:982], units[-1500:])
    seconds, space = timed(lambda: et.Space.train_parallel(train, method=args.method))
    row("hansard", f"{mates_found(space, test, 'en', 'fr'):.2f}", f"{seconds:.1f} s")
    searched(space, test, "en", "fr")
    row("  translate, en to fr", words_translated(space), "")
    seconds, plain = timed(lambda: plain_lsi(train))
    row("hansard, plain LSI", f"{mates_found(plain, test, 'en', 'fr'):.2f}", f"{seconds:.1f} s")

    def apart(unit):  # French in other letters and digits, so that no word is spelled as in English
        other = {ord("a") + i: 0x561 + i for i in range(26)}
        other |= {ord("A") + i: 0x531 + i for i in range(26)}
        other |= {ord("0") + i: 0x966 + i for i in range(10)}
        return {"en": unit["en"], "fr": re.sub("['’]", " ", unit["fr"]).translate(other)}

    train, test = [*map(apart, train)], [*map(apart, test)]
    spaces = {"": et.Space.train_parallel(train, method=args.method), ", plain": plain_lsi(train)}
    for name, space in spaces.items():
        row(f"hansard, no shared words{name}", f"{mates_found(space, test, 'en', 'fr'):.2f}", "")


def in_threes(articles, languages):
    return [
        {x: " ".join(sentence[x] for sentence in article[start : start + 3]) for x in languages}
        for article in articles
        for start in range(0, len(article) - 2, 3)
    ]


def ntrex(args):
    sentences = records(args.data / "ntrex", "parallel")
    languages = [name for name in sentences[0] if name not in ("_id", "doc")]
    train = [list(group) for _, group in groupby(sentences, lambda sentence: sentence["doc"])]
    for _ in range(2 if args.held_out else 1):
        test, train = train[::3], [article for i, article in enumerate(train) if i % 3]
    test = in_threes(test, languages)

    sentences = [{x: one[x] for x in languages} for article in train for one in article]
    threes = in_threes(train, languages)

    def trained(chosen, units=sentences):
        return et.Space.train_parallel(units, languages=chosen, method=args.method)

    def found(space, chosen):
        return {x: mates_found(space, test, "en", x) for x in chosen[1:]}

    for name, training in {
        "ntrex, plain LSI on sentences": lambda: plain_lsi(sentences),
        "ntrex, trained on threes": lambda: trained(languages, threes),
        "ntrex, trained on sentences": lambda: trained(languages),
    }.items():
        seconds, space = timed(training)
        scores = found(space, languages)
        worst = ", ".join(f"{x} {scores[x]:.1f}" for x in sorted(scores, key=scores.get)[:3])
        row(name, f"{np.mean([*scores.values()]):.2f} (lowest: {worst})", f"{seconds:.1f} s")
    for language in ("de", "zh"):
        searched(space, test, "en", language)
    together = found(trained(languages[:13]), languages[:13])
    in_pairs = [found(trained(["en", x]), ["en", x])[x] for x in together]
    row("ntrex, 12 spaces of 2 languages", f"{np.mean(in_pairs):.2f}", "")
    row("ntrex, the same in one of 13", f"{np.mean([*together.values()]):.2f}", "")


if __name__ == "__main__":
    args = arguments(__doc__, held_out=False, method="lsi")
    row("Test", "Mates found first, %", "Training")
    hansard(args)
    ntrex(args)
