"""One line of the tests that `check` and the Support page run."""

from dataclasses import dataclass

from app.core.errors import Problem


@dataclass(frozen=True, slots=True)
class Verdict:
    name: str
    detail: str = ""
    problem: Problem | None = None
    # Left out by choice, which is no failure.
    off: bool = False

    @property
    def text(self) -> str:
        return str(self.problem or self.detail)

    def __str__(self) -> str:
        mark = "FAIL" if self.problem else "off " if self.off else "ok  "
        return f"{mark}  {self.name}: {self.text}"
