"""A lock that gives one process a role in a home, and one-word commands to that process."""

import asyncio
import contextlib
import secrets
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock, Timeout

from app.core.errors import SettingsError

_TIMEOUT = 5


class Instance:
    """The holder listens on loopback. Its port and a token are in a file that is the user's own."""

    def __init__(self, folder: Path, role: str) -> None:
        self._folder = folder
        self._lock = FileLock(folder / f"{role}.lock", thread_local=False)
        self._address = folder / f"{role}.address"
        self._server: asyncio.Server | None = None

    @property
    def held(self) -> bool:
        return self._lock.is_locked

    @property
    def taken(self) -> bool:
        """Whether any process has the role."""
        try:
            with FileLock(self._lock.lock_file, blocking=False):
                return False
        except OSError as error:
            return isinstance(error, Timeout)

    async def claim(self, on_command: Callable[[str], None]) -> bool:
        """False if another process has the role."""
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock.acquire(blocking=False)
        except Timeout:
            return False
        except OSError as error:
            raise SettingsError(f"{self._folder} cannot be used: {error.strerror}.") from None
        token = secrets.token_hex(16)

        async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            with contextlib.closing(writer), contextlib.suppress(OSError, ValueError):
                async with asyncio.timeout(_TIMEOUT):
                    given, command = (await reader.readline()).split()
                if secrets.compare_digest(given, token.encode()):
                    writer.write(b"ok\n")
                    on_command(command.decode())

        self._server = await asyncio.start_server(serve, "127.0.0.1", 0)
        # On a full disk the role is still held; only commands from other processes are missed.
        with contextlib.suppress(OSError):
            self._address.touch(mode=0o600)
            self._address.write_text(f"{self._server.sockets[0].getsockname()[1]} {token}")
        return True

    def release(self) -> None:
        if self._server:
            self._server.close()
            self._server = None
            with contextlib.suppress(OSError):
                self._address.unlink()
        self._lock.release()

    async def tell(self, command: str) -> bool:
        """Sends a command to the process that has the role. False if none answered."""
        try:
            port, token = self._address.read_text().split()
            async with asyncio.timeout(_TIMEOUT):
                reader, writer = await asyncio.open_connection("127.0.0.1", int(port))
                with contextlib.closing(writer):
                    writer.write(f"{token} {command}\n".encode())
                    return await reader.readline() == b"ok\n"
        except (OSError, ValueError, OverflowError):
            return False
