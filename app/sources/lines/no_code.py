"""Lines with a description and no code, such as a bag or an open-price item."""

from app.core.text import plain
from app.sources.lines.line_columns import DayLines


def find_lines_without_code(day: DayLines) -> set[int]:
    return {n for n, line in enumerate(day.lines) if not line.code and line.description}


def use_descriptions_as_codes(day: DayLines, rows: set[int]) -> None:
    for n in rows:
        line = day.lines[n]
        code = plain(line.description, len(line.description))
        day.lines[n] = line._replace(code=code, code_is_description=True)
