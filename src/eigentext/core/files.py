"""Writing files so that a crash leaves the old contents or the new."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from eigentext.errors import InputError

StrPath = str | os.PathLike[str]


def refuse_existing(paths: Iterable[Path], overwrite: bool) -> None:
    for path in paths:
        if path.exists() and not overwrite:
            raise InputError(f"{path} exists. Choose another name, or use --overwrite.")


def check_output(output: Path | None, *inputs: Path | None) -> None:
    """Fail before long work if `output` cannot be written, or would replace one of `inputs`."""
    if output is None:
        return
    target = output.expanduser()
    if not target.parent.is_dir():
        raise InputError(f"There is no folder {output.parent} to write {output.name} in.")
    read = (path.expanduser() for path in inputs if path)
    if target.exists() and any(path.exists() and path.samefile(target) for path in read):
        raise InputError(f"{output} holds your own data. Write to another file.")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Write beside `path`, readable by its owner alone, and take its place once all is on disk."""
    draft = path.with_name(f"{path.name}.{os.urandom(4).hex()}.draft")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)
    sync(path.parent)


def sync(path: Path) -> None:
    """Make a file, or a folder's list of files, survive a power cut."""
    is_folder = path.is_dir()
    if is_folder and os.name == "nt":  # Windows cannot open a folder, and has no need to
        return
    descriptor = os.open(path, os.O_RDONLY if is_folder else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
