"""Decides when a person is interrupted: when they must act, and when their resync ends."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from app.core.outcomes import State
from app.engine.journal.queries import RequestView
from app.engine.status.attention import Attention, standing
from app.ui.words import request_title

# A trouble that returns within this long is the same trouble.
MEMORY = 3600.0
# Just after a start or a wake, the journal still holds trouble that may be over.
SETTLE = 90.0
# The tray looks once a minute, so a longer gap means that the PC slept.
SLEPT = 150.0


@dataclass(frozen=True, slots=True)
class Announcement:
    title: str
    body: str
    # The resync that it is about, if it is about one.
    request_id: str | None = None
    good: bool = False


class Announcer:
    def __init__(self) -> None:
        self._told: dict[str, float] = {}
        # For each resync, whether its delay has been told.
        self._resyncs: dict[str, bool] = {}
        self._awake_since = self._looked = float("-inf")

    def follow(self, request_id: str) -> None:
        self._resyncs[request_id] = False

    def troubles(self, items: Sequence[Attention], now: float) -> Announcement | None:
        if abs(now - self._looked) > SLEPT:
            self._awake_since = now
        self._looked = now
        settled = now - self._awake_since >= SETTLE
        urgent = [i for i in items if i.urgent and (settled or standing(i.problem, 0).urgent)]
        new = [item for item in urgent if item.key not in self._told]
        present = {item.key for item in items} & self._told.keys()
        self._told = {key: at for key, at in self._told.items() if now - at < MEMORY}
        self._told |= dict.fromkeys([*present, *(item.key for item in new)], now)
        if not new:
            return None
        more = f" (and {len(new) - 1:,} more)" if len(new) > 1 else ""
        what = new[0].heading or new[0].problem.title
        return Announcement(
            "POS Catchup needs attention", f"{what}{more}\nClick to see what to do."
        )

    def resyncs(self, find: Callable[[str], RequestView | None]) -> list[Announcement]:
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
            body = f"{request_title(request)}\n{request.result}"
            ended.append(Announcement(title, body, request_id, request.complete))
        return ended
