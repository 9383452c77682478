"""What a header suggests about a column that is not sent.

These only raise or settle questions, and guide setup. No figure is ever sent on their word.
"""

import re
from collections.abc import Callable

from app.sources.tables.headers import header_key

_TICKET = "(ticket|receipt|invoice|order|check|trans|transaction|txn|sale|buy|bill|cart|basket)"
_LINE = "(line|item|lineitem)"
_CURRENCY = "(usd|cad|gbp|eur|aud|nzd|mxn)"
_OF_DISCOUNT = (
    "(amt|amount|pct|perc|percent|percentage|rate|value|val|total|code|applied|given|comps"
    "|share|proportion|allocation|each|perunit|peritem)?"
)
# These mean a discount after any other word too, as in Employee Disc and Promo Savings.
_PLAIN_DISCOUNT = "(disc|discnt|dscnt|discount|markdown|mkdn|saving|descuento|rabais)s?"
_DISCOUNT = (
    f"({_PLAIN_DISCOUNT}|(dsc|coupon|promo|promotion|rebate|reduction|comp|allowance)s?"
    f"|discounted|less|(pct|percent|amt|amount|dollars?)off|priceadj(ustment)?s?){_OF_DISCOUNT}"
)
# As in Price Before Discount, Max Discount and Shipping Discount.
_NOT_OFF_THE_LINE = "(?!.*(before|after|pre|incl|excl|less|with|net|max|allow|no|ship|freight))"
# As in Total With Tax and Price Ex VAT, which are amounts.
_NOT_THE_TAX_ITSELF = "(?!.*(before|after|pre|inc|ex|with|non|plus|less|price|net|gross))"
_TAX = "(tax|taxes|vat|gst|hst|pst)"
_AMOUNT = "(total|amount|amt)"
# Price Paid is left out: in a resale store it is as often what the store paid.
_FINAL_PRICE = "(final|net|actual|discounted|sold)(unit|item|sale)?price|soldfor|priceafterdiscount"


def _header_like(pattern: str) -> Callable[[str], bool]:
    """The pattern is for the whole header, in lower case, with no spaces or punctuation."""
    compiled = re.compile(f"({pattern}){_CURRENCY}?")
    return lambda header: bool(compiled.fullmatch(header_key(header)))


is_ticket = _header_like(f"{_TICKET}(no|num|number|nbr|id)|ticket|receipt|invoice|order")

is_discount = _header_like(
    f"({_LINE}|{_TICKET}|total|unit|price|pct|percent)?{_DISCOUNT}"
    f"|{_NOT_OFF_THE_LINE}.*{_PLAIN_DISCOUNT}{_OF_DISCOUNT}"
)
is_ticket_discount = _header_like(f"(?!sale){_TICKET}{_DISCOUNT}")
is_ticket_charge = _header_like(f"(?!sale){_TICKET}(sales)?({_TAX}|shipping)(amt|amount)?")
is_of_a_line = _header_like(f"{_LINE}.*")
is_rate = _header_like(".*(pct|percent).*|.*(rate|perc)")

_OF_TAX = "(amt|amount|total|rate|pct|collected)?"
is_tax = _header_like(f"{_NOT_THE_TAX_ITSELF}.*{_TAX}{_OF_TAX}")
is_plain_tax = _header_like(f"({_LINE}|sales|total)?{_TAX}{_OF_TAX}")
is_shipping = _header_like(
    "(shipping|freight|delivery|postage)(amt|amount|fee|charge|(and)?(handling|packaging))?"
)

# An amount for a whole line or ticket, as against the price of one item.
is_total = _header_like(
    f"({_LINE}|{_TICKET}|net|gross|sales|ext|extended|sub|total|grand)?{_AMOUNT}"
    "(paid|due|collected)?|(net|gross)(sale)?|(net|gross|total|item|product)?(sales|revenue)"
    "|(total|ext|extended)price|pricetotal"
)
# Wider, for a column that the settings name as the price of one: Sold Amount, Value or Ext.
may_be_total = _header_like(
    f"(?!.*(unit|each|per|price|cost)).*({_AMOUNT}|value|ext|extended|extension)"
)
# A total in a table of buys, whose price is what the item will be sold for.
is_cost_total = _header_like(
    f"({_LINE}|{_TICKET}|net|ext|extended|sub|total|grand)?{_AMOUNT}(paid)?"
    "|net|(total|ext|extended)(cost|offer|payout)|costtotal"
)
is_before_discount = _header_like("(sub|ext|gross|orig|regular|list|full).*")
# Total Price is left out: it is as often the price times the quantity.
is_after_discount = _header_like(
    "(?!sub|ext|gross|totalprice|pricetotal)(.*(total|paid|sold|due).*|(line|item)?net.*)"
    f"|{_FINAL_PRICE}"
)
is_net = _header_like(f"{_LINE}?net.*")
is_before_tax = _header_like(f"{_LINE}?(net.*|subtotal)")
is_gross_or_net = _header_like(f"{_LINE}?(gross|net).*")
is_ticket_total = _header_like(f"({_TICKET}|grand)?total(paid)?")
is_final_price = _header_like(_FINAL_PRICE)
# The price of one item, or of the line: a header such as Net Price does not say.
is_price = _header_like(
    "(unit|item|sale|sell|selling|gross|orig|original|regular|list|full|retail)?price(each)?"
    f"|retail|each|{_FINAL_PRICE}"
)

is_payment_method = _header_like(
    ".*(tender|card).*|.*(pay|payment|payout|refund)(type|method|mode|form|means)s?"
    "|payments?|method|paid(by|with|via)"
)
