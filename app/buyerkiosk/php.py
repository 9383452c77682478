"""What PHP prints around a reply that is otherwise good.

A byte order mark in any of a server's source files is printed before the reply, and so is each
notice while `display_errors` is on. The work was done all the same.
"""

import re

_BLANK = rb"(?:\s|\xef\xbb\xbf)*+"
# PHP's two formats (main/main.c): "\nNotice: ... on line 7\n", and the same with HTML tags.
_NOTICE = (
    rb"(?:<br />\s*+<b>)?(?:Notice|Warning|Deprecated|Strict Standards)(?:</b>)?: "
    rb".*? on line (?:<b>)?\d++(?:</b><br />)?"
)
_NOTICES = re.compile(_BLANK + rb"(?:" + _NOTICE + _BLANK + rb")*+", re.DOTALL)
_FATAL = re.compile(rb"(?:Fatal|Parse|fatal) error(?:</b>)?: ")


def without_notices(content: bytes) -> bytes:
    """Nothing else is removed, so a web page that has JSON inside it is still a web page."""
    leading = _NOTICES.match(content)
    content = content[leading.end() if leading else 0 :]
    # Code that runs after the reply is written can add notices too. json_encode escapes the slash
    # of a tag and every line break, so neither start of a notice occurs inside the JSON.
    trailing = re.search(rb"<br />\s|\n(?=[NWDS])", content)
    if trailing and _NOTICES.fullmatch(content, trailing.start()):
        return content[: trailing.start()]
    return content


def has_crashed(content: bytes) -> bool:
    """PHP keeps the status 200 if it had printed anything before its fatal error."""
    return bool(_FATAL.search(content))
