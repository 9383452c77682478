"""A source's remedies name settings in config.toml. Here there is a control for each."""

from app.core.errors import Problem

_CONTROLS = {
    "date_order =": "If they are all written so, change “Dates are written” under More options.",
    "files_add_up =": "If each register has its own file, tick that under More options.",
    "set-key odbc": "Check the user name and the password.",
    "named in odbc": "Check that the database is running, and the names in the connection.",
    'set date = ""': "Choose the date column, or “From file name”.",
    "If there is none": "Choose it from the drop-downs, or choose None if there is none.",
    ".columns]": "Choose the right columns from the drop-downs.",
}


def on_screen(problem: Problem) -> str:
    remedy = next((ours for sign, ours in _CONTROLS.items() if sign in problem.remedy), None)
    title = problem.title
    for order, words in (("mdy", "month-first dates"), ("dmy", "day-first dates")):
        title = title.replace(f'date_order = "{order}"', words)
    return f"{title} {remedy or problem.remedy}".strip()
