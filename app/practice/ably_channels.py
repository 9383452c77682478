"""Ably's frames, its short memory of messages, and one client's socket."""

import contextlib
import json
from collections import deque
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

import msgpack
from aiohttp import web

from app.core.clock import Clock

Frame = dict[str, Any]
KEPT_SECONDS = 120
PERSISTED_SECONDS = 72 * 3600
MOST_REWOUND = 100
MOST_KEPT = 1000
RESUMED, ATTACH_RESUME = 1 << 2, 1 << 5


class Action(IntEnum):
    HEARTBEAT = 0
    CONNECTED = 4
    DISCONNECTED = 6
    CLOSE = 7
    CLOSED = 8
    ERROR = 9
    ATTACH = 10
    ATTACHED = 11
    DETACHED = 13
    MESSAGE = 15
    AUTH = 17


def error_info(code: int) -> Frame:
    """Ably's codes start with their HTTP status, but for those about connections and channels."""
    status = code // 100 if code < 60000 else 400
    return {"code": code, "statusCode": status, "message": f"Practice error {code}"}


@dataclass(eq=False)
class ClientSocket:
    request: web.Request
    socket: web.WebSocketResponse
    admitted: bool = False
    resumed: bool = False
    silent: bool = False
    channels: set[str] = field(default_factory=set)

    @property
    def _binary(self) -> bool:
        return self.request.query.get("format") == "msgpack"

    def decode(self, data: Any) -> Frame:
        return dict(msgpack.unpackb(data) if self._binary else json.loads(data))

    async def send(self, action: Action, **fields: object) -> None:
        frame = {"action": int(action), **fields}
        if self.silent:
            return
        with contextlib.suppress(ConnectionError):
            if self._binary:
                await self.socket.send_bytes(msgpack.packb(frame))
            else:
                await self.socket.send_json(frame)

    def abort(self) -> None:
        self.channels.clear()
        if self.request.transport:
            self.request.transport.abort()


@dataclass(frozen=True, slots=True)
class StoredMessage:
    serial: int
    time: float
    channel: str
    message: Frame

    async def send(self, peer: ClientSocket) -> None:
        await peer.send(
            Action.MESSAGE,
            id=f"practice:{self.serial}",
            channel=self.channel,
            channelSerial=str(self.serial),
            timestamp=int(self.time * 1000),
            messages=[self.message],
        )


class History:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._kept: deque[StoredMessage] = deque(maxlen=MOST_KEPT)
        self.serial = 0
        # As if the channel's owner had turned on Ably's persistence.
        self.persisted = False

    def add(self, channel: str, name: str, data: object) -> StoredMessage:
        message = {"name": name, "data": data}
        if isinstance(data, dict | list):
            message |= {"data": json.dumps(data), "encoding": "json"}
        self.serial += 1
        self._kept.append(StoredMessage(self.serial, self._clock.now(), channel, message))
        return self._kept[-1]

    def clear(self) -> None:
        self._kept.clear()

    def rewind(self, channel: str, how_far: str) -> list[StoredMessage]:
        """`how_far` is a number of messages, or a time such as 10s or 5m."""
        longest = PERSISTED_SECONDS if self.persisted else KEPT_SECONDS
        unit = {"s": 1, "m": 60}.get(how_far[-1])
        seconds = min(int(how_far[:-1]) * unit, longest) if unit else longest
        kept = [message for message in self._fresh(seconds) if message.channel == channel]
        return kept if unit else kept[-int(how_far) :]

    def since(self, channel: str, serial: int) -> list[StoredMessage] | None:
        """None where some of what came after that serial is forgotten."""
        later = [kept for kept in self._fresh() if kept.serial > serial]
        if len(later) != self.serial - serial:
            return None
        return [kept for kept in later if kept.channel == channel]

    def _fresh(self, seconds: int = KEPT_SECONDS) -> list[StoredMessage]:
        return [kept for kept in self._kept if self._clock.now() - kept.time <= seconds]
