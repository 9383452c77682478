"""`cancel` and `approve`: a person's decisions, on a PC that runs with no window."""

from hashlib import sha256

from app.cli.terminal import Exit
from app.core.errors import SettingsError
from app.engine.service import Action, Attention, Service

_APPROVALS = (Action.SEND_ANYWAY, Action.CONFIRM, Action.SEND_UNPROVED)


def approval_word(item: Attention) -> str | None:
    """It changes with the data, so that an approval covers only what `status` showed."""
    if set(_APPROVALS).isdisjoint(item.actions):
        return None
    return sha256(repr((item.key, item.jobs, item.digests, item.details)).encode()).hexdigest()[:8]


async def approve(service: Service, word: str) -> Exit:
    items = service.overview(running=False).attention
    item = next((item for item in items if approval_word(item) == word), None)
    if item is None:
        raise SettingsError("There is no such hold, or its data has changed.", "Run `status`.")
    service.act(item, next(action for action in item.actions if action in _APPROVALS))
    when = "now" if service.instance.taken else "when the app next runs"
    print(f"Approved. It goes {when}.")
    return Exit.DONE


async def cancel(service: Service, request_id: str) -> Exit:
    if service.views.request(request_id) is None:
        raise SettingsError("There is no request with that ID.", "Run `status`.")
    service.cancel(request_id)
    print("Canceled, apart from days that are sent or that another request wants.")
    return Exit.DONE
