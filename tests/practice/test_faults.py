import asyncio

import httpx
import pytest

from app.practice.faults import TRANSIENT_FAULTS, Fault, Faults

SALES = "sales/salesDay/2026-03-02"
CLOSE = {"closingDate": "2026-03-02"}
RECORDS = [{"code": code} for code in "ABC"]


def send(client):
    return asyncio.create_task(client.post(SALES, json=RECORDS))


@pytest.mark.parametrize("status", [400, 401, 403, 404, 429, 500, 503])
async def test_a_scripted_status_stores_nothing_and_then_ends(server, client, status):
    server.faults.next(status, times=2)
    assert [(await send(client)).status_code for _ in range(2)] == [status, status]
    assert server.db.count("sales") == 0
    assert (await send(client)).status_code == 200
    assert [post.committed for post in server.posts] == [False, False, True]


async def test_a_429_says_how_long_to_wait(server, client):
    server.faults.retry_after = 7
    server.faults.next(Fault.TOO_MANY)
    assert (await send(client)).headers["Retry-After"] == "7"


async def test_a_lasting_fault_hits_its_kind_alone_until_cleared(server, client):
    server.faults.always(500, kind="sales")
    assert [(await send(client)).status_code for _ in range(3)] == [500] * 3
    assert (await client.post("daily-close", json=CLOSE)).status_code == 201
    server.faults.clear()
    assert (await send(client)).status_code == 200


async def test_a_followed_redirect_is_on_record(server, client):
    server.faults.next(Fault.REDIRECT)
    await client.post(SALES, json=RECORDS, follow_redirects=True)
    assert [post.status for post in server.posts] == [307, 401]
    assert "/redirected/" in server.posts[1].path


async def test_a_web_page_comes_with_status_200_and_stores_nothing(server, client):
    server.faults.next(Fault.HTML)
    reply = await send(client)
    assert (reply.status_code, reply.text[0], server.db.count("sales")) == (200, "<", 0)


@pytest.mark.parametrize(("fault", "stored"), [(Fault.RESET, 0), (Fault.LOST_REPLY, 3)])
async def test_a_connection_is_cut_before_or_after_storing(server, client, fault, stored):
    server.faults.next(fault)
    with pytest.raises(httpx.TransportError):
        await send(client)
    [post] = server.posts
    assert (server.db.count("sales"), post.committed, post.status) == (stored, bool(stored), None)


async def test_a_hang_lasts_until_the_client_gives_up(server, client):
    server.faults.next(Fault.HANG)
    with pytest.raises(httpx.ReadTimeout):
        await client.post(SALES, json=RECORDS, timeout=httpx.Timeout(30, read=0.1))
    assert server.db.count("sales") == 0
    assert (await send(client)).status_code == 200


async def test_a_failed_record_is_counted_and_not_stored(server, client):
    server.faults.next(Fault.FAILED)
    assert (await client.post("daily-close", json=CLOSE)).status_code == 201
    reply = (await send(client)).json()
    assert (reply["success"], reply["failed"], server.db.count("sales")) == (2, 1, 2)


async def test_a_named_code_always_fails(server, client):
    server.faults.fail_codes("b")
    assert [(await send(client)).json()["failed"] for _ in range(2)] == [1, 1]
    [day] = server.db.days("sales")
    assert [row["code"] for row in server.db.rows("sales", day)] == ["A", "C"]


def test_random_faults_follow_their_rate_and_seed():
    def drawn(seed):
        faults = Faults()
        faults.random(0.2, seed=seed)
        return [faults.draw("sales") for _ in range(2000)]

    assert drawn(1) == drawn(1) != drawn(2)
    assert set(drawn(1)) == {None, *TRANSIENT_FAULTS}
    assert 1520 < drawn(1).count(None) < 1680


async def test_the_gate_holds_posts_until_any_thread_releases_them(server, client):
    server.faults.hold("sales", after=1)
    await send(client)
    server.db.clear()
    held = [send(client) for _ in range(3)]
    await server.faults.wait_held(3)
    assert (await client.post("daily-close", json=CLOSE)).status_code == 201
    assert (server.db.count("sales"), server.peak_in_flight) == (0, 4)
    await asyncio.to_thread(server.faults.release)
    assert [reply.status_code for reply in await asyncio.gather(*held)] == [200] * 3
    assert (server.db.count("sales"), server.faults.held) == (3, 0)


async def test_an_outage_cuts_posts_in_flight_and_ends_on_the_same_port(server, client):
    server.faults.hold()
    held = send(client)
    await server.faults.wait_held()
    await server.stop_listening()
    with pytest.raises(httpx.TransportError):
        await held
    with pytest.raises(httpx.ConnectError):
        await send(client)
    server.faults.release()
    await server.listen()
    assert server.db.count("sales") == 0
    assert (await send(client)).status_code == 200


async def test_a_post_takes_at_least_the_delay(server, client):
    server.delay = 0.1
    # A Windows timer may fire one 16 ms tick early.
    assert (await send(client)).elapsed.total_seconds() > 0.08
