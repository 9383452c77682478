import re
from datetime import date, timedelta

import pytest

from app.practice.contract import STALE_FIELDS, TYPES

TODAY = date(2026, 4, 10)


def ago(days):
    return TODAY - timedelta(days)


def spans(messages):
    """Each message's first and last day, as days before TODAY."""
    return [
        tuple((TODAY - date.fromisoformat(day)).days for day in message["dateRange"].values())
        for message in messages
    ]


@pytest.fixture
def upload(client):
    async def upload(day, types=TYPES, **close):
        posts = {
            "sales": (f"sales/salesDay/{day}", [{"code": "A"}]),
            "buys": ("buys/buysDay", [{"code": "A", "buyDate": str(day)}]),
            "dailyClose": ("daily-close", {"closingDate": str(day), "buyPaidDigital": 0, **close}),
        }
        for path, body in map(posts.get, types):
            (await client.post(path, json=body)).raise_for_status()

    return upload


async def test_five_days_offline_make_one_request_and_then_resolve(server, upload):
    days = [ago(n) for n in range(6, 1, -1)]
    server.db.mark_open(days)
    [message] = await server.run_job(TODAY)
    request_id = message.pop("requestId")
    assert re.fullmatch(r"pc80586_catchup_[0-9a-f]{14}\.[0-9]{8}", request_id)
    assert isinstance(message.pop("timestamp"), int)
    assert message == {
        "action": "drs:catchup:request",
        "category": "pc80586",
        "source": "catchup",
        "version": 1,
        "dataTypes": ["sales", "buys", "dailyClose"],
        "dateRange": {"startDate": "2026-04-04", "endDate": "2026-04-08"},
        "reportBoundary": True,
        "endpoints": {
            "sales": "/api/pc80586/sales/salesDay/{date}",
            "buys": "/api/pc80586/buys/buysDay",
            "dailyClose": "/api/pc80586/daily-close",
            "boundary": "/api/pc80586/drs/catchup/boundary",
        },
    }
    for day in days:
        await upload(day)
    assert server.db.gaps() == dict.fromkeys(days, "commanded")
    assert {ask.request_id for ask in server.db.wanted_days("catchup").values()} == {request_id}
    assert await server.run_job(ago(-1)) == []
    assert server.db.gaps() == dict.fromkeys(days, "resolved")


async def test_a_new_store_is_asked_for_a_year_in_thirty_day_chunks(server):
    server.db.mark_open(map(ago, range(400)))
    messages = await server.run_job(TODAY)
    assert spans(messages) == [(first, max(first - 29, 1)) for first in range(365, 0, -30)]
    assert [message["reportBoundary"] for message in messages] == [True] + [False] * 12
    assert len({message["requestId"] for message in messages}) == 13


async def test_a_day_on_which_the_store_was_shut_is_no_gap(server):
    server.db.mark_open(map(ago, [5, 4, 2]))
    assert spans(await server.run_job(TODAY)) == [(5, 4), (2, 2)]


async def test_only_the_types_with_no_row_are_asked_for(server, upload):
    server.db.mark_open(map(ago, [4, 3, 2]))
    await upload(ago(3), ["sales"])
    await upload(ago(2), ["sales"])
    messages = await server.run_job(TODAY)
    assert spans(messages) == [(4, 4), (3, 2)]
    assert messages[1]["dataTypes"] == ["buys", "dailyClose"]
    await upload(ago(4), ["sales", "buys"])
    assert (await server.run_job(ago(-1)))[0]["dataTypes"] == ["dailyClose"]


async def test_gaps_past_the_cap_wait_for_a_later_run(server):
    server.db.mark_open(map(ago, range(2, 112, 2)))
    assert len(await server.run_job(TODAY)) == 50
    assert list(server.db.gaps().values()) == ["commanded"] * 50 + ["detected"] * 5
    assert spans(await server.run_job(ago(-7))) == [(n, n) for n in (10, 8, 6, 4, 2)]


async def test_a_gap_is_asked_for_daily_until_it_is_persistent(server, upload):
    server.db.mark_open([ago(2)])
    assert [len(await server.run_job(ago(-n))) for n in range(9)] == [1] * 7 + [0, 0]
    [gap] = server.db.wanted_days("catchup").values()
    assert (gap.status, gap.commands) == ("persistent", 7)
    await upload(ago(2))
    await server.run_job(ago(-9))
    assert server.db.gaps() == {ago(2): "resolved"}


async def test_a_resolved_day_that_loses_its_rows_is_a_gap_again(server, upload):
    server.db.mark_open([ago(2)])
    await server.run_job(TODAY)
    await upload(ago(2))
    await server.run_job(ago(-1))
    server.db.delete("buys", ago(2))
    assert [message["dataTypes"] for message in await server.run_job(ago(-30))] == [["buys"]]


async def test_a_boundary_makes_older_gaps_unavailable(server, client, upload):
    server.db.mark_open(map(ago, range(2, 7)))
    await server.run_job(TODAY)
    await upload(ago(6))
    await server.run_job(TODAY)
    reply = await client.post("drs/catchup/boundary", json={"earliestDate": str(ago(3))})
    assert reply.json() == {
        "success": True,
        "earliestDate": str(ago(3)),
        "gapsMarkedUnavailable": 2,
    }
    server.db.mark_open([ago(20)])
    messages = await server.run_job(ago(-1))
    assert (spans(messages), messages[0]["reportBoundary"]) == ([(3, 2)], False)
    states = ["resolved", "unavailable", "unavailable", "commanded", "commanded"]
    assert (list(server.db.gaps().values()), server.db.boundary) == (states, ago(3))


async def test_a_stale_close_is_asked_for_once_unless_it_is_forgotten(server, upload):
    await upload(ago(2), buyPaidDigital=None)
    [message] = await server.run_job(TODAY)
    assert (message["dataTypes"], spans([message])) == (["dailyClose"], [(2, 2)])
    assert message["requestId"].startswith("pc80586_resync_")
    for later, state in ((13, "commanded"), (14, "persistent")):
        assert await server.run_job(ago(-later)) == []
        assert server.db.resyncs() == {ago(2): state}
    server.db.forget_resync(ago(2))
    assert len(await server.run_job(ago(-15))) == 1


@pytest.mark.parametrize("field", STALE_FIELDS)
async def test_a_zero_in_any_payment_field_resolves_a_stale_close_for_good(server, upload, field):
    await upload(ago(2), buyPaidDigital=None)
    await server.run_job(TODAY)
    await upload(ago(2), **{"buyPaidDigital": None, field: 0})
    await server.run_job(ago(-1))
    assert server.db.resyncs() == {ago(2): "resolved"}
    await upload(ago(2), buyPaidDigital=None)
    assert await server.run_job(ago(-2)) == []


async def test_resyncs_share_the_cap_and_come_after_gaps(server, upload):
    server.job.max_commands = 1
    server.db.mark_open([ago(2)])
    await upload(ago(9), buyPaidDigital=None)
    assert spans(await server.run_job(TODAY)) == [(2, 2)]
    assert server.db.resyncs() == {ago(9): "detected"}
    await upload(ago(2))
    assert spans(await server.run_job(ago(-1))) == [(9, 9)]
