"""An invented resale store's day: its lines and its close. The same seed gives the same day."""

from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal
from functools import cache
from random import Random
from typing import NamedTuple

from app.practice.contract import cents


class Line(NamedTuple):
    code: str
    description: str
    quantity: int
    price: Decimal
    cost: Decimal
    dept: int | None
    cat: int | None
    sub_cat: int | None
    # A number for a sale, a label such as "M" for a buy, and None for what has no size.
    size: int | str | None
    brand: int | None
    buy_date: date | None


# By department, with each item's usual price in dollars.
_ITEMS = (
    (("Blouse", 10), ("Cardigan", 12), ("Summer dress", 14), ("Skinny jeans", 16), ("Coat", 30)),
    (("T-shirt", 6), ("Flannel shirt", 10), ("Chinos", 12), ("Hoodie", 14), ("Denim jacket", 22)),
    (("Sandals", 10), ("Loafers", 16), ("Running shoes", 24), ("Ankle boots", 28)),
    (("Scarf", 6), ("Belt", 8), ('Necklace 18"', 9), ("Backpack", 18), ("Handbag", 26)),
)
_UNSIZED_DEPT = 4
_BRANDS = ("Northway", "Maple & Main", "Café Rue", "Tidewater", "O'Dell", "Juniper", "Redline")
_COLORS = ("black", "navy", "olive", "cream", "gray", "red")
_SIZES = ("XS", "S", "M", "L", "XL")
# New goods, whose one code is rung up many times a day.
_STOCK = (("SOCKS", "Ankle socks", 299), ("TOTE", "Canvas tote", 199), ("CLIP", "Hair clip", 149))
_BY_WEEKDAY = (0.8, 0.75, 0.8, 0.9, 1.2, 1.55, 1.0)
_BY_MONTH = (0.8, 0.85, 1.0, 1.05, 1.0, 0.95, 1.0, 1.25, 1.05, 1.05, 0.95, 1.05)
_FLOAT = Decimal("200.00")
TAX_RATE = Decimal("0.0825")


def is_holiday(day: date) -> bool:
    thanksgiving = day.month == 11 and day.weekday() == 3 and 22 <= day.day <= 28
    return thanksgiving or (day.month, day.day) in ((1, 1), (7, 4), (12, 25))


def busyness(day: date, dice: Random) -> float:
    return _BY_WEEKDAY[day.weekday()] * _BY_MONTH[day.month - 1] * dice.uniform(0.85, 1.15)


def _dollars(pennies: int) -> Decimal:
    return Decimal(pennies).scaleb(-2)


@cache
def _catalog(selling: bool) -> Sequence[tuple[object, ...]]:
    """Every used item, as the fields of a line between its code and its buy date."""
    dice = Random(0)
    items = []
    for dept, kinds in enumerate(_ITEMS, 1):
        for cat, (name, usual) in enumerate(kinds, dept * 10 + 1):
            for brand, maker in enumerate(_BRANDS, 1):
                for sub, color in enumerate(_COLORS, cat * 10 + 1):
                    price = round(usual * dice.uniform(0.7, 1.5)) * 100 - dice.choice((0, 1, 50))
                    cost = round(price * dice.uniform(0.25, 0.4))
                    rank = dice.randrange(len(_SIZES))
                    size = None if dept == _UNSIZED_DEPT else rank + 1 if selling else _SIZES[rank]
                    described = f"{maker} {name.lower()}, {color}"
                    amounts = _dollars(price), _dollars(cost)
                    items.append((described, 1, *amounts, dept, cat, sub, size, brand))
    return items


def lines(day: date, count: int, selling: bool, repeats: bool, dice: Random) -> list[Line]:
    """Without `repeats`, no two lines share a code."""
    # A tag holds the day of the buy and a serial number, behind a leading zero.
    ages = range(3, 120) if selling else [0]
    tags = [(f"0{(d := day - timedelta(age)).toordinal() % 10000:04}", d) for age in ages]
    items, bought = dice.choices(_catalog(selling), k=count), dice.choices(tags, k=count)
    made = [
        Line._make((f"{tag}{serial:05}", *item, buy_date))
        for serial, item, (tag, buy_date) in zip(
            range(50001 if selling else 1, 10**9), items, bought, strict=False
        )
    ]
    for place in range(1, count):
        chance = dice.random()
        if chance < 0.12 and repeats:
            made[place] = _stock_line(None if selling else day, count, dice)
        elif chance > 0.99 and selling and repeats:
            # Brought back on the day of its sale, so that its code nets to nothing.
            made[place] = made[place - 1]._replace(quantity=-made[place - 1].quantity)
        elif chance > 0.97 and selling:
            made[place] = made[place]._replace(quantity=-1)
    return made


def _stock_line(bought: date | None, count: int, dice: Random) -> Line:
    cat = dice.randrange(len(_STOCK))
    code, name, price = _STOCK[cat]
    # A busier store has more styles, which keeps each code's quantity within the server's limit.
    style = dice.randrange(1 + count // 200) + 1
    amounts = _dollars(price - dice.choice((0, 0, 50))), _dollars(price // 3)
    quantity = dice.choice((1, 1, 2, 3))
    return Line(f"{code}-{style:02}", name, quantity, *amounts, 5, 51 + cat, 0, None, 0, bought)


def close(sales: Sequence[Line], buys: Sequence[Line], dice: Random) -> dict[str, Decimal | int]:
    """The sales figures are net of returns, so they equal the sums of the lines."""
    nothing = Decimal("0.00")
    returns = [line for line in sales if line.quantity < 0]
    retail = sum((line.quantity * line.price for line in sales), nothing)
    paid = sum((line.quantity * line.cost for line in buys), nothing)
    digital = cents(paid * dice.choice((0, 10, 20, 30)) / 100)
    gift_card = cents(paid * dice.choice((0, 0, 5, 15)) / 100)
    cash = paid - digital - gift_card
    tax = cents(retail * TAX_RATE)
    expected = _FLOAT + cents((retail + tax) * dice.randint(30, 45) / 100) - cash
    variance = _dollars(dice.choice((0, 0, 0, dice.randint(-300, 200))))
    return {
        "grossSalesCost": sum((line.quantity * line.cost for line in sales), nothing),
        "grossSalesRetail": retail,
        "grossSalesNumber": sum(line.quantity for line in sales),
        "buyPaidCash": cash,
        "buyPaidDigital": digital,
        "buyPaidGiftCard": gift_card,
        "paidOutGiftCard": _dollars(dice.choice((0, 0, 0, 1000))),
        "cashExpected": expected,
        "cashActual": expected + variance,
        "cashVariance": variance,
        "taxCollected": tax,
        "returnsRetail": sum((-line.quantity * line.price for line in returns), nothing),
        "returnsNumber": sum(-line.quantity for line in returns),
        "buysNumber": sum(line.quantity for line in buys),
    }
