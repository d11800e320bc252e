"""Mate retrieval: does a text, folded in alone, find its translation first among all test texts?

    python benchmarks/languages.py DATA [--held-out] [--method random]

--held-out tests on a part of the training texts. Constants are chosen that way.
"""

import re
from itertools import groupby

import numpy as np
from common import arguments, records, row, timed

import eigentext as et
from eigentext.core.arrays import unit_length


def mates_found(space, test, first, second):
    """The percentage of mates ranked first, over both directions. A tie is a miss."""
    one, other = (unit_length(space.encode([unit[x] for unit in test])) for x in (first, second))
    scores = one @ other.T
    own = scores.diagonal().copy()
    np.fill_diagonal(scores, -2)
    return 50 * ((own > scores.max(0)).mean() + (own > scores.max(1)).mean())


def hansard(args):
    units = [{"en": r["en"], "fr": r["fr"]} for r in records(args.data / "hansard", "parallel")]
    train, test = (units[:700], units[700:982]) if args.held_out else (units[:982], units[-1500:])
    seconds, space = timed(lambda: et.Space.train_parallel(train, method=args.method))
    row("hansard", f"{mates_found(space, test, 'en', 'fr'):.2f}", f"{seconds:.1f} s")

    def apart(unit):  # French in other letters and digits, so that no word is spelled as in English
        other = {ord("a") + i: 0x561 + i for i in range(26)}
        other |= {ord("A") + i: 0x531 + i for i in range(26)}
        other |= {ord("0") + i: 0x966 + i for i in range(10)}
        return {"en": unit["en"], "fr": re.sub("['’]", " ", unit["fr"]).translate(other)}

    space = et.Space.train_parallel(map(apart, train), method=args.method)
    row(
        "hansard, no shared words", f"{mates_found(space, [*map(apart, test)], 'en', 'fr'):.2f}", ""
    )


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

    def found(chosen, units=tuple(sentence for article in train for sentence in article)):
        seconds, space = timed(
            lambda: et.Space.train_parallel(units, languages=chosen, method=args.method)
        )
        return {x: mates_found(space, test, "en", x) for x in chosen[1:]}, f"{seconds:.1f} s"

    for name, (scores, seconds) in {
        "ntrex, 25 languages": found(languages),
        "ntrex, trained on threes": found(languages, in_threes(train, languages)),
    }.items():
        worst = ", ".join(f"{x} {scores[x]:.1f}" for x in sorted(scores, key=scores.get)[:3])
        row(name, f"{np.mean([*scores.values()]):.2f} (lowest: {worst})", seconds)
    together = found(languages[:13])[0]
    in_pairs = [found(["en", x])[0][x] for x in together]
    row("ntrex, 12 spaces of 2 languages", f"{np.mean(in_pairs):.2f}", "")
    row("ntrex, the same in one of 13", f"{np.mean([*together.values()]):.2f}", "")


if __name__ == "__main__":
    args = arguments(__doc__, held_out=False, method="lsi")
    row("Test", "Mates found first, %", "Training")
    hansard(args)
    ntrex(args)
