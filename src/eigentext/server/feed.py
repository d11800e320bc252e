"""A user's alerts as an Atom feed. Feed readers cannot sign in, so its address holds a key."""

import re
from dataclasses import dataclass
from functools import partial
from xml.etree.ElementTree import Element, SubElement, tostring

from fastapi import APIRouter, Request, Response

from eigentext.core.clock import now
from eigentext.server.accounts import Accounts
from eigentext.server.guard import FEED_PATH
from eigentext.server.markup import url
from eigentext.server.rendering import json_response
from eigentext.server.site import desk_of
from eigentext.service.alerting import alerts

router = APIRouter(tags=["Alerts"])
_ENTRIES = 100
_NOT_XML = re.compile("[^\t\n\r -\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


@dataclass(frozen=True)
class FeedAddress:
    url: str


@router.get("/alerts/feed", operation_id="feed", response_class=Response)
def feed(request: Request, key: str = "", profile: str | None = None) -> Response:
    """Get your latest 100 alerts as an Atom feed. `key` stands in for the token."""
    desk, site = desk_of(request), str(request.base_url).rstrip("/")
    notices = alerts(desk, profile=profile, n=_ENTRIES).items
    root = Element("feed", xmlns="http://www.w3.org/2005/Atom")
    _add(root, "title", f"{profile or 'Alerts'} in {desk.home.path.stem}")
    _add(root, "id", url(f"{site}/alerts", user=desk.who, profile=profile))
    _add(root, "updated", notices[0].alert.time if notices else now())
    _add(root, "link", href=f"{site}/alerts")
    _add(SubElement(root, "author"), "name", "Eigentext")
    for notice in notices:
        alert, add = notice.alert, partial(_add, SubElement(root, "entry"))
        add("id", f"urn:eigentext:alert:{alert.id}")
        add("title", alert.title or alert.document, type="text")
        add("updated", alert.time)
        add("link", href=url(f"{site}/document", id=alert.document))
        add("category", term=alert.profile)
        add("summary", notice.opening, type="text")
    return Response(
        tostring(root, "utf-8", xml_declaration=True), media_type="application/atom+xml"
    )


@router.post("/alerts/feed-address", operation_id="feed_address", response_model=FeedAddress)
def feed_address(request: Request) -> Response:
    """Make an address that opens your feed and nothing else. Any earlier one stops working."""
    key = Accounts(desk_of(request).docs).issue(request.user.name, "feed")
    return json_response(FeedAddress(url(str(request.base_url).rstrip("/") + FEED_PATH, key=key)))


def _add(parent: Element, tag: str, text: str = "", **attributes: str) -> None:
    SubElement(parent, tag, attributes).text = _NOT_XML.sub(" ", text)
