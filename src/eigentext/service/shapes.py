"""The type of what `to_plain` makes of a record, so that schemas describe what is really sent."""

from dataclasses import fields, is_dataclass
from functools import cache, reduce
from operator import or_
from types import UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

import docstring_parser
from pydantic import Field, create_model


@cache
def shape_of(kind: Any, item: Any = Any) -> Any:
    """`item` stands for the type variable of a generic record."""
    origin, arguments = get_origin(kind), get_args(kind)
    if isinstance(kind, TypeVar):
        return shape_of(item)
    if is_dataclass(origin or kind):
        return _record(origin or kind, arguments[0] if arguments else Any)
    if origin in (None, Literal):
        return kind
    shapes = [shape_of(argument, item) for argument in arguments]
    if origin in (Union, UnionType):
        return reduce(or_, shapes)
    return origin[(str, shapes[1]) if origin is dict else tuple(shapes)]


def descriptions(*documented: Any) -> dict[str, str]:
    """What docstrings say of each argument or attribute."""
    return {
        parameter.arg_name: " ".join((parameter.description or "").split())
        for item in documented
        for parameter in docstring_parser.parse(item.__doc__ or "").params
    }


@cache
def _record(kind: Any, item: Any) -> Any:
    hints, described = get_type_hints(kind), descriptions(kind)
    public = {f.name: hints[f.name] for f in fields(kind) if not f.name.startswith("_")}
    for name in getattr(kind, "COMPUTED", ()):
        member = getattr(kind, name)
        public[name] = get_type_hints(getattr(member, "fget", None) or member.func)["return"]
    declared: dict[str, Any] = {
        name: (shape_of(hint, item), Field(description=described.get(name)))
        for name, hint in public.items()
    }
    title = f"{getattr(item, '__name__', '') if item is not Any else ''}{kind.__name__}"
    return create_model(title, __module__=kind.__module__, **declared)
