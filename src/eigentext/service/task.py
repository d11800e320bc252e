"""A task is a typed, documented function. Its parameters become a request's in every front."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from inspect import signature
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

import docstring_parser
from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from eigentext.errors import InputError
from eigentext.service.desk import Desk, Role
from eigentext.service.inputs import LONGEST_TEXT, NARROWED, Options, Upload
from eigentext.service.shapes import descriptions

F = TypeVar("F", bound=Callable[..., Any])
Method = Literal["GET", "POST", "DELETE"]

DECLARED: list["Task"] = []  # complete only once `tasks` is imported
_STRICT = ConfigDict(extra="forbid", str_max_length=LONGEST_TEXT, allow_inf_nan=False)


@dataclass(frozen=True)
class Task:
    """
    Attributes:
        role: Who may ask for it.
        slow: It runs as a background job.
        shared: Its result depends only on the request and the collection, so a job can be reused.
        rows: Gives the records of a job's result, for download as a table.
    """

    function: Callable[..., Any]
    method: Method
    path: str
    title: str = ""
    role: Role = "reader"
    slow: bool = False
    shared: bool = False
    rows: Callable[[Any], Iterable[Any]] | None = None
    _hints: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def description(self) -> str:
        return (docstring_parser.parse(self.function.__doc__ or "").description or "").strip()

    @property
    def summary(self) -> str:
        return re.split(r"\.(?:\s|$)", self.description)[0]

    @property
    def result(self) -> Any:
        return self._hints["return"]

    @cached_property
    def parameters(self) -> dict[str, tuple[Any, Any]]:
        """The type and the pydantic field of each value that a request can give."""
        return {
            name: (kind, Field(default, description=description))
            for name, kind, default, description in self._declared()
        }

    @cached_property
    def model(self) -> type[BaseModel]:
        return self.model_with({})

    @property
    def takes_files(self) -> bool:
        return any(Upload in (kind, *get_args(kind)) for kind, _ in self.parameters.values())

    def takes_list(self, name: str) -> bool:
        return get_origin(self.model.model_fields[name].annotation) in (list, tuple)

    def model_with(self, other_types: Mapping[Any, Any]) -> type[BaseModel]:
        declared: dict[str, Any] = {
            name: (other_types.get(kind, kind), info)
            for name, (kind, info) in self.parameters.items()
        }
        title = f"{self.name.title().replace('_', '')}Request"
        return create_model(title, __config__=_STRICT, **declared)

    def parse(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """Check and convert the values that a request gave."""
        try:
            return given_in(self.model.model_validate(values))
        except ValidationError as error:
            raise invalid(error.errors()) from None

    def run(self, desk: Desk, values: Mapping[str, Any]) -> Any:
        """Do the task with parsed values."""
        desk.user.require(self.role)
        keywords = dict(values)
        for name, options in self._groups.items():
            keywords[name] = {key: keywords.pop(key) for key in options.names if key in keywords}
        return self.function(desk, **keywords)

    @cached_property
    def _groups(self) -> dict[str, Options]:
        return {
            name: mark
            for name, hint in self._hints.items()
            for mark in getattr(hint, "__metadata__", ())
            if isinstance(mark, Options)
        }

    def _declared(self) -> Iterator[tuple[str, Any, Any, str | None]]:
        described = descriptions(self.function)
        for name, parameter in list(signature(self.function).parameters.items())[1:]:
            if name not in self._groups:
                default = ... if parameter.default is parameter.empty else parameter.default
                yield name, self._hints[name], default, described.get(name, _USUAL.get(name))
                continue
            kind = self._groups[name].kind
            types, defaults = (
                get_type_hints(kind, include_extras=True),
                {f.name: f.default for f in fields(kind)},
            )
            library = descriptions(*reversed(kind.__mro__[:-1]))
            for option in self._groups[name].names:
                narrowed, default = NARROWED.get(option, types[option]), defaults[option]
                yield option, narrowed, () if option == "where" else default, library.get(option)


_USUAL = {
    "q": 'Words, "a phrase", wild*, field:value, a NEAR/5 b; AND, OR, NOT and brackets.',
    "plain": "Take the query as plain text, with no operators.",
    "like": "The ids of documents that the results should be like.",
    "unlike": "The ids of documents that they should be unlike.",
    "id": "A document's id.",
    "name": "Its name.",
    "where": "A condition on a field, such as year=2020. Repeat it for more.",
    "skip": "The ids of documents to pass over.",
    "kind": "Only this kind of entity: person, organization, location, or one of your own.",
    "evidence": "How many passages or documents to give as the reason for each.",
    "n_clusters": "How many top-level clusters. By default the documents decide.",
    "essays": "One table with the columns id, text and score; one zip; or a file for each student.",
    "textbook": "A file on the subject, to learn the space from.",
    "n": "How many results.",
    "offset": "Skip this many first, to get a later page.",
}


def task(method: Method, path: str, title: str = "", **traits: Any) -> Callable[[F], F]:
    """Declare a function of a `Desk` and keywords as a task, at `path` under /api."""

    def register(function: F) -> F:
        hints = get_type_hints(function, include_extras=True)
        DECLARED.append(Task(function, method, path, title, **traits, _hints=hints))
        return function

    return register


def given_in(request: BaseModel) -> dict[str, Any]:
    return {name: getattr(request, name) for name in request.model_fields_set}


def invalid(errors: Any) -> InputError:
    """pydantic's complaints as one sentence each."""
    sentences = []
    for error in errors[:5]:
        place = [str(part) for part in error["loc"] if part not in ("query", "body", "path")]
        name = place[0][:50] if place and error["type"] != "json_invalid" else "The request"
        if error["type"] == "extra_forbidden":
            sentences.append(f"There is no parameter {name!r}.")
        else:
            sentences.append(f"{name}: {error['msg'][0].lower()}{error['msg'][1:]}.")
    return InputError(" ".join(sentences))
