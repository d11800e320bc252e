"""The checks that every request passes before its body is read."""

import ipaddress
import socket
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from eigentext.errors import EigentextError
from eigentext.server.rendering import error_response
from eigentext.server.site import Site, site_of
from eigentext.service.desk import User

LARGEST_BODY = 20  # megabytes, where no file is uploaded
FEED_PATH = "/api/alerts/feed"

_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self'; "
    "style-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"cross-origin-opener-policy", b"same-origin"),
]


class Guard:
    def __init__(self, app: ASGIApp, site: Site, upload_paths: frozenset[str]) -> None:
        self._app, self._site, self._upload_paths = app, site, upload_paths
        options = site.options
        names = [options.host, *options.allow_host, "localhost"]
        if not is_loopback(options.host):
            names.append(socket.gethostname())
        self._hosts = {_host_name(name) for name in names} - {""}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request = Request(scope)
        is_static = scope["path"].startswith("/static/")

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                caching = b"cache-control", b"max-age=31536000" if is_static else b"no-store"
                message["headers"] = [*message.get("headers", ()), *_HEADERS, caching]
            await send(message)

        try:
            self._check_host(request)
            answer = self._app if is_static else self._admit(request) or self._app
            receive = self._limited(request, receive)
        except (HTTPException, EigentextError) as error:
            answer = error_response(request, error)
        return await answer(scope, receive, send_with_headers)

    def _check_host(self, request: Request) -> None:
        """A stranger's domain can be pointed at this machine. A bare address cannot."""
        name = _host_name(request.headers.get("host", ""))
        if name not in self._hosts and _address(name) is None:
            raise HTTPException(
                400, "The server does not answer to this name. Launch it with that as --allow-host."
            )

    def _admit(self, request: Request) -> Response | None:
        """Note who is asking, or answer with the redirect that signs them in."""
        site, path = self._site, request.scope["path"]
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        has_bearer = scheme.lower() == "bearer"
        if request.method not in ("GET", "HEAD"):
            self._check_origin(request, needs_proof=not has_bearer and "cookie" in request.headers)
        user: User | None
        if has_bearer:
            user = site.user_with_token(bearer.strip())
        elif path == FEED_PATH and "key" in request.query_params:
            user = site.user_with_token(request.query_params["key"])
        elif "token" in request.query_params and not path.startswith("/api"):
            rest = request.url.remove_query_params("token").query
            return signed_in(request, request.query_params["token"], f"{path}?{rest}".rstrip("?"))
        else:
            user = site.user_with_session(request.cookies.get(cookie_name(request), ""))
        if user and path != FEED_PATH:
            user.require("reader")
        if user is None and path != "/sign-in":
            raise HTTPException(
                401,
                "Send a valid token, as the header `Authorization: Bearer TOKEN`.",
                {"www-authenticate": "Bearer"},
            )
        request.scope["user"] = user
        return None

    def _check_origin(self, request: Request, needs_proof: bool) -> None:
        headers = request.headers
        if "sec-fetch-site" in headers:
            is_ours = headers["sec-fetch-site"] in ("same-origin", "none")
        elif "origin" in headers:
            is_ours = headers["origin"].partition("://")[2] == headers["host"]
        else:
            is_ours = not needs_proof
        if not is_ours:
            raise HTTPException(403, "Another site's page may not change anything here.")

    def _limited(self, request: Request, receive: Receive) -> Receive:
        is_form = request.headers.get("content-type", "").startswith("multipart/form-data")
        is_upload = is_form and request.scope["path"] in self._upload_paths
        megabytes = self._site.options.max_upload if is_upload else LARGEST_BODY
        received = 0

        def check(size: int) -> None:
            if size > megabytes * 1_000_000:
                raise HTTPException(413, f"The request is over the limit of {megabytes:,} MB.")

        async def counting() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            check(received)
            return message

        declared = request.headers.get("content-length", "")
        check(int(declared) if declared.isdecimal() else 0)
        return counting


def signed_in(request: Request, token: str, destination: str) -> Response:
    """Trade a token for a session, and go on to a page of this site."""
    site = site_of(request)
    user = site.user_with_token(token.strip())
    if user is None or not user.can("reader"):
        request.scope["refused_token"] = True
        raise HTTPException(401, "That token is not valid.")
    response = RedirectResponse("/" + destination.lstrip("/\\ \t\r\n"), 303)
    is_secure = request.scope["scheme"] == "https"
    response.set_cookie(
        cookie_name(request), site.sign_in(token.strip()), httponly=True, secure=is_secure
    )
    return response


def cookie_name(request: Request) -> str:
    return f"eigentext-{request.scope['server'][1]}"  # so that two servers do not share one


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host == "localhost"


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def _host_name(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""
