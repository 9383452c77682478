"""Replies that the practice server never gives."""

import contextlib
import json
from datetime import date

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from app.buyerkiosk.client import Client
from app.core.errors import Cause, RejectedError, TransientError
from app.core.gaps.checks import Coverage
from app.core.readings import DataType
from app.core.settings import Settings
from app.engine.status.diagnostics import check_server

KEY = "k" * 60


@contextlib.asynccontextmanager
async def replying(body, status=200, headers=None):
    async def answer(request):
        text = body if isinstance(body, str) else json.dumps(body)
        return web.Response(text=text, status=status, headers=headers)

    async with RawTestServer(answer) as server:
        url = str(server.make_url("")).rstrip("/")
        async with contextlib.aclosing(Client(url, "pc1", KEY)) as client:
            client.url = url
            yield client


@pytest.mark.parametrize(
    "body",
    [
        "",
        "null",
        {},
        {"success": 1, "failed": 0},
        {"success": 3, "failed": 0},
        {"success": False, "error": "no"},
        pytest.param("x" * 9_000_000, id="endless"),
    ],
)
async def test_a_200_that_does_not_confirm_every_record_is_no_success(body):
    async with replying(body) as client:
        with pytest.raises(TransientError):
            await client.send_lines("/x", b"[1,2]", 2)


async def test_true_is_not_a_count_of_one():
    async with replying({"success": True, "failed": False}) as client:
        with pytest.raises(TransientError):
            await client.send_lines("/x", b"[1]", 1)


@pytest.mark.parametrize(
    ("given", "seconds"),
    [("7", 7), ("Wed, 04 Mar 2026 00:02:00 GMT", 120), ("9" * 400, 3600), ("soon", 0), ("-5", 0)],
    ids=["seconds", "date", "huge", "words", "negative"],
)
async def test_retry_after_is_read_by_the_servers_clock_and_bounded(given, seconds):
    headers = {"Retry-After": given, "Date": "Wed, 04 Mar 2026 00:00:00 GMT"}
    async with replying("", 429, headers) as client:
        with pytest.raises(TransientError) as caught:
            await client.send_lines("/x", b"[1]", 1)
    assert caught.value.retry_after == seconds


async def test_the_servers_words_are_quoted_on_one_line_without_the_key():
    async with replying({"error": f"bad\n\x1b[2J{KEY}"}, 422) as client:
        with pytest.raises(RejectedError, match=r"\(422: bad \[2J\[hidden\]\)"):
            await client.send_lines("/x", b"[1]", 1)


async def test_php_and_mysql_spellings_are_understood():
    body = {"success": True, "recordCount": "12", "oldestDate": "2026-03-04 00:00:00"}
    async with replying(body | {"newestDate": "0000-00-00"}) as client:
        assert await client.coverage(DataType.SALES) == Coverage(12, date(2026, 3, 4))


async def test_a_wrong_clock_is_named():
    headers = {"Date": "Mon, 01 Jan 2001 00:00:00 GMT"}
    async with replying({"success": True, "recordCount": 0}, headers=headers) as client:
        verdict = await check_server(Settings(store="pc1", base_url=client.url), KEY)
    assert (verdict.problem.cause, "ahead of" in verdict.text) == (Cause.CLOCK, True)


ACCEPTED = '{"message": "ok", "success": 2, "failed": 0}'
HTML_NOTICE = '<br />\n<b>Warning</b>:  No key "{x}" in <b>/a.php</b> on line <b>7</b><br />\n'
TEXT_NOTICE = "\nDeprecated: Two\nlines in /a.php on line 12\n"


@pytest.mark.parametrize(
    "body",
    [
        "\ufeff" + ACCEPTED,
        "\ufeff\ufeff\n" + ACCEPTED + "\n",
        HTML_NOTICE + ACCEPTED,
        "\ufeff" + TEXT_NOTICE + HTML_NOTICE + ACCEPTED + TEXT_NOTICE,
        json.dumps(json.loads(ACCEPTED), indent=4) + HTML_NOTICE,
        pytest.param(HTML_NOTICE * 20_000 + ACCEPTED, id="notices for each record"),
        '{"success": "2", "failed": "0"}',
        '{"success": 2.0, "failed": 0}',
    ],
)
async def test_an_upload_is_accepted_whatever_php_printed_around_the_reply(body):
    async with replying(body) as client:
        assert await client.send_lines("/x", b"[1,2]", 2) == 0


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (f"<html><script>state = {ACCEPTED}</script>Sign in</html>", Cause.PORTAL),
        (f"<html>Warning: sign in on line 1\n{ACCEPTED}", Cause.PORTAL),
        (HTML_NOTICE, Cause.SERVER),
        (HTML_NOTICE + HTML_NOTICE.replace("Warning", "Fatal error"), Cause.SERVER),
        pytest.param("Notice: " * 100_000, Cause.SERVER, id="endless notice"),
    ],
)
async def test_a_sign_in_page_and_a_crash_still_fail_each_by_its_own_name(body, cause):
    async with replying(body) as client:
        with pytest.raises(TransientError) as caught:
            await client.send_lines("/x", b"[1,2]", 2)
    assert caught.value.problem.cause is cause


async def test_a_refusal_after_a_notice_keeps_its_reason():
    async with replying(HTML_NOTICE + '{"error": "No such day"}', 400) as client:
        with pytest.raises(RejectedError, match="No such day"):
            await client.send_lines("/x", b"[1]", 1)


async def test_a_close_is_accepted_in_phps_loose_types():
    async with replying({"success": 1, "fieldsParsed": "9", "warnings": "odd"}, 201) as client:
        reply = await client.send_close("/x", b"{}")
    assert (reply.parsed, reply.warnings) == (9, ["odd"])


async def test_false_is_no_date():
    body = {"success": True, "recordCount": 0, "oldestDate": False, "newestDate": ""}
    async with replying(body) as client:
        assert await client.coverage(DataType.DAILY_CLOSE) == Coverage(0, None, None)


async def test_the_oldest_sale_is_preferred_to_the_oldest_date_of_its_table():
    body = {"oldestDate": "2025-01-02", "oldestSalesDate": "2026-03-04"}
    async with replying({"success": True, "recordCount": 1, **body}) as client:
        assert (await client.coverage(DataType.SALES)).oldest == date(2026, 3, 4)


async def test_a_null_count_is_not_zero_and_leaves_the_dates():
    async with replying(
        {"success": True, "recordCount": None, "oldestDate": "2026-03-04"}
    ) as client:
        assert await client.coverage(DataType.BUYS) == Coverage(None, date(2026, 3, 4))
