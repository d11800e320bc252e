"""The web application, put together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.staticfiles import StaticFiles

from eigentext import __version__
from eigentext.core.files import StrPath
from eigentext.errors import EigentextError
from eigentext.server import pages
from eigentext.server.api import UPLOAD_PATHS, add_api
from eigentext.server.guard import Guard
from eigentext.server.options import ServeOptions
from eigentext.server.rendering import STATIC, error_response
from eigentext.server.site import Site
from eigentext.service.notices import routing_warnings


class _App(FastAPI):
    def openapi(self) -> dict[str, Any]:
        document = super().openapi()
        document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        document["security"] = [{"token": []}]
        return document


def make_app(collection: StrPath, token: str, options: ServeOptions | None = None) -> FastAPI:
    """An ASGI application for one collection, which need not exist yet. `token` is an editor's."""
    site = Site(collection, token, options or ServeOptions())

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with routing_warnings():
            try:
                yield
            finally:
                site.jobs.close()

    app = _App(
        title="Eigentext",
        version=__version__,
        openapi_url="/api/openapi.json",
        docs_url=None,  # FastAPI's own pages load their scripts from a CDN
        redoc_url=None,
        redirect_slashes=False,
        lifespan=lifespan,
    )
    app.state.site = site
    app.add_middleware(Guard, site=site, upload_paths=UPLOAD_PATHS)
    for kind in (EigentextError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, error_response)
    add_api(app)
    app.include_router(pages.router)

    app.mount(STATIC, StaticFiles(packages=[("eigentext.server", "static")]))
    return app
