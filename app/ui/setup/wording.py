"""A source's remedies name settings in config.toml. Here there is a control for each."""

from app.core.errors import Problem, Setting

_CONTROLS = {
    Setting.DATE_ORDER: (
        "If they are all written so, change “Dates are written” under More options."
    ),
    Setting.FILES_ADD_UP: "If each register has its own file, tick that under More options.",
    Setting.ODBC_PASSWORD: "Check the user name and the password.",
    Setting.ODBC_CONNECTION: "Check that the database is running, and the names in the connection.",
    Setting.DATE_COLUMN: "Choose the date column, or “From file name”.",
    Setting.OPTIONAL_COLUMN: "Choose it from the drop-downs, or choose None if there is none.",
    Setting.COLUMN: "Choose the right columns from the drop-downs.",
}


def on_screen(problem: Problem) -> str:
    remedy = _CONTROLS.get(problem.setting) if problem.setting else None
    return f"{problem.title} {remedy or problem.remedy}".strip()
