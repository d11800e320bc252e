"""What a space consists of, and how that is written to and read from its file."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from eigentext.core import arrayfile
from eigentext.core.arrays import Array, Vectors
from eigentext.core.strings import StringIndex, Strings
from eigentext.space.settings import Settings
from eigentext.text.units import Units


@dataclass(frozen=True, eq=False)
class Model:
    """The arrays of a space. Those by term are in order of falling document frequency.

    Attributes:
        terms: Each term in its folded, stemmed form.
        words: Each term as people see it.
        weights: Each term's global weight.
        vectors: U, a row per term.
        singular_values: S, falling.
        texts: How many texts it was trained on.
        error: The error that the SVD reached.
        units: The names, phrases and senses that are terms, if the settings ask for any.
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


def write_model(model: Model, path: Path) -> None:
    meta = {"settings": asdict(model.settings), "texts": model.texts, "error": model.error}
    arrays = {
        **model.terms.to_arrays("terms"),
        **model.words.to_arrays("words"),
        "weights": model.weights,
        "singular_values": model.singular_values,
        "vectors": model.vectors,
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
        numbers = model.weights, model.singular_values, model.vectors
        terms, dims = model.vectors.shape
        if (
            min(terms, dims) > 0
            and [array.shape for array in numbers] == [(terms,), (dims,), (terms, dims)]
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
        settings=Settings(**meta["settings"]),
        terms=StringIndex.from_arrays("terms", arrays),
        words=Strings.from_arrays("words", arrays),
        weights=arrays["weights"],
        vectors=arrays["vectors"],
        singular_values=arrays["singular_values"],
        texts=int(meta["texts"]),
        error=float(meta["error"]),
        units=Units.from_arrays(arrays),
    )


def _is_sound(strings: Strings, count: int) -> bool:
    return (
        strings.lines.dtype == np.uint8
        and strings.lines.ndim == 1
        and strings.offsets.dtype == np.int64
        and np.array_equal(strings.offsets, Strings.from_lines(strings.lines).offsets)
        and len(list(strings)) == count
    )
