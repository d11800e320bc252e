"""The one way that results become JSON, for the command line and every other front."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any


def to_plain(value: Any) -> Any:
    """Dataclasses become dicts of their public fields, and of the properties in `COMPUTED`."""
    if is_dataclass(value):
        names = [field.name for field in fields(value) if not field.name.startswith("_")]
        return {
            name: to_plain(getattr(value, name))
            for name in (*names, *getattr(value, "COMPUTED", ()))
        }
    if isinstance(value, Mapping):
        return {str(name): to_plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_plain(item) for item in value]
    if hasattr(value, "tolist"):  # NumPy's arrays and numbers
        return value.tolist()
    return value if value is None or isinstance(value, str | int | float) else str(value)
