"""Stands in for Healthchecks' ping routes (https://healthchecks.io/docs/http_api/)."""

import asyncio
import re
import secrets
import uuid
from dataclasses import dataclass
from typing import Literal

from aiohttp import web

BODY_LIMIT = 100_000
_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_PATH = re.compile(
    rf"(?:(?P<uuid>{_UUID})|(?P<key>[\w-]{{22}})/(?P<slug>[a-z0-9_-]+))"
    r"(?:/(?P<signal>start|fail|log|\d{1,3}))?"
)


@dataclass(frozen=True, slots=True)
class Ping:
    # "success", "fail", "start" or "log"
    kind: str
    body: str
    headers: dict[str, str]


class PracticeHealthchecks:
    """One check, which can be pinged by its UUID, or by the project's ping key and its slug."""

    def __init__(self, slug: str) -> None:
        self.uuid = str(uuid.uuid4())
        self.ping_key = secrets.token_urlsafe(16)
        self.slug = slug
        self.status: Literal["new", "up", "down"] = "new"
        self.pings: list[Ping] = []
        # Every call, whether or not it was recorded as a ping.
        self.calls = 0
        # Lasts until it is unset.
        self.fault: Literal["hang", "rate_limit", "server_error", "sign_in_page"] | None = None

    def routes(self) -> list[web.RouteDef]:
        # `web.get` serves HEAD too.
        return [method("/ping/{path:.*}", self._serve) for method in (web.get, web.post)]

    async def _serve(self, request: web.Request) -> web.Response:
        self.calls += 1
        if self.fault == "hang":
            await asyncio.Event().wait()
        if self.fault == "server_error":
            return web.Response(status=502, text="Bad Gateway")
        if self.fault == "sign_in_page":
            return web.Response(text="<html>Sign in to continue</html>", content_type="text/html")
        path = _PATH.fullmatch(request.match_info["path"])
        if path is None or (kind := _kind(path["signal"])) is None:
            return web.Response(status=400, text="invalid url format")
        if refusal := self._refusal(path):
            return refusal
        body = (await request.read())[:BODY_LIMIT].decode(errors="replace")
        self.pings.append(Ping(kind, body, dict(request.headers)))
        if kind in ("success", "fail"):
            self.status = "up" if kind == "success" else "down"
        return web.Response(text="OK", headers={"Ping-Body-Limit": str(BODY_LIMIT)})

    def _refusal(self, path: re.Match[str]) -> web.Response | None:
        """A UUID's refusals have the status 200, and only a slug's have one of their own."""
        if path["uuid"]:
            if path["uuid"] != self.uuid:
                return web.Response(text="OK (not found)")
            return web.Response(text="OK (rate limited)") if self.fault else None
        if (path["key"], path["slug"]) != (self.ping_key, self.slug):
            return web.Response(status=404, text="not found")
        return web.Response(status=429, text="rate limit exceeded") if self.fault else None


def _kind(signal: str | None) -> str | None:
    """A number is a program's exit status, from 0 to 255."""
    if signal is None:
        return "success"
    if not signal.isdecimal():
        return signal
    if int(signal) > 255:
        return None
    return "fail" if int(signal) else "success"
