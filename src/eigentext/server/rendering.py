"""Results and errors as responses: JSON under /api, and pages elsewhere."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import orjson
from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from xxhash import xxh3_64_hexdigest

from eigentext import __version__
from eigentext.core.records import to_plain
from eigentext.errors import plural, some_of
from eigentext.server import drawing, markup
from eigentext.server.failures import ErrorBody, failure_of
from eigentext.server.sections import SECTIONS
from eigentext.service.notices import reworded
from eigentext.text.languages import LANGUAGES

_FILES = sorted(Path(__file__).with_name("static").iterdir())
# The address changes with the files, so browsers can keep them for good.
STATIC = f"/static/{xxh3_64_hexdigest(b''.join(file.read_bytes() for file in _FILES))}"
TEMPLATES = Environment(
    loader=PackageLoader("eigentext.server"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.globals.update(
    static=STATIC,
    url=markup.url,
    condition=markup.condition,
    version=__version__,
    sections=SECTIONS,
    drawing=drawing,
    languages={name: "Mixed or other" if name == "none" else name.title() for name in LANGUAGES},
)
TEMPLATES.filters.update(
    {show.__name__: show for show in (*markup.FILTERS, plural, some_of, reworded)}
)


def json_response(
    result: Any,
    warnings: Sequence[str] = (),
    status: int = 200,
    headers: Mapping[str, str] | None = None,
) -> Response:
    plain = to_plain(result) | ({"warnings": warnings} if warnings else {})
    return Response(orjson.dumps(plain), status, headers, "application/json")


def error_response(request: Request, error: Exception) -> Response:
    failure, headers = failure_of(error), getattr(error, "headers", None)
    if request.scope["path"].startswith("/api"):
        return json_response(ErrorBody(failure), status=failure.status, headers=headers)
    if request.scope["path"].startswith("/panels"):
        text = TEMPLATES.get_template("panels/failure.html").render(failure=failure)
        return HTMLResponse(text, failure.status, headers)
    page = TEMPLATES.get_template("sign_in.html" if failure.status == 401 else "error.html")
    destination = f"{request.scope['path']}?{request.scope['query_string'].decode('latin-1')}"
    is_refused = "refused_token" in request.scope
    text = page.render(
        failure=failure, is_refused=is_refused, destination="/" if is_refused else destination
    )
    return HTMLResponse(text, failure.status, headers)
