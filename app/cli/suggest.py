"""`suggest`: propose the settings from the store's data, and write them if asked."""

import contextlib
import sys
from collections.abc import Iterator, Sequence
from itertools import groupby

from app.cli.terminal import Exit
from app.core.errors import SettingsError
from app.core.questions import Change
from app.core.readings import DataType
from app.core.reconcile import FEWEST_DAYS, Agreement
from app.core.settings import LineSettings
from app.core.suggestions import Progress, Proposal, SourceSuggestions
from app.core.text import count, day_text, plain
from app.engine.service import Service

_MOST_DAYS_LISTED = 10


async def suggest(service: Service, *, write: bool) -> Exit:
    settings = service.require_settings()
    if not settings.sources:
        raise SettingsError("No source is set up.", "Give the path of the sales, buys or closes.")
    with _progress() as show:
        trial = await service.trial(settings)
        found = await trial.suggest(show)
    for kind, source in found.sources.items():
        print(*_report(kind, source), "", sep="\n")
    if not found.changes:
        print("# Nothing to add to config.toml.")
    elif write:
        await service.change_settings(found.changes)
        print(f"# Added {count(len(found.changes), 'setting')} to config.toml.")
    else:
        print("# Nothing was written. `pos-catchup suggest --write` adds these to config.toml.")
    return Exit.DONE if found.is_settled else Exit.OPEN


@contextlib.contextmanager
def _progress() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield lambda done, steps, doing: None
        return
    from tqdm import tqdm

    with tqdm(leave=False, bar_format="{percentage:3.0f}%|{bar}| {desc}") as bar:

        def show(done: int, steps: int, doing: str) -> None:
            bar.n, bar.total = done, steps
            bar.set_description_str(doing)

        yield show


def _report(kind: DataType, source: SourceSuggestions) -> Iterator[str]:
    """All of it is TOML: what is not a setting is a comment."""
    yield f"# {kind.label}: read {count(source.days, 'recent day')}."
    if kind is not DataType.DAILY_CLOSE and source.days:
        yield from (f"# {line}" for line in _comparison(source))
    yield from _settings(source.proposals)
    for question, lines, days in source.questions:
        yield ""
        which = f"{count(lines, 'line')} on {count(days, 'day')}"
        yield f"# QUESTION: {which} {plain(question.statement_for(lines))}."
        yield f"# {plain(question.text)} Those days are held until you add one of these:"
        for answer in question.answers:
            yield f"#   {plain(answer.label)}: {'; '.join(map(_instruction, answer.changes))}"
        if not question.answers:
            # The question leaves out a value that could be private, since it may be logged.
            for value, _, meaning in source.marks.get(question.column, ()):
                change = Change((kind.section, "marks", question.column, plain(value)), "count")
                if meaning is None:
                    yield f'#   {_instruction(change)}, or "return", "skip" or "skip_ticket"'
    for problem in source.problems:
        yield ""
        yield f"# PROBLEM: {plain(str(problem), 1000)}"


def _comparison(source: SourceSuggestions) -> Iterator[str]:
    agreement = source.agreement
    if agreement and agreement.days:
        yield from _agreement(agreement)
        if isinstance(source.settings, LineSettings) and not source.settings.check_against:
            yield f"To check days against it, run this again when {FEWEST_DAYS} or more agree."
    elif not source.days_with_close:
        yield "There is no close for these days, so check a day's total against the register."
    elif not (source.questions or source.problems):
        yield "No figure of the close agrees, so check a day's total against the register."


def _agreement(agreement: Agreement) -> Iterator[str]:
    yield str(agreement)
    differing = agreement.differing
    for day in differing[:_MOST_DAYS_LISTED]:
        yield f"  {day_text(day)}: {agreement.days[day]}"
    if len(differing) > _MOST_DAYS_LISTED:
        yield f"  And {count(len(differing) - _MOST_DAYS_LISTED, 'more day')}."


def _settings(proposals: Sequence[Proposal]) -> Iterator[str]:
    def table(proposal: Proposal) -> tuple[str, ...]:
        return proposal.change.keys[:-1]

    for keys, group in groupby(sorted(proposals, key=table), table):
        yield ""
        yield _heading(keys)
        yield from (f"{_assignment(change)}  # {plain(reason, 300)}" for change, reason in group)


def _instruction(change: Change) -> str:
    what = f"remove {change.keys[-1]}" if change.value is None else _assignment(change)
    return f"{what} under {_heading(change.keys[:-1])}"


def _heading(keys: Sequence[str]) -> str:
    import tomlkit

    return f"[{'.'.join(tomlkit.key(key).as_string() for key in keys)}]"


def _assignment(change: Change) -> str:
    import tomlkit

    return tomlkit.dumps({change.keys[-1]: change.value}).strip()
