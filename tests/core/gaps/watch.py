"""One data type's checks, written as a list of moments and answers."""

from datetime import date, datetime, time, timedelta

from app.core.gaps.checks import Coverage, OwnRows, with_answer
from app.core.gaps.evidence import DaySize, Evidence
from app.core.gaps.standing import judge
from app.core.readings import DataType

SALES, BUYS, CLOSE = DataType
LONG_AGO = -900


def day(number):
    return date(2026, 3, 1) + timedelta(number)


def moment(number, hour):
    return datetime.combine(day(number), time()) + timedelta(hours=hour)


class Watch:
    """Days are numbers. The store has `rows` rows on each, and its first line at `opens`."""

    def __init__(self, kind=SALES, rows=50, opens=None, first_day=-10):
        self.kind, self.rows, self.opens, self.first_day = kind, rows, opens, first_day
        self.history, self.sent, self.unconfirmed, self.before = [], {}, {}, {}

    @property
    def own(self):
        return OwnRows(self.sent, self.sent, self.unconfirmed)

    def check(self, number, hour, count, oldest=LONG_AGO, newest=None):
        dates = (None if n is None else day(n) for n in (oldest, newest))
        answer = Coverage(count, *dates)
        self.history = with_answer(self.history, moment(number, hour), answer, self.own)

    def checks(self, number, counts):
        """`counts` gives the count at each hour."""
        for hour, count in counts.items():
            self.check(number, hour, count)

    def send(self, number, rows):
        self.sent[day(number)] = rows

    @property
    def evidence(self):
        today = (self.history[-1].at.date() - day(0)).days
        local = {day(number) for number in range(self.first_day, today)}
        times = dict.fromkeys(local, time(self.opens)) if self.opens else {}
        sizes = dict.fromkeys(local, DaySize(self.rows, self.rows))
        return Evidence(
            self.kind, self.history, self.own, local, times, before=self.before, sizes=sizes
        )

    @property
    def proved(self):
        return numbers(self.evidence.proved(self.evidence.local))

    def standing(self, wanted, *others):
        found = judge({watch.kind: watch.evidence for watch in (self, *others)})
        for watch in (self, *others):
            watch.before = found[watch.kind]
        return numbers(one for one, standing in self.before.items() if standing == wanted)


def numbers(days):
    return sorted((one - day(0)).days for one in days)
