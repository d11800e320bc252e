"""Libraries that are installed only on request."""

from importlib import import_module
from types import ModuleType

from eigentext.errors import EigentextError


def import_extra(module: str, extra: str) -> ModuleType:
    """Import a module of an optional extra, or say how to install that extra."""
    try:
        return import_module(module)
    except ModuleNotFoundError:
        raise EigentextError(
            f"This needs {module.partition('.')[0]}, which is not installed. "
            f'In Eigentext\'s source folder, run: pip install ".[{extra}]"'
        ) from None
