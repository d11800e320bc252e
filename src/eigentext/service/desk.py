"""What a task works with: one collection, which may not be built yet, on behalf of one user."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from eigentext.alerts.users import DEFAULT_USER
from eigentext.collection.collection import Collection
from eigentext.core.files import StrPath
from eigentext.errors import EigentextError
from eigentext.store.folder import Folder
from eigentext.store.store import Store

Role = Literal["feed", "reader", "editor"]
_RANKS = {"feed": 0, "reader": 1, "editor": 2}


class ForbiddenError(EigentextError):
    """The user is known, but may not do this."""


class NoCollectionError(EigentextError):
    """Nothing has been indexed yet."""


@dataclass(frozen=True)
class User:
    """The name is empty for whoever launched the server."""

    name: str = ""
    role: Role = "editor"

    def can(self, role: Role) -> bool:
        return _RANKS[self.role] >= _RANKS[role]

    def require(self, role: Role) -> None:
        if not self.can(role):
            raise ForbiddenError(f"This takes the role {role}, and your token has {self.role}.")


class Home:
    """The place of a collection. It is opened once, when there is one."""

    def __init__(self, path: StrPath) -> None:
        self._folder = Folder(path)
        self.path = self._folder.path

    @property
    def is_built(self) -> bool:
        return "docs" in vars(self) or self._folder.holds_collection()

    @cached_property
    def docs(self) -> Collection:
        if not self._folder.holds_collection():
            raise NoCollectionError("There are no documents yet. Add some first.")
        return Collection(Store(self.path, hides_folders=True))


def _no_result(job: str) -> None:
    return None


@dataclass(frozen=True)
class Desk:
    """`result_of` gives the result of one of the user's jobs."""

    home: Home
    user: User
    result_of: Callable[[str], Any] = _no_result

    @property
    def who(self) -> str:
        """Whose history and profiles these are. The launcher's are the command line's."""
        return self.user.name or DEFAULT_USER

    @property
    def docs(self) -> Collection:
        return self.home.docs
