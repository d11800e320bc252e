"""Each user's own profiles, alerts and history."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from eigentext.alerts.history import Action, Entry, History
from eigentext.alerts.inbox import Alert, Inbox
from eigentext.alerts.profiles import Profiles, SavedProfile
from eigentext.service.desk import Desk
from eigentext.service.inputs import Count, Name, Offset, Strings
from eigentext.service.results import Changed, Page, opening, page_of, stored, whole
from eigentext.service.task import task

Share = Annotated[float, Field(gt=0, le=1)]


@dataclass(frozen=True)
class Notice:
    """An alert, with the start of its document, and whether you have opened that."""

    alert: Alert
    opening: str
    opened: bool


@task("GET", "/profiles")
def profiles(desk: Desk) -> Page[SavedProfile]:
    """List your profiles: the subjects that you are alerted to."""
    return whole(list(Profiles(desk.docs, desk.who)))


@task("POST", "/profiles")
def save_profile(
    desk: Desk,
    *,
    name: Name,
    words: str | None = None,
    examples: Strings = (),
    like: Strings = (),
    unlike: Strings = (),
    threshold: Share | Literal["auto"] | None = None,
    rate: Share | None = None,
) -> SavedProfile:
    """Make a profile, or refine one. What is not given stays as it is.

    Args:
        words: What it is about.
        examples: Texts of the kind wanted.
        like: The ids of stored documents of the kind wanted.
        unlike: The ids of those that are not.
        threshold: The score from which a new document is an alert.
        rate: Set the threshold so that about this share of documents reach it.
    """
    return Profiles(desk.docs, desk.who).save(
        name,
        words,
        examples=examples,
        like=like,
        unlike=unlike,
        threshold=threshold,
        rate=rate,
    )


@task("DELETE", "/profiles")
def delete_profile(desk: Desk, *, name: Name) -> Changed:
    """Delete a profile. Its alerts stay."""
    Profiles(desk.docs, desk.who).delete(name)
    return Changed(1)


@task("GET", "/alerts", role="feed")
def alerts(
    desk: Desk,
    *,
    profile: Name | None = None,
    held: bool = False,
    n: Count = 20,
    offset: Offset = 0,
) -> Page[Notice]:
    """List your alerts, newest first.

    Args:
        held: List those that were held back as near-duplicates of earlier ones too.
    """
    every = Inbox(desk.docs, desk.who).alerts(profile)
    own = [alert for alert in every if held or alert.status != "held"]
    own.sort(key=lambda alert: (alert.time, alert.score), reverse=True)
    page, seen = page_of(own, n, offset), set(History(desk.docs, desk.who).ids())
    documents = stored(desk.docs, [alert.document for alert in page.items])
    openings = {id: opening(document.text) for id, document in documents.items()}
    notices = [Notice(a, openings.get(a.document, ""), a.document in seen) for a in page.items]
    return Page(notices, page.total, page.next_offset)


@task("DELETE", "/alerts")
def dismiss(desk: Desk, *, id: Strings) -> Changed:
    """Take alerts out of your inbox. They are no longer delivered either.

    Args:
        id: An alert's id. Repeat it for more.
    """
    return Changed(Inbox(desk.docs, desk.who).dismiss(id))


@task("GET", "/history")
def history(desk: Desk, *, n: Count = 20, offset: Offset = 0) -> Page[Entry]:
    """List the documents that you have opened or saved, newest first."""
    return page_of(History(desk.docs, desk.who).entries()[::-1], n, offset)


@task("POST", "/history")
def record(desk: Desk, *, id: str, action: Action = "opened") -> Changed:
    """Note that you have opened or saved a document. It refines your profiles and novelty."""
    History(desk.docs, desk.who).record(id, action)
    return Changed(1)


@task("DELETE", "/history")
def forget(desk: Desk, *, id: Strings = (), all: bool = False) -> Changed:
    """Forget some entries of your history, or all."""
    return Changed(History(desk.docs, desk.who).clear(None if all else id))
