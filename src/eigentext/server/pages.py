"""The workbench's addresses. A page is a template; all that it changes goes through the API."""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Body, Form, HTTPException, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from eigentext.server.guard import cookie_name, signed_in
from eigentext.server.rendering import TEMPLATES
from eigentext.server.sections import WITHOUT_COLLECTION
from eigentext.server.site import site_of
from eigentext.server.view import View
from eigentext.service.tasks import TASKS

router = APIRouter(include_in_schema=False)
_TEMPLATES = TEMPLATES.list_templates()
PAGES = [
    name.removeprefix("pages").removesuffix(".html")
    for name in _TEMPLATES
    if name.startswith("pages/")
]


def _page(path: str) -> Callable[[Request], Response]:
    def page(request: Request) -> Response:
        view = View(request)
        if not view.desk.home.is_built and path not in WITHOUT_COLLECTION:
            return HTMLResponse(view.render("no_collection"))
        return HTMLResponse(view.render(f"pages{path}"), view.status)

    return page


for _path in PAGES:
    router.add_api_route(_path, _page(_path))


@router.get("/")
def start(request: Request) -> Response:
    return RedirectResponse("/search" if site_of(request).home.is_built else "/collection", 303)


@router.get("/panels/job/{id}")
def job_panel(request: Request, id: str) -> Response:
    view = View(request)
    return HTMLResponse(view.job_panel(view.jobs.get(view.user, id)), view.status)


@router.api_route("/panels/{template:path}", methods=["GET", "POST"])
def panel(
    request: Request, template: str, values: Annotated[dict[str, Any] | None, Body()] = None
) -> Response:
    """Part of a page, which the browser fetches after the rest: TASK, or TASK/VARIANT."""
    name, _, variant = template.partition("/")
    task = TASKS.get(name)
    if not task or f"panels/{template}.html" not in _TEMPLATES:
        raise HTTPException(404)
    if not task.shared and (task.slow or task.method not in ("GET", request.method)):
        raise HTTPException(405)
    view = View(request)
    return HTMLResponse(view.panel(name, variant, **values or {}), view.status)


@router.post("/sign-in")
def sign_in(
    request: Request, token: Annotated[str, Form()] = "", destination: Annotated[str, Form()] = "/"
) -> Response:
    return signed_in(request, token, destination.rstrip("?"))


@router.post("/sign-out")
def sign_out(request: Request) -> Response:
    site_of(request).sign_out(request.cookies.get(cookie_name(request), ""))
    response = RedirectResponse("/", 303)
    response.delete_cookie(cookie_name(request))
    return response
