"""Listening on a port."""

import socket
import ssl
from collections.abc import Callable
from contextlib import suppress

import uvicorn

from eigentext import progress
from eigentext.core.files import StrPath
from eigentext.errors import InputError, warn
from eigentext.server.app import make_app
from eigentext.server.guard import is_loopback
from eigentext.server.options import ServeOptions

_LONGEST_HEAD = 256 * 1024  # bytes of address and headers


def serve(
    collection: StrPath, token: str, options: ServeOptions, announce: Callable[[str], None]
) -> None:
    """Serve until interrupted. `announce` is given the address once connections are taken."""
    app = make_app(collection, token, options)
    if app.state.site.home.is_built:
        app.state.site.home.docs.store.manifest()  # fail now if it cannot be opened
    config = uvicorn.Config(
        app,
        http="h11",
        ws="none",
        log_level="warning",
        access_log=False,  # addresses hold queries and tokens
        server_header=False,
        h11_max_incomplete_event_size=_LONGEST_HEAD,
        timeout_keep_alive=30,
        timeout_graceful_shutdown=3,
        ssl_certfile=options.tls_cert,
        ssl_keyfile=options.tls_key,
    )
    try:
        config.load()
    except (ssl.SSLError, OSError) as error:
        files = " and ".join(str(path) for path in (options.tls_cert, options.tls_key) if path)
        raise InputError(f"Cannot use {files} as a PEM certificate and key: {error}") from None
    if not (is_loopback(options.host) or options.tls_cert):
        warn("Other machines can connect, and tokens and documents go unencrypted. See --tls-cert.")
    quiet = progress.reporting_to(progress.silent)  # a request's progress is not for the terminal
    with _listen(options) as listener, quiet, suppress(KeyboardInterrupt):
        host = socket.gethostname() if options.host in ("0.0.0.0", "::") else options.host
        scheme, port = "https" if options.tls_cert else "http", listener.getsockname()[1]
        announce(f"{scheme}://{f'[{host}]' if ':' in host else host}:{port}/")
        uvicorn.Server(config).run([listener])


def _listen(options: ServeOptions) -> socket.socket:
    family = socket.AF_INET6 if ":" in options.host else socket.AF_INET
    try:
        listener = socket.create_server((options.host, options.port), family=family)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {options.host}, port {options.port}: "
            f"{str(error.strerror).partition(' (while')[0]}. Choose another --port or --host."
        ) from None
    # Connections inherit this. Without it, each reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
