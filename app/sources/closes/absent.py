"""Figures that the settings name and the POS no longer reports."""

from collections.abc import Iterable

from app.core.errors import Cause, Problem, Setting
from app.core.readings import Close
from app.core.settings import CloseSettings
from app.core.text import count, plain
from app.sources.closes.fields import FieldChoice

RECENT_CLOSES = 14


def absent_figures(settings: CloseSettings, recent: Iterable[Close]) -> list[Problem]:
    """One problem for each named figure that none of the closes has. Uploads just omit it."""
    closes = list(recent)
    present = {name for close in closes for name in close.fields}
    return [
        Problem(
            Cause.MAPPING,
            f'"{plain(theirs, 60)}" is not in the last {count(len(closes), "close")}, '
            f"so {plain(ours, 60)} is not sent.",
            "If the POS has renamed it, choose it again in Settings, or under "
            "[daily_close.columns]. If it has gone for good, remove it there.",
            setting=Setting.OPTIONAL_COLUMN,
        )
        for ours, theirs in FieldChoice(settings).renamed.items()
        if closes and theirs and ours not in present
    ]
