import asyncio
import json
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import aiohttp
import httpx

from app.practice.server import PracticeServer

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "app.practice"]


@contextmanager
def running(*arguments):
    with subprocess.Popen([*COMMAND, *arguments], cwd=ROOT, stdout=subprocess.PIPE) as process:
        try:
            facts = json.loads(process.stdout.readline())
            headers = {"X-API-Key": facts["api_key"]}
            with httpx.Client(base_url=facts["base_url"], headers=headers, timeout=60) as client:
                yield facts, client
                client.post("/practice/stop").raise_for_status()
            assert process.wait(60) == 0
        finally:
            process.kill()


def test_another_process_can_measure_and_steer_the_server():
    with running("--store", "pa15") as (_, client):

        def send():
            records = [{"code": "A", "quantity": 3, "price": 0.1, "cost": 0.05}]
            return client.post("/api/pa15/sales/salesDay/2026-03-02", json=records).status_code

        assert send() == 200
        stats = client.get("/practice/stats").json()
        assert (stats["records"], stats["peak_in_flight"]) == ({"sales": 1}, 1)
        assert stats["first_post"] <= stats["last_reply"]
        totals = {"records": 1, "quantity": 3, "price": "0.30", "cost": "0.15"}
        assert client.get("/practice/totals").json()["sales"] == totals
        assert client.get("/practice/totals?day=2026-03-03").json()["sales"]["records"] == 0

        client.post("/practice/reset")
        assert client.get("/practice/stats").json()["posts"] == 0
        assert client.get("/practice/totals").json()["sales"]["records"] == 0

        client.post("/practice/settings", json={"fault_rate": 1})
        with suppress(httpx.TransportError):
            send()
        assert sum(client.get("/practice/stats").json()["faults"].values()) == 1
        client.post("/practice/settings", json={"fault_rate": 0, "max_body": 10})
        assert send() == 413
        for body in (b'{"delay": -1}', b'{"dely": 1}', b"[]", b"{"):
            assert client.post("/practice/settings", content=body).status_code == 400
        assert client.get("/practice/listener?timeout=0").status_code == 504


async def test_a_listener_hears_the_scenes_job_and_any_other_message(tmp_path):
    with running("--scene", str(tmp_path / "home")) as (facts, client):
        assert (Path(facts["home"]) / "config.toml").is_file()
        address = f"{facts['ably_endpoint']}/?key={facts['ably_key']}&format=json"
        async with aiohttp.ClientSession() as session, session.ws_connect(address) as socket:
            await socket.send_json({"action": 10, "channel": facts["store"]})
            listener = await asyncio.to_thread(client.get, "/practice/listener")
            assert listener.json() == {"attached": True}
            sent = client.post("/practice/job", json={"today": facts["today"]}).json()
            days = {"start": "2026-03-02", "end": "2026-03-04", "types": ["buys"]}
            sent.append(client.post("/practice/request", json=days).json())
            sent.append({"version": 2})
            client.post("/practice/publish", json=sent[-1])
            heard = []
            while len(heard) < len(sent):
                heard += (await socket.receive_json(timeout=60)).get("messages", [])
            await socket.close()
        assert [json.loads(message["data"]) for message in heard] == sent
        assert {message["name"] for message in heard} == {"drs:catchup:request"}
        assert set(client.get("/practice/gaps").json()["gaps"].values()) == {"commanded"}


def test_a_scene_never_writes_into_a_folder_that_exists(tmp_path):
    done = subprocess.run(
        [*COMMAND, "--scene", tmp_path], cwd=ROOT, capture_output=True, timeout=60
    )
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
    assert b"needs a new folder" in done.stderr


async def serve_one_close():
    async with PracticeServer() as server, httpx.AsyncClient() as client:
        await server.stop_listening()
        await server.listen()
        await client.post(
            f"{server.base_url}/api/pc80586/daily-close",
            json={"closingDate": "2026-03-02"},
            headers={"X-API-Key": server.api_key},
        )
    return server


async def test_the_server_runs_in_a_thread_and_is_read_from_another():
    server = await asyncio.to_thread(asyncio.run, serve_one_close())
    assert server.db.count("dailyClose") == 1


def test_the_judge_shares_no_code_with_the_upload():
    script = "import sys, app.practice.__main__; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    upload = ("app.engine", "app.sources", "app.buyerkiosk")
    upload += ("app.core.combine", "app.core.wire", "app.core.prepare")
    assert "app.practice.expected" in loaded
    assert [name for name in loaded if name.startswith(upload)] == []
