"""How a sale that does not fit the server's columns is made to fit, with its value kept.

The server keeps every code that it is sent, so the forms made here must never change: a day that
was sent again under other codes would count twice.
"""

from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal
from hashlib import sha256

from app.core.readings import Line

LONGEST_CODE = 20
QUANTITIES = range(-128, 128)
# For one code in one day. More than this is a barcode that was scanned into the quantity.
MOST_RECORDS = 200


def shortened(code: str) -> str:
    """The code itself if it fits. Otherwise its start, and a digest to tell it from others."""
    code = code.strip()
    if len(code) <= LONGEST_CODE:
        return code
    digest = sha256(code.upper().encode(errors="replace")).hexdigest()
    return f"{code[:11]}~{digest[:8]}"


def extra_codes(code: str) -> Iterator[str]:
    """The codes under which a code's further records go: CODE~2, CODE~3 and so on, without end."""
    number = 2
    while True:
        yield shortened(f"{code.strip()}~{number}")
        number += 1


def records_needed(quantity: int) -> int:
    return max(1, -(-quantity // _fullest(quantity)))


def split_quantity(quantity: int) -> list[int]:
    """As quantities that each fit a record, the full ones first."""
    full = [_fullest(quantity)] * (records_needed(quantity) - 1)
    return [*full, quantity - sum(full)]


def with_whole_quantity(line: Line) -> Line:
    """A fraction is rounded half up, to at least 1. The price and cost keep the line's value."""
    whole = int(Decimal(line.quantity).to_integral_value(ROUND_HALF_UP))
    if whole == line.quantity:
        return line._replace(quantity=whole)
    whole = whole or (1 if line.quantity > 0 else -1)
    price, cost = (unit and unit * line.quantity / whole for unit in (line.price, line.cost))
    return line._replace(quantity=whole, price=price, cost=cost)


def _fullest(quantity: int) -> int:
    return QUANTITIES[-1] if quantity >= 0 else QUANTITIES[0]
