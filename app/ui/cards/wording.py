"""What a card says, and what its buttons are called."""

from app.core.errors import Cause
from app.engine.service import Action, Attention
from app.ui.formatting import remedy_text
from app.ui.widgets import shorten

LABELS = {
    Action.API_KEY: "Enter a new API key",
    Action.ABLY_KEY: "Enter a new Ably key",
    Action.SETTINGS: "Open Settings",
    Action.RESYNC: "Resync…",
    Action.SEND_VALID: "Send the valid lines",
    Action.SEND_ANYWAY: "Send anyway",
    Action.SEND_UNPROVED: "Send these days",
    Action.CONFIRM: "This is right, send it",
    Action.RETRY: "Try again",
    Action.CANCEL: "Set aside",
    Action.DISMISS: "Dismiss",
}
# Where the cause gives an action a more exact name.
_LABELS_BY_CAUSE = {
    (Cause.MISSING_EXPORT, Action.CANCEL): "It will never come",
    (Cause.READ_DIFFERENTLY, Action.SEND_ANYWAY): "Send the new figures",
    (Cause.READ_DIFFERENTLY, Action.DISMISS): "Keep what was sent",
    (Cause.DIFFERS_FROM_CLOSE, Action.DISMISS): "Keep what was sent",
    (Cause.UNCONFIRMED_MAPPING, Action.CONFIRM): "Replace them",
    (Cause.SUSPECTED_GAP, Action.DISMISS): "Set aside",
}
_FINAL = "What is sent to BuyerKiosk cannot be taken back."
# Nothing can be taken back from BuyerKiosk, so these actions are confirmed first.
_WARNINGS = {
    Action.SEND_VALID: "The other lines are left out, so BuyerKiosk's totals will be too low. "
    "Each day stays marked as partly sent.",
    Action.SEND_ANYWAY: _FINAL,
    Action.SEND_UNPROVED: f"This replaces what BuyerKiosk has for these days. {_FINAL}",
    Action.CONFIRM: _FINAL,
    Action.CANCEL: "POS Catchup stops trying, and stops reminding you. The Days page still shows "
    "what is missing, and can resend it.",
}
# These send what the app has doubts about, or give up, so none is made to look like the default.
_NEVER_RECOMMENDED = {
    Action.SEND_VALID,
    Action.SEND_ANYWAY,
    Action.SEND_UNPROVED,
    Action.CANCEL,
    Action.DISMISS,
}
# A cashier has no way to fix these.
_FOR_SUPPORT = {
    Cause.SETTINGS,
    Cause.KEYRING,
    Cause.INTERNAL,
    Cause.MAPPING,
    Cause.CONFLICT,
    Cause.BAD_LINES,
    Cause.READ_DIFFERENTLY,
    Cause.FIELDS_GONE,
    Cause.UNCONFIRMED_MAPPING,
    Cause.UNCONFIRMED_BOUNDARY,
    Cause.CERTIFICATE,
    Cause.ABLY_KEY,
    Cause.NOT_FOUND,
    Cause.REJECTED,
    Cause.SERVER_COUNTS,
}


def label(item: Attention, action: Action) -> str:
    return _LABELS_BY_CAUSE.get((item.problem.cause, action), LABELS[action])


def is_recommended(item: Attention, action: Action) -> bool:
    return item.urgent and action not in _NEVER_RECOMMENDED and not _is_for_support(item)


def summary(item: Attention) -> str:
    return "\n".join(filter(None, [item.heading, shorten(item.problem.title, 180)]))


def remedy(item: Attention) -> str:
    """The remedy for a mistake in config.toml is to edit it, which staff are never asked to do."""
    return "" if item.problem.cause is Cause.SETTINGS else remedy_text(item.problem)


def help_text(item: Attention, contact: str) -> str:
    if not item.urgent:
        return ""
    if _is_for_support(item):
        return f"This needs someone who knows the store's setup. {contact}"
    return f"{'Not sure' if item.question else 'Need help'}? {contact}"


def confirmation(item: Attention, action: Action) -> tuple[str, str] | None:
    """The title and text of the box that confirms an action, if it needs one."""
    if action not in _WARNINGS:
        return None
    title = "Leave this unsent?" if action is Action.CANCEL else "Send this now?"
    return title, "\n\n".join(filter(None, [summary(item), _WARNINGS[action]]))


def _is_for_support(item: Attention) -> bool:
    if item.question:
        return not item.question.answers
    return item.problem.cause in _FOR_SUPPORT
