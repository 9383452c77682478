"""What the running engine says of itself. It goes through the journal, for other processes."""

from dataclasses import dataclass, replace
from typing import Any

from app.core.clock import Clock
from app.core.errors import Problem
from app.core.link import Link, LinkState
from app.core.readings import DataType
from app.engine.journal.journal import Journal
from app.engine.journal.saved_values import Saved


@dataclass(frozen=True, slots=True)
class Finding:
    """A problem that belongs to no one day."""

    problem: Problem
    since: float
    # The type whose source has the problem, if a source has it.
    kind: DataType | None = None


@dataclass(frozen=True, slots=True)
class Live:
    """It means nothing once the engine that wrote it has gone."""

    awake_since: float = 0
    resident: bool = False
    # Why the engine cannot work at all.
    fault: Problem | None = None
    link: Link = Link(LinkState.OFF)  # noqa: RUF009
    paused_until: float | None = None
    findings: tuple[Finding, ...] = ()


LIVE = Saved[Live]("live", Live, Live())


class LiveStatus:
    def __init__(self, journal: Journal, clock: Clock) -> None:
        self.current = Live(awake_since=clock.now())
        self._journal = journal
        self._clock = clock
        self._findings: dict[str, Finding] = {}

    @property
    def paused(self) -> bool:
        return self.current.paused_until is not None

    def publish(self, **changes: Any) -> None:
        self.current = replace(self.current, **changes)
        self._journal.saved.set(LIVE, self.current)

    def report(self, topic: str, problem: Problem | None) -> None:
        """Set or clear the one standing problem on a topic. A source's topic is its DataType."""
        old = self._findings.get(topic)
        if problem == (old and old.problem):
            return
        if problem:
            since = old.since if old else self._clock.now()
            kind = topic if isinstance(topic, DataType) else None
            self._findings[topic] = Finding(problem, since, kind)
        else:
            del self._findings[topic]
        self.publish(findings=tuple(self._findings.values()))
