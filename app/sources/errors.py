"""Why a file or query cannot be used, before it is known what to call it."""

from pathlib import Path

from app.core.errors import Cause, Problem, Setting

EXPORT_AGAIN = "Export it again, or move it out of the folder."
MOVE_OUT = "If it is not an export, move it out of the folder."
RECONNECT = "Check that its drive or share is connected, and that its location is right."


class ReadError(Exception):
    """`predicate` completes a sentence that starts with the name of the file or query.

    A remedy that has config.toml syntax or a command must come with its `setting`.
    """

    def __init__(
        self,
        predicate: str,
        remedy: str = EXPORT_AGAIN,
        cause: Cause = Cause.UNREADABLE,
        setting: Setting | None = None,
    ) -> None:
        super().__init__(predicate)
        self.predicate = predicate
        self.remedy = remedy
        self.cause = cause
        self.setting = setting

    def problem(self, subject: str, file: str | None = None) -> Problem:
        return Problem(self.cause, f"{subject} {self.predicate}.", self.remedy, file, self.setting)


class MappingError(ReadError):
    def __init__(self, predicate: str, remedy: str, setting: Setting | None = None) -> None:
        super().__init__(predicate, remedy, Cause.MAPPING, setting)


class DateOrderError(MappingError):
    pass


class ReorderedError(MappingError):
    def __init__(self) -> None:
        super().__init__(
            "has a second row of headers, with the columns in another order",
            "Export each table to a file of its own.",
        )


class OtherTableError(MappingError):
    """A table about something else: next to nothing in it is recognized."""


class NoTableError(OtherTableError):
    """Prose, such as a read-me file."""


class EmptyError(ReadError):
    def __init__(self) -> None:
        super().__init__(
            "is empty: it is still being written, or its export failed",
            "If it stays empty, export it again or delete it.",
            Cause.STILL_WRITING,
        )


class CutOffError(ReadError):
    def __init__(self) -> None:
        super().__init__(
            "ends part-way through: it is still being written, or was cut off",
            "If it stays that way, export it again.",
            Cause.STILL_WRITING,
        )


class GrowingError(ReadError):
    def __init__(self) -> None:
        super().__init__(
            "is still being written", "It will be read once it is finished.", Cause.STILL_WRITING
        )


class TooBigError(ReadError):
    def __init__(
        self, what: str, remedy: str = "Export it in parts, such as one file a month."
    ) -> None:
        super().__init__(f"is too large: {what}", remedy)


def check_size(path: Path, limit: int) -> int:
    if (size := path.stat().st_size) > limit:
        raise TooBigError(f"it is over {limit >> 20:,} MB")
    if not size:
        raise EmptyError
    return size


def explain(error: Exception) -> ReadError:
    """Other libraries' messages may quote the file, so only the system's are passed on."""
    if isinstance(error, ReadError):
        return error
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return ReadError("cannot be found", RECONNECT)
    if isinstance(error, PermissionError):
        return ReadError(
            "is locked by another program, or this user may not read it",
            "Close the program that has it open, or give this user access.",
        )
    if isinstance(error, OSError):
        return ReadError(f"cannot be read ({error.strerror or 'no reason given'})", RECONNECT)
    if isinstance(error, UnicodeError):
        return ReadError(
            "is not all in one text encoding, or is cut off",
            "Export it again, or save it as UTF-8.",
        )
    return ReadError("is damaged, or is not in a format that this app reads")
