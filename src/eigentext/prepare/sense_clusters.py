"""Grouping contexts: a word's into its senses, and a name's into the people who bear it."""

import numpy as np
from scipy.sparse import csr_array

from eigentext.core.arrays import Array, Vectors, unit_length
from eigentext.linalg.kmeans import lloyd, partition, small_clusters
from eigentext.text.marking import MOST_SENSES

# Two groups are one sense if their contexts are this alike across as they are within. Chosen
# on pseudo-words: the Wikipedia contexts of one to four unrelated words.
SAME_SENSE = 0.35
# Two groups are one person if their wording has this mean cosine. Chosen on Reuters stories about
# known people whose names were all replaced by one.
SAME_PERSON = 0.06
_SMALLEST_SHARE = 0.04
_TRIAL_GROUPS = 10
_RESTARTS, _ROUNDS = 16, 30
_MOST_LINKED = 3000  # contexts; linking needs their square in memory


def cluster_senses(vectors: Vectors, count: int | None, quickly: bool = False) -> Array:
    """A label for each unit vector, from 0 for the commonest. Zero vectors join that one."""
    labels, known = np.zeros(len(vectors), np.intp), np.flatnonzero(vectors.any(axis=1))
    points = vectors[known]
    if count is not None and len(points) > 1:
        labels[known] = by_size(partition(points, count, _RESTARTS))
    elif len(points) > 3:
        groups = min(_TRIAL_GROUPS, len(points) // 2)
        trial = (
            small_clusters(points, groups, 0).labels if quickly else partition(points, groups, 2)
        )
        labels[known] = by_size(lloyd(points, _merged(points, trial), _ROUNDS).labels)
    return labels


def cluster_people(wording: csr_array, count: int | None) -> Array:
    """Average linkage, since most bearers of a name have one text and a few have very many."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    size = wording.shape[0]
    if size < 2:
        return np.zeros(size, np.intp)
    linked = np.unique(np.linspace(0, size - 1, min(size, _MOST_LINKED)).astype(np.intp))
    sample = wording[linked]
    distances = squareform(np.clip(1 - (sample @ sample.T).toarray(), 0, 1), checks=False)
    cut = (1 - SAME_PERSON, "distance") if count is None else (count, "maxclust")
    found = fcluster(linkage(distances, "average"), *cut) - 1
    if len(linked) == size:
        return by_size(found)
    members = csr_array((1 / np.bincount(found)[found], (found, np.arange(len(found)))))
    labels = (wording @ (members @ sample).T).argmax(axis=1)
    labels[linked] = found
    return by_size(labels)


def by_size(labels: Array) -> Array:
    """Number groups from the largest. Of equal ones, the first met comes first."""
    _, first, groups, sizes = np.unique(labels, True, True, True)
    numbered: Array = np.argsort(np.lexsort((first, -sizes)))[groups]
    return numbered


def group_sums(vectors: Vectors, labels: Array) -> Vectors:
    members = labels == np.arange(labels.max(initial=0) + 1)[:, None]
    sums: Vectors = members.astype(np.float32) @ vectors
    return sums


def confidences(vectors: Vectors, labels: Array) -> Array:
    """Each context's probability of its own sense, by how much nearer that is than the others."""
    cosines = vectors @ unit_length(group_sums(vectors, labels)).T
    rows = np.arange(len(labels))
    spread = max(float(cosines[rows, labels].std()) if len(rows) else 0, 0.05)
    odds = np.exp((cosines - cosines.max(axis=1, keepdims=True)) * 2 / spread)
    shares: Array = odds[rows, labels] / odds.sum(axis=1)
    return shares


def separation(vectors: Vectors, labels: Array) -> float:
    """How much more alike two contexts of one sense are than two of different senses."""
    sums, sizes = group_sums(vectors, labels), np.bincount(labels)
    products, own = sums @ sums.T, float((vectors * vectors).sum())
    within = (products.trace() - own) / max(sizes @ (sizes - 1), 1)
    across = (products.sum() - products.trace()) / max(len(labels) ** 2 - sizes @ sizes, 1)
    return float(within - across)


def _merged(points: Vectors, labels: Array) -> Vectors:
    """The means of the groups that are left once those of one sense, or too small, are joined."""
    sums, sizes = group_sums(points, labels).astype(np.float64), np.bincount(labels).astype(float)
    smallest = max(2, _SMALLEST_SHARE * len(points))
    while len(sizes) > 1:
        products = sums @ sums.T
        # Each point's cosine with itself is left out, or small groups would seem tight.
        within = (products.diagonal() - sizes) / np.maximum(sizes * (sizes - 1), 1)
        within = np.sqrt(np.where(sizes > 1, np.maximum(within, 1e-6), 1))
        likeness = products / np.outer(sizes * within, sizes * within)
        np.fill_diagonal(likeness, -np.inf)
        one, other = np.unravel_index(likeness.argmax(), likeness.shape)
        if likeness[one, other] < SAME_SENSE and len(sizes) <= MOST_SENSES:
            if sizes.min() >= smallest:
                break
            other = sizes.argmin()
            one = likeness[other].argmax()
        sums[one] += sums[other]
        sizes[one] += sizes[other]
        sums, sizes = np.delete(sums, other, axis=0), np.delete(sizes, other)
    means: Vectors = (sums / sizes[:, None]).astype(np.float32)
    return means
