"""Ably's refusals in plain words. Its own text is never quoted, since it may hold the key."""

from app.buyerkiosk import network
from app.core.errors import AppError, Cause, Problem

_AGAIN = "The app will try again by itself."
_NEW_KEY = "Ask BuyerKiosk for this store's Ably key, and enter it in Settings."
_TELL = "If this lasts, tell BuyerKiosk."
LOST = Problem(Cause.NETWORK, "The connection to Ably was lost.", _AGAIN)
WRONG_KEY = Problem(Cause.ABLY_KEY, "Ably does not accept the Ably key: it is wrong.", _NEW_KEY)


class LinkError(AppError):
    """This connection is of no more use."""


def from_code(code: object, *, token: bool) -> Problem:
    """`token` says that the credential came from auth_url, so no one here can enter another."""
    if not isinstance(code, int):
        return LOST
    remedy = _TELL if token else _NEW_KEY
    if code == 50003:
        return network.diagnose(TimeoutError(), "Ably")
    if code == 40160:
        title = f"The Ably {'token' if token else 'key'} may not listen on this store's channel."
        return Problem(Cause.ABLY_KEY, title, f"Check the store ID in Settings. {remedy}")
    if 40110 <= code < 40130 or code // 100 in (403, 429) or code in (40150, 80021):
        title = f"BuyerKiosk's Ably account is restricted or over a limit ({code})."
        return Problem(Cause.SERVER, title, _TELL)
    if 40130 <= code < 40140:
        return Problem(Cause.ABLY_KEY, "The Ably key has expired or was withdrawn.", remedy)
    if code in (40005, 40400) or 40100 <= code < 40200:
        title = f"Ably does not accept BuyerKiosk's token ({code})."
        return Problem(Cause.ABLY_KEY, title, _TELL) if token else WRONG_KEY
    if 50000 <= code < 60000:
        return Problem(Cause.SERVER, f"Ably has a fault ({code}).", _AGAIN)
    return LOST


def from_status(status: int, service: str) -> Problem:
    """For an HTTP reply that is neither what was asked for nor an error of Ably's own."""
    if status < 400 or status == 511:
        return network.portal(service)
    if status in (408, 429) or status >= 500:
        return Problem(Cause.SERVER, f"{service} is busy or has a fault ({status}).", _AGAIN)
    title = f"{service}, or a firewall on the way, turned this PC away ({status})."
    return Problem(Cause.NETWORK, title, f"Ask whoever runs the network to let {service} through.")
