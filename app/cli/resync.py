"""`resync`: send a range of days, or show what would be sent."""

import argparse
import contextlib
import json
import sys
from collections.abc import Callable, Iterator, Sequence

from app.buyerkiosk.client import NO_KEY
from app.cli import report
from app.cli.terminal import Exit, warn
from app.core.errors import Cause, SettingsError
from app.core.outcomes import COMPLETE, Outcome
from app.core.readings import DataType
from app.core.request import manual_days
from app.engine.service import JobView, RequestView, Service
from app.system.keys import Key

GLANCE = 0.05


async def resync(service: Service, args: argparse.Namespace) -> Exit:
    types = _types(service, args.types)
    with _progress(len(manual_days(args.start, args.end)) * len(types)) as show:
        if args.dry_run:
            request, jobs = None, await _dry_run(service, args, types, show)
        else:
            request = await _send(service, args, types, show)
            jobs = service.views.jobs(request.request_id)
    complete = all(job.outcome.state in COMPLETE for job in jobs)
    if args.json:
        head = {"request_id": request and request.request_id, "complete": complete}
        print(json.dumps({**head, **report.as_json(jobs)}, default=str))
    else:
        print(*report.table(jobs, dry_run=args.dry_run), sep="\n")
        print(f"{request.result} ({request.request_id})" if request else "Nothing was sent.")
        if request and request.unfinished:
            print("The rest stays in the journal, for the tray app or `pos-catchup run`.")
        if any(_lacks_settings(job.outcome) for job in jobs):
            print("`pos-catchup suggest` proposes the missing settings from the data.")
    return Exit.DONE if complete else Exit.OPEN


def _lacks_settings(outcome: Outcome) -> bool:
    is_unmapped = bool(outcome.problem and outcome.problem.cause is Cause.MAPPING)
    return is_unmapped or any(line.question for line in outcome.bad)


def _types(service: Service, asked: Sequence[DataType] | None) -> Sequence[DataType]:
    sources = list(service.require_settings().sources)
    if not sources:
        raise SettingsError("No source is set up.", "Set up sales, buys or the daily close.")
    for kind in asked or ():
        if kind not in sources:
            raise SettingsError(f"No source is set up for {kind}.", f"Add [{kind.section}].")
    return asked or sources


@contextlib.contextmanager
def _progress(total: int) -> Iterator[Callable[[int], object]]:
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from tqdm import tqdm

    shape = "{percentage:3.0f}%|{bar}| {n} of {total}, {remaining} left"
    with tqdm(total=total, leave=False, bar_format=shape) as bar:
        yield lambda done: bar.update(done - bar.n)


async def _dry_run(
    service: Service,
    args: argparse.Namespace,
    types: Sequence[DataType],
    show: Callable[[int], object],
) -> list[JobView]:
    jobs: list[JobView] = []
    days = service.preview(args.start, args.end, types, send_valid=args.send_valid)
    async for day, kind, outcome in days:
        jobs.append(JobView(len(jobs), day, kind, outcome))
        show(len(jobs))
    return sorted(jobs, key=lambda job: (job.day, job.id))


async def _send(
    service: Service,
    args: argparse.Namespace,
    types: Sequence[DataType],
    show: Callable[[int], object],
) -> RequestView:
    if not service.instance.taken and not service.keys.get(Key.API):
        raise SettingsError(NO_KEY.title, NO_KEY.remedy)
    request_id = service.resync(args.start, args.end, types, send_valid=args.send_valid)
    service.start(resident=False)
    while True:
        await service.clock.wait(service.quit_asked, GLANCE)
        request = service.views.request(request_id)
        if request is None:
            raise SettingsError("The settings or the journal changed meanwhile.", "Run this again.")
        show(request.done)
        if fault := service.fault:
            warn(str(fault))
        if fault or service.quit_asked.is_set() or not request.sending:
            return request
