"""The groups that hits are collapsed by: conversations, or duplicates."""

import numpy as np

from eigentext.search.duplicates import originals_among
from eigentext.search.mail import mailbox
from eigentext.search.ranking import Ranking
from eigentext.store.catalogue import Catalogue
from eigentext.store.fields import Column
from eigentext.store.index import Index


def conversation_groups(catalogue: Catalogue, index: Index) -> Column:
    """For each message, the id of its conversation's first."""
    if "conversations" not in index.memo:
        keys, messages, threads, _ = mailbox(catalogue, index)
        firsts = {key: messages[row].id for key, row in zip(keys, threads.firsts, strict=True)}
        index.memo["conversations"] = Column(firsts, index.manifest.next_key)
    groups: Column = index.memo["conversations"]
    return groups


def duplicate_groups(
    catalogue: Catalogue, index: Index, ranking: Ranking, wanted: int, depth: int
) -> Column:
    """For each document that could be among the first `wanted` hits, its principal's id.

    Only the best matches are compared, so nothing need be prepared and nothing can be out of date.
    """
    depth = max(2 * wanted, depth)
    while True:
        keys = np.sort(index.keys[ranking.best(depth, index.keys.take).rows]).tolist()
        originals = originals_among(catalogue, keys).rows
        if len(keys) < depth or len(np.unique(originals)) >= 2 * wanted:
            break
        depth *= 4
    headings, sizes = catalogue.headings(keys), np.bincount(originals)
    pairs = zip(keys, originals.tolist(), strict=True)
    principals = {key: headings[keys[row]][0] for key, row in pairs if sizes[row] > 1}
    return Column(principals, index.manifest.next_key)
