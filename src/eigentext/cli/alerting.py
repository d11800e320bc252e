"""Commands for standing interests: profiles, filtering, alerts and the history."""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import Parameter

from eigentext.alerts.filtering import Filter
from eigentext.alerts.history import History
from eigentext.alerts.inbox import Alert, Inbox
from eigentext.alerts.profiles import Profiles
from eigentext.alerts.users import DEFAULT_USER
from eigentext.cli.common import COMMON, Common, DeviceFlag, Flag, Threads, User, keywords
from eigentext.cli.flags import ReadFlags, UpdateFlags
from eigentext.cli.output import say, show, show_json
from eigentext.core.parallel import use_threads
from eigentext.core.records import cell_text
from eigentext.core.resources import use_resources
from eigentext.document import indexed_text
from eigentext.errors import InputError, plural
from eigentext.readers.sources import read

if TYPE_CHECKING:
    from eigentext.collection.report import Report

WebhookAddress = Annotated[
    str | None,
    Parameter(env_var="EIGENTEXT_WEBHOOK", help="Post each alert here, in place of printing it."),
]
# Otherwise all but the first of `--example *.txt` would replace the profile's words.
Ids = Annotated[tuple[str, ...], Parameter(consume_multiple=True)]
Paths = Annotated[tuple[Path, ...], Parameter(consume_multiple=True)]


def profile(
    name: str | None = None,
    /,
    *words: str,
    example: Paths = (),
    counterexample: Paths = (),
    like: Ids = (),
    unlike: Ids = (),
    threshold: float | Literal["auto"] | None = None,
    rate: float | None = None,
    topics: Path | None = None,
    delete: Flag = False,
    user: User = DEFAULT_USER,
    reading: ReadFlags | None = None,
    common: Common = COMMON,
) -> None:
    """Save or refine a standing interest, or list those that are saved.

    Args:
        name: The profile's name.
        words: What it is about, as plain text.
        example: Files or folders of texts of the kind wanted.
        counterexample: Those of texts that are not wanted.
        like: The ids of relevant documents.
        unlike: The ids of irrelevant ones.
        threshold: Alert from this score, 0 to 1. auto returns to calibration.
        rate: Alert on about this share of all documents, such as 0.01.
        topics: Make a profile of each TREC topic, or each query of a table, in this file.
        delete: Delete the profile.
    """
    profiles = Profiles(common.open(), user)
    changes = any([words, example, counterexample, like, unlike]) or {threshold, rate} != {None}
    if topics and (name or changes or delete):
        raise InputError("--topics names and words its own profiles. Give it alone.")
    if name is None and (changes or delete):
        raise InputError("Give the profile's name first: `eigentext profile NAME WORDS`.")
    if delete and changes:
        raise InputError("--delete takes only the profile's name.")
    if name is None:
        shown = profiles.save_topics(topics) if topics else list(profiles)
        if not shown:
            say("There are no profiles. Make one with `eigentext profile NAME WORDS`.")
    elif delete:
        profiles.delete(name)
        return say(f"Deleted the profile {name}.")
    elif changes:
        saved = profiles.save(
            name,
            " ".join(words) if words else None,
            examples=_texts(example, keywords(reading)),
            counterexamples=_texts(counterexample, keywords(reading)),
            like=like,
            unlike=unlike,
            threshold=threshold,
            rate=rate,
        )
        shown = [saved]
    else:
        shown = [profiles[name]]
    return show(shown, ["name", "threshold", "share", "examples", "words"], common.json)


def filter_(
    *sources: Annotated[Path, Parameter(name="SOURCE")],
    profile: tuple[str, ...] = (),
    threshold: float | None = None,
    repeats: Flag = False,
    user: User = DEFAULT_USER,
    reading: ReadFlags | None = None,
    device: DeviceFlag = None,
    threads: Threads = None,
    common: Common = COMMON,
) -> None:
    """Show which new documents match your profiles, without storing them.

    Args:
        sources: Files or folders. The default is standard input.
        profile: Use only this profile. Repeat the flag for several.
        threshold: Use this in place of each profile's own. 0 gives every score.
        repeats: Show near-duplicates of earlier matches too.
    """
    if not sources and sys.stdin.isatty():
        raise InputError("Give files or folders to filter, or pipe documents in.")
    with use_resources(device=device), use_threads(threads):
        sieve = Filter(Profiles(common.open(), user), profile, threshold, repeats)
        for matches in sieve.batches(
            sources[0] if len(sources) == 1 else sources or "-", **keywords(reading)
        ):
            _print(matches, ["profile", "score", "id", "title"], common.json)
    held = f", and {plural(sieve.held_back, 'repeat')} held back" if sieve.held_back else ""
    say(f"{plural(sieve.read, 'document')} read, {sieve.matched:,} matched{held}.")


def watch(
    folder: Path,
    /,
    *,
    webhook: WebhookAddress = None,
    every: float = 2.0,
    once: Flag = False,
    user: User = DEFAULT_USER,
    reading: ReadFlags | None = None,
    updating: UpdateFlags | None = None,
    threads: Threads = None,
    common: Common = COMMON,
) -> None:
    """Index what arrives in a folder, and deliver the alerts that it raises.

    Args:
        folder: The folder to watch.
        every: Seconds between looks.
        once: Look once and stop, as a scheduled job would.
    """
    from eigentext.alerts import watching

    docs, send = common.open(), _sender(webhook, common.json)
    if not len(Profiles(docs, user)):
        say(f"The user {user} has no profiles yet. Make one with `eigentext profile NAME WORDS`.")
    options = {"user": user, "every": every, "once": once, **keywords(reading, updating)}
    try:
        with use_threads(threads):
            watching.watch(docs, folder, send, on_update=_say_what_arrived, **options)
    except KeyboardInterrupt:
        say("Stopped.")


def alerts(
    *,
    profile: str | None = None,
    deliver: Flag = False,
    webhook: WebhookAddress = None,
    clear: Flag = False,
    user: User = DEFAULT_USER,
    common: Common = COMMON,
) -> None:
    """List the alerts that have been recorded, or deliver those that are pending.

    Args:
        profile: List only this profile's.
        deliver: Print or post the pending alerts, and mark them as delivered.
        clear: Forget all but the pending ones.
    """
    inbox = Inbox(common.open(), user)
    if profile and (deliver or clear):
        raise InputError("--deliver and --clear apply to every profile. Leave out --profile.")
    if deliver:
        say(f"Delivered {plural(inbox.deliver(_sender(webhook, common.json)), 'alert')}.")
    if clear:
        say(f"Cleared {plural(inbox.clear(), 'alert')}.")
    if not (deliver or clear):
        found = inbox.alerts(profile)
        show(found, ["time", "status", "profile", "score", "document", "title"], common.json)
        if not found:
            say("There are no alerts.")


def history(
    *,
    opened: Ids = (),
    saved: Ids = (),
    wrote: Paths = (),
    forget: Ids = (),
    clear: Flag = False,
    user: User = DEFAULT_USER,
    reading: ReadFlags | None = None,
    common: Common = COMMON,
) -> None:
    """Show, add to or clear the record of what you have seen or written.

    Args:
        opened: The ids of documents that you have read.
        saved: The ids of those that you found worth keeping.
        wrote: Files or folders of your own texts. They are not indexed.
        forget: The ids of entries to remove.
        clear: Remove every entry.
    """
    own = History(common.open(), user)
    if clear or forget:
        say(f"Removed {own.clear(None if clear else forget):,} from the history.")
    if wrote:
        own.wrote(wrote, **keywords(reading))
    if opened:
        own.record(opened)
    if saved:
        own.record(saved, "saved")
    if opened or saved or wrote:
        say(f"The history now holds {len(own):,}.")
    elif not (clear or forget):
        show(own.entries(), ["time", "action", "id", "title"], common.json)
        if not len(own):
            say("The history is empty.")


def _texts(paths: tuple[Path, ...], reading: dict[str, Any]) -> list[str]:
    texts = []
    for path in paths:
        own = [indexed_text(document.title, document.text) for document in read(path, **reading)]
        if not any(map(str.strip, own)):
            raise InputError(f"There is no text in {path} to use as an example.")
        texts += own
    return texts


def _sender(webhook: str | None, as_json: bool) -> Callable[[Alert], None]:
    if webhook is None:
        return lambda alert: _print([alert], ["profile", "score", "document", "title"], as_json)
    from eigentext.alerts.webhook import Webhook

    return Webhook(webhook)


def _print(records: Iterable[Any], columns: list[str], as_json: bool) -> None:
    """Line by line and flushed, since the next may be long in coming."""
    if as_json:
        show_json(records)
    else:
        for record in records:
            print("\t".join(cell_text(getattr(record, name)) for name in columns))
    sys.stdout.flush()


def _say_what_arrived(report: "Report") -> None:
    for note in report.notes:
        say(note)
    counts = {name: getattr(report, name) for name in ("added", "replaced", "removed")}
    if changes := ", ".join(f"{count:,} {name}" for name, count in counts.items() if count):
        say(f"{changes}.")
