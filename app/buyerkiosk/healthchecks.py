"""Pings to Healthchecks, as in https://healthchecks.io/docs/http_api/. The URL is a secret."""

from enum import StrEnum
from urllib.parse import urlsplit

import httpx

from app import __version__
from app.buyerkiosk import network
from app.core.errors import AppError, Cause, Problem

TIMEOUT = 10.0
MAX_REPLY_BYTES = 64 * 1024
_SERVICE = "Healthchecks"
_COPY_AGAIN = "Copy this store's ping URL from Healthchecks, and enter it again."


class Signal(StrEnum):
    """Each value is added to the path of the ping URL."""

    OK = ""
    FAIL = "/fail"
    # Recorded among the check's events, without changing its status.
    LOG = "/log"


class PingError(AppError):
    pass


async def ping(url: str, signal: Signal, body: str) -> None:
    """One try. Raises PingError unless the ping was recorded. No error quotes the URL."""
    headers = {
        "Content-Type": "text/plain; charset=utf-8",
        "User-Agent": f"pos-catchup/{__version__}",
    }
    try:
        parts = urlsplit(url)
        address = parts._replace(path=parts.path.rstrip("/") + signal).geturl()
        request = httpx.Request("POST", address, headers=headers, content=body.encode())
        status, content = await network.call_once(request, TIMEOUT, MAX_REPLY_BYTES)
    except network.CALL_ERRORS as error:
        raise PingError(network.diagnose(error, _SERVICE, url)) from None
    if problem := _refusal(status, content.strip()):
        raise PingError(problem)


def _refusal(status: int, reply: bytes) -> Problem | None:
    """For a UUID, the hosted service answers 200 even when it drops the ping, and says why."""
    if (status, reply) in ((200, b"OK"), (201, b"Created")):
        return None
    if status in (400, 404) or reply == b"OK (not found)":
        return Problem(Cause.NOT_FOUND, "Healthchecks has no check with this URL.", _COPY_AGAIN)
    if status == 409:
        title = "Several checks in Healthchecks share this URL's slug."
        return Problem(Cause.NOT_FOUND, title, "Give each store's check a slug of its own.")
    if status == 429 or status >= 500 or reply == b"OK (rate limited)":
        return Problem(Cause.SERVER, "Healthchecks is busy or has a fault.", "Try in a minute.")
    title = f"The answer to a ping was not that of Healthchecks ({status})."
    return Problem(Cause.PORTAL, title, f"Sign in to the network if it asks. {_COPY_AGAIN}")
