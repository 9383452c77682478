import asyncio
import gc
import logging
import subprocess
import sys
import threading

import httpx
import psutil
import pytest
from ably.transport.defaults import Defaults

from app.buyerkiosk.ably import listener, sdk
from app.core.errors import Cause
from app.core.link import LinkState
from app.core.settings import Settings
from app.practice.ably import PracticeAbly
from app.practice.ably_channels import Action
from tests.buyerkiosk.ably.listening import EVENT, STORE, connected, listening, problem_of
from tests.support.clocks import ManualClock, until

CONNECTING, CONNECTED, DOWN = LinkState.CONNECTING, LinkState.CONNECTED, LinkState.DOWN
CUSTOMER = "Marguerite Okonkwo"


def sockets():
    return {link.fd for link in psutil.Process().net_connections("tcp") if link.raddr}


def clients():
    gc.collect()
    return sum(type(each) is sdk.AblyClient for each in gc.get_objects())


def side_threads():
    return [thread for thread in threading.enumerate() if thread.name == "ably"]


@pytest.fixture
async def ably():
    """Every test also shows that no thread, task or socket was left behind."""
    before = sockets()
    async with PracticeAbly() as server:
        yield server
        await until(lambda: not server.peers and not side_threads(), timeout=5)
    await until(lambda: sockets() <= before, timeout=5)
    assert asyncio.all_tasks() == {asyncio.current_task()}


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(sdk, "TIMEOUT", 1.0)


async def recovers(heard):
    assert await heard.reach(CONNECTED) <= listener.LONGEST_RETRY
    await heard.hears()
    assert len(heard.gaps) == 1


@pytest.mark.parametrize("payload", [{"requestId": "a"}, '{"requestId": "a"}', [], b"\x00"])
async def test_a_request_arrives_as_it_was_published(ably, payload):
    async with connected(ably) as heard:
        await ably.publish(STORE, "buy:started", {"customer": CUSTOMER})
        await ably.publish("another", EVENT, {"requestId": "b"})
        await ably.publish(STORE, EVENT, payload)
        assert await until(lambda: heard.requests) == [payload]
        assert not heard.gaps


async def test_a_request_from_just_before_the_start_is_rewound(ably):
    await ably.publish(STORE, EVENT, "early")
    async with connected(ably) as heard:
        assert heard.requests == ["early"]


async def test_another_events_bad_payload_does_not_cost_the_request_beside_it(ably):
    async with connected(ably) as heard:
        bad = {"name": "buy:started", "data": "{", "encoding": "json"}
        await ably.send(Action.MESSAGE, channel=STORE, messages=[bad, {"name": EVENT, "data": "a"}])
        assert await until(lambda: heard.requests) == ["a"]


async def test_the_sdk_never_holds_another_event(ably):
    async with connected(ably) as heard:
        await heard.hears()
        await ably.publish(STORE, "buy:started", CUSTOMER)
        await heard.next_wait()
        kept = [
            each.base_payload
            for each in gc.get_objects()
            if type(each).__name__ == "DecodingContext"
        ]
        assert '{"requestId": "probe0"}' in kept
        assert CUSTOMER not in kept


def test_with_no_credential_the_link_is_off_and_the_sdk_is_not_loaded():
    script = """
import asyncio, sys
from app.buyerkiosk.ably.listener import Clock, Listener, Settings
async def main():
    settings = Settings(store="pc1", ably={"endpoint": "ws://127.0.0.1:9"})
    task = asyncio.create_task(Listener(settings, ably_key=None, api_key="k", clock=Clock(),
        on_request=print, on_link=lambda link: print(link.state), on_gap=print).run())
    await asyncio.sleep(0)
    print(task.done(), "ably" in sys.modules)
asyncio.run(main())
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.split() == ["off", "False", "False"]


@pytest.mark.parametrize("code", [None, 50000])
async def test_a_disconnect_that_leaves_the_sdk_deaf_is_found_by_the_next_ping(ably, code):
    async with connected(ably) as heard:
        await ably.disconnect(code)
        await ably.publish(STORE, EVENT, "meanwhile")
        await until(lambda: not ably.peers)
        assert await heard.reach(DOWN) <= listener.PING_EVERY
        await recovers(heard)
        assert "meanwhile" in heard.requests


@pytest.mark.parametrize("key", ["practice.listen:wrong", "no-colon", "a:b:c"])
async def test_a_wrong_key_is_named_and_not_quoted(ably, key):
    async with listening(ably, key=key) as heard:
        problem = await heard.down()
        assert problem.cause is Cause.ABLY_KEY
        assert "it is wrong" in problem.title
        assert key not in str(problem)


@pytest.mark.parametrize(
    ("code", "cause", "words"),
    [
        (40400, Cause.ABLY_KEY, "it is wrong"),
        (40131, Cause.ABLY_KEY, "expired or was withdrawn"),
        (40132, Cause.ABLY_KEY, "expired or was withdrawn"),
        (40111, Cause.SERVER, "over a limit"),
        (50000, Cause.SERVER, "has a fault"),
    ],
)
async def test_a_refusal_is_named_once_and_tried_until_it_clears(ably, code, cause, words):
    ably.refuse_with = code
    async with listening(ably) as heard:
        problem = await heard.down()
        assert (problem.cause, words in problem.title) == (cause, True)
        await heard.next_wait()
        await heard.next_wait()
        ably.refuse_with = None
        await recovers(heard)
        assert heard.states == [CONNECTING, DOWN, CONNECTED]


async def test_a_fatal_error_in_mid_connection_brings_a_new_client(ably):
    async with connected(ably) as heard:
        await ably.fail(50000)
        assert (await heard.down()).cause is Cause.SERVER
        await recovers(heard)


async def test_a_denied_channel_is_named_and_tried_again(ably):
    ably.denied.add(STORE)
    async with listening(ably) as heard:
        assert "may not listen on this store's channel" in (await heard.down()).title
        ably.denied.clear()
        await recovers(heard)


async def test_a_token_that_expires_twice_running_is_not_reused(ably):
    async with connected(ably, token=True) as heard:
        await ably.expire_tokens()
        await ably.wait_attached(STORE)
        await heard.hears()
        assert (ably.tokens_issued, heard.states[-1], heard.gaps) == (2, CONNECTED, [])
        await ably.expire_tokens()
        await heard.down()
        await recovers(heard)
        assert ably.tokens_issued == 3


async def test_a_token_is_renewed_on_the_open_socket_when_ably_asks(ably):
    async with connected(ably, token=True) as heard:
        for issued in (2, 3):
            await ably.send(Action.AUTH)
            await until(lambda issued=issued: ably.tokens_issued == issued)
            await heard.next_wait()
        await heard.hears()
        assert (ably.connections, heard.states, heard.gaps) == (1, [CONNECTING, CONNECTED], [])


async def test_the_sdks_blocking_check_of_an_outside_host_is_never_made(ably, monkeypatch):
    calls = []
    monkeypatch.setattr(httpx, "get", calls.append)
    ably.http_status = 503
    async with listening(ably) as heard:
        assert (await heard.down()).cause is Cause.SERVER
        ably.http_status = None
        await recovers(heard)
    assert not calls


async def test_a_blocked_sdk_stalls_neither_the_loop_nor_cancelling(ably, monkeypatch):
    blocked, release = threading.Event(), threading.Event()

    def block(**options):
        blocked.set()
        release.wait(30)
        raise RuntimeError

    monkeypatch.setattr(sdk.ably, "AblyRealtime", block)
    async with listening(ably):
        await until(blocked.is_set)
    assert side_threads()
    release.set()


async def test_a_surprise_in_the_sdk_costs_one_try_and_is_not_quoted(ably, monkeypatch):
    def fail(**options):
        raise RuntimeError(options)

    monkeypatch.setattr(sdk.ably, "AblyRealtime", fail)
    async with listening(ably) as heard:
        problem = await heard.down()
        assert problem.cause is Cause.INTERNAL
        assert ably.key not in str(problem)
        monkeypatch.undo()
        await recovers(heard)


async def test_a_refused_connection_is_not_called_a_timeout(ably):
    await ably.stop()
    async with listening(ably) as heard:
        assert "refused the connection" in (await heard.down()).title
        await ably.start()
        await recovers(heard)


@pytest.mark.parametrize("token", [False, True])
@pytest.mark.parametrize("status", [200, 302, 511])
async def test_a_sign_in_page_is_named_and_its_redirect_is_not_followed(ably, status, token):
    ably.http_status = status
    assert (await problem_of(ably, token=token)).cause is Cause.PORTAL
    assert ably.connections == (0 if token else 1)


async def test_cancelling_does_not_wait_on_a_half_open_socket(ably, monkeypatch):
    monkeypatch.setattr(sdk, "TIMEOUT", 3600)
    async with connected(ably) as heard:
        ably.go_silent()
        heard.listener.check_now()
        await until(lambda: not heard.clock._sleepers)
    await until(lambda: not side_threads(), timeout=5)


async def test_a_listener_cancelled_while_down_never_comes_back(ably):
    async with connected(ably) as heard:
        await ably.stop()
        await heard.down()
    await until(lambda: not side_threads())
    await ably.start()
    heard.clock.advance(3600)
    assert await problem_of(ably) is None
    assert ably.connections == 2


@pytest.mark.parametrize("turns", range(0, 60, 6))
async def test_cancelling_at_any_moment_of_connecting_leaves_nothing(ably, turns):
    task = asyncio.create_task(problem_of(ably, token=True))
    for _ in range(turns):
        await asyncio.sleep(0.0002)
    task.cancel()
    await asyncio.wait([task])
    assert task.cancelled() or task.result() is None


async def test_a_dropped_socket_resumes_with_no_gap_and_no_repeat(ably):
    async with connected(ably) as heard:
        await heard.hears()
        ably.drop()
        await heard.hears()
        await heard.next_wait()
        assert len(heard.requests) == 2
        assert (heard.states, heard.gaps) == ([CONNECTING, CONNECTED], [])


async def test_a_reconnect_that_does_not_resume_is_rewound_and_reported(ably):
    async with connected(ably) as heard:
        ably.forget()
        ably.drop()
        await ably.publish(STORE, EVENT, "meanwhile")
        await heard.down()
        await recovers(heard)
        assert "meanwhile" in heard.requests


@pytest.mark.parametrize("action", [Action.ATTACHED, Action.DETACHED])
async def test_a_break_in_the_channel_alone_is_a_gap_too(ably, action):
    async with connected(ably) as heard:
        for peer in ably.peers:
            peer.channels.clear()
        await ably.send(action, channel=STORE, channelSerial="0")
        await heard.down()
        await recovers(heard)


async def test_a_server_that_keeps_dropping_the_socket_is_not_hammered(ably):
    ably.drop_on_attach = True
    async with listening(ably) as heard:
        await heard.down()
        assert ably.connections <= sdk.MOST_TRIES_BETWEEN_PINGS


async def test_a_half_open_socket_is_found_by_the_next_ping(ably, impatient):
    async with connected(ably) as heard:
        ably.go_silent()
        await ably.publish(STORE, EVENT, "meanwhile")
        assert await heard.reach(DOWN) <= listener.PING_EVERY
        assert "did not answer in time" in heard.links[-1].problem.title
        await recovers(heard)
        assert "meanwhile" in heard.requests


async def test_it_recovers_from_eight_hours_asleep_with_a_dead_socket(ably, impatient):
    async with connected(ably) as heard:
        ably.go_silent()
        ably.forget()
        heard.clock.advance(8 * 3600)
        await heard.down()
        await recovers(heard)


async def test_it_recovers_from_three_days_down_with_waits_that_stay_short_and_random(ably):
    before = clients()
    async with connected(ably) as heard:
        ably.http_status = 503
        ably.drop()
        await heard.down()
        for _ in range(72):
            await heard.waiting()
            heard.clock.advance(3600)
        await heard.waiting()
        waits = heard.clock.asked[-60:]
        assert len(set(waits)) == 60
        assert listener.LONGEST_RETRY / 2 <= min(waits) <= max(waits) <= listener.LONGEST_RETRY
        assert len(heard.links) <= 4
        ably.http_status = None
        await recovers(heard)
        assert len(side_threads()) == 1
        assert clients() <= before + 1


def test_the_longest_waits_add_up_to_less_than_45_seconds():
    assert 2 * sdk.TIMEOUT + listener.LONGEST_RETRY < 45
    assert listener.PING_EVERY + sdk.TIMEOUT + 2 < 45


async def test_check_now_pings_at_once_and_keeps_a_sound_connection(ably):
    async with connected(ably) as heard:
        heard.listener.check_now()
        await until(lambda: len(heard.clock.asked) == 2)
        assert (ably.connections, heard.states) == (1, [CONNECTING, CONNECTED])


async def test_check_now_retries_at_once(ably):
    ably.refuse_with = 50000
    async with listening(ably) as heard:
        await heard.down()
        ably.refuse_with = None
        heard.listener.check_now()
        await until(lambda: heard.states[-1] is CONNECTED)


async def test_a_fallback_host_serves_while_the_main_one_is_down(ably, monkeypatch):
    async with PracticeAbly() as main:
        main.http_status = 503
        monkeypatch.setattr(listener, "endpoints", lambda _: [main.endpoint, ably.endpoint])
        async with connected(ably) as heard:
            await heard.hears()
        main.http_status = None
        assert (await problem_of(ably)).cause is Cause.ABLY_KEY
        assert ably.connections == 1


def test_the_default_hosts_are_the_sdks_and_an_endpoint_replaces_them_all():
    main, fallback = listener.endpoints(Settings(store=STORE))
    assert main == f"wss://{Defaults.get_hostname(Defaults.endpoint)}"
    assert fallback.removeprefix("wss://") in listener.FALLBACK_HOSTS
    assert Defaults.get_fallback_hosts() == listener.FALLBACK_HOSTS
    own = Settings(store=STORE, ably={"endpoint": "ws://127.0.0.1:9"})
    assert listener.endpoints(own) == ["ws://127.0.0.1:9"]


async def test_proxy_variables_that_the_sdk_cannot_read_do_not_matter(ably, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "socks4://127.0.0.1:9")
    assert await problem_of(ably, token=True) is None


@pytest.mark.parametrize("token", [False, True])
async def test_no_logger_or_stream_gets_a_key_or_a_customer(ably, caplog, capfd, token):
    caplog.set_level(logging.DEBUG)
    for name in ("ably", "ably.transport.websockettransport", "websockets.client", "httpx"):
        caplog.set_level(logging.DEBUG, name)
    async with connected(ably, token=token, base_url=ably.auth_url) as heard:
        await ably.publish(STORE, "buy:started", {"customer": CUSTOMER})
        await ably.send(Action.MESSAGE, channel="unknown", messages=[{"data": CUSTOMER}])
        await heard.hears()
        await ably.fail(50000)
        await heard.down()
        await recovers(heard)
    written = caplog.text + "".join(capfd.readouterr()) + str(heard.links)
    for secret in (ably.key.partition(":")[2], CUSTOMER, "api-key-for-tests", *ably.tokens):
        assert secret not in written


async def test_with_persistence_a_pc_that_was_off_hears_the_nights_requests():
    clock = ManualClock()
    async with PracticeAbly(clock=clock) as ably:
        ably.turn_on_persistence()
        for _ in range(120):
            await ably.publish(STORE, "startBuy", {"customer": CUSTOMER})
        await ably.publish(STORE, EVENT, {"requestId": "on Friday night"})
        clock.advance(71 * 3600)
        async with connected(ably) as heard:
            await until(lambda: heard.requests == [{"requestId": "on Friday night"}])
