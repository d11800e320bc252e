"""Feedback on summaries: what they cover, and which sentences could go."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from eigentext.core.arrays import Array, reciprocal
from eigentext.core.excerpts import excerpt
from eigentext.core.records import Records
from eigentext.errors import some_of
from eigentext.grading.credit import credits
from eigentext.grading.evidence import check_evidence
from eigentext.grading.texts import Texts, named, sentence
from eigentext.grading.tracing import Trace, Tracer
from eigentext.linalg.topk import top_k
from eigentext.space.space import Space
from eigentext.text.sentences import sentence_spans

Problem = Literal["", "copied", "redundant", "irrelevant"]

_MOST_PARTS = 6  # of a source without headings
_HEADING = re.compile(
    r"^#{1,6} +(\S[^\n]*)$|(?:\A|(?<=\n\n))([^\W_][^\n]{0,70}[^\s.,;:!?\"”'’。])[ \t]*(?=\n\n)",
    re.M,
)
_SUPPORTED = 0.4  # of a sentence's terms, found in the source
_NEAR = 0.35
_REPEATED = 0.75  # of a sentence's terms, found in one earlier sentence
_LOOK_BACK = 200  # sentences
_COVERED = 0.5
_AMOUNT = 0.75  # of the score; the rest is how evenly the sections are covered
_WITHOUT_A_SENTENCE = 0.7  # a section this well covered needs no sentence of its own


@dataclass(frozen=True, slots=True)
class SectionCoverage:
    """`score` runs from 0 to 1. `missing` has the section's key words that the summary lacks."""

    section: str
    score: float
    covered: bool
    missing: list[str]


@dataclass(frozen=True, slots=True)
class SummarySentence:
    """A sentence, numbered from 1. `score` is the share of its terms that the source supports."""

    number: int
    text: str
    section: str
    score: float
    problem: Problem
    reason: str


@dataclass(frozen=True, slots=True)
class SummaryFeedback:
    """`score`, from 0 to 1, is how much it says about the source. Copied words count half."""

    id: str
    score: float
    sections: list[SectionCoverage]
    sentences: list[SummarySentence]
    reason: str


def check_summaries(
    space: Space, summaries: Texts, source: str | Mapping[str, str]
) -> Records[SummaryFeedback]:
    """Check summaries of one source: a text, or its sections by name."""
    ids, texts = named(summaries)
    language = space.settings.language
    names, parts = named(sections_of(source, language) if isinstance(source, str) else source)
    check_evidence(space, [*texts, *parts])
    tracer = Tracer(space, parts, texts)
    checker = _Checker(space, tracer, names)
    return Records(
        checker.check(id, traces) for id, traces in zip(ids, tracer.traces(), strict=True)
    )


def sections_of(text: str, language: str = "english") -> dict[str, str]:
    """Cut a source at its headings, or else into a few runs of paragraphs or sentences."""
    text = text.replace("\r\n", "\n").strip()
    headings = list(_HEADING.finditer(text))
    bounds = [0, *(place for match in headings for place in match.span()), len(text)]
    titles = ["Opening", *((match[1] or match[2]).strip() for match in headings)]
    bodies = [text[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=True)]
    found = [(title, body) for title, body in zip(titles, bodies, strict=True) if body.strip()]
    if len(found) < 2:
        starts = [0, *(match.end() for match in re.finditer(r"\n\s*\n", text))]
        most = _MOST_PARTS
        if len(starts) < 2:
            starts = [start for start, _ in sentence_spans(text, language)] or [0]
            most = min(_MOST_PARTS, max(len(starts) // 3, 1))
        if len(starts) > most:
            even = np.linspace(0, len(text), most, endpoint=False)
            starts = sorted({min(starts, key=lambda start: abs(start - cut)) for cut in even})
        bodies = [text[a:b] for a, b in zip(starts, [*starts[1:], len(text)], strict=True)]
        found = [(" ".join(excerpt(body).split()[:5]) + "…", body) for body in bodies]
    return {f"{number}. {title}": body for number, (title, body) in enumerate(found, 1)}


class _Checker:
    def __init__(self, space: Space, tracer: Tracer, names: list[str]) -> None:
        self._space, self._tracer, self._names = space, tracer, names
        compared = tracer.compared
        originals = compared.columns[: len(tracer.originals)]
        self._columns, places = np.unique(np.concatenate(originals), return_inverse=True)
        uses = np.zeros((len(names), len(self._columns)))
        np.add.at(uses, (np.repeat(tracer.owners, list(map(len, originals))), places), 1)
        # A term belongs to the sections that use it, in proportion, and more so if it recurs.
        self._weights = np.log1p(uses) * uses * reciprocal(uses.sum(axis=0))
        self._terms = [compared.terms[column] for column in self._columns]

    def check(self, id: str, traces: list[Trace]) -> SummaryFeedback:
        compared = self._tracer.compared
        columns = [compared.columns[trace.row] for trace in traces]
        own = np.unique(np.concatenate([np.zeros(0, int), *columns]))
        credit = credits(self._space, self._terms, [compared.terms[column] for column in own])
        support = credit.max(axis=0, initial=0)
        found: list[SummarySentence] = []
        worth = np.zeros(len(own))
        for number, trace in enumerate(traces, 1):
            places = own.searchsorted(columns[number - 1])
            supported = float(support[places].mean()) if len(places) else 0.0
            found.append(self._judged(number, trace, supported, columns))
            if found[-1].problem != "irrelevant":
                worth[places] = np.maximum(worth[places], 0.5 if trace.is_copied else 1)
        drawn_on = {one.section for one in found if one.problem != "irrelevant"}
        given = (credit * (worth > 0)).max(axis=1, initial=0)
        sections = [
            self._coverage(name, weights, given, name in drawn_on)
            for name, weights in zip(self._names, self._weights, strict=True)
        ]
        # Markers reward a summary's own words about the source, and not only the source's words.
        amount = min(np.sqrt(worth.sum() / max(len(self._terms), 1)), 1)
        coverage = np.mean([section.score for section in sections])
        score = float(_AMOUNT * amount + (1 - _AMOUNT) * coverage)
        return SummaryFeedback(id, score, sections, found, _explain(sections, found))

    def _judged(
        self, number: int, trace: Trace, supported: float, columns: list[Array]
    ) -> SummarySentence:
        section = self._names[self._tracer.owners[trace.origin]]
        original = excerpt(self._tracer.originals[trace.origin])
        terms = set(columns[number - 1].tolist())
        repeats = (
            earlier + 1
            for earlier in range(max(number - 1 - _LOOK_BACK, 0), number - 1)
            if len(terms.intersection(columns[earlier].tolist())) >= max(_REPEATED * len(terms), 2)
        )
        problem: Problem = ""
        reason = f"closest to “{original}”"
        if supported < _SUPPORTED and trace.similarity < _NEAR and not trace.is_copied:
            problem, section, reason = "irrelevant", "", "the source says nothing like it"
        elif earlier := next(repeats, 0):
            problem, reason = "redundant", f"sentence {earlier} says this already"
        elif trace.is_copied:
            problem, reason = "copied", f"{trace.copied:.0%} is word for word from “{original}”"
        return SummarySentence(number, trace.text, section, supported, problem, sentence(reason))

    def _coverage(self, name: str, weights: Array, given: Array, is_drawn: bool) -> SectionCoverage:
        score, lacking = _root_share(weights, given), weights * (given < _COVERED)
        keys = top_k(lacking, 4, above=0).tolist()
        missing = [self._tracer.compared.words[column] for column in self._columns[keys]]
        return SectionCoverage(name, score, is_drawn or score >= _WITHOUT_A_SENTENCE, missing)


def _root_share(weights: Array, credit: Array) -> float:
    """The root, as for short answers: a summary is meant to have few of the source's words."""
    return float(np.sqrt(weights @ credit / (weights.sum() or 1)))


def _explain(sections: list[SectionCoverage], found: list[SummarySentence]) -> str:
    missed = [f"“{one.section}” ({', '.join(one.missing)})" for one in sections if not one.covered]
    problems = {
        problem: [str(one.number) for one in found if one.problem == problem]
        for problem in ("copied", "redundant", "irrelevant")
    }
    return sentence(
        f"covers {len(sections) - len(missed)} of {len(sections)} sections",
        f"misses {some_of(missed, 3)}" if missed else "",
        *(f"{name}: sentence {some_of(own, 10)}" for name, own in problems.items() if own),
    )
