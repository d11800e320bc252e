"""Commands that open a collection to browsers, programs and assistants."""

import os
import sys
from dataclasses import dataclass
from typing import Literal

from cyclopts import Parameter

from eigentext.cli.common import COMMON, Common, Flag
from eigentext.cli.output import say, show, show_json
from eigentext.core.extras import import_extra
from eigentext.server.options import ServeOptions


@Parameter(name="*", group="Serving")
@dataclass(frozen=True, kw_only=True)
class ServeFlags(ServeOptions):
    pass


def serve(
    *, options: ServeFlags | None = None, open: Flag = False, common: Common = COMMON
) -> None:
    """Open the workbench and the HTTP API.

    Args:
        open: Open the workbench in a browser.
    """
    from eigentext.server.accounts import new_token
    from eigentext.server.launch import serve

    chosen = os.environ.get("EIGENTEXT_TOKEN", "").strip()
    token = chosen or new_token()

    def announce(address: str) -> None:
        link = address if chosen else f"{address}?token={token}"
        if common.json:
            show_json([{"url": link}])
        else:
            print(f"Eigentext is at {link}")
        sys.stdout.flush()
        say("Sign in with $EIGENTEXT_TOKEN. " * bool(chosen) + "Press Ctrl+C to stop.")
        if open:
            import webbrowser

            webbrowser.open(link)

    serve(common.collection, token, options or ServeOptions(), announce)


def users(
    *,
    add: str | None = None,
    role: Literal["reader", "editor"] = "reader",
    revoke: str | None = None,
    common: Common = COMMON,
) -> None:
    """List, add or revoke the people who can use `serve`.

    Args:
        add: Print a new token for this user, in place of any earlier one.
        role: Readers keep their own history and alerts. Editors can also change the collection.
        revoke: End this user's access at once.
    """
    from eigentext.server.accounts import Accounts

    accounts = Accounts(common.open())
    if revoke is not None:
        accounts.revoke(revoke)
        say(f"{revoke} can no longer sign in.")
    if add is not None:
        token = accounts.issue(add, role)
        say(f"The token of {add}, as {role}. It cannot be shown again:")
        show([{"name": add, "role": role, "token": token}], ["token"], common.json)
    if add is None and revoke is None:
        if not (listed := accounts.all()):
            say("There are no named users. Add one with --add NAME.")
        show(listed, ["name", "role", "issued"], common.json)


def mcp(*, common: Common = COMMON) -> None:
    """Let an assistant search and read, over the Model Context Protocol."""
    import_extra("mcp", "mcp")
    from eigentext.agent.tools import serve_on_stdio

    serve_on_stdio(common.open().path)
