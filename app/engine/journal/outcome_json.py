"""An outcome as the JSON that the journal keeps. A new field of Outcome needs a default."""

from dataclasses import replace
from functools import cache

from pydantic import TypeAdapter

from app.core.outcomes import Outcome
from app.core.readings import BadLine

KEPT_BAD_LINES = 100


@cache
def outcome_json() -> TypeAdapter[Outcome]:
    return TypeAdapter(Outcome)


def dump_outcome(outcome: Outcome) -> str:
    bad = tuple(map(_without_answers, outcome.bad[:KEPT_BAD_LINES]))
    kept = replace(outcome, bad=bad, zero_codes=())
    return outcome_json().dump_json(kept, exclude_defaults=True).decode()


def load_outcome(text: str) -> Outcome:
    return outcome_json().validate_json(text)


def _without_answers(line: BadLine) -> BadLine:
    """They are kept once, in the outcome's `questions`."""
    return replace(line, question=replace(line.question, answers=())) if line.question else line
