"""Charts as web pages that need no network. plotly is imported only by those who draw one."""

from html import escape
from pathlib import Path
from typing import Any

from eigentext.core.files import StrPath, replacing
from eigentext.errors import InputError


def label(text: str) -> str:
    """A user's text as a title, tick or hover label. plotly reads tags and links in those."""
    return escape(text, quote=False)


def write_chart(figure: Any, path: StrPath) -> None:
    """Write a plotly figure as one self-contained HTML file."""
    path = Path(path).expanduser()
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"A chart is a web page, so its name must end in .html, not {path.name}.")
    page = figure.to_html(include_plotlyjs=True, config={"displaylogo": False})
    with replacing(path) as file:
        file.write(page.encode(errors="replace"))
