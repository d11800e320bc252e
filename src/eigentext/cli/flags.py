"""The library's reading and training options as groups of flags."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from eigentext.cli.common import Flags
from eigentext.collection.options import BuildOptions, UpdateOptions
from eigentext.core.resources import Resources
from eigentext.readers.decoding import decode
from eigentext.readers.options import ReadOptions
from eigentext.space.settings import Settings


@Parameter(name="*", group="Reading", negative=())
@dataclass(frozen=True, kw_only=True)
class ReadFlags(Flags, ReadOptions):
    pass


@Parameter(name="*", group="Resources")
@dataclass(frozen=True, kw_only=True)
class ResourceFlags(Flags, Resources):
    memory: str | None = None


@Parameter(name="*", group="Updating", negative=())
@dataclass(frozen=True, kw_only=True)
class UpdateFlags(Flags, UpdateOptions):
    pass


@Parameter(name="*", group="The space")
@dataclass(frozen=True, kw_only=True)
class BuildFlags(Flags, BuildOptions):
    pass


@Parameter(name="*", group="The space")
@dataclass(frozen=True, kw_only=True)
class SpaceFlags(Flags, Settings):
    """
    Attributes:
        stop_words: A file of words to ignore, in place of the language's own list.
        entity_lists: Your own names: a table with the columns name and kind, or KIND=FILE with a
            name on each line. Repeat it for more.
    """

    stop_words: Path | None = None  # type: ignore[assignment]
    entity_lists: Annotated[list[str], Parameter(name="--entity-list")] = ()  # type: ignore[assignment]

    def __post_init__(self) -> None:
        if self.entity_lists:
            from eigentext.readers.name_lists import read_name_list

            pairs = [pair for source in self.entity_lists for pair in read_name_list(source)]
            object.__setattr__(self, "entity_lists", pairs)
        if self.stop_words is not None:
            lines = decode(self.stop_words.read_bytes()).splitlines()
            words = " ".join(line.partition("#")[0] for line in lines)
            object.__setattr__(
                self, "stop_words", words.replace(",", " ").replace(";", " ").split()
            )
        super().__post_init__()


SpaceFile = Annotated[
    Path | None, Parameter(group="The space", help="Use this saved space in place of training one.")
]
TrainOn = Annotated[
    list[Path] | None,
    Parameter(group="The space", help="Train on these files or folders, not on the collection."),
]
Background = Annotated[
    list[Path] | None,
    Parameter(
        group="The space", help="Sensitive documents that shape the space but are not stored."
    ),
]
