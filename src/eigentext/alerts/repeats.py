"""Holding back what a profile has in effect reported already."""

from collections.abc import Sequence

import numpy as np

from eigentext.prepare.duplicates import find_originals

REMEMBERED = 5000  # documents that were reported, the latest


def find_repeats(
    texts: Sequence[str], profiles: Sequence[Sequence[str]]
) -> dict[tuple[int, str], int]:
    """For each (text, profile) where the profile has had a near-duplicate, that earlier text.

    Args:
        texts: In the order in which they came.
        profiles: Those that each text matched.
    """
    originals = find_originals(texts).rows
    first: dict[tuple[int, str], int] = {}
    repeats = {}
    for place in np.flatnonzero(np.bincount(originals)[originals] > 1).tolist():
        for profile in profiles[place]:
            if (earlier := first.setdefault((originals.item(place), profile), place)) != place:
                repeats[place, profile] = earlier
    return repeats
