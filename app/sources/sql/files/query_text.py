"""What can be told from the words of a query, without running it."""

import re
from collections import Counter

# A text, a comment, a name in any of SQLite's three kinds of quotes, or a bare name.
_TOKEN = re.compile(
    r"""'[^']*'|--[^\n]*|/\*.*?\*/"""
    r"""|"(?P<double>(?:[^"]|"")*)"|`(?P<back>(?:[^`]|``)*)`|\[(?P<square>[^\]]*)\]"""
    r"""|(?P<bare>[^\W\d][\w$]*)""",
    re.DOTALL,
)
_COMPARISON = r"\s*(?:[=<>!]{1,2}|(?:not\s+)?(?:between\b|in\s*\())\s*"
_WITH_NUMBER = re.compile(rf"{_COMPARISON}[-+]?\.?\d", re.IGNORECASE)
_WITH_DATE = re.compile(rf"{_COMPARISON}(?:'\d{{4}}-|date(?:time)?\s*\()", re.IGNORECASE)
_ALL_COLUMNS = re.compile(r"\*\s*(,|from\b)", re.IGNORECASE)
# An operator after a name; and an operator or a function of numbers before it or its table's name.
_OPERATOR_AFTER = re.compile(r"\s*[-+*/]")
_OPERATOR_BEFORE = re.compile(
    r"(?:[-+*/]|\b(?:sum|total|avg|abs|round)\s*\()[\s(]*(?:[^\s.,()*+-]+\.)?\Z",
    re.IGNORECASE,
)


class QueryText:
    def __init__(self, select: str) -> None:
        # SQLite takes a name in double quotes for a text if there is no such column, so a column
        # that was renamed in the export would go unnoticed. A name in backticks must exist.
        self.select = select = _TOKEN.sub(_tidied, select)
        self.has_empty_text = "''" in select
        # How often each name or keyword is in it, in lower case, and what it does with them.
        self.names: Counter[str] = Counter()
        self.compared_with_numbers: set[str] = set()
        self.compared_with_dates: set[str] = set()
        self.in_arithmetic: set[str] = set()
        for token in _TOKEN.finditer(select):
            if not (name := _name(token).casefold()):
                continue
            start, end = token.span()
            self.names[name] += 1
            if _WITH_NUMBER.match(select, end):
                self.compared_with_numbers.add(name)
            if _WITH_DATE.match(select, end):
                self.compared_with_dates.add(name)
            if _OPERATOR_AFTER.match(select, end) or _OPERATOR_BEFORE.search(select, 0, start):
                self.in_arithmetic.add(name)

    def only_selects(self, *names: str) -> bool:
        """For a selected column, by its own name and its aliases: whether it has no other use."""
        simple = self.names["select"] == 1 and not self.names["natural"]
        mentions = 0 if _ALL_COLUMNS.search(self.select) else 1
        return simple and all(self.names[name] <= mentions for name in names)


def _name(token: re.Match[str]) -> str:
    if token["double"]:
        return token["double"].replace('""', '"')
    return (token["back"] or "").replace("``", "`") or token["square"] or token["bare"] or ""


def _tidied(token: re.Match[str]) -> str:
    """A comment goes, since its dashes would look like a subtraction."""
    if token[0].startswith(("--", "/*")):
        return " "
    return f"`{_name(token).replace('`', '``')}`" if token["double"] else token[0]
