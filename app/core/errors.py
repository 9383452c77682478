"""What can go wrong, in words that a person can act on.

AppError                  carries a Problem
├── SettingsError         config.toml or a command's arguments
├── KeyStoreError         the OS keyring
├── JournalError          the journal cannot be read or written
├── RequestRefusedError   a message that must not be served
├── SourceError           a source cannot be read
└── ServerError           BuyerKiosk did not accept a call
    ├── TransientError    worth trying again
    ├── BlockedError      401, 403, 404: nothing will go until someone acts
    └── RejectedError     any other 4xx: this upload alone is at fault
        └── TooLargeError 413
"""

from dataclasses import dataclass
from enum import StrEnum


class Cause(StrEnum):
    """The kind of a problem. Code decides by this, never by the words."""

    SETTINGS = "settings"
    KEYRING = "keyring"
    JOURNAL = "journal"
    REFUSED = "refused"
    INTERNAL = "internal"

    UNREADABLE = "unreadable"
    STILL_WRITING = "still_writing"
    MAPPING = "mapping"
    CONFLICT = "conflict"
    BAD_LINES = "bad_lines"
    QUESTION = "question"
    DIFFERS_FROM_CLOSE = "differs_from_close"
    MISSING_EXPORT = "missing_export"
    PART_OF_DAY = "part_of_day"
    ZEROS_LOST = "zeros_lost"
    READ_DIFFERENTLY = "read_differently"
    CODES_GONE = "codes_gone"
    FIELDS_GONE = "fields_gone"
    UNCONFIRMED_MAPPING = "unconfirmed_mapping"
    UNCONFIRMED_BOUNDARY = "unconfirmed_boundary"
    EXPORTS_STOPPED = "exports_stopped"
    SUSPECTED_GAP = "suspected_gap"
    SERVER_COUNTS = "server_counts"

    NETWORK = "network"
    SERVER = "server"
    PORTAL = "portal"
    CERTIFICATE = "certificate"
    CLOCK = "clock"
    API_KEY = "api_key"
    ABLY_KEY = "ably_key"
    NOT_FOUND = "not_found"
    REJECTED = "rejected"


class Setting(StrEnum):
    """The setting that fixes a problem, so that a window can name its own control for it."""

    PATH = "path"
    QUERY = "query"
    DATE_ORDER = "date_order"
    DATE_COLUMN = "date_column"
    COLUMN = "column"
    # A column to choose, or to declare absent.
    OPTIONAL_COLUMN = "optional_column"
    FILES_ADD_UP = "files_add_up"
    CLOSES_ADD_UP = "closes_add_up"
    CHECK_AGAINST = "check_against"
    EARLIEST_DATE = "earliest_date"
    ODBC_CONNECTION = "odbc_connection"
    ODBC_PASSWORD = "odbc_password"
    API_KEY = "api_key"
    ABLY_KEY = "ably_key"


@dataclass(frozen=True, slots=True)
class Problem:
    """What happened and what to do. It reaches logs, so it holds no key or customer detail.

    The title is for anyone, and has no config.toml syntax or command. The remedy may have them
    only if `setting` is given: a window then shows its own words for that setting.
    """

    cause: Cause
    title: str
    remedy: str = ""
    # The file's path below its source's folder, with nothing added.
    file: str | None = None
    setting: Setting | None = None

    def __str__(self) -> str:
        return f"{self.title} {self.remedy}".strip()


class AppError(Exception):
    def __init__(self, problem: Problem) -> None:
        super().__init__(str(problem))
        self.problem = problem


class SettingsError(AppError):
    def __init__(self, title: str, remedy: str = "") -> None:
        super().__init__(Problem(Cause.SETTINGS, title, remedy))


class KeyStoreError(AppError):
    pass


class JournalError(AppError):
    pass


class RequestRefusedError(AppError):
    def __init__(self, title: str, request_id: str | None = None) -> None:
        super().__init__(Problem(Cause.REFUSED, title))
        self.request_id = request_id


class SourceError(AppError):
    pass


class ServerError(AppError):
    # Whether the server may have stored the upload all the same.
    may_have_arrived = False


class TransientError(ServerError):
    def __init__(
        self,
        problem: Problem,
        *,
        retry_after: float = 0,
        busy: bool = False,
        may_have_arrived: bool = True,
    ) -> None:
        super().__init__(problem)
        self.may_have_arrived = may_have_arrived
        self.retry_after = retry_after
        self.busy = busy


class BlockedError(ServerError):
    pass


class RejectedError(ServerError):
    pass


class TooLargeError(RejectedError):
    pass
