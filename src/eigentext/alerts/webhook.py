"""Delivering alerts to an address that the user gave."""

import json
import time
import urllib.request
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlsplit

from eigentext.alerts.inbox import Alert
from eigentext.core.records import to_plain
from eigentext.errors import EigentextError, InputError

_WAITS = (0.5, 1, 2, 4)  # seconds before each new try
_TIMEOUT = 10
_WORTH_RETRYING = (408, 425, 429)


class DeliveryError(EigentextError):
    """The receiver did not take an alert, which stays pending."""


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """A redirect would drop the body, or send it where the user did not ask."""

    def redirect_request(self, *details: Any, **more: Any) -> None:
        return None


class Webhook:
    """Posts each alert as JSON, with its id in the header Idempotency-Key."""

    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url)
            is_sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_sound = False
        if not (is_sound and url.isascii() and url.isprintable() and " " not in url):
            raise InputError("A webhook is an address that starts with http:// or https://.")
        if parts.username is not None:
            raise InputError("A webhook cannot have a password before its host. Use its path.")
        self._url, self._host = url, parts.netloc  # the path is often a secret, so is never shown

    def __call__(self, alert: Alert) -> None:
        body = {
            name: value
            for name, value in to_plain(alert).items()
            if name not in ("status", "repeats")
        }
        headers = {"Content-Type": "application/json", "Idempotency-Key": alert.id}
        request = urllib.request.Request(self._url, json.dumps(body).encode(), headers)
        for wait in (0, *_WAITS):
            time.sleep(wait)
            try:
                with urllib.request.build_opener(_NoRedirects).open(request, timeout=_TIMEOUT):
                    return
            except HTTPError as error:
                error.close()
                cause = f"it answered {error.code}"
                if error.code < 500 and error.code not in _WORTH_RETRYING:
                    break
            except (OSError, HTTPException) as error:
                cause = str(getattr(error, "reason", error))
        raise DeliveryError(
            f"Cannot deliver to {self._host}: {cause}. The alerts are kept, and are sent again by "
            "`eigentext watch` or `eigentext alerts --deliver`."
        )
