"""Web pages."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from selectolax.lexbor import LexborHTMLParser

from eigentext.readers.decoding import decode
from eigentext.readers.limits import LONGEST_DOCUMENT, read_whole
from eigentext.readers.parts import Found, Part, own_title

# Noncharacters stand for the breaks while the page's own white space is collapsed.
_PARAGRAPH, _LINE = "\ufdd0", "\ufdd1"
_BREAKS = {
    "address,article,aside,blockquote,dl,figure,footer,form,h1,h2,h3,h4,h5,h6,header,hr,main,nav,"
    "ol,p,pre,section,table,ul": _PARAGRAPH,
    "caption,center,dd,details,div,dt,fieldset,figcaption,legend,li,summary,tr": _LINE,
    "td,th,option,button,label,img,sup,text": " ",
}
_UNSEEN = "script,style,template,iframe,noembed,noframes,rt,rp"
_EMPTY_XHTML = re.compile(r"<(title|script|style|textarea|iframe)\b[^<>]*/>", re.I)
_RUN_OF_BREAKS = re.compile(f" ?[{_PARAGRAPH}{_LINE}][{_PARAGRAPH}{_LINE} ]*")
_META = {
    "author": ("author", "dc.creator", "article:author"),
    "date": ("date", "dc.date", "article:published_time"),
}


def read_html(stream: BinaryIO, part: Part) -> Iterator[Found]:
    page = _parse(decode(read_whole(stream, LONGEST_DOCUMENT)))
    meta = {
        (node.attrs.get("name") or node.attrs.get("property") or "").lower(): content
        for node in page.css("meta")
        if (content := node.attrs.get("content"))
    }
    fields = {field: next(filter(None, map(meta.get, names)), "") for field, names in _META.items()}
    heading = page.css_first("head title") or page.css_first("h1")
    title = own_title(heading.text() if heading else "")
    yield part.document(_text(page), title=title, **fields)


def html_text(markup: str) -> str:
    """What a reader of the page sees, with an empty line between paragraphs."""
    return _text(_parse(markup))


def _parse(markup: str) -> LexborHTMLParser:
    return LexborHTMLParser(_EMPTY_XHTML.sub("", markup))  # HTML would take these as left open


def _text(page: LexborHTMLParser) -> str:
    if page.body is None:
        return ""
    page.strip_tags(_UNSEEN.split(","))
    for node in page.css("br"):
        node.insert_before(_LINE)
    for selector, mark in _BREAKS.items():
        for node in page.css(selector):
            node.insert_before(mark)
            node.insert_after(mark)
    text = " ".join(page.body.text().split())
    return _RUN_OF_BREAKS.sub(lambda run: "\n\n" if _PARAGRAPH in run[0] else "\n", text).strip()
