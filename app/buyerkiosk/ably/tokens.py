"""Tokens from auth_url. The SDK's own fetch knows neither the PC's certificates nor its proxy."""

import json
import re
from typing import Any
from urllib.parse import quote, urlsplit

import httpx

from app import __version__
from app.buyerkiosk import network, php
from app.buyerkiosk.ably.errors import LinkError, from_code, from_status
from app.buyerkiosk.client import NO_KEY
from app.core.errors import Cause, Problem

MAX_REPLY_BYTES = 128 * 1024
_SERVICE = "BuyerKiosk's token service"
_CHECK = "Check the token address in Settings."


async def fetch_token(
    auth_url: str, base_url: str, api_key: str | None, endpoint: str, timeout: float
) -> str:
    """auth_url may give a token, a token's details, or a signed request that Ably exchanges."""
    own = _origin(auth_url) == _origin(base_url)
    headers = {"X-API-Key": api_key} if own and api_key else {}
    status, reply = await _call(_SERVICE, timeout, "GET", auth_url, headers)
    if status in (401, 403) and own:
        title = f"{_SERVICE} does not accept the API key: it is wrong or has expired."
        raise LinkError(Problem(Cause.API_KEY, title, "Enter a new key.") if api_key else NO_KEY)
    if status in (401, 403, 404):
        title = f"{_SERVICE} gives this PC no token ({status})."
        raise LinkError(Problem(Cause.ABLY_KEY, title, _CHECK))
    token = _token(_SERVICE, status, reply)
    if token is None and isinstance(reply, dict) and "keyName" in reply:
        ably, name = urlsplit(endpoint), quote(str(reply["keyName"]), safe="")
        url = f"{ably.scheme.replace('ws', 'http')}://{ably.netloc}/keys/{name}/requestToken"
        status, reply = await _call("Ably", timeout, "POST", url, {}, reply)
        if isinstance(reply, dict) and isinstance(reply.get("error"), dict):
            raise LinkError(from_code(reply["error"].get("code"), token=True))
        token = _token("Ably", status, reply)
    if token is None:
        raise LinkError(Problem(Cause.ABLY_KEY, f"{_SERVICE} replied without a token.", _CHECK))
    return token


def _origin(url: str) -> tuple[str, str | None, int]:
    parts = urlsplit(url)
    return parts.scheme, parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)


def _token(service: str, status: int, reply: object) -> str | None:
    if not 200 <= status < 300:
        raise LinkError(from_status(status, service))
    if isinstance(reply, str) and reply.startswith("<"):
        raise LinkError(network.portal(service))
    token = reply.get("token") if isinstance(reply, dict) else reply
    return token if isinstance(token, str) and re.fullmatch(r"[!-~]+", token) else None


async def _call(
    service: str, timeout: float, method: str, url: str, headers: dict[str, str], body: Any = None
) -> tuple[int, object]:
    headers = {"Accept": "application/json", "User-Agent": f"pos-catchup/{__version__}", **headers}
    try:
        request = httpx.Request(method, url, headers=headers, json=body)
        status, content = await network.call_once(request, timeout, MAX_REPLY_BYTES)
    except network.CALL_ERRORS as error:
        raise LinkError(network.diagnose(error, service, url)) from None
    content = php.without_notices(content)
    try:
        return status, json.loads(content)
    except (ValueError, RecursionError):
        return status, content.decode(errors="replace").strip()
