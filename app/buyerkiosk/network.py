"""The PC's own certificates and proxy, and plain words for a connection that failed."""

import asyncio
import contextlib
import socket
import ssl
import sys
import urllib.request
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache
from urllib.parse import urlsplit

import httpx
import truststore

from app.core.errors import Cause, Problem
from app.core.settings import is_loopback

# A certificate's `verify_code`: OpenSSL's X509_V_ERR_*, then Windows' CERT_E_*.
_OUT_OF_DATE = (9, 10, 0x800B0101)
_WRONG_NAME = (62, 64, 0x800B010F)
_KEY = r"Software\Microsoft\Windows\CurrentVersion\Internet Settings"
_SIGN_IN = "Open any site in a browser and sign in. If none asks, tell whoever runs the network."
_CHECK_INTERNET = "Check the internet connection. The app will try again by itself."
_CHECK_PROXY = "Check the PC's proxy settings, or ask whoever runs the network."
# All that a call can raise when it gets no reply. `diagnose` explains each.
CALL_ERRORS = (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError)


class UnusableProxyError(ValueError):
    pass


@cache
def tls_context() -> ssl.SSLContext:
    """Shared by every connection, so none may ask for HTTP/2: that would change it for all."""
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def proxy_for(url: str) -> str | None:
    """Raises UnusableProxyError rather than bypass a proxy that is not an HTTP one."""
    parts = urlsplit(url)
    if not parts.hostname or is_loopback(parts.hostname):
        return None
    # Only loopback is ever reached without TLS, so the proxy for HTTPS is the one that counts.
    variables = urllib.request.getproxies_environment()
    proxy = variables.get("https") or variables.get("all") or _windows_proxy(parts.hostname)
    if not proxy or urllib.request.proxy_bypass_environment(parts.netloc):  # type: ignore[attr-defined]
        return None
    try:
        address = urlsplit(proxy if "://" in proxy else f"http://{proxy}")
        if address.scheme in ("http", "https") and address.hostname and address.port != 0:
            return f"{address.scheme}://{address.netloc}"
    except ValueError:
        pass
    raise UnusableProxyError


def _windows_proxy(host: str) -> str | None:
    """urllib's own reading of the exceptions looks the host up in DNS, before Python 3.11.9."""
    if sys.platform == "win32":
        import winreg

        with contextlib.suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, _KEY) as key:
            if is_excepted(host, str(winreg.QueryValueEx(key, "ProxyOverride")[0])):
                return None
        proxies: dict[str, str] = urllib.request.getproxies_registry()  # type: ignore[attr-defined]
        return proxies.get("https")
    return None


def is_excepted(host: str, exceptions: str) -> bool:
    """By a list in Windows' form, such as `*.example.com; <local>`."""
    patterns = [entry.strip().removeprefix("https://") for entry in exceptions.lower().split(";")]
    return any(
        "." not in host if pattern == "<local>" else fnmatchcase(host, pattern.removesuffix(":443"))
        for pattern in patterns
    )


def transport(url: str) -> httpx.AsyncHTTPTransport:
    proxy = None
    if address := proxy_for(url):
        secure = address.startswith("https:")
        proxy = httpx.Proxy(address, ssl_context=tls_context() if secure else None)
    return httpx.AsyncHTTPTransport(verify=tls_context(), proxy=proxy)


async def call_once(request: httpx.Request, timeout: float, most_bytes: int) -> tuple[int, bytes]:
    """The status and body, by a bare transport, which follows no redirect and logs no address."""
    async with asyncio.timeout(timeout), transport(str(request.url)) as connection:
        response = await connection.handle_async_request(request)
        return response.status_code, await read_reply(response, most_bytes)


async def read_reply(response: httpx.Response, most_bytes: int) -> bytes:
    content = bytearray()
    async for chunk in response.aiter_raw():
        content += chunk
        if len(content) > most_bytes:
            raise httpx.ReadError("The reply is too long.")
    return bytes(content)


def diagnose(error: BaseException, service: str, url: str = "") -> Problem:
    """An error's own text may hold a key, so none of it is quoted. `url` is what was called."""
    chain = list(_chain(error))

    def has(*kinds: type[BaseException]) -> bool:
        return any(isinstance(link, kinds) for link in chain)

    for link in chain:
        if isinstance(link, ssl.SSLCertVerificationError):
            return _certificate(getattr(link, "verify_code", None), service)
        if isinstance(link, ssl.SSLError) and "WRONG_VERSION_NUMBER" in str(link):
            return portal(service)
        if isinstance(link, httpx.ProxyError):
            return proxy_refusal(str(link).startswith("407"), service)
    if has(UnusableProxyError):
        title = "The PC's proxy setting is not the address of an HTTP proxy."
        return Problem(Cause.NETWORK, title, _CHECK_PROXY)
    if has(socket.gaierror, ConnectionRefusedError) and proxy_for(url):
        title = f"The network's proxy cannot be reached, so neither can {service}."
        return Problem(Cause.NETWORK, title, _CHECK_PROXY)
    if has(socket.gaierror):
        title = f"This PC cannot look up {service}'s address; it may be offline."
    elif has(ConnectionRefusedError):
        title = f"{service}, or a firewall on the way, refused the connection."
    elif has(TimeoutError, httpx.TimeoutException):
        title = f"{service} did not answer in time."
    else:
        title = f"The connection to {service} failed."
    return Problem(Cause.NETWORK, title, _CHECK_INTERNET)


def portal(service: str) -> Problem:
    title = f"Something else answered in place of {service}; the network may want a sign-in."
    return Problem(Cause.PORTAL, title, _SIGN_IN)


def proxy_refusal(wants_password: bool, service: str) -> Problem:
    what = "asks for a password" if wants_password else f"does not connect to {service}"
    remedy = f"Ask whoever runs the network to let {service} through."
    return Problem(Cause.NETWORK, f"The network's proxy {what}.", remedy)


def _certificate(code: int | None, service: str) -> Problem:
    if code in _OUT_OF_DATE:
        title = f"This PC's clock may be wrong: by its date, {service}'s certificate is not valid."
        return Problem(Cause.CLOCK, title, "Set the PC's date, time and time zone.")
    if code in _WRONG_NAME:
        title = f"Another site answered in place of {service}; the network may want a sign-in."
        return Problem(Cause.PORTAL, title, _SIGN_IN)
    return Problem(
        Cause.CERTIFICATE,
        f"This PC does not trust the certificate shown for {service}.",
        "If a browser asks you to sign in to the network, do so. Otherwise ask whoever runs "
        "the network to install their firewall's certificate on this PC.",
    )


def _chain(error: BaseException) -> Iterator[BaseException]:
    """The error and all that led to it: libraries wrap the real cause several deep."""
    waiting: list[BaseException | None] = [error]
    seen = set()
    while waiting:
        link = waiting.pop()
        if link is not None and id(link) not in seen:
            seen.add(id(link))
            yield link
            waiting += [link.__context__, link.__cause__]
            if isinstance(link, BaseExceptionGroup):
                waiting += link.exceptions
