"""Conflicts of interest that show in who wrote a paper and where they work."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Literal

from rapidfuzz import process
from rapidfuzz.distance import OSA

from eigentext.matching.identities import institutions, mail_domain, name_keys, same_person
from eigentext.matching.parties import Party

Kind = Literal["author", "coauthor", "domain", "affiliation"]
Found = Iterator[tuple[int, int, str]]  # a paper, a reviewer, and the reason
_LONG_ENOUGH_FOR_A_SLIP = 8


def find_conflicts(
    papers: Sequence[Party], reviewers: Sequence[Party], kinds: Collection[str]
) -> dict[tuple[int, int], str]:
    """The first reason found for each (paper, reviewer) that is in conflict."""
    found: dict[tuple[int, int], str] = {}
    for kind, find in _FINDERS.items():
        for paper, reviewer, reason in find(papers, reviewers) if kind in kinds else ():
            found.setdefault((paper, reviewer), f"{kind}: {reason}")
    return found


def _authors(papers: Sequence[Party], reviewers: Sequence[Party]) -> Found:
    yield from _same_names(papers, [reviewer.names for reviewer in reviewers])
    yield from _shared([paper.emails for paper in papers], [r.emails for r in reviewers])


def _coauthors(papers: Sequence[Party], reviewers: Sequence[Party]) -> Found:
    return _same_names(papers, [reviewer.coauthors for reviewer in reviewers])


def _domains(papers: Sequence[Party], reviewers: Sequence[Party]) -> Found:
    def domains(parties: Sequence[Party]) -> list[list[str]]:
        return [[*filter(None, map(mail_domain, [*p.emails, *p.domains]))] for p in parties]

    return _shared(domains(papers), domains(reviewers))


def _affiliations(papers: Sequence[Party], reviewers: Sequence[Party]) -> Found:
    by_key, by_acronym = defaultdict(set), defaultdict(set)
    for number, reviewer in enumerate(reviewers):
        for keys, acronyms in map(institutions, reviewer.affiliations):
            for key in keys:
                by_key[key].add(number)
            for acronym in acronyms:
                by_acronym[acronym].add(number)
    long_keys = [key for key in by_key if len(key) >= _LONG_ENOUGH_FOR_A_SLIP]
    colleagues: dict[str, set[int]] = {}
    for number, paper in enumerate(papers):
        for affiliation in paper.affiliations:
            if affiliation not in colleagues:
                keys, acronyms = institutions(affiliation)
                slips = [
                    match[0]
                    for key in keys
                    for match in process.extract(
                        key, long_keys, scorer=OSA.distance, score_cutoff=1, limit=None
                    )
                    if not any(map(str.isdigit, key))  # Paris 6 is not Paris 7
                ]
                colleagues[affiliation] = set().union(
                    *(by_key.get(key, ()) for key in (*keys, *acronyms, *slips)),
                    *(by_acronym.get(key, ()) for key in keys),
                )
            yield from ((number, other, affiliation) for other in colleagues[affiliation])


def _same_names(papers: Sequence[Party], known_to: list[list[str]]) -> Found:
    by_key: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for reviewer, names in enumerate(known_to):
        for name in names:
            for key in name_keys(name):
                by_key[key][name].append(reviewer)
    for number, paper in enumerate(papers if by_key else ()):
        for author in paper.names:
            alike = {n: who for key in name_keys(author) for n, who in by_key.get(key, {}).items()}
            for name, who in alike.items():
                if same_person(author, name):
                    yield from ((number, reviewer, author) for reviewer in who)


def _shared(of_papers: list[list[str]], of_reviewers: list[list[str]]) -> Found:
    holders = defaultdict(list)
    for reviewer, values in enumerate(of_reviewers):
        for value in values:
            holders[value].append(reviewer)
    for paper, values in enumerate(of_papers):
        for value in dict.fromkeys(values):
            yield from ((paper, reviewer, value) for reviewer in holders.get(value, ()))


_FINDERS = {
    "author": _authors,
    "coauthor": _coauthors,
    "domain": _domains,
    "affiliation": _affiliations,
}
