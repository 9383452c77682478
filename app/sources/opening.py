"""From a data type's settings to its source."""

from collections.abc import Callable
from datetime import tzinfo
from pathlib import Path

from app.core.clock import Clock
from app.core.readings import DataType
from app.core.settings import CloseSettings, LineSettings
from app.sources.closes.reader import CloseReader
from app.sources.folder.folder_source import FolderSource
from app.sources.folder.index_cache import IndexCache
from app.sources.lines.reader import LineReader
from app.sources.source import Source
from app.sources.tables.dates import Dates
from app.sources.tables.layout import Reader

_WALL_CLOCK = Clock()
# Changing one of these does not change which days a file holds, or whether it can be read.
_APPLIED_AFTER_READING = {"ignore_codes", "combine_lines", "check_against", "files_add_up"}
_APPLIED_AFTER_READING |= {"price_is_each", "marks"}


def reader_for(kind: DataType, settings: LineSettings | CloseSettings, zone: tzinfo) -> Reader:
    dates = Dates(settings, kind.section, zone)
    if isinstance(settings, CloseSettings):
        return CloseReader(settings, dates)
    return LineReader(kind, settings, dates)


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
    reader = reader_for(kind, settings, zone)
    query = (settings.query or "").strip()
    if settings.path is not None and not query:
        index_cache = IndexCache(cache, f"{kind} {zone} {_indexed_by(settings)}")
        return FolderSource(settings.path, settings, reader, index_cache, clock)

    from app.sources.sql.query_source import QuerySource

    if settings.path is not None:
        from app.sources.sql.files.database import FileDatabase

        return QuerySource(FileDatabase(settings.path, reader, clock), query, reader, clock)

    if settings.sqlite is not None:
        from app.sources.sql.sqlite import SqliteDatabase

        return QuerySource(SqliteDatabase(settings.sqlite), query, reader, clock)

    from app.sources.sql.odbc import OdbcDatabase

    odbc = OdbcDatabase(settings.odbc or "", password, zone, clock)
    return QuerySource(odbc, query, reader, clock)


def _indexed_by(settings: LineSettings | CloseSettings) -> str:
    chosen = settings.model_dump_json(exclude=_APPLIED_AFTER_READING)
    if isinstance(settings, CloseSettings):
        return chosen
    # What a value means comes later, but a file must have the columns that the marks need.
    return f"{chosen} {sorted(settings.marks)} {settings.skips_tickets}"
