"""Which sentences of an essay draw on which source, and which are copied without citation."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Literal

from eigentext.core.excerpts import excerpt
from eigentext.core.records import Records
from eigentext.errors import plural, some_of
from eigentext.grading.evidence import check_evidence
from eigentext.grading.texts import Texts, named, sentence
from eigentext.grading.tracing import Trace, Tracer
from eigentext.space.space import Space

Use = Literal["own", "draws on", "quoted", "copied, cited", "copied, uncited"]

_DRAWS_ON, _SURELY_DRAWS_ON = 0.35, 0.6  # with and without two shared words
_CITATION = re.compile(
    r"""\([^()]{0,80}\b(?:1[5-9]|20)\d\d[a-z]?\b[^()]{0,40}\)  # (Lee, 2004)
      | \((?:[A-Z][^\W\d]+[^()]{0,30}[ ,])?(?:pp?\.|para\w*\.?|lines?|page)?\ ?\d{1,4}(?:[-–]\d+)?\)
      | \[\d{1,3}(?:[-–, ]+\d{1,3}){0,9}\] | [¹²³⁴⁵⁶⁷⁸⁹](?<=[.,”"].)
      | (?i:\baccording\ to\b | \bet\ al\b | \bibid\b
          | \b(?:source|document|paragraph)\ (?:\d+|(?-i:[A-Z]))\b
          | \b(?:author|text|article|passage|source|book|study|report)\ (?:also\ )?
            (?:say|said|state|write|wrote|argue|claim|explain|note|mention))""",
    re.VERBOSE,
)
_QUOTATION = re.compile(r"""["“„«]([^"“”«»]+)["”“»]|(?<!\w)['‘](.{20,400}?)['’](?!\w)""", re.DOTALL)


@dataclass(frozen=True, slots=True)
class SourcedSentence:
    """A sentence, numbered from 1. `score` is its likeness to `original`, in `source`."""

    number: int
    text: str
    use: Use
    source: str
    original: str
    score: float
    cited: bool
    reason: str


@dataclass(frozen=True, slots=True)
class Sourcing:
    """`score` is the share of the essay's sentences that are not copied without citation."""

    id: str
    score: float
    sources: list[str]
    uncited: list[int]
    sentences: list[SourcedSentence]
    reason: str


def trace_sources(space: Space, essays: Texts, sources: Texts) -> Records[Sourcing]:
    """Trace each sentence of each essay. A source's id, such as "Lee 2004", counts as citing it."""
    ids, texts = named(essays)
    names, originals = named(sources, "source ")
    check_evidence(space, texts)
    tracer = Tracer(space, originals, texts)
    mentions = [_mention(name, text) for name, text in zip(names, originals, strict=True)]
    results = []
    for id, text, traces in zip(ids, texts, tracer.traces(), strict=True):
        quotations = [match.span() for match in _QUOTATION.finditer(text)]
        found, place = [], 0
        for number, trace in enumerate(traces, 1):
            start = text.index(trace.text, place)
            place = start + len(trace.text)
            quoted = sum(max(min(place, b) - max(start, a), 0) for a, b in quotations)
            owner, original = tracer.owners[trace.origin], tracer.originals[trace.origin]
            # A citation after the full stop is cut off as the start of the next sentence.
            trailing = re.match(r"[\s\"”]*([(\[][^()\[\]]{1,80}[)\]])", text[place : place + 100])
            wording = trace.text + (trailing[1] if trailing else "")
            if number > 1:
                wording = re.sub(r"^[(\[][^()\[\]]{1,80}[)\]]", "", wording)
            cited = _is_cited(wording, original, mentions[owner])
            is_quoted = quoted >= 0.7 * trace.copied * len(trace.text)
            found.append(_judged(number, trace, names[owner], original, cited, is_quoted))
        results.append(_summed_up(id, found, names))
    return Records(results)


def _mention(name: str, text: str) -> set[str]:
    """The words of a source's name that are names, and not its subject."""
    lower_case = set(re.findall(r"\w+", text))
    words = re.findall(r"[^\W\d_]{3,}", name)
    return {word.capitalize() for word in words if word.lower() not in lower_case} - {"Source"}


def _is_cited(text: str, original: str, mention: set[str]) -> bool:
    """A citation that was copied along with the sentence is the source's, not the writer's."""
    marks = [match[0] for match in _CITATION.finditer(text)]
    marks += mention.intersection(re.findall(r"[^\W\d_]+", text))
    return any(mark.lower() not in original.lower() for mark in marks)


def _judged(
    number: int, trace: Trace, source: str, original: str, cited: bool, is_quoted: bool
) -> SourcedSentence:
    use: Use
    if trace.is_copied:
        use = "copied, uncited" if not cited else "quoted" if is_quoted else "copied, cited"
        reason = sentence(
            f"{trace.copied:.0%} of it is word for word from {source}",
            "" if is_quoted else "it has no quotation marks",
            "" if cited else "it cites no source",
        )
    elif trace.similarity >= (_DRAWS_ON if len(trace.shared) >= 2 else _SURELY_DRAWS_ON):
        use = "draws on"
        reason = sentence(
            f"close to “{excerpt(original)}” in {source}", "" if cited else "it cites no source"
        )
    else:
        use, source, original, reason = "own", "", "", "No sentence of any source is close to it."
    return SourcedSentence(
        number, trace.text, use, source, original, trace.similarity, cited, reason
    )


def _summed_up(id: str, found: list[SourcedSentence], names: list[str]) -> Sourcing:
    uses = Counter(one.source for one in found if one.source)
    uncited = [one.number for one in found if one.use == "copied, uncited"]
    unmarked = [str(one.number) for one in found if one.use == "copied, cited"]
    unused = [name for name in names if name not in uses]
    drawn = [f"{name} ({plural(count, 'sentence')})" for name, count in uses.most_common()]
    reason = sentence(
        f"copied without citation: sentence {some_of(list(map(str, uncited)), 10)}" * bool(uncited),
        f"cited but not in quotation marks: sentence {some_of(unmarked, 10)}" * bool(unmarked),
        f"draws on {some_of(drawn)}" if drawn else "draws on no source" * bool(found),
        "it has no text" * (not found),
        f"does not use {some_of(unused)}" if drawn and unused else "",
    )
    return Sourcing(id, 1 - len(uncited) / max(len(found), 1), list(uses), uncited, found, reason)
