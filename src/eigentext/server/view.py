"""What a page's template can do: read the address, and show the results of tasks."""

import re
import time
from functools import cached_property
from typing import Any

from markupsafe import Markup
from starlette.requests import Request

from eigentext.errors import EigentextError
from eigentext.server.failures import Failure, failure_of
from eigentext.server.markup import url
from eigentext.server.rendering import TEMPLATES
from eigentext.server.sections import section_of
from eigentext.server.site import desk_of, site_of
from eigentext.service.jobs import Job
from eigentext.service.notices import listening
from eigentext.service.reading import PART
from eigentext.service.results import Heading, headings, stored
from eigentext.service.searching import query_of
from eigentext.service.task import Task
from eigentext.service.tasks import TASKS, TOPICS
from eigentext.service.upkeep import Overview, overview

_LISTS = {"like", "unlike", "where", "facets", "fields", "skip"}
_CHANGES = ("add_files", "rebuild")
_PATIENCE = 0.3  # seconds to wait for a job before showing its progress


class View:
    """
    Attributes:
        given: The values in the address. A name that takes several has a list.
        changes: The user's jobs that change the collection, newest first.
        status: That of the response: the first failure's, or 202 while a job is unfinished.
    """

    def __init__(self, request: Request) -> None:
        self.path, self.desk, self.jobs = (
            request.scope["path"],
            desk_of(request),
            site_of(request).jobs,
        )
        self.user, self.status = self.desk.user, 200
        # Read before the collection is, so that a job shown as done has had its effect.
        self.changes = [job for job in self.jobs.of(self.user) if job.task in _CHANGES]
        self.section = section_of(self.path)
        self.given: dict[str, Any] = {}
        for name, value in request.query_params.multi_items():
            if value.strip() and name in _LISTS:
                self.given.setdefault(name, []).append(value)
            elif value.strip():
                self.given[name] = value

    @cached_property
    def collection(self) -> Overview | None:
        return overview(self.desk) if self.desk.home.is_built else None

    def get(self, name: str, default: Any = "") -> Any:
        return self.given.get(name, [] if name in _LISTS else default)

    def number(self, name: str) -> int | None:
        value = self.get(name)
        return int(value) if value.isdecimal() and len(value) < 12 else None

    def only(self, *names: str) -> dict[str, Any]:
        return {name: self.given[name] for name in names if name in self.given}

    def link(self, path: str = "", /, **changes: Any) -> str:
        """This page with some values changed, from its first result."""
        return url(path or self.path, **self.given | {"offset": None, "job": None} | changes)

    def toggled(self, name: str, value: str) -> str:
        """This page with a value added to a list, or taken out if it is there."""
        others = [item for item in self.get(name) if item != value]
        return self.link(**{name: others if value in self.get(name) else [*others, value]})

    def period(self) -> list[str]:
        """The filters for the dates `from` and `to`."""
        dates = self.collection.fields.dates[:1] if self.collection else []
        ends = [(sign, self.get(name)) for name, sign in (("from", ">="), ("to", "<="))]
        return [f"{field}{sign}{end}" for field in dates for sign, end in ends if end]

    def passage(self) -> list[int]:
        """The start and end of the passage that a link points to, if any."""
        match = re.fullmatch(r"(\d{1,11})-(\d{1,11})", self.get("passage"))
        return [int(end) for end in match.groups()] if match else []

    def reading_start(self) -> int:
        """A long document opens at the part that holds that passage."""
        start, end = self.passage() or (0, 0)
        asked = self.number("start")
        return asked if asked is not None else start if end > PART else 0

    def title_of(self, id: str) -> str:
        return next((found.title for found in stored(self.desk.docs, [id]).values()), "") or id

    def headings(self, ids: list[str]) -> list[Heading]:
        return headings(self.desk.docs, ids)

    def subject(self) -> str:
        """The query's words, without its operators and what it excludes."""
        try:
            return (
                self.lone_word()
                or query_of(self.get("q"), bool(self.get("plain"))).wanted_text.strip()
            )
        except EigentextError:
            return ""

    def lone_word(self) -> str:
        """The query's word, if it is one word or one sense of one."""
        match = re.fullmatch(r"sense:(\w+)/\d+|([^\W\d]{2,60})", self.get("q").strip())
        return match[1] or match[2] if match else ""

    def tasks_by_topic(self) -> dict[str, list[Task]]:
        return TOPICS

    def attempt(self, task_name: str, /, **values: Any) -> tuple[Any, Failure | None]:
        """A task's result, or else its failure."""
        try:
            return self.run(task_name, **values), None
        except EigentextError as error:
            failure = failure_of(error)
            self.status = failure.status
            return None, failure

    def run(self, task_name: str, /, **values: Any) -> Any:
        """A task's result. What goes wrong ends the page."""
        task = TASKS[task_name]
        return task.run(self.desk, task.parse(values))

    def panel(self, task_name: str, variant: str = "", /, **values: Any) -> Markup:
        """Show a task's result, or why there is none. The address supplies the other values."""
        task = TASKS[task_name]
        template = f"{task_name}/{variant}" if variant else task_name
        values = self._given_for(task) | values
        try:
            if task.slow:
                return self.job_panel(self._job(task, task.parse(values)), template)
            with listening() as warnings:
                result = self.run(task_name, **values)
            return self.render(f"panels/{template}", result=result, warnings=warnings)
        except EigentextError as error:
            return self._failed(failure_of(error))

    def job_panel(self, job: Job, template: str = "") -> Markup:
        if job.state != "done":
            self.status = 202 if job.is_open else self.status
            return self.render("panels/job", job=job, can_retry=bool(template))
        name = f"panels/{template or job.task}"
        return self.render(name, result=job.result, warnings=job.warnings, job=job)

    def render(self, template: str, **context: Any) -> Markup:
        return Markup(TEMPLATES.get_template(f"{template}.html").render(view=self, **context))

    def _given_for(self, task: Task) -> dict[str, Any]:
        """One value in an address can stand for a list of one."""
        return {
            name: [value] if isinstance(value, str) and task.takes_list(name) else value
            for name, value in self.only(*task.parameters).items()
        }

    def _job(self, task: Task, values: dict[str, Any]) -> Job:
        job = self.jobs.start(task, self.desk, values, retry="retry" in self.given)
        end = time.monotonic() + _PATIENCE
        while job.is_open and time.monotonic() < end:
            time.sleep(0.05)
            job = self.jobs.get(self.user, job.id)
        return job

    def _failed(self, failure: Failure) -> Markup:
        self.status = failure.status
        return self.render("panels/failure", failure=failure)
