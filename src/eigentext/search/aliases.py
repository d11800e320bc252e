"""Names that the user has confirmed to be one: a query for any of them finds them all."""

import numpy as np

from eigentext.core.arrays import row_norms, unit_length
from eigentext.search.clues import Bag, Clue, bag_at, rarity
from eigentext.search.passages import postings_of, united
from eigentext.store.catalogue import Catalogue
from eigentext.store.index import Index, Postings
from eigentext.text.analysis import Analysis
from eigentext.text.folding import fold

KIND, NAME = "aliases", "groups"  # the user data: lists of names


def spelled(name: str, analysis: Analysis) -> str:
    """A name's words without case or accents, with a space on each side of each."""
    words = [name[start:end] for start, end in zip(*analysis.spans(name), strict=True)]
    return f" {' '.join(fold(words))} "


def with_aliases(catalogue: Catalogue, index: Index, text: str, bag: Bag) -> Bag:
    """`bag`, which was made from `text`, as if each alias of its names had been that name."""
    groups: list[list[str]] = catalogue.saved_value(KIND, NAME) or []
    if not groups:
        return bag
    analysis = index.space.settings
    if index.memo.get("aliases", (None,))[0] != groups:
        index.memo["aliases"] = groups, [[spelled(n, analysis) for n in names] for names in groups]
    query = spelled(text, analysis)
    for names, keys in zip(groups, index.memo["aliases"][1], strict=True):
        asked = [name for name, key in zip(names, keys, strict=True) if key in query]
        if others := [name for name in names if asked and name not in asked]:
            found = {name: postings_of(catalogue, index, name) for name in others}
            bag = _widened(index, bag, asked, {n: p for n, p in found.items() if len(p.rows)})
    return bag


def _widened(index: Index, bag: Bag, asked: list[str], found: dict[str, Postings]) -> Bag:
    if not found:
        return bag
    words = index.space.settings.words
    aliases, terms = united(list(found.values())), {w.term for n in asked for w in words(n)}
    clues = []
    for clue in bag.clues:
        # A phrase has no term. Its other words would be lost, so it must be the name alone.
        is_name = clue.term in terms if clue.term else {w.term for w in words(clue.word)} <= terms
        if is_name or clue.word.casefold() in map(str.casefold, asked):
            both = united([clue.postings, aliases])
            rarities = [rarity(len(p.rows), index.live_passages) for p in (both, clue.postings)]
            clue = clue._replace(postings=both, weight=clue.weight * rarities[0] / rarities[1])
        clues.append(clue)
    if all(new is old for new, old in zip(clues, bag.clues, strict=True)):
        return bag
    # These weigh nothing, and let the aliases be shown as matches.
    clues += [Clue("", name, 0.0, postings) for name, postings in found.items()]
    vector = bag_at(index, "", aliases).vector
    length = min(float(row_norms(vector)), float(row_norms(bag.vector)) or np.inf)
    return Bag(clues, (bag.vector + unit_length(vector) * length).astype(np.float32))
