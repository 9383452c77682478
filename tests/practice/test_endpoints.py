from datetime import date
from decimal import Decimal

import httpx
import pytest

from app.practice.server import PracticeServer

DAY, NEXT = date(2026, 3, 2), date(2026, 3, 3)
SALES, BUYS, CLOSE = f"sales/salesDay/{DAY}", "buys/buysDay", "daily-close"
BOUNDARY = "drs/catchup/boundary"
OLDEST = ["sales/oldestDate", "buys/oldestDate", "daily-close/oldestDate"]
LINES = pytest.mark.parametrize(("kind", "path"), [("sales", SALES), ("buys", BUYS)])
IDS = ("deptID", "catID", "subCatID", "sizeID", "brandID")


def record(**changes):
    return {"code": "A1", "quantity": 1, "price": 9.99, "buyDate": str(DAY), **changes}


async def counts(client, path, records):
    response = await client.post(path, json=records)
    assert response.status_code == 200
    return response.json()["success"], response.json()["failed"]


@pytest.mark.parametrize("path", [SALES, BUYS, CLOSE, BOUNDARY, *OLDEST])
async def test_every_endpoint_needs_this_stores_key(server, client, path):
    replies = [
        await client.post(path, json=[record()], headers={"X-API-Key": "x" * 60}),
        await client.post(f"{server.base_url}/api/pc00/{path}", json=[record()]),
    ]
    del client.headers["X-API-Key"]
    replies.append(await client.post(path, json=[record()]))
    for reply in replies:
        assert reply.status_code == 401
        assert (reply.json()["success"], reply.json()["code"]) == (False, "UNAUTHORIZED")
    assert not any(post.committed for post in server.posts)


async def test_a_key_is_sixty_alphanumerics_and_can_expire(server, client):
    assert len(server.api_key) == 60 and server.api_key.isalnum()
    assert (await client.post(OLDEST[0])).status_code == 200
    server.api_key = "n" * 60
    assert (await client.post(OLDEST[0])).status_code == 401


async def test_a_sale_takes_its_day_from_the_path(server, client):
    sent = record(code="007", Description="Café", cost=2.5, buyDate="2025-12-01", colour="red")
    reply = await client.post(SALES, json=[sent | dict.fromkeys(IDS, 5)])
    assert reply.json() == {
        "message": "Sales items processing completed",
        "success": 1,
        "failed": 0,
    }
    assert server.db.rows("sales", DAY) == [
        {
            "code": "007",
            "Description": "Café",
            "quantity": 1,
            "price": Decimal("9.99"),
            "cost": Decimal("2.50"),
            **dict.fromkeys(IDS, 5),
            "buyDate": date(2025, 12, 1),
        }
    ]


async def test_one_post_of_buys_may_span_days(server, client):
    reply = await client.post(BUYS, json=[record(sizeID="M"), record(buyDate=str(NEXT), sizeID=7)])
    assert reply.json() == {"message": "Buys items processing completed", "success": 2, "failed": 0}
    assert [server.db.rows("buys", day)[0]["sizeID"] for day in (DAY, NEXT)] == ["M", "7"]
    [post] = server.posts
    assert (post.kind, post.days, post.records) == ("buys", (DAY, NEXT), 2)
    assert (post.status, post.committed) == (200, True)


@LINES
async def test_the_last_record_of_a_code_wins_whatever_its_case(server, client, kind, path):
    await counts(client, path, [record(code="é1", cost=1), record(code="B")])
    assert await counts(client, path, [record(code="É1"), record(code="É1 ", quantity=3)]) == (2, 0)
    rows = server.db.rows(kind, DAY)
    assert [(row["quantity"], row["cost"]) for row in rows] == [(1, None), (3, None)]
    assert server.db.totals(kind, DAY) == (2, 4, Decimal("39.96"), 0)


@LINES
async def test_a_record_that_does_not_fit_fails_alone(server, client, kind, path):
    unfit = [
        *(record(code=code) for code in ("", "  ", None, "x" * 21, ["A"])),
        *(record(quantity=quantity) for quantity in (128, -129, 1.5, "two", 10**30)),
        *(record(price=price) for price in ("N/A", 1e9, {})),
        *(record(buyDate=day) for day in ("2026-02-30", "03/02/2026", 0)),
        *(record(**{name: "x" * 21}) for name in IDS),
        record(Description="x" * 256),
        {"quantity": 1, "buyDate": str(DAY)},
        7,
        None,
    ]
    fit = [
        record(code="x" * 20, quantity=127, Description="é" * 255),
        record(code="B", quantity=-128, price=None),
    ]
    assert await counts(client, path, [fit[0], *unfit, fit[1]]) == (2, len(unfit))
    assert [row["quantity"] for row in server.db.rows(kind, DAY)] == [-128, 127]


async def test_ids_are_integers_for_sales_and_text_for_buys(client):
    records = [record(sizeID="M"), record(sizeID=2**31), record(sizeID="x" * 20)]
    assert await counts(client, SALES, records) == (0, 3)
    assert await counts(client, BUYS, records) == (3, 0)


async def test_only_a_buy_needs_a_buy_date(client):
    assert await counts(client, SALES, [{"code": "A"}]) == (1, 0)
    assert await counts(client, BUYS, [{"code": "A"}]) == (0, 1)


async def test_money_is_kept_to_the_cent(server, client):
    await counts(client, SALES, [record(price=1.005, cost=99999999.99)])
    [row] = server.db.rows("sales", DAY)
    assert (str(row["price"]), str(row["cost"])) == ("1.01", "99999999.99")


@pytest.mark.parametrize("path", [SALES, BUYS, CLOSE, BOUNDARY])
async def test_an_empty_or_malformed_body_is_a_400(client, path):
    bodies = {b"": "EMPTY_BODY"} | dict.fromkeys(
        [b"[{", b"7", b'[{"code":"A","price":NaN}]', b"[" * 100_000], "INVALID_JSON"
    )
    for body, code in bodies.items():
        reply = await client.post(path, content=body)
        assert (reply.status_code, reply.json()["code"]) == (400, code)


async def test_windows_1252_and_control_characters_are_repaired(server, client):
    await client.post(SALES, content=b'[{"code":"A","Description":"Caf\xe9\x01 \x80"}]')
    assert server.db.rows("sales", DAY)[0]["Description"] == "Café €"


@pytest.mark.parametrize("day", ["2026-02-30", "20260302", "2026-3-2", None])
async def test_a_day_must_be_a_real_date(server, client, day):
    replies = [
        await client.post(f"sales/salesDay/{day}", json=[record()]),
        await client.post(CLOSE, json={"closingDate": day}),
        await client.post(BOUNDARY, json={"earliestDate": day}),
    ]
    assert [reply.status_code for reply in replies] == [400, 400, 400]
    assert server.db.boundary is None


async def test_a_body_over_the_limit_is_a_413(server, client):
    body = b'[{"code":"A"}' + b" " * 300_000 + b"]"
    server.max_body = len(body) - 1
    assert (await client.post(SALES, content=body)).status_code == 413
    assert server.db.days("sales") == []
    server.max_body = len(body)
    assert (await client.post(SALES, content=body)).status_code == 200


async def test_a_close_tells_zero_from_null_and_drops_unknown_fields(server, client):
    fields = {
        "grossSalesRetail": "1138.5",
        "grossSalesNumber": 40,
        "buyPaidDigital": 0,
        "buyPaidCash": None,
        "cashActual": "",
        "cashVariance": "N/A",
        "weather": 3,
    }
    reply = await client.post(CLOSE, json={"closingDate": str(DAY), **fields})
    assert reply.status_code == 201
    assert reply.json() == {
        "success": True,
        "reportId": 1,
        "closingDate": str(DAY),
        "fieldsReceived": 7,
        "fieldsParsed": 3,
        "fieldsNulled": 3,
        "warnings": ["cashVariance: non-numeric value 'N/A'"],
    }
    stored = {"grossSalesRetail": Decimal("1138.50"), "grossSalesNumber": 40, "buyPaidDigital": 0}
    assert server.db.rows("dailyClose", DAY) == [dict.fromkeys(server.db.close_fields) | stored]


async def test_a_close_sent_again_replaces_the_whole_row(server, client):
    first = await client.post(CLOSE, json={"closingDate": str(DAY), "cashActual": 5})
    second = await client.post(CLOSE, json={"closingDate": str(DAY), "cashExpected": 6})
    [row] = server.db.rows("dailyClose", DAY)
    assert (row["cashActual"], row["cashExpected"]) == (None, 6)
    assert first.json()["reportId"] == second.json()["reportId"]


async def test_the_invented_close_fields_can_be_replaced():
    async with PracticeServer(extra_close_fields=["tips"]) as server, httpx.AsyncClient() as client:
        await client.post(
            f"{server.base_url}/api/pc80586/daily-close",
            json={"closingDate": str(DAY), "tips": 2, "taxCollected": 3},
            headers={"X-API-Key": server.api_key},
        )
    [row] = server.db.rows("dailyClose", DAY)
    assert row["tips"] == 2 and "taxCollected" not in row


async def test_oldest_dates_follow_what_is_stored(server, client):
    async def replies():
        return [(await client.post(path)).json() for path in OLDEST]

    assert [(r["oldestDate"], r["recordCount"]) for r in await replies()] == [(None, 0)] * 3
    await counts(client, SALES, [record(), record(code="B"), record()])
    await counts(client, BUYS, [record(buyDate=str(NEXT))])
    for day in (NEXT, DAY):
        await client.post(CLOSE, json={"closingDate": str(day)})
    assert await replies() == [
        {"success": True, "oldestDate": str(DAY), "oldestSalesDate": str(DAY), "recordCount": 2},
        {"success": True, "oldestDate": str(NEXT), "recordCount": 1},
        {"success": True, "oldestDate": str(DAY), "newestDate": str(NEXT), "recordCount": 2},
    ]


async def test_deleting_a_day_removes_lines_that_have_just_come(server, client):
    await counts(client, BUYS, [record(), record(buyDate=str(NEXT))])
    server.db.delete("buys", DAY)
    assert server.db.days("buys") == [NEXT]


def test_seeding_refuses_what_does_not_fit():
    with pytest.raises(ValueError, match="quantity"):
        PracticeServer().db.put("sales", DAY, [{"code": "A", "quantity": 200}])
