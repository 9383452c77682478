"""What a header suggests about a column that is not sent.

These only raise or settle questions, and guide setup. No figure is ever sent on their word.
"""

import re
from collections.abc import Callable

from app.sources.tables.headers import header_key

_TICKET = "(ticket|receipt|invoice|order|check|trans|transaction|txn|sale|buy|cart|basket)"
_LINE = "(line|item|lineitem)"
_OF_DISCOUNT = "(amt|amount|pct|percent|percentage|rate|value|total|code|applied|given|comps)?"
_DISCOUNT = (
    "((disc|discnt|dscnt|discount|markdown|coupon|promo|promotion|rebate|saving|reduction|comp)s?"
    f"|discounted|(pct|percent|amount)off){_OF_DISCOUNT}"
)
# As in Price Before Discount, Max Discount and Shipping Discount.
_NOT_OFF_THE_LINE = "(?!.*(before|after|pre|incl|excl|less|with|net|max|allow|no|ship|freight))"
_AMOUNT = "(total|amount|amt)"


def _header_like(pattern: str) -> Callable[[str], bool]:
    """The pattern is for the whole header, in lower case, with no spaces or punctuation."""
    compiled = re.compile(f"({pattern})(usd)?")
    return lambda header: bool(compiled.fullmatch(header_key(header)))


is_ticket = _header_like(f"{_TICKET}(no|num|number|nbr|id)|ticket|receipt|invoice|order")

is_discount = _header_like(
    f"({_LINE}|{_TICKET}|total|unit|price|pct|percent)?{_DISCOUNT}"
    f"|{_NOT_OFF_THE_LINE}.*discounts?{_OF_DISCOUNT}"
)
is_ticket_discount = _header_like(f"(?!sale){_TICKET}{_DISCOUNT}")
is_rate = _header_like(".*(pct|percent).*|.*rate")

is_tax = _header_like(f"({_LINE}|sales|total)?(tax|taxes|vat|gst|hst)(amt|amount|total|rate|pct)?")
is_shipping = _header_like("(shipping|freight|delivery)(amt|amount|fee|charge)?")

# An amount for a whole line or ticket, as against the price of one item.
is_total = _header_like(
    f"({_LINE}|{_TICKET}|net|gross|sales|ext|extended|sub|total|grand)?{_AMOUNT}(paid)?"
    "|(net|gross)(sale)?|(net|gross|total|item|product)?(sales|revenue)"
    "|(total|ext|extended)price|pricetotal"
)
# The same for a buy, whose price is what the item will be sold for.
is_cost_total = _header_like(
    f"({_LINE}|{_TICKET}|net|ext|extended|sub|total|grand)?{_AMOUNT}(paid)?"
    "|net|(total|ext|extended)(cost|offer|payout)|costtotal"
)
is_before_discount = _header_like("(sub|ext|gross|orig|regular|list|full).*")
# Total Price is left out: it is as often the price times the quantity.
is_after_discount = _header_like(
    "(?!sub|ext|gross|totalprice|pricetotal)(.*(total|paid|sold).*|(line|item)?net.*)"
)
is_net = _header_like(f"{_LINE}?net.*")
is_gross_or_net = _header_like(f"{_LINE}?(gross|net).*")
is_ticket_total = _header_like(f"({_TICKET}|grand)?total(paid)?")
# The price of one item, or of the line: a header such as Net Price does not say.
is_price = _header_like(
    "(unit|item|sale|sell|selling|gross|net|orig|original|regular|list|full|retail)?price(each)?"
    "|retail|each"
)

is_payment_method = _header_like(
    ".*(tender|card).*|.*(pay|payment|payout|refund)(type|method|mode|form|means)s?"
    "|payments?|method|paid(by|with|via)"
)
