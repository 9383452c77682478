import pytest

from app.core.errors import Cause
from app.practice.ably import PracticeAbly
from tests.buyerkiosk.ably.listening import API_KEY, connected, problem_of


@pytest.fixture
async def ably():
    async with PracticeAbly() as server:
        yield server


@pytest.mark.parametrize("form", ["text", "details", "request"])
async def test_each_form_of_token_lets_the_app_listen(ably, form):
    ably.token_form = form
    async with connected(ably, key=None, token=True) as heard:
        await heard.hears()
    assert ably.tokens_issued == 1


async def test_auth_url_is_used_in_place_of_a_stored_key(ably):
    assert await problem_of(ably, key="an.old:key", token=True) is None


async def test_the_api_key_goes_only_to_the_origin_of_base_url(ably):
    origin = ably.auth_url.removesuffix("/auth")
    for base_url, sent in [
        (origin, API_KEY),
        (f"{origin}/prefix", API_KEY),
        ("http://127.0.0.1:9", None),
        (origin.replace("127.0.0.1", "localhost"), None),
        (origin.replace("http", "https"), None),
    ]:
        assert await problem_of(ably, token=True, base_url=base_url) is None
        assert ably.auth_api_key == sent


@pytest.mark.parametrize(
    ("status", "own", "cause"),
    [
        (401, True, Cause.API_KEY),
        (401, False, Cause.ABLY_KEY),
        (404, True, Cause.ABLY_KEY),
        (500, True, Cause.SERVER),
    ],
)
async def test_a_token_service_that_refuses_is_named(ably, status, own, cause):
    ably.http_status = status
    base_url = ably.auth_url if own else "http://127.0.0.1:9"
    problem = await problem_of(ably, token=True, base_url=base_url)
    assert (problem.cause, "token service" in problem.title) == (cause, True)


@pytest.mark.parametrize("reply", [{}, {"token": 5}, {"token": ""}, {"token": "not a token"}])
async def test_a_reply_with_no_token_is_named(ably, reply):
    ably.token_reply = reply
    assert "replied without a token" in (await problem_of(ably, token=True)).title


async def test_a_signed_request_that_ably_refuses_is_named(ably):
    ably.token_form, ably.refuse_with = "request", 40131
    problem = await problem_of(ably, token=True)
    assert "withdrawn" in problem.title
    assert "tell BuyerKiosk" in problem.remedy
