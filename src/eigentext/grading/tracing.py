"""Tracing each sentence of a text back to the sentences of its sources."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from eigentext import progress
from eigentext.core.arrays import Array, offsets_of
from eigentext.core.parallel import slices
from eigentext.errors import InputError
from eigentext.grading.comparing import Compared
from eigentext.grading.evidence import is_thin
from eigentext.grading.prose import Prose, Tally
from eigentext.space.space import Space
from eigentext.text.sentences import sentences

_RUN = 4  # words
_COPIED_SHARE, _FEWEST_COPIED, _ALWAYS_COPIED = 0.6, 6, 12  # a share, then counts of words
_CELLS = 4_000_000


@dataclass(frozen=True, slots=True)
class Trace:
    """A sentence and the source's sentence that it is nearest.

    Attributes:
        row: Its place in `Tracer.compared`.
        origin: The nearest one's place in `Tracer.originals`.
        copied: The share of its words that stand in a source in the same order.
        shared: The words that the two have in common.
    """

    text: str
    row: int
    origin: int
    similarity: float
    copied: float
    is_copied: bool
    shared: list[str]


class Tracer:
    """Sources and texts, cut into sentences.

    Attributes:
        originals: The sentences of all sources.
        owners: The source of each.
    """

    def __init__(self, space: Space, sources: Sequence[str], texts: Sequence[str]) -> None:
        language = space.settings.language
        split = [sentences(source, language) for source in sources]
        self.originals = list(chain(*split))
        if not self.originals:
            raise InputError("The source has no text.")
        self.owners = np.repeat(np.arange(len(split)), [len(own) for own in split])
        split = [sentences(text, language) for text in texts]
        self._starts = offsets_of([len(own) for own in split]) + len(self.originals)
        self._every = [*self.originals, *chain(*split)]
        # In a space from a few texts, any two sentences of one text are close.
        self.compared = Compared(
            space, self._every, geometry="keyword" if is_thin(space) else "auto"
        )
        self.prose = Prose(self._every, space.settings)

    def traces(self) -> Iterator[list[Trace]]:
        """The sentences of each text in turn."""
        count = len(self.originals)
        origins, similarities = self._nearest()
        copied, lenders = self._copied()
        with progress.stage("Tracing sentences", len(self._starts) - 1) as advance:
            for start, stop in zip(self._starts, self._starts[1:], strict=False):
                traces = []
                for row in range(start, stop):
                    share = float(copied[row] / max(self.prose.sizes[row], 1))
                    enough = _FEWEST_COPIED if share >= _COPIED_SHARE else _ALWAYS_COPIED
                    is_copied = bool(copied[row] >= enough)
                    origin = int(lenders[row] if is_copied else origins[row - count])
                    shared = self.compared.shared(row, origin)
                    near = float(similarities[row - count])
                    traces.append(
                        Trace(self._every[row], row, origin, near, share, is_copied, shared)
                    )
                yield traces
                advance(1)

    def _nearest(self) -> tuple[Array, Array]:
        count = len(self.originals)
        origins = np.zeros(len(self._every) - count, int)
        similarities = np.zeros(len(origins))
        for part in slices(len(origins), max(_CELLS // count, 1)):
            rows = slice(count + part.start, count + part.stop)
            scores = self.compared.meanings.matrix(rows, slice(count))
            origins[part], similarities[part] = scores.argmax(axis=1), scores.max(axis=1)
        return origins, similarities

    def _copied(self) -> tuple[Array, Array]:
        """For each sentence, how many words are copied, and the original that has the most."""
        prose = self.prose
        places, runs = prose.runs(_RUN)
        is_original = prose.rows[places] < len(self.originals)
        known = Tally(runs[is_original])
        holders = np.zeros(len(known.hashes), int)
        holders[known.find(runs[is_original])] = prose.rows[places[is_original]]
        found = known.find(runs)
        starts = places[found >= 0]
        pairs, counts = np.unique(
            prose.rows[starts] << 32 | holders[found[found >= 0]], return_counts=True
        )
        pairs = pairs[np.argsort(counts, kind="stable")]
        lenders = np.zeros(len(prose), int)
        lenders[pairs >> 32] = pairs & 0xFFFFFFFF
        return prose.total(prose.within(starts, _RUN)), lenders
