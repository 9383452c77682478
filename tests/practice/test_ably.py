import asyncio
import contextlib

import aiohttp
import pytest
from ably import AblyRealtime, ChannelOptions

from app.practice.ably import MOST_REMEMBERED, PracticeAbly
from app.practice.ably_channels import ATTACH_RESUME, MOST_KEPT, RESUMED, Action
from tests.support.clocks import ManualClock, until


@pytest.fixture
def clock():
    return ManualClock()


@pytest.fixture
async def ably(clock):
    async with PracticeAbly(clock=clock) as server:
        yield server


@contextlib.asynccontextmanager
async def dial(ably, **query):
    """A bare JSON socket, and the first frame that came on it."""
    async with (
        aiohttp.ClientSession() as session,
        session.ws_connect(ably.endpoint, params={"key": ably.key, **query}) as socket,
    ):
        yield socket, await socket.receive_json()


async def attach(socket, **fields):
    """The ATTACHED frame, and the data that was replayed after it."""
    await socket.send_json({"action": Action.ATTACH, "channel": "pc1", **fields})
    await socket.send_json({"action": Action.HEARTBEAT, "id": "end"})
    attached, replayed = await socket.receive_json(), []
    while (frame := await socket.receive_json()).get("id") != "end":
        replayed += [message["data"] for message in frame["messages"]]
    return attached, replayed


@pytest.mark.parametrize("binary", [True, False])
async def test_the_plain_sdk_subscribes_in_either_format(ably, binary):
    client = AblyRealtime(
        ably.key,
        endpoint=f"{ably.endpoint.removeprefix('ws://')}/",
        tls=False,
        fallback_hosts=[],
        connectivity_check_url=ably.auth_url,
        use_binary_protocol=binary,
    )
    heard = []
    await ably.publish("pc1", "event", "early")
    channel = client.channels.get("pc1", ChannelOptions(params={"rewind": "2m"}))
    await channel.subscribe(lambda message: heard.append(message.data))
    await ably.wait_attached("pc1")
    await ably.publish("pc1", "event", {"a": [1]})
    await client.connection.ping()
    assert heard == ["early", {"a": [1]}]
    await client.close()
    await until(lambda: not ably.peers)


async def test_rewind_gives_two_minutes_of_one_channel_and_only_when_asked(ably, clock):
    await ably.publish("pc1", "event", "old")
    clock.advance(121)
    await ably.publish("pc1", "event", "new")
    await ably.publish("pc2", "event", "other")
    async with dial(ably) as (socket, _):
        assert (await attach(socket))[1] == []
        assert (await attach(socket, params={"rewind": "2m"}))[1] == ["new"]


async def test_rewind_gives_the_last_hundred_and_memory_is_bounded(ably):
    for number in range(3000):
        await ably.publish("pc1", "event", str(number))
    async with dial(ably) as (socket, _):
        replayed = (await attach(socket, params={"rewind": "2m"}))[1]
    assert replayed == [str(number) for number in range(2900, 3000)]
    assert len(ably._history._kept) == MOST_KEPT
    for _ in range(MOST_REMEMBERED + 5):
        async with dial(ably):
            pass
    await until(lambda: not ably.peers)
    assert (len(ably._ended), len(ably._open)) == (MOST_REMEMBERED, 0)


@pytest.mark.parametrize(("away", "flags", "replayed"), [(119, RESUMED, ["missed"]), (121, 0, [])])
async def test_a_connection_resumes_for_two_minutes(ably, clock, away, flags, replayed):
    async with dial(ably) as (socket, hello):
        serial = (await attach(socket))[0]["channelSerial"]
    await until(lambda: not ably.peers)
    clock.advance(away)
    await ably.publish("pc1", "event", "missed")
    async with dial(ably, resume=hello["connectionDetails"]["connectionKey"]) as (socket, _):
        attached, data = await attach(socket, flags=ATTACH_RESUME, channelSerial=serial)
    assert (attached["flags"], data) == (flags, replayed)


async def test_a_wrong_key_is_refused_and_cannot_attach(ably):
    async with dial(ably, key="practice.listen:wrong") as (socket, first):
        assert (first["action"], first["error"]["code"]) == (Action.ERROR, 40101)
        await socket.send_json({"action": Action.ATTACH, "channel": "pc1"})
        assert (await socket.receive()).type is not aiohttp.WSMsgType.TEXT


async def test_wait_attached_waits_for_that_channel(ably):
    waits = [asyncio.create_task(ably.wait_attached(name)) for name in ("pc1", "pc2")]
    async with dial(ably) as (socket, _):
        await attach(socket)
        await waits[0]
        assert waits[1].cancel()
