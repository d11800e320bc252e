"""A route under /api for each task, and those for jobs."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from dataclasses import replace
from functools import reduce
from operator import or_
from typing import Annotated, Any

from fastapi import APIRouter, Body, FastAPI, Form, Query, Request, Response, UploadFile
from fastapi.routing import APIRoute
from pydantic import BaseModel, create_model

from eigentext.core.records import to_plain
from eigentext.errors import NotFoundError
from eigentext.server import feed
from eigentext.server.failures import ErrorBody
from eigentext.server.receiving import MOST_FILES, Received
from eigentext.server.rendering import json_response
from eigentext.server.site import desk_of, site_of
from eigentext.service.inputs import Upload
from eigentext.service.jobs import Job
from eigentext.service.notices import listening
from eigentext.service.results import Download, Page, spreadsheet, whole
from eigentext.service.shapes import shape_of
from eigentext.service.task import Task, given_in
from eigentext.service.tasks import TASKS, TOPICS

UPLOAD_PATHS = frozenset(f"/api{task.path}" for task in TASKS.values() if task.takes_files)
_FILES = {Upload: UploadFile, list[Upload]: list[UploadFile], Upload | None: UploadFile | None}
_ERRORS: dict[int | str, dict[str, Any]] = {"default": {"model": ErrorBody, "description": "Error"}}


def add_api(app: FastAPI) -> None:
    router = APIRouter(prefix="/api", responses=_ERRORS)
    for topic, tasks in TOPICS.items():
        for task in tasks:
            _add_task(router, task, topic)
    _add_jobs(router)
    router.include_router(feed.router)
    app.include_router(router)


def _add_task(router: APIRouter, task: Task, topic: str) -> None:
    model = task.model_with(_FILES)
    described: dict[str, Any] = {
        "operation_id": task.name,
        "summary": task.summary,
        "description": task.description + " For editors." * (task.role == "editor"),
        "tags": [topic],
    }
    if task.slow:
        job_model = _job_model(f"{model.__name__.removesuffix('Request')}Job", task.result)
        described |= {"status_code": 202, "response_model": job_model}
    elif task.result is Download:
        described |= {"response_class": Response, "response_description": "A file"}
    else:
        described |= {"response_model": shape_of(task.result)}
    described["route_class_override"] = _TaskRoute
    if task.takes_files:
        source = Form(media_type="multipart/form-data")
    else:
        source = Body() if task.method == "POST" else Query()
    router.add_api_route(
        task.path, _endpoint(task, model, source), methods=[task.method], **described
    )
    if task.method == "GET" and "q" in task.parameters:  # a pasted text does not fit in a URL
        described["operation_id"] += "_by_post"
        router.add_api_route(
            task.path, _endpoint(task, model, Body()), methods=["POST"], **described
        )


def _endpoint(task: Task, model: Any, source: Any) -> Callable[..., Response]:
    def endpoint(request: Request, given: Annotated[model, source]) -> Response:
        return _answer(request, task, given_in(given))

    def without_parameters(request: Request) -> Response:
        return _answer(request, task, {})

    return endpoint if task.parameters else without_parameters


def _answer(request: Request, task: Task, values: dict[str, Any]) -> Response:
    desk = desk_of(request)
    # FastAPI fills in defaults, but a setting that was left out must keep its stored value.
    if task.takes_files:
        values = {name: values[name] for name in values if name in request.scope["form names"]}
    if not task.slow:
        with listening() as warnings:
            result = task.run(desk, values)
        return _file(result) if isinstance(result, Download) else json_response(result, warnings)
    received = Received()
    try:
        values = {name: received.keep(value) for name, value in values.items()}
        job = site_of(request).jobs.start(task, desk, values, received.discard)
    except BaseException:
        received.discard()
        raise
    return json_response(job, status=202, headers={"location": f"/api/jobs/{job.id}"})


class _TaskRoute(APIRoute):
    """Checks the role before a body is taken in, and allows a whole folder of files."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_task(request: Request) -> Response:
            task = TASKS[str(self.operation_id).removesuffix("_by_post")]
            request.user.require(task.role)
            if task.takes_files:
                request.scope["form names"] = set(await request.form(max_files=MOST_FILES))
            return await handle(request)

        return handle_task


def _add_jobs(router: APIRouter) -> None:
    any_job = _job_model("AnyJob", reduce(or_, [t.result for t in TASKS.values() if t.slow]))

    @router.get("/jobs", tags=["Jobs"], operation_id="jobs", response_model=shape_of(Page[Job]))
    def jobs(request: Request) -> Response:
        """List your jobs, newest first, without their results."""
        own = [replace(job, result=None) for job in site_of(request).jobs.of(request.user)]
        return json_response(whole(own))

    @router.get("/jobs/{id}", tags=["Jobs"], operation_id="job", response_model=any_job)
    async def job(request: Request, id: str, wait: Annotated[float, Query(ge=0, le=60)] = 0) -> Any:
        """Get a job's progress or result, first waiting up to `wait` seconds for it to end."""
        jobs, end = site_of(request).jobs, time.monotonic() + wait
        while jobs.get(request.user, id).is_open and time.monotonic() < end:
            await asyncio.sleep(0.05)
        return await asyncio.to_thread(json_response, jobs.get(request.user, id))

    @router.delete("/jobs/{id}", tags=["Jobs"], operation_id="cancel", response_model=any_job)
    def cancel(request: Request, id: str) -> Response:
        """Cancel a job. A change to the collection is then either whole or not made."""
        return json_response(site_of(request).jobs.cancel(request.user, id))

    @router.get("/jobs/{id}/table", tags=["Jobs"], operation_id="table", response_class=Response)
    def table(request: Request, id: str) -> Response:
        """Download the rows of a job's result as CSV."""
        job = site_of(request).jobs.get(request.user, id)
        rows = TASKS[job.task].rows
        if not rows or job.state != "done":
            raise NotFoundError("This job has no table.")
        return _file(spreadsheet(job.task.replace("_", "-"), to_plain(list(rows(job.result)))))


def _job_model(name: str, result: Any) -> type[BaseModel]:
    declared: dict[str, Any] = {key: (kind, ...) for key, kind in Job.__annotations__.items()}
    declared["result"] = shape_of(result | None), ...
    return create_model(name, **declared)


def _file(download: Download) -> Response:
    headers = {"content-disposition": f'attachment; filename="{download.name}"'}
    return Response(download.data, media_type=download.media_type, headers=headers)
