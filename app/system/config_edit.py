"""Edits to the keys of config.toml, on a plain table or on a document that keeps its comments."""

import contextlib
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping
from typing import Any

from app.core.errors import SettingsError
from app.core.text import plain

Table = MutableMapping[str, Any]
# The keys that lead to a setting, and its new value. None removes it.
Edit = tuple[tuple[str, ...], Any]


def apply_edits(table: Table, edits: Iterable[Edit]) -> None:
    for keys, value in edits:
        _apply(table, _as_spelled_in(table, keys), value, dict)


def edits_between(
    old: Mapping[str, Any], new: Mapping[str, Any], above: tuple[str, ...] = ()
) -> Iterator[Edit]:
    """One edit for each value that differs, so that the rest of a table stays as it was typed."""
    for name in old.keys() - new.keys():
        yield (*above, name), None
    for name, value in new.items():
        if isinstance(value, dict) and (value or name in old):
            yield from edits_between(old.get(name, {}), value, (*above, name))
        elif value != old.get(name):
            yield (*above, name), value


def edited_text(text: str, edits: Iterable[Edit]) -> str:
    # tomlkit would add a key on the same line as a last one that has no line end.
    if text and not text.endswith("\n"):
        text += "\n"
    for edit in edits:
        edited = _keep_comment_with_section(text, _edit_document(text, *edit))
        text = _keep_blank_lines(text, edited)
    return text


def _edit_document(text: str, keys: tuple[str, ...], value: Any) -> str:
    """Checked against the same edit of a plain table, since tomlkit can misplace a new table.

    Among dotted keys (`sales.path = ...`), a new [section] takes in the keys that follow it. There
    the new table is written inline.
    """
    import tomlkit

    expected = tomllib.loads(text)
    keys = _as_spelled_in(expected, keys)
    _apply(expected, keys, list(value) if isinstance(value, tuple) else value, dict)
    for new_table in (dict, tomlkit.inline_table):
        document = tomlkit.parse(text)
        _apply(document, keys, _readable(value), new_table)
        edited = tomlkit.dumps(document)
        with contextlib.suppress(tomllib.TOMLDecodeError):
            if _values(tomllib.loads(edited)) == _values(expected):
                return edited
    raise SettingsError(
        "The settings file is laid out in a way that the app cannot edit.",
        f"Have whoever wrote it change {plain('.'.join(keys))} by hand.",
    )


def _values(table: Mapping[str, Any]) -> dict[tuple[str, ...], Any]:
    return {keys: value for keys, value in edits_between({}, table) if value != {}}


def _keep_comment_with_section(old: str, new: str) -> str:
    """tomlkit adds to the very end of a table, which is below any comment on the next [section].

    This moves such an addition above that comment.
    """
    for comment in re.finditer(r"(?<=\n)\n*(?:#.*\n)+(?=\[)", old):
        above, below = old[: comment.end()], old[comment.end() :]
        if len(new) > len(old) and new.startswith(above) and new.endswith(below):
            added = new[len(above) : -len(below)].rstrip("\n")
            moved = f"{old[: comment.start()]}{added}\n{old[comment.start() :]}"
            # What looked like a comment may have been the end of a query of several lines.
            return moved if tomllib.loads(moved) == tomllib.loads(new) else new
    return new


def _keep_blank_lines(old: str, new: str) -> str:
    """tomlkit puts a new table below the blank line that set the next [section] apart."""
    spaced = new
    for header in re.findall(r"(?<=\n\n)\[.*\n", old):
        spaced = re.sub(rf"(?<=[^\n]\n)(?={re.escape(header)})", "\n", spaced)
    # What looked like a header may have been a line of a query.
    return spaced if tomllib.loads(spaced) == tomllib.loads(new) else new


def _apply(table: Table, keys: tuple[str, ...], value: Any, new_table: Callable[[], Table]) -> None:
    name, *below = keys
    if below and name in table:
        if not isinstance(table[name], MutableMapping):
            raise SettingsError(f"The setting {plain(name, 40)} should be a table.")
        _apply(table[name], tuple(below), value, new_table)
    elif value is None:
        table.pop(name, None)
    else:
        for key in reversed(below):
            inner = new_table()
            inner[key] = value
            value = inner
        table[name] = value


def _as_spelled_in(table: Table, keys: tuple[str, ...]) -> tuple[str, ...]:
    """Marks match without case or outer spaces, so an edit of "VOID" must replace "Void"."""
    if keys[1:2] != ("marks",):
        return keys
    spelled: list[str] = []
    inner: Any = table
    for key in keys:
        names = inner if isinstance(inner, Mapping) else {}
        alike = (name for name in names if name.strip().casefold() == key.strip().casefold())
        spelled.append(key if key in names else next(alike, key))
        inner = names.get(spelled[-1])
    return tuple(spelled)


def _readable(value: Any) -> Any:
    """A Windows path or a query of several lines is written as it reads, with no escapes."""
    import tomlkit

    if isinstance(value, tuple):
        return list(value)
    if not isinstance(value, str) or not value.replace("\n", "").isprintable():
        return value
    if "\n" in value and "'''" not in value and value == value.lstrip("\n"):
        return tomlkit.string(value, literal=True, multiline=True)
    if "\\" in value and "'" not in value and "\n" not in value:
        return tomlkit.string(value, literal=True)
    return value
