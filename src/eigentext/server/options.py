"""What the person who launches the server can say about it. No request can change these."""

from dataclasses import dataclass
from pathlib import Path

from eigentext.core.options import check_count
from eigentext.errors import InputError


@dataclass(frozen=True, kw_only=True)
class ServeOptions:
    """
    Attributes:
        host: The address to listen on. 0.0.0.0 lets other machines in.
        port: The port to listen on. 0 takes any free one.
        allow_host: Another name by which browsers may reach the server. Repeat it for more.
        tls_cert: A PEM certificate chain, to serve HTTPS.
        tls_key: Its private key, if that is in a file of its own.
        max_upload: The most megabytes of files in one request.
    """

    host: str = "127.0.0.1"
    port: int = 8000
    allow_host: tuple[str, ...] = ()
    tls_cert: Path | None = None
    tls_key: Path | None = None
    max_upload: int = 1000

    def __post_init__(self) -> None:
        check_count("max_upload", self.max_upload)
        if not 0 <= self.port < 65536:
            raise InputError(f"port must be from 0 to 65535, not {self.port}.")
        if self.tls_key and not self.tls_cert:
            raise InputError("--tls-key needs its certificate: give --tls-cert too.")
