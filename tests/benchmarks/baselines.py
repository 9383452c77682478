"""What the app is measured against. None of these checks the data or keeps a journal."""

import csv
import json
import subprocess
import time

import httpx

from app.practice.exports import FOLDERS

_NUMBERS = {"quantity": int, "price": float, "cost": float}


def _posts(store, exports, days):
    def rows(kind, day):
        with (exports / FOLDERS[kind] / f"{FOLDERS[kind]}-{day}.csv").open(
            encoding="utf-8"
        ) as file:
            return list(csv.DictReader(file))

    def record(row, kind):
        day = row.pop("date")
        row["Description"] = row.pop("description")
        fields = {name: _NUMBERS.get(name, str)(cell) for name, cell in row.items() if cell}
        return fields | {"buyDate": day} if kind == "buys" else fields

    for day in days:
        for kind, path in (("sales", f"sales/salesDay/{day}"), ("buys", "buys/buysDay")):
            yield f"/api/{store}/{path}", [record(row, kind) for row in rows(kind, day)]
        yield f"/api/{store}/daily-close", rows("dailyClose", day)[0]


def guide_loop(rig, exports, days):
    """Day by day and type by type, on one kept-alive connection."""
    headers = {"X-API-Key": rig.api_key}
    with httpx.Client(base_url=rig.base_url, headers=headers, trust_env=False) as client:
        began = time.perf_counter()
        for path, body in _posts(rig.store, exports, days):
            client.post(path, json=body).raise_for_status()
        return time.perf_counter() - began


def curl(rig, exports, days):
    """The same POSTs on 8 connections. Building their bodies is not timed."""
    folder = rig.folder / "bodies"
    folder.mkdir(exist_ok=True)
    transfers = []
    for number, (path, body) in enumerate(_posts(rig.store, exports, days)):
        (folder / str(number)).write_text(json.dumps(body))
        transfers.append(
            f'url = "{rig.base_url}{path}"\nheader = "X-API-Key: {rig.api_key}"\n'
            f'header = "Content-Type: application/json"\ndata-binary = "@{number}"\n'
            'fail\nnoproxy = "*"\n'
        )
    (folder / "config").write_text("next\n".join(transfers))
    command = ["curl", "--parallel", "--parallel-immediate", "--parallel-max", "8", "-K", "config"]
    began = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - began


def bare_pass(file):
    began = time.perf_counter()
    with file.open(newline="", encoding="utf-8") as text:
        for _ in csv.reader(text):
            pass
    return time.perf_counter() - began
