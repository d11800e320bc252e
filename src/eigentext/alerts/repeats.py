"""Holding back what a profile has in effect reported already."""

from collections.abc import Hashable, Mapping, Sequence

from eigentext.prepare.duplicates import find_originals

REMEMBERED = 5000  # documents that were reported, the latest
Report = tuple[Hashable, str, int]  # a profile, what to call the report, and its text's place


def find_repeats(
    texts: Sequence[str], earlier: Sequence[Report], new: Sequence[Report]
) -> Mapping[int, str]:
    """For each of `new` whose profile has had a near-duplicate, by place, that earlier report."""
    originals = find_originals(texts).rows.tolist()
    first: dict[tuple[Hashable, int], str] = {}
    for profile, name, place in earlier:
        first.setdefault((profile, originals[place]), name)
    repeats = {}
    for number, (profile, name, place) in enumerate(new):
        if (key := (profile, originals[place])) in first:
            repeats[number] = first[key]
        else:
            first[key] = name
    return repeats
