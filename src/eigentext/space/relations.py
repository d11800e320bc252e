"""Filling in blanks: "man is to king as woman is to ?", and "martin ? king"."""

import re
from collections.abc import Iterable
from typing import Literal

import numpy as np

from eigentext.core import options
from eigentext.core.arrays import Array, Vectors, unit_length
from eigentext.core.records import Records
from eigentext.core.strings import Strings
from eigentext.errors import InputError
from eigentext.linalg.topk import top_k
from eigentext.space import algebra
from eigentext.space.index_vectors import IndexVectors, term_keys
from eigentext.space.random_indexing import shift_for
from eigentext.space.space import ROUNDING, Neighbor, Space
from eigentext.text.counting import count_terms

Product = Literal["offset", "tensor", "convolution"]

BLANK = "?"
# A word seen once fits its one context perfectly. Its sum is short, and counts for half at this.
_HALF_TRUSTED_LENGTH = 20


def analogy(
    space: Space,
    examples: Iterable[tuple[str, str]],
    cue: str,
    n: int = 10,
    *,
    product: Product = "offset",
) -> Records[Neighbor]:
    """The terms that are to `cue` as the second word of each example is to the first.

    Args:
        product: What stands for the relation of a to b: b - a, a ⊗ b, or their circular
            convolution. A term scores by how well it and the cue make the same relation.
    """
    options.check_choice("product", product, Product)
    pairs = list(examples)
    if not pairs or any(isinstance(pair, str) or len(pair) != 2 for pair in pairs):
        raise InputError('An analogy needs a list of example pairs, such as [("man", "king")].')
    texts = [cue, *(text for pair in pairs for text in pair)]
    vectors = unit_length(space.known_vectors(texts) * space.term_scales)
    if not vectors.any(axis=1).all():
        return Records()
    start, firsts, seconds = vectors[0], vectors[1::2], vectors[2::2]
    if product == "offset":
        target = start + (seconds - firsts).mean(axis=0)
    elif product == "tensor":  # its inner product with start ⊗ x, for every x at once
        target = start @ algebra.tensor_product(firsts, seconds)
    else:
        target = algebra.correlate(start, algebra.convolve(firsts, seconds).sum(axis=0))
    # A product recalls the second words of the examples most like the cue, so they may be answers.
    asked = texts if product == "offset" else [cue, *texts[1::2]]
    given = space.rows_of(count_terms(asked, space.settings).terms)
    unscaled: Vectors = (target / space.term_scales).astype(np.float32)
    return Records(space.terms_near(unscaled, n, exclude=given[given >= 0]))


def fill_blank(space: Space, pattern: str, n: int = 10) -> list[Neighbor]:
    """The terms that fit at the ? of a phrase, in a positional space."""
    options.check_count("n", n)
    settings, lengths = space.settings, space.model.lengths
    if settings.method != "positional" or lengths is None:
        raise InputError(
            "Only a space that knows word order can fill a blank: --method positional."
        )
    if pattern.count(BLANK) != 1:
        raise InputError(f"Mark one missing word with {BLANK}, as in 'martin {BLANK} king'.")
    before, after = ([word.term for word in settings.words(part)] for part in pattern.split(BLANK))
    placed = [*enumerate(before, -len(before)), *enumerate(after, 1)]
    near = [(offset, term) for offset, term in placed if term and abs(offset) <= settings.window]
    known = [(offset, term) for offset, term in near if space.model.terms.find(term) >= 0]
    if not known:
        raise InputError(
            f"The space knows no word within {settings.window} places of the {BLANK}, "
            "stop words aside."
        )
    probe = sum(_index_vector(space, term, offset) for offset, term in known)
    trust = lengths / (lengths + _HALF_TRUSTED_LENGTH)
    scores = space.term_vectors @ unit_length(np.asarray(probe)) * trust
    best = [row for row in top_k(scores, n).tolist() if scores[row] > ROUNDING]
    return [Neighbor(space.model.words[row], float(scores[row])) for row in best]


def complete(
    space: Space, query: str, n: int = 10, *, product: Product = "offset"
) -> Records[Neighbor]:
    """Answer a typed blank: "martin ? king", or an analogy such as "man:king, woman:?"."""
    if ":" not in query:
        return Records(fill_blank(space, query, n))
    separator = r"::|[,;]" if re.search(r"::|[,;]", query) else r"\s+"
    parts = re.split(separator, re.sub(r"\s*:\s*", ":", query.strip()))
    *examples, last = pairs = [part.strip().split(":") for part in parts]
    if not examples or {len(pair) for pair in pairs} != {2} or last[1] not in (BLANK, ""):
        raise InputError(f"Write an analogy as 'man:king, woman:{BLANK}'.")
    return analogy(space, [(a, b) for a, b in examples], last[0], n, product=product)


def _index_vector(space: Space, term: str, offset: int) -> Array:
    vectors = IndexVectors.of(term_keys(Strings.of([term]), space.settings.seed), space.dims)
    dense, first = np.zeros((1, space.dims), np.float32), np.zeros(1, np.uint32)
    permuted = vectors.permuted(shift_for(offset, space.settings))
    permuted.add_to(dense, first, first, np.ones(1, np.float32))
    return dense.ravel()
