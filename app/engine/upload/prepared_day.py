"""Jobs' days, read and made ready to post."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import starmap

from app.core.outcomes import Outcome
from app.core.prepare import Upload, prepare
from app.core.readings import Close, DataType, Lines, Reading
from app.core.wire import Records
from app.engine.context import Context
from app.engine.journal.journal import Job
from app.engine.journal.sent_days import pack, unpack


@dataclass(slots=True)
class PreparedDay:
    job: Job
    records: Records
    outcome: Outcome
    # The ledger's packed names for the day: until now, while it is in doubt, and once accepted.
    names_before: bytes
    names_in_doubt: bytes
    names: bytes
    # The day had not ended when it was read.
    early: bool
    provisional: str
    # The server may hold some of it.
    reached: bool = False
    settled: bool = False


def packer(
    context: Context, kind: DataType, jobs: Sequence[Job]
) -> Callable[[], Iterator[tuple[Job, PreparedDay | Outcome]]]:
    """Looks at the journal now. What it returns blocks, and is for a reader's thread."""
    by_day = {job.day: job for job in jobs}
    settings, today = context.data.settings.sources[kind], context.today
    packed = context.ledger.names(kind, by_day)

    def parcel(day: date, found: Reading) -> tuple[Job, PreparedDay | Outcome]:
        job, before = by_day[day], unpack(packed.get(day))
        ready = prepare(
            kind,
            day,
            found,
            settings,
            sent_before=before,
            send_valid=job.send_valid,
            approved=job.approved,
        )
        if not isinstance(ready, Upload):
            return job, ready
        names = pack(ready.names)
        return job, PreparedDay(
            job,
            Records.of(ready.records),
            ready.outcome,
            names_before=packed.get(day) or pack(()),
            names_in_doubt=pack({*before, *ready.names}) if before else names,
            names=names,
            early=day >= today,
            provisional=found.provisional if isinstance(found, Lines | Close) else "",
        )

    # Unlike a generator's loop, this keeps no day's lines while it waits.
    return lambda: starmap(parcel, context.data.sources[kind].read(sorted(by_day)))
