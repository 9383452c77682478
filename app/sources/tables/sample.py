"""A few rows of a table, for the setup screen."""

from collections.abc import Sequence

from app.core.readings import Sample
from app.sources.formats.sheets import Row, cell_of
from app.sources.tables.cells import text
from app.sources.tables.layout import Layout

SAMPLE_ROWS = 8


def sample_of(file: str, layout: Layout, rows: Sequence[Row]) -> Sample:
    width = range(len(layout.headers))
    shown = [[text(cell_of(row, n)) for n in width] for row in rows if any(map(text, row))]
    problem = layout.fault.problem(file, file or None) if layout.fault else None
    return Sample(file, list(layout.headers), shown[-SAMPLE_ROWS:], layout.mapping, problem)
