"""From a data type's settings to its source."""

from collections.abc import Callable
from datetime import tzinfo
from pathlib import Path

from app.core.clock import Clock
from app.core.readings import DataType
from app.core.settings import CloseSettings, LineSettings
from app.sources.base import Source
from app.sources.cache import Cache
from app.sources.closes import CloseReader
from app.sources.dates import Dates
from app.sources.files import FileSource
from app.sources.layout import Reader
from app.sources.lines import LineReader

_WALL_CLOCK = Clock()


def open_source(
    kind: DataType,
    settings: LineSettings | CloseSettings,
    *,
    zone: tzinfo,
    cache: Path | None,
    password: Callable[[], str | None] = lambda: None,
    clock: Clock = _WALL_CLOCK,
) -> Source:
    """Does no I/O. `cache` is a folder in which to remember the days that each file holds."""
    dates = Dates(settings, kind.section, zone)
    reader: Reader
    if isinstance(settings, CloseSettings):
        reader = CloseReader(settings, dates)
    else:
        reader = LineReader(kind, settings, dates)
    if settings.path is not None:
        shape = settings.model_dump_json(include={"path", "date_order", "columns", "known_fields"})
        remembered = Cache(cache, f"{kind} {zone} {shape}")
        return FileSource(settings.path, settings, reader, remembered, clock)

    from app.sources.database import DatabaseSource

    if settings.sqlite is not None:
        from app.sources.sqlite import Sqlite

        return DatabaseSource(Sqlite(settings.sqlite), settings.query or "", reader)

    from app.sources.odbc import Odbc

    odbc = Odbc(settings.odbc or "", password, zone, clock)
    return DatabaseSource(odbc, settings.query or "", reader)
