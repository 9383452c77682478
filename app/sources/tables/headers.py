"""Matching a table's headers to the names that settings and recognized headers use."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from app.sources.tables.cells import text


@lru_cache(maxsize=4096, typed=True)
def header_key(name: Any) -> str:
    """A name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", text(name).casefold().replace("#", "no").replace("%", "pct"))


def columns_named(headers: Sequence[str], name: str) -> list[int]:
    """The columns that a setting names: those with the exact spelling, if there are any."""
    exact = [n for n, header in enumerate(headers) if header == name.strip()]
    key = header_key(name)
    return exact or [n for n, header in enumerate(headers) if key and header_key(header) == key]
