"""Summaries, sources and what to read next."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import eigentext as et
from eigentext.grading.summaries import sections_of

COPY = "Roots absorb water and minerals from the soil through tiny hairs"


def test_a_summary_is_told_what_it_misses_and_what_could_go(examples, textbook):
    sheet = et.summary_sheet(et.Background(), examples / "summaries", examples / "textbook.md")
    good, poor = sheet.rows
    assert good["score"] > poor["score"]
    assert good["reason"] == "Covers 3 of 3 sections."
    assert "Making seeds" in poor["reason"]
    assert "Copied: sentence 1. Redundant: sentence 3. Irrelevant: sentence 4." in poor["reason"]


def test_repeats_and_padding_earn_a_summary_nothing(space, textbook):
    text = "Bees move pollen between flowers."
    texts = [text, f"{text} {text}", f"{text} My uncle drives a red lorry.", ""]
    plain, repeated, padded, blank = (
        one.score for one in et.check_summaries(space, texts, textbook)
    )
    assert plain == repeated == padded > blank == 0


@given(st.lists(st.sampled_from(["\n\nAlpha\n\n", "Beta gamma. ", "Delta! ", "\n\n"]), min_size=1))
def test_sections_lose_no_sentence(parts):
    text = "".join(parts)
    assert "".join(sections_of(text).values()).count(".") == text.count(".")


@pytest.mark.parametrize(
    ("text", "use"),
    [
        (f"{COPY}.", "copied, uncited"),
        (f"“{COPY}.”", "copied, uncited"),
        (f"{COPY} (Botany, 2020).", "copied, cited"),
        (f"According to the book, “{COPY}.”", "quoted"),
        (f'"{COPY}." [1]', "quoted"),
        ("Minerals in the soil get in by hairs on the roots.", "draws on"),
        ("My uncle likes jam.", "own"),
    ],
)
def test_each_use_of_a_source_is_told_apart(class_space, textbook, text, use):
    sources = {"cars": "A car has an engine and four wheels.", "botany": textbook}
    first = et.trace_sources(class_space, [text], sources)[0].sentences[0]
    assert (first.use, first.source) == (use, "" if use == "own" else "botany")


def test_the_next_reading_is_neither_too_close_nor_too_far(space, build):
    library = {"same": "car engine", "between": "car ocean reef", "far": "bread oven"}
    docs = build([{"id": id, "text": text} for id, text in library.items()], space=space)
    for offered in (library, docs):
        found = et.read_next(space, "the driver of an automobile", offered)
        assert found[0].id == "between"
        zones = {one.id: one.zone for one in found}
        assert zones == {"between": "in reach", "same": "too close", "far": "too far"}


def test_an_empty_essay_is_said_to_be_so(space):
    assert et.trace_sources(space, [""], ["A car has an engine."])[0].reason == "It has no text."
