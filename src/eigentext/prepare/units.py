"""Learning a space's units from the texts that it is trained on."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from eigentext.core import options
from eigentext.core.arrays import Array
from eigentext.core.parallel import ordered_map, use_threads
from eigentext.core.records import Records
from eigentext.prepare.entities import learn_names
from eigentext.prepare.listed_names import SpacyReader, listed_names
from eigentext.text.analysis import Analysis, Text, as_string, check_several
from eigentext.text.counting import Counts
from eigentext.text.marking import Marker, covered_places, neighbours
from eigentext.text.names import THING, NameReader, name_value
from eigentext.text.sequences import Sequences, chained
from eigentext.text.unit_counting import as_written, count_known_units, count_units, read_sequences
from eigentext.text.unit_spans import Entity, entities_in
from eigentext.text.units import CASELESS, NEEDS_CAPITAL, Table, Units


def count_with_units(documents: Iterable[Sequence[Text]], analysis: Analysis) -> Counts:
    """Count documents, given as passages, first learning their units if `analysis` has none."""
    if analysis.units is not None:
        return count_known_units(documents, analysis, analysis.units)
    text, marker = _read_names(documents, analysis)
    if (analysis.phrases or analysis.senses) and (text.spellings.columns >= 0).any():
        from eigentext.prepare.phrases import learn_phrases
        from eigentext.prepare.senses import learn_senses
        from eigentext.prepare.trial import trial_space

        trial = trial_space(text, getattr(analysis, "seed", 0))
        if analysis.phrases:
            phrases = learn_phrases(text, _unmarked(text, marker), trial)
            marker = marker.with_units(replace(marker.units, phrases=phrases))
        if analysis.senses:
            senses = learn_senses(text, _unmarked(text, marker), trial)
            marker = marker.with_units(replace(marker.units, senses=senses))
    return count_units(text, marker)


def find_entities(
    texts: Iterable[str], *, threads: int | None = None, **keywords: Any
) -> list[Records[Entity]]:
    """The people, organisations and locations of each text, with all the texts as evidence.

    The keywords are `entity_lists`, `spacy` and `language`, as for a space.

    Example:
        >>> found = find_entities(["Ada Lovelace was born in London. Later Lovelace wrote."])
        >>> [(entity.name, entity.kind) for entity in found[0]]
        [('Ada Lovelace', 'person'), ('London', 'location'), ('Ada Lovelace', 'person')]
    """
    check_several(texts)
    analysis = options.parse(Analysis, {"entities": True, **keywords})
    strings = [as_string(text) for text in texts]
    with use_threads(threads):
        found = entities_in(strings, *_read_names(([text] for text in strings), analysis))
    return [Records(entities) for entities in found]


def proper_names(texts: Sequence[str]) -> list[list[str]]:
    """Each text's runs of capitalised words, of whatever kind, as they are written."""
    text, marker = _read_names(([text] for text in texts), Analysis(entities=True))
    assert marker.reader is not None
    starts, ends, _ = marker.reader.mentions(text)
    names, bounds = as_written(text, starts, ends).split("\n"), starts.searchsorted(text.texts)
    return [names[first:stop] for first, stop in pairwise(bounds.tolist())]


def restricted(units: Units, text: Sequences) -> Units:
    """The tables without what only other texts than these had."""
    spellings, marker = text.spellings, Marker(text.spellings, units)

    def keys(part: Sequences) -> Array:
        found = [marker.hashes_of(part, marker.mark(part))]
        if marker.reader:
            found.append(marker.reader.mentions(part).hashes)
        terms = spellings.term_hashes[part.words]
        places = np.flatnonzero(units.senses.get(terms))
        for _, within, others in neighbours(part, places):
            pairs = chained(terms[places[within]], terms[others])
            found.append(pairs[units.senses.get(pairs) > 0])
        return np.unique(np.concatenate(found))

    own_lists = listed_names(spellings.analysis.entity_lists, spellings.analysis).keys
    words = [spellings.hashes, spellings.term_hashes]
    used = np.concatenate([*words, own_lists, *ordered_map(keys, text.parts())])
    tables = {name: table.only(used) for name, table in units.tables().items()}
    return Units(**tables, kinds=units.kinds)


def _read_names(
    documents: Iterable[Sequence[Text]], analysis: Analysis
) -> tuple[Sequences, Marker]:
    spacy = SpacyReader(analysis.spacy) if analysis.spacy else None
    text = read_sequences(spacy.reading(documents) if spacy else documents, analysis)
    keys, values, kinds = listed_names(
        [*analysis.entity_lists, *(spacy.names() if spacy else ())], analysis
    )
    listed = Table.of(keys, values)
    if not analysis.entities:
        return text, Marker(text.spellings, Units(listed=listed, kinds=kinds))
    reader = NameReader(text.spellings)
    tables = learn_names(text, reader)
    # A listed name that the extractor sees too stays with it, so that its short forms resolve.
    names = tables.names
    given = listed.get(names.keys).astype(np.int64) % NEEDS_CAPITAL - 1
    is_shared = (given >= 0) & (given < THING)
    if spacy:
        names.values[:] = name_value(np.array(THING), np.array(False))
        own = listed_names(analysis.entity_lists, analysis).keys
        listed = listed.only(np.append(np.setdiff1d(listed.keys, names.keys[is_shared]), own))
    caseless = names.values[is_shared] & CASELESS > 0
    names.values[is_shared] = name_value(given[is_shared], caseless)
    return text, Marker(text.spellings, Units(tables.words, names, listed, kinds=kinds), reader)


def _unmarked(text: Sequences, marker: Marker) -> Array:
    free = np.ones(len(text.words), bool)
    parts = list(text.parts())
    for part, marks in zip(parts, ordered_map(marker.mark, parts), strict=True):
        free[part.start + covered_places(marks.starts, marks.ends)] = False
    return free
