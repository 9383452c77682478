"""What can be told from the words of a query, without running it."""

import re

# A text, a comment, a name in any of SQLite's three kinds of quotes, or a bare name.
_TOKEN = re.compile(
    r"""'[^']*'|--[^\n]*|/\*.*?\*/"""
    r"""|"(?P<double>(?:[^"]|"")*)"|`(?P<back>(?:[^`]|``)*)`|\[(?P<square>[^\]]*)\]"""
    r"""|(?P<bare>[^\W\d][\w$]*)""",
    re.DOTALL,
)
_WITH_NUMBER = re.compile(
    r"\s*(?:[=<>!]{1,2}|(?:not\s+)?(?:between\b|in\s*\())\s*[-+]?\.?\d", re.IGNORECASE
)


class QueryText:
    def __init__(self, select: str) -> None:
        # SQLite takes a name in double quotes for a text if there is no such column, so a column
        # that was renamed in the export would go unnoticed. A name in backticks must exist.
        self.select = _TOKEN.sub(_in_backticks, select)
        # Every name in it, and those that it compares with a number, in lower case.
        self.names: set[str] = set()
        self.compared_with_numbers: set[str] = set()
        self.has_empty_text = "''" in select
        for token in _TOKEN.finditer(select):
            if name := _name(token).casefold():
                self.names.add(name)
                if _WITH_NUMBER.match(select, token.end()):
                    self.compared_with_numbers.add(name)


def _name(token: re.Match[str]) -> str:
    if token["double"]:
        return token["double"].replace('""', '"')
    return (token["back"] or "").replace("``", "`") or token["square"] or token["bare"] or ""


def _in_backticks(token: re.Match[str]) -> str:
    return f"`{_name(token).replace('`', '``')}`" if token["double"] else token[0]
