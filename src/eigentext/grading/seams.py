"""Finding where two texts were joined into one essay.

A writer comes back to their own words, so a real essay has terms on both sides of any cut. Padding
shares few with the rest, even when it is in the everyday words that the whole class uses.
"""

from itertools import pairwise

import numpy as np

from eigentext.core.arrays import Array
from eigentext.grading.prose import Prose

_TERMS_OF_DOUBT = 10  # keeps a side of a few terms from counting for much
_BRIDGES_OF_DOUBT = 2
_MOST_USES = 30  # a term used more often is expected on both sides of nearly any cut


def seams(essays: Prose, shortfalls: Array) -> Array:
    """The strength of each essay's likeliest seam.

    `shortfalls` says how far each word is from the topic, in standard deviations. The strength is
    the sum of two z-scores: how few terms bridge the cut, and how far one side falls short.
    """
    strengths = np.zeros(len(essays))
    for row, (start, stop) in enumerate(pairwise(essays.offsets.tolist())):
        places = start + np.flatnonzero(essays.terms[start:stop])
        if len(places) < 2:
            continue
        sums, sizes = np.cumsum(shortfalls[places]), np.arange(1, len(places) + 1)
        before = sums / np.sqrt(sizes + _TERMS_OF_DOUBT)
        after = (sums[-1] - sums) / np.sqrt(len(places) - sizes + _TERMS_OF_DOUBT)
        evidence = _missing_bridges(essays.terms[places]) + np.maximum(before, after)
        strengths[row] = evidence[:-1].max()
    return strengths


def _missing_bridges(terms: Array) -> Array:
    """For the cut after each term, how many fewer terms lie on both sides than chance gives."""
    size = len(terms)
    _, firsts, uses = np.unique(terms, return_index=True, return_counts=True)
    lasts = size - 1 - np.unique(terms[::-1], return_index=True)[1]
    bridges = np.cumsum(np.bincount(firsts, minlength=size) - np.bincount(lasts, minlength=size))
    counts, terms_with = np.unique(uses.clip(max=_MOST_USES), return_counts=True)
    before = np.arange(1, size + 1)[:, None] / size
    expected = (1 - before**counts - (1 - before) ** counts) @ terms_with
    return np.asarray((expected - bridges) / np.sqrt(expected + _BRIDGES_OF_DOUBT))
