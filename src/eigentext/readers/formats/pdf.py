"""PDF."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from typing import Any, BinaryIO

import pypdfium2 as pdfium

from eigentext.document import PAGE_BREAK
from eigentext.readers import watchdog
from eigentext.readers.formats.ocr import recognise
from eigentext.readers.limits import LONGEST_DOCUMENT, WORKER_SECONDS, Unreadable, too_large
from eigentext.readers.parts import Found, Part, own_title

_DOTS_PER_POINT = 300 / 72
_LONGEST_SIDE = 6000  # pixels
_HYPHEN_AT_LINE_END = re.compile("[\ufffe\x02](?:\r\n)?")
_LIGATURE = re.compile("[\ufb00-\ufb06]")


def read_pdf(stream: BinaryIO, part: Part) -> Iterator[Found]:
    try:
        pdf = pdfium.PdfDocument(stream)
    except pdfium.PdfiumError as error:
        locked = error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
        raise Unreadable("it is encrypted" if locked else "it is damaged or cut short") from None
    pages, unread, length = [], {}, 0
    with closing(pdf):
        about = {name: pdf.get_metadata_value(name) for name in ("Title", "Author", "CreationDate")}
        for index in range(len(pdf)):
            watchdog.restart(WORKER_SECONDS)
            try:
                pages.append(_page_text(pdf, index, part))
            except (pdfium.PdfiumError, Unreadable) as error:
                pages.append("")
                unread[index + 1] = str(error) if isinstance(error, Unreadable) else "damaged"
            if (length := length + len(pages[-1])) > LONGEST_DOCUMENT:
                raise Unreadable(too_large("its text is", LONGEST_DOCUMENT))
    if not length:
        raise Unreadable(next(iter(unread.values()), "it has no pages"))
    title, date = own_title(about["Title"]), about["CreationDate"].removeprefix("D:")[:8]
    yield part.document(PAGE_BREAK.join(pages), title=title, author=about["Author"], date=date)
    for reason in dict.fromkeys(unread.values()):
        yield part.problem(reason, _pages([page for page in unread if unread[page] == reason]))


def _page_text(pdf: Any, index: int, part: Part) -> str:
    with closing(pdf[index]) as page, closing(page.get_textpage()) as characters:
        text = _HYPHEN_AT_LINE_END.sub("", characters.get_text_range())
        text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
        text = text.replace("\r\n", "\n").replace(PAGE_BREAK, " ").strip()
        if text:
            return text
        if not part.options.ocr:
            raise Unreadable("no text, as in a scan. --ocr reads scans")
        scale = min(_DOTS_PER_POINT, _LONGEST_SIDE / max(page.get_size()))
        with closing(page.render(scale, grayscale=True)) as bitmap:
            image = b"P5 %d %d 255\n" % (bitmap.stride, bitmap.height) + bytes(bitmap.buffer)
    if text := recognise(image, part.options.ocr_language).replace(PAGE_BREAK, " "):
        return text
    raise Unreadable("OCR found no text")


def _pages(numbers: list[int]) -> str:
    """
    >>> _pages([2]), _pages([2, 3, 4, 7])
    ('page 2', 'pages 2-4, 7')
    """
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda at: at[1] - at[0])]
    ranges = (f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"page{'s' * (len(numbers) > 1)} {', '.join(ranges)}"
