"""Every error has one shape: a code for programs and a message for people."""

from dataclasses import dataclass
from http import HTTPStatus

from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from eigentext.errors import BusyError, EigentextError, NotFoundError, StorageError
from eigentext.service.desk import ForbiddenError, NoCollectionError
from eigentext.service.notices import reworded
from eigentext.service.task import invalid

_KINDS = (
    (NotFoundError, 404, "not_found"),
    (ForbiddenError, 403, "forbidden"),
    (NoCollectionError, 409, "no_collection"),
    (BusyError, 429, "busy"),
    (StorageError, 503, "storage"),
    (EigentextError, 400, "bad_request"),
)
_CODES = {413: "too_large"}  # Python's own name for it depends on the version


@dataclass(frozen=True)
class Failure:
    status: int
    code: str
    message: str


@dataclass(frozen=True)
class ErrorBody:
    error: Failure


def failure_of(error: Exception) -> Failure:
    if isinstance(error, RequestValidationError):
        error = invalid(error.errors())
    if isinstance(error, HTTPException):
        status = HTTPStatus(error.status_code)
        message = error.detail if error.detail != status.phrase else f"{status.description}."
        return Failure(status.value, _CODES.get(status, status.name.lower()), reworded(message))
    for kind, number, code in _KINDS:
        if isinstance(error, kind):
            return Failure(number, code, reworded(error))
    return Failure(500, "fault", "A fault in Eigentext. The server's log has the details.")
