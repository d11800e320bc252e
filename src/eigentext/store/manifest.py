"""The catalogue's record of which files make up the collection now."""

import json
from dataclasses import asdict, dataclass
from typing import Any, Literal, Self

from eigentext.text.pipelines import as_stored

# Where the space came from: the collection's documents, those and background text, or elsewhere.
Origin = Literal["own", "background", "supplied"]


@dataclass(frozen=True)
class Manifest:
    """One committed state.

    A document's key is a number that rises with every document stored and is never used again.

    Attributes:
        space: The name of the space's file.
        segments: The names of the segments' files, in order of their keys.
        next_key: Rows with this key or above are not committed yet.
        trained_below: Documents with lower keys were there when the space was trained.
        split: How documents are cut into passages.
        train_sample: How many documents the space is trained on, if not all.
        settings: The space's settings again, so that a damaged space can be trained anew.
        commit: Random, and new with every commit, so that readers notice a change.
    """

    space: str
    segments: tuple[str, ...]
    next_key: int
    trained_below: int
    origin: Origin
    split: str
    train_sample: int | None
    settings: dict[str, Any]
    commit: str = ""

    @property
    def files(self) -> tuple[str, ...]:
        return self.space, *self.segments

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> Self:
        values = json.loads(text)
        values |= {"segments": tuple(values["segments"]), "settings": as_stored(values["settings"])}
        return cls(**values)
