"""The options that every command takes, and the means of turning library options into flags."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from cyclopts import Parameter

if TYPE_CHECKING:
    from eigentext.collection.collection import Collection
    from eigentext.space.space import Space


@Parameter(name="*", group="Common")
@dataclass(frozen=True, kw_only=True)
class Common:
    """
    Attributes:
        collection: The collection's folder.
        json: Print JSON Lines.
    """

    collection: Annotated[Path, Parameter(alias="-c", env_var="EIGENTEXT_COLLECTION")] = Path(
        "collection.et"
    )
    json: Annotated[bool, Parameter(negative=())] = False

    def open(self) -> "Collection":
        from eigentext.collection.collection import Collection

        return Collection.open(self.collection)

    def space(self, path: Path | None) -> "Space":
        """The space that --space names, or else that of the collection."""
        from eigentext.space.space import Space

        if path and not path.is_dir():
            return Space.load(path)
        return (Common(collection=path) if path else self).open().space


COMMON = Common()
Flag = Annotated[bool, Parameter(negative=())]
SavedSpace = Annotated[
    Path | None, Parameter(help="A saved space to use, in place of the collection that -c names.")
]
DeviceFlag = Annotated[
    Literal["cpu", "cuda"] | None, Parameter(help="cuda multiplies on an NVIDIA GPU.")
]
Threads = Annotated[
    int | None, Parameter(help="The most threads to use. The default is every core.")
]
User = Annotated[
    str, Parameter(env_var="EIGENTEXT_USER", help="Whose profiles, alerts and history to use.")
]


class Flags:
    """Mix into a dataclass of library options to learn which of them the user typed."""

    typed: dict[str, Any]

    def __new__(cls, **typed: Any) -> Self:
        flags = super().__new__(cls)
        object.__setattr__(flags, "typed", typed)
        return flags


def keywords(*groups: Flags | None) -> dict[str, Any]:
    """The typed options of all groups, as keyword arguments for the library."""
    return {name: getattr(group, name) for group in groups if group for name in group.typed}
