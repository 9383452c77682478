"""JSON as BuyerKiosk takes it: a list of records, or one close."""

import io
import json
import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from app.sources.errors import CutOffError, EmptyError, ReadError, TooBigError, check_size
from app.sources.formats.encoding import encoding_of
from app.sources.formats.sheets import Grid, Row
from app.sources.shared_open import read_shared
from app.sources.tables.headers import header_key

LARGEST_FILE = 50 << 20
MOST_NAMES = 2000
MOST_ADDED_CELLS = 5_000_000
_SPACE = re.compile(r"[\s\ufeff\x1a]*")


def open_json(path: Path, score: Callable[[Row], int]) -> Grid:
    check_size(path, LARGEST_FILE)
    content = read_shared(path)
    documents = list(_documents(content.decode(encoding_of(io.BytesIO(content)))))
    if not documents:
        raise EmptyError
    records = [record for document in documents for record in _records(document, score)]
    names: dict[str, None] = {}
    for record in records:
        if not isinstance(record, dict):
            raise ReadError("is not a list of records")
        names.update(dict.fromkeys(record))
        if len(names) > MOST_NAMES:
            raise TooBigError(f"its records have over {MOST_NAMES:,} different fields")
    _check_cells(len(records) * len(names), sum(map(len, records)))
    rows = [[_cell(record.get(name)) for name in names] for record in records]
    return Grid([list(names), *rows], keyed=True)


def _check_cells(cells: int, values: int) -> None:
    """Every record gets a cell for every field, so a small file can make a huge table."""
    if cells - values > MOST_ADDED_CELLS:
        why = f"its records differ so much that a table of them has {cells:,} cells"
        raise TooBigError(why, "Export only records of one kind, or export it in parts.")


def _documents(written: str) -> Iterator[Any]:
    """The file's one JSON value or, in JSON Lines, each of them."""
    decoder = json.JSONDecoder(parse_float=Decimal, parse_int=str, object_pairs_hook=_object)
    end = 0
    while (space := _SPACE.match(written, end)) and space.end() < len(written):
        try:
            document, end = decoder.raw_decode(written, space.end())
        except json.JSONDecodeError as error:
            if not written.rstrip().endswith(("]", "}")) or error.pos >= len(written.rstrip()):
                raise CutOffError from None
            raise ReadError(f"is not valid JSON at line {error.lineno}") from None
        yield document


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs) and any(record[name] != value for name, value in pairs):
        raise ReadError("has a record with two different values under one name")
    return record


def _records(document: Any, score: Callable[[Row], int]) -> list[Any]:
    """Unwraps a list such as {"date": "2026-03-04", "items": [...]}."""
    if isinstance(document, list):
        return document
    if isinstance(document, dict):
        lists = [value for value in document.values() if isinstance(value, list)]
        dated = {
            name: value for name, value in document.items() if header_key(name).endswith("date")
        }
        if len(lists) == 1 and not score([name for name in document if name not in dated]):
            # If the records have their own dates, the outer date is when they were exported.
            inside = [record for record in lists[0] if isinstance(record, dict)]
            own = any(header_key(name) in ("date", "closingdate") for r in inside[:1] for name in r)
            if inside and len(inside) == len(lists[0]):
                _check_cells(len(inside) * len(dated), 0)
                return inside if own else [dated | record for record in inside]
            if not lists[0]:
                return []
    return [document]


def _cell(value: Any) -> Any:
    if value is None or isinstance(value, str | Decimal):
        return value
    return "(nested)" if isinstance(value, list | dict) else str(value)
