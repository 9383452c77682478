"""Follows a "Check now" from the click to what it found."""

from app.engine.service import CheckSummary, Service

# An engine with a fault never answers, and the button must not say "Checking" for good.
LONGEST_WAIT_SECONDS = 300
RESULT_SHOWN_SECONDS = 300


class ManualCheck:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._asked_at = float("-inf")
        self._result: CheckSummary | None = None

    @property
    def is_running(self) -> bool:
        waited = self._service.clock.now() - self._asked_at
        return self._result is None and waited < LONGEST_WAIT_SECONDS

    @property
    def recent_result(self) -> CheckSummary | None:
        result = self._result
        fresh = result and self._service.clock.now() - result.at < RESULT_SHOWN_SECONDS
        return result if fresh else None

    def start(self) -> None:
        self._asked_at, self._result = self._service.clock.now(), None
        self._service.check_now()

    def poll(self) -> CheckSummary | None:
        """Returns the result once, when the check has just ended."""
        last = self._service.last_check() if self.is_running else None
        if last and last.asked and last.at >= self._asked_at:
            self._result = last
            return last
        return None
