"""What the automatic check has learned: the server's answers, and where each day stands."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime

from app.core.gaps.checks import Check, OwnRows
from app.core.gaps.evidence import DaySize, Standing
from app.core.outcomes import OPEN, State
from app.core.readings import DataType
from app.engine.journal.jobs import state_in
from app.engine.journal.journal_file import JournalFile
from app.engine.journal.sent_days import SentDays

# A day whose latest job ended so is as good as never requested.
NOT_TAKEN_UP = frozenset({State.WITHDRAWN, State.NO_SOURCE})
_day = date.fromisoformat
# Until a day is accepted, only its open job says whether it was known to be missing.
_OWN_ROWS = f"""
    SELECT day, state, records, iif(state NOT NULL, lacking, (
        SELECT lacking FROM jobs
        WHERE latest AND kind = sent.kind AND day = sent.day AND {state_in(OPEN)}
    )) FROM sent WHERE kind = ?"""
_UNSENT_MAYBES = f"""
    SELECT kind, day FROM standings AS s WHERE standing = '{Standing.MAYBE}'
    AND NOT EXISTS (SELECT 1 FROM sent WHERE kind = s.kind AND day = s.day AND state NOT NULL)
    AND NOT EXISTS (
        SELECT 1 FROM jobs WHERE latest AND kind = s.kind AND day = s.day
        AND NOT {state_in(NOT_TAKEN_UP)}
    )"""


class GapRecords:
    def __init__(self, file: JournalFile, sent_days: SentDays) -> None:
        self._file = file
        self._sent_days = sent_days

    def checks(self, kind: DataType) -> list[Check]:
        """Oldest first."""
        query = "SELECT at, count, oldest, newest, others, quiet FROM checks WHERE kind = ?"
        return self._file.read(f"{query} ORDER BY at", [kind], _check)

    def replace_checks(self, kind: DataType, old: Sequence[Check], new: Sequence[Check]) -> None:
        """`old` is what the journal has. Only the difference is written."""
        if old[: len(new) - 1] == new[:-1]:
            # The usual case, and the cheap one: only the end differs.
            old, new = old[len(new) - 1 :], new[-1:]
        before, after = {check.at for check in old}, {check.at for check in new}
        with self._file.writing() as sql:
            sql.executemany(
                "DELETE FROM checks WHERE kind = ? AND at = ?",
                [(kind, at.isoformat()) for at in before - after],
            )
            sql.executemany(
                "REPLACE INTO checks VALUES (?, ?, ?, ?, ?, ?, ?)",
                [(kind, *_values(check)) for check in new if check.at not in before],
            )

    def own_rows(self, kind: DataType) -> OwnRows:
        # `records` and `names` are the fields of a close, which is one row.
        is_close = kind is DataType.DAILY_CLOSE
        accepted, added, posted = {}, {}, []
        for day, state, records, lacking in self._file.read(_OWN_ROWS, [kind], _own_row):
            if state:
                accepted[day] = 1 if is_close else records
                if lacking and state == State.SENT:
                    added[day] = accepted[day]
            elif lacking:
                posted.append(day)
        known = self._sent_days.known(kind, posted) if posted else {}
        codes = {day: len(sent.names) for day, sent in known.items()}
        unconfirmed = {day: 1 if is_close else rows for day, rows in codes.items() if rows}
        return OwnRows(accepted, added, unconfirmed)

    def count_closes_as_added(self, *, after: date) -> None:
        """A close after the server's newest was missing, whoever asked for it to be sent."""
        with self._file.writing() as sql:
            sql.execute(
                "UPDATE sent SET lacking = 1"
                " WHERE kind = ? AND day > ? AND state NOT NULL AND NOT lacking",
                [DataType.DAILY_CLOSE, after.isoformat()],
            )

    def standings(
        self, kind: DataType, first: date = date.min, last: date = date.max
    ) -> dict[date, Standing]:
        """A day that is absent is not known. One that this app has sent keeps what it had."""
        return dict(
            self._file.read(
                "SELECT day, standing FROM standings WHERE kind = ? AND day BETWEEN ? AND ?",
                [kind, first.isoformat(), last.isoformat()],
                lambda day, standing: (_day(day), Standing(standing)),
            )
        )

    def replace_standings(
        self, kind: DataType, old: Mapping[date, Standing], new: Mapping[date, Standing]
    ) -> None:
        """`old` is what the journal has. Only the difference is written."""
        with self._file.writing() as sql:
            sql.executemany(
                "DELETE FROM standings WHERE kind = ? AND day = ?",
                [(kind, day.isoformat()) for day in old.keys() - new.keys()],
            )
            sql.executemany(
                "REPLACE INTO standings VALUES (?, ?, ?)",
                [(kind, day.isoformat(), standing) for day, standing in new.items() - old.items()],
            )

    def unsent_maybes(self) -> list[tuple[DataType, date]]:
        """The days that may be missing, and that no request has taken up."""
        return self._file.read(_UNSENT_MAYBES, [], lambda kind, day: (DataType(kind), _day(day)))

    def sizes(self, kind: DataType, first: date) -> dict[date, DaySize]:
        return dict(
            self._file.read(
                "SELECT day, records, lines FROM day_sizes WHERE kind = ? AND day >= ?",
                [kind, first.isoformat()],
                lambda day, records, lines: (_day(day), DaySize(int(records), int(lines))),
            )
        )

    def keep_sizes(self, kind: DataType, sizes: Mapping[date, DaySize], *, since: date) -> None:
        with self._file.writing() as sql:
            sql.executemany(
                "INSERT OR IGNORE INTO day_sizes VALUES (?, ?, ?, ?)",
                [(kind, day.isoformat(), *size) for day, size in sizes.items()],
            )
            sql.execute("DELETE FROM day_sizes WHERE kind = ? AND day < ?", [kind, str(since)])


def _own_row(
    day: str, state: str | None, records: int, lacking: int | None
) -> tuple[date, str | None, int, bool]:
    return _day(day), state, int(records), bool(lacking)


def _values(check: Check) -> tuple[object, ...]:
    oldest, newest = (day and day.isoformat() for day in (check.oldest, check.newest))
    return check.at.isoformat(), check.count, oldest, newest, check.others, check.quiet


def _check(
    at: str,
    count: int | None,
    oldest: str | None,
    newest: str | None,
    others: int | None,
    quiet: int,
) -> Check:
    return Check(
        datetime.fromisoformat(at),
        None if count is None else int(count),
        _day(oldest) if oldest else None,
        _day(newest) if newest else None,
        None if others is None else int(others),
        bool(quiet),
    )
