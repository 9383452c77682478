"""Waits for the disk in a thread, since a flush can take long enough to stall the window."""

import contextlib
import sqlite3
import threading
from pathlib import Path
from urllib.parse import quote


class Flusher:
    def __init__(self, file: Path) -> None:
        self._file = file
        self._lock = threading.Lock()
        self._wanted = False
        self._thread: threading.Thread | None = None

    def soon(self) -> None:
        with self._lock:
            self._wanted = True
            if self._thread is None:
                self._thread = threading.Thread(target=self._run, daemon=True, name="flusher")
                self._thread.start()

    def wait(self) -> None:
        if thread := self._thread:
            thread.join()

    def _run(self) -> None:
        while True:
            with self._lock:
                if not self._wanted:
                    self._thread = None
                    return
                self._wanted = False
            # Trouble with the file is reported by the connection that writes to it.
            with (
                contextlib.suppress(sqlite3.Error),
                contextlib.closing(sqlite3.connect(self._uri, uri=True)) as connection,
            ):
                # A checkpoint syncs the write-ahead log first.
                connection.execute("PRAGMA wal_checkpoint(PASSIVE)")

    @property
    def _uri(self) -> str:
        """With mode=rw, a journal that has been set aside is not made anew."""
        return f"file:{quote(str(self._file))}?mode=rw"
