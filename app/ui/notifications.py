"""Decides when a person is interrupted: for a problem, daily while it lasts, and for a resync."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from app.core.outcomes import State
from app.engine.service import Attention, RequestView, standing
from app.ui.cards.wording import summary
from app.ui.formatting import request_title

# A problem that returns within this long is not announced again.
SAME_PROBLEM_SECONDS = 3600.0
# Just after a start or a wake, the journal still holds problems that may be over.
STARTUP_GRACE_SECONDS = 90.0
# The tray looks once a minute, so a longer gap means that the PC slept.
SLEEP_GAP_SECONDS = 150.0
# Windows hides notifications while a POS fills the screen, so one that stands is repeated.
REMINDER_SECONDS = 24 * 3600.0


@dataclass(frozen=True, slots=True)
class Notification:
    title: str
    body: str
    # The resync that it is about, if it is about one.
    request_id: str | None = None
    good: bool = False


class Notifier:
    def __init__(self) -> None:
        self._last_seen: dict[str, float] = {}
        # For each resync that a person started: have they been told that it is delayed?
        self._resyncs: dict[str, bool] = {}
        self._awake_since = self._last_call = self._last_notified = float("-inf")

    def follow(self, request_id: str) -> None:
        self._resyncs[request_id] = False

    def about_problems(self, items: Sequence[Attention], now: float) -> Notification | None:
        if abs(now - self._last_call) > SLEEP_GAP_SECONDS:
            self._awake_since = now
        self._last_call = now
        settled = now - self._awake_since >= STARTUP_GRACE_SECONDS
        urgent = [i for i in items if i.urgent and (settled or standing(i.problem, 0).urgent)]
        new = [item for item in urgent if item.key not in self._last_seen]
        present = {item.key for item in items} & self._last_seen.keys()
        self._last_seen = {
            key: at for key, at in self._last_seen.items() if now - at < SAME_PROBLEM_SECONDS
        }
        self._last_seen |= dict.fromkeys([*present, *(item.key for item in new)], now)
        if not new and now - self._last_notified >= REMINDER_SECONDS:
            new = urgent
        if not new:
            return None
        self._last_notified = now
        more = f" (and {len(new) - 1:,} more)" if len(new) > 1 else ""
        what = summary(new[0])
        return Notification(
            "POS Catchup needs attention", f"{what}{more}\nClick to see what to do."
        )

    def about_resyncs(self, find: Callable[[str], RequestView | None]) -> list[Notification]:
        ended = []
        for request_id, delayed in list(self._resyncs.items()):
            request = find(request_id)
            if request is None or State.CANCELLED in request.counts:
                del self._resyncs[request_id]
                continue
            waiting = State.WAITING in request.counts
            if request.sending or (waiting and delayed):
                continue
            if waiting:
                self._resyncs[request_id] = True
            else:
                del self._resyncs[request_id]
            title = "Resync finished" if request.complete else "Resync is not complete"
            body = f"{request_title(request)}\n{request.result_in_days}"
            ended.append(Notification(title, body, request_id, request.complete))
        return ended
