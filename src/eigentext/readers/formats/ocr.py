"""Text in pictures, through the Tesseract program."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from typing import BinaryIO

from eigentext.errors import InputError
from eigentext.readers import watchdog
from eigentext.readers.limits import LARGEST_FILE, Unreadable, read_whole
from eigentext.readers.parts import Found, Part

_SECONDS = 120  # for a page, and as long again for each megabyte of a scan


def check_tesseract(language: str) -> None:
    if not shutil.which("tesseract"):
        raise InputError(
            "OCR needs the program tesseract. Install it (apt install tesseract-ocr, brew install "
            "tesseract), or leave out --ocr."
        )
    listing = subprocess.run(["tesseract", "--list-langs"], capture_output=True, text=True)
    installed = listing.stdout.splitlines()[1:]
    if missing := [name for name in language.split("+") if name not in installed]:
        raise InputError(
            f"Tesseract lacks the language {missing[0]!r}. Install it, or choose with "
            f"--ocr-language from: {', '.join(installed)}."
        )


def read_image(stream: BinaryIO, part: Part) -> Iterator[Found]:
    image = read_whole(stream, LARGEST_FILE)
    text = recognise(image, part.options.ocr_language, _SECONDS * (1 + len(image) // 10**6))
    if not text:
        raise Unreadable("OCR found no text in the picture")
    yield part.document(text)


def recognise(image: bytes, language: str, seconds: int = _SECONDS) -> str:
    """`image` must start as a picture does: Tesseract takes other input for a list of files."""
    watchdog.restart(seconds + 10)
    try:
        done = subprocess.run(
            ["tesseract", "stdin", "stdout", "-l", language],
            input=image,
            capture_output=True,
            timeout=seconds,
            env={**os.environ, "OMP_THREAD_LIMIT": "1"},
        )
    except subprocess.TimeoutExpired:
        raise Unreadable(f"OCR took longer than the limit of {seconds} s") from None
    if done.returncode:
        raise Unreadable("Tesseract could not read it")
    return done.stdout.decode(errors="replace").strip()
