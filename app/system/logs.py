"""The log file: bounded in size, and free of keys."""

import contextlib
import logging
import os
import shutil
from collections.abc import Iterator
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import TextIO

MAX_LOG_BYTES = 2 * 1024 * 1024
_secrets: set[str] = set()


def hide(secret: str) -> None:
    """Have `scrub` remove this secret from now on."""
    # A very short password would blank ordinary words, and so give itself away.
    _secrets.update(part for part in (secret, secret.rpartition(":")[2]) if len(part) >= 6)


def scrub(text: str) -> str:
    for secret in sorted(_secrets, key=len, reverse=True):
        text = text.replace(secret, "[hidden]")
    return text


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return scrub(super().format(record))


class _Handler(RotatingFileHandler):
    def shouldRollover(self, record: logging.LogRecord) -> bool:
        """The base class looks at the disk twice, and formats the record, for every line."""
        return self.stream is not None and self.stream.tell() >= MAX_LOG_BYTES

    def doRollover(self) -> None:
        # Copied, not renamed: Windows refuses to rename a file that another program has open.
        with contextlib.suppress(OSError):
            shutil.copyfile(self.baseFilename, f"{self.baseFilename}.1")
        os.truncate(self.baseFilename, 0)
        if self.stream:
            self.stream.seek(0)

    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk must not stop the work, and the windowed program has no stream to tell."""


@contextlib.contextmanager
def start_logging(folder: Path, *, verbose: bool = False) -> Iterator[None]:
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    handler = _Handler(
        folder / "pos-catchup.log",
        encoding="utf-8",
        errors="replace",
        delay=True,
    )
    logging.getLogger("app").setLevel(logging.DEBUG if verbose else logging.INFO)
    with _attached(handler):
        yield


def echo_log(stream: TextIO) -> contextlib.AbstractContextManager[None]:
    return _attached(logging.StreamHandler(stream))


@contextlib.contextmanager
def _attached(handler: logging.Handler) -> Iterator[None]:
    handler.setFormatter(_Formatter("%(asctime)s %(levelname)s %(message)s"))
    # Other libraries' records are left out: the Ably SDK's hold keys and customer details.
    handler.addFilter(lambda record: record.name.partition(".")[0] in ("app", "asyncio"))
    logging.getLogger().addHandler(handler)
    try:
        yield
    finally:
        logging.getLogger().removeHandler(handler)
        with contextlib.suppress(OSError):
            handler.close()
