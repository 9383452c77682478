"""Whatever the marks, discounts and limits, the server ends up with the lines that count."""

import json
from collections import defaultdict
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from hypothesis import given, settings
from hypothesis import strategies as st

from app.core.prepare import DayOptions, Upload, prepare
from app.core.resending import SentDay
from app.core.settings import LineSettings
from app.sources.lines.reader import LineReader
from app.sources.tables.dates import Dates
from app.sources.tables.layout import Rows
from tests.sources.exports import DAY, SALES, ZONE

HEADERS = ["Ticket", "Type", "SKU", "Desc", "Qty", "Price", "Disc", "Off"]
SETTINGS = LineSettings(
    path=Path("unused"),
    columns={"discount": "Disc", "ticket_discount": "Off"},
    marks={"Type": {"S": "count", "R": "return", "V": "skip", "X": "skip_ticket"}},
    no_code="description",
    price_is_each=True,
    ignore_codes=("BAG",),
)
TICKET_PERCENT = {1: 0, 2: 10, 3: 0, 4: 35}


class Rung(NamedTuple):
    ticket: int
    mark: str
    code: str
    quantity: Decimal
    price: Decimal
    percent: int

    @property
    def row(self):
        off = f"{TICKET_PERCENT[self.ticket]}%"
        figures = (self.quantity, self.price, self.quantity * self.price * self.percent / 100)
        return [str(self.ticket), self.mark, self.code, "A rather long description", *figures, off]


def days(quantities):
    rung = st.builds(
        Rung,
        st.sampled_from(list(TICKET_PERCENT)),
        st.sampled_from("SSSSSRRVX"),
        st.sampled_from(["A1", "a1", "A1~2", "BAG", "", "L" * 19 + "1", "L" * 30 + "1"]),
        quantities,
        st.integers(0, 9999).map(lambda cents: Decimal(cents) / 100),
        st.sampled_from([0, 0, 15, 100]),
    )
    return st.lists(rung, min_size=1, max_size=12)


whole = st.sampled_from([1, 1, 1, 2, 127, 128, 129, 400]).map(Decimal)
fractions = st.sampled_from(["0.25", "1.5", "2.4", "1", "300.5"]).map(Decimal)


def expected(rungs):
    """The quantity and value, worked out apart from the app."""
    voided = {rung.ticket for rung in rungs if rung.mark == "X"}
    tickets, quantity = defaultdict(list), 0
    for rung in rungs:
        if rung.ticket not in voided and rung.mark != "V" and rung.code != "BAG":
            items = Fraction(rung.quantity) * (-1 if rung.mark == "R" else 1)
            tickets[rung.ticket].append(items * Fraction(rung.price) * (100 - rung.percent) / 100)
            quantity += items
    value = 0
    for ticket, values in tickets.items():
        discounted = sum(v for v in values if v > 0) or sum(values)
        value += sum(values) - discounted * Fraction(TICKET_PERCENT[ticket], 100)
    return quantity, value


class Server:
    """Keeps the last row that it was sent for each code."""

    def __init__(self):
        self.rows, self.names = {}, []

    def send(self, rungs):
        layout = LineReader(SALES, SETTINGS, Dates(SETTINGS, "sales", ZONE)).layout(HEADERS)
        [reading] = layout.read(Rows("day.csv", [rung.row for rung in rungs], range(len(rungs))))
        assert not reading.bad
        ready = prepare(SALES, DAY, reading, SETTINGS, DayOptions(SentDay(self.names)))
        if not isinstance(ready, Upload):
            ready = prepare(
                SALES,
                DAY,
                reading,
                SETTINGS,
                DayOptions(SentDay(self.names), approved=ready.digest),
            )
        if isinstance(ready, Upload):
            self.names = ready.names
            for record in (json.loads(text, parse_float=Fraction) for text in ready.records):
                assert len(record["code"]) <= 20
                assert -128 <= record["quantity"] <= 127
                self.rows[record["code"].casefold()] = record["quantity"], record["price"]
        return self

    @property
    def nonzero(self):
        return {code: row for code, row in self.rows.items() if row[0]}

    def assert_value_is(self, value):
        rows = self.rows.values()
        rounding = Fraction(sum(abs(quantity) for quantity, _ in rows) + len(rows), 200)
        assert abs(sum(quantity * price for quantity, price in rows) - value) <= rounding


@settings(max_examples=150)
@given(days(whole))
def test_the_server_has_the_quantity_and_value_of_the_counted_lines(rungs):
    quantity, value = expected(rungs)
    server = Server().send(rungs)
    assert sum(quantity for quantity, _ in server.rows.values()) == quantity
    server.assert_value_is(value)


@settings(max_examples=75)
@given(days(fractions))
def test_fractions_keep_their_value(rungs):
    Server().send(rungs).assert_value_is(expected(rungs)[1])


@settings(max_examples=75)
@given(days(whole), days(whole))
def test_a_resend_leaves_no_stale_code(before, after):
    assert Server().send(before).send(after).nonzero == Server().send(after).nonzero
