"""What a space consists of, and how that is written to and read from its file."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from eigentext.core import arrayfile
from eigentext.core.arrays import Array, Vectors
from eigentext.core.strings import StringIndex, Strings
from eigentext.space.settings import Settings
from eigentext.text.pipelines import as_stored
from eigentext.text.units import Units

_BY_TERM = "weights", "tallies", "lengths", "language_counts", "vectors"


@dataclass(frozen=True, eq=False)
class Model:
    """The arrays of a space. Those by term are in order of falling document frequency.

    Attributes:
        terms: Each term in its folded, stemmed form.
        words: Each term as people see it.
        weights: Each term's global weight.
        vectors: U, a row per term.
        singular_values: S, falling. All are 1 if the vectors do not come from an SVD.
        texts: How many texts it was trained on, or 0 if its vectors were imported.
        error: The error that the SVD reached.
        units: The names, phrases and senses that are terms, if the settings ask for any.
        tallies: What the weights came from, so that they can be updated.
        lengths: In random indexing, the length of the sum whose direction is in `vectors`.
        languages: Their names, if the space was trained on translations.
        language_counts: How often each term occurred in each of those languages.
    """

    settings: Settings
    terms: StringIndex
    words: Strings
    weights: Array
    vectors: Vectors
    singular_values: Array
    texts: int
    error: float
    units: Units | None = None
    tallies: Array | None = None
    lengths: Array | None = None
    languages: tuple[str, ...] = ()
    language_counts: Array | None = None

    def take(self, rows: Array) -> "Model":
        """With only some of the terms."""
        arrays: dict[str, Any] = {name: array[rows] for name, array in self.by_term().items()}
        terms = StringIndex(self.terms.strings.take(rows))
        return replace(self, terms=terms, words=self.words.take(rows), **arrays)

    def by_term(self) -> dict[str, Array]:
        """The arrays of numbers that have a row per term."""
        return {name: array for name in _BY_TERM if (array := getattr(self, name)) is not None}


def write_model(model: Model, path: Path) -> None:
    meta = {"settings": asdict(model.settings), "texts": model.texts, "error": model.error}
    meta["languages"] = model.languages
    arrays = {
        **model.terms.to_arrays("terms"),
        **model.words.to_arrays("words"),
        "singular_values": model.singular_values,
        **model.by_term(),
        **(model.units.to_arrays() if model.units else {}),
    }
    arrayfile.write(path, "space", meta, arrays)


def map_model(path: Path, verify: bool = False) -> Model:
    """Open a file that this program wrote, without reading it all."""
    return _model(*arrayfile.map_file(path, "space", verify))


def load_model(path: Path) -> Model:
    """Read a file from anywhere. The kernels do not check bounds, so this checks every shape."""
    try:
        model = _model(*arrayfile.load_file(path, "space"))
        numbers = model.singular_values, *model.by_term().values()
        terms, dims = model.vectors.shape
        widths = {"vectors": (dims,), "tallies": (3,), "language_counts": (len(model.languages),)}
        if (
            min(terms, dims) > 0
            and model.singular_values.shape == (dims,)
            and all(
                a.shape == (terms, *widths.get(name, ())) for name, a in model.by_term().items()
            )
            and bool(model.languages) == (model.language_counts is not None)
            and all(array.dtype == np.float32 for array in numbers)
            and all(np.isfinite([array.min(), array.max()]).all() for array in numbers)
            and all(_is_sound(strings, terms) for strings in (model.terms.strings, model.words))
            and np.array_equal(model.terms.hashes, StringIndex(model.terms.strings).hashes)
            and model.terms.hashes.dtype == np.uint64
            and (model.units is None or model.units.is_sound())
        ):
            return model
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError, IndexError):
        pass
    raise arrayfile.damaged(path, "its parts do not make a space")


def _model(meta: dict[str, Any], arrays: dict[str, Array]) -> Model:
    return Model(
        settings=Settings(**as_stored(meta["settings"])),
        terms=StringIndex.from_arrays("terms", arrays),
        words=Strings.from_arrays("words", arrays),
        weights=arrays["weights"],
        vectors=arrays["vectors"],
        singular_values=arrays["singular_values"],
        texts=int(meta["texts"]),
        error=float(meta["error"]),
        units=Units.from_arrays(arrays),
        tallies=arrays.get("tallies"),
        lengths=arrays.get("lengths"),
        languages=tuple(map(str, meta["languages"])),
        language_counts=arrays.get("language_counts"),
    )


def _is_sound(strings: Strings, count: int) -> bool:
    return (
        strings.lines.dtype == np.uint8
        and strings.lines.ndim == 1
        and strings.offsets.dtype == np.int64
        and np.array_equal(strings.offsets, Strings.from_lines(strings.lines).offsets)
        and len(list(strings)) == count
    )
