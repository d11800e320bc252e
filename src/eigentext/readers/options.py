"""What a user can say about how sources are read."""

from dataclasses import dataclass
from typing import Literal

from eigentext.core.options import check_choice
from eigentext.readers.dates import DateOrder

FormatName = Literal["text", "lines", "csv", "tsv", "jsonl", "json", "html", "mbox"]


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How sources are read.

    Attributes:
        id_field: The field or column that holds each record's id.
        title_field: The field or column that holds its title.
        text_field: The field or column that holds its text, or several with commas between.
        date_order: Whether a date such as 03/04/2020 starts with the day or the month.
        format: Read files as this, whatever their names. lines makes a document of each line.
        ocr: Read scanned pages and images with Tesseract.
        ocr_language: Tesseract's name for their language, such as deu or eng+fra.
        strict: Stop at the first file or line that cannot be read, instead of reporting it.
    """

    id_field: str | None = None
    title_field: str | None = None
    text_field: str | None = None
    date_order: DateOrder | None = None
    format: FormatName | None = None
    ocr: bool = False
    ocr_language: str = "eng"
    strict: bool = False

    def __post_init__(self) -> None:
        if self.date_order is not None:
            check_choice("date_order", self.date_order, DateOrder)
        if self.format is not None:
            check_choice("format", self.format, FormatName)
