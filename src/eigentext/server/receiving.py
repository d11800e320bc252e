"""Keeping a request's files on disk until its job has read them."""

import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from starlette.datastructures import UploadFile

from eigentext.service.inputs import Upload

MOST_FILES = 20_000
_SUFFIXES = re.compile(r"(\.[A-Za-z0-9]{1,10}){1,2}$")


class Received:
    """Files are stored under numbers, so that no name from a request is ever part of a path."""

    def __init__(self) -> None:
        self._folder = TemporaryDirectory(prefix="eigentext-", ignore_cleanup_errors=True)
        self._count = 0

    def keep(self, value: Any) -> Any:
        """A request's value, with any files in it stored."""
        if isinstance(value, list):
            return [self.keep(item) for item in value]
        if not isinstance(value, UploadFile):
            return value
        parts = re.split(r"[/\\]", (value.filename or "")[-500:])
        name = "/".join(part for part in parts if part.strip(". ")) or "upload"
        suffixes = _SUFFIXES.search(name)
        self._count += 1
        path = Path(self._folder.name, f"{self._count:05}{suffixes[0] if suffixes else ''}")
        with path.open("wb") as file:
            shutil.copyfileobj(value.file, file)
        return Upload(name, path)

    def discard(self) -> None:
        self._folder.cleanup()
