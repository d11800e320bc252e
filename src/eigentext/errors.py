"""What Eigentext raises and warns with. Every message names the cause and, if any, the remedy."""

import warnings
from collections.abc import Sequence


class EigentextError(Exception):
    """A problem that the user can mend. The command line shows it without a traceback."""


class InputError(EigentextError, ValueError):
    """A document, query or option that cannot be used."""


class NotFoundError(EigentextError, KeyError):
    """No document has the id that was asked for."""

    def __str__(self) -> str:
        return str(self.args[0])  # KeyError would put the message in quotes


class StorageError(EigentextError):
    """A collection or space that is missing, damaged, too new or cannot be written."""


class BusyError(StorageError):
    """Another writer holds the collection."""


class EigentextWarning(UserWarning):
    """The work was done, but not quite as asked."""


def warn(message: str) -> None:
    warnings.warn(message, EigentextWarning, stacklevel=3)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some_of(names: Sequence[str], most: int = 5) -> str:
    """List the first few of possibly very many names."""
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
