"""A source's remedies name settings in config.toml. Here there is a control for each."""

from collections.abc import Collection, Sequence
from datetime import date

from app.core.errors import Problem, Setting
from app.core.questions import Change
from app.core.text import count, plain, span_text

_OPTIONS = "under Columns and options, More options"
_CONTROLS = {
    Setting.PATH: "Check the file or folder under Store data.",
    Setting.QUERY: "Check the query under Store data.",
    Setting.DATE_ORDER: f"If they are all written so, change “Dates are written” {_OPTIONS}.",
    Setting.DATE_COLUMN: "Under Columns and options, choose the date column or “From file name”.",
    Setting.COLUMN: "Choose the right columns under Columns and options.",
    Setting.OPTIONAL_COLUMN: "Choose it under Columns and options, or choose None there.",
    Setting.FILES_ADD_UP: f"If each register has its own file, check that box {_OPTIONS}.",
    Setting.CLOSES_ADD_UP: f"If each register has its own close, check that box {_OPTIONS}.",
    Setting.CHECK_AGAINST: f"If it is the wrong figure to check against, change it {_OPTIONS}.",
    Setting.EARLIEST_DATE: "Set the day on which the data starts under Sending, More options.",
    Setting.ODBC_CONNECTION: "Check that the database is running, and the names in the connection.",
    Setting.ODBC_PASSWORD: "Check the user name and the password.",
    Setting.API_KEY: "Enter the store's API key on the Store page.",
    Setting.ABLY_KEY: "Enter the store's Ably key under Live requests.",
}
_MOST_LISTED = 100


def on_screen(problem: Problem) -> str:
    remedy = _CONTROLS[problem.setting] if problem.setting else problem.remedy
    return f"{problem.title} {remedy}".strip()


def proposal_text(change: Change, reason: str) -> str:
    """The reason for a mark does not name its value."""
    match change.keys:
        case (_, "marks", column, value):
            return plain(f"{column} “{value}”: {reason}", 400)
        case _:
            return plain(reason, 400)


def days_text(days: Collection[date]) -> str:
    return f"{count(len(days), 'day')}, {span_text(min(days), max(days))}"


def listing(lines: Sequence[str]) -> str:
    """A label of thousands of lines would stall the window."""
    rest = len(lines) - _MOST_LISTED
    return "\n".join([*lines[:_MOST_LISTED], *([f"And {rest:,} more."] if rest > 0 else [])])
