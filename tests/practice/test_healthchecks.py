import httpx
import pytest

from app.practice.healthchecks import BODY_LIMIT
from app.practice.server import PracticeServer

OTHER_UUID = "00000000-0000-4000-8000-000000000000"


@pytest.fixture
async def server():
    async with PracticeServer() as server:
        yield server


async def call(url, method="POST", body=None):
    async with httpx.AsyncClient() as client:
        response = await client.request(method, url, content=body)
    return response.status_code, response.text


@pytest.mark.parametrize("by_slug", [False, True])
async def test_each_signal_does_what_the_ping_api_says(server, by_slug):
    check = server.healthchecks
    url = f"{server.base_url}/ping/{check.ping_key}/{check.slug}" if by_slug else server.ping_url
    steps = {"/log": "new", "": "up", "/fail": "down", "/start": "down", "/0": "up", "/3": "down"}
    for suffix, status in steps.items():
        assert await call(url + suffix) == (200, "OK")
        assert check.status == status


async def test_head_and_get_are_pings_too_and_a_body_is_cut(server):
    for method in ("HEAD", "GET"):
        await call(server.ping_url, method)
    await call(server.ping_url, body="x" * (BODY_LIMIT + 1))
    assert [len(ping.body) for ping in server.healthchecks.pings] == [0, 0, BODY_LIMIT]


async def test_a_refusal_is_a_200_for_a_uuid_and_an_error_for_a_slug(server):
    check, base = server.healthchecks, f"{server.base_url}/ping"
    assert await call(f"{base}/{OTHER_UUID}") == (200, "OK (not found)")
    assert await call(f"{base}/{check.ping_key}/other") == (404, "not found")
    assert await call(f"{server.ping_url}/256") == (400, "invalid url format")
    check.fault = "rate_limit"
    assert await call(server.ping_url) == (200, "OK (rate limited)")
    assert (await call(f"{base}/{check.ping_key}/{check.slug}"))[0] == 429
    assert not check.pings
