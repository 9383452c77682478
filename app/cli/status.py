"""`status`, `check` and `support-bundle`: how things stand."""

import json
from collections.abc import Iterator
from datetime import datetime, tzinfo
from pathlib import Path

from app import __version__
from app.cli.decisions import approval_word
from app.cli.report import problem_json
from app.cli.terminal import Exit, exit_for
from app.core.text import count
from app.engine.service import Overview, RequestView, Service

RECENT = 10


async def status(service: Service, *, as_json: bool) -> Exit:
    zone, running = service.zone, service.instance.taken
    overview = service.overview(running=running)
    requests = service.views.requests(limit=RECENT)
    if as_json:
        print(json.dumps(_json(overview, requests, running, zone), default=str))
    else:
        print(*_lines(overview, requests, running, zone), sep="\n")
    settled = not overview.unfinished and not any(item.urgent for item in overview.attention)
    return Exit.DONE if settled else Exit.OPEN


def _lines(
    overview: Overview, requests: list[RequestView], running: bool, zone: tzinfo
) -> Iterator[str]:
    def when(at: float | None) -> str:
        return f"{datetime.fromtimestamp(at, zone):%Y-%m-%d %H:%M}" if at else "never"

    days = {"to go": overview.days_to_go, "not sent": overview.days_not_sent}
    work = ", ".join(f"{count(n, 'day')} {what}" for what, n in days.items() if n)
    yield f"Store       {overview.store}"
    yield f"State       {overview.headline if running else 'Not running'}"
    if running:
        yield f"Connection  {overview.link_text}"
    yield f"Last sent   {when(overview.last_success)}"
    yield f"Open work   {work or 'none'}"
    if overview.attention:
        yield "\nNeeds attention"
    for item in overview.attention:
        yield f"  - {'. '.join(filter(None, [item.heading, str(item.problem)]))}"
        yield from (f"      {line}" for line in (*item.details, *item.bad[:5]))
        if word := approval_word(item):
            yield f"      To go ahead: pos-catchup approve {word}"
    if requests:
        yield "\nLatest requests"
    for request in requests:
        about = request.refusal or f"{request.start} to {request.end}"
        received, result = when(request.received_at), request.result_in_days
        yield f"  {received}  {request.request_id}  {about}  {result}"


def _json(
    overview: Overview, requests: list[RequestView], running: bool, zone: tzinfo
) -> dict[str, object]:
    def when(at: float | None) -> str | None:
        return datetime.fromtimestamp(at, zone).isoformat(timespec="seconds") if at else None

    return {
        "store": overview.store,
        "version": __version__,
        "running": running,
        "health": overview.health,
        "connection": overview.link,
        "paused_until": when(overview.paused_until),
        "last_success": when(overview.last_success),
        "open_work": overview.unfinished,
        "days_to_go": overview.days_to_go,
        "days_not_sent": overview.days_not_sent,
        "attention": [
            {
                **(problem_json(item.problem) or {}),
                "approval": approval_word(item),
                "urgent": item.urgent,
                "types": item.types,
                "days": item.days,
                "days_by_type": item.days_by_type,
            }
            for item in overview.attention
        ],
        "requests": [
            {
                "request_id": request.request_id,
                "origin": request.origin,
                "received": when(request.received_at),
                "start": request.start,
                "end": request.end,
                "types": request.types,
                "refusal": request.refusal or None,
                "states": request.counts,
            }
            for request in requests
        ],
    }


async def check(service: Service) -> Exit:
    code = Exit.DONE
    async for verdict in service.check_all():
        print(verdict)
        if verdict.problem:
            code = max(code, exit_for(verdict.problem))
    return code


async def support_bundle(service: Service, file: Path) -> Exit:
    await service.write_bundle(file)
    print(f"Saved {file}. It holds no key, and none of the store's rows.")
    return Exit.DONE
