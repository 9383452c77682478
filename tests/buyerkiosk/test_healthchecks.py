import pytest

from app.buyerkiosk import healthchecks
from app.buyerkiosk.healthchecks import PingError, Signal, ping
from app.core.errors import Cause
from app.practice.server import PracticeServer


@pytest.fixture
async def server():
    async with PracticeServer() as server:
        yield server


async def refusal(url):
    with pytest.raises(PingError) as caught:
        await ping(url, Signal.OK, "")
    assert url.rpartition("/")[2] not in str(caught.value)
    return caught.value.problem.cause


@pytest.mark.parametrize("ending", ["", "/", "?create=1"])
async def test_the_signal_is_added_to_the_path(server, ending):
    await ping(server.ping_url + ending, Signal.FAIL, "Café")
    assert [(ping.kind, ping.body) for ping in server.healthchecks.pings] == [("fail", "Café")]


@pytest.mark.parametrize(
    "path", ["00000000-0000-4000-8000-000000000000", f"{'k' * 22}/unknown", "mistyped"]
)
async def test_an_unknown_check_is_named_even_under_status_200(server, path):
    assert await refusal(f"{server.base_url}/ping/{path}") is Cause.NOT_FOUND


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("rate_limit", Cause.SERVER),
        ("server_error", Cause.SERVER),
        ("sign_in_page", Cause.PORTAL),
        ("hang", Cause.NETWORK),
    ],
)
async def test_a_ping_that_was_not_recorded_is_no_success(server, monkeypatch, fault, cause):
    if fault == "hang":
        monkeypatch.setattr(healthchecks, "TIMEOUT", 0.1)
    server.healthchecks.fault = fault
    assert await refusal(server.ping_url) is cause
