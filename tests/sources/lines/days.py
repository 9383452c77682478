"""Reads a few rows as one day's export, and answers its questions as a person would."""

import copy
from decimal import Decimal

from app.core.combine import combine
from app.core.readings import Lines
from tests.sources.exports import DAY, SALES, put, read, source


class Export:
    """`content` has | for a line break. The file takes its day from its name."""

    def __init__(self, folder, content, kind=SALES, **settings):
        put(folder / f"{DAY}.csv", content.replace("|", "\n") + "\n")
        self.folder, self.kind, self.settings = folder, kind, copy.deepcopy(settings)

    @property
    def reading(self):
        return read(source(self.folder, self.kind, **self.settings))

    @property
    def questions(self):
        reading = self.reading
        assert isinstance(reading, Lines), reading
        assert all(bad.question for bad in reading.bad), reading.bad
        return list(dict.fromkeys(bad.question for bad in reading.bad))

    @property
    def faults(self):
        return [bad.reason for bad in self.reading.bad if not bad.question]

    @property
    def totals(self):
        reading = self.reading
        assert isinstance(reading, Lines), reading
        assert not reading.bad, reading.bad
        return combine(self.kind, DAY, reading).totals

    @property
    def sent(self):
        """The quantity, and what was paid."""
        totals = self.totals
        return totals.quantity, totals.value if self.kind is SALES else totals.cost

    def answer(self, label):
        """Gives the first open question the answer whose label has these words."""
        [answer] = [answer for answer in self.questions[0].answers if label in answer.label]
        for (section, *tables, key), value in answer.changes:
            assert section == self.kind.section
            table = self.settings
            for name in tables:
                table = table.setdefault(name, {})
            if value is None:
                table.pop(key, None)
            else:
                table[key] = value
        return self


def worth(quantity, value):
    return quantity, Decimal(str(value))
