from datetime import date
from decimal import Decimal

from app.core.readings import Line

DAY = date(2026, 3, 4)


def line(code, quantity=1, price="1.00", cost=None, *, row=2, **more):
    blank = Line(code, "", quantity, None, None, "", "", "", "", "", None, "day.csv", row)
    amounts = {"price": price, "cost": cost}
    return blank._replace(**{k: Decimal(v) for k, v in amounts.items() if v is not None}, **more)
