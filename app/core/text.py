"""Small pieces of wording that every interface shares."""

import re
from datetime import date
from decimal import Decimal

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]+")


def plain(text: str, limit: int = 200) -> str:
    """Outside text, made safe for one line of a log, a terminal or a label."""
    return (text if text.isprintable() else _CONTROLS.sub(" ", text).strip())[:limit]


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def money(amount: Decimal) -> str:
    return f"{'-' if amount < 0 else ''}${abs(amount):,.2f}"


def day_text(day: date) -> str:
    return f"{day:%b} {day.day}, {day.year}"


def span_text(first: date, last: date) -> str:
    if first == last:
        return day_text(first)
    start = f"{first:%b} {first.day}" if first.year == last.year else day_text(first)
    return f"{start} to {day_text(last)}"


def some(names: list[str], most: int = 5) -> str:
    shown = ", ".join(plain(name, 40) for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"
