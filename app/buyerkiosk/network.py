"""The PC's own certificates and proxy, and plain words for a connection that failed."""

import socket
import ssl
import urllib.request
from collections.abc import Iterator
from functools import cache
from urllib.parse import urlsplit

import httpx
import truststore

from app.core.errors import Cause, Problem
from app.core.settings import is_loopback

# A certificate's `verify_code`: OpenSSL's X509_V_ERR_*, then Windows' CERT_E_*.
_OUT_OF_DATE = (9, 10, 0x800B0101)
_WRONG_NAME = (62, 64, 0x800B010F)
_SIGN_IN = "Open any site in a browser and sign in. If none asks, tell whoever runs the network."
_CHECK_LINE = "Check the internet connection. The app will try again by itself."
_CHECK_PROXY = "Check the PC's proxy settings, or ask whoever runs the network."


class UnusableProxyError(ValueError):
    pass


@cache
def tls_context() -> ssl.SSLContext:
    """Shared by every connection, so none may ask for HTTP/2: that would change it for all."""
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def proxy_for(url: str) -> str | None:
    """Raises UnusableProxyError rather than go round a proxy that is not an HTTP one."""
    parts = urlsplit(url)
    if not parts.hostname or is_loopback(parts.hostname):
        return None
    # Only loopback is ever reached without TLS, so the proxy for HTTPS is the one that counts.
    proxies = urllib.request.getproxies()
    proxy = proxies.get("https") or proxies.get("all")
    if not proxy or urllib.request.proxy_bypass(parts.netloc):
        return None
    try:
        address = urlsplit(proxy if "://" in proxy else f"http://{proxy}")
        if address.scheme in ("http", "https") and address.hostname and address.port != 0:
            return f"{address.scheme}://{address.netloc}"
    except ValueError:
        pass
    raise UnusableProxyError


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
            return _proxy_refusal(str(link).startswith("407"), service)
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
    return Problem(Cause.NETWORK, title, _CHECK_LINE)


def portal(service: str) -> Problem:
    title = f"Something else answered in place of {service}; the network may want a sign-in."
    return Problem(Cause.PORTAL, title, _SIGN_IN)


def _proxy_refusal(wants_password: bool, service: str) -> Problem:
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
    """The error and all that led to it: libraries wrap the telling one several deep."""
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
